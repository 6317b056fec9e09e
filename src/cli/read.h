/* read.h - read the jobs that a command is about. */
#ifndef MEMREPORT_CLI_READ_H
#define MEMREPORT_CLI_READ_H

#include "analysis/summary.h"
#include "cli/cli.h"

/* The job_source list for --input, or else for the site. */
GPtrArray *cli_sources(const cli_context *context, const job_query *query, GError **error);

/* Streams the jobs that query wants from those sources and, unless they are --input,
 * from the archive. Shows progress if it takes long and standard error is a terminal. */
gboolean cli_read(cli_context *context, const job_query *query, job_sink sink, void *data,
                  GError **error);

/* The same without the archive. */
gboolean cli_read_live(cli_context *context, const job_query *query, job_sink sink, void *data,
                       GError **error);

/* Reads and summarises the jobs that window selects. */
site_report *cli_summarise(cli_context *context, const job_query *window, summary_depth depth,
                           GError **error);

/* Prints the rules that the read assumed on standard error, for formats with no room for them. */
void cli_warn_assumptions(const cli_context *context);

#endif
