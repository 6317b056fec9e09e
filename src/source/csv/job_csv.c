#include "source/csv/job_csv.h"

#include "model/csv_line.h"
#include "model/job_columns.h"
#include "source/csv/cell.h"
#include "source/csv/header.h"
#include "source/csv/overlap.h"
#include "util/error.h"
#include "util/size.h"
#include "util/timestamp.h"

/* A cell of the header that fills a field of the job. */
typedef struct {
    size_t cell;
    const column *column;
    gint64 limit; /* for an integer */
} binding;

typedef struct {
    const read_request *request;
    const char *name;
    csv_overlap *overlap; /* NULL for a file read by itself */
    csv_layout layout;
    GArray *bindings;
    size_t cells;        /* in the header */
    size_t header_cells; /* likewise, with the unnamed ones at its end */
    input *head;         /* a copy, until it has been searched for the order of dates */
    date_order order;
    gboolean noted[CELL_INVALID];
    gboolean any_job;
    GError *first_fault;
} csv_reader;

static gint64 limit_of(const column *definition)
{
    if (definition->type == COLUMN_TIME || definition->offset == offsetof(job_record, elapsed_s))
        return TIME_LIMIT_S;
    if (g_str_has_suffix(definition->name, "_id"))
        return G_MAXINT64;
    gboolean large =
        g_str_has_suffix(definition->name, "_bytes") || g_str_has_suffix(definition->name, "_s");
    return large ? SIZE_LIMIT_BYTES : COUNT_LIMIT;
}

static gboolean bind_header(csv_reader *reader, const csv_row *row, GError **error)
{
    g_autoptr(GPtrArray) columns = csv_header_match(row, reader->name, reader->request->log, error);
    if (!columns)
        return FALSE;
    g_array_set_size(reader->bindings, 0);
    for (guint i = 0; i < columns->len; i++) {
        if (!columns->pdata[i])
            continue;
        binding bound = {i, columns->pdata[i], limit_of(columns->pdata[i])};
        g_array_append_val(reader->bindings, bound);
    }
    reader->cells = row->filled;
    reader->header_cells = row->count;
    return TRUE;
}

static gboolean search_row_for_order(const csv_row *row, void *data, GError **error)
{
    (void)error;
    csv_reader *reader = data;
    for (guint i = 0; i < reader->bindings->len; i++) {
        const binding *bound = &g_array_index(reader->bindings, binding, i);
        gint64 seconds = 0;
        if (bound->column->type == COLUMN_TIME && bound->cell < row->count)
            cell_to_time(row->cells[bound->cell], reader->layout.separator, &reader->order,
                         &seconds);
    }
    return reader->order == DATES_UNSETTLED;
}

static cell_result read_time(csv_reader *reader, span text, gint64 *seconds)
{
    char separator = reader->layout.separator;
    cell_result result = cell_to_time(text, separator, &reader->order, seconds);
    if (result != CELL_AMBIGUOUS || !reader->head)
        return result;
    g_autoptr(input) head = g_steal_pointer(&reader->head);
    csv_rows_read(head, separator, reader->layout.lines_above, search_row_for_order, reader, NULL);
    return cell_to_time(text, separator, &reader->order, seconds);
}

static cell_result read_integer(const csv_reader *reader, const binding *bound, span text,
                                gint64 *number)
{
    cell_result result = cell_to_integer(text, reader->layout.separator, bound->limit, number);
    if (result == CELL_INVALID && g_str_has_suffix(bound->column->name, "_bytes") &&
        size_parse(text, 1, number))
        return CELL_EXACT;
    return result;
}

static cell_result read_word(const column *definition, span text, int *word)
{
    int found = span_find_word(text, definition->words);
    if (found < 0) {
        /* sacct writes "CANCELLED by 1001", and people "out of memory" or "at-limit". */
        g_autofree char *joined = g_strdelimit(span_copy(text), " -", '_');
        if (g_ascii_strncasecmp(joined, "CANCELLED_by_", strlen("CANCELLED_by_")) == 0)
            joined[strlen("CANCELLED")] = '\0';
        found = span_find_word(span_of(joined), definition->words);
    }
    *word = MAX(found, 0);
    return found < 0 ? CELL_INVALID : CELL_EXACT;
}

static cell_result read_cell(csv_reader *reader, const binding *bound, span text, job_record *job)
{
    const column *definition = bound->column;
    void *field = (char *)job + definition->offset;
    if (definition->type == COLUMN_TEXT) {
        *(const char **)field = csv_cell_restore(text.text);
        return CELL_EXACT;
    }
    text = span_trim(text);
    cell_result result = CELL_EXACT;
    if (definition->type == COLUMN_WORD)
        result = read_word(definition, text, field);
    else if (definition->type == COLUMN_TIME)
        result = read_time(reader, text, field);
    else
        result = read_integer(reader, bound, text, field);
    return result == CELL_INVALID && cell_is_blank(text) ? CELL_EXACT : result;
}

static void note_reading(csv_reader *reader, cell_result result)
{
    if (reader->noted[result])
        return;
    reader->noted[result] = TRUE;
    if (result == CELL_ROUNDED)
        read_log_assume(reader->request->log,
                        "Numbers such as 1.72E+10 were read as written; a spreadsheet may have "
                        "dropped their last digits.");
    else
        read_log_assume(reader->request->log, "Times without a zone were read as UTC.");
}

static char *describe_expected(const binding *bound, cell_result result)
{
    const column *definition = bound->column;
    if (definition->type == COLUMN_WORD) {
        g_autofree char *words = column_list_words(definition);
        return g_strconcat("one of ", words, NULL);
    }
    if (definition->type == COLUMN_TIME)
        return g_strdup(result == CELL_AMBIGUOUS
                            ? "a date such as 2026-01-31, as day and month are ambiguous here"
                            : "a time such as 2026-01-31T08:00:00Z, or Unix seconds in full");
    if (result == CELL_AMBIGUOUS)
        return g_strdup("plain digits, as the mark is ambiguous: thousands or decimals");
    return g_strdup_printf("a whole number from 0 to %" G_GINT64_FORMAT, bound->limit);
}

/* What is wrong with a row. An ambiguous cell is a fault of the whole file. */
typedef enum {
    ROW_JOB,
    ROW_MALFORMED,
    ROW_FATAL,
} row_result;

/* A row of sums, or of units under the header, as people add them in a spreadsheet. */
static gboolean is_annotation(const job_record *job)
{
    static const char *const words[] = {"Total", "Totals", "Grand total", "Sum", "Average", NULL};
    if (job->state != STATE_UNKNOWN)
        return FALSE;
    const char *texts[] = {job->cluster, job->job_id, job->user, job->name};
    size_t given = 0;
    size_t labels = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        given += !cell_is_blank(span_of(texts[i]));
        labels += span_find_word(span_of(texts[i]), words) >= 0;
    }
    if (given > 0)
        return labels == given;
    return MAX(MAX(job->requested_bytes, job->peak_bytes), MAX(job->start, job->end)) == UNKNOWN;
}

static row_result read_job(csv_reader *reader, const csv_row *row, job_record *job, GError **fault)
{
    if (row->count < reader->cells || row->filled > reader->header_cells) {
        gboolean runs_on = row->last_line > row->line;
        error_set(fault, "expected %zu fields, found %zu%s", reader->cells, row->count,
                  runs_on ? "; is a quote left open?" : "");
        return runs_on ? ROW_FATAL : ROW_MALFORMED;
    }
    for (guint i = 0; i < reader->bindings->len; i++) {
        const binding *bound = &g_array_index(reader->bindings, binding, i);
        span text = row->cells[bound->cell];
        cell_result result = text.length > 0 ? read_cell(reader, bound, text, job) : CELL_EXACT;
        if (result >= CELL_INVALID) {
            g_autofree char *expected = describe_expected(bound, result);
            error_set(fault, "%s: expected %s, found \"%.*s\"", bound->column->name, expected,
                      SPAN_FORMAT(text));
            return result == CELL_AMBIGUOUS ? ROW_FATAL : ROW_MALFORMED;
        }
        if (result != CELL_EXACT)
            note_reading(reader, result);
    }
    if (!is_annotation(job))
        return ROW_JOB;
    error_set(fault, "a row of totals or units, not a job");
    return ROW_MALFORMED;
}

static gboolean is_repeat(const csv_reader *reader, const job_record *job)
{
    return reader->overlap && query_matches(reader->request->query, job) &&
           csv_overlap_repeats(reader->overlap, job);
}

static gboolean read_row(const csv_row *row, void *data, GError **error)
{
    csv_reader *reader = data;
    if (reader->cells == 0)
        return bind_header(reader, row, error);

    job_record job = job_unknown;
    g_autoptr(GError) fault = NULL;
    row_result result = read_job(reader, row, &job, &fault);
    if (result == ROW_JOB) {
        reader->any_job = TRUE;
        return is_repeat(reader, &job) || reader_emit(reader->request, &job, error);
    }
    /* Files joined with cat have a header each. */
    if (csv_row_is_header(row))
        return bind_header(reader, row, error);
    if (result == ROW_MALFORMED)
        read_log_skip(reader->request->log, reader->name, row->line, "%s", fault->message);
    if (result == ROW_FATAL || !reader->first_fault)
        g_propagate_prefixed_error(result == ROW_FATAL ? error : &reader->first_fault,
                                   g_steal_pointer(&fault), "%s:%" G_GINT64_FORMAT ": ",
                                   reader->name, row->line);
    return result != ROW_FATAL;
}

gboolean job_csv_can_hold(const job_record *job)
{
    size_t text_bytes = 0;
    for (const column *each = job_columns; each->name; each++) {
        column_value value = column_get(each, job);
        if (each->type == COLUMN_TEXT)
            text_bytes += strlen(value.text);
        else if ((each->type == COLUMN_INTEGER || each->type == COLUMN_TIME) &&
                 value.integer > COUNT_LIMIT && value.integer > limit_of(each))
            return FALSE;
    }
    /* A byte may be written as three, and the name stands again as the workload. */
    return text_bytes < (size_t)INPUT_LINE_LIMIT_BYTES / 7 && !is_annotation(job);
}

static gboolean recognise(span head)
{
    csv_layout layout;
    return csv_header_find(head, &layout);
}

static gboolean read_file(void *state, const read_request *request, input *in, GError **error)
{
    csv_reader reader = {.request = request, .name = input_name(in), .overlap = state};
    if (state)
        csv_overlap_next_file(state);
    if (!csv_header_find(input_head(in), &reader.layout))
        return error_set(error, "%s has no header of a job CSV", reader.name);
    reader.bindings = g_array_new(FALSE, FALSE, sizeof(binding));
    reader.head = input_from_text(reader.name, input_head(in));
    gboolean ok = csv_rows_read(in, reader.layout.separator, reader.layout.lines_above, read_row,
                                &reader, error);
    if (ok && !reader.any_job && reader.first_fault)
        ok = error_set(error, "no row could be read: %s", reader.first_fault->message);
    g_clear_error(&reader.first_fault);
    input_free(reader.head);
    g_array_unref(reader.bindings);
    return ok;
}

static void *begin(const read_request *request, GError **error)
{
    (void)request;
    (void)error;
    return csv_overlap_new();
}

static void free_state(void *state)
{
    csv_overlap_free(state);
}

const file_format job_csv_format = {"job CSV", recognise, begin, read_file, .free = free_state};
