/* The bounds against simulated jobs whose every task is known. */
#include "unit.h"

#include "source/slurm/peak.h"
#include "source/slurm/request.h"

#define NODES 4
#define SECONDS 12

typedef struct {
    gint64 held[SECONDS][NODES];
} timeline;

/* Adds a step whose tasks hold their peaks throughout, and forgets some of its figures. */
static void add_random_step(slurm_run *run, timeline *truth, GRand *random)
{
    slurm_step step = slurm_step_unknown;
    step.start = g_rand_int_range(random, 0, SECONDS - 1);
    step.end = g_rand_int_range(random, (gint32)step.start + 1, SECONDS);
    step.nodes = g_rand_int_range(random, 1, NODES + 1);
    step.tasks = step.nodes + g_rand_int_range(random, 0, 6);
    step.total_bytes = 0;
    step.smallest_bytes = G_MAXINT64;
    for (gint64 task = 0; task < step.tasks; task++) {
        gint64 node = task < step.nodes ? task : g_rand_int_range(random, 0, (gint32)step.nodes);
        gint64 bytes = g_rand_int_range(random, 1, 100) * MIB;
        step.total_bytes += bytes;
        step.largest_bytes = MAX(step.largest_bytes, bytes);
        step.smallest_bytes = MIN(step.smallest_bytes, bytes);
        for (gint64 second = step.start; second < step.end; second++)
            truth->held[second][node] += bytes;
    }
    if (g_rand_boolean(random))
        step.smallest_bytes = UNKNOWN;
    if (g_rand_int_range(random, 0, 20) == 0)
        step.total_bytes = UNKNOWN;
    assert_true(slurm_run_add_step(run, &step, NULL));
}

static void check_bounds(const slurm_run *run, const timeline *truth)
{
    gint64 peak = 0;
    gint64 busiest = 0;
    for (int second = 0; second < SECONDS; second++) {
        gint64 total = 0;
        for (int node = 0; node < NODES; node++) {
            total += truth->held[second][node];
            busiest = MAX(busiest, truth->held[second][node]);
        }
        peak = MAX(peak, total);
    }
    gboolean has_totals = TRUE;
    for (guint i = 0; i < run->steps->len; i++)
        has_totals &= slurm_run_step(run, i)->total_bytes != UNKNOWN;
    assert_in_range(peak, run->job.peak_low_bytes, run->job.peak_bytes);
    assert_in_range(run->job.node_peak_bytes, busiest, run->job.peak_bytes);
    assert_true(run->job.need_bytes >= busiest * NODES);
    if (has_totals)
        assert_int_equal(run->job.peak_bytes, peak);
}

TEST(the_truth_lies_within_the_bounds)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(slurm_run) run = slurm_run_new();
    for (int trial = 0; trial < 5000; trial++) {
        timeline truth = {0};
        slurm_run_reset(run);
        run->job.nodes = NODES;
        run->job.request.scope = SCOPE_NODE;
        for (int steps = g_rand_int_range(random, 1, 25); steps > 0; steps--)
            add_random_step(run, &truth, random);
        slurm_peak_derive(run);
        check_bounds(run, &truth);
    }
}

/* One node of 4 CPUs and 4000 MiB, with one task of 600 MiB on one of them. */
static slurm_run *one_step_job(request_scope scope, gint64 asked_mib, gint64 step_limit_mib)
{
    slurm_run *run = slurm_run_new();
    run->job.state = STATE_COMPLETED;
    run->job.cores = 4;
    run->job.nodes = 1;
    run->request = (slurm_request){4000 * MIB, asked_mib * MIB, scope, 4, ""};
    slurm_step step = slurm_step_unknown;
    step.tasks = step.nodes = step.cpus = 1;
    step.largest_bytes = 600 * MIB;
    step.limit_bytes = step_limit_mib * MIB;
    assert_true(slurm_run_add_step(run, &step, NULL));
    return run;
}

TEST(the_need_leaves_each_step_its_memory)
{
    static const struct {
        request_scope asked_for, scope;
        gint64 asked_mib, step_limit_mib, need_mib;
    } cases[] = {
        {SCOPE_CORE, SCOPE_CORE, 1000, 1000, 2400}, /* the step has one CPU's share */
        {SCOPE_NODE, SCOPE_NODE, 4000, 4000, 600},
        {SCOPE_NODE, SCOPE_NODE, 4000, 3000, 3000}, /* srun --mem=3000 must still start */
        {SCOPE_JOB, SCOPE_CORE, 4000, 1000, 2400},  /* the step's limit shows the form */
        {SCOPE_JOB, SCOPE_NODE, 4000, 4000, 600},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(slurm_run) run =
            one_step_job(cases[i].asked_for, cases[i].asked_mib, cases[i].step_limit_mib);
        slurm_request_derive(run);
        slurm_peak_derive(run);
        assert_int_equal(run->job.request.scope, cases[i].scope);
        assert_int_equal(run->job.need_bytes, cases[i].need_mib * MIB);
    }
}

TEST(sigkill_is_a_memory_kill_only_above_the_limit)
{
    static const struct {
        job_state step_state;
        gint64 limit_mib;
        job_state job_state;
    } cases[] = {
        {STATE_CANCELLED, 500, STATE_OUT_OF_MEMORY}, {STATE_CANCELLED, 700, STATE_COMPLETED},
        {STATE_FAILED, 500, STATE_OUT_OF_MEMORY},    {STATE_FAILED, 700, STATE_COMPLETED},
        {STATE_TIMEOUT, 500, STATE_COMPLETED},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(slurm_run) run = one_step_job(SCOPE_NODE, 4000, cases[i].limit_mib);
        slurm_run_step(run, 0)->state = cases[i].step_state;
        slurm_run_step(run, 0)->sigkilled = TRUE;
        slurm_request_derive(run);
        slurm_peak_derive(run);
        assert_int_equal(run->job.state, cases[i].job_state);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_truth_lies_within_the_bounds),
        cmocka_unit_test(the_need_leaves_each_step_its_memory),
        cmocka_unit_test(sigkill_is_a_memory_kill_only_above_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
