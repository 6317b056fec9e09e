#include "analysis/capacity/advisor.h"
#include "analysis/capacity/histogram.h"
#include "analysis/capacity/intake.h"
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

/* Up to limit, in any number of bytes; or now and then the other value. */
static gint64 any_up_to(GRand *random, gint64 limit, gint64 other)
{
    if (g_rand_int(random) % 4 == 0)
        return other;
    gint64 value = g_rand_boolean(random) ? limit : (gint64)(g_rand_double(random) * (double)limit);
    value >>= g_rand_int(random) % g_bit_storage((gulong)limit);
    return MAX(value, 1);
}

static job_sample any_sample(GRand *random)
{
    job_sample sample = {0};
    sample.workload = any_up_to(random, G_MAXUINT32, UNKNOWN);
    sample.group = any_up_to(random, G_MAXUINT32, 0);
    sample.end = any_up_to(random, TIME_LIMIT_S, UNKNOWN);
    sample.wait_s = any_up_to(random, TIME_LIMIT_S, UNKNOWN);
    sample.elapsed_s = any_up_to(random, TIME_LIMIT_S, 0);
    sample.cores = any_up_to(random, COUNT_LIMIT, 0);
    sample.nodes = any_up_to(random, COUNT_LIMIT, 0);
    sample.peak_kind = g_rand_int(random) % MEMORY_KINDS;
    sample.quality = g_rand_int(random) % g_strv_length((char **)peak_quality_words);
    sample.requested_bytes = any_up_to(random, SIZE_LIMIT_BYTES, UNKNOWN);
    sample.peak_bytes = any_up_to(random, SIZE_LIMIT_BYTES, UNKNOWN);
    sample.need_bytes = any_up_to(random, SIZE_LIMIT_BYTES, sample.peak_bytes);
    sample.node_peak_bytes = any_up_to(random, SIZE_LIMIT_BYTES, UNKNOWN);
    return sample;
}

typedef struct {
    GRand *random;
    gint64 seen;
} sample_check;

static void check_sample(const job_sample *sample, void *data)
{
    sample_check *check = data;
    job_sample expected = any_sample(check->random);
    assert_memory_equal(sample, &expected, sizeof expected);
    check->seen++;
}

TEST(the_spool_gives_back_what_it_took_in_any_number_of_parts)
{
    const gint64 count = 250000;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    sample_spool *spool = spool_new();
    for (gint64 number = 0; number < count; number++) {
        job_sample sample = any_sample(random);
        assert_true(spool_add(&sample, spool, NULL));
    }
    assert_true(spool_settle(spool, NULL));
    for (size_t parts = 1; parts <= 3; parts++) {
        g_rand_set_seed(random, 1);
        sample_check check = {random};
        for (size_t part = 0; part < parts; part++)
            assert_true(spool_visit(spool, part, parts, check_sample, &check, NULL));
        assert_int_equal(check.seen, count);
    }
    spool_free(spool);
}

enum {
    WORKLOADS = 510,
    RUNS = 6,
    LIMIT = 100
};

static gboolean note_number(const job_sample *sample, void *numbers, GError **error)
{
    (void)error;
    ((gint64 *)numbers)[sample->group] = sample->workload;
    return TRUE;
}

/* The first few workloads, as many as modest, are one user's and the rest another's. Sets sizes to
 * each one's advised request, or UNKNOWN if it was dropped. */
static void advise_shuffled(guint32 seed, guint limit, int modest, gint64 sizes[WORKLOADS])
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
    gint64 numbers[WORKLOADS] = {0};
    site_roster *roster = roster_new(limit);
    run_intake *intake = intake_new(config, roster, note_number, numbers);
    for (int i = 0; i < WORKLOADS * RUNS; i++) {
        int which = order[i] % WORKLOADS;
        job_record job = job_unknown;
        job.user = which < modest ? "modest" : "prolific";
        job.name = "align";
        job.state = STATE_COMPLETED;
        job.cores = which + 1;
        job.start = order[i];
        job.end = job.start + HOUR_S;
        job.requested_bytes = TIB;
        job.peak_bytes = GIB * (1 + order[i] / WORKLOADS * 9);
        job_complete(&job);
        assert_true(intake_add(intake, &job, &(job_sample){.group = which}, NULL));
    }
    assert_true(intake_flush(intake, NULL));
    site_advisor *advisor = advisor_new(roster_close(roster));
    for (int i = 0; i < WORKLOADS; i++) {
        const workload_decision *advised = advisor_find(advisor, numbers[i]);
        sizes[i] = advised ? advisor_resize(advised, TIB) : UNKNOWN;
    }
    advisor_free(advisor);
    intake_free(intake);
    roster_free(roster);
}

static void check_in_any_order(int modest)
{
    gint64 whole[WORKLOADS];
    gint64 first[WORKLOADS];
    advise_shuffled(0, WORKLOADS, modest, whole);
    advise_shuffled(0, LIMIT, modest, first);
    int kept = 0;
    for (int i = 0; i < WORKLOADS; i++) {
        assert_in_range(whole[i], 46 * GIB, TIB - 1);
        assert_true(first[i] == whole[i] || (i >= modest && first[i] == UNKNOWN));
        kept += first[i] != UNKNOWN;
    }
    assert_in_range(kept, LIMIT / 2, LIMIT);
    for (guint32 seed = 1; seed < 10; seed++) {
        gint64 again[WORKLOADS];
        advise_shuffled(seed, LIMIT, modest, again);
        assert_memory_equal(again, first, sizeof first);
    }
}

TEST(past_the_limit_the_same_workloads_keep_the_same_advice_in_any_order)
{
    check_in_any_order(10);
    check_in_any_order(0);
}

TEST(with_more_users_than_the_limit_no_workload_is_kept)
{
    gint64 sizes[WORKLOADS];
    advise_shuffled(0, 1, 10, sizes);
    for (int i = 0; i < WORKLOADS; i++)
        assert_int_equal(sizes[i], UNKNOWN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_are_never_low_and_under_one_part_in_128_high),
        cmocka_unit_test(an_empty_histogram_knows_nothing),
        cmocka_unit_test(a_run_is_shared_exactly_between_steps),
        cmocka_unit_test(the_spool_gives_back_what_it_took_in_any_number_of_parts),
        cmocka_unit_test(past_the_limit_the_same_workloads_keep_the_same_advice_in_any_order),
        cmocka_unit_test(with_more_users_than_the_limit_no_workload_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
