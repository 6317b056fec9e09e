/* roster.h - the evidence of every workload of a site, in bounded memory.
 *
 * Past a limit on workloads, the users who have most keep only as many each as fit: those with
 * the lowest keys. A workload that is kept to the end was never dropped, so its evidence is whole,
 * and the choice does not depend on the order of the jobs. */
#ifndef MEMREPORT_ROSTER_H
#define MEMREPORT_ROSTER_H

#include "analysis/advice.h"

/* One user on one cluster. */
typedef struct {
    evidence runs; /* until roster_close, only those of workloads that were dropped */
    guint64 lowest_dropped_key;
    guint workloads;
    guint gathered; /* while trimming: where its next key goes */
    const char *cluster;
    const char *user;
} roster_member;

/* All of a run but its age that advice and its spelling look at. */
typedef struct {
    advice_request request;
    const char *resource;
    scheduler_kind scheduler;
    request_scope scope;
} run_form;

/* Unlike the reports' workload, this is one small block that a run seldom has to look beyond:
 * with thousands of workloads, the time goes in fetching them from memory. */
typedef struct {
    evidence runs;
    run_age newest_age;
    guint64 newest_form_key;
    guint number; /* never given to another */

    run_form newest_form;
    const char *name;
    guint64 key;
    roster_member *member;
} roster_workload;

typedef struct site_roster site_roster;

site_roster *roster_new(guint workload_limit);

/* Accepts NULL. */
void roster_free(site_roster *roster);

/* key is the job's member_key. The member lives as long as the roster. */
roster_member *roster_find_member(site_roster *roster, guint64 key, const job_record *job);

/* Once FALSE for a workload's key, it stays so. */
static inline gboolean roster_may_keep(const roster_member *member, guint64 key)
{
    return key < member->lowest_dropped_key;
}

/* Starts to fetch from memory what roster_find will look at first. */
void roster_expect(const site_roster *roster, guint64 key);

/* The workload, valid until the next call, or NULL if it was dropped. A new one has no runs and no
 * form. */
roster_workload *roster_find(site_roster *roster, roster_member *member, guint64 key,
                             const char *name);

/* Borrowed from the roster. */
typedef struct {
    const roster_workload *workloads;
    guint count;
    guint numbers; /* all that were given are below this */
} roster_list;

/* Call once, after the last run. */
roster_list roster_close(site_roster *roster);

#endif
