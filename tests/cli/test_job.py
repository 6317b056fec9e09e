"""memreport job and memreport check, on saved records."""

import re

import pytest


@pytest.fixture
def case(data):
    return lambda name: data / "cases" / name / "sacct.txt"


def flat(done):
    return " ".join(done.stdout.split())


def test_a_job_shows_its_bounds_steps_and_seff(memreport, data):
    done = memreport("job", "1021", "--input", data / "slurm-22.05" / "sacct.psv")
    assert re.search(r"Peak +between 301.3 MiB and 395 MiB resident", done.stdout)
    assert re.search(r"^STEP .*LARGEST +TOTAL", done.stdout, re.M)
    assert "Beside seff" in done.stdout
    assert max(map(len, done.stdout.splitlines())) <= 80


@pytest.mark.parametrize("piped", [False, True])
def test_a_small_run_is_not_cut_after_a_sibling_was_killed(memreport, case, piped):
    path = case("oom-with-low-peak")
    source = "-" if piped else path
    [job] = memreport.json("job", "410700", "--input", source, stdin=path.read_bytes())
    assert job["efficiency"] == pytest.approx(0.188, abs=0.003)
    assert job["advice"]["advice"] == "raise"
    assert {part["name"] for part in job["parts"]} == {"batch", "extern"}


def test_an_array_gets_a_summary_and_a_task_its_own_view(memreport, case):
    path = case("array-whole-job-request")
    text = flat(memreport("job", "410200", "--input", path))
    assert 'Array 410200 "call_variants" of alice: 4 tasks, 4 measured' in text
    assert "25 of 40 GiB-hours" in text and "PEAK FROM" in text
    assert "Outliers 410200_3 (8.5G)" in text
    assert flat(memreport("job", "410200_1.batch", "--input", path)).startswith("Job 410200_1 ")


def test_each_attempt_of_a_requeued_job_is_shown(memreport, case):
    rows = memreport.rows("job", "410600", "--input", case("requeued-attempts"), "--format", "csv")
    assert [int(row["peak_bytes"]) >> 30 for row in rows] == [6, 13, 4]


def test_a_job_script_needs_no_id(memreport, case, tmp_path):
    config = tmp_path / "site.yaml"
    config.write_text(f"files: {case('array-whole-job-request')}\nstate_dir: state\n")
    inside = {"SLURM_JOB_ID": 410200, "SLURM_ARRAY_JOB_ID": 410200, "SLURM_ARRAY_TASK_ID": 3}
    assert memreport("job", "--config", config, env=inside).stdout.startswith("Job 410200_3 ")


def test_a_missing_job_fails_after_the_others_are_shown(memreport, case):
    done = memreport("job", "410402,7", "--input", case("zero-request"), status=1)
    assert done.stdout.startswith("Job 410402 ") and "found no job 7" in done.stderr


def test_a_running_job_is_warned_and_never_told_to_shrink(memreport, data):
    roomy = (data / "cases" / "pbs-mem-and-vmem" / "qstat-f.txt").read_text()
    text = flat(memreport("job", "81234.head", "--input", "-", stdin=roomy))
    assert "2.003 GiB resident so far" in text and "38.63 GiB of address space" in text
    assert "25%" in text and "Ask for" not in text and "Warning" not in text

    tight = roomy.replace("8gb", "2150mb")
    for command in (["job"], ["--running"]):
        assert "near its limit, at 95%" in flat(memreport(*command, "--input", "-", stdin=tight))


def test_a_report_on_running_jobs_points_to_their_view(memreport, data):
    path = data / "cases" / "pbs-mem-and-vmem" / "qstat-f.txt"
    assert '--running and "memreport job" show' in flat(memreport("--input", path))
    assert '"memreport job 81234" says what to ask for' in flat(memreport("job", "--input", path))


def test_a_warning_says_which_limit_is_near(memreport):
    text = (
        "Job Id: 7.head\n    job_state = R\n    exec_host = a/0+b/0\n"
        "    Resource_List.mem = 8gb\n    resources_used.mem = 4gb\n"
    )
    shown = flat(memreport("job", "--input", "-", stdin=text))
    assert "up to 100% of the request on its busiest node" in shown


def test_an_array_whose_request_changed_shows_both(memreport):
    text = "".join(
        f"01/01/2025 00:00:00;E;5[{task}].head;user=ann start=100 end=200 Exit_status=0 "
        f"Resource_List.mem={task * 4}gb resources_used.mem=1gb\n"
        for task in (1, 2)
    )
    shown = flat(memreport("job", "5", "--input", "-", stdin=text))
    assert "Asked for 4 GiB to 8 GiB for each task" in shown
    assert "PEAK FROM" not in shown


def test_a_report_tells_figures_for_a_core_from_those_for_a_chunk(memreport):
    text = (
        "01/01/2025 00:00:00;E;5.head;user=ann jobname=mpi start=100 end=9000 Exit_status=0 "
        "exec_host=a/0*4+b/0*4 Resource_List.select=2:ncpus=4:mem=32gb resources_used.mem=8gb\n"
    )
    shown = flat(memreport("--input", "-", stdin=text))
    assert "mpi 1 8 8G up to 2G" in shown
    assert "-l select=2:ncpus=4:mem=16gb is shared by several cores, and replaces 32G." in shown


def test_check_says_what_a_source_holds_and_assumes(memreport, data):
    text = flat(
        memreport("check", "--input", data / "cases" / "sge-per-job-request" / "accounting")
    )
    assert "cover 10 Feb 2025" in text and "2 jobs, 2 measured (100% of jobs" in text
    assert re.search(r"note .*h_vmem", text) and "0 problems" in text


def test_check_names_each_problem_with_its_mend(memreport, tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("hunter2\n")
    secret.chmod(0o644)
    config = tmp_path / "site.yaml"
    config.write_text(
        "files: absent.csv\nstate_dir: state\n"
        "slurm: {socket: no.sock, user: u, password_file: secret}\n"
        "mail: {from: a@example.org, sendmail: /no/sendmail}\n"
    )
    done = memreport("check", "--config", config, status=1)
    assert f"chmod o-rwx {secret}" in flat(done) and "set mail.sendmail" in flat(done)
    assert "absent.csv: No such file" in flat(done)
    assert "hunter2" not in done.stdout + done.stderr
