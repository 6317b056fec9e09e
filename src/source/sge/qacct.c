/* The saved text of qacct -j, in each dialect. */
#include "source/sge/dialect.h"
#include "source/sge/joiner.h"
#include "source/sge/sge.h"
#include "source/sge/stanza.h"
#include "util/size.h"

/* Records wait in a queue: to tell the dialect from many of them, and tasks from masters. */
#define QUEUE_LIMIT 16384

typedef struct {
    sge_site *site;
    sge_joiner *joiner;
    const char *name; /* of the input */
    sge_dialect dialect;
    GQueue queue; /* sge_record */
    /* Where the text has no pe_taskid: the queued parallel records of each job, newest first. */
    GHashTable *parallel;
} qacct_reader;

/* Remembers the first field that could not be read. */
typedef struct {
    const sge_stanza *stanza;
    const char *bad_key;
} field_reader;

static void check(field_reader *fields, const char *key, gboolean ok)
{
    if (!ok && !fields->bad_key)
        fields->bad_key = key;
}

/* The first word, without the "s" that Son of Grid Engine puts after seconds. */
static span figure(const field_reader *fields, const char *key)
{
    const char *text = sge_stanza_text(fields->stanza, key);
    span word = {text, strcspn(text, " ")};
    word.length -= word.length > 0 && text[word.length - 1] == 's';
    return word.length == 0 || span_equals(word, "undefined") ? span_of("0") : word;
}

static gint64 read_whole(field_reader *fields, const char *key, gint64 limit)
{
    gint64 number = 0;
    check(fields, key, span_to_integer(figure(fields, key), limit, &number));
    return number;
}

static double read_real(field_reader *fields, const char *key)
{
    double number = 0;
    check(fields, key, span_to_real(figure(fields, key), &number));
    return number;
}

static gint64 read_size(field_reader *fields, const char *key, gint64 bare_unit)
{
    gint64 bytes = 0;
    check(fields, key, size_parse(figure(fields, key), bare_unit, &bytes));
    return bytes;
}

static gint64 read_date(field_reader *fields, const char *key)
{
    gint64 seconds = 0;
    check(fields, key, sge_date_parse(sge_stanza_text(fields->stanza, key), &seconds));
    return seconds;
}

static void read_usage(field_reader *fields, sge_usage *usage)
{
    usage->host = sge_stanza_text(fields->stanza, "hostname");
    usage->pe_task = sge_stanza_text(fields->stanza, "pe_taskid");
    usage->start = read_date(fields, "start_time");
    usage->end = read_date(fields, "end_time");
    usage->failed = read_whole(fields, "failed", SGE_NUMBER_LIMIT);
    usage->exit_status = read_whole(fields, "exit_status", SGE_NUMBER_LIMIT);
    usage->cpu_s = read_real(fields, "cpu");
    usage->rusage_cpu_s = read_real(fields, "ru_utime") + read_real(fields, "ru_stime");
    if (!span_to_real(figure(fields, "mem"), &usage->mem))
        usage->mem = (double)read_size(fields, "mem", GIB) / GIB;
    usage->maxvmem_bytes = read_size(fields, "maxvmem", 1);
    usage->maxrss_bytes = read_size(fields, "maxrss", 1);
    usage->maxpss_bytes = read_size(fields, "maxpss", 1);
    /* Son of Grid Engine takes the count of KiB for bytes as it adds a unit. */
    usage->ru_maxrss_bytes = size_times(read_size(fields, "ru_maxrss", 1), KIB);
}

static sge_form form_of(const sge_stanza *stanza)
{
    const char *submitted = sge_stanza_text(stanza, "qsub_time");
    if (g_str_has_suffix(sge_stanza_text(stanza, "cpu"), "s"))
        return FORM_SOGE;
    if (!g_ascii_isdigit(*submitted))
        return FORM_CLASSIC;
    return strchr(submitted, '/') ? FORM_UNIVA : FORM_OCS;
}

/* Most releases print no category. Options on the command line override those in the script, so
 * a request found there is right, but the lack of one means nothing. */
static char *find_category(const sge_stanza *stanza, gboolean *whole)
{
    *whole = TRUE;
    if (g_hash_table_contains(stanza->values, "category"))
        return g_strdup(sge_stanza_text(stanza, "category"));
    if (g_hash_table_contains(stanza->values, "hard_resources"))
        return g_strconcat("-l ", sge_stanza_text(stanza, "hard_resources"), NULL);
    *whole = FALSE;
    return g_strconcat(sge_stanza_text(stanza, "submit_cmd"),
                       sge_stanza_text(stanza, "submit_cmd_line"), NULL);
}

/* Returns a record to g_free. */
static sge_record *read_record(const sge_site *site, field_reader *fields)
{
    const sge_stanza *stanza = fields->stanza;
    gboolean whole = FALSE;
    g_autofree char *category = find_category(stanza, &whole);
    sge_record record = sge_record_empty;
    record.form = form_of(stanza);
    const char *number = sge_stanza_text(stanza, "jobnumber");
    if (!span_to_integer(span_of(number), SGE_NUMBER_LIMIT, &record.job))
        record.odd_id = number;
    record.task = read_whole(fields, "taskid", SGE_NUMBER_LIMIT);
    record.submit = read_date(fields, "qsub_time");
    record.slots = read_whole(fields, "slots", COUNT_LIMIT);
    record.queue = sge_stanza_text(stanza, "qname");
    record.owner = sge_stanza_text(stanza, "owner");
    record.name = sge_stanza_text(stanza, "jobname");
    record.account =
        sge_stanza_text(stanza, sge_site_account_key(site, sge_stanza_text(stanza, "account")));
    record.pe = sge_stanza_text(stanza, "granted_pe");
    record.deleted_by = sge_stanza_text(stanza, "deleted_by");
    record.category = category;
    record.request = sge_resources_request(site->resources, span_of(category), whole);
    read_usage(fields, &record.usage);
    if (!whole && !record.request.resource)
        read_log_assume(site->request->log, "This release's qacct -j does not show what jobs asked "
                                            "for; the accounting file does.");
    return sge_record_copy(&record);
}

/* A master is written after its tasks and runs alongside each; a rerun overlaps nothing. */
static gboolean is_overlapped_later(const sge_record *record, const GQueue *same_job)
{
    const sge_usage *usage = &record->usage;
    for (const GList *link = same_job->head; link; link = link->next) {
        const sge_usage *later = &((const sge_record *)link->data)->usage;
        if (later->start < MAX(usage->end, usage->start + 1) && later->end > usage->start)
            return TRUE;
    }
    return FALSE;
}

static gboolean pass_oldest(qacct_reader *reader, GError **error)
{
    g_autofree sge_record *record = g_queue_pop_head(&reader->queue);
    gint64 key = sge_record_key(record);
    GQueue *same_job = g_hash_table_lookup(reader->parallel, &key);
    if (same_job && g_queue_peek_tail(same_job) == record) {
        g_queue_pop_tail(same_job);
        if (is_overlapped_later(record, same_job))
            record->usage.pe_task = "task";
        if (g_queue_is_empty(same_job))
            g_hash_table_remove(reader->parallel, &key);
    }
    sge_dialect_apply(&reader->dialect, reader->site, record);
    return sge_joiner_add(reader->joiner, record, error);
}

static void note_parallel(qacct_reader *reader, sge_record *record)
{
    gint64 key = sge_record_key(record);
    GQueue *same_job = g_hash_table_lookup(reader->parallel, &key);
    if (!same_job) {
        gint64 *kept = g_new(gint64, 1);
        *kept = key;
        g_hash_table_insert(reader->parallel, kept, same_job = g_queue_new());
    }
    g_queue_push_head(same_job, record);
}

static gboolean is_whole(const qacct_reader *reader, const sge_stanza *stanza)
{
    static const char *const needed[] = {"jobnumber", "owner", "start_time",
                                         "end_time",  "slots", "maxvmem"};
    const char *missing = NULL;
    size_t found = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(needed); i++) {
        if (g_hash_table_contains(stanza->values, needed[i]))
            found++;
        else if (!missing)
            missing = needed[i];
    }
    /* With none of them it is a prompt, or the totals that end the text. */
    if (missing && found > 0)
        read_log_skip(reader->site->request->log, reader->name, stanza->line,
                      "the record has no %s line", missing);
    return !missing;
}

static gboolean take_stanza(const sge_stanza *stanza, void *data, GError **error)
{
    qacct_reader *reader = data;
    if (!is_whole(reader, stanza))
        return TRUE;
    field_reader fields = {stanza};
    sge_record *record = read_record(reader->site, &fields);
    if (fields.bad_key) {
        read_log_skip(reader->site->request->log, reader->name, stanza->line,
                      "cannot read the record's %s, \"%.40s\"", fields.bad_key,
                      sge_stanza_text(stanza, fields.bad_key));
        g_free(record);
        return TRUE;
    }
    if (!reader->dialect.stated_forms)
        sge_dialect_sample(&reader->dialect, record);
    if (*record->pe && sge_usage_ran(&record->usage) &&
        !g_hash_table_contains(stanza->values, "pe_taskid"))
        note_parallel(reader, record);
    g_queue_push_tail(&reader->queue, record);
    return reader->queue.length <= QUEUE_LIMIT || pass_oldest(reader, error);
}

static void *qacct_begin(const read_request *request, GError **error)
{
    sge_site *site = sge_site_new(request, FALSE, error);
    if (!site)
        return NULL;
    qacct_reader *reader = g_new0(qacct_reader, 1);
    reader->site = site;
    reader->joiner = sge_joiner_new(site);
    reader->parallel =
        g_hash_table_new_full(sge_key_hash, g_int64_equal, g_free, (GDestroyNotify)g_queue_free);
    return reader;
}

static gboolean qacct_read(void *state, const read_request *request, input *in, GError **error)
{
    (void)request;
    qacct_reader *reader = state;
    reader->name = input_name(in);
    reader->dialect = (sge_dialect){0};
    sge_joiner_mark_seam(reader->joiner);
    gboolean ok = sge_stanzas_read(in, ' ', "qname", take_stanza, reader, error);
    while (ok && reader->queue.length > 0)
        ok = pass_oldest(reader, error);
    return ok;
}

static gboolean qacct_finish(void *state, const read_request *request, GError **error)
{
    (void)request;
    return sge_joiner_finish(((qacct_reader *)state)->joiner, error);
}

static void qacct_free(void *state)
{
    qacct_reader *reader = state;
    g_list_free_full(reader->queue.head, g_free);
    g_hash_table_unref(reader->parallel);
    sge_joiner_free(reader->joiner);
    sge_site_free(reader->site);
    g_free(reader);
}

static gboolean recognise(span head)
{
    return sge_text_has_line(head, "jobnumber") ||
           (sge_text_has_line(head, "qname") && sge_text_has_line(head, "hostname"));
}

const file_format sge_qacct_format = {
    "qacct -j text", recognise, qacct_begin, qacct_read, qacct_finish, qacct_free,
};
