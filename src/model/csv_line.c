#include "model/csv_line.h"

#include <csv.h>
#include <stdbool.h>

/* A memory option such as --mem=4G is there to be pasted. Without brackets, quotes or a bar it
 * can call nothing. */
static gboolean is_memory_option(const char *text)
{
    gboolean known = g_str_has_prefix(text, "--mem") || g_ascii_strncasecmp(text, "-l ", 3) == 0 ||
                     g_str_has_prefix(text, "--set-resources ");
    return known && !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS " -_=:.,+")];
}

/* Looks past apostrophes, so that text which has its own is guarded too and reads back whole. */
static gboolean needs_guard(const char *text)
{
    const char *first = text;
    while (*first == '\'' || *first == ' ' || *first == '\n')
        first++;
    if (*first == '-')
        return !is_memory_option(first);
    return *first == '=' || *first == '+' || *first == '@' || *first == '\t' || *first == '\r';
}

const char *csv_cell_restore(const char *cell)
{
    return cell[0] == '\'' && needs_guard(cell) ? cell + 1 : cell;
}

/* Spreadsheets also split at semicolons and tabs, and readers trim spaces. */
static const bool needs_quotes[256] = {
    [','] = true, [';'] = true, ['\t'] = true, ['"'] = true, ['\r'] = true, ['\n'] = true};

/* Returns the end of out, after which size bytes may be written. */
static inline char *reserve(GString *out, size_t size)
{
    size_t length = out->len;
    if (G_UNLIKELY(length + size >= out->allocated_len))
        g_string_truncate(g_string_set_size(out, length + size), length);
    return out->str + length;
}

static char *put_awkward_text(GString *out, const char *text, bool quoted)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *cell = g_strconcat(needs_guard(text) ? "'" : "", valid, NULL);
    size_t length = strlen(cell);
    size_t size = 2 * length + 2;
    char *at = reserve(out, size + 1);
    return quoted ? at + csv_write(at, size, cell, length) : mempcpy(at, cell, length);
}

static char *put_text(GString *out, const char *text)
{
    if (!text || !*text)
        return reserve(out, 1);
    size_t length = strlen(text);
    char *at = reserve(out, length + 1);
    bool quoted = text[0] == ' ' || text[length - 1] == ' ' || needs_guard(text);
    int bits = 0;
    for (size_t i = 0; i < length; i++) {
        quoted |= needs_quotes[(guchar)text[i]];
        bits |= (guchar)text[i];
        at[i] = text[i];
    }
    return quoted || bits > 0x7f ? put_awkward_text(out, text, quoted) : at + length;
}

void csv_line_append_header(GString *out, const column *columns)
{
    for (; columns->name; columns++)
        g_string_append_printf(out, "%s%c", columns->name, columns[1].name ? ',' : '\n');
}

void csv_line_append(GString *out, const column *columns, const void *record)
{
    for (; columns->name; columns++) {
        column_value value = column_get(columns, record);
        char *end = column_is_text(columns)
                        ? put_text(out, value.text)
                        : column_put_figure(reserve(out, COLUMN_FIGURE_BYTES), columns, value);
        *end++ = columns[1].name ? ',' : '\n';
        out->len = (size_t)(end - out->str);
    }
    out->str[out->len] = '\0';
}
