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

/* Unlike the reports' workload, this is one small block that a run seldom has to look beyond:
 * with thousands of workloads, the time goes in fetching them from memory. */
typedef struct {
    evidence runs;
    run_age newest_age;
    guint64 newest_form; /* the key of all else in that run that advice looks at */
    guint number;        /* never given to another */

    guint16 scheduler; /* from here to resource, of the newest run */
    guint16 scope;
    advice_request request;
    const char *resource;
    const char *name;
    guint64 key;
    roster_member *member;
} roster_workload;

typedef struct site_roster site_roster;

/* config is borrowed. */
site_roster *roster_new(const site_config *config, guint workload_limit);

/* Accepts NULL. */
void roster_free(site_roster *roster);

/* Names a run's workload, and starts to fetch it from memory. Other work done before the call of
 * roster_add, which must follow, hides the wait. */
void roster_expect(site_roster *roster, job_record *job);

/* Takes the run as evidence. Returns its workload's number, or UNKNOWN if that was dropped. */
gint64 roster_add(site_roster *roster, const job_record *job);

/* Borrowed from the roster. */
typedef struct {
    const roster_workload *workloads;
    guint count;
    guint numbers; /* all that were given are below this */
} roster_list;

/* Call once, after the last run. */
roster_list roster_close(site_roster *roster);

#endif
