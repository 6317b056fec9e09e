#include "util/span.h"

#include <math.h>

gboolean span_to_real(span value, double *number)
{
    char copy[64];
    if (value.length == 0 || value.length >= sizeof copy)
        return FALSE;
    memcpy(copy, value.text, value.length);
    copy[value.length] = '\0';
    if (copy[0] == '-' || copy[0] == '+' || strspn(copy, "0123456789.eE+-") != value.length)
        return FALSE;

    char *end = NULL;
    *number = g_ascii_strtod(copy, &end);
    return *end == '\0' && isfinite(*number);
}

gboolean span_equals_any_case(span value, const char *text)
{
    return value.length == strlen(text) &&
           (value.length == 0 || g_ascii_strncasecmp(value.text, text, value.length) == 0);
}

int span_find_word(span value, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (span_equals_any_case(value, words[i]))
            return i;
    return -1;
}

gboolean span_contains(span value, const char *text)
{
    return value.length > 0 && memmem(value.text, value.length, text, strlen(text)) != NULL;
}

span span_trim(span value)
{
    while (value.length > 0 && g_ascii_isspace(value.text[0]))
        value = span_after(value, 1);
    while (value.length > 0 && g_ascii_isspace(value.text[value.length - 1]))
        value.length--;
    return value;
}

char *span_copy(span value)
{
    return value.length > 0 ? g_strndup(value.text, value.length) : g_strdup("");
}
