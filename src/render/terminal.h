/* terminal.h - paragraphs, bars and aligned tables for people to read. */
#ifndef MEMREPORT_TERMINAL_H
#define MEMREPORT_TERMINAL_H

#include <stdio.h>

#include "util/label.h"

#define TERMINAL_WIDTH 80

typedef struct {
    FILE *out;
    gboolean colour;  /* out is a terminal, and NO_COLOR is not set */
    gboolean unicode; /* the locale is UTF-8 */
} terminal;

terminal terminal_for(FILE *out);

typedef enum {
    TONE_PLAIN,
    TONE_STRONG,
    TONE_GOOD,
    TONE_WARNING,
    TONE_BAD,
} text_tone;

/* Prints a paragraph, made printable and wrapped. Later lines align under the end of lead. */
void terminal_say(const terminal *screen, text_tone tone, const char *lead, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* A bar of width cells with fraction of them filled, to g_free. */
char *terminal_bar(const terminal *screen, double fraction, int width);

/* Prints "Memory used  ###.........  23%   detail"; only the title and detail for NAN. */
void terminal_gauge(const terminal *screen, const char *title, double fraction, const char *detail);

typedef struct text_table text_table;

/* headings ends with NULL. A leading ">" aligns that column right; a leading "~" lets it be
 * shortened to fit the width. */
text_table *text_table_new(const terminal *screen, const char *const *headings);

/* Copies one cell for each column, made printable. tone colours the last. */
void text_table_add(text_table *table, text_tone tone, const char *const *cells);
void text_table_print(text_table *table);

/* Accepts NULL. */
void text_table_free(text_table *table);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(text_table, text_table_free)

#endif
