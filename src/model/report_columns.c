#include "model/job_columns.h"
#include "model/report.h"

static const job_record *newest(const void *workload)
{
    return ((const workload_report *)workload)->newest;
}

static column_value cluster(const void *workload)
{
    return (column_value){.text = newest(workload)->cluster};
}

static column_value user(const void *workload)
{
    return (column_value){.text = newest(workload)->user};
}

static column_value partition(const void *workload)
{
    return (column_value){.text = newest(workload)->partition};
}

static column_value cores(const void *workload)
{
    return (column_value){.integer = newest(workload)->cores};
}

static column_value requested(const void *workload)
{
    return (column_value){.integer = newest(workload)->requested_bytes};
}

static column_value efficiency(const void *usage)
{
    return (column_value){.real = usage_efficiency(usage)};
}

static column_value advised_per_core(const void *workload)
{
    gint64 bytes = ((const workload_report *)workload)->advised_bytes;
    gint64 count = workload_cores(workload);
    return (column_value){.integer = bytes > 0 && count > 0 ? divide_up(bytes, count) : UNKNOWN};
}

static column_value saving(const void *field)
{
    const workload_report *workload = field;
    return (column_value){.real = gib_hours(workload->saving)};
}

#define WORKLOAD(field) offsetof(workload_report, field)

static const column workload_columns[] = {
    {"cluster", COLUMN_TEXT, 0, "the cluster's name", .derive = cluster},
    {"user", COLUMN_TEXT, 0, "the owner's login", .derive = user},
    {"workload", COLUMN_TEXT, WORKLOAD(name), "the name that its jobs share"},
    {"cores", COLUMN_INTEGER, 0, "CPUs or slots of each job", .derive = cores},
    {"jobs", COLUMN_INTEGER, WORKLOAD(usage.jobs), "runs that ended in the window"},
    {"requested_bytes", COLUMN_INTEGER, 0, "the newest run's request", .derive = requested},
    {"peak_bytes", COLUMN_INTEGER, WORKLOAD(peak_bytes), "the largest peak in the look-back"},
    {"efficiency", COLUMN_REAL, WORKLOAD(usage), "peak over request, weighted by run time",
     .derive = efficiency},
    {"advice", COLUMN_WORD, WORKLOAD(verdict), "what to do", advice_verdict_words},
    {"advised_bytes", COLUMN_INTEGER, WORKLOAD(advised_bytes), "the new request, for a whole job"},
    {"mem_per_core_bytes", COLUMN_INTEGER, 0, "the same for each core", .derive = advised_per_core},
    {"directive", COLUMN_TEXT, WORKLOAD(directive), "the option to paste"},
    {"reason", COLUMN_TEXT, WORKLOAD(reason), "the evidence, in words"},
    {"snippet", COLUMN_TEXT, WORKLOAD(snippet), "the same advice for Nextflow or Snakemake"},
    {"partition", COLUMN_TEXT, 0, "the newest run's partition or queue", .derive = partition},
    {"evidence_runs", COLUMN_INTEGER, WORKLOAD(evidence_runs), "runs in the look-back"},
    {"need_bytes", COLUMN_INTEGER, WORKLOAD(need_bytes), "the least request to cover every node"},
    {"peak_kind", COLUMN_WORD, WORKLOAD(peak_kind), "what the peak measures", memory_kind_words},
    {"saving_gib_hours", COLUMN_REAL, 0, "what the advice would have freed", .derive = saving},
    {NULL},
};

GArray *workload_columns_new(void)
{
    GArray *list = column_list_new();
    column_list_append(list, workload_columns, 0);
    column_list_append(list, usage_columns, WORKLOAD(usage));
    return list;
}

GArray *user_columns_new(void)
{
    static const column key[] = {
        {"user", COLUMN_TEXT, offsetof(user_report, user), "the owner's login"},
        {NULL},
    };
    GArray *list = column_list_new();
    column_list_append(list, key, 0);
    column_list_append(list, usage_columns, offsetof(user_report, usage));
    return list;
}

#define START(field) offsetof(start_advice, field)

const column start_columns[] = {
    {"cluster", COLUMN_TEXT, START(cluster), "the cluster's name"},
    {"requested_bytes", COLUMN_INTEGER, START(requested_bytes), "the usual request"},
    {"or_more", COLUMN_WORD, START(or_more), "whether any larger one counts too", boolean_words},
    {"runs", COLUMN_INTEGER, START(runs), "the measured runs that speak for it"},
    {"peak_bytes", COLUMN_INTEGER, START(peak_bytes), "the largest of their peaks"},
    {NULL},
};
