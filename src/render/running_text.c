/* Jobs that are still running. */
#include "render/job_view.h"

#include <math.h>

#include "util/size.h"
#include "util/timestamp.h"

#define NEAR_LIMIT 0.9

double running_share(const job_record *job)
{
    if (job->peak_bytes <= 0 || job->requested_bytes <= 0)
        return NAN;
    return (double)job->peak_bytes / (double)job->requested_bytes;
}

/* Limits apply to each node, so the busiest counts, and a limit on address space is met by the
 * virtual size. */
static double share_of_limit(const job_record *job)
{
    gint64 used = job->request.kind == MEMORY_VIRTUAL ? MAX(job->virtual_bytes, job->need_bytes)
                                                      : job->need_bytes;
    return job->requested_bytes > 0 ? (double)used / (double)job->requested_bytes : 0;
}

gboolean running_warn(const terminal *screen, const job_record *job)
{
    if (share_of_limit(job) < NEAR_LIMIT)
        return FALSE;
    gboolean exact = job->need_bytes <= job->peak_low_bytes * 51 / 50;
    const char *where = job->request.kind == MEMORY_VIRTUAL ? " for address space"
                        : job->nodes > 1                    ? " on its busiest node"
                                                            : "";
    terminal_say(screen, TONE_BAD, "",
                 "Warning: job %s is near its limit, at %s%s of the request%s. It may be killed if "
                 "it grows; if so, ask for more.",
                 job->job_id, exact ? "" : "up to ", label_percent(share_of_limit(job)).text,
                 where);
    return TRUE;
}

void running_print(const terminal *screen, const GPtrArray *jobs)
{
    static const char *const headings[] = {"JOB",    "~USER",        "~NAME", ">RAN", ">CORES",
                                           ">ASKED", ">PEAK SO FAR", ">USED", NULL};
    g_autoptr(text_table) table = text_table_new(screen, headings);
    for (guint i = 0; i < jobs->len; i++) {
        const job_record *job = jobs->pdata[i];
        label peak = label_printf("%s%s%s", job->quality == PEAK_BOUNDED ? "up to " : "",
                                  size_label(job->peak_bytes).text,
                                  job->peak_kind == MEMORY_VIRTUAL ? " virtual" : "");
        text_table_add(
            table, share_of_limit(job) >= NEAR_LIMIT ? TONE_BAD : TONE_PLAIN,
            (const char *[]){job->job_id, job->user, job->name, duration_label(job->elapsed_s).text,
                             label_count(job->cores).text, size_label(job->requested_bytes).text,
                             peak.text, label_percent(running_share(job)).text});
    }
    text_table_print(table);
    fputc('\n', screen->out);
    for (guint i = 0; i < jobs->len; i++)
        running_warn(screen, jobs->pdata[i]);
    terminal_say(screen, TONE_PLAIN, "",
                 "A running job may yet grow, so advice waits until it ends.");
}
