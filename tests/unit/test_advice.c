#include "advice_fixture.h"

#define ASKED (64 * GIB)
#define PEAK (12 * GIB + 400 * MIB)

static void expect(const site_config *config, const GArray *history, advice_verdict verdict,
                   const char *directive, const char *reason)
{
    g_autoptr(site_report) report = history_report(config, history);
    const workload_report *workload = only_workload(report);
    assert_contains(workload->reason, reason);
    assert_string_equal(advice_verdict_words[workload->verdict], advice_verdict_words[verdict]);
    assert_string_equal(workload->directive, directive);
}

static GArray *history_of(job_record job, int copies)
{
    GArray *history = history_new();
    history_add(history, job, copies);
    return history;
}

static job_record killed_job(gint64 requested_bytes)
{
    job_record job = fixture_job("align", requested_bytes, GIB);
    job.state = STATE_OUT_OF_MEMORY;
    return job;
}

TEST(a_cut_follows_the_evidence)
{
    g_autoptr(GArray) history = history_of(fixture_job("align", ASKED, PEAK), 4);
    expect(NULL, history, ADVICE_LOWER, "--mem-per-cpu=8G",
           "stops at half until 5 runs have finished, when 3.5G a core may do");
    history_add(history, fixture_job("align", ASKED, GIB), 384);
    expect(NULL, history, ADVICE_LOWER, "--mem-per-cpu=3584M",
           "would have fitted in all 388 runs; the largest used 3.1G a core");
    history_add(history, fixture_job("align", 14 * GIB, PEAK), 1);
    expect(NULL, history, ADVICE_KEEP, "", "fitted in all 389 runs");
}

TEST(a_kill_raises_the_request_and_bars_a_cut)
{
    g_autoptr(GArray) history = history_of(fixture_job("align", 16 * GIB, GIB), 20);
    history_add(history, killed_job(16 * GIB), 2);
    expect(NULL, history, ADVICE_RAISE, "--mem-per-cpu=6G", "twice in 22 runs with 4G a core");
    history_add(history, fixture_job("align", ASKED, GIB), 50);
    expect(NULL, history, ADVICE_KEEP, "", "with a smaller request");
    history_add(history, fixture_job("align", 8 * GIB, GIB), 1);
    expect(NULL, history, ADVICE_RAISE, "--mem-per-cpu=6G", "ran out of memory");
}

TEST(only_a_lower_bound_proves_an_overrun)
{
    job_record job = fixture_job("align", 8 * GIB, PEAK);
    g_autoptr(GArray) sure = history_of(job, 5);
    expect(NULL, sure, ADVICE_RAISE, "--mem-per-cpu=3584M", "more than it asks for");
    job.peak_low_bytes = 4 * GIB;
    g_autoptr(GArray) unsure = history_of(job, 5);
    expect(NULL, unsure, ADVICE_KEEP, "", "no memory to spare");
}

TEST(the_busiest_node_is_covered)
{
    job_record job = fixture_job("align", ASKED, PEAK);
    job.nodes = 4;
    job.request.scope = SCOPE_NODE;
    job.need_bytes = 4 * (10 * GIB);
    g_autoptr(GArray) history = history_of(job, 20);
    expect(NULL, history, ADVICE_LOWER, "--mem=12G", "needed at most 10G a node");
}

TEST(weak_records_earn_no_cut)
{
    static const struct {
        const char *name;
        job_state state;
        peak_quality quality;
        gint64 peak_bytes;
        memory_kind limited;
        const char *reason;
    } cases[] = {
        {"align", STATE_COMPLETED, PEAK_PARTIAL, GIB, MEMORY_UNKNOWN, "fully measured"},
        {"align", STATE_COMPLETED, PEAK_UNMEASURED, UNKNOWN, MEMORY_UNKNOWN, "fully measured"},
        {"align", STATE_COMPLETED, PEAK_SUSPECT, GIB, MEMORY_UNKNOWN, "wrongly"},
        {"align", STATE_FAILED, PEAK_MEASURED, GIB, MEMORY_UNKNOWN, "reached its end"},
        {"align", STATE_CANCELLED, PEAK_MEASURED, GIB, MEMORY_UNKNOWN, "reached its end"},
        {"align", STATE_COMPLETED, PEAK_MEASURED, GIB, MEMORY_VIRTUAL, "address space"},
        {"align", STATE_RUNNING, PEAK_MEASURED, GIB, MEMORY_UNKNOWN, "still running"},
        {"wrap", STATE_COMPLETED, PEAK_MEASURED, GIB, MEMORY_UNKNOWN, "unrelated jobs"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        job_record job = fixture_job(cases[i].name, ASKED, cases[i].peak_bytes);
        job.state = cases[i].state;
        job.quality = cases[i].quality;
        job.request.kind = cases[i].limited;
        g_autoptr(GArray) history = history_of(job, 50);
        expect(NULL, history, ADVICE_NONE, "", cases[i].reason);
        g_autoptr(site_report) report = history_report(NULL, history);
        assert_string_equal(first_user(report)->start_text, "");
    }
}

TEST(missed_runs_matter_by_their_length)
{
    g_autoptr(GArray) history = history_of(fixture_job("align", ASKED, PEAK), 10);
    job_record missed = fixture_job("align", ASKED, UNKNOWN);
    missed.elapsed_s = 5;
    history_add(history, missed, 30);
    expect(NULL, history, ADVICE_LOWER, "--mem-per-cpu=3584M", "all 10 measured runs");
    missed.elapsed_s = DAY_S;
    history_add(history, missed, 1);
    expect(NULL, history, ADVICE_NONE, "", "most of its run time");
}

TEST(a_virtual_size_gets_no_headroom_but_a_resident_one_does)
{
    job_record job = fixture_job("align", ASKED, 32 * GIB - MIB);
    job.scheduler = SCHEDULER_GRIDENGINE;
    job.request = (request_form){SCOPE_CORE, 4, "mem_per_core", MEMORY_RESIDENT};
    job.peak_kind = MEMORY_VIRTUAL;
    g_autoptr(GArray) alone = history_of(job, 1);
    expect(NULL, alone, ADVICE_LOWER, "-l mem_per_core=8G", "of virtual memory");
    job.resident_bytes = 31 * GIB;
    g_autoptr(GArray) both = history_of(job, 20);
    expect(NULL, both, ADVICE_LOWER, "-l mem_per_core=9G", "all 20 runs");

    job.resident_bytes = UNKNOWN;
    job.requested_bytes = 8 * GIB;
    g_autoptr(GArray) above = history_of(job, 20);
    expect(NULL, above, ADVICE_NONE, "", "only a virtual size");
}

TEST(a_job_without_a_request_is_told_what_would_hold_it)
{
    g_autoptr(GArray) history = history_of(fixture_job("align", UNKNOWN, PEAK), 20);
    expect(NULL, history, ADVICE_NONE, "", "--mem-per-cpu=3584M would have held all 20 runs");
}

TEST(a_request_of_unknown_form_is_to_be_replaced)
{
    job_record job = fixture_job("align", ASKED, PEAK);
    job.request.scope = SCOPE_UNKNOWN;
    g_autoptr(GArray) history = history_of(job, 5);
    expect(NULL, history, ADVICE_LOWER, "--mem-per-cpu=3584M", "replaces any --mem");
}

TEST(a_cut_respects_the_site)
{
    g_autoptr(site_config) config = config_new();
    g_autoptr(GArray) history = history_of(fixture_job("align", ASKED, PEAK), 20);
    config->defaults.step_bytes = GIB;
    expect(config, history, ADVICE_LOWER, "--mem-per-cpu=4G", "would have fitted");
    config->defaults.step_bytes = 100 * MIB;
    expect(config, history, ADVICE_LOWER, "--mem-per-cpu=3600M", "would have fitted");
    config->defaults.default_per_core_bytes = 5000 * MIB;
    expect(config, history, ADVICE_LOWER, "--mem-per-cpu=5000M", "site's default");
    config->defaults.default_per_core_bytes = 16 * GIB;
    expect(config, history, ADVICE_KEEP, "", "site's default");
    config->defaults.whole_nodes = TRUE;
    expect(config, history, ADVICE_KEEP, "", "whole nodes");
}

TEST(a_raise_respects_the_site)
{
    g_autoptr(site_config) config = config_new();
    g_autoptr(GArray) history = history_of(killed_job(16 * GIB), 1);
    config->defaults.max_per_core_bytes = 5 * GIB;
    expect(config, history, ADVICE_RAISE, "--mem-per-cpu=5G", "ran out of memory once");
    config->defaults.max_per_core_bytes = 4 * GIB;
    expect(config, history, ADVICE_RAISE, "--mem-per-cpu=6G", "so this takes 6 cores");
    config->defaults.max_per_core_bytes = UNKNOWN;
    config->defaults.node_bytes = 18 * GIB;
    expect(config, history, ADVICE_RAISE, "--mem-per-cpu=4608M", "ran out of memory once");
    config->defaults.node_bytes = 16 * GIB;
    expect(config, history, ADVICE_NONE, "", "nodes here have 16G");

    job_record loosely_bounded = killed_job(16 * GIB);
    loosely_bounded.need_bytes = 200 * GIB;
    history_add(history, loosely_bounded, 1);
    config->defaults.node_bytes = 64 * GIB;
    expect(config, history, ADVICE_RAISE, "--mem-per-cpu=16G", "ran out of memory twice");
}

TEST(advice_looks_back_further_than_the_totals)
{
    g_autoptr(site_config) config = config_new();
    g_autoptr(GArray) history = history_new();
    job_record elsewhere = killed_job(ASKED);
    elsewhere.partition = "short";
    history_add(history, elsewhere, 1);
    job_record job = fixture_job("align", ASKED, PEAK);
    job.partition = "long";
    job.elapsed_s = DAY_S - 60;
    history_add(history, job, 40);

    job_query week = query_everything;
    week.partition = "long";
    for (gint64 day = 29; day <= 31; day += 2) {
        week.until = FIXTURE_START + day * DAY_S;
        week.since = week.until - 7 * DAY_S;
        g_autoptr(site_report) report = history_report_for(config, history, &week);
        assert_int_equal(report->usage.jobs, 7);
        assert_int_equal(only_workload(report)->verdict, day < 30 ? ADVICE_RAISE : ADVICE_LOWER);
    }
}

TEST(new_jobs_are_told_where_to_start)
{
    g_autoptr(GArray) history = history_of(fixture_job("align", 24 * GIB, 12 * GIB), 9);
    g_autoptr(site_report) modest = history_report(NULL, history);
    assert_string_equal(first_user(modest)->start_text, "");
    history_add(history, fixture_job("merge", 36 * GIB, GIB), 1);
    g_autoptr(site_report) few = history_report(NULL, history);
    assert_contains(first_user(few)->start_text,
                    "give 36G or more, try a quarter less: your largest recent job needed 12G");
    history_add(history, fixture_job("sort", 24 * GIB, GIB), 1);
    g_autoptr(site_report) enough = history_report(NULL, history);
    assert_contains(first_user(enough)->start_text,
                    "ask 18G where you would ask 24G, and a quarter less for 36G or more");
    assert_contains(first_user(enough)->start_text, "used over 50%");
}

TEST(a_kill_is_never_passed_off_as_a_peak)
{
    g_autoptr(GArray) history = history_of(fixture_job("align", 4 * GIB, GIB), 3);
    job_record killed = fixture_job("sort", 32 * GIB, 30 * GIB);
    killed.state = STATE_OUT_OF_MEMORY;
    history_add(history, killed, 1);
    history_add(history, fixture_job("long", 4 * GIB, GIB), 10);
    g_autoptr(site_report) report = history_report(NULL, history);
    assert_string_equal(first_user(report)->start_text, "");

    killed.requested_bytes = UNKNOWN;
    g_autoptr(GArray) unasked = history_of(killed, 1);
    g_autoptr(site_report) other = history_report(NULL, unasked);
    assert_contains(only_workload(other)->reason, "ran out once; ask for more than 7.5G a core");
}

TEST(uneven_nodes_do_not_make_headroom_look_cheap)
{
    gint64 advised[2] = {0, 1};
    for (int uneven = FALSE; uneven <= TRUE; uneven++) {
        g_autoptr(GArray) history = history_of(fixture_job("steady", 64 * GIB, 2 * GIB), 6);
        job_record wide = fixture_job("wide", 700 * GIB, 40 * GIB);
        wide.need_bytes = uneven ? 640 * GIB : UNKNOWN;
        history_add(history, wide, 6);
        g_autoptr(site_report) report = history_report(NULL, history);
        for (guint i = 0; i < 2; i++) {
            const workload_report *workload = first_user(report)->workloads->pdata[i];
            if (strcmp(workload->name, "steady") == 0)
                advised[uneven] = workload->advised_bytes;
        }
    }
    assert_int_equal(advised[TRUE], advised[FALSE]);
}

TEST(a_saving_is_within_what_the_runs_held)
{
    g_autoptr(GArray) history = history_of(fixture_job("align", 4 * GIB, GIB), 20);
    history_add(history, fixture_job("align", 64 * GIB, GIB), 1);
    g_autoptr(site_report) report = history_report(NULL, history);
    const workload_report *workload = only_workload(report);
    assert_int_equal(workload->verdict, ADVICE_LOWER);
    assert_true(workload->saving ==
                (byte_seconds)(144 * GIB - 21 * workload->advised_bytes) * HOUR_S);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cut_follows_the_evidence),
        cmocka_unit_test(a_kill_raises_the_request_and_bars_a_cut),
        cmocka_unit_test(only_a_lower_bound_proves_an_overrun),
        cmocka_unit_test(the_busiest_node_is_covered),
        cmocka_unit_test(weak_records_earn_no_cut),
        cmocka_unit_test(missed_runs_matter_by_their_length),
        cmocka_unit_test(a_virtual_size_gets_no_headroom_but_a_resident_one_does),
        cmocka_unit_test(a_job_without_a_request_is_told_what_would_hold_it),
        cmocka_unit_test(a_request_of_unknown_form_is_to_be_replaced),
        cmocka_unit_test(a_cut_respects_the_site),
        cmocka_unit_test(a_raise_respects_the_site),
        cmocka_unit_test(advice_looks_back_further_than_the_totals),
        cmocka_unit_test(new_jobs_are_told_where_to_start),
        cmocka_unit_test(a_kill_is_never_passed_off_as_a_peak),
        cmocka_unit_test(uneven_nodes_do_not_make_headroom_look_cheap),
        cmocka_unit_test(a_saving_is_within_what_the_runs_held),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
