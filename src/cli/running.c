#include "cli/running.h"

#include "cli/job_list.h"
#include "cli/read.h"
#include "render/job_view.h"
#include "render/report_text.h"

gboolean cli_write_running(cli_context *context, FILE *out, GError **error)
{
    job_query query = context->query;
    query.since = QUERY_NO_START;
    query.until = QUERY_NO_END;
    query.finished = FALSE;
    query.running = TRUE;
    g_autoptr(GPtrArray) jobs = job_list_new();
    if (!cli_read(context, &query, job_list_add, jobs, error))
        return FALSE;
    job_list_sort(jobs);
    if (context->format != FORMAT_TEXT) {
        job_list_write(jobs, context, out);
        return TRUE;
    }

    terminal screen = terminal_for(out);
    if (jobs->len > 0)
        running_print(&screen, jobs);
    else
        terminal_say(&screen, TONE_PLAIN, "", "No jobs%s%s are running.", query.user ? " of " : "",
                     query.user ? query.user : "");
    report_print_log(&screen, context->log);
    return TRUE;
}
