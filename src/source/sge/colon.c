/* The accounting file of colon-separated fields, from SGE 6.0 to Altair. */
#include "source/sge/line.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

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

#define CHUNK_BYTES 64
G_STATIC_ASSERT(CHUNK_BYTES <= SCAN_PADDING_BYTES);

#define MOST_FIELDS (FIELDS_USED + MOST_CATEGORY_COLONS)

typedef struct {
    char *text;
    size_t count;
    size_t shift; /* colons in the category */
    /* Where each field starts, and where one more would. */
    guint32 starts[MOST_FIELDS + CHUNK_BYTES + 2];
} fields;

/* A bit for each colon in the next CHUNK_BYTES. memchr costs too much on fields this short. */
static inline guint64 colon_bits(const char *text)
{
    guint64 bits = 0;
#ifdef __SSE2__
    for (size_t i = 0; i < CHUNK_BYTES; i += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(const void *)(text + i));
        bits |= (guint64)(unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(':')))
                << i;
    }
#else
    for (size_t i = 0; i < CHUNK_BYTES; i++)
        bits |= (guint64)(text[i] == ':') << i;
#endif
    return bits;
}

/* Finds at least the first wanted fields, if the line has them. */
static inline void split(fields *line, char *text, size_t length, size_t wanted)
{
    size_t count = 0;
    size_t offset = 0;
    line->starts[0] = 0;
    for (; offset < length && count < wanted; offset += CHUNK_BYTES) {
        guint64 bits = colon_bits(text + offset);
        if (length - offset < CHUNK_BYTES)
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
static gint64 bad_field(const fields *line, size_t number, sge_item *item)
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

static inline double read_real(const fields *line, size_t number, sge_item *item)
{
    double value = 0;
    return span_to_real(field(line, number), &value) ? value
                                                     : (double)bad_field(line, number, item);
}

/* Some versions print whole numbers as 215744.000000. */
static inline gint64 read_whole(const fields *line, size_t number, gint64 limit, sge_item *item)
{
    span text = field(line, number);
    gint64 whole = 0;
    if (text.length > 7 && memcmp(text.text + text.length - 7, ".000000", 7) == 0)
        text.length -= 7;
    if (span_to_integer(text, limit, &whole))
        return whole;
    double real = 0;
    return span_to_real(text, &real) && real < (double)limit ? (gint64)real
                                                             : bad_field(line, number, item);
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
    usage->pe_task = sge_unless_none(field_text(line, PE_TASKID));
}

static void read_record(const sge_site *site, const fields *line, sge_item *item)
{
    sge_record *record = &item->record;
    record->submit = sge_time(read_whole(line, SUBMISSION_TIME, G_MAXINT64, item));
    record->slots = read_whole(line, SLOTS, COUNT_LIMIT, item);
    record->task = read_whole(line, TASK_NUMBER, SGE_NUMBER_LIMIT, item);
    read_usage(line, &record->usage, item);
    record->queue = field_text(line, QNAME);
    record->owner = field_text(line, OWNER);
    record->name = field_text(line, JOB_NAME);
    record->account = sge_site_account(site, field_text(line, ACCOUNT), field_text(line, PROJECT),
                                       field_text(line, DEPARTMENT), field_text(line, GROUP));
    record->pe = sge_unless_none(field_text(line, GRANTED_PE));
    record->category = field_text(line, CATEGORY);
    record->deleted_by =
        has_field(line, MAXPSS) ? sge_unless_none(field_text(line, QDEL_INFO)) : "";
    record->request = sge_resources_request(site->resources, record->category, TRUE);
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
        return sge_line_fault(line, item, NULL,
                              parts->count <= MAXVMEM
                                  ? "expected 43 or more fields, found fewer"
                                  : "expected iow, pe_taskid and maxvmem after the category");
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

gboolean sge_colon_parse(const sge_line_filter *filter, scan_line *line, sge_item *item)
{
    fields parts;
    gboolean of_user = TRUE;
    if (filter->user.text) {
        split(&parts, line->text, line->length, OWNER + 1);
        of_user = !has_field(&parts, OWNER) || sge_line_is_of_user(filter, field(&parts, OWNER));
        if (!of_user && !line->needs_key)
            return FALSE;
    }
    split(&parts, line->text, line->length, MOST_FIELDS);
    if (!read_key(&parts, line, item) || !of_user)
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
