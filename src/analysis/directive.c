#include "analysis/directive.h"

#include "util/size.h"

static gint64 unit_share(const job_record *job, gint64 bytes)
{
    return divide_up(bytes, MAX(job->request.units, 1));
}

/* The name comes from the records, and the directive goes into a shell. */
static const char *resource_name(const job_record *job)
{
    const char *name = job->request.name;
    size_t safe = strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.:=+,-");
    return safe > 0 && name[safe] == '\0' ? name : NULL;
}

static char *spell_slurm(const job_record *job, gint64 bytes)
{
    label size = size_label_exact(unit_share(job, bytes));
    switch (job->request.scope) {
    case SCOPE_UNKNOWN:
    case SCOPE_CORE:
        return g_strconcat("--mem-per-cpu=", size.text, NULL);
    case SCOPE_GPU:
        return g_strconcat("--mem-per-gpu=", size.text, NULL);
    default:
        return g_strconcat("--mem=", size.text, NULL);
    }
}

/* The name may be a whole select statement, in which each part that awaits a size ends in "mem". */
static char *spell_pbs(const job_record *job, gint64 bytes)
{
    gint64 share = unit_share(job, bytes);
    const char *name = resource_name(job);
    if (!name) {
        name = "mem";
        share = bytes;
    }
    g_autofree char *size = g_ascii_strdown(size_label_exact(share).text, -1);
    GString *option = g_string_new(g_str_has_prefix(name, "tasks=") ? "-L " : "-l ");
    g_auto(GStrv) parts = g_strsplit(name, "+", -1);
    for (char **part = parts; *part; part++) {
        g_string_append_printf(option, "%s%s", part == parts ? "" : "+", *part);
        if (!parts[1] || g_str_has_suffix(*part, ":mem") || g_str_has_suffix(*part, ":vmem"))
            g_string_append_printf(option, "=%sb", size);
    }
    return g_string_free(option, FALSE);
}

char *directive_spell(const job_record *job, gint64 bytes)
{
    switch (job->scheduler) {
    case SCHEDULER_GRIDENGINE:
        return g_strdup_printf("-l %s=%s", resource_name(job) ? job->request.name : "mem_free",
                               size_label_exact(unit_share(job, bytes)).text);
    case SCHEDULER_PBS:
    case SCHEDULER_TORQUE:
        return spell_pbs(job, bytes);
    default:
        return spell_slurm(job, bytes);
    }
}

/* A regular expression, because a "_" in the job name may stand for a ":" in the process's. The
 * namer lets through only letters, digits and the characters handled here. */
static void append_selector(GString *out, const char *process)
{
    for (; *process; process++) {
        if (*process == '_')
            g_string_append_c(out, '.');
        else if (*process == '#')
            g_string_append(out, "[0-9A-Za-z]+");
        else
            g_string_append_c(out, *process);
    }
}

/* Nextflow hands its memory setting to Grid Engine as it stands, where it counts for each slot. */
static char *nextflow_block(const job_record *job, gint64 bytes)
{
    gint64 parts = job->scheduler == SCHEDULER_GRIDENGINE ? job->request.units : job->nodes;
    gint64 mib = divide_up(divide_up(bytes, MAX(parts, 1)), MIB);
    GString *block = g_string_new("process {\n    withName: '");
    append_selector(block, job->workload + strlen(NEXTFLOW_PREFIX));
    /* A plain figure would also take away the larger retries that most pipelines rely on. */
    g_string_append_printf(block,
                           "' { // %s\n"
                           "        memory = { %" G_GINT64_FORMAT ".%s * task.attempt }\n"
                           "    }\n}",
                           job->workload, mib % 1024 == 0 ? mib / 1024 : mib,
                           mib % 1024 == 0 ? "GB" : "MB");
    return g_string_free(block, FALSE);
}

/* The Slurm executor passes these figures to --mem and --mem-per-cpu, which read them as MiB. */
static char *snakemake_option(const job_record *job, gint64 bytes)
{
    gboolean per_cpu = job->scheduler == SCHEDULER_SLURM && job->request.scope == SCOPE_CORE;
    gint64 share = per_cpu ? unit_share(job, bytes) : divide_up(bytes, MAX(job->nodes, 1));
    return g_strdup_printf("snakemake --set-resources %s:%s=%" G_GINT64_FORMAT, job->workload,
                           per_cpu ? "mem_mb_per_cpu" : "mem_mb", divide_up(share, MIB));
}

char *directive_snippet(const job_record *job, workload_kind kind, gint64 bytes)
{
    if (kind == WORKLOAD_NEXTFLOW)
        return nextflow_block(job, bytes);
    return kind == WORKLOAD_SNAKEMAKE ? snakemake_option(job, bytes) : g_strdup("");
}
