"""From a real database and a Grid Engine file, through msmtp, to an SMTP server on loopback."""

import json
import re
import shutil
import time

import pytest
from mail_site import Mail
from mariadb import db_server, server, slurm_db  # noqa: F401

controller = pytest.importorskip("aiosmtpd.controller")
pytestmark = pytest.mark.skipif(not shutil.which("msmtp"), reason="needs msmtp")
WEEK = ["--days", "7", "--until", "2027-01-03"]


class Relay:
    def __init__(self):
        self.port = db_server.free_port()
        self.refused = set()
        self.inbox = {}
        self.times = []

    async def handle_RCPT(self, smtp, session, envelope, address, options):
        if address in self.refused:
            return "450 try again later"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, smtp, session, envelope):
        (address,) = envelope.rcpt_tos
        self.inbox.setdefault(address.split("@")[0], []).append(envelope)
        self.times.append(time.monotonic())
        return "250 OK"


@pytest.fixture
def relay():
    handler = Relay()
    listener = controller.Controller(
        handler, hostname="127.0.0.1", port=handler.port, server_hostname="localhost"
    )
    listener.start()
    yield handler
    listener.stop()


@pytest.fixture
def configure(slurm_db, relay, data, tmp_path):  # noqa: F811
    account = tmp_path / "msmtprc"
    account.write_text(f"account loopback\nhost 127.0.0.1\nport {relay.port}\n")
    account.chmod(0o600)

    def configure(mail_keys=None, **slurm_keys):
        sections = {
            "state_dir": str(tmp_path / "state"),
            "gridengine": {
                "accounting": str(data / "sge-8.1.9/accounting"),
                "complexes": str(data / "sge-8.1.9/complexes.txt"),
            },
            "mail": {
                "from": "HPC Support <hpc@example.org>",
                "domain": "example.org",
                "admins": "admin@example.org",
                "sendmail": f"msmtp --file={account} --account=loopback",
                "send_to": "everyone",
            }
            | (mail_keys or {}),
        }
        extra = "".join(f"{key}: {json.dumps(value)}\n" for key, value in sections.items())
        return ["--config", slurm_db.config(extra, **slurm_keys)]

    return configure


def test_each_user_gets_their_own_figures_only(memreport, relay, configure):
    site = configure()
    done = memreport("mail", *site, *WEEK)
    assert done.stdout == done.stderr == ""
    jobs = memreport.rows("export", *site, *WEEK)
    users = {job["user"] for job in jobs if not job["user"].isdigit()}
    assert {"alice", "bob", "erin", "grace", "heidi"} < users
    assert relay.inbox.keys() == users | {"admin"}

    for user in users:
        (envelope,) = relay.inbox[user]
        mail = Mail.parse(envelope.content.replace(b"\r\n", b"\n"))
        assert (envelope.mail_from, mail.to) == ("hpc@example.org", user)
        whole = f"{mail.message.items()} {mail.text} {mail.html}"
        assert not [other for other in users - {user} if re.search(rf"\b{other}\b(?!-)", whole)]
        own = [job for job in jobs if job["user"] == user]
        assert f": {len(own)} job" in mail.prose
        shown = re.findall(r"(?m)^== (.*) \(\d+ jobs?, ", mail.text)
        names = {job["workload"].replace("\n", "?") for job in own}
        assert 1 <= len(shown) <= 3 and set(shown) <= names
        (report,) = memreport.json(*site, *WEEK, "--user", user)["users"]
        directives = {workload["directive"] for workload in report["workloads"]}
        assert set(re.findall(r"(?i)ask for:\n +(.*)", mail.text)) <= directives


def test_a_recipient_that_the_relay_refuses_is_tried_again(memreport, relay, configure):
    relay.refused = {"alice@example.org"}
    assert "450 try again later" in memreport("mail", *configure(), *WEEK, status=1).stderr
    assert "alice" not in relay.inbox and "bob" in relay.inbox
    relay.refused = set()
    memreport("mail", *configure(), "--until", "2027-01-04")
    assert len(relay.inbox["alice"]) == len(relay.inbox["bob"]) == 1


def test_messages_are_paced(memreport, relay, configure):
    memreport("mail", *configure({"max_messages": 1, "pause_s": 0.5}), *WEEK)
    first, digest = relay.times
    assert digest - first >= 0.5


def test_with_the_database_down_grid_engine_users_are_not_mailed(memreport, relay, configure):
    done = memreport("mail", *configure(user="stranger"), *WEEK, status=1)
    assert "no user was mailed" in done.stderr
    assert list(relay.inbox) == ["admin"]
