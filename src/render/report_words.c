#include "render/report_words.h"

#include "util/size.h"
#include "util/timestamp.h"

static gint64 per_core(const workload_report *workload, gint64 bytes)
{
    return bytes < 0 ? UNKNOWN : bytes / MAX(workload_cores(workload), 1);
}

label words_asked(const workload_report *workload)
{
    return size_label(per_core(workload, workload->newest->requested_bytes));
}

label words_peak(const workload_report *workload)
{
    gint64 bytes = per_core(workload, MAX(workload->need_bytes, workload->peak_bytes));
    if (bytes == UNKNOWN)
        return size_label(bytes);
    /* A need above the peak allows for the worst spread over nodes, which no run may have had. */
    gboolean ceiling =
        workload->peak_is_ceiling || workload->need_bytes > workload->peak_bytes * 51 / 50;
    const char *bound = workload->peak_is_floor ? "over " : ceiling ? "up to " : "";
    return label_printf("%s%s", bound, size_label(bytes).text);
}

label words_used(const workload_report *workload)
{
    if (workload->usage.killed_jobs > 0 &&
        (workload->verdict == ADVICE_RAISE || workload->usage.measured_jobs == 0))
        return label_printf("killed");
    return label_percent(usage_efficiency(&workload->usage));
}

const char *words_action(const workload_report *workload)
{
    if (workload->verdict == ADVICE_NONE)
        return "-";
    return workload->verdict == ADVICE_KEEP ? "keep" : workload->directive;
}

const char *words_name(const workload_report *workload)
{
    return *workload->name ? workload->name : "(unnamed)";
}

char *words_finding(const workload_report *workload)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s %s.", words_name(workload), workload->reason);
    if (workload->verdict == ADVICE_LOWER && gib_hours(workload->saving) >= 1)
        g_string_append_printf(text, " That would have freed %s GiB-hours.",
                               label_amount(gib_hours(workload->saving)).text);
    return g_string_free(text, FALSE);
}

char *words_heading(const site_report *report, const user_report *user)
{
    const GPtrArray *clusters = user ? user->clusters : report->clusters;
    const usage_totals *usage = user ? &user->usage : &report->usage;
    GString *text = g_string_new(NULL);
    if (user)
        g_string_append(text, *user->user ? user->user : "An unnamed user");
    else
        g_string_append(text, label_plural(report->users->len, "user").text);

    if (clusters->len > 3)
        g_string_append_printf(text, " on %u clusters", clusters->len);
    for (guint i = 0; clusters->len <= 3 && i < clusters->len; i++)
        g_string_append_printf(text, "%s%s",
                               i == 0                  ? " on "
                               : i + 1 < clusters->len ? ", "
                                                       : " and ",
                               (const char *)clusters->pdata[i]);
    if (report->since > 0 && report->until > report->since && report->until <= TIME_LIMIT_S)
        g_string_append_printf(text, ", %s",
                               timestamp_label_range(report->since, report->until - 1).text);
    g_string_append_printf(text, ": %s, %s measured", label_plural(usage->jobs, "job").text,
                           label_count(usage->measured_jobs).text);
    return g_string_free(text, FALSE);
}

char *words_memory_used(const usage_totals *usage)
{
    if (usage_scored(usage) == 0)
        return g_strdup("unknown: no job has both a request and a trustworthy peak");
    /* The figure must not pass for the whole where it covers under half of what was held. */
    gboolean minority = usage_scored(usage) * 2 < usage->requested;
    label rest =
        label_printf(", of %s held in all", label_amount(gib_hours(usage->requested)).text);
    gboolean all_virtual = usage->scored[MEMORY_RESIDENT] == 0;
    return g_strdup_printf(
        "%s of %s%s GiB-hours%s%s", label_amount(gib_hours(usage_used(usage))).text,
        label_amount(gib_hours(usage_scored(usage))).text, minority ? " measured" : "",
        all_virtual ? " (virtual size)" : "", minority ? rest.text : "");
}

static void describe_left_out(GString *text, const usage_totals *usage)
{
    const struct {
        gint64 jobs;
        const char *why;
    } groups[] = {
        {usage->killed_jobs, "killed for memory"},
        {usage->jobs - usage->measured_jobs - usage->killed_jobs, "with no trustworthy peak"},
        {usage->unrequested_jobs, "with no memory request"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        if (groups[i].jobs > 0)
            g_string_append_printf(text, "%s%s %s", text->len > 0 ? ", " : "Not counted: ",
                                   label_plural(groups[i].jobs, "job").text, groups[i].why);
    if (text->len == 0)
        return;
    label held = label_amount(gib_hours(usage->requested));
    if (usage->requested > usage_scored(usage) * 101 / 100)
        g_string_append_printf(text, "; all jobs together held %s GiB-hours", held.text);
    g_string_append(text, ". ");
}

char *words_caveats(const usage_totals *usage)
{
    GString *text = g_string_new(NULL);
    describe_left_out(text, usage);
    if (usage->scored[MEMORY_RESIDENT] > 0 && usage->scored[MEMORY_VIRTUAL] > 0)
        g_string_append_printf(text, "Of the use, %s GiB-hours are resident and %s virtual size. ",
                               label_amount(gib_hours(usage->used[MEMORY_RESIDENT])).text,
                               label_amount(gib_hours(usage->used[MEMORY_VIRTUAL])).text);
    if (usage->bounded_jobs > 0)
        g_string_append_printf(text, "For %s the peak is an upper bound. ",
                               label_plural(usage->bounded_jobs, "job").text);
    return g_strchomp(g_string_free(text, FALSE));
}
