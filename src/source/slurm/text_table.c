#include "source/slurm/text_table.h"

#include "source/csv/rows.h"
#include "source/slurm/text_cells.h"
#include "util/error.h"

typedef struct {
    input *in;
    const text_row_sink *sink;
    text_header header;
    text_fitter fitter;
    GArray *cells; /* span */
    /* Users' text may hold newlines, so a record is held until the next one starts. */
    GString *record;
    gint64 record_line;
    size_t record_cells;
    gboolean record_has_free_text;
    gboolean any_row;
    char *first_fault;
} table_reader;

static void table_reader_clear(table_reader *reader)
{
    g_array_unref(reader->cells);
    g_string_free(reader->record, TRUE);
    g_free(reader->first_fault);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(table_reader, table_reader_clear)

static void note_fault(table_reader *reader, gint64 line, const char *cause)
{
    if (!reader->first_fault)
        reader->first_fault =
            g_strdup_printf("%s:%" G_GINT64_FORMAT ": %s", input_name(reader->in), line, cause);
}

/* id is the text where the record's id should be. */
static gboolean deliver(table_reader *reader, fit_result result, text_row *row, span id,
                        gint64 line, const GError *cause, GError **error)
{
    const text_row_sink *sink = reader->sink;
    if (result == FIT_HOPELESS)
        return error_set(error, "%s:%" G_GINT64_FORMAT ": %s", input_name(reader->in), line,
                         cause->message);
    if (result == FIT_DONE) {
        reader->any_row = TRUE;
        return sink->take(row, line, sink->data, error);
    }
    note_fault(reader, line, cause->message);
    read_log_skip(reader->fitter.log, input_name(reader->in), line, "%s", cause->message);
    return sink->lose(span_trim(id), sink->data, error);
}

static gboolean deliver_cells(table_reader *reader, const span *cells, size_t count, gint64 line,
                              GError **error)
{
    text_row row;
    g_autoptr(GError) cause = NULL;
    fit_result result =
        text_fit_cells(&reader->fitter, cells, count, !reader->header.is_csv, &row, &cause);
    span id = reader->header.id_column < count ? cells[reader->header.id_column] : span_of("");
    return deliver(reader, result, &row, id, line, cause, error);
}

static gboolean deliver_fixed(table_reader *reader, span text, gint64 line, GError **error)
{
    text_row row;
    g_autoptr(GError) cause = NULL;
    fit_result result = text_fit_fixed(&reader->fitter, text, &row, &cause);
    const text_column *column = &reader->header.columns[reader->header.id_column];
    span id = span_after(text, MIN(column->offset, text.length));
    id.length = MIN(id.length, column->width);
    return deliver(reader, result, &row, id, line, cause, error);
}

static const span *split(table_reader *reader, span text)
{
    guint count = 0;
    for (span cell; text_header_next_cell(&reader->header, &text, &cell); count++) {
        if (count == reader->cells->len)
            g_array_set_size(reader->cells, count + 1);
        g_array_index(reader->cells, span, count) = cell;
    }
    g_array_set_size(reader->cells, count);
    return &g_array_index(reader->cells, span, 0);
}

static gboolean flush_record(table_reader *reader, GError **error)
{
    if (reader->record_line == 0)
        return TRUE;
    gint64 line = reader->record_line;
    reader->record_line = 0;
    const span *cells = split(reader, (span){reader->record->str, reader->record->len});
    return deliver_cells(reader, cells, reader->cells->len, line, error);
}

static gboolean require_id(const table_reader *reader, gint64 line, GError **error)
{
    return reader->header.id_column < reader->header.count ||
           error_set(error, "%s:%" G_GINT64_FORMAT ": the header lacks the column JobID",
                     input_name(reader->in), line);
}

static gboolean start_table(table_reader *reader, const text_header *header, const input_line *line,
                            GError **error)
{
    if (!flush_record(reader, error))
        return FALSE;
    reader->header = *header;
    if (header->separator[0])
        return require_id(reader, line->number, error);

    g_autofree char *names = g_strdup(line->text);
    input_line dashes;
    int status = input_next_line(reader->in, &dashes, error);
    if (status < 0)
        return FALSE;
    if (status == 0 ||
        !text_header_measure(&reader->header, span_of(names), (span){dashes.text, dashes.length}))
        return error_set(error,
                         "%s:%" G_GINT64_FORMAT ": the line of dashes that gives the columns' "
                         "widths is missing below this header; run sacct with -P",
                         input_name(reader->in), line->number);
    return require_id(reader, line->number, error);
}

/* Whether the line, just split, has an id in its place. */
static gboolean starts_record(table_reader *reader, const span *cells, gboolean *has_free_text)
{
    const text_header *header = &reader->header;
    size_t count = reader->cells->len;
    text_row row;
    row.cells[FIELD_NAME] = span_of("");
    if (count <= header->id_column || count == 1 ||
        !text_row_parse_id(&row, span_trim(cells[header->id_column])))
        return FALSE;
    *has_free_text = header->first_free < header->count && row.figures.kind == STEP_LAUNCHED;
    /* The rest of a name may look like an id, but then too few cells follow it. */
    return reader->record_line == 0 || reader->record_cells <= header->first_free ||
           reader->record_cells + count - 1 > header->count;
}

static gboolean record_may_go_on(const table_reader *reader)
{
    return reader->record_line > 0 && reader->record->len <= INPUT_LINE_LIMIT_BYTES &&
           reader->record_cells > reader->header.first_free;
}

static gboolean record_lacks_cells(const table_reader *reader)
{
    return record_may_go_on(reader) && reader->record_cells < reader->header.count;
}

/* Then a line that is too short for a row is the rest of that text. */
static gboolean record_ends_in_free_text(const table_reader *reader)
{
    const text_header *header = &reader->header;
    return record_may_go_on(reader) && reader->record_has_free_text &&
           header->columns[header->count - 1].free && reader->cells->len < header->count;
}

static gboolean is_blank(const text_header *header, span text)
{
    for (size_t i = 0; i < text.length; i++)
        if (!g_ascii_isspace(text.text[i]) && text.text[i] != header->separator[0])
            return FALSE;
    return TRUE;
}

static gboolean is_error_message(span text)
{
    return span_starts_with(text, "sstat: ") || span_starts_with(text, "sacct: ");
}

/* A line of a terminal session that is not part of any table. */
static gboolean is_chatter(table_reader *reader, const input_line *line)
{
    span text = {line->text, line->length};
    if (is_error_message(text))
        note_fault(reader, line->number, line->text);
    return is_error_message(text) || span_starts_with(text, "#") ||
           span_contains(text, "$ sacct") || span_contains(text, "$ sstat");
}

/* A last line without a newline may be whole, as when it was typed, or still being written. */
static gboolean is_cut_short(const text_header *header, const span *cells, size_t count)
{
    if (count != header->count)
        return count < header->count;
    span last = cells[count - 1];
    guint64 bytes = 0;
    if (header->columns[count - 1].field == FIELD_MAX_RSS)
        return span_to_unsigned(last, &bytes) && bytes % KIB != 0;
    return header->columns[count - 1].field == FIELD_USAGE_TOTAL && last.length > 0 &&
           !span_contains(last, "vmem") && !g_ascii_isupper(last.text[last.length - 1]);
}

/* The line is split already, unless in fixed width. */
static gboolean start_record(table_reader *reader, const input_line *line, gboolean has_free_text,
                             GError **error)
{
    if (!reader->header.separator[0])
        return deliver_fixed(reader, (span){line->text, line->length}, line->number, error);
    const span *cells = &g_array_index(reader->cells, span, 0);
    size_t count = reader->cells->len;
    span id = cells[MIN(reader->header.id_column, count - 1)];
    gboolean half_written = !line->complete && is_cut_short(&reader->header, cells, count);
    if (!flush_record(reader, error))
        return FALSE;
    if (half_written)
        return reader->sink->lose(span_trim(id), reader->sink->data, error);
    g_string_append_len(g_string_truncate(reader->record, 0), line->text, (gssize)line->length);
    reader->record_line = line->number;
    reader->record_cells = count;
    reader->record_has_free_text = has_free_text;
    return TRUE;
}

static gboolean continue_record(table_reader *reader, span text)
{
    g_string_append_len(g_string_append_c(reader->record, '\n'), text.text, (gssize)text.length);
    reader->record_cells += reader->cells->len - 1;
    return TRUE;
}

static gboolean read_line(table_reader *reader, const input_line *line, GError **error)
{
    span text = {line->text, line->length};
    gboolean has_free_text = FALSE;
    if (reader->header.separator[0] && starts_record(reader, split(reader, text), &has_free_text))
        return start_record(reader, line, has_free_text, error);
    if (record_lacks_cells(reader))
        return continue_record(reader, text);
    if (is_blank(&reader->header, text) || is_chatter(reader, line))
        return TRUE;
    text_header header;
    if (!g_ascii_isdigit(line->text[0]) && text_header_parse(text, &header))
        return start_table(reader, &header, line, error);
    if (record_ends_in_free_text(reader))
        return continue_record(reader, text);
    return start_record(reader, line, FALSE, error);
}

static gboolean read_lines(table_reader *reader, gint64 header_line, GError **error)
{
    const text_header first = reader->header;
    input_line line;
    int status = 0;
    while ((status = input_next_line(reader->in, &line, error)) > 0) {
        if (line.number == header_line && !start_table(reader, &first, &line, error))
            return FALSE;
        if (line.number > header_line && !read_line(reader, &line, error))
            return FALSE;
    }
    return status == 0 && flush_record(reader, error);
}

static gboolean read_csv_row(const csv_row *row, void *data, GError **error)
{
    table_reader *reader = data;
    size_t id = reader->header.id_column;
    if (id < row->count && text_field_find(span_trim(row->cells[id])) != FIELD_NONE)
        return TRUE;
    size_t count =
        row->filled > reader->header.count ? row->filled : MIN(row->count, reader->header.count);
    return deliver_cells(reader, row->cells, count, row->line, error);
}

static gboolean refuse_headless(const input *in, GError **error)
{
    span head = input_head(in);
    span first = {0};
    span_next(&head, '\n', &first);
    if (is_error_message(first))
        return error_set(error, "%s holds only an error: %.*s", input_name(in), SPAN_FORMAT(first));
    return error_set(error,
                     "%s has no header line, so its columns cannot be told apart; run sacct "
                     "without -n or --noheader, or put the field names above the first row",
                     input_name(in));
}

gboolean text_table_read(input *in, read_log *log, const text_row_sink *sink, GError **error)
{
    g_auto(table_reader) reader = {.in = in,
                                   .sink = sink,
                                   .cells = g_array_new(FALSE, FALSE, sizeof(span)),
                                   .record = g_string_new(NULL)};
    reader.fitter = (text_fitter){.header = &reader.header, .log = log};
    gint64 line = text_header_find(input_head(in), &reader.header);
    if (line == 0)
        return refuse_headless(in, error);
    gboolean ok = reader.header.is_csv ? require_id(&reader, line, error) &&
                                             csv_rows_read(in, reader.header.separator[0], line,
                                                           read_csv_row, &reader, error)
                                       : read_lines(&reader, line, error);
    if (ok && !reader.any_row && reader.first_fault)
        return error_set(error, "no row could be read: %s", reader.first_fault);
    return ok;
}
