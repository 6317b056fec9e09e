/* span.h - borrowed pieces of text, for parsing without copies. */
#ifndef MEMREPORT_SPAN_H
#define MEMREPORT_SPAN_H

#include <glib.h>
#include <string.h>

/* Not NUL-terminated. */
typedef struct {
    const char *text;
    size_t length;
} span;

/* For "%.*s" in a message; long text is cut. */
#define SPAN_FORMAT(value) (int)MIN((value).length, 80), (value).text

static inline span span_of(const char *text)
{
    return (span){text, strlen(text)};
}

static inline gboolean span_equals(span value, const char *text)
{
    return value.length == strlen(text) && memcmp(value.text, text, value.length) == 0;
}

static inline gboolean span_starts_with(span value, const char *prefix)
{
    return value.length >= strlen(prefix) && memcmp(value.text, prefix, strlen(prefix)) == 0;
}

/* Everything after the first count bytes, which must exist. An empty span's text may be NULL. */
static inline span span_after(span value, size_t count)
{
    return (span){count > 0 ? value.text + count : value.text, value.length - count};
}

/* Takes the text before the next separator off the front of rest. The last piece leaves
 * rest.text NULL, after which this returns FALSE. */
static inline gboolean span_next(span *rest, char separator, span *piece)
{
    if (!rest->text)
        return FALSE;
    const char *end = memchr(rest->text, separator, rest->length);
    *piece = (span){rest->text, end ? (size_t)(end - rest->text) : rest->length};
    *rest = end ? span_after(*rest, piece->length + 1) : (span){NULL, 0};
    return TRUE;
}

/* Accepts decimal digits only, up to 2^64 - 1. */
static inline gboolean span_to_unsigned(span value, guint64 *number)
{
    guint64 total = 0;
    for (size_t i = 0; i < value.length; i++) {
        unsigned digit = (unsigned)value.text[i] - '0';
        if (digit > 9 || (i >= 19 && total > (G_MAXUINT64 - digit) / 10))
            return FALSE;
        total = total * 10 + digit;
    }
    *number = total;
    return value.length > 0;
}

/* Accepts decimal digits only, up to limit. */
static inline gboolean span_to_integer(span value, gint64 limit, gint64 *number)
{
    guint64 wide = 0;
    if (!span_to_unsigned(value, &wide) || wide > (guint64)limit)
        return FALSE;
    *number = (gint64)wide;
    return TRUE;
}

/* Accepts a finite number that is not negative, such as 12, .5 or 1e9, in any locale. */
gboolean span_to_real(span value, double *number);

/* Ignores ASCII letter case. */
gboolean span_equals_any_case(span value, const char *text);

/* The index of value in the NULL-terminated words, in any letter case, or -1. */
int span_find_word(span value, const char *const *words);

gboolean span_contains(span value, const char *text);

/* Without leading and trailing ASCII white space. */
span span_trim(span value);

/* A NUL-terminated copy, to g_free. */
char *span_copy(span value);

#endif
