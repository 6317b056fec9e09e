#include "source/slurm/text_header.h"

#include "source/csv/rows.h"

/* A title, or a shell's prompt and banner, may stand above the header. */
#define LINES_ABOVE_LIMIT 50

static gboolean is_separator(char letter)
{
    return !g_ascii_isalnum(letter) && !strchr(" \"_%", letter);
}

/* Whatever follows the first name: --delimiter takes any text. */
static void find_separator(span line, text_header *header)
{
    size_t start = 0;
    while (start < line.length && !is_separator(line.text[start]))
        start++;
    size_t length = 0;
    while (start + length < line.length && length < TEXT_SEPARATOR_LIMIT &&
           is_separator(line.text[start + length]))
        length++;
    /* Or it is one character, around unnamed columns. */
    if (start == 0)
        length = MIN(length, 1);
    memcpy(header->separator, line.text + start, length);
    header->separator[length] = '\0';
    header->is_csv =
        length == 1 && (strchr(",;\t", header->separator[0]) || span_contains(line, "\""));
}

gboolean text_header_next_cell(const text_header *header, span *rest, span *cell)
{
    const char *separator = header->separator;
    if (!separator[0])
        return span_next(rest, ' ', cell);
    if (!separator[1])
        return span_next(rest, separator[0], cell);
    if (!rest->text)
        return FALSE;
    const char *end = memmem(rest->text, rest->length, separator, strlen(separator));
    *cell = (span){rest->text, end ? (size_t)(end - rest->text) : rest->length};
    *rest = end ? span_after(*rest, cell->length + strlen(separator)) : (span){NULL, 0};
    return TRUE;
}

static text_column column_named(span name)
{
    name = span_trim(name);
    if (name.length >= 2 && name.text[0] == '"')
        name = span_trim((span){name.text + 1, name.length - 2});
    return (text_column){text_field_find(name), text_column_is_free(name)};
}

/* Returns whether the columns are Slurm's. */
static gboolean locate_columns(text_header *header)
{
    size_t known = 0;
    header->id_column = header->first_free = header->count;
    for (size_t i = header->count; i-- > 0;) {
        text_field field = header->columns[i].field;
        known += field != FIELD_NONE;
        if (field == FIELD_JOB_ID || field == FIELD_JOB_ID_RAW)
            header->id_column = i;
        if (header->columns[i].free)
            header->first_free = i;
    }
    return known >= 3 || (header->id_column < header->count && header->count > 1);
}

gboolean text_header_parse(span line, text_header *header)
{
    find_separator(line, header);
    header->padded = span_contains(line, " ");
    header->count = 0;
    for (span name; text_header_next_cell(header, &line, &name);) {
        if (header->count == TEXT_COLUMN_LIMIT)
            return FALSE;
        if (name.length > 0 || header->separator[0])
            header->columns[header->count++] = column_named(name);
    }
    /* A sentence that mentions a field is not a header. */
    gboolean named_first = header->count > 0 && (header->columns[0].field != FIELD_NONE ||
                                                 header->separator[0] || header->count > 8);
    return locate_columns(header) && named_first;
}

gboolean text_header_measure(text_header *header, span names, span dashes)
{
    header->count = 0;
    const char *origin = dashes.text;
    for (span rule; span_next(&dashes, ' ', &rule);) {
        size_t offset = (size_t)(rule.text - origin);
        if (rule.length == 0)
            continue;
        if (rule.text[0] != '-' || offset >= names.length || header->count == TEXT_COLUMN_LIMIT)
            return FALSE;
        text_column column =
            column_named((span){names.text + offset, MIN(rule.length, names.length - offset)});
        column.offset = offset;
        column.width = rule.length;
        header->columns[header->count++] = column;
    }
    return locate_columns(header);
}

gint64 text_header_find(span head, text_header *header)
{
    char line_end = csv_line_end(head);
    span line;
    for (gint64 number = 1; number <= LINES_ABOVE_LIMIT && span_next(&head, line_end, &line);
         number++) {
        if (line.length > 0 && line.text[line.length - 1] == '\r')
            line.length--;
        if (!span_contains(line, "sacct ") && !span_contains(line, "sstat ") &&
            text_header_parse(line, header)) {
            /* Only a spreadsheet ends lines with CR alone. */
            header->is_csv |= line_end == '\r' && strlen(header->separator) == 1;
            return number;
        }
    }
    return 0;
}

gboolean text_has_slurm_rows(span head)
{
    return span_contains(head, ".batch|") || span_contains(head, ".batch ") ||
           span_contains(head, ".ba+ ") || span_contains(head, "|COMPLETED") ||
           span_contains(head, "COMPLETED|") || span_starts_with(head, "sacct: ") ||
           span_starts_with(head, "sstat: ");
}
