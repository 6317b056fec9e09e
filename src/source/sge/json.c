/* Open Cluster Scheduler's accounting.jsonl: one object a line. */
#include <json.h>
#include <math.h>

#include "source/sge/line.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_tokener, json_tokener_free)

/* The text of a key's value, found without parsing. Quotes inside strings are escaped, so
 * quoted_key can match only a key. */
static gboolean peek(span top, const char *quoted_key, span *value)
{
    size_t length = strlen(quoted_key);
    const char *key = memmem(top.text, top.length, quoted_key, length);
    if (!key)
        return FALSE;
    span rest = span_after(top, (size_t)(key - top.text) + length);
    return span_next(&rest, ',', value) && rest.text;
}

static gboolean peek_number(span top, const char *quoted_key, gint64 limit, gint64 *number)
{
    span value;
    return peek(top, quoted_key, &value) && span_to_integer(value, limit, number);
}

/* json-c reads 80 MB a second, so lines that are plainly not wanted are spared it. The keys
 * concerned come before the first nested object. Sets the key only if it returns TRUE. */
static gboolean is_plainly_unwanted(const sge_line_filter *filter, scan_line *line)
{
    span top = {line->text, line->length};
    const char *nested = memmem(top.text, top.length, "\":{", 3);
    if (!nested || !line->complete || line->text[line->length - 1] != '}')
        return FALSE;
    top.length = (size_t)(nested - top.text);

    gint64 job = 0;
    gint64 start = 0;
    gint64 end = 0;
    span owner;
    span task;
    if (!peek_number(top, "\"job_number\":", SGE_NUMBER_LIMIT, &job) ||
        !peek_number(top, "\"start_time\":", G_MAXINT64, &start) ||
        !peek_number(top, "\"end_time\":", G_MAXINT64, &end) ||
        !peek(top, "\"owner\":\"", &owner) || owner.length == 0 ||
        owner.text[--owner.length] != '"' || span_contains(owner, "\\"))
        return FALSE;
    gboolean is_task = peek(top, "\"pe_taskid\":", &task) && !span_equals(task, "\"NONE\"") &&
                       !span_equals(task, "\"\"") && !span_equals(task, "null");
    line->key = sge_line_key(job, start, end, is_task);
    return !sge_line_is_of_user(filter, owner) || !scan_range_wants(line->range, &line->key);
}

/* Decoded strings are kept in the line, which is longer than all of them together. */
typedef struct {
    char *room;
    sge_item *item;
} json_reader;

static json_object *member(json_object *object, const char *key)
{
    json_object *value = NULL;
    return json_object_object_get_ex(object, key, &value) ? value : NULL;
}

static const char *read_text(json_reader *reader, json_object *object, const char *key)
{
    json_object *value = member(object, key);
    if (!json_object_is_type(value, json_type_string))
        return "";
    const char *text = reader->room;
    reader->room = g_stpcpy(reader->room, json_object_get_string(value)) + 1;
    return text;
}

/* An absent figure is 0, as an unmeasured one is. */
static double read_real(json_reader *reader, json_object *object, const char *key, double limit)
{
    json_object *value = member(object, key);
    gboolean numeric =
        json_object_is_type(value, json_type_int) || json_object_is_type(value, json_type_double);
    double number = numeric ? json_object_get_double(value) : NAN;
    if (number >= 0 && number <= limit)
        return number;
    if (value)
        sge_item_fault(reader->item, key, "");
    return 0;
}

static gint64 read_whole(json_reader *reader, json_object *object, const char *key, gint64 limit)
{
    return (gint64)read_real(reader, object, key, (double)limit);
}

static void read_usage(json_reader *reader, json_object *object, sge_usage *usage)
{
    json_object *all = member(object, "usage");
    json_object *rusage = member(all, "rusage");
    /* Called "usage" up to 9.0.5. */
    json_object *eusage = member(all, member(all, "eusage") ? "eusage" : "usage");
    usage->host = read_text(reader, object, "hostname");
    usage->pe_task = sge_unless_none(read_text(reader, object, "pe_taskid"));
    usage->start = sge_time(read_whole(reader, object, "start_time", SIZE_LIMIT_BYTES));
    usage->end = sge_time(read_whole(reader, object, "end_time", SIZE_LIMIT_BYTES));
    usage->failed = read_whole(reader, object, "failed", SGE_NUMBER_LIMIT);
    usage->exit_status = read_whole(reader, object, "exit_status", SGE_NUMBER_LIMIT);
    usage->rusage_cpu_s = read_real(reader, rusage, "ru_utime", G_MAXFLOAT) +
                          read_real(reader, rusage, "ru_stime", G_MAXFLOAT);
    usage->ru_maxrss_bytes = read_whole(reader, rusage, "ru_maxrss", SIZE_LIMIT_BYTES / KIB) * KIB;
    usage->cpu_s = read_real(reader, eusage, "cpu", G_MAXFLOAT);
    usage->mem = read_real(reader, eusage, "mem", G_MAXFLOAT);
    usage->maxvmem_bytes = read_whole(reader, eusage, "maxvmem", SIZE_LIMIT_BYTES);
    usage->maxrss_bytes = read_whole(reader, eusage, "maxrss", SIZE_LIMIT_BYTES);
    usage->maxpss_bytes = read_whole(reader, eusage, "maxpss", SIZE_LIMIT_BYTES);
}

static void read_record(json_reader *reader, const sge_site *site, json_object *object)
{
    sge_record *record = &reader->item->record;
    *record = sge_record_empty;
    record->form = FORM_OCS;
    record->job = read_whole(reader, object, "job_number", SGE_NUMBER_LIMIT);
    record->task = read_whole(reader, object, "task_number", SGE_NUMBER_LIMIT);
    record->submit = sge_time(read_whole(reader, object, "submission_time", SIZE_LIMIT_BYTES));
    record->slots = read_whole(reader, object, "slots", COUNT_LIMIT);
    record->queue = read_text(reader, object, "qname");
    record->owner = read_text(reader, object, "owner");
    record->name = read_text(reader, object, "job_name");
    const char *account = read_text(reader, object, "account");
    const char *account_key = sge_site_account_key(site, account);
    record->account = sge_unless_none(
        strcmp(account_key, "account") == 0 ? account : read_text(reader, object, account_key));
    record->pe = sge_unless_none(read_text(reader, object, "granted_pe"));
    record->category = read_text(reader, object, "category");
    record->deleted_by = sge_unless_none(read_text(reader, object, "deleted_by"));
    record->request = sge_resources_request(site->resources, span_of(record->category), TRUE);
    read_usage(reader, object, &record->usage);
}

/* Returns the line's object, or NULL and why not. */
static json_object *parse_object(const scan_line *line, const char **cause)
{
    g_autoptr(json_tokener) tokener = json_tokener_new_ex(SGE_JSON_DEPTH_LIMIT);
    /* Not JSON_TOKENER_STRICT, with which json-c 0.18 refuses bytes outside ASCII. */
    g_autoptr(json_object) object =
        json_tokener_parse_ex(tokener, line->text, (int)line->length + 1);
    if (json_tokener_get_error(tokener) == json_tokener_error_depth)
        *cause = "the JSON is nested deeper than the limit of " G_STRINGIFY(SGE_JSON_DEPTH_LIMIT);
    else if (!object || (size_t)tokener->char_offset < line->length)
        *cause = "the line is not one whole JSON object";
    else if (!member(object, "job_number") || !member(object, "owner") ||
             !member(object, "end_time"))
        *cause = "expected job_number, owner and end_time";
    else
        return g_steal_pointer(&object);
    return NULL;
}

gboolean sge_json_parse(const sge_line_filter *filter, scan_line *line, sge_item *item)
{
    if (is_plainly_unwanted(filter, line))
        return FALSE;
    gboolean keyed = line->key.kind != LINE_BLANK;
    const char *cause = NULL;
    g_autoptr(json_object) object = parse_object(line, &cause);
    /* A closed object cannot be half written, so it needs no newline. */
    if (!object)
        return line->complete && (keyed ? sge_item_fault(item, NULL, cause)
                                        : sge_line_fault(line, item, NULL, cause));

    item->kind = ITEM_RECORD;
    read_record(&(json_reader){line->text, item}, filter->site, object);
    if (keyed)
        return TRUE;
    const sge_record *record = &item->record;
    line->key = item->kind == ITEM_MALFORMED
                    ? (line_key){LINE_UNPLACED}
                    : sge_line_key(record->job, record->usage.start, record->usage.end,
                                   *record->usage.pe_task != '\0');
    return sge_line_is_of_user(filter, span_of(record->owner)) &&
           scan_range_wants(line->range, &line->key);
}

gboolean sge_json_recognise(span line)
{
    return span_starts_with(line, "{") && span_contains(line, "\"job_number\"");
}
