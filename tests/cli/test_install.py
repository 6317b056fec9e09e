"""An installed copy works away from the source and build trees."""

import os
import shutil
import subprocess

from conftest import BUILD, Memreport


def make(*words):
    quiet = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    subprocess.run(["make", "-s", "-C", BUILD, *words], env=quiet, check=True)


def test_a_moved_installation_reports_and_rehearses_mail(data, tmp_path):
    make("install", f"DESTDIR={tmp_path / 'stage'}")
    root = (tmp_path / "stage").rename(tmp_path / "moved")
    installed = Memreport()
    [installed.path] = [path for path in root.rglob("memreport") if path.parent.name == "bin"]
    site = shutil.copytree(data / "demo", tmp_path / "site") / "memreport.yaml"
    options = ["--config", site, "--until", "2026-11-09"]

    assert "--mem-per-cpu=6G" in installed(*options, "--user", "alice", cwd=tmp_path).stdout
    assert "<svg" in installed("capacity", *options, "--format", "html", cwd=tmp_path).stdout
    installed("mail", *options, "--dry-run", tmp_path / "mail", cwd=tmp_path)
    assert "To: alice@example.org" in (tmp_path / "mail" / "alice.eml").read_text()

    names = {path.name for path in root.rglob("*")}
    assert names >= {"memreport.1", "memreport.yaml.5", "grant.sql", "mail.html", "memreport.cron"}
    make("uninstall", f"DESTDIR={root}")
    assert not [path for path in root.rglob("*") if path.is_file()]
