#include "advice_fixture.h"

#include <math.h>

#include "analysis/backtest.h"
#include "util/label.h"

#define SEEDS 400
#define PICK(dice, choices) (choices)[g_rand_int_range(dice, 0, G_N_ELEMENTS(choices))]

static gint64 log_uniform(GRand *dice, gint64 least, gint64 most)
{
    return (gint64)exp(g_rand_double_range(dice, log((double)least), log((double)most)));
}

static gint64 scaled(GRand *dice, gint64 bytes, double least, double most)
{
    return (gint64)((double)bytes * g_rand_double_range(dice, least, most));
}

/* A job of any shape, whose request is whole MiB for each unit. */
static job_record random_shape(GRand *dice)
{
    static const gint64 cores[] = {1, 2, 3, 8, 48};
    job_record job = fixture_job("align", UNKNOWN, UNKNOWN);
    job.nodes = g_rand_int_range(dice, 1, 4);
    job.cores = job.nodes * PICK(dice, cores);
    job.request.scope = g_rand_boolean(dice) ? SCOPE_CORE : SCOPE_NODE;
    job.request.units = job.request.scope == SCOPE_CORE ? job.cores : job.nodes;
    job.requested_bytes = job.request.units * log_uniform(dice, 100, 500000) * MIB;
    job.elapsed_s = log_uniform(dice, 5, DAY_S);
    return job;
}

static site_config *random_site(GRand *dice)
{
    static const gint64 steps[] = {UNKNOWN, UNKNOWN, 100 * MIB, GIB};
    static const gint64 defaults[] = {UNKNOWN, UNKNOWN, 250 * MIB, 2 * GIB};
    site_config *config = config_new();
    config->defaults.step_bytes = PICK(dice, steps);
    config->defaults.default_per_core_bytes = PICK(dice, defaults);
    return config;
}

/* Runs of every state and quality, under a few names, owners and requests. They overlap and tie. */
static GArray *random_history(GRand *dice, int jobs, gint64 days)
{
    static const char *const names[] = {"align_1", "align_2", "sort", "call", "merge", "bash"};
    static const char *const users[] = {"alice", "bob"};
    static const job_state odd_states[] = {STATE_FAILED, STATE_TIMEOUT, STATE_CANCELLED,
                                           STATE_OUT_OF_MEMORY};
    static const peak_quality odd_qualities[] = {PEAK_PARTIAL, PEAK_BOUNDED, PEAK_SUSPECT};
    const job_record shapes[] = {random_shape(dice), random_shape(dice)};
    double fullest = g_rand_double_range(dice, 0.05, 1.2);
    GArray *history = history_new();
    for (int i = 0; i < jobs; i++) {
        job_record job = PICK(dice, shapes);
        job.name = PICK(dice, names);
        job.user = PICK(dice, users);
        job.job_id = g_intern_string(label_printf("%d", i).text);
        job.peak_bytes = scaled(dice, job.requested_bytes, 0.01, fullest);
        job.need_bytes = scaled(dice, job.peak_bytes, 1, (double)job.nodes);
        job.requested_bytes *= g_rand_int_range(dice, 1, 3);
        if (g_rand_int_range(dice, 0, 20) == 0)
            job.state = PICK(dice, odd_states);
        if (g_rand_int_range(dice, 0, 30) == 0)
            job.quality = PICK(dice, odd_qualities);
        job.submit = job.start = FIXTURE_START + g_rand_int_range(dice, 0, 40) * days * DAY_S / 40;
        job.end = job.start + job.elapsed_s;
        job_complete(&job);
        g_array_append_val(history, job);
    }
    return history;
}

static gboolean is_in_workload(const job_record *job, const workload_report *workload)
{
    return strncmp(job->name, workload->name, 4) == 0 && job->cores == workload->newest->cores &&
           strcmp(job->user, workload->newest->user) == 0;
}

static void check_covers(const GArray *history, const workload_report *workload)
{
    assert_int_equal(workload->advised_bytes % (workload->newest->request.units * MIB), 0);
    assert_int_equal(workload->verdict == ADVICE_RAISE,
                     workload->advised_bytes > workload->newest->requested_bytes);
    for (guint i = 0; i < history->len; i++) {
        const job_record *job = &g_array_index(history, job_record, i);
        if (!is_in_workload(job, workload))
            continue;
        assert_true(workload->advised_bytes > job->need_bytes);
        if (job->quality == PEAK_KILLED)
            assert_true(workload->advised_bytes > job->requested_bytes);
        if (job->quality == PEAK_KILLED || job->quality == PEAK_SUSPECT)
            assert_int_equal(workload->verdict, ADVICE_RAISE);
    }
}

TEST(advice_covers_every_peak_that_it_cites)
{
    int checked = 0;
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
        g_autoptr(site_config) config = random_site(dice);
        g_autoptr(GArray) history = random_history(dice, 100, 20);
        g_autoptr(site_report) report = history_report(config, history);
        const GPtrArray *workloads = first_user(report)->workloads;
        for (guint i = 0; i < workloads->len; i++) {
            const workload_report *workload = workloads->pdata[i];
            if (workload->advised_bytes > 0) {
                check_covers(history, workload);
                checked++;
            }
        }
    }
    assert_true(checked > SEEDS);
}

static char *describe(const site_report *report)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < report->users->len; i++) {
        const user_report *user = report->users->pdata[i];
        g_string_append_printf(text, "%s %s\n", user->user, user->start_text);
        for (guint k = 0; k < user->workloads->len; k++) {
            const workload_report *workload = user->workloads->pdata[k];
            g_string_append_printf(text, "%s %s %d %s %s %g\n", workload->name,
                                   workload->newest->job_id, workload->verdict, workload->directive,
                                   workload->reason, gib_hours(workload->saving));
        }
    }
    return g_string_free(text, FALSE);
}

static void shuffle(GRand *dice, GArray *history)
{
    job_record *jobs = (job_record *)history->data;
    for (int i = (int)history->len - 1; i > 0; i--) {
        int other = g_rand_int_range(dice, 0, i + 1);
        job_record held = jobs[i];
        jobs[i] = jobs[other];
        jobs[other] = held;
    }
}

TEST(the_order_of_the_input_changes_nothing)
{
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
        g_autoptr(GArray) history = random_history(dice, 100, 20);
        g_autoptr(site_report) before = history_report(NULL, history);
        shuffle(dice, history);
        g_autoptr(site_report) after = history_report(NULL, history);
        g_autofree char *first = describe(before);
        g_autofree char *second = describe(after);
        assert_string_equal(first, second);
    }
}

/* Gives job the advised request, and returns the verdict. */
static advice_verdict follow_advice(const site_config *config, const GArray *history,
                                    job_record *job)
{
    g_autoptr(site_report) report = history_report(config, history);
    const workload_report *workload = only_workload(report);
    if (workload->advised_bytes > 0)
        job->requested_bytes = workload->advised_bytes;
    return workload->verdict;
}

TEST(following_the_advice_settles_within_two_rounds)
{
    for (guint32 seed = 0; seed < 10 * SEEDS; seed++) {
        g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
        g_autoptr(site_config) config = random_site(dice);
        job_record job = random_shape(dice);
        job.peak_bytes = log_uniform(dice, job.requested_bytes / 1000, job.requested_bytes * 2);
        int runs = g_rand_int_range(dice, 1, 12);
        /* With five runs a round it settles even if each report sees its own round alone. */
        gboolean forgets = runs >= 5 && g_rand_boolean(dice);
        g_autoptr(GArray) history = history_new();
        int changes = 0;
        for (int round = 0; round < 8; round++) {
            g_array_set_size(history, forgets ? 0 : history->len);
            history_add(history, job, runs);
            gboolean keep = follow_advice(config, history, &job) == ADVICE_KEEP;
            changes += !keep;
            if (changes > 2)
                fail_msg("seed %u: advice changed again in round %d", seed, round);
        }
    }
}

TEST(a_peak_that_follows_the_limit_never_ratchets_it)
{
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
        job_record job = random_shape(dice);
        g_autoptr(GArray) history = history_new();
        for (int round = 0; round < 6; round++) {
            job.peak_bytes = scaled(dice, job.requested_bytes, 0.9, 1.01);
            history_add(history, job, g_rand_int_range(dice, 1, 10));
            assert_int_equal(follow_advice(NULL, history, &job), ADVICE_KEEP);
            /* A user who tries less of their own accord is not sent back up. */
            if (g_rand_boolean(dice))
                job.requested_bytes /= 2;
        }
    }
}

TEST(after_a_kill_advice_goes_up_and_stays_up)
{
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
        g_autoptr(site_config) config = random_site(dice);
        job_record job = random_shape(dice);
        gint64 spike = scaled(dice, job.requested_bytes, 1.01, 5);
        job.peak_bytes = scaled(dice, job.requested_bytes, 0.01, 0.5); /* samples miss the spike */
        g_autoptr(GArray) history = history_new();
        for (int round = 0; round < 8; round++) {
            gboolean dies = job.requested_bytes < spike;
            job.state = dies ? STATE_OUT_OF_MEMORY : STATE_COMPLETED;
            history_add(history, job, g_rand_int_range(dice, 1, 30));
            assert_int_equal(follow_advice(config, history, &job),
                             dies ? ADVICE_RAISE : ADVICE_KEEP);
        }
        assert_true(job.requested_bytes >= spike);
    }
}

typedef struct {
    const site_config *config;
    const GArray *history;
    int workloads_compared;
    int starts_compared;
} replay_check;

static gboolean offers_start(const user_report *user, gint64 requested_bytes)
{
    for (guint i = 0; i < user->starts->len; i++) {
        const start_advice *start = &g_array_index(user->starts, start_advice, i);
        if (start->or_more ? requested_bytes >= start->requested_bytes
                           : requested_bytes == start->requested_bytes)
            return TRUE;
    }
    return FALSE;
}

static void compare_with_report(const backtest_job *replayed, void *data)
{
    replay_check *check = data;
    const job_record *job =
        &g_array_index(check->history, job_record, g_ascii_strtoll(replayed->job_id, NULL, 10));
    job_query window = query_everything;
    window.user = job->user;
    window.until = job->submit;
    window.since = job->submit - 30 * DAY_S;
    g_autoptr(site_report) report = history_report_for(check->config, check->history, &window);
    if (report->users->len == 0) {
        assert_int_equal(replayed->advised_bytes, UNKNOWN);
        return;
    }
    const user_report *user = first_user(report);
    for (guint i = 0; i < user->workloads->len; i++) {
        const workload_report *workload = user->workloads->pdata[i];
        if (!is_in_workload(job, workload))
            continue;
        if (workload->newest->requested_bytes == job->requested_bytes &&
            workload->newest->request.units == job->request.units) {
            assert_int_equal(replayed->advised_bytes, workload->advised_bytes);
            check->workloads_compared++;
        }
        return;
    }
    gboolean offered = offers_start(user, job->requested_bytes) && strcmp(job->name, "bash") != 0;
    assert_int_equal(replayed->advised_bytes > 0, offered);
    check->starts_compared += offered;
}

TEST(a_replay_gives_the_advice_that_the_report_held)
{
    g_autoptr(site_config) config = config_new();
    replay_check check = {config};
    for (guint32 seed = 0; seed < SEEDS / 10; seed++) {
        g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
        g_autoptr(GArray) history = random_history(dice, 200, 150);
        g_autoptr(backtest) replay = backtest_new(config, &query_everything);
        for (guint i = 0; i < history->len; i++) {
            job_record job = g_array_index(history, job_record, i);
            assert_true(backtest_add(&job, replay, NULL));
        }
        check.history = history;
        backtest_replay(replay, &advice_standard_rule, CADENCE_LIVE, compare_with_report, &check);
    }
    assert_true(check.workloads_compared > 1000);
    assert_true(check.starts_compared > 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(advice_covers_every_peak_that_it_cites),
        cmocka_unit_test(the_order_of_the_input_changes_nothing),
        cmocka_unit_test(following_the_advice_settles_within_two_rounds),
        cmocka_unit_test(a_peak_that_follows_the_limit_never_ratchets_it),
        cmocka_unit_test(after_a_kill_advice_goes_up_and_stays_up),
        cmocka_unit_test(a_replay_gives_the_advice_that_the_report_held),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
