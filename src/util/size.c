#include "util/size.h"

#include <math.h>

static const char unit_letters[] = "BKMGTP";

static gboolean parse_unit(span suffix, gint64 bare_unit, gint64 *unit)
{
    *unit = bare_unit;
    if (suffix.length == 0)
        return TRUE;
    const char *letter =
        memchr(unit_letters, g_ascii_toupper(suffix.text[0]), sizeof unit_letters - 1);
    if (!letter)
        return FALSE;
    *unit = (gint64)1 << (10 * (letter - unit_letters));
    span rest = span_after(suffix, 1);
    return rest.length == 0 ||
           (*unit > 1 && (span_equals_any_case(rest, "B") || span_equals_any_case(rest, "iB")));
}

gboolean size_parse(span text, gint64 bare_unit, gint64 *bytes)
{
    span number = text;
    while (number.length > 0 && g_ascii_isalpha(number.text[number.length - 1]))
        number.length--;
    gint64 unit = 0;
    if (number.length == 0 || !parse_unit(span_after(text, number.length), bare_unit, &unit))
        return FALSE;
    number = span_trim(number);

    gint64 whole = 0;
    if (span_to_integer(number, SIZE_LIMIT_BYTES / unit, &whole)) {
        *bytes = whole * unit;
        return TRUE;
    }
    double real = 0;
    if (!span_to_real(number, &real) || real * (double)unit >= (double)SIZE_LIMIT_BYTES)
        return FALSE;
    *bytes = llround(real * (double)unit);
    return TRUE;
}

/* Scales bytes to below ceiling, and returns the unit's letter. */
static char scale(gint64 bytes, double ceiling, double *value)
{
    size_t unit = 0;
    for (*value = (double)bytes; *value >= ceiling && unit_letters[unit + 1]; unit++)
        *value /= 1024;
    return unit_letters[unit];
}

label size_label(gint64 bytes)
{
    if (bytes < 0)
        return label_printf("-");
    double value = 0;
    char unit = scale(bytes, 1023.5, &value);
    gboolean tenths = value < (unit == 'M' ? 9.95 : 99.95) && lround(value * 10) % 10 != 0;
    return label_printf("%.*f%c", tenths ? 1 : 0, value, unit);
}

label size_label_precise(gint64 bytes)
{
    if (bytes < 0)
        return label_printf("-");
    double value = 0;
    char unit = scale(bytes, 1024, &value);
    if (unit == 'B')
        return label_printf("%.0f bytes", value);
    return label_printf("%.4g %ciB", value, unit);
}

label size_label_exact(gint64 bytes)
{
    gint64 mib = divide_up(bytes, MIB);
    if (mib > 0 && mib % 1024 == 0)
        return label_printf("%" G_GINT64_FORMAT "G", mib / 1024);
    return label_printf("%" G_GINT64_FORMAT "M", mib);
}
