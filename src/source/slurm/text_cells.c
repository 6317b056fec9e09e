#include "source/slurm/text_cells.h"

#include "util/error.h"

/* More stray separators than this are tried in one column only, not split between two. */
#define SPLIT_SURPLUS_LIMIT 64

/* Two columns, and how many extra cells each takes. */
typedef struct {
    size_t column[2];
    size_t extra[2];
} surplus_plan;

static text_field try_plan(text_fitter *fitter, const span *cells, surplus_plan plan, text_row *row)
{
    memset(row->cells, 0, sizeof row->cells);
    for (size_t i = 0; i < fitter->header->count; i++) {
        const text_column *column = &fitter->header->columns[i];
        const span *last = cells + (i == plan.column[0] ? plan.extra[0] : 0) +
                           (i == plan.column[1] ? plan.extra[1] : 0);
        span cell = *cells;
        if (last != cells)
            cell.length = (size_t)(last->text - cell.text) + last->length;
        if (column->field != FIELD_NONE)
            row->cells[column->field] =
                column->free && !fitter->header->padded ? cell : span_trim(cell);
        cells = last + 1;
    }
    return text_row_parse(row, &fitter->dates);
}

static gboolean place_in_one(text_fitter *fitter, const span *cells, size_t surplus, text_row *row)
{
    const text_header *header = fitter->header;
    for (size_t i = header->first_free; i < header->count; i++)
        if (header->columns[i].free &&
            try_plan(fitter, cells, (surplus_plan){{i}, {surplus}}, row) == FIELD_NONE)
            return TRUE;
    return FALSE;
}

static gboolean place_in_two(text_fitter *fitter, const span *cells, size_t surplus, text_row *row)
{
    const text_header *header = fitter->header;
    for (size_t i = header->first_free; surplus <= SPLIT_SURPLUS_LIMIT && i < header->count; i++)
        for (size_t j = i + 1; header->columns[i].free && j < header->count; j++)
            for (size_t extra = 1; header->columns[j].free && extra < surplus; extra++)
                if (try_plan(fitter, cells, (surplus_plan){{i, j}, {extra, surplus - extra}},
                             row) == FIELD_NONE)
                    return TRUE;
    return FALSE;
}

static fit_result judge(const text_row *row, text_field bad, GError **error)
{
    if (bad == FIELD_NONE)
        return FIT_DONE;
    gboolean date = bad == FIELD_SUBMIT || bad == FIELD_START || bad == FIELD_END;
    error_set(error, "cannot read \"%.*s\" as %s%s", SPAN_FORMAT(row->cells[bad]),
              text_field_words[bad], date ? "; write dates as 2025-02-10T08:00:00" : "");
    return FIT_MALFORMED;
}

fit_result text_fit_cells(text_fitter *fitter, const span *cells, size_t count, gboolean contiguous,
                          text_row *row, GError **error)
{
    size_t expected = fitter->header->count;
    if (count == expected)
        return judge(row, try_plan(fitter, cells, (surplus_plan){0}, row), error);
    if (count > expected && contiguous &&
        (place_in_one(fitter, cells, count - expected, row) ||
         place_in_two(fitter, cells, count - expected, row)))
        return FIT_DONE;
    error_set(error, "expected %zu fields, found %zu%s", expected, count,
              count > expected && !contiguous
                  ? "; some hold the separator, so keep sacct's own \"|\""
                  : "");
    return FIT_MALFORMED;
}

static gboolean has_column(const text_header *header, text_field field)
{
    for (size_t i = 0; i < header->count; i++)
        if (header->columns[i].field == field)
            return TRUE;
    return FALSE;
}

/* Slurm ends a value that is too long with "+". Returns whether the row can do without the rest,
 * and drops a figure that another column gives. */
static gboolean survive_cut(text_fitter *fitter, text_field field, span *cell)
{
    const char *outcome = "is left out";
    switch (field) {
    case FIELD_JOB_ID:
        return span_contains(*cell, ".") || span_contains(*cell, "[");
    case FIELD_STATE:
    case FIELD_SUBMIT_LINE:
    case FIELD_MAX_RSS_NODE:
        return TRUE;
    case FIELD_NAME:
    case FIELD_COMMENT:
    case FIELD_CLUSTER:
    case FIELD_ACCOUNT:
    case FIELD_PARTITION:
    case FIELD_QOS:
        outcome = "names that begin alike are taken as one";
        break;
    case FIELD_TRES:
    case FIELD_TRES_ASKED:
        if (!has_column(fitter->header, FIELD_MEMORY_ASKED))
            return FALSE;
        *cell = (span){0};
        break;
    case FIELD_JOB_ID_RAW:
    case FIELD_TOTAL_CPU:
    case FIELD_AVE_RSS:
    case FIELD_USAGE_MIN:
    case FIELD_USAGE_MAX:
    case FIELD_USAGE_AVE:
    case FIELD_USAGE_TOTAL:
        if (!has_column(fitter->header, field == FIELD_JOB_ID_RAW ? FIELD_JOB_ID : FIELD_MAX_RSS))
            return FALSE;
        *cell = (span){0};
        break;
    default:
        return FALSE;
    }
    if (!fitter->noted[field])
        read_log_assume(fitter->log, "sacct cut %s short, %s %s; sacct -P prints it whole.",
                        text_field_words[field], cell->text ? "so" : "so it", outcome);
    fitter->noted[field] = TRUE;
    return TRUE;
}

fit_result text_fit_fixed(text_fitter *fitter, span line, text_row *row, GError **error)
{
    memset(row->cells, 0, sizeof row->cells);
    for (size_t i = 0; i < fitter->header->count; i++) {
        const text_column *column = &fitter->header->columns[i];
        span rest = span_after(line, MIN(column->offset, line.length));
        if (rest.length > column->width && rest.text[column->width] != ' ') {
            error_set(error, "the text does not line up with column %zu of the header", i + 1);
            return FIT_MALFORMED;
        }
        span cell = span_trim((span){rest.text, MIN(rest.length, column->width)});
        if (column->field == FIELD_NONE)
            continue;
        if (cell.length == column->width && cell.text[cell.length - 1] == '+' &&
            !survive_cut(fitter, column->field, &cell)) {
            const char *name = text_field_words[column->field];
            error_set(error, "%s is cut short (\"%.*s\"); run sacct with -P, or ask for %s%%40",
                      name, SPAN_FORMAT(cell), name);
            return FIT_HOPELESS;
        }
        row->cells[column->field] = cell;
    }
    return judge(row, text_row_parse(row, &fitter->dates), error);
}
