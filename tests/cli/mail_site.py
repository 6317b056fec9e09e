"""A small site for mail tests: a job CSV, a configuration, and a sendmail that keeps a spool."""

import csv
import dataclasses
import email
import email.message
import email.policy
import json

GIB = 2**30
HOUR = 3600
DAY = 86400
FIRST_NIGHT = 1_767_578_400  # 5 January 2026, 02:00 UTC

# Runs the shell text in before-ADDRESS and after-ADDRESS, if there is any, around accepting.
SENDMAIL = """#!/bin/sh
cd "$(dirname "$0")" || exit 70
for to; do :; done
[ ! -f "before-$to" ] || . "./before-$to"
number=$(printf %04d "$(ls spool | wc -l)")
mkdir "spool/$number" || exit 70
printf '%s\\0' "$@" >"spool/$number/arguments"
cat >"spool/$number/message"
[ ! -f "after-$to" ] || . "./after-$to"
"""


def night(number):
    return FIRST_NIGHT + round(number * DAY)


@dataclasses.dataclass
class Mail:
    message: email.message.EmailMessage
    arguments: list

    @classmethod
    def parse(cls, raw, arguments=()):
        """Fails on anything that Python's parser thinks is a defect."""
        message = email.message_from_bytes(raw, policy=email.policy.strict)
        assert not any(value.defects for part in message.walk() for value in part.values())
        assert raw.isascii() and max(map(len, raw.splitlines())) <= 998
        return cls(message, list(arguments))

    @property
    def to(self):
        return self.message["To"].addresses[0].username

    @property
    def subject(self):
        return str(self.message["Subject"])

    @property
    def text(self):
        return self.message.get_body(["plain"]).get_content()

    @property
    def prose(self):
        """The text without its line breaks."""
        return " ".join(self.text.split())

    @property
    def html(self):
        return self.message.get_body(["html"]).get_content()


class Site:
    def __init__(self, memreport, folder):
        self.memreport = memreport
        self.folder = folder
        self.jobs = []
        self.collected = 0
        self.digests = []
        (folder / "spool").mkdir()
        self.script("sendmail", SENDMAIL)
        self.state = folder / "state"
        self.config = {"state_dir": str(self.state), "files": ["jobs.csv"]}
        self.mail = {
            "from": "HPC Support <hpc@example.org>",
            "domain": "example.org",
            "admins": "admin@example.org",
            "sendmail": str(folder / "sendmail"),
        }

    def script(self, name, text):
        path = self.folder / name
        path.write_text(text)
        path.chmod(0o755)
        return path

    def add(self, user, name, day, *, asked=64, peak=8, runs=6, hours=4, **fields):
        """Runs that end twelve hours before that day's night. Sizes are GiB for the whole job."""
        end = night(day) - 12 * HOUR
        for _ in range(runs):
            job = {
                "cluster": "east",
                "job_id": 1000 + len(self.jobs),
                "user": user,
                "account": "lab",
                "partition": "cpu",
                "qos": "normal",
                "job_name": name,
                "state": "COMPLETED",
                "submit": end - round(hours * HOUR),
                "start": end - round(hours * HOUR),
                "end": end,
                "cores": 4,
                "nodes": 1,
                "gpus": 0,
                "requested_bytes": round(asked * GIB),
                "peak_bytes": peak and round(peak * GIB),
                "peak_kind": "resident",
                "scheduler": "slurm",
                "request_scope": "core",
                "request_unscheduled": "false",
            }
            self.jobs.append(job | fields)

    def kill(self, user, name, day, **fields):
        self.add(user, name, day, asked=8, peak=8, runs=1, state="OUT_OF_MEMORY", **fields)
        return self.jobs[-1]["job_id"]

    def save(self):
        """Returns the options that name this site."""
        with open(self.folder / "jobs.csv", "w", newline="", errors="surrogateescape") as out:
            writer = csv.DictWriter(out, list(self.jobs[0]) if self.jobs else [])
            writer.writeheader()
            writer.writerows(self.jobs)
        mail = {key: value for key, value in self.mail.items() if value is not None}
        path = self.folder / "memreport.yaml"
        path.write_text(json.dumps(self.config | {"mail": mail}, ensure_ascii=False))
        return ["--config", path]

    def command(self, *args, **options):
        return self.memreport("mail", *self.save(), *args, **options)

    def run(self, day, *args, status=0):
        """One night. Returns the users' new mail; self.done is the process."""
        self.done = self.command("--until", night(day), *args, status=status)
        return self.collect()

    def mailed(self, day, *args, status=0):
        return [mail.to for mail in self.run(day, *args, status=status)]

    def collect(self):
        entries = sorted((self.folder / "spool").iterdir())[self.collected :]
        self.collected += len(entries)
        mails = [
            Mail.parse(
                (entry / "message").read_bytes(),
                (entry / "arguments").read_text().split("\0")[:-1],
            )
            for entry in entries
        ]
        self.digests += [mail for mail in mails if mail.to == "admin"]
        return [mail for mail in mails if mail.to != "admin"]

    @property
    def digest(self):
        return self.digests[-1].prose

    def rehearse(self, day, *args):
        """Returns each user's verdict, and the files that a dry run wrote."""
        out = self.folder / "out"
        done = self.command("--until", night(day), "--dry-run", out, *args)
        verdicts = dict(line.split(None, 1) for line in done.stdout.splitlines()[:-1])
        return verdicts, {path.name: Mail.parse(path.read_bytes()) for path in out.iterdir()}
