#include "cli/job_list.h"

#include <string.h>

#include "analysis/naming.h"
#include "cli/read.h"
#include "model/job_columns.h"
#include "render/table.h"

GPtrArray *job_list_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)job_free);
}

gboolean job_list_add(job_record *job, void *data, GError **error)
{
    (void)error;
    g_ptr_array_add(data, job_copy(job));
    return TRUE;
}

static int compare_jobs(gconstpointer left, gconstpointer right)
{
    const job_record *a = *(job_record *const *)left;
    const job_record *b = *(job_record *const *)right;
    int order = strcmp(a->cluster, b->cluster);
    if (order == 0)
        order = strverscmp(a->job_id, b->job_id);
    return order != 0 ? order : (a->start > b->start) - (a->start < b->start);
}

void job_list_sort(GPtrArray *jobs)
{
    g_ptr_array_sort(jobs, compare_jobs);
}

void job_list_write(const GPtrArray *jobs, const cli_context *context, FILE *out)
{
    g_autoptr(workload_namer) namer = workload_namer_new(context->config);
    g_autoptr(table_writer) table = table_writer_new(out, context->format, job_columns);
    for (guint i = 0; i < jobs->len; i++) {
        job_record job = *(const job_record *)jobs->pdata[i];
        workload_namer_apply(namer, &job);
        table_writer_add(table, &job);
    }
    table_writer_finish(table);
    cli_warn_assumptions(context);
}
