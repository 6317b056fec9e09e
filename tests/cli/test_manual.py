"""The man page, the example configuration and the completion keep up with the program."""

import re
import subprocess

import pytest
from conftest import BUILD, ROOT


def commands(memreport):
    listing = memreport("--help").stdout.split("Commands")[1].split("\n\n")[0]
    return re.findall(r"^  ([a-z]+) ", listing, re.M)


def test_the_man_page_has_every_command_and_option_and_no_other(memreport):
    page = (BUILD / "doc" / "memreport.1").read_text().replace("\\-", "-")
    assert re.findall(r"^\.SS (\w+)", page, re.M) == commands(memreport)
    helps = [memreport(*name.split(), "--help").stdout for name in ["", *commands(memreport)]]
    option = r"--[a-z][a-z-]*"
    assert set(re.findall(option, page)) == set(re.findall(option, "".join(helps)))


def test_the_example_is_valid_as_shipped_and_with_every_key_set(memreport, tmp_path):
    example = ROOT / "config" / "memreport.yaml"
    memreport("export", "--config", example, "--input", "-")
    full = tmp_path / "full.yaml"
    full.write_text(re.sub(r"^( *)#(?=[a-z])", r"\1", example.read_text(), flags=re.M))
    memreport("export", "--config", full, "--input", "-")


def test_the_example_has_every_key():
    tables = "".join(path.read_text() for path in (ROOT / "src" / "config").glob("*.c"))
    example = (BUILD / "doc" / "memreport.yaml.5").read_text()
    keys = set(re.findall(r'\{"(\w+)", KEY_', tables))
    assert keys == set(re.findall(r"^ *#(\w+):", example, re.M)) - {"h_vmem", "bigmem"}


def test_links_in_the_manual_lead_somewhere():
    for page in [ROOT / "README", *(ROOT / "doc").glob("*.md")]:
        for target in re.findall(r"\]\(([^):#]+)[)#]", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["ca"], ["capacity"]),
        (["--all"], ["--all-users"]),
        (["export", "--pseudonymi"], ["--pseudonymise"]),
        (["export", "--format", ""], ["csv", "json"]),
        (["backtest", "--cadence", "=", "n"], ["nightly"]),
        (["mail", "--sn"], ["--snooze"]),
        (["--input", ""], []),
    ],
)
def test_completion(memreport, words, expected):
    script = (
        'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _memreport "$1"; '
        'echo "${COMPREPLY[@]}"'
    )
    completion = ROOT / "packaging" / "memreport.bash"
    offered = subprocess.check_output(["bash", "-c", script, completion, memreport.path, *words])
    assert offered.decode().split() == expected
