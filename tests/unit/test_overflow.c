/* More workloads than a summary holds. */
#include "advice_fixture.h"

#include "analysis/overflow.h"

#define WORKLOADS 1500
#define KILLED_EVERY 100

static const char *name_of(int number)
{
    const char *letters = "ghijklmnopqrstuvwxyz";
    char name[] = {'w', '_', letters[number % 20], letters[number / 20 % 20], letters[number / 400],
                   0};
    return g_intern_string(name);
}

/* Each workload's three runs are far apart, and the middle one is the largest. */
static GArray *many_workloads(void)
{
    GArray *history = history_new();
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < WORKLOADS; i++) {
            gint64 peak_bytes = round == 1 ? (i * 7 % WORKLOADS + 1) * 9 * MIB : MIB;
            job_record job = fixture_job(name_of(i), 16 * GIB + i * MIB, peak_bytes);
            job.user = i % 3 ? "alice" : "bob";
            if (round == 1 && i % KILLED_EVERY == 0)
                job.state = STATE_OUT_OF_MEMORY;
            history_add(history, job, 1);
        }
    }
    return history;
}

static summary *fold(const site_config *config, const GArray *history, guint limit, gboolean back)
{
    summary *totals = summary_new(config, &query_everything, SUMMARY_WORKLOADS);
    summary_set_limit(totals, limit);
    for (guint i = 0; i < history->len; i++) {
        job_record job = g_array_index(history, job_record, back ? history->len - 1 - i : i);
        assert_true(summary_add(&job, totals, NULL));
    }
    return totals;
}

static char *describe(const workload_report *workload)
{
    return g_strdup_printf("%s %s %d %s %s %g", workload->newest->user, workload->name,
                           (int)workload->usage.jobs, workload->directive, workload->reason,
                           gib_hours(workload->saving));
}

static gboolean collect(const workload_report *workload, void *lines, GError **error)
{
    (void)error;
    assert_true(g_hash_table_add(lines, describe(workload)));
    return TRUE;
}

static GHashTable *streamed(const site_config *config, const GArray *history, guint limit)
{
    GHashTable *lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(summary) totals = fold(config, history, limit, FALSE);
    assert_true(summary_stream(totals, collect, lines, NULL));
    return lines;
}

TEST(a_stream_has_every_workload_whatever_the_limit)
{
    g_autoptr(site_config) config = config_new();
    g_autoptr(GArray) history = many_workloads();
    g_autoptr(GHashTable) whole = streamed(config, history, WORKLOADS);
    assert_int_equal(g_hash_table_size(whole), WORKLOADS);
    /* The smallest overflows its bins too. */
    for (guint limit = 7; limit < WORKLOADS; limit *= 14) {
        g_autoptr(GHashTable) lines = streamed(config, history, limit);
        assert_int_equal(g_hash_table_size(lines), WORKLOADS);
        GHashTableIter each;
        g_hash_table_iter_init(&each, lines);
        for (gpointer line; g_hash_table_iter_next(&each, &line, NULL);)
            assert_true(g_hash_table_contains(whole, line));
    }
}

static void check_shortlist(const user_report *whole, const user_report *brief, guint room)
{
    guint listed = 0;
    usage_totals usage = {0};
    for (guint i = 0, spare = room; i < whole->workloads->len; i++) {
        const workload_report *workload = whole->workloads->pdata[i];
        if (workload->usage.killed_jobs == 0 && spare == 0)
            continue;
        spare -= workload->usage.killed_jobs == 0;
        g_autofree char *expected = describe(workload);
        g_autofree char *found = describe(brief->workloads->pdata[listed++]);
        assert_string_equal(found, expected);
        usage_merge(&usage, &workload->usage);
    }
    assert_int_equal(brief->workloads->len, listed + 1);
    const workload_report *others = brief->workloads->pdata[listed];
    assert_string_equal(others->name, OTHER_WORKLOADS);
    assert_int_equal(others->verdict, ADVICE_NONE);
    assert_int_equal(others->usage.killed_jobs, 0);
    assert_int_equal(usage.jobs + others->usage.jobs, whole->usage.jobs);
    assert_true(usage.requested + others->usage.requested == whole->usage.requested);
}

TEST(a_report_lists_the_first_workloads_and_every_kill_in_either_order)
{
    g_autoptr(site_config) config = config_new();
    g_autoptr(GArray) history = many_workloads();
    g_autoptr(summary) all = fold(config, history, WORKLOADS, FALSE);
    g_autoptr(site_report) whole = summary_finish(all, NULL);
    for (int back = FALSE; back <= TRUE; back++) {
        g_autoptr(summary) some = fold(config, history, 60, back);
        g_autoptr(site_report) brief = summary_finish(some, NULL);
        assert_int_equal(brief->usage.killed_jobs, WORKLOADS / KILLED_EVERY);
        for (guint i = 0; i < 2; i++)
            check_shortlist(whole->users->pdata[i], brief->users->pdata[i], 30);
    }
}

static gboolean check_same(job_record *job, void *data, GError **error)
{
    (void)error;
    job_record *expected = data;
    assert_string_equal(job->comment, expected->comment);
    assert_string_equal(job->request.name, "h_vmem");
    assert_string_equal(job->qos, "");
    assert_int_equal(job->requested_bytes, SIZE_LIMIT_BYTES);
    assert_int_equal(job->array_id, G_MAXINT64);
    assert_int_equal(job->gpus, UNKNOWN);
    assert_int_equal(job->state, STATE_COMPLETED);
    assert_int_equal(job->raw_id, expected->raw_id++);
    return TRUE;
}

static gboolean flush_nothing(void *data G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return TRUE;
}

TEST(jobs_come_back_from_the_file_as_they_were)
{
    g_autofree char *comment = g_strnfill(9000, '\xff');
    job_record job = fixture_job("align", SIZE_LIMIT_BYTES, 1);
    job.comment = comment;
    job.request.name = "h_vmem";
    job.array_id = G_MAXINT64;
    g_autoptr(job_overflow) overflow = overflow_new();
    for (job.raw_id = 0; job.raw_id < 301; job.raw_id++)
        assert_true(overflow_add(overflow, 255, &job, NULL));
    job.raw_id = 0;
    assert_true(overflow_drain(overflow, check_same, flush_nothing, &job, NULL));
    assert_true(overflow_is_empty(overflow));
    assert_int_equal(job.raw_id, 301);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stream_has_every_workload_whatever_the_limit),
        cmocka_unit_test(a_report_lists_the_first_workloads_and_every_kill_in_either_order),
        cmocka_unit_test(jobs_come_back_from_the_file_as_they_were),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
