#include "analysis/capacity/advisor.h"
#include "analysis/capacity/histogram.h"
#include "analysis/capacity/spool.h"
#include "unit.h"

TEST(percentiles_are_never_low_and_under_one_part_in_128_high)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 2000; round++) {
        gint64 value = (gint64)(g_rand_double(random) * (double)(SIZE_LIMIT_BYTES >> round % 56));
        histogram values = {0};
        histogram_rank ranks[101];
        histogram_add(&values, value, 1000);
        for (gint64 above = 1; above <= 20; above++)
            histogram_add(&values, value + above + value / 1000 * above, 1);
        histogram_percentiles(&values, ranks);
        assert_in_range(ranks[50].value, value, value + value / 128);
        assert_int_equal(ranks[100].value, value + 20 + value / 1000 * 20);
        histogram_clear(&values);
    }
}

TEST(an_empty_histogram_knows_nothing)
{
    histogram values = {0};
    histogram_rank ranks[101];
    histogram_add(&values, GIB, 0);
    histogram_percentiles(&values, ranks);
    assert_int_equal(ranks[0].value, UNKNOWN);
    assert_int_equal(ranks[100].value, UNKNOWN);
}

TEST(a_run_is_shared_exactly_between_steps)
{
    time_grid grid = time_grid_over(30, DAY_S + 15);
    assert_int_equal(grid.step_s, MINUTE_S);
    timeline lines;
    timeline_init(&lines, &grid, 1);
    const gint64 runs[][2] = {{0, 45}, {70, 100}, {105, 195}, {DAY_S, DAY_S + 15}};
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        time_stint stint = time_grid_stint(&grid, runs[i][0], runs[i][1]);
        timeline_add(&lines, 0, &stint, 100);
    }
    g_autofree double *means = timeline_means(&lines, 0);
    const gint64 expected[] = {50, 75, 100, 25, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_int_equal(timeline_bytes(means[i]), expected[i]);
    assert_int_equal(timeline_bytes(means[grid.steps - 1]), 100);
    timeline_clear(&lines);
}

/* Fields of every length, some unknown and some equal to the one before. */
static job_sample numbered_sample(gint64 number)
{
    gint64 fields[sizeof(job_sample) / sizeof(gint64)];
    for (gint64 i = 0; i < (gint64)G_N_ELEMENTS(fields); i++)
        fields[i] = i > 0 && (number + i) % 5 == 0
                        ? fields[i - 1]
                        : (G_MAXINT64 - number) / ((gint64)1 << (number * i) % 63) - 2 + i % 2;
    job_sample sample;
    memcpy(&sample, fields, sizeof sample);
    return sample;
}

static void check_sample(const job_sample *sample, void *data)
{
    gint64 *seen = data;
    job_sample expected = numbered_sample((*seen)++);
    assert_memory_equal(sample, &expected, sizeof expected);
}

TEST(the_spool_gives_back_what_it_took)
{
    const gint64 count = 250000;
    sample_spool *spool = spool_new();
    for (gint64 number = 0; number < count; number++) {
        job_sample sample = numbered_sample(number);
        assert_true(spool_add(spool, &sample, NULL));
    }
    gint64 seen = 0;
    assert_true(spool_settle(spool, NULL));
    assert_true(spool_visit(spool, check_sample, &seen, NULL));
    assert_int_equal(seen, count);
    spool_free(spool);
}

enum {
    MODEST = 10,
    PROLIFIC = 500,
    WORKLOADS = MODEST + PROLIFIC,
    RUNS = 6,
    LIMIT = 100
};

/* Sets sizes to each workload's advised request, or UNKNOWN if it was dropped. */
static void advise_shuffled(guint32 seed, guint limit, gint64 sizes[WORKLOADS])
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    int order[WORKLOADS * RUNS];
    for (int i = 0; i < WORKLOADS * RUNS; i++) {
        int other = g_rand_int_range(random, 0, i + 1);
        order[i] = i;
        order[i] = order[other];
        order[other] = i;
    }
    g_autoptr(site_config) config = config_new();
    site_advisor *advisor = advisor_new(config, limit);
    gint64 numbers[WORKLOADS] = {0};
    for (int i = 0; i < WORKLOADS * RUNS; i++) {
        int which = order[i] % WORKLOADS;
        job_record job = job_unknown;
        job.user = which < MODEST ? "modest" : "prolific";
        job.name = "align";
        job.state = STATE_COMPLETED;
        job.cores = which + 1;
        job.start = order[i];
        job.end = job.start + HOUR_S;
        job.requested_bytes = TIB;
        job.peak_bytes = GIB * (1 + order[i] / WORKLOADS * 9);
        job_complete(&job);
        numbers[which] = advisor_add(advisor, &job);
    }
    advisor_decide(advisor);
    for (int i = 0; i < WORKLOADS; i++) {
        const workload_decision *advised = advisor_find(advisor, numbers[i]);
        sizes[i] = advised ? advisor_resize(advised, TIB) : UNKNOWN;
    }
    advisor_free(advisor);
}

TEST(past_the_limit_the_same_workloads_keep_the_same_advice_in_any_order)
{
    gint64 whole[WORKLOADS];
    gint64 first[WORKLOADS];
    advise_shuffled(0, WORKLOADS, whole);
    advise_shuffled(0, LIMIT, first);
    int kept = 0;
    for (int i = 0; i < WORKLOADS; i++) {
        assert_in_range(whole[i], 46 * GIB, TIB - 1);
        assert_true(first[i] == whole[i] || (i >= MODEST && first[i] == UNKNOWN));
        kept += first[i] != UNKNOWN;
    }
    assert_in_range(kept, LIMIT / 2, LIMIT);
    for (guint32 seed = 1; seed < 10; seed++) {
        gint64 again[WORKLOADS];
        advise_shuffled(seed, LIMIT, again);
        assert_memory_equal(again, first, sizeof first);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_are_never_low_and_under_one_part_in_128_high),
        cmocka_unit_test(an_empty_histogram_knows_nothing),
        cmocka_unit_test(a_run_is_shared_exactly_between_steps),
        cmocka_unit_test(the_spool_gives_back_what_it_took),
        cmocka_unit_test(past_the_limit_the_same_workloads_keep_the_same_advice_in_any_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
