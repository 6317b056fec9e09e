#include "unit.h"

#include <time.h>

#include "util/timestamp.h"

#define EIGHT_UTC 1739174400 /* 2025-02-10T08:00:00Z */

static void use_zone(const char *zone)
{
    g_setenv("TZ", zone, TRUE);
    tzset();
}

static gint64 parsed(const char *text, time_zone zone)
{
    gint64 seconds = 0;
    return timestamp_parse(span_of(text), zone, &seconds) ? seconds : UNKNOWN;
}

TEST(spellings_agree)
{
    static const char *const cases[] = {
        "2025-02-10T08:00:00",  "2025-02-10 08:00",          "2025/02/10 8:00:00",
        "2025-02-10T08:00:00Z", "2025-02-10T09:00:00+01:00", "2025-02-10T03:00:00.250-0500",
        "2025-2-10 08:00 UTC",  "2025-02-10 10:00:00+02",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_int_equal(parsed(cases[i], ZONE_UTC), EIGHT_UTC);
}

TEST(impossible_times_are_refused)
{
    static const char *const cases[] = {"",           "Unknown",          "2025-02-30",
                                        "10/02/2025", "2025-02-10T24:00", "2025-02-10T08",
                                        "1969-12-31", "2025-02-10x",      "2025-02-10T08:00+1"};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_int_equal(parsed(cases[i], ZONE_UTC), UNKNOWN);
}

TEST(schedulers_spellings_agree)
{
    static const struct {
        const char *text;
        gint64 seconds;
    } cases[] = {
        {"Mon Feb 10 08:00:00 2025", EIGHT_UTC},
        {"Mon Feb  3 08:00:00 2025", EIGHT_UTC - 7 * DAY_S},
        {"02/10/2025 08:00:00.652", EIGHT_UTC},
        {"2025-02-10 08:00:00", EIGHT_UTC},
        {"", UNKNOWN},
        {"Mon Feb", UNKNOWN},
        {"Mon Fob 10 08:00:00 2025", UNKNOWN},
        {"Mon Feb 10 08:00:00 20255", UNKNOWN},
        {"14/02/2025 08:00:00", UNKNOWN},
    };
    use_zone("UTC0");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        gint64 seconds = 0;
        gboolean ok = timestamp_parse_scheduler(span_of(cases[i].text), &seconds);
        assert_int_equal(ok ? seconds : UNKNOWN, cases[i].seconds);
    }
}

TEST(local_days_follow_daylight_saving)
{
    use_zone("CET-1CEST,M3.5.0,M10.5.0/3");
    assert_int_equal(parsed("2025-02-10T09:00", ZONE_LOCAL), EIGHT_UTC);
    assert_int_equal(parsed("2025-03-31", ZONE_LOCAL) - parsed("2025-03-30", ZONE_LOCAL),
                     23 * HOUR_S);
    assert_int_equal(parsed("2025-10-27", ZONE_LOCAL) - parsed("2025-10-26", ZONE_LOCAL),
                     25 * HOUR_S);
    assert_int_equal(parsed("2025-03-30T02:30", ZONE_LOCAL), parsed("2025-03-30T01:30", ZONE_UTC));
    assert_int_equal(parsed("2025-03-30T03:00", ZONE_LOCAL), parsed("2025-03-30T01:00", ZONE_UTC));
    assert_int_equal(parsed("2025-10-26T02:30", ZONE_LOCAL), parsed("2025-10-26T00:30", ZONE_UTC));
    assert_int_equal(parsed("2025-10-26T03:00", ZONE_LOCAL), parsed("2025-10-26T02:00", ZONE_UTC));
    assert_string_equal(timestamp_label_minute(EIGHT_UTC).text, "10 Feb 2025 09:00");
    assert_string_equal(timestamp_label_range(EIGHT_UTC, EIGHT_UTC + 6 * DAY_S).text,
                        "10 Feb to 16 Feb 2025");
}

TEST(any_instant_reads_back_and_matches_the_c_library)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < 20000; i++) {
        time_t instant = (time_t)g_rand_double_range(random, 0, i % 2 ? 4e9 : (double)TIME_LIMIT_S);
        struct tm fields;
        char expected[32];
        strftime(expected, sizeof expected, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&instant, &fields));
        assert_string_equal(timestamp_label_iso(instant).text, expected);
        assert_int_equal(parsed(expected, ZONE_LOCAL), instant);
    }
}

TEST(durations_parse)
{
    static const struct {
        const char *text;
        gint64 milliseconds;
    } cases[] = {
        {"45", 45000},
        {"01:02.500", 62500},
        {"100:00:00", 360000000},
        {"1-01:36:00", 92160000},
        {"19:23:4", 69784000},
        {"", UNKNOWN},
        {"1:2:3:4", UNKNOWN},
        {"-5", UNKNOWN},
        {"2-03", UNKNOWN},
        {"INVALID", UNKNOWN},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        double seconds = 0;
        gboolean ok = duration_parse(span_of(cases[i].text), &seconds);
        assert_int_equal(ok ? (gint64)(seconds * 1000) : UNKNOWN, cases[i].milliseconds);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_agree),
        cmocka_unit_test(impossible_times_are_refused),
        cmocka_unit_test(schedulers_spellings_agree),
        cmocka_unit_test(local_days_follow_daylight_saving),
        cmocka_unit_test(any_instant_reads_back_and_matches_the_c_library),
        cmocka_unit_test(durations_parse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
