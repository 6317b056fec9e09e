/* listing.h - qstat's list of running jobs, which has what qstat -j leaves out. */
#ifndef MEMREPORT_SGE_LISTING_H
#define MEMREPORT_SGE_LISTING_H

#include "source/sge/record.h"

typedef struct {
    gint64 key; /* as sge_record_key */
    gint64 job;
    gint64 task;
    gint64 start;
    gint64 slots;
    gboolean suspended;
    char *queue; /* these two may be NULL */
    char *host;
} sge_listed;

/* Reads the output of qstat -xml into a table of sge_listed by key. Returns NULL if it is
 * something else. */
GHashTable *sge_listing_parse(const char *xml);

/* Whether a state such as "r" or "Ss" is one of suspension. */
static inline gboolean sge_state_is_suspended(const char *state)
{
    return strpbrk(state, "sST") != NULL;
}

#endif
