#include "analysis/summary.h"
#include "util/error.h"
#pragma GCC diagnostic ignored "-Wunused-parameter"
summary *summary_new(const site_config *config, const job_query *window, summary_depth depth)
{
    return NULL;
}
const job_query *summary_query(const summary *totals)
{
    return &query_everything;
}
gboolean summary_add(job_record *job, void *data, GError **error)
{
    return error_set(error, "not written yet");
}
site_report *summary_finish(summary *totals)
{
    return NULL;
}
void summary_free(summary *totals)
{
}
