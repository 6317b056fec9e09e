/* category.h - the hard resource requests in a job's category, and their values. */
#ifndef MEMREPORT_SGE_CATEGORY_H
#define MEMREPORT_SGE_CATEGORY_H

#include "util/span.h"
#include "util/units.h"

/* Start it with sge_requests_of. */
typedef struct {
    span options;
    span list;
    gboolean soft;
    gboolean for_master; /* the last request came under "-scope master" */
} sge_requests;

static inline sge_requests sge_requests_of(span category)
{
    return (sge_requests){.options = category};
}

/* Gives the next name=value of a hard -l. Also reads a qsub command line. */
gboolean sge_requests_next(sge_requests *requests, span *name, span *value);

/* The value of the last hard request of that name. */
gboolean sge_category_find(const char *category, const char *name, span *value);

/* A MEMORY value: k, m, g and t are powers of 1000, and K, M, G and T of 1024; the number may
 * be decimal, hexadecimal or, with a leading zero, octal. INFINITY gives 0, as no request. */
gboolean sge_memory_parse(span text, gint64 *bytes);

#endif
