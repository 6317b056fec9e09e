/* nightly.h - one run: read, decide, compose everything, deliver, and tell the administrators. */
#ifndef MEMREPORT_NIGHTLY_H
#define MEMREPORT_NIGHTLY_H

#include "mail/plan.h"
#include "model/read_log.h"

/* All is borrowed. With dry_run or redirect, the run is a rehearsal on a copy of the ledger. */
typedef struct {
    const site_config *config;
    job_query window; /* its end, which it must have, is the night */
    char **inputs;    /* the files read instead of the site's sources, or NULL */
    const char *dry_run;
    const char *redirect;
    /* Streams the jobs that query wants, and fills log. */
    gboolean (*read)(void *reader, const job_query *query, job_sink sink, void *data,
                     GError **error);
    void *reader;
    const read_log *log;
} nightly_options;

typedef struct {
    GPtrArray *plans;    /* user_plan */
    GPtrArray *failures; /* sentences; any of them fails the run */
    GPtrArray *warnings; /* sentences on the sources and the opt-out folder */
    GPtrArray *untold;   /* what the administrators must hear, and no digest has told them */
    gboolean has_digest; /* tonight's has reached them */
    mail_survey *survey;
} nightly_result;

/* Never NULL. */
nightly_result *nightly_run(const nightly_options *options);
void nightly_result_free(nightly_result *result);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(nightly_result, nightly_result_free)

#endif
