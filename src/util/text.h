/* text.h - make users' text safe to show. */
#ifndef MEMREPORT_TEXT_H
#define MEMREPORT_TEXT_H

#include <glib.h>

/* A copy, to g_free, in valid UTF-8 and on one line: control characters and
 * direction overrides become "?". */
char *text_printable(const char *text);

/* Terminal columns that printable text takes. */
size_t text_width(const char *text);

/* As text_printable, with the middle replaced by ".." where it is wider than width. */
char *text_fit(const char *text, size_t width);

/* Appends text as printable lines of at most width columns, broken at spaces. The first line
 * starts with lead, the others with as many spaces. A longer word stays whole. */
void text_append_wrapped(GString *out, const char *lead, const char *text, size_t width);

#endif
