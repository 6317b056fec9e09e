#include "targets.h"

#include <sys/mman.h>
#include <unistd.h>

#include "analysis/summary.h"
#include "mail/address.h"
#include "model/job_columns.h"
#include "render/job_view.h"
#include "render/report_text.h"
#include "render/table.h"
#include "render/template_tree.h"
#include "source/csv/job_csv.h"
#include "source/files.h"
#include "source/pbs/pbs.h"
#include "source/sge/resources.h"
#include "source/sge/sge.h"
#include "source/slurm/dbd_conf.h"
#include "source/slurm/hostlist.h"
#include "source/slurm/slurm.h"
#include "util/size.h"
#include "util/timestamp.h"

static FILE *nowhere(void)
{
    static FILE *stream;
    if (!stream)
        stream = fopen("/dev/null", "we");
    return stream;
}

/* For parsers that take a path: the name, to g_free, of a file in memory that holds text. */
static char *path_holding(span text)
{
    static int fd = -1;
    if (fd < 0)
        fd = memfd_create("fuzz", MFD_CLOEXEC);
    if (ftruncate(fd, 0) != 0 || pwrite(fd, text.text, text.length, 0) != (ssize_t)text.length)
        g_error("cannot write to memory");
    return g_strdup_printf("/proc/self/fd/%d", fd);
}

typedef struct {
    summary *totals;
    table_writer *table;
    terminal screen;
    gint64 jobs;
} consumer;

/* What a reader lets through must be safe in all that follows it, too. */
static gboolean consume(job_record *job, void *data, GError **error)
{
    consumer *next = data;
    if (job->peak_low_bytes > job->peak_bytes || job->peak_bytes == 0 || job->requested_bytes == 0)
        g_error("job %s breaks the record's rules", job->job_id);
    table_writer_add(next->table, job);
    if (next->jobs++ == 0)
        job_print(&next->screen, job, NULL);
    return job_is_running(job) || summary_add(job, next->totals, error);
}

static gboolean read_jobs(const fuzz_target *target, span text)
{
    g_autoptr(input) in = input_from_text(target->name, text);
    if (!((const file_format *)target->format)->recognise(input_head(in)))
        return FALSE;
    g_autoptr(site_config) config = config_new();
    g_autoptr(read_log) log = read_log_new();
    g_autoptr(summary) totals = summary_new(config, &query_everything, SUMMARY_WORKLOADS);
    g_autoptr(table_writer) table = table_writer_new(nowhere(), FORMAT_CSV, job_columns);
    consumer next = {totals, table, {.out = nowhere()}};
    job_query query = query_everything;
    query.running = TRUE;
    query.detail = text.length % 2 == 0;
    if (!files_read_input(in, &(read_request){config, &query, log, consume, &next}, NULL))
        return FALSE;

    g_autoptr(site_report) report = summary_finish(totals, NULL);
    if (report && report->users->len > 0)
        report_print_user(&next.screen, report, report->users->pdata[0], 3);
    return next.jobs > 0;
}

static gboolean read_configuration(const fuzz_target *target, span text)
{
    g_autoptr(site_config) config = config_new();
    return schema_read(site_config_keys, config, target->name, text.text, text.length, NULL);
}

static gboolean read_complexes(const fuzz_target *target, span text)
{
    g_autoptr(site_config) config = config_new();
    g_autofree char *copy = span_copy(text);
    g_autoptr(sge_resources) resources = sge_resources_new(&config->sge, copy, target->name, NULL);
    return resources &&
           sge_resources_request(resources, span_of("-l h_vmem=1G,mem_free=2g"), TRUE).resource;
}

static gboolean read_slurmdbd_conf(const fuzz_target *target G_GNUC_UNUSED, span text)
{
    g_autofree char *path = path_holding(text);
    g_autoptr(GHashTable) settings = dbd_conf_read(path, NULL);
    return settings != NULL;
}

static gboolean read_address_map(const fuzz_target *target G_GNUC_UNUSED, span text)
{
    g_autoptr(site_config) config = config_new();
    config->mail.address_map = path_holding(text);
    g_autoptr(address_book) book = address_book_new(config, NULL);
    return book != NULL;
}

static gboolean read_template(const fuzz_target *target, span text)
{
    g_autoptr(template_tree) tree = template_tree_parse(target->name, text.text, text.length, NULL);
    return tree != NULL;
}

static gboolean read_value(const fuzz_target *target G_GNUC_UNUSED, span text)
{
    gint64 value = 0;
    gint64 back = 0;
    double seconds = 0;
    if (timestamp_parse(text, ZONE_UTC, &value)) {
        if (!timestamp_parse(span_of(timestamp_label_iso(value).text), ZONE_UTC, &back) ||
            back != value)
            g_error("a time does not read back");
        return TRUE;
    }
    g_autofree char *node = hostlist_nth(text, (gint64)text.length);
    gboolean is_size = size_parse(text, MIB, &value);
    if (is_size && (value < 0 || value > SIZE_LIMIT_BYTES))
        g_error("a size is out of range");
    return duration_parse(text, &seconds) || is_size || node;
}

const fuzz_target fuzz_targets[] = {
    {"sacct", read_jobs, &sacct_format},
    {"slurmdbd_conf", read_slurmdbd_conf},
    {"sge_accounting", read_jobs, &sge_accounting_format},
    {"sge_json", read_jobs, &sge_accounting_format},
    {"sge_qacct", read_jobs, &sge_qacct_format},
    {"sge_qstat", read_jobs, &sge_qstat_format},
    {"sge_complexes", read_complexes},
    {"pbs_log", read_jobs, &pbs_log_format},
    {"pbs_qstat", read_jobs, &pbs_qstat_format},
    {"job_csv", read_jobs, &job_csv_format},
    {"configuration", read_configuration},
    {"address_map", read_address_map},
    {"template", read_template},
    {"value", read_value},
    {NULL},
};
