#include "util/label.h"

#include <math.h>
#include <string.h>

label label_printf(const char *format, ...)
{
    label result;
    va_list args;
    va_start(args, format);
    g_vsnprintf(result.text, sizeof result.text, format, args);
    va_end(args);
    return result;
}

static label with_commas(label digits)
{
    label result = {{0}};
    size_t length = MIN(strlen(digits.text), 32);
    char *out = result.text;
    for (size_t i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits.text[i];
    }
    return result;
}

label label_count(gint64 count)
{
    return count < 0 ? label_printf("-") : with_commas(label_printf("%" G_GINT64_FORMAT, count));
}

label label_plural(gint64 count, const char *noun)
{
    return label_printf("%s %s%s", label_count(count).text, noun, count == 1 ? "" : "s");
}

label label_amount(double amount)
{
    if (isnan(amount) || amount < 0)
        return label_printf("-");
    if (amount == 0 || amount >= 9.95)
        return with_commas(label_printf("%.0f", amount));
    if (amount < 0.005)
        return label_printf("<0.01");
    return label_printf("%.*f", amount < 0.995 ? 2 : 1, amount);
}

label label_percent(double fraction)
{
    if (isnan(fraction))
        return label_printf("-");
    if (fraction > 0 && fraction < 0.005)
        return label_printf("<1%%");
    return label_printf("%.0f%%", fraction * 100);
}
