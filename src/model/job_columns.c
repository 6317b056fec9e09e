#include "model/job_columns.h"

#include <math.h>

#include "model/usage.h"

static column_value efficiency_of_job(const void *job)
{
    return (column_value){.real = job_efficiency(job)};
}

static column_value cpu_efficiency_of_job(const void *job)
{
    return (column_value){.real = job_cpu_efficiency(job)};
}

#define JOB(field) offsetof(job_record, field)

const column job_columns[] = {
    {"cluster", COLUMN_TEXT, JOB(cluster), "the cluster's name"},
    {"job_id", COLUMN_TEXT, JOB(job_id), "the id that users see"},
    {"user", COLUMN_TEXT, JOB(user), "the owner's login"},
    {"account", COLUMN_TEXT, JOB(account), "the account or project charged"},
    {"partition", COLUMN_TEXT, JOB(partition), "the partition or queue"},
    {"job_name", COLUMN_TEXT, JOB(name), "the name as submitted"},
    {"workload", COLUMN_TEXT, JOB(workload), "the name that like jobs share"},
    {"state", COLUMN_WORD, JOB(state), "how it ended, in Slurm's words", job_state_words},
    {"submit", COLUMN_TIME, JOB(submit), "when it was submitted"},
    {"start", COLUMN_TIME, JOB(start), "when this run started"},
    {"end", COLUMN_TIME, JOB(end), "when this run ended"},
    {"elapsed_s", COLUMN_INTEGER, JOB(elapsed_s), "run time, without time suspended"},
    {"cores", COLUMN_INTEGER, JOB(cores), "CPUs or slots allocated"},
    {"nodes", COLUMN_INTEGER, JOB(nodes), "nodes allocated"},
    {"requested_bytes", COLUMN_INTEGER, JOB(requested_bytes), "memory held by the whole job"},
    {"peak_bytes", COLUMN_INTEGER, JOB(peak_bytes), "upper bound on the whole job's peak"},
    {"peak_low_bytes", COLUMN_INTEGER, JOB(peak_low_bytes), "lower bound on that peak"},
    {"node_peak_bytes", COLUMN_INTEGER, JOB(node_peak_bytes), "upper bound on the busiest node"},
    {"peak_kind", COLUMN_WORD, JOB(peak_kind), "what the peak measures", memory_kind_words},
    {"peak_quality", COLUMN_WORD, JOB(quality), "how far to trust it", peak_quality_words},
    {"mean_bytes", COLUMN_INTEGER, JOB(mean_bytes), "Grid Engine's mem over CPU time"},
    {"efficiency", COLUMN_REAL, 0, "peak over request", .derive = efficiency_of_job},
    {"cpu_s", COLUMN_INTEGER, JOB(cpu_s), "CPU time used"},
    {"cpu_efficiency", COLUMN_REAL, 0, "CPU time over cores x run time",
     .derive = cpu_efficiency_of_job},
    {"gpus", COLUMN_INTEGER, JOB(gpus), "GPUs allocated"},
    {"qos", COLUMN_TEXT, JOB(qos), "the quality of service"},
    {"comment", COLUMN_TEXT, JOB(comment), "the job's comment, where the site stores it"},
    {"scheduler", COLUMN_WORD, JOB(scheduler), "what ran it", scheduler_words},
    {"array_id", COLUMN_INTEGER, JOB(array_id), "the id that an array's tasks share"},
    {"raw_id", COLUMN_INTEGER, JOB(raw_id), "Slurm's own number for a task or component"},
    {"request_name", COLUMN_TEXT, JOB(request.name), "the resource asked for, such as h_vmem"},
    {"request_scope", COLUMN_WORD, JOB(request.scope), "what the figure typed applies to",
     request_scope_words},
    {"request_units", COLUMN_INTEGER, JOB(request.units), "the request over the figure typed"},
    {"request_kind", COLUMN_WORD, JOB(request.kind), "what the request limits", memory_kind_words},
    {"request_unscheduled", COLUMN_WORD, JOB(request.unscheduled),
     "whether the memory was not set aside", boolean_words},
    {"need_bytes", COLUMN_INTEGER, JOB(need_bytes),
     "the least request in that form that covers every node"},
    {"resident_bytes", COLUMN_INTEGER, JOB(resident_bytes), "the resident peak, where recorded"},
    {"virtual_bytes", COLUMN_INTEGER, JOB(virtual_bytes), "the virtual peak, where recorded"},
    {NULL},
};

/* An amount that only scored jobs add to is unknown, not zero, where there are none. */
static column_value if_scored(const usage_totals *totals, byte_seconds amount)
{
    return (column_value){.real = usage_scored(totals) > 0 ? gib_hours(amount) : NAN};
}

static column_value requested(const void *field)
{
    const usage_totals *totals = field;
    return (column_value){.real = totals->knows_requested ? gib_hours(totals->requested) : NAN};
}

static column_value used(const void *totals)
{
    return if_scored(totals, usage_used(totals));
}

static column_value scored(const void *totals)
{
    return if_scored(totals, usage_scored(totals));
}

static column_value unused(const void *totals)
{
    return if_scored(totals, ((const usage_totals *)totals)->unused);
}

static column_value used_virtual(const void *totals)
{
    return if_scored(totals, ((const usage_totals *)totals)->used[MEMORY_VIRTUAL]);
}

static column_value kind(const void *totals)
{
    return (column_value){.text = usage_kind_word(totals)};
}

static column_value efficiency(const void *totals)
{
    return (column_value){.real = usage_efficiency(totals)};
}

static column_value cpu_efficiency(const void *totals)
{
    return (column_value){.real = usage_cpu_efficiency(totals)};
}

static column_value measured_share(const void *totals)
{
    return (column_value){.real = usage_measured_share(totals)};
}

static column_value core_hours(const void *field)
{
    const usage_totals *totals = field;
    return (column_value){.real = totals->knows_core_s ? totals->core_s / HOUR_S : NAN};
}

#define USAGE(field) offsetof(usage_totals, field)

const column usage_columns[] = {
    {"jobs", COLUMN_INTEGER, USAGE(jobs), "runs that ended"},
    {"measured_jobs", COLUMN_INTEGER, USAGE(measured_jobs), "those with a trustworthy peak"},
    {"requested_gib_hours", COLUMN_REAL, 0, "memory held by all of them", .derive = requested},
    {"used_gib_hours", COLUMN_REAL, 0, "peak x run time, over measured jobs with a request",
     .derive = used},
    {"efficiency", COLUMN_REAL, 0, "used_gib_hours over measured_gib_hours", .derive = efficiency},
    {"measured_gib_hours", COLUMN_REAL, 0, "memory held by measured jobs", .derive = scored},
    {"unused_gib_hours", COLUMN_REAL, 0, "what they held above their peaks", .derive = unused},
    {"peak_kind", COLUMN_TEXT, 0, "resident, virtual or mixed", .derive = kind},
    {"virtual_gib_hours", COLUMN_REAL, 0, "the part of used_gib_hours that is virtual size",
     .derive = used_virtual},
    {"core_hours", COLUMN_REAL, 0, "cores x run time", .derive = core_hours},
    {"measured_share", COLUMN_REAL, 0, "the share of core-hours with a trustworthy peak",
     .derive = measured_share},
    {"cpu_efficiency", COLUMN_REAL, 0, "CPU time over core time", .derive = cpu_efficiency},
    {"killed_jobs", COLUMN_INTEGER, USAGE(killed_jobs), "runs killed for memory"},
    {"unrequested_jobs", COLUMN_INTEGER, USAGE(unrequested_jobs), "runs with no memory request"},
    {NULL},
};
