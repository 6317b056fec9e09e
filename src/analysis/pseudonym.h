/* pseudonym.h - keyed stand-ins for the names and ids in a job. */
#ifndef MEMREPORT_PSEUDONYM_H
#define MEMREPORT_PSEUDONYM_H

#include "model/job.h"
#include "util/span.h"

typedef struct pseudonymiser pseudonymiser;

/* The same key gives the same stand-ins, in every release. */
pseudonymiser *pseudonymiser_new(span key);

/* Accepts NULL. */
void pseudonymiser_free(pseudonymiser *names);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(pseudonymiser, pseudonymiser_free)

/* Replaces the user, account, QOS and workload, which is enough for totals. The new strings are
 * borrowed until the next call. */
void pseudonymise_groups(pseudonymiser *names, job_record *job);

/* Also replaces the name and the ids, and empties the free text. Like jobs keep like names, and
 * an array's tasks stay together. The job's workload must have been set. */
void pseudonymise_job(pseudonymiser *names, job_record *job);

#endif
