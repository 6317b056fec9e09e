#include "model/column.h"

#include <math.h>

#include "util/timestamp.h"

#define MILLION 1000000
#define ISO_TIME_BYTES (sizeof "2025-02-10T08:00:00Z" - 1)

const char *const boolean_words[] = {"false", "true", NULL};

/* An export spells a score of figures in each row, and printf would take most of its time.
 * number is below 10^19. */
static char *put_digits(char *out, guint64 number)
{
#define TENS(first)                                                                                \
    first "0" first "1" first "2" first "3" first "4" first "5" first "6" first "7" first          \
          "8" first "9"
    static const char pairs[] = TENS("0") TENS("1") TENS("2") TENS("3") TENS("4") TENS("5")
        TENS("6") TENS("7") TENS("8") TENS("9");
    char *end = out + 1;
    for (guint64 power = 10; power <= number; power *= 10)
        end++;
    char *at = end;
    for (; number >= 10; number /= 100)
        at = memcpy(at - 2, pairs + 2 * (number % 100), 2);
    if (at > out)
        *out = (char)('0' + number);
    return end;
}

static char *put_real(char *out, double real)
{
    if (!isfinite(real))
        return out;
    if (fabs(real) >= 1e12)
        return g_stpcpy(out, g_ascii_formatd((char[32]){0}, 32, "%.17g", real));
    guint64 millionths = (guint64)llround(fabs(real) * MILLION);
    if (real < 0 && millionths > 0)
        *out++ = '-';
    char *point = put_digits(out, millionths / MILLION);
    char *end = put_digits(point, MILLION + millionths % MILLION);
    *point = '.';
    return end;
}

char *column_put_figure(char *out, const column *definition, column_value value)
{
    if (definition->type == COLUMN_REAL)
        return put_real(out, value.real);
    if (value.integer < 0)
        return out;
    if (definition->type == COLUMN_TIME)
        return mempcpy(out, timestamp_label_iso(value.integer).text, ISO_TIME_BYTES);
    return put_digits(out, (guint64)value.integer);
}

GArray *column_list_new(void)
{
    return g_array_sized_new(TRUE, TRUE, sizeof(column), 32);
}

void column_list_append(GArray *list, const column *columns, size_t offset)
{
    for (; columns->name; columns++) {
        column moved = *columns;
        moved.offset += offset;
        if (!column_find((const column *)list->data, moved.name))
            g_array_append_val(list, moved);
    }
}

const column *column_find(const column *columns, const char *name)
{
    for (; columns->name; columns++)
        if (g_ascii_strcasecmp(columns->name, name) == 0)
            return columns;
    return NULL;
}

char *column_list_words(const column *definition)
{
    const char *const *words = definition->words;
    return words ? g_strjoinv(", ", (char **)words + (words[0][0] == '\0')) : NULL;
}
