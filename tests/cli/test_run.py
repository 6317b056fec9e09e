"""What "memreport run" measures, on programs of known size, and what it advises."""

import csv
import json
import os
import re
import signal
import subprocess
import sys
import time

import pytest

MIB = 2**20


@pytest.fixture(scope="session")
def hold(memreport):
    return memreport.path.parent / "tests" / "programs" / "hold"


def measure(memreport, *command, **options):
    return json.loads(memreport("run", "--format", "json", "--", *command, **options).stderr)


def near(mib):
    return pytest.approx(mib * MIB, rel=0.05, abs=10 * MIB)


@pytest.mark.parametrize(
    ("mode", "peak", "summed"),
    [
        ("one", 100, 100),
        ("four", 400, 400),
        ("in-turn", 100, 100),
        ("shared", 100, 400),
        ("quarters", 100, 100),
        ("inherited", 100, 500),
        ("spike", 100, 100),
        ("last-spike", 100, 100),
        ("untouched", 0, 0),
        ("borrowed", 100, 100),
        ("headless", 100, 100),
    ],
)
def test_programs_of_known_size(memreport, hold, mode, peak, summed):
    found = measure(memreport, hold, mode, 100, 0.5 if mode == "in-turn" else 2)
    assert found["peak_bytes"] == near(peak)
    assert found["summed_peak_bytes"] == near(summed)
    assert found["growth_bytes"] == 0


def test_pages_copied_on_write_count(memreport, hold):
    assert measure(memreport, hold, "copied", 100, 3)["peak_bytes"] == near(500)


def test_copying_too_brief_to_count_is_covered_by_the_advice(memreport, hold):
    found = measure(memreport, hold, "copied", 200, 0.3)
    assert found["peak_high_bytes"] == near(1000)
    assert found["requests"][0]["bytes"] > 1000 * MIB


def test_page_faults_alone_are_not_memory(memreport, hold):
    assert measure(memreport, hold, "churning", 100, 2)["peak_bytes"] == near(100)


def test_a_spike_adds_to_what_the_others_hold(memreport, hold):
    found = measure(memreport, "sh", "-c", f"{hold} one 100 3 & {hold} spike 60 2; wait")
    assert found["peak_bytes"] == near(160)
    assert [each["peak_bytes"] for each in found["largest"][:2]] == [near(100), near(60)]


def test_a_leak_is_noticed(memreport, hold):
    found = measure(memreport, hold, "leak", 100, 3)
    assert found["peak_bytes"] == near(100)
    assert "still growing" in found["notices"][0]


def test_h_vmem_is_sized_from_address_space(memreport, hold):
    env = {"JOB_ID": 1, "SGE_TASK_ID": "undefined", "NSLOTS": 4}
    found = measure(memreport, hold, "untouched", 8192, 0.5, env=env)
    assert found["virtual_peak_bytes"] == near(8192)
    resident, virtual = found["requests"]
    assert resident["bytes"] < 200 * MIB
    per_slot = int(re.fullmatch(r"-l h_vmem=(\d+)M", virtual["directive"])[1])
    assert 2048 < per_slot < 2048 * 1.3


def test_orphans_and_daemons_count(memreport, hold):
    script = f"({hold} one 50 2 &); setsid -f {hold} one 70 2; sleep 3"
    found = measure(memreport, "sh", "-c", script)
    assert found["peak_bytes"] == near(120)


def test_a_daemon_is_left_running_and_not_waited_for(memreport):
    done = memreport("run", "sh", "-c", "sleep 600 >/dev/null 2>&1 & echo $!")
    os.kill(int(done.stdout), signal.SIGKILL)
    assert "outlived the command" in done.stderr


def test_children_that_the_shell_left_us_do_not_count(memreport, hold):
    script = f"{hold} one 100 0.3 & exec {memreport.path} run -f json sleep 1"
    done = subprocess.run(["sh", "-c", script], env=memreport.environment(), capture_output=True)
    assert json.loads(done.stderr)["peak_bytes"] == near(0)


def test_cpu_time_is_the_whole_familys(memreport):
    burn = f"{sys.executable} -c 'import time\nwhile time.process_time() < 0.5: pass'"
    found = measure(memreport, "sh", "-c", f"{burn} & {burn}; wait")
    assert found["cpu_s"] == pytest.approx(1, abs=0.2)


@pytest.mark.parametrize(
    ("env", "options", "lines"),
    [
        ({"SLURM_JOB_ID": 1, "SLURM_PROCID": 0}, [], [r"#SBATCH --mem=\d+M"]),
        ({"SLURM_JOB_ID": 1}, ["--cores", 4], [r"#SBATCH --mem-per-cpu=[34]\dM"]),
        (
            {"SLURM_JOB_ID": 1, "SLURM_MEM_PER_CPU": 900, "SLURM_CPUS_ON_NODE": 4},
            [],
            [r"#SBATCH --mem-per-cpu=[34]\dM"],
        ),
        ({"PBS_JOBID": "1.h", "NCPUS": 8}, [], [r"#PBS -l select=1:ncpus=8:mem=1\d\dmb"]),
        ({"PBS_JOBID": "1.h", "PBS_NUM_PPN": 8}, [], [r"#PBS -l mem=1\d\dmb"]),
        ({"SGE_ROOT": "/sge"}, [], [r"#\$ -l mem_free=1\d\dM", r"#\$ -l h_vmem=1\d\dM"]),
        ({}, [], ["--mem=", "mem_free=", "h_vmem=", "select=1:ncpus=1:mem=", "-l mem="]),
    ],
)
def test_it_ends_with_the_line_to_paste(memreport, hold, env, options, lines):
    text = memreport("run", *options, hold, "one", 100, 0.3, env=env | {"PATH": "/none"}).stderr
    assert "rank" not in text
    assert text.count("  #") - text.count("time    #") == len(lines)
    for pattern, line in zip(lines, text.splitlines()[-len(lines) :], strict=True):
        assert re.search(pattern, line)


def test_the_sites_own_resource_is_used(memreport, hold, tmp_path):
    config = tmp_path / "site.yaml"
    config.write_text("gridengine:\n  accounting: x\n  resources:\n    mem_per_core: {}\n")
    assert "-l mem_per_core=" in memreport("run", "-c", config, hold, "one", 1, 0).stderr


def test_no_advice_from_a_killed_command_or_a_launcher(memreport, hold, tmp_path):
    found = measure(memreport, "sh", "-c", "kill -9 $$", status=-9)
    assert (found["requests"], found["signal"]) == ([], 9)
    (tmp_path / "srun").symlink_to(hold)
    found = measure(memreport, tmp_path / "srun", "one", 1, 0.3)
    assert (found["requests"], found["launcher"]) == ([], "srun")


@pytest.mark.parametrize("name", ["SLURM_PROCID", "OMPI_COMM_WORLD_RANK", "PMI_RANK"])
def test_ranks_label_their_lines_and_files(memreport, tmp_path, name):
    text = memreport("run", "--log", tmp_path / "log", "true", env={name: 3}).stderr
    assert text
    assert all(line.startswith(f"[{os.uname().nodename} rank 3] ") for line in text.splitlines())
    assert [path.name for path in tmp_path.iterdir()] == ["log.3"]


def test_the_log_survives_a_kill(memreport, hold, tmp_path):
    log = tmp_path / "log.csv"
    command = [memreport.path, "run", "--log", log, hold, "one", "100", "600"]

    def sizes():
        rows = csv.DictReader(log.read_text().splitlines()) if log.exists() else []
        return [int(row["resident_bytes"]) for row in rows]

    with subprocess.Popen(command, env=memreport.environment()) as process:
        for _ in range(600):
            if max(sizes(), default=0) > 95 * MIB:
                break
            time.sleep(0.1)
        process.kill()
    assert sizes()[-1] == near(100)


def test_a_failing_log_does_not_stop_the_command(memreport, tmp_path):
    done = memreport("run", "--log", "/dev/full", "sh", "-c", "sleep 0.2; exit 3", status=3)
    assert done.stderr.count("cannot write /dev/full") == 1
    done = memreport("run", "--log", tmp_path / "no" / "log", "echo", "ran", status=1)
    assert done.stdout == ""


def test_the_report_can_go_to_a_file(memreport, tmp_path):
    assert memreport("run", "-o", tmp_path / "report", "true").stderr == ""
    assert "Peak" in (tmp_path / "report").read_text()
    assert "Peak" in memreport("run", "-o", tmp_path / "no" / "report", "true").stderr


def test_a_broken_site_configuration_is_only_a_warning(memreport, tmp_path):
    (tmp_path / "site.yaml").write_text("nonsense: [")
    done = memreport("run", "echo", "ran", env={"MEMREPORT_CONFIG": tmp_path / "site.yaml"})
    assert done.stdout == "ran\n"
    assert "site.yaml" in done.stderr
