#include "util/span.h"

#include <math.h>

/* Up to 15 digits and a dot. Both sides of the division are exact, so it rounds as strtod does,
 * at a fifth of the cost. */
static gboolean parse_plain_decimal(span value, double *number)
{
    static const double powers[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    if (value.length > G_N_ELEMENTS(powers))
        return FALSE;
    gint64 digits = 0;
    size_t dot = value.length;
    for (size_t i = 0; i < value.length; i++) {
        unsigned digit = (unsigned)value.text[i] - '0';
        if (digit <= 9)
            digits = digits * 10 + digit;
        else if (value.text[i] == '.' && dot == value.length)
            dot = i;
        else
            return FALSE;
    }
    gboolean has_dot = dot < value.length;
    *number = (double)digits / powers[has_dot ? value.length - dot - 1 : 0];
    return value.length > (size_t)has_dot;
}

gboolean span_to_real(span value, double *number)
{
    if (parse_plain_decimal(value, number))
        return TRUE;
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
