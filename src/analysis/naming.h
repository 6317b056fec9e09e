/* naming.h - the name that like jobs share. */
#ifndef MEMREPORT_NAMING_H
#define MEMREPORT_NAMING_H

#include "config/config.h"
#include "model/job.h"
#include "util/key.h"

#define NEXTFLOW_PREFIX "nf-"

typedef enum {
    WORKLOAD_PLAIN,
    WORKLOAD_CATCH_ALL, /* a name such as "bash", which unrelated jobs share */
    WORKLOAD_NEXTFLOW,  /* NEXTFLOW_PREFIX and the process */
    WORKLOAD_SNAKEMAKE, /* the rule */
} workload_kind;

typedef struct workload_namer workload_namer;

workload_namer *workload_namer_new(const site_config *config);

/* Sets job->workload, which is borrowed until the next call. */
workload_kind workload_namer_apply(workload_namer *namer, job_record *job);

/* Stands for one user on one cluster. */
static inline guint64 member_key(const job_record *job)
{
    return key_with_text(key_with_text(0, job->cluster), job->user);
}

/* Each stands for a job's workload; the first is given its member_key. job->workload must be set.
 */

static inline guint64 workload_key_under(guint64 member, const job_record *job)
{
    return key_with_number(key_with_text(member, job->workload), (guint64)job->cores);
}

static inline guint64 workload_key(const job_record *job)
{
    return workload_key_under(member_key(job), job);
}

/* Accepts NULL. */
void workload_namer_free(workload_namer *namer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(workload_namer, workload_namer_free)

#endif
