#include "source/slurm/text_row.h"

#include <math.h>
#include <signal.h>

#include "source/slurm/tres.h"
#include "util/size.h"
#include "util/timestamp.h"

const char *const text_field_words[] = {"JobID",
                                        "JobIDRaw",
                                        "Cluster",
                                        "User",
                                        "Account",
                                        "Partition",
                                        "QOS",
                                        "State",
                                        "ExitCode",
                                        "Submit",
                                        "Start",
                                        "End",
                                        "Elapsed",
                                        "Suspended",
                                        "TotalCPU",
                                        "NNodes",
                                        "AllocCPUS",
                                        "ReqCPUS",
                                        "NTasks",
                                        "ReqMem",
                                        "AllocTRES",
                                        "MaxRSS",
                                        "MaxRSSNode",
                                        "TRESUsageInMin",
                                        "TRESUsageInTot",
                                        "JobName",
                                        "Comment",
                                        "SubmitLine",
                                        "UID",
                                        "ElapsedRaw",
                                        "ReqTRES",
                                        "AveRSS",
                                        "TRESUsageInMax",
                                        "TRESUsageInAve",
                                        NULL};
G_STATIC_ASSERT(G_N_ELEMENTS(text_field_words) == FIELD_COUNT + 1);

text_field text_field_find(span name)
{
    if (span_equals_any_case(name, "NCPUS"))
        return FIELD_CPUS;
    if (span_equals_any_case(name, "AllocNodes"))
        return FIELD_NODES;
    int index = span_find_word(name, text_field_words);
    return index < 0 ? FIELD_NONE : (text_field)index;
}

gboolean text_column_is_free(span name)
{
    static const char *const names[] = {"JobName",     "Comment",       "SubmitLine", "WorkDir",
                                        "Constraints", "AdminComment",  "Extra",      "StdIn",
                                        "StdOut",      "SystemComment", "StdErr",     NULL};
    return span_find_word(name, names) >= 0;
}

static span take_digits(span *text)
{
    span digits = {text->text, 0};
    while (digits.length < text->length && g_ascii_isdigit(text->text[digits.length]))
        digits.length++;
    *text = span_after(*text, digits.length);
    return digits;
}

/* 1003, 1038_3, 1043_[3-20%1] or 1086+1 */
static gboolean is_job_id(span text)
{
    size_t length = take_digits(&text).length;
    if (length == 0 || length > 10)
        return FALSE;
    if (text.length == 0 || span_starts_with(text, "_["))
        return TRUE;
    span rest = span_after(text, 1);
    return (text.text[0] == '_' || text.text[0] == '+') && take_digits(&rest).length > 0 &&
           rest.length == 0;
}

/* batch, 0 or 0+1; in a fixed-width table also ba+, or + alone. */
static gboolean parse_step_id(span text, span name, slurm_step *step)
{
    gboolean cut = text.length > 0 && text.text[text.length - 1] == '+';
    span known = cut && text.length == 1 ? name : (span){text.text, text.length - (size_t)cut};
    for (int kind = STEP_BATCH; slurm_step_words[kind] && known.length > 0; kind++) {
        const char *word = slurm_step_words[kind];
        if (span_equals_any_case(known, word) ||
            (cut && known.length < strlen(word) && memcmp(known.text, word, known.length) == 0)) {
            step->kind = (slurm_step_kind)kind;
            return TRUE;
        }
    }
    span digits = take_digits(&text);
    if (text.length > 0 && text.text[0] != '+')
        return span_equals(text, "TBD");
    return cut || span_to_integer(digits, G_MAXUINT32, &step->number);
}

gboolean text_row_parse_id(text_row *row, span text)
{
    row->figures = slurm_step_unknown;
    if (!span_next(&text, '.', &row->job_id))
        return FALSE;
    row->is_step = text.text != NULL;
    row->pending = span_contains(row->job_id, "[");
    return is_job_id(row->job_id) && (!row->is_step || row->pending ||
                                      parse_step_id(text, row->cells[FIELD_NAME], &row->figures));
}

static gboolean is_blank(span text)
{
    static const char *const words[] = {"Unknown", "None", "INVALID", NULL};
    return text.length == 0 || (!g_ascii_isdigit(text.text[0]) &&
                                (span_find_word(text, words) >= 0 || cell_is_blank(text)));
}

/* "CANCELLED by 2002"; in a fixed-width table also "OUT_OF_ME+". */
static gboolean parse_state(span text, text_row *row)
{
    static const char *const passing[] = {
        "PENDING",   "COMPLETING",    "CONFIGURING", "REQUEUE_FED", "REQUEUE_HOLD", "SPECIAL_EXIT",
        "STAGE_OUT", "LAUNCH_FAILED", "STOPPED",     "SIGNALING",   "EXPEDITING",   NULL};
    span word = {0};
    span_next(&text, ' ', &word);
    gboolean cut = word.length > 3 && word.text[word.length - 1] == '+';
    for (int state = STATE_RUNNING; job_state_words[state]; state++) {
        if (cut ? g_ascii_strncasecmp(job_state_words[state], word.text, word.length - 1) == 0
                : span_equals_any_case(word, job_state_words[state])) {
            row->figures.state = (job_state)state;
            return TRUE;
        }
    }
    row->pending |= span_equals_any_case(word, "PENDING");
    return span_find_word(word, passing) >= 0;
}

static gboolean parse_time(span text, date_order *dates, gint64 *seconds)
{
    if (span_to_integer(text, TIME_LIMIT_S, seconds) || timestamp_parse(text, ZONE_LOCAL, seconds))
        return TRUE;
    cell_result result = cell_to_time(text, '|', dates, seconds);
    return result == CELL_EXACT ||
           (result == CELL_ZONELESS &&
            timestamp_from_civil(timestamp_to_civil(*seconds, ZONE_UTC), ZONE_LOCAL, seconds));
}

static gboolean parse_seconds(span text, gint64 *seconds)
{
    double exact = 0;
    if (!duration_parse(text, &exact) || exact > (double)TIME_LIMIT_S)
        return FALSE;
    *seconds = (gint64)exact;
    return TRUE;
}

/* sacct prints 1024 nodes as 1K. */
static gboolean parse_count(span text, gint64 *count)
{
    return size_parse(text, 1, count) && *count <= COUNT_LIMIT;
}

/* Slurm holds requests in whole MiB, and --units rounds them. */
static gboolean parse_request(span text, gint64 *bytes)
{
    if (!size_parse(text, MIB, bytes))
        return FALSE;
    *bytes = (*bytes + MIB / 2) / MIB * MIB;
    return TRUE;
}

static gboolean parse_usage(span text, gint64 *bytes)
{
    if (!size_parse(text, 1, bytes))
        return FALSE;
    /* Nothing is printed as 0, while 0.00G is a small figure rounded by --units. */
    if (*bytes == 0 && span_contains(text, ".") && g_ascii_isalpha(text.text[text.length - 1]))
        *bytes = KIB;
    return TRUE;
}

/* Up to 20.11, 500Mc or 2Gn. Later a total, which before 23.02.6 may be junk ending in "?". */
static gboolean parse_memory_asked(span text, slurm_request *request)
{
    char last = g_ascii_tolower(text.text[text.length - 1]);
    if (last == '?')
        return TRUE;
    request->asked_for = last == 'c' ? SCOPE_CORE : last == 'n' ? SCOPE_NODE : SCOPE_JOB;
    text.length -= request->asked_for != SCOPE_JOB;
    return parse_request(text, &request->asked_bytes);
}

static gboolean parse_allocation(span list, text_row *row)
{
    gboolean ok = span_contains(list, "=");
    gint64 typed_gpus = 0;
    row->request.allocated_bytes = 0;
    for (span key, value; ok && tres_next(&list, &key, &value);) {
        gint64 count = 0;
        if (span_equals_any_case(key, "cpu"))
            ok = parse_count(value, &row->figures.cpus);
        else if (span_equals_any_case(key, "mem"))
            ok = parse_request(value, &row->request.allocated_bytes);
        else if (span_equals_any_case(key, "node"))
            ok = parse_count(value, &row->figures.nodes);
        else if (span_equals_any_case(key, "gres/gpu"))
            ok = parse_count(value, &row->gpus);
        else if (span_starts_with(key, "gres/gpu:") && parse_count(value, &count))
            typed_gpus = MIN(typed_gpus + count, COUNT_LIMIT);
    }
    if (row->gpus == UNKNOWN)
        row->gpus = typed_gpus;
    if (row->request.allocated_bytes > 0)
        row->figures.limit_bytes = row->request.allocated_bytes;
    return ok;
}

/* The mem= of a list, unless a better field has given the figure. */
static gboolean parse_memory_in(span list, gboolean (*parse)(span, gint64 *), gint64 *bytes)
{
    span value = tres_find(list, "mem");
    return span_contains(list, "=") && (*bytes != UNKNOWN || !value.length || parse(value, bytes));
}

static gboolean parse_usage_total(span list, slurm_step *step)
{
    double cpu_s = 0;
    if (isnan(step->cpu_s) && duration_parse(tres_find(list, "cpu"), &cpu_s))
        step->cpu_s = cpu_s;
    return parse_memory_in(list, parse_usage, &step->total_bytes);
}

static gboolean parse_usage_average(span list, text_row *row)
{
    gint64 average = UNKNOWN;
    if (!parse_memory_in(list, parse_usage, &average))
        return FALSE;
    if (row->figures.total_bytes == UNKNOWN)
        row->figures.total_bytes = size_times(average, row->figures.tasks);
    return TRUE;
}

static gboolean parse_tres_asked(span list, slurm_request *request)
{
    if (request->asked_cpus == UNKNOWN &&
        !parse_count(tres_find(list, "cpu"), &request->asked_cpus))
        request->asked_cpus = UNKNOWN;
    if (request->asked_for == SCOPE_UNKNOWN)
        request->asked_for = SCOPE_JOB;
    return parse_memory_in(list, parse_request, &request->asked_bytes);
}

/* CODE:SIGNAL, which a spreadsheet pads as a time of day. sacct may take 128 off the code, so that
 * 137 cannot be told from 9. */
static gboolean shows_sigkill(span text)
{
    gint64 code = 0;
    gint64 signal = 0;
    span piece;
    if (span_next(&text, ':', &piece) && span_to_integer(piece, G_MAXUINT8, &code) &&
        span_next(&text, ':', &piece))
        span_to_integer(piece, G_MAXUINT8, &signal);
    return signal == SIGKILL || code == SIGKILL || code == EXIT_CHILD_KILLED;
}

static gboolean parse_field(text_row *row, text_field field, span text, date_order *dates)
{
    slurm_step *step = &row->figures;
    switch (field) {
    case FIELD_JOB_ID_RAW:
        span_to_integer(take_digits(&text), G_MAXUINT32, &row->raw_id);
        return TRUE;
    case FIELD_UID:
        return span_to_integer(text, G_MAXUINT32, &row->uid);
    case FIELD_STATE:
        return parse_state(text, row);
    case FIELD_EXIT_CODE:
        step->sigkilled = shows_sigkill(text);
        return TRUE;
    case FIELD_SUBMIT:
        return row->is_step || parse_time(text, dates, &row->submit);
    case FIELD_START:
        return parse_time(text, dates, &step->start);
    case FIELD_END:
        return parse_time(text, dates, &step->end);
    case FIELD_ELAPSED:
    case FIELD_ELAPSED_RAW:
        return parse_seconds(text, &row->elapsed_s);
    case FIELD_SUSPENDED:
        return parse_seconds(text, &row->suspended_s);
    case FIELD_TOTAL_CPU:
        return duration_parse(text, &step->cpu_s);
    case FIELD_NODES:
        return parse_count(text, &step->nodes);
    case FIELD_CPUS:
        return parse_count(text, &step->cpus);
    case FIELD_CPUS_ASKED:
        return parse_count(text, &row->request.asked_cpus);
    case FIELD_TASKS:
        return parse_count(text, &step->tasks);
    case FIELD_MEMORY_ASKED:
        return row->is_step || parse_memory_asked(text, &row->request);
    case FIELD_TRES:
        return parse_allocation(text, row);
    case FIELD_TRES_ASKED:
        return parse_tres_asked(text, &row->request);
    case FIELD_MAX_RSS:
        return parse_usage(text, &step->largest_bytes);
    case FIELD_AVE_RSS:
        return parse_usage(text, &row->average_bytes);
    case FIELD_USAGE_MAX:
        return parse_memory_in(text, parse_usage, &step->largest_bytes);
    case FIELD_USAGE_MIN:
        return parse_memory_in(text, parse_usage, &step->smallest_bytes);
    case FIELD_USAGE_TOTAL:
        return parse_usage_total(text, step);
    case FIELD_USAGE_AVE:
        return parse_usage_average(text, row);
    default:
        return TRUE;
    }
}

/* Any two of start, end and elapsed time give the third. */
static void complete_times(text_row *row)
{
    slurm_step *step = &row->figures;
    if (row->elapsed_s == UNKNOWN)
        return;
    gint64 wall_s = row->elapsed_s + MAX(row->suspended_s, 0);
    if (!text_row_has(row, FIELD_END) && step->start != UNKNOWN && step->state != STATE_RUNNING)
        step->end = MIN(step->start + wall_s, TIME_LIMIT_S);
    if (!text_row_has(row, FIELD_START) && step->end >= wall_s)
        step->start = step->end - wall_s;
}

text_field text_row_parse(text_row *row, date_order *dates)
{
    row->average_bytes = row->submit = row->elapsed_s = row->suspended_s = UNKNOWN;
    row->gpus = row->raw_id = row->uid = UNKNOWN;
    row->request = (slurm_request){UNKNOWN, UNKNOWN, SCOPE_UNKNOWN, UNKNOWN, ""};
    text_field id = text_row_has(row, FIELD_JOB_ID) ? FIELD_JOB_ID : FIELD_JOB_ID_RAW;
    if (!text_row_parse_id(row, row->cells[id]))
        return id;
    for (text_field field = FIELD_JOB_ID_RAW; field < FIELD_COUNT; field++)
        if (!is_blank(row->cells[field]) && !parse_field(row, field, row->cells[field], dates))
            return field;
    complete_times(row);
    return FIELD_NONE;
}
