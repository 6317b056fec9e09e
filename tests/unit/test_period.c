#include "unit.h"

#include <time.h>

#include "analysis/period.h"
#include "util/timestamp.h"

/* Spelt out, so that the tests need no time zone database. */
#define BERLIN "CET-1CEST,M3.5.0,M10.5.0/3"
#define HAVANA                                                                                     \
    "CST5CDT,M3.2.0/0,M11.1.0/1" /* skips midnight in spring, and repeats it in autumn             \
                                  */
#define LORD_HOWE "<+1030>-10:30<+11>-11,M10.1.0,M4.1.0"

static void use_zone(const char *zone)
{
    g_setenv("TZ", zone, TRUE);
    tzset();
}

static gint64 instant(const char *text)
{
    gint64 seconds = 0;
    assert_true(timestamp_parse(span_of(text), ZONE_UTC, &seconds));
    return seconds;
}

TEST(periods_follow_the_local_clock)
{
    static const struct {
        const char *zone;
        period_unit unit;
        const char *inside;
        const char *start;
        double hours;
    } cases[] = {
        {"UTC", PERIOD_DAY, "2025-02-10 00:00:00", "2025-02-10 00:00", 24},
        {"UTC", PERIOD_MONTH, "2024-02-29 23:59:59", "2024-02-01 00:00", 29 * 24},
        {BERLIN, PERIOD_DAY, "2025-03-30 12:00", "2025-03-29 23:00", 23},
        {BERLIN, PERIOD_DAY, "2025-10-26 12:00", "2025-10-25 22:00", 25},
        {BERLIN, PERIOD_MONTH, "2025-09-30 22:00", "2025-09-30 22:00", 31 * 24 + 1},
        {HAVANA, PERIOD_DAY, "2025-03-09 12:00", "2025-03-09 05:00", 23},
        {HAVANA, PERIOD_DAY, "2025-11-02 12:00", "2025-11-02 04:00", 25},
        {LORD_HOWE, PERIOD_DAY, "2025-10-05 00:00", "2025-10-04 13:30", 23.5},
        {BERLIN, PERIOD_DAY, "1970-01-01 00:00", "1970-01-01 00:00", 23},
        {"UTC", PERIOD_DAY, "9999-12-31 23:59:59", "9999-12-31 00:00", 24},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        use_zone(cases[i].zone);
        g_autoptr(calendar) dates = calendar_new(cases[i].unit);
        const period *found = calendar_find(dates, instant(cases[i].inside));
        assert_int_equal(found->start, instant(cases[i].start));
        assert_int_equal(found->end - found->start, (gint64)(cases[i].hours * HOUR_S));
    }
}

typedef struct {
    const job_record *job;
    gint64 seconds;
    int counted;
    gint64 reached;
} tally;

static void add_part(const period *part, gint64 seconds, gboolean is_last, void *data)
{
    tally *sum = data;
    assert_in_range(seconds, 0, part->end - part->start);
    assert_true(part->start >= sum->reached);
    assert_int_equal(is_last, sum->job->end < part->end);
    *sum = (tally){sum->job, sum->seconds + seconds, sum->counted + is_last, part->end};
}

TEST(a_split_keeps_every_second_and_counts_the_job_once)
{
    static const char *const zones[] = {"UTC", BERLIN, HAVANA, LORD_HOWE};
    g_autoptr(GRand) dice = g_rand_new_with_seed(6);
    for (size_t round = 0; round < 2 * G_N_ELEMENTS(zones); round++) {
        use_zone(zones[round / 2]);
        g_autoptr(calendar) dates = calendar_new(round % 2 ? PERIOD_DAY : PERIOD_MONTH);
        for (int i = 0; i < 2000; i++) {
            job_record job = job_unknown;
            gint64 grain_s = i % 2 ? 1 : HOUR_S;
            job.start = instant("2025-01-01") + g_rand_int_range(dice, 0, 9000) * HOUR_S;
            job.end = job.start + g_rand_int_range(dice, 0, 2000) * grain_s;
            job.elapsed_s = (job.end - job.start) / g_rand_int_range(dice, 1, 4);
            tally sum = {&job};
            period_split(dates, &job, add_part, &sum);
            assert_int_equal(sum.seconds, job.elapsed_s);
            assert_int_equal(sum.counted, 1);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(periods_follow_the_local_clock),
        cmocka_unit_test(a_split_keeps_every_second_and_counts_the_job_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
