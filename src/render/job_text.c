/* One job and its arithmetic. */
#include "render/job_view.h"

#include <math.h>

#include "model/job_detail.h"
#include "render/report_text.h"
#include "render/report_words.h"
#include "util/size.h"
#include "util/timestamp.h"

#define PARTS_SHOWN 40

static void print_heading(const terminal *screen, const job_record *job)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "Job %s", job->job_id);
    if (*job->name)
        g_string_append_printf(text, " \"%s\"", job->name);
    if (*job->user)
        g_string_append_printf(text, " of %s", job->user);
    if (*job->cluster)
        g_string_append_printf(text, " on %s", job->cluster);
    if (job->state != STATE_UNKNOWN)
        g_string_append_printf(text, ": %s", job_state_words[job->state]);
    terminal_say(screen, TONE_STRONG, "", "%s", text->str);

    g_string_truncate(text, 0);
    if (job->start > 0)
        g_string_append_printf(text, ", started %s", timestamp_label_minute(job->start).text);
    if (job->elapsed_s >= 0)
        g_string_append_printf(text, ", ran %s%s", duration_label(job->elapsed_s).text,
                               job_is_running(job) ? " so far" : "");
    if (job->cores > 0)
        g_string_append_printf(text, ", %s", label_plural(job->cores, "core").text);
    if (job->nodes > 1)
        g_string_append_printf(text, " on %s", label_plural(job->nodes, "node").text);
    if (job->gpus > 0)
        g_string_append_printf(text, ", %s", label_plural(job->gpus, "GPU").text);
    if (*job->partition)
        g_string_append_printf(text, ", in %s", job->partition);
    if (text->len > 0)
        terminal_say(screen, TONE_PLAIN, "", "%c%s", g_ascii_toupper(text->str[2]), text->str + 3);
    fputc('\n', screen->out);
}

static void print_request(const terminal *screen, const job_record *job)
{
    static const char *const per[] = {
        [SCOPE_UNKNOWN] = "core", [SCOPE_CORE] = "core", [SCOPE_NODE] = "node",
        [SCOPE_JOB] = "job",      [SCOPE_GPU] = "GPU",   [SCOPE_WHOLE_NODE] = "node"};
    if (job->requested_bytes == UNKNOWN) {
        terminal_gauge(screen, "Asked for", NAN, "no memory request is recorded");
        return;
    }
    g_autoptr(GString) text = g_string_new(size_label_precise(job->requested_bytes).text);
    /* A PBS select statement ends in the resource's name. */
    const char *colon = strrchr(job->request.name, ':');
    if (*job->request.name && !strchr(job->request.name, '+'))
        g_string_append_printf(text, " of %s", colon ? colon + 1 : job->request.name);
    if (job->request.units > 1)
        g_string_append_printf(text, " (%s a %s x %s)",
                               size_label(job->requested_bytes / job->request.units).text,
                               per[job->request.scope], label_count(job->request.units).text);
    if (job->request.unscheduled)
        g_string_append(text, ", which the scheduler did not set aside");
    terminal_gauge(screen, "Asked for", NAN, text->str);
}

static char *describe_peak(const job_record *job)
{
    static const char *const doubts[] = {
        [PEAK_UNMEASURED] = "",
        [PEAK_MEASURED] = "",
        [PEAK_BOUNDED] = "",
        [PEAK_PARTIAL] = "; partial, so the true peak may be higher",
        [PEAK_AT_LIMIT] = "; at its limit, which page cache alone can cause",
        [PEAK_KILLED] = "; killed for memory, so it needed more",
        [PEAK_SUSPECT] = "; suspect, so the true peak may be far higher",
    };
    const char *doubt = job_is_running(job) ? " so far" : doubts[job->quality];
    if (job->peak_bytes == UNKNOWN)
        return g_strconcat("unmeasured", doubt, NULL);
    const char *kind = job->peak_kind == MEMORY_VIRTUAL ? "virtual size" : "resident";
    if (job->quality == PEAK_MEASURED || job->peak_low_bytes >= job->peak_bytes * 49 / 50)
        return g_strdup_printf("%s%s %s%s", job->quality == PEAK_BOUNDED ? "up to " : "",
                               size_label_precise(job->peak_bytes).text, kind, doubt);
    return g_strdup_printf("between %s and %s %s%s", size_label_precise(job->peak_low_bytes).text,
                           size_label_precise(job->peak_bytes).text, kind, doubt);
}

static void print_size(const terminal *screen, const char *title, gint64 bytes, const char *meaning)
{
    g_autofree char *text = g_strdup_printf("%s %s", size_label_precise(bytes).text, meaning);
    if (bytes > 0)
        terminal_gauge(screen, title, NAN, text);
}

static void print_figures(const terminal *screen, const job_record *job)
{
    print_request(screen, job);
    g_autofree char *peak = describe_peak(job);
    terminal_gauge(screen, "Peak", NAN, peak);
    if (job->nodes > 1)
        print_size(screen, "Busiest node", job->node_peak_bytes, "at most");
    if (job->peak_kind == MEMORY_VIRTUAL)
        print_size(screen, "Resident", job->resident_bytes, "of RAM");
    else
        print_size(screen, "Virtual", job->virtual_bytes, "of address space, which is not RAM");
    print_size(screen, "Mean", job->mean_bytes, "a process, over its CPU time");

    double share = job_is_running(job) ? running_share(job) : job_efficiency(job);
    if (!isnan(share))
        terminal_gauge(screen, "Memory used", share,
                       job->quality == PEAK_BOUNDED ? "of the request, at most" : "of the request");
    if (!isnan(job_cpu_efficiency(job)))
        terminal_gauge(screen, "CPU used", job_cpu_efficiency(job), "of its cores' time");
}

void job_print_advice(const terminal *screen, const workload_report *workload)
{
    if (!workload)
        return;
    const char *action = workload->verdict == ADVICE_KEEP   ? "keep the request"
                         : workload->verdict == ADVICE_NONE ? "no advice"
                                                            : workload->directive;
    terminal_say(screen, report_tone(workload->verdict), "Ask for      ", "%s", action);
    fputc('\n', screen->out);
    report_print_finding(screen, workload);
}

static label offset_label(const job_record *job, gint64 instant)
{
    return duration_label(instant > 0 && job->start > 0 ? MAX(instant - job->start, 0) : UNKNOWN);
}

static void print_parts(const terminal *screen, const job_record *job)
{
    const char *const headings[] = {job->scheduler == SCHEDULER_SLURM ? "~STEP" : "~RECORD",
                                    ">FROM",
                                    ">TO",
                                    ">TASKS",
                                    ">LARGEST",
                                    ">TOTAL",
                                    "~LARGEST ON",
                                    "STATE",
                                    NULL};
    const GArray *parts = job->detail->parts;
    if (parts->len == 0)
        return;
    g_autoptr(text_table) table = text_table_new(screen, headings);
    for (guint i = 0; i < MIN(parts->len, PARTS_SHOWN); i++) {
        const job_part *part = &g_array_index(parts, job_part, i);
        text_table_add(table, part->state == STATE_OUT_OF_MEMORY ? TONE_BAD : TONE_PLAIN,
                       (const char *[]){
                           part->name, offset_label(job, part->start).text,
                           offset_label(job, part->end).text, label_count(part->tasks).text,
                           size_label(part->largest_bytes).text, size_label(part->total_bytes).text,
                           *part->node ? part->node : "-", job_state_words[part->state]});
    }
    fputc('\n', screen->out);
    text_table_print(table);
    if (parts->len > PARTS_SHOWN)
        terminal_say(screen, TONE_PLAIN, "", "and %s more; --format json shows all",
                     label_count(parts->len - PARTS_SHOWN).text);
}

static void print_remarks(const terminal *screen, const GArray *remarks)
{
    static const char *const titles[] = {[TOPIC_REQUEST] = "The request",
                                         [TOPIC_PEAK] = "The peak",
                                         [TOPIC_FIELD] = "Raw fields",
                                         [TOPIC_SEFF] = "Beside seff"};
    for (size_t topic = 0; topic < G_N_ELEMENTS(titles); topic++) {
        const char *title = titles[topic];
        for (guint i = 0; i < remarks->len; i++) {
            const job_remark *remark = &g_array_index(remarks, job_remark, i);
            if (remark->topic != topic)
                continue;
            if (*title)
                fputc('\n', screen->out);
            terminal_gauge(screen, title, NAN, remark->text);
            title = "";
        }
    }
}

void job_print(const terminal *screen, const job_record *job, const workload_report *workload)
{
    print_heading(screen, job);
    print_figures(screen, job);
    if (job_is_running(job)) {
        fputc('\n', screen->out);
        if (!running_warn(screen, job))
            terminal_say(screen, TONE_PLAIN, "",
                         "It is still running and may yet grow. Once it has ended, \"memreport job "
                         "%s\" says what to ask for.",
                         job->job_id);
    } else {
        job_print_advice(screen, workload);
    }
    if (job->detail) {
        print_parts(screen, job);
        print_remarks(screen, job->detail->remarks);
    }
}
