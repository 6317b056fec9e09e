#include "unit.h"

#include <math.h>

#include "model/query.h"
#include "model/usage.h"

static job_record hour_of(gint64 requested_mib, gint64 low_mib, gint64 peak_mib, job_state state)
{
    job_record job = job_unknown;
    job.state = state;
    job.start = 1000;
    job.end = 1000 + HOUR_S;
    job.cores = 4;
    job.requested_bytes = requested_mib * MIB;
    job.peak_low_bytes = low_mib * MIB;
    job.peak_bytes = peak_mib * MIB;
    job_complete(&job);
    return job;
}

TEST(quality_follows_from_the_bounds)
{
    assert_int_equal(hour_of(4000, 990, 1000, STATE_COMPLETED).quality, PEAK_MEASURED);
    assert_int_equal(hour_of(4000, 250, 1000, STATE_COMPLETED).quality, PEAK_BOUNDED);
    assert_int_equal(hour_of(4000, 3990, 3990, STATE_COMPLETED).quality, PEAK_AT_LIMIT);
    assert_int_equal(hour_of(4000, 9000, 9000, STATE_COMPLETED).quality, PEAK_MEASURED);
    assert_int_equal(hour_of(4000, 100, 100, STATE_OUT_OF_MEMORY).quality, PEAK_KILLED);
    assert_int_equal(hour_of(4000, 0, 0, STATE_OUT_OF_MEMORY).quality, PEAK_KILLED);
}

TEST(unknown_is_never_zero)
{
    job_record job = hour_of(0, 0, 0, STATE_COMPLETED);
    assert_int_equal(job.quality, PEAK_UNMEASURED);
    assert_int_equal(job.peak_bytes, UNKNOWN);
    assert_int_equal(job.requested_bytes, UNKNOWN);
    assert_true(isnan(job_efficiency(&job)));
}

TEST(only_scored_jobs_count_towards_efficiency)
{
    const job_record jobs[] = {
        hour_of(4096, 1024, 1024, STATE_COMPLETED),
        hour_of(4096, 0, 0, STATE_COMPLETED),
        hour_of(0, 512, 512, STATE_COMPLETED),
        hour_of(4096, 10, 10, STATE_OUT_OF_MEMORY),
    };
    usage_totals totals = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++)
        usage_add(&totals, &jobs[i]);
    assert_float_equal(usage_efficiency(&totals), 0.25, 1e-9);
    assert_float_equal(gib_hours(totals.requested), 12, 1e-9);
    assert_float_equal(gib_hours(totals.unused), 3, 1e-9);
}

TEST(an_id_selects_its_parts_and_nothing_else)
{
    static const struct {
        const char *wanted, *id;
        gboolean matches;
    } cases[] = {
        {"1038", "1038", TRUE},    {"1038", "1038_3", TRUE},     {"1038", "1038+1", TRUE},
        {"1038", "1038.2", TRUE},  {"1038", "1038[4]", TRUE},    {"1038", "10381", FALSE},
        {"1038_3", "1038", FALSE}, {"1038_3", "1038_30", FALSE}, {"1041", "1038_3", TRUE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        job_record job = hour_of(1, 1, 1, STATE_COMPLETED);
        job.job_id = cases[i].id;
        job.raw_id = 1041;
        job_query query = query_everything;
        query.job_ids = (const char *[]){cases[i].wanted, NULL};
        assert_int_equal(query_matches(&query, &job), cases[i].matches);
    }
}

TEST(a_job_belongs_to_the_window_in_which_it_ended)
{
    job_record job = hour_of(1, 1, 1, STATE_COMPLETED);
    job_query query = query_everything;
    query.since = job.end;
    assert_true(query_matches(&query, &job));
    query.since = job.start;
    query.until = job.end;
    assert_false(query_matches(&query, &job));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quality_follows_from_the_bounds),
        cmocka_unit_test(unknown_is_never_zero),
        cmocka_unit_test(only_scored_jobs_count_towards_efficiency),
        cmocka_unit_test(an_id_selects_its_parts_and_nothing_else),
        cmocka_unit_test(a_job_belongs_to_the_window_in_which_it_ended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
