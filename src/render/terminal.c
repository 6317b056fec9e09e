#include "render/terminal.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "util/text.h"

#define GAP 2
#define NARROWEST 12
#define GAUGE_CELLS 12

static const char *const tone_codes[] = {"", "\033[1m", "\033[32m", "\033[33m", "\033[1;31m"};

terminal terminal_for(FILE *out)
{
    const char *no_colour = g_getenv("NO_COLOR");
    gboolean colour = isatty(fileno(out)) && !(no_colour && *no_colour) &&
                      g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    return (terminal){out, colour, g_get_charset(NULL)};
}

static void print_toned(const terminal *screen, text_tone tone, const char *text)
{
    if (screen->colour && tone != TONE_PLAIN)
        fprintf(screen->out, "%s%s\033[0m", tone_codes[tone], text);
    else
        fputs(text, screen->out);
}

void terminal_say(const terminal *screen, text_tone tone, const char *lead, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    g_autoptr(GString) lines = g_string_new(NULL);
    text_append_wrapped(lines, lead, text, TERMINAL_WIDTH);
    print_toned(screen, tone, g_string_truncate(lines, lines->len - 1)->str);
    fputc('\n', screen->out);
}

char *terminal_bar(const terminal *screen, double fraction, int width)
{
    const char *full = screen->unicode ? "█" : "#";
    const char *empty = screen->unicode ? "░" : ".";
    long filled = fraction > 0 ? MAX(lround(MIN(fraction, 1) * width), 1) : 0;
    GString *bar = g_string_new(NULL);
    for (int i = 0; i < width; i++)
        g_string_append(bar, i < filled ? full : empty);
    return g_string_free(bar, FALSE);
}

void terminal_gauge(const terminal *screen, const char *title, double fraction, const char *detail)
{
    g_autofree char *bar = terminal_bar(screen, fraction, GAUGE_CELLS);
    g_autofree char *lead = isnan(fraction) ? g_strdup_printf("%-13s", title)
                                            : g_strdup_printf("%-13s%s %4s   ", title, bar,
                                                              label_percent(fraction).text);
    terminal_say(screen, TONE_PLAIN, lead, "%s", detail);
}

typedef struct {
    size_t width;
    gboolean right;
    gboolean flexible;
} table_column;

struct text_table {
    terminal screen;
    table_column *columns;
    guint count;
    GPtrArray *cells; /* row by row, headings first */
    GArray *tones;    /* text_tone of each row */
};

text_table *text_table_new(const terminal *screen, const char *const *headings)
{
    text_table *table = g_new0(text_table, 1);
    table->screen = *screen;
    table->count = g_strv_length((char **)headings);
    table->columns = g_new0(table_column, table->count);
    table->cells = g_ptr_array_new_with_free_func(g_free);
    table->tones = g_array_new(FALSE, FALSE, sizeof(text_tone));

    g_autofree const char **titles = g_new0(const char *, table->count);
    for (guint i = 0; i < table->count; i++) {
        table->columns[i].right = headings[i][0] == '>';
        table->columns[i].flexible = headings[i][0] == '~';
        titles[i] = headings[i] + strspn(headings[i], ">~");
    }
    text_table_add(table, TONE_PLAIN, titles);
    return table;
}

void text_table_add(text_table *table, text_tone tone, const char *const *cells)
{
    for (guint i = 0; i < table->count; i++) {
        char *cell = text_printable(cells[i]);
        table->columns[i].width = MAX(table->columns[i].width, text_width(cell));
        g_ptr_array_add(table->cells, cell);
    }
    g_array_append_val(table->tones, tone);
}

/* Narrows the widest flexible column until the table fits or none can give more. */
static void fit_width(text_table *table)
{
    size_t total = GAP * (table->count - 1);
    for (guint i = 0; i < table->count; i++)
        total += table->columns[i].width;
    for (; total > TERMINAL_WIDTH; total--) {
        table_column *widest = NULL;
        for (table_column *each = table->columns; each < table->columns + table->count; each++)
            if (each->flexible && each->width > (widest ? widest->width : NARROWEST))
                widest = each;
        if (!widest)
            return;
        widest->width--;
    }
}

static void print_row(const text_table *table, guint row)
{
    FILE *out = table->screen.out;
    size_t spaces = 0;
    for (guint i = 0; i < table->count; i++) {
        const table_column *layout = &table->columns[i];
        g_autofree char *cell =
            text_fit(table->cells->pdata[row * table->count + i], layout->width);
        size_t padding = layout->width - text_width(cell);
        text_tone tone =
            i + 1 == table->count ? g_array_index(table->tones, text_tone, row) : TONE_PLAIN;
        spaces += layout->right ? padding : 0;
        if (*cell) {
            fprintf(out, "%*s", (int)spaces, "");
            print_toned(&table->screen, row == 0 ? TONE_STRONG : tone, cell);
            spaces = 0;
        }
        spaces += GAP + (layout->right ? 0 : padding);
    }
    fputc('\n', out);
}

void text_table_print(text_table *table)
{
    fit_width(table);
    for (guint row = 0; row < table->tones->len; row++)
        print_row(table, row);
}

void text_table_free(text_table *table)
{
    if (!table)
        return;
    g_ptr_array_unref(table->cells);
    g_array_unref(table->tones);
    g_free(table->columns);
    g_free(table);
}
