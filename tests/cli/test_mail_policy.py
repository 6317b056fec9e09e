"""Who is mailed, and when."""

import collections
import itertools
import shlex

import pytest
from mail_site import DAY, Site, night


@pytest.fixture
def site(memreport, tmp_path):
    return Site(memreport, tmp_path)


def test_a_season_of_nights(site):
    """Every night for ten weeks, but for an outage of nine."""
    heard = collections.defaultdict(dict)
    kill = None
    for day in range(70):
        site.add("stubborn", "align", day, runs=2)
        site.add("fixer", "fold", day, asked=64 if day < 3 else 10, runs=2)
        site.add("frugal", "qc", day, asked=9, runs=1)
        if day == 0:
            site.add("gone", "once", day)
        if day == 16:
            kill = site.kill("unlucky", "assemble", day)
        if not 16 <= day <= 24:
            for mail in site.run(day):
                heard[mail.to][day] = mail
            assert site.done.stdout == site.done.stderr == ""

    assert {user: list(days) for user, days in heard.items()} == {
        "stubborn": [0, 14, 42],
        "fixer": [0, 7],
        "gone": [0],
        "unlucky": [25],
    }
    assert "Thank you" in heard["fixer"][7].subject
    assert "fold now asks for 2.5G a core instead of 16G" in heard["fixer"][7].prose
    assert "The request is the same as on 5 Jan 2026" in heard["stubborn"][14].prose
    assert f"job {kill} on 20 Jan 2026" in heard["unlucky"][25].prose
    assert len(site.digests) == 61


def test_a_kill_waits_for_the_gap_and_is_told_once(site):
    site.add("ann", "align", 0)
    assert site.mailed(0) == ["ann"]
    site.kill("ann", "assemble", 1)
    heard = {day: site.run(day) for day in range(1, 17)}
    assert [day for day in heard if heard[day]] == [7]
    assert heard[7][0].subject == "assemble ran out of memory: try --mem-per-cpu=3G"


def test_the_gap_allows_for_a_cron_that_is_early(site):
    site.kill("ann", "assemble", 0)
    assert site.mailed(0) == ["ann"]
    site.kill("ann", "assemble", 5)
    assert site.mailed(6.9) == []
    assert site.mailed(7 - 3700 / DAY) == ["ann"]


def test_a_late_record_of_a_kill_is_told(site):
    site.add("ann", "align", 0)
    assert site.mailed(0) == ["ann"]
    assert site.mailed(8) == []
    late = site.kill("ann", "assemble", -1)
    (mail,) = site.run(9)
    assert f"job {late} " in mail.prose
    assert site.mailed(16) == []


def test_kills_from_before_the_first_run_are_not_news(site):
    site.kill("ann", "assemble", -10)
    site.add("ann", "qc", 0, asked=9)
    assert site.mailed(0) == []


@pytest.mark.parametrize("cores", [4, 8])
def test_a_kill_that_the_user_has_mended_is_not_told(site, cores):
    site.kill("ann", "assemble", -1)
    site.add("ann", "assemble", 0, asked=16, peak=14, cores=cores)
    assert site.mailed(0) == []


def test_an_unrelated_job_of_a_catch_all_name_mends_no_kill(site):
    kill = site.kill("ann", "wrap", -1)
    site.add("ann", "wrap", 0, asked=16, peak=14)
    (mail,) = site.run(0)
    assert f"job {kill} " in mail.prose
    site.add("ann", "wrap", 6, asked=32, peak=30)
    assert site.mailed(7) == []


def test_a_larger_step_of_the_same_pipeline_mends_no_kill(site):
    for day in [-2, -1]:
        kill = site.kill("ann", "step1", day)
        site.add("ann", "step2", day + 0.5, asked=16, peak=14, cores=8)
    (mail,) = site.run(0)
    assert str(kill) in mail.prose and "--mem-per-cpu=3G" in mail.subject


def test_mending_a_told_kill_earns_one_thank_you(site):
    site.kill("ann", "assemble", 0)
    assert site.mailed(0) == ["ann"]
    site.add("ann", "assemble", 2, asked=12, peak=10)
    (mail,) = site.run(7)
    assert (
        "now asks for 3G a core instead of 2G a core, and its newest run had enough" in mail.prose
    )
    site.add("ann", "assemble", 13, asked=12, peak=10)
    assert site.mailed(14) == []


@pytest.mark.parametrize("state", ["CANCELLED", "FAILED"])
def test_a_run_that_stopped_early_is_not_said_to_have_had_enough(site, state):
    site.kill("ann", "assemble", 0)
    assert site.mailed(0) == ["ann"]
    site.add("ann", "assemble", 2, asked=12, peak=1, runs=1, state=state)
    assert site.mailed(7) == []


def test_an_old_file_is_mailed_about_once(site):
    site.add("ann", "align", -300)
    whole_file = ["--input", site.folder / "jobs.csv"]
    assert site.mailed(0, *whole_file) == ["ann"]
    assert site.mailed(130, *whole_file) == []
    site.add("ann", "align", 131)
    assert site.mailed(131, *whole_file) == ["ann"]


def test_a_rehearsal_says_why_unused_memory_earns_no_mail(site):
    site.add("ann", "wrap", 0)
    site.add("bob", "align", 0, peak=None)
    site.add("cat", "align", 0, hours=0.1)
    site.add("dan", "align", 0, asked=9)
    assert site.rehearse(0)[0] == {
        "ann": "skip: no safe cut; their own report says why",
        "bob": "skip: no job has both a request and a trustworthy peak",
        "cat": "skip: only harmless waste, such as in short jobs or within a fair share",
        "dan": "skip: no request to cut",
    }


def test_advice_that_killed_a_job_earns_no_thanks(site):
    site.add("ann", "align", 0, peak=6)
    assert site.mailed(0) == ["ann"]
    site.kill("ann", "align", 2)
    (mail,) = site.run(7)
    assert "ran out of memory" in mail.subject and "Thank" not in mail.text


@pytest.mark.parametrize(("asked", "heard"), [(16, {7: "Thank"}), (32, {14: "align"})])
def test_advice_rounded_up_is_a_fix_and_half_of_it_is_not(site, asked, heard):
    site.add("ann", "align", 0)
    site.run(0)
    subjects = {}
    for day in [7, 14, 21]:
        site.add("ann", "align", day, asked=asked)
        for mail in site.run(day):
            subjects[day] = mail.subject.split()[0]
    assert subjects == heard


def test_a_fix_that_is_undone_is_news_again(site):
    site.add("ann", "align", 0)
    site.run(0)
    site.add("ann", "align", 6, asked=10)
    assert "Thank you" in site.run(7)[0].subject
    site.add("ann", "align", 13)
    assert site.mailed(14) == []
    site.add("ann", "align", 20)
    assert "from 2.5G a core to 16G a core" in site.run(21)[0].prose


def test_a_request_that_goes_up_and_down_is_raised_less_and_less(site):
    raised = []
    for week in range(18):
        site.add("ann", "align", 7 * week, asked=10 if week % 2 else 64)
        raised += [week for mail in site.run(7 * week) if "needs less" in mail.subject]
    assert raised == [0, 4, 10]


def test_jobs_queued_before_a_message_do_not_repeat_it(site):
    site.add("ann", "align", 0)
    site.run(0)
    site.add("ann", "align", 20, submit=night(-1))
    assert site.mailed(20) == []


GPU_NODE = {"node_memory": "256G", "node_cores": 64, "node_gpus": 4}


@pytest.mark.parametrize(
    ("limits", "job", "mailed"),
    [
        ({}, {}, True),
        ({"default_mem_per_core": "16G"}, {}, False),
        ({"default_mem_per_core": "8G"}, {}, True),
        ({"node_memory": "1T", "node_cores": 64}, {}, False),
        ({"node_memory": "256G", "node_cores": 64}, {}, True),
        ({"node_memory": "64G", "node_cores": 4}, {}, False),
        ({"whole_nodes": True}, {}, False),
        ({}, {"request_scope": "whole_node"}, False),
        (GPU_NODE, {"gpus": 1}, False),
        (GPU_NODE, {"gpus": 1, "asked": 128}, True),
        ({}, {"gpus": 1}, False),
        ({}, {"hours": 0.15, "runs": 200}, False),
        ({}, {"hours": 0.2, "runs": 200}, True),
        ({}, {"request_unscheduled": "true"}, False),
        ({}, {"peak": None}, False),
        ({}, {"asked": 12}, False),
    ],
)
def test_only_harmful_waste_is_mailed(site, limits, job, mailed):
    site.config["partitions"] = {"cpu": limits}
    site.add("ann", "align", 0, **job)
    assert site.mailed(0) == ["ann"] * mailed


@pytest.mark.parametrize(
    "exclude", [{"users": "a*"}, {"accounts": "vip"}, {"partitions": ["own"]}, {"qos": "debug"}]
)
def test_exclusions(site, exclude):
    site.mail["exclude"] = exclude
    special = {"account": "vip", "partition": "own", "qos": "debug"}
    site.add("ann", "align", 0, **special)
    site.kill("ann", "assemble", 0, **special)
    site.add("bob", "align", 0)
    assert site.mailed(0) == ["bob"]
    assert "Excluded (1): ann" in site.digest


def test_an_excluded_job_still_counts_as_evidence(site):
    site.mail["exclude"] = {"partitions": "own"}
    site.add("ann", "align", -1, peak=30, runs=1, partition="own")
    site.add("ann", "align", 0)
    (mail,) = site.run(0)
    assert "asked for 16G a core, used 7.5G" in mail.prose


@pytest.mark.parametrize(("gap", "days"), [(1, [0, 1, 2, 3, 8]), (7, [0, 7])])
def test_a_report_for_every_active_user(site, gap, days):
    site.mail |= {"send_to": "everyone", "gap_days": gap}
    for day in days[:1] + [1, 2, 3, 8]:
        site.add("ann", "qc", day, asked=9)
    heard = {day: site.run(day) for day in range(12)}
    assert [day for day in heard if heard[day]] == days
    assert heard[0][0].subject == "Your jobs used 89% of the memory they asked for"
    assert "== qc (6 jobs, 4 cores) ==" in heard[0][0].text


def test_the_cap_takes_the_largest_cases_first(site):
    site.mail["max_messages"] = 2
    for user, hours in [("ann", 2), ("bob", 8), ("cat", 4), ("dan", 3)]:
        site.add(user, "align", 0, hours=hours)
    site.kill("eve", "assemble", 0)
    assert site.mailed(0) == ["eve", "bob"]
    assert "Left for the next run (3): cat, dan, ann" in site.digest
    assert site.mailed(1) == ["cat", "dan"]
    assert site.mailed(2) == ["ann"]


def test_kills_come_first_and_three_workloads_at_most(site):
    for name, hours in [("small", 2), ("large", 8), ("medium", 4)]:
        site.add("ann", name, 0, hours=hours)
    site.kill("ann", "assemble", 0)
    (mail,) = site.run(0)
    headings = [line.split()[1] for line in mail.text.splitlines() if line.startswith("==")]
    assert headings == ["assemble", "large", "medium"]


def test_every_killed_workload_is_accounted_for(site):
    names = ["".join(pair) + "step" for pair in itertools.product("ghjk", "mnpq")]
    for name in names:
        site.kill("ann", name, 0)
    (mail,) = site.run(0)
    assert sum(name in mail.text for name in names) == 13
    assert "So did 3 more workloads; the command below lists them" in mail.prose
    (command,) = [line for line in mail.text.splitlines() if "--user ann" in line]
    report = site.memreport(*shlex.split(command)[1:]).stdout
    assert all(name in report for name in names)
    assert site.mailed(7) == []


def test_sizes_are_in_the_form_that_the_user_types(site):
    site.add("ann", "align", 0, request_scope="node")
    (mail,) = site.run(0)
    assert "asked for 64G, used 8G" in mail.prose and "--mem=" in mail.subject


def test_the_digest_tells_of_the_site(site):
    site.add("ann", "align", 0)
    site.kill("bob", "assemble", 0)
    site.add("cat", "qc", -3, asked=9, cluster="west")
    site.add("dan", "qc", 0, peak=None, cluster="north")
    site.run(0)
    for part in [
        "west has gone quiet: its last job ended on 1 Jan 2026 14:00",
        "north has stopped measuring: 0 of its last 6 jobs",
        "4 users on east, north and west",
        "ann: 1,344 GiB-hours; 12% used",
        "KILLED FOR MEMORY (1) - bob: 1 of 1",
        "MAILED (2) - bob <bob@example.org>: assemble ran out",
        "Nothing to say (2)",
    ]:
        assert part in site.digest
    assert "east has" not in site.digest
    site.run(0.01)
    assert len(site.digests) == 1
