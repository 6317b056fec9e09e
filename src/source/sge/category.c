#include "source/sge/category.h"

#include <math.h>

/* Moves on to the next list of hard requests. */
static gboolean next_list(sge_requests *requests)
{
    span word;
    while (span_next(&requests->options, ' ', &word)) {
        if (span_equals(word, "-l")) {
            if (span_next(&requests->options, ' ', &word) && !requests->soft) {
                requests->list = word;
                return TRUE;
            }
        } else if (span_equals(word, "-soft") || span_equals(word, "-hard")) {
            requests->soft = word.text[1] == 's';
        } else if (span_equals(word, "-scope") && span_next(&requests->options, ' ', &word)) {
            requests->soft = FALSE;
            requests->for_master = span_equals(word, "master");
        }
    }
    return FALSE;
}

gboolean sge_requests_next(sge_requests *requests, span *name, span *value)
{
    do {
        while (span_next(&requests->list, ',', value))
            if (span_next(value, '=', name) && value->text)
                return TRUE;
    } while (next_list(requests));
    return FALSE;
}

gboolean sge_category_find(const char *category, const char *name, span *value)
{
    sge_requests requests = sge_requests_of(span_of(category));
    span key;
    span candidate;
    gboolean found = FALSE;
    while (sge_requests_next(&requests, &key, &candidate)) {
        if (span_equals(key, name)) {
            *value = candidate;
            found = TRUE;
        }
    }
    return found;
}

static gint64 unit_of(char suffix)
{
    static const char letters[] = "kmgtKMGT";
    static const gint64 units[] = {1000, 1000000, 1000000000, 1000000000000, KIB, MIB, GIB, TIB};
    for (size_t i = G_N_ELEMENTS(units); i-- > 0;)
        if (letters[i] == suffix)
            return units[i];
    return 1;
}

static gboolean parse_in_base(span digits, int base, double *number)
{
    *number = 0;
    for (size_t i = 0; i < digits.length; i++) {
        int digit = g_ascii_xdigit_value(digits.text[i]);
        if (digit < 0 || digit >= base)
            return FALSE;
        *number = *number * base + digit;
    }
    return digits.length > 0;
}

static gboolean parse_number(span text, double *number)
{
    if (span_starts_with(text, "0x") || span_starts_with(text, "0X"))
        return parse_in_base(span_after(text, 2), 16, number);
    return parse_in_base(text, span_starts_with(text, "0") ? 8 : 10, number) ||
           span_to_real(text, number);
}

gboolean sge_memory_parse(span text, gint64 *bytes)
{
    if (text.length == 0)
        return FALSE;
    gint64 unit = unit_of(text.text[text.length - 1]);
    double number = 0;
    if (!parse_number((span){text.text, text.length - (unit > 1)}, &number) &&
        !span_equals_any_case(text, "infinity"))
        return FALSE;
    if (number * (double)unit >= (double)SIZE_LIMIT_BYTES)
        return FALSE;
    *bytes = llround(number * (double)unit);
    return TRUE;
}
