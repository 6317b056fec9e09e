/* job_list.h - a few jobs held in memory, for the commands that show them one by one. */
#ifndef MEMREPORT_JOB_LIST_H
#define MEMREPORT_JOB_LIST_H

#include "cli/cli.h"

/* A list of job_record that owns them. */
GPtrArray *job_list_new(void);

/* A job_sink that adds a copy to the list in data. */
gboolean job_list_add(job_record *job, void *data, GError **error);

/* By cluster, then id in number order, then start. */
void job_list_sort(GPtrArray *jobs);

/* The job export's rows, in context's format. */
void job_list_write(const GPtrArray *jobs, const cli_context *context, FILE *out);

#endif
