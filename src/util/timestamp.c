#include "util/timestamp.h"

#include <time.h>

static const char *const month_names[] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul",
                                          "Aug", "Sep", "Oct", "Nov", "Dec", NULL};

/* UTC is plain arithmetic here, because timegm and gmtime_r take a lock that readers' and
 * writers' threads would queue for. Years start in March, so that the leap day comes last. */
#define DAYS_BEFORE_1970 719468

static gint64 days_before_year(gint64 year)
{
    return year * 365 + year / 4 - year / 100 + year / 400;
}

static gint64 days_before_month(gint64 months_since_march)
{
    return (153 * months_since_march + 2) / 5;
}

static gint64 seconds_from_utc(civil_time civil)
{
    gint64 days = days_before_year(civil.year - (civil.month < 3)) +
                  days_before_month((civil.month + 9) % 12) + civil.day - 1 - DAYS_BEFORE_1970;
    return days * DAY_S + civil.hour * HOUR_S + civil.minute * MINUTE_S + civil.second;
}

static civil_time utc_from_seconds(gint64 seconds)
{
    gint64 days = seconds / DAY_S + DAYS_BEFORE_1970;
    gint64 year = days * 400 / days_before_year(400) + 1;
    while (days_before_year(year) > days)
        year--;
    days -= days_before_year(year);
    int month = (int)((5 * days + 2) / 153);
    int rest = (int)(seconds % DAY_S);
    return (civil_time){(int)year + (month >= 10),
                        (month + 2) % 12 + 1,
                        (int)(days - days_before_month(month)) + 1,
                        rest / 3600,
                        rest / 60 % 60,
                        rest % 60};
}

static gint64 offset_at(time_t instant)
{
    struct tm fields = {0};
    localtime_r(&instant, &fields);
    return fields.tm_gmtoff;
}

/* The offset in force at a local time. Unlike mktime, this does not look at the zone's file on
 * every call. A time that the clocks show twice is the earlier, and one that they skip is late. */
static gint64 offset_of_local(gint64 local)
{
    gint64 before = offset_at(local - DAY_S);
    gint64 after = offset_at(local - before);
    return after == before || offset_at(local - after) != after ? before : after;
}

gboolean timestamp_from_civil(civil_time civil, time_zone zone, gint64 *seconds)
{
    if (civil.year < 1970 || civil.year > 9999 || civil.month < 1 || civil.month > 12 ||
        civil.day < 1 ||
        civil.day > g_date_get_days_in_month((GDateMonth)civil.month, (GDateYear)civil.year) ||
        (unsigned)civil.hour > 23 || (unsigned)civil.minute > 59 || (unsigned)civil.second > 60)
        return FALSE;
    *seconds = seconds_from_utc(civil);
    if (zone == ZONE_LOCAL)
        *seconds -= offset_of_local(*seconds);
    return *seconds >= 0 && *seconds <= TIME_LIMIT_S;
}

civil_time timestamp_to_civil(gint64 seconds, time_zone zone)
{
    time_t instant = CLAMP(seconds, 0, TIME_LIMIT_S);
    if (zone == ZONE_UTC)
        return utc_from_seconds(instant);
    struct tm fields = {0};
    localtime_r(&instant, &fields);
    return (civil_time){fields.tm_year + 1900, fields.tm_mon + 1, fields.tm_mday,
                        fields.tm_hour,        fields.tm_min,     fields.tm_sec};
}

/* Takes one byte off the front if it is among choices. */
static gboolean take_one_of(span *text, const char *choices)
{
    if (text->length == 0 || text->text[0] == '\0' || !strchr(choices, text->text[0]))
        return FALSE;
    *text = span_after(*text, 1);
    return TRUE;
}

static gboolean take_digits(span *text, size_t fewest, size_t most, int *value)
{
    size_t count = 0;
    for (*value = 0; count < MIN(most, text->length) && g_ascii_isdigit(text->text[count]); count++)
        *value = *value * 10 + (text->text[count] - '0');
    *text = span_after(*text, count);
    return count >= fewest;
}

static gboolean take_time_of_day(span *text, civil_time *civil)
{
    if (!take_digits(text, 1, 2, &civil->hour) || !take_one_of(text, ":") ||
        !take_digits(text, 2, 2, &civil->minute))
        return FALSE;
    if (!take_one_of(text, ":"))
        return TRUE;
    int fraction = 0;
    return take_digits(text, 2, 2, &civil->second) &&
           (!take_one_of(text, ".,") || take_digits(text, 1, 9, &fraction));
}

static gboolean parse_offset(span text, gint64 *offset_s)
{
    if (span_equals_any_case(text, "Z") || span_equals_any_case(text, "UTC"))
        return TRUE;
    int sign = span_starts_with(text, "-") ? -1 : 1;
    int hours = 0;
    int minutes = 0;
    if (!take_one_of(&text, "+-") || !take_digits(&text, 2, 2, &hours))
        return FALSE;
    if ((take_one_of(&text, ":") || text.length > 0) && !take_digits(&text, 2, 2, &minutes))
        return FALSE;
    *offset_s = sign * (hours * HOUR_S + minutes * MINUTE_S);
    return text.length == 0 && hours < 24 && minutes < 60;
}

gboolean timestamp_parse(span text, time_zone zone, gint64 *seconds)
{
    civil_time civil = {0};
    if (!take_digits(&text, 4, 4, &civil.year) || !take_one_of(&text, "-/.") ||
        !take_digits(&text, 1, 2, &civil.month) || !take_one_of(&text, "-/.") ||
        !take_digits(&text, 1, 2, &civil.day))
        return FALSE;
    if (text.length > 0 && (!take_one_of(&text, "Tt ") || !take_time_of_day(&text, &civil)))
        return FALSE;

    gint64 offset_s = 0;
    if (text.length > 0) {
        if (!parse_offset(span_trim(text), &offset_s))
            return FALSE;
        zone = ZONE_UTC;
    }
    if (!timestamp_from_civil(civil, zone, seconds))
        return FALSE;
    *seconds -= offset_s;
    return *seconds >= 0 && *seconds <= TIME_LIMIT_S;
}

static gboolean take_spaces(span *text)
{
    size_t before = text->length;
    while (take_one_of(text, " "))
        ;
    return text->length < before;
}

static gboolean parse_ctime(span text, civil_time *civil)
{
    span weekday;
    span month;
    if (!span_next(&text, ' ', &weekday) || !span_next(&text, ' ', &month))
        return FALSE;
    civil->month = span_find_word(month, month_names) + 1;
    take_spaces(&text);
    return take_digits(&text, 1, 2, &civil->day) && take_spaces(&text) &&
           take_time_of_day(&text, civil) && take_spaces(&text) &&
           take_digits(&text, 4, 4, &civil->year) && text.length == 0;
}

static gboolean parse_month_first(span text, civil_time *civil)
{
    return take_digits(&text, 1, 2, &civil->month) && take_one_of(&text, "/") &&
           take_digits(&text, 1, 2, &civil->day) && take_one_of(&text, "/") &&
           take_digits(&text, 4, 4, &civil->year) && take_spaces(&text) &&
           take_time_of_day(&text, civil) && text.length == 0;
}

gboolean timestamp_parse_scheduler(span text, gint64 *seconds)
{
    civil_time civil = {0};
    text = span_trim(text);
    if (parse_month_first(text, &civil) || parse_ctime(text, &civil))
        return timestamp_from_civil(civil, ZONE_LOCAL, seconds);
    return timestamp_parse(text, ZONE_LOCAL, seconds);
}

static void put_digits(char *out, int count, int value)
{
    for (; count > 0; value /= 10)
        out[--count] = (char)('0' + value % 10);
}

/* Exports spell three of these a row, which printf would dominate. */
label timestamp_label_iso(gint64 seconds)
{
    civil_time civil = timestamp_to_civil(seconds, ZONE_UTC);
    label result = {"0000-00-00T00:00:00Z"};
    put_digits(result.text, 4, civil.year);
    put_digits(result.text + 5, 2, civil.month);
    put_digits(result.text + 8, 2, civil.day);
    put_digits(result.text + 11, 2, civil.hour);
    put_digits(result.text + 14, 2, civil.minute);
    put_digits(result.text + 17, 2, civil.second);
    return result;
}

label timestamp_label_date(gint64 seconds)
{
    if (seconds < 0)
        return label_printf("-");
    civil_time civil = timestamp_to_civil(seconds, ZONE_LOCAL);
    return label_printf("%d %s %d", civil.day, month_names[civil.month - 1], civil.year);
}

label timestamp_label_minute(gint64 seconds)
{
    if (seconds < 0)
        return label_printf("-");
    civil_time civil = timestamp_to_civil(seconds, ZONE_LOCAL);
    return label_printf("%s %02d:%02d", timestamp_label_date(seconds).text, civil.hour,
                        civil.minute);
}

label timestamp_label_range(gint64 first, gint64 last)
{
    label from = timestamp_label_date(first);
    label to = timestamp_label_date(last);
    if (strcmp(from.text, to.text) == 0)
        return to;
    civil_time start = timestamp_to_civil(first, ZONE_LOCAL);
    if (last - first < 32 * DAY_S || start.year == timestamp_to_civil(last, ZONE_LOCAL).year)
        from = label_printf("%d %s", start.day, month_names[start.month - 1]);
    return label_printf("%s to %s", from.text, to.text);
}

gboolean duration_parse(span text, double *seconds)
{
    gint64 days = 0;
    span piece;
    if (span_contains(text, "-") &&
        (!span_next(&text, '-', &piece) || !span_to_integer(piece, G_MAXINT32, &days)))
        return FALSE;

    double total = 0;
    int parts = 0;
    for (double value = 0; span_next(&text, ':', &piece); parts++) {
        if (!span_to_real(piece, &value))
            return FALSE;
        total = total * 60 + value;
    }
    *seconds = total + (double)(days * DAY_S);
    return parts >= (days > 0 ? 3 : 1) && parts <= 3 && *seconds <= (double)SIZE_LIMIT_BYTES;
}

label duration_label(gint64 seconds)
{
    if (seconds < 0)
        return label_printf("-");
    if (seconds < 2 * MINUTE_S)
        return label_printf("%d s", (int)seconds);
    if (seconds < HOUR_S)
        return label_printf("%d min", (int)(seconds / MINUTE_S));
    if (seconds < 2 * DAY_S)
        return label_printf("%.1f h", (double)seconds / HOUR_S);
    return label_printf("%.1f days", (double)seconds / DAY_S);
}
