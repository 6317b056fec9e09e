#include "analysis/reason.h"

#include <math.h>

#include "analysis/directive.h"
#include "model/request_label.h"
#include "util/size.h"

static label typed_size(const reason_facts *facts, gint64 bytes)
{
    return request_label(facts->workload->newest, bytes);
}

static label times(gint64 count)
{
    if (count <= 2)
        return label_printf(count == 1 ? "once" : "twice");
    return label_plural(count, "time");
}

/* "used 3.1G a core" */
static void append_use(GString *out, const reason_facts *facts)
{
    const workload_report *workload = facts->workload;
    gint64 bytes = evidence_peak(facts->runs);
    const char *verb = "used";
    if (workload->peak_is_floor)
        verb = "used at least";
    else if (workload->peak_is_ceiling || bytes > workload->peak_bytes)
        verb = "needed at most";
    g_string_append_printf(out, "%s %s%s", verb, typed_size(facts, bytes).text,
                           workload->peak_kind == MEMORY_VIRTUAL ? " of virtual memory" : "");
}

/* "all 388 runs; the largest used 3.1G a core" */
static void append_runs(GString *out, const reason_facts *facts)
{
    gint64 count = facts->runs->measured_runs;
    const char *measured = count < facts->runs->runs ? "measured " : "";
    if (count == 1)
        g_string_append_printf(out, "its one %srun, which ", measured);
    else if (count == 2)
        g_string_append_printf(out, "both %sruns; the larger ", measured);
    else
        g_string_append_printf(out, "all %s %sruns; the largest ", label_count(count).text,
                               measured);
    append_use(out, facts);
}

static gint64 full_size(const reason_facts *facts)
{
    return advice_size(&advice_standard_rule, facts->request, facts->runs, facts->all_runs);
}

static void append_few_runs(GString *out, const reason_facts *facts)
{
    g_string_append_printf(
        out, "; %s until %.0f runs have finished, when %s may do",
        facts->workload->verdict == ADVICE_LOWER ? "the cut stops at half" : "no further cut",
        advice_standard_rule.enough_runs, typed_size(facts, full_size(facts)).text);
}

static void append_fit(GString *out, const reason_facts *facts)
{
    gboolean lower = facts->workload->verdict == ADVICE_LOWER;
    if (evidence_peak(facts->runs) > facts->request->requested_bytes) {
        g_string_append(out, "has no memory to spare: its largest run ");
        append_use(out, facts);
        return;
    }
    g_string_append(out, lower ? "would have fitted in " : "fitted in ");
    append_runs(out, facts);
    if (facts->cause == BECAUSE_FEW_RUNS)
        append_few_runs(out, facts);
    else if (facts->cause == BECAUSE_SITE_DEFAULT)
        g_string_append(out, "; there is no need to go below the site's default");
    else if (facts->cause == BECAUSE_WHOLE_NODES)
        g_string_append(out, "; it has whole nodes, so asking for less would free nothing");
    else if (!lower && facts->workload->newest->quality == PEAK_AT_LIMIT &&
             facts->workload->peak_kind == MEMORY_RESIDENT)
        g_string_append(out, "; a peak at the limit is often just file cache");
}

static void append_shortage(GString *out, const reason_facts *facts)
{
    const evidence *runs = facts->runs;
    if (runs->killed_request_bytes < facts->request->requested_bytes) {
        g_string_append_printf(out, "used %s, more than it asks for",
                               typed_size(facts, runs->overrun_bytes).text);
        return;
    }
    g_string_append_printf(out, "ran out of memory %s", times(runs->killed_runs).text);
    if (runs->runs > runs->killed_runs)
        g_string_append_printf(out, " in %s", label_plural(runs->runs, "run").text);
    g_string_append_printf(out, " with %s; the records cannot say how much it needs",
                           typed_size(facts, runs->killed_request_bytes).text);
}

static void append_core_limit(GString *out, const reason_facts *facts)
{
    gint64 limit = facts->request->limits->max_per_core_bytes;
    gint64 cores = limit > 0 ? divide_up(facts->workload->advised_bytes, limit) : 0;
    if (facts->request->cores > 0 && cores > facts->request->cores)
        g_string_append_printf(out, "; the limit here is %s a core, so this takes %s",
                               size_label(limit).text, label_plural(cores, "core").text);
}

static void append_no_request(GString *out, const reason_facts *facts)
{
    const evidence *runs = facts->runs;
    g_string_append(out, "asks for no memory");
    if (runs->killed_runs > 0) {
        g_string_append_printf(out, ", and ran out %s", times(runs->killed_runs).text);
        if (evidence_peak(runs) > 0)
            g_string_append_printf(out, "; ask for more than %s",
                                   typed_size(facts, evidence_peak(runs)).text);
    } else if (runs->clean_runs > 0 && runs->suspect_runs == 0) {
        g_autofree char *directive = directive_spell(facts->workload->newest, full_size(facts));
        g_string_append_printf(out, "; %s would have held ", directive);
        append_runs(out, facts);
    }
}

static const char *fixed_reason(const reason_facts *facts)
{
    switch (facts->cause) {
    case BECAUSE_CATCH_ALL:
        return "is a name that unrelated jobs share; give yours their own names to get advice";
    case BECAUSE_SUSPECT:
        return "has a peak that the scheduler is known to record wrongly";
    case BECAUSE_WRONG_KIND:
        return "asks for address space, and the records show only resident memory";
    case BECAUSE_UNMEASURED:
        if (job_is_running(facts->workload->newest))
            return "is still running, and may yet use more";
        return facts->runs->measured_runs == 0 ? "has no run whose peak was fully measured"
                                               : "went unmeasured for most of its run time";
    case BECAUSE_UNFINISHED:
        return "has no measured run that reached its end, so its peak may be higher";
    case BECAUSE_ONLY_VIRTUAL:
        return "has only a virtual size on record, which overstates the memory in use";
    default:
        return NULL;
    }
}

char *reason_for_workload(const reason_facts *facts)
{
    GString *out = g_string_new(fixed_reason(facts));
    if (out->len > 0)
        return g_string_free(out, FALSE);
    switch (facts->cause) {
    case BECAUSE_KILLED:
    case BECAUSE_OVERRAN:
        append_shortage(out, facts);
        append_core_limit(out, facts);
        break;
    case BECAUSE_NODE_TOO_SMALL:
        append_shortage(out, facts);
        g_string_append_printf(out, "; nodes here have %s, so it needs larger ones or more of them",
                               size_label(facts->request->limits->node_bytes).text);
        break;
    case BECAUSE_NO_REQUEST:
        append_no_request(out, facts);
        break;
    case BECAUSE_KILLED_BEFORE:
        g_string_append_printf(out, "ran out of memory %s with a smaller request, so keep this one",
                               times(facts->runs->killed_runs).text);
        break;
    default:
        append_fit(out, facts);
    }
    /* Recent sacct prints only the total, and Slurm refuses the two options together. */
    const job_record *newest = facts->workload->newest;
    if (facts->workload->advised_bytes > 0 && newest->scheduler == SCHEDULER_SLURM &&
        newest->request.scope == SCOPE_UNKNOWN && !*facts->workload->snippet)
        g_string_append(out, "; the option replaces any --mem");
    return g_string_free(out, FALSE);
}

static gboolean same_cluster(const GArray *starts, guint first, guint second)
{
    return second < starts->len && strcmp(g_array_index(starts, start_advice, first).cluster,
                                          g_array_index(starts, start_advice, second).cluster) == 0;
}

/* "48G where you would ask 64G", and from there on "9G for 12G". */
static void append_start(GString *out, const start_advice *start, gboolean first)
{
    label usual = size_label(start->requested_bytes);
    double lower = advice_standard_rule.start_share * (double)start->requested_bytes;
    if (start->or_more)
        g_string_append_printf(out, "a quarter less for %s or more", usual.text);
    else
        g_string_append_printf(out, "%s %s %s", size_label((gint64)lower).text,
                               first ? "where you would ask" : "for", usual.text);
}

/* One sentence for the cluster whose entries begin at first. Returns the next cluster's first. */
static guint append_starts(GString *out, const GArray *starts, guint first)
{
    const start_advice *leading = &g_array_index(starts, start_advice, first);
    g_string_append(out, out->len > 0 ? " For a new kind of job" : "For a new kind of job");
    if (!same_cluster(starts, 0, starts->len - 1))
        g_string_append_printf(out, " on %s", leading->cluster);
    if (leading->or_more) {
        g_string_append_printf(out,
                               " that you would give %s or more, try a quarter less: "
                               "your largest recent job needed %s in all.",
                               size_label(leading->requested_bytes).text,
                               size_label(leading->peak_bytes).text);
        return first + 1;
    }
    g_string_append(out, ", ask ");
    double fullest = 0;
    guint i = first;
    for (; same_cluster(starts, first, i); i++) {
        const start_advice *start = &g_array_index(starts, start_advice, i);
        if (i > first)
            g_string_append(out, same_cluster(starts, first, i + 1) ? ", " : ", and ");
        append_start(out, start, i == first);
        fullest = MAX(fullest, (double)start->peak_bytes / (double)start->requested_bytes);
    }
    g_string_append_printf(out, ": no comparable job used over %.0f%%.", ceil(100 * fullest));
    return i;
}

char *reason_for_starts(const GArray *starts)
{
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < starts->len;)
        i = append_starts(out, starts, i);
    return g_string_free(out, FALSE);
}
