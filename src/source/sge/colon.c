/* The accounting file of colon-separated fields, from SGE 6.0 to Altair. */
#include "source/scan_text.h"
#include "source/sge/line.h"

/* Numbered from 0. Those after the category move along by the colons in it. */
enum {
    QNAME,
    HOSTNAME,
    GROUP,
    OWNER,
    JOB_NAME,
    JOB_NUMBER,
    ACCOUNT,
    SUBMISSION_TIME = 8,
    START_TIME,
    END_TIME,
    FAILED,
    EXIT_STATUS,
    RU_UTIME = 14,
    RU_STIME,
    RU_MAXRSS,
    PROJECT = 31,
    DEPARTMENT,
    GRANTED_PE,
    SLOTS,
    TASK_NUMBER,
    CPU,
    MEM,
    CATEGORY = 39,
    IOW,
    PE_TASKID,
    MAXVMEM,
    AR_SUBMISSION_TIME = 44,
    JOB_CLASS,
    QDEL_INFO,
    MAXRSS,
    MAXPSS,
    FIELDS_USED,
};

/* With more, the line is a broken record with the next one run into it. */
#define MOST_CATEGORY_COLONS 32

#define MOST_FIELDS (FIELDS_USED + MOST_CATEGORY_COLONS)

/* Each field then has its own branches, which the processor learns. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

typedef struct {
    char *text;
    size_t count;
    size_t shift; /* colons in the category */
    /* Where each field starts, and where one more would. */
    guint32 starts[MOST_FIELDS + SCAN_CHUNK_BYTES + 2];
} fields;

/* Finds at least the first wanted fields, if the line has them. */
static inline void split(fields *line, char *text, size_t length, size_t wanted)
{
    size_t count = 0;
    size_t offset = 0;
    line->starts[0] = 0;
    for (; offset < length && count < wanted; offset += SCAN_CHUNK_BYTES) {
        guint64 bits = scan_find_bits(text + offset, ':');
        if (length - offset < SCAN_CHUNK_BYTES)
            bits &= ((guint64)1 << (length - offset)) - 1;
        for (; bits; bits &= bits - 1)
            line->starts[++count] = (guint32)offset + (guint32)__builtin_ctzll(bits) + 1;
    }
    if (offset >= length)
        line->starts[++count] = (guint32)length + 1;
    line->text = text;
    line->count = count;
    line->shift = 0;
}

static inline gboolean has_field(const fields *line, size_t number)
{
    return number + line->shift < line->count;
}

static inline span field(const fields *line, size_t number)
{
    size_t first = number + (number > CATEGORY ? line->shift : 0);
    size_t last = number + (number >= CATEGORY ? line->shift : 0);
    return (span){line->text + line->starts[first],
                  line->starts[last + 1] - line->starts[first] - 1};
}

/* Ends the field in place. */
static inline const char *field_text(const fields *line, size_t number)
{
    span value = field(line, number);
    line->text[value.text + value.length - line->text] = '\0';
    return value.text;
}

static inline const char *field_unless_none(const fields *line, size_t number)
{
    return span_equals(field(line, number), "NONE") ? "" : field_text(line, number);
}

static inline gboolean starts_as_number(span value)
{
    return value.length > 0 && g_ascii_isdigit(value.text[0]);
}

/* NONE, or such as 3.node01. */
static inline gboolean is_pe_taskid(span value)
{
    size_t digits = 0;
    while (digits < value.length && g_ascii_isdigit(value.text[digits]))
        digits++;
    return digits == 0 ? span_equals(value, "NONE")
                       : digits + 1 < value.length && value.text[digits] == '.' &&
                             !span_to_real(value, &(double){0});
}

/* The category ends before the first number, pe_taskid and number. */
static inline gboolean find_category_end(fields *line)
{
    for (; line->shift <= MOST_CATEGORY_COLONS && has_field(line, MAXVMEM); line->shift++)
        if (is_pe_taskid(field(line, PE_TASKID)) && starts_as_number(field(line, IOW)) &&
            starts_as_number(field(line, MAXVMEM)))
            return TRUE;
    return FALSE;
}

/* The readers below leave the first bad field in item. */
static double bad_field(const fields *line, size_t number, sge_item *item)
{
    static const char *const names[FIELDS_USED] = {
        [JOB_NUMBER] = "job_number",
        [SUBMISSION_TIME] = "submission_time",
        [START_TIME] = "start_time",
        [END_TIME] = "end_time",
        [FAILED] = "failed",
        [EXIT_STATUS] = "exit_status",
        [RU_UTIME] = "ru_utime",
        [RU_STIME] = "ru_stime",
        [RU_MAXRSS] = "ru_maxrss",
        [SLOTS] = "slots",
        [TASK_NUMBER] = "task_number",
        [CPU] = "cpu",
        [MEM] = "mem",
        [MAXVMEM] = "maxvmem",
        [MAXRSS] = "maxrss",
        [MAXPSS] = "maxpss",
    };
    if (item->kind == ITEM_RECORD)
        sge_item_fault(item, names[number], field_text(line, number));
    return 0;
}

static double read_any_number(const fields *line, size_t number, double limit, sge_item *item)
{
    double value = 0;
    return span_to_real(field(line, number), &value) && value < limit
               ? value
               : bad_field(line, number, item);
}

/* Nearly every number is whole, or printed with six decimals, even where they are all 0. */
ALWAYS_INLINE gboolean split_decimal(span text, gint64 *whole, gint64 *millionths)
{
    if (text.length <= 7 || text.text[text.length - 7] != '.')
        return scan_digits(text, whole);
    return scan_digits((span){text.text, text.length - 7}, whole) &&
           scan_digits(span_after(text, text.length - 6), millionths);
}

ALWAYS_INLINE double read_real(const fields *line, size_t number, sge_item *item)
{
    gint64 whole = 0;
    gint64 millionths = 0;
    return split_decimal(field(line, number), &whole, &millionths)
               ? ((double)whole * 1e6 + (double)millionths) / 1e6
               : read_any_number(line, number, G_MAXFLOAT, item);
}

ALWAYS_INLINE gint64 read_whole(const fields *line, size_t number, gint64 limit, sge_item *item)
{
    gint64 whole = 0;
    return split_decimal(field(line, number), &whole, &(gint64){0}) && whole <= limit
               ? whole
               : (gint64)read_any_number(line, number, (double)limit, item);
}

static sge_form form_of(const fields *line, gint64 end)
{
    if (has_field(line, JOB_CLASS) || sge_time(end) != end)
        return has_field(line, JOB_CLASS) || end / 1000 == sge_time(end) ? FORM_UNIVA : FORM_OCS;
    return has_field(line, AR_SUBMISSION_TIME) ? FORM_CLASSIC : FORM_SUN;
}

static void read_usage(const fields *line, sge_usage *usage, sge_item *item)
{
    gboolean has_rss = has_field(line, MAXPSS);
    usage->failed = read_whole(line, FAILED, SGE_NUMBER_LIMIT, item);
    usage->exit_status = read_whole(line, EXIT_STATUS, SGE_NUMBER_LIMIT, item);
    usage->rusage_cpu_s = read_real(line, RU_UTIME, item);
    usage->rusage_cpu_s += read_real(line, RU_STIME, item);
    usage->ru_maxrss_bytes = read_whole(line, RU_MAXRSS, SIZE_LIMIT_BYTES / KIB, item) * KIB;
    usage->cpu_s = read_real(line, CPU, item);
    usage->mem = read_real(line, MEM, item);
    usage->maxvmem_bytes = read_whole(line, MAXVMEM, SIZE_LIMIT_BYTES, item);
    usage->maxrss_bytes = has_rss ? read_whole(line, MAXRSS, SIZE_LIMIT_BYTES, item) : 0;
    usage->maxpss_bytes = has_rss ? read_whole(line, MAXPSS, SIZE_LIMIT_BYTES, item) : 0;
    usage->host = field_text(line, HOSTNAME);
    usage->pe_task = field_unless_none(line, PE_TASKID);
}

static void read_record(const sge_site *site, const fields *line, sge_item *item)
{
    static const size_t account_fields[] = {[SGE_ACCOUNT_ACCOUNT] = ACCOUNT,
                                            [SGE_ACCOUNT_PROJECT] = PROJECT,
                                            [SGE_ACCOUNT_DEPARTMENT] = DEPARTMENT,
                                            [SGE_ACCOUNT_GROUP] = GROUP};
    sge_record *record = &item->record;
    record->request = sge_resources_request(site->resources, field(line, CATEGORY), TRUE);
    record->submit = sge_time(read_whole(line, SUBMISSION_TIME, G_MAXINT64, item));
    record->slots = read_whole(line, SLOTS, COUNT_LIMIT, item);
    record->task = read_whole(line, TASK_NUMBER, SGE_NUMBER_LIMIT, item);
    read_usage(line, &record->usage, item);
    record->queue = field_text(line, QNAME);
    record->owner = field_text(line, OWNER);
    record->name = field_text(line, JOB_NAME);
    record->account =
        field_unless_none(line, account_fields[sge_site_account_field(site, field(line, ACCOUNT))]);
    record->pe = field_unless_none(line, GRANTED_PE);
    record->category = field_text(line, CATEGORY);
    record->deleted_by = has_field(line, MAXPSS) ? field_unless_none(line, QDEL_INFO) : "";

    record->odd_id = "";
    record->live_state = STATE_UNKNOWN;
}

/* A line that is still being written may pass for a shorter dialect's, so it is never read. */
static gboolean parse_unended(const fields *parts, scan_line *line, sge_item *item)
{
    if (!has_field(parts, AR_SUBMISSION_TIME) || line->text[line->length - 1] == ':')
        return FALSE;
    item->kind = ITEM_UNENDED;
    return scan_range_wants(line->range, &line->key);
}

/* Returns whether the line yields an item. Whose it is has no part in the key. */
static gboolean read_key(fields *parts, scan_line *line, sge_item *item)
{
    if (!find_category_end(parts)) {
        if (!line->complete)
            return FALSE;
        gboolean wanted = sge_line_fault(line, item, NULL,
                                         "expected iow, pe_taskid and maxvmem after the category");
        item->field_count = parts->count;
        if (parts->count <= MAXVMEM)
            item->kind = ITEM_SHORT;
        return wanted;
    }
    sge_record *record = &item->record;
    item->kind = ITEM_RECORD;
    record->job = read_whole(parts, JOB_NUMBER, SGE_NUMBER_LIMIT, item);
    gint64 start = read_whole(parts, START_TIME, G_MAXINT64, item);
    gint64 end = read_whole(parts, END_TIME, G_MAXINT64, item);
    if (item->kind == ITEM_MALFORMED)
        return line->complete && sge_line_fault(line, item, item->field, item->text);

    line->key =
        sge_line_key(record->job, start, end, !span_equals(field(parts, PE_TASKID), "NONE"));
    if (!line->complete)
        return parse_unended(parts, line, item);
    record->usage.start = sge_time(start);
    record->usage.end = line->key.time;
    record->form = form_of(parts, end);
    return scan_range_wants(line->range, &line->key);
}

/* A line too short to have an owner is everyone's to hear about. */
static inline gboolean is_of_user(const sge_line_filter *filter, const fields *parts)
{
    return parts->count <= OWNER || sge_line_is_of_user(filter, field(parts, OWNER));
}

gboolean sge_colon_parse(const sge_line_filter *filter, scan_line *line, sge_item *item)
{
    fields parts;
    if (filter->user.text && !line->needs_key) {
        split(&parts, line->text, line->length, OWNER + 1);
        if (!is_of_user(filter, &parts))
            return FALSE;
    }
    split(&parts, line->text, line->length, MOST_FIELDS);
    if (!read_key(&parts, line, item) || !is_of_user(filter, &parts))
        return FALSE;
    if (item->kind == ITEM_RECORD)
        read_record(filter->site, &parts, item);
    return TRUE;
}

gboolean sge_colon_recognise(span line)
{
    span part;
    size_t number = 0;
    for (; span_next(&line, ':', &part); number++) {
        gboolean numeric =
            number == JOB_NUMBER || (number >= SUBMISSION_TIME && number <= END_TIME);
        if ((numeric && !span_to_real(part, &(double){0})) ||
            (number == QNAME &&
             (span_contains(part, ",") || span_contains(part, "|") || span_contains(part, ";"))))
            return FALSE;
    }
    return number > END_TIME;
}
