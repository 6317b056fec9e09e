#include "source/csv/cell.h"

#include <math.h>

#include "util/timestamp.h"

#define LONGEST_CELL 48

/* Spreadsheets count days from 1900: these are the years 1982 to 2091. */
#define FIRST_DAY_SERIAL 30000
#define LAST_DAY_SERIAL 70000

gboolean cell_is_blank(span text)
{
    static const char *const words[] = {"",    "-",    "NA",   "N/A",     "#N/A", "NaN",
                                        "NaT", "NULL", "None", "Unknown", "\\N",  NULL};
    return span_find_word(text, words) >= 0;
}

/* The length of the mark between thousands that text starts with, or 0. */
static size_t group_mark_length(span text)
{
    static const char *const marks[] = {",", ".", " ", "'", "\u00a0", "\u202f", "\u2019", "\xa0"};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (span_starts_with(text, marks[i]))
            return strlen(marks[i]);
    return 0;
}

static size_t count_digits(span text)
{
    size_t count = 0;
    while (count < text.length && g_ascii_isdigit(text.text[count]))
        count++;
    return count;
}

/* Moves the whole part of a number from text to plain, without the marks between thousands. */
static cell_result take_whole_part(span *text, char separator, GString *plain)
{
    size_t lead = count_digits(*text);
    g_string_append_len(plain, text->text, (gssize)lead);
    *text = span_after(*text, lead);
    span mark = {text->text, group_mark_length(*text)};
    if (lead < 1 || lead > 3 || plain->str[0] == '0' || mark.length == 0)
        return CELL_EXACT;

    span rest = *text;
    int groups = 0;
    for (; rest.length > mark.length && memcmp(rest.text, mark.text, mark.length) == 0 &&
           count_digits(span_after(rest, mark.length)) == 3;
         groups++) {
        g_string_append_len(plain, rest.text + mark.length, 3);
        rest = span_after(rest, mark.length + 3);
    }
    gboolean may_be_decimal = groups == 1 && (mark.text[0] == '.' || mark.text[0] == ',');
    if (may_be_decimal && rest.length == 0 && separator != ',')
        return CELL_AMBIGUOUS;
    if (may_be_decimal &&
        (rest.length == 0 ? mark.text[0] == '.' : g_ascii_toupper(rest.text[0]) == 'E'))
        g_string_truncate(plain, lead);
    else
        *text = rest;
    return CELL_EXACT;
}

/* Whether a number in exponent form lacks some of its digits before the point. */
static gboolean lost_digits(const char *plain)
{
    const char *exponent = strpbrk(plain, "eE");
    const char *point = strchr(plain, '.');
    return exponent && g_ascii_strtoll(exponent + 1, NULL, 10) > (point ? exponent - point - 1 : 0);
}

static cell_result to_real(span text, char separator, double *number)
{
    if (text.length > LONGEST_CELL)
        return CELL_INVALID;
    g_autoptr(GString) plain = g_string_sized_new(LONGEST_CELL);
    if (take_whole_part(&text, separator, plain) == CELL_AMBIGUOUS)
        return CELL_AMBIGUOUS;
    g_string_append_len(plain, text.text, (gssize)text.length);
    if (!span_to_real((span){g_strdelimit(plain->str, ",", '.'), plain->len}, number))
        return CELL_INVALID;
    return lost_digits(plain->str) ? CELL_ROUNDED : CELL_EXACT;
}

cell_result cell_to_integer(span text, char separator, gint64 limit, gint64 *number)
{
    if (span_to_integer(text, limit, number))
        return CELL_EXACT;
    double real = 0;
    cell_result result = to_real(text, separator, &real);
    if (result >= CELL_INVALID)
        return result;
    if (real >= (double)limit)
        return CELL_INVALID;
    *number = llround(real);
    return result;
}

static int month_number(const char *name)
{
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    for (size_t i = 0; i < G_N_ELEMENTS(months); i++)
        if (strlen(name) >= 3 && g_ascii_strncasecmp(name, months[i], strlen(name)) == 0)
            return (int)i + 1;
    return 0;
}

enum {
    FIRST = 1,
    MARK,
    SECOND,
    YEAR,
    HOUR,
    MINUTE,
    SECONDS,
    HALF_DAY,
    PARTS
};

static const GRegex *date_pattern(void)
{
    static GRegex *pattern;
    if (g_once_init_enter(&pattern))
        g_once_init_leave(
            &pattern,
            g_regex_new("^(\\d\\d?|[a-z]+)([-/. ]) ?(\\d\\d?|[a-z]+)[-/., ] ?(\\d{4}|\\d\\d)"
                        "(?:,? +(\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:[.,]\\d+)?)?"
                        "(?: |\xe2\x80\xaf)?(?:([ap])m)?)?$",
                        G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL));
    return pattern;
}

static int part_number(const char *part)
{
    return g_ascii_isalpha(*part) ? month_number(part) : (int)g_ascii_strtoll(part, NULL, 10);
}

/* The order that this date shows by itself, or else the file's. */
static date_order order_of(const char *const *parts, date_order *file_order)
{
    if (g_ascii_isalpha(*parts[FIRST]))
        return g_ascii_isalpha(*parts[SECOND]) ? DATES_UNSETTLED : DATES_MONTH_FIRST;
    int first = part_number(parts[FIRST]);
    int second = part_number(parts[SECOND]);
    if (g_ascii_isalpha(*parts[SECOND]) || *parts[MARK] == '.' || first == second)
        return DATES_DAY_FIRST;
    if (*file_order == DATES_UNSETTLED && (first > 12) != (second > 12))
        *file_order = first > 12 ? DATES_DAY_FIRST : DATES_MONTH_FIRST;
    return *file_order;
}

static cell_result to_local_style_time(span text, date_order *file_order, gint64 *seconds)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match_full(date_pattern(), text.text, (gssize)text.length, 0, 0, &match, NULL))
        return CELL_INVALID;
    g_auto(GStrv) found = g_match_info_fetch_all(match);
    const char *parts[PARTS];
    for (guint i = 0; i < PARTS; i++)
        parts[i] = i < g_strv_length(found) ? found[i] : "";

    date_order order = order_of(parts, file_order);
    if (order == DATES_UNSETTLED)
        return MAX(part_number(parts[FIRST]), part_number(parts[SECOND])) > 12 ||
                       g_ascii_isalpha(*parts[FIRST])
                   ? CELL_INVALID
                   : CELL_AMBIGUOUS;
    civil_time civil = {part_number(parts[YEAR]),
                        part_number(parts[order == DATES_DAY_FIRST ? SECOND : FIRST]),
                        part_number(parts[order == DATES_DAY_FIRST ? FIRST : SECOND]),
                        part_number(parts[HOUR]),
                        part_number(parts[MINUTE]),
                        part_number(parts[SECONDS])};
    if (strlen(parts[YEAR]) == 2)
        civil.year += civil.year < 70 ? 2000 : 1900;
    if (*parts[HALF_DAY] && civil.hour <= 12)
        civil.hour = civil.hour % 12 + (g_ascii_tolower(*parts[HALF_DAY]) == 'p' ? 12 : 0);
    return timestamp_from_civil(civil, ZONE_UTC, seconds) ? CELL_ZONELESS : CELL_INVALID;
}

static gboolean has_zone(span iso)
{
    const size_t date_length = sizeof "2025-02-10" - 1;
    for (size_t i = iso.length; i > date_length; i--)
        if (strchr("ZzCc+-", iso.text[i - 1]))
            return TRUE;
    return FALSE;
}

cell_result cell_to_time(span text, char separator, date_order *order, gint64 *seconds)
{
    if (span_to_integer(text, TIME_LIMIT_S, seconds))
        return CELL_EXACT;
    if (timestamp_parse(text, ZONE_UTC, seconds))
        return has_zone(text) ? CELL_EXACT : CELL_ZONELESS;
    double real = 0;
    cell_result as_number = to_real(text, separator, &real);
    if (as_number >= CELL_INVALID)
        return text.length > LONGEST_CELL ? CELL_INVALID
                                          : to_local_style_time(text, order, seconds);
    gboolean day_serial = real > FIRST_DAY_SERIAL && real < LAST_DAY_SERIAL && real != floor(real);
    if (as_number == CELL_ROUNDED || day_serial || real > (double)TIME_LIMIT_S)
        return CELL_INVALID;
    *seconds = (gint64)real;
    return CELL_EXACT;
}
