#include "source/sge/qstat.h"

#include "source/sge/dialect.h"
#include "source/sge/listing.h"
#include "source/sge/run.h"
#include "source/sge/sge.h"
#include "source/sge/stanza.h"
#include "util/size.h"
#include "util/timestamp.h"

#define USAGE_PREFIX "usage_"

typedef struct {
    sge_site *site;
    const char *name; /* of the input */
    GHashTable *listing;
    sge_dialect dialect;
} qstat_reader;

/* A line such as "job_state  3:", which only Univa and later releases have. */
static const char *task_text(const sge_stanza *stanza, const char *key, gint64 task)
{
    return sge_stanza_text(stanza, label_printf("%s_%" G_GINT64_FORMAT, key, task).text);
}

/* The first word of one figure in "cpu=00:00:01, mem=0.25508 GB s, maxvmem=842.602M". */
static span usage_figure(const char *line, const char *name)
{
    span rest = span_of(line);
    span value;
    span key;
    while (span_next(&rest, ',', &value))
        if (span_next(&value, '=', &key) && span_equals(span_trim(key), name) &&
            span_next(&value, ' ', &key) && !span_equals(key, "N/A"))
            return key;
    return span_of("0");
}

/* Grid Engine puts days before a fourth colon. */
static gboolean parse_duration(span text, double *seconds)
{
    span rest = text;
    span days;
    gint64 count = 0;
    if (duration_parse(text, seconds))
        return TRUE;
    if (!span_next(&rest, ':', &days) || !rest.text ||
        !span_to_integer(days, COUNT_LIMIT, &count) || !duration_parse(rest, seconds))
        return FALSE;
    *seconds += (double)(count * DAY_S);
    return TRUE;
}

static gboolean read_usage(const char *line, sge_record *record)
{
    sge_usage *usage = &record->usage;
    double elapsed_s = 0;
    gboolean ok = parse_duration(usage_figure(line, "cpu"), &usage->cpu_s) &&
                  parse_duration(usage_figure(line, "wallclock"), &elapsed_s) &&
                  span_to_real(usage_figure(line, "mem"), &usage->mem) &&
                  size_parse(usage_figure(line, "maxvmem"), 1, &usage->maxvmem_bytes) &&
                  size_parse(usage_figure(line, "maxrss"), 1, &usage->maxrss_bytes) &&
                  size_parse(usage_figure(line, "maxpss"), 1, &usage->maxpss_bytes);
    usage->rusage_cpu_s = usage->cpu_s;
    record->live_elapsed_s = (gint64)MIN(elapsed_s, (double)TIME_LIMIT_S);
    if (strstr(line, " GB s"))
        record->form = FORM_SOGE;
    else
        record->form =
            strstr(line, "wallclock=") || strstr(line, "maxrss=") ? FORM_UNIVA : FORM_CLASSIC;
    return ok;
}

/* From "node1:8, node2:8". Returns the first host, to g_free. */
static char *read_hosts(const char *list, sge_record *record)
{
    span rest = span_of(list);
    span entry;
    gint64 total = 0;
    while (span_next(&rest, ',', &entry)) {
        span host;
        gint64 slots = 0;
        if (span_next(&entry, ':', &host) && span_to_integer(entry, COUNT_LIMIT, &slots))
            total += slots;
    }
    if (total > 0)
        record->slots = MIN(total, COUNT_LIMIT);
    return g_strndup(list, strcspn(list, ":,"));
}

static void add_listed(const qstat_reader *reader, sge_record *record)
{
    gint64 key = sge_record_key(record);
    const sge_listed *listed = reader->listing ? g_hash_table_lookup(reader->listing, &key) : NULL;
    if (!listed)
        return;
    record->live_state = listed->suspended ? STATE_SUSPENDED : STATE_RUNNING;
    record->slots = listed->slots > 0 ? listed->slots : record->slots;
    record->usage.start = listed->start;
    if (listed->start > 0)
        record->live_elapsed_s = MAX(g_get_real_time() / G_USEC_PER_SEC - listed->start, 1);
    if (listed->queue) {
        record->queue = listed->queue;
        record->usage.host = listed->host;
    }
}

static gboolean emit_task(qstat_reader *reader, const sge_stanza *stanza, sge_record record,
                          gint64 task, GError **error)
{
    const char *line = task_text(stanza, "usage", task);
    if (!read_usage(line, &record)) {
        read_log_skip(reader->site->request->log, reader->name, stanza->line,
                      "cannot read the job's usage, \"%.80s\"", line);
        return TRUE;
    }
    g_autofree char *host = read_hosts(task_text(stanza, "exec_host_list", task), &record);
    record.usage.host = host;
    record.task = *sge_stanza_text(stanza, "job_array_tasks") ? task : 0;
    record.live_state = sge_state_is_suspended(task_text(stanza, "job_state", task))
                            ? STATE_SUSPENDED
                            : STATE_RUNNING;
    sge_date_parse(task_text(stanza, "start_time", task), &record.usage.start);
    add_listed(reader, &record);
    sge_dialect_apply(&reader->dialect, reader->site, &record);
    return sge_run_emit(reader->site, &(sge_run){&record}, error);
}

/* From "omp range: 4". A range such as 2-4 leaves the slots unknown. Returns the name, to g_free.
 */
static char *read_environment(const char *text, gint64 *slots)
{
    const char *range = strrchr(text, ' ');
    *slots = *text ? 0 : 1;
    if (range)
        span_to_integer(span_of(range + 1), COUNT_LIMIT, slots);
    return g_strndup(text, strcspn(text, " "));
}

static gboolean emit_tasks(qstat_reader *reader, const sge_stanza *stanza, const sge_record *record,
                           GError **error)
{
    GHashTableIter lines;
    gpointer key = NULL;
    gboolean started = FALSE;
    g_hash_table_iter_init(&lines, stanza->values);
    while (g_hash_table_iter_next(&lines, &key, NULL)) {
        gint64 task = 0;
        if (!g_str_has_prefix(key, USAGE_PREFIX) ||
            !span_to_integer(span_after(span_of(key), strlen(USAGE_PREFIX)), SGE_NUMBER_LIMIT,
                             &task))
            continue;
        started = TRUE;
        if (!emit_task(reader, stanza, *record, task, error))
            return FALSE;
    }
    const read_request *request = reader->site->request;
    if (!started && request->query->detail)
        read_log_assume(request->log, "Job %" G_GINT64_FORMAT " is waiting to start.", record->job);
    return TRUE;
}

static gboolean take_stanza(const sge_stanza *stanza, void *data, GError **error)
{
    qstat_reader *reader = data;
    const sge_site *site = reader->site;
    sge_record record = sge_record_empty;
    const char *number = sge_stanza_text(stanza, "job_number");
    if (!span_to_integer(span_of(number), SGE_NUMBER_LIMIT, &record.job)) {
        if (*number)
            read_log_skip(site->request->log, reader->name, stanza->line,
                          "expected a job number, found \"%.40s\"", number);
        return TRUE;
    }
    g_autofree char *pe =
        read_environment(sge_stanza_text(stanza, "parallel_environment"), &record.slots);
    g_autofree char *category =
        g_strconcat("-l ", sge_stanza_text(stanza, "hard_resource_list"), NULL);
    record.pe = pe;
    record.category = category;
    record.request = sge_resources_request(site->resources, span_of(category), TRUE);
    record.owner = sge_stanza_text(stanza, "owner");
    record.name = sge_stanza_text(stanza, "job_name");
    record.account =
        sge_stanza_text(stanza, sge_site_account_key(site, sge_stanza_text(stanza, "account")));
    sge_date_parse(sge_stanza_text(stanza, "submission_time"), &record.submit);
    return emit_tasks(reader, stanza, &record, error);
}

gboolean sge_qstat_read(sge_site *site, input *in, GHashTable *listing, GError **error)
{
    qstat_reader reader = {site, input_name(in), listing};
    return sge_stanzas_read(in, ':', "job_number", take_stanza, &reader, error);
}

gboolean sge_qstat_recognise(span head)
{
    return sge_text_has_line(head, "job_number:");
}

static void *saved_begin(const read_request *request, GError **error)
{
    return sge_site_new(request, FALSE, error);
}

static gboolean saved_read(void *site, const read_request *request, input *in, GError **error)
{
    if (!request->query->running)
        read_log_assume(request->log,
                        "%s holds running jobs, which only \"memreport job\" and --running show.",
                        input_name(in));
    return sge_qstat_read(site, in, NULL, error);
}

static void saved_free(void *site)
{
    sge_site_free(site);
}

const file_format sge_qstat_format = {
    "qstat -j text", sge_qstat_recognise, saved_begin, saved_read, NULL, saved_free,
};
