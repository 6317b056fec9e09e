"""What a message holds, where it goes, and how it is rehearsed."""

import html.parser
import json
import os
import stat
import subprocess

import pytest
from mail_site import Site, night


@pytest.fixture
def site(memreport, tmp_path):
    return Site(memreport, tmp_path)


def tags_of(page):
    tags = set()
    parser = html.parser.HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.update([tag, *dict(attributes)])
    parser.feed(page)
    return tags


def reproduce(site, mail):
    """Pastes the message's command into a shell. Returns the workloads that it reports."""
    lines = mail.text.splitlines()
    command = lines[lines.index("To see these figures yourself:") + 1]
    path = f"{site.memreport.path.parent}:{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-c", command + " --format json"],
        env=site.memreport.environment(PATH=path, TZ="Asia/Tokyo"),
        capture_output=True,
        check=True,
    )
    (user,) = json.loads(done.stdout)["users"]
    return user["workloads"]


def test_headers_and_arguments(site):
    site.mail |= {"from": "Rechenzentrum Köln <hpc@example.org>", "reply_to": "help@example.org"}
    site.add("ann", "größe", 0)
    (mail,) = site.run(0)
    message = mail.message
    assert mail.arguments == ["-i", "-f", "hpc@example.org", "--", "ann@example.org"]
    assert message["From"].addresses[0].display_name == "Rechenzentrum Köln"
    assert message["Reply-To"] == "help@example.org"
    assert message["Date"].datetime.year >= 2024
    assert message["Message-ID"].endswith("@example.org>")
    assert message["Message-ID"] != site.digests[0].message["Message-ID"]
    assert message["Auto-Submitted"] == "auto-generated"
    assert message["List-Unsubscribe"] == (
        "<mailto:help@example.org?subject=Stop%20memreport%20mail%20to%20ann>"
    )
    assert [(part.get_content_type(), part.get_content_charset()) for part in message.walk()] == [
        ("multipart/alternative", None),
        ("text/plain", "utf-8"),
        ("text/html", "utf-8"),
    ]
    assert mail.subject.startswith("größe needs less memory: --mem-per-cpu=")
    assert "größe" in mail.text and "größe" in mail.html
    assert all(len(line) <= 72 for line in mail.text.splitlines() if not line.startswith(" "))


@pytest.mark.parametrize("missed_nights", [0, 10])
def test_the_printed_command_shows_the_same_advice(site, missed_nights):
    site.add("bob", "qc", 0, asked=9)
    site.run(0)
    site.add("ann", "align", -15, peak=20, runs=1)
    site.kill("ann", "assemble", 1)
    site.add("ann", "align", 1 + missed_nights)
    (mail,) = site.run(1 + missed_nights)
    workloads = reproduce(site, mail)
    assert [each["workload"] for each in workloads] == ["assemble", "align"]
    for each in workloads:
        assert f"Ask for:\n    {each['directive']}\n" in mail.text
        assert each["reason"] in mail.prose
        assert f">{each['directive']}</div>" in mail.html


AWKWARD = [
    "a\r\nBcc: x@example.org\n\n.\nFrom b",
    '<script>alert("x")</script><img src=x onerror=y>',
    "{{user}}{{>head}}{{{command}}}",
    "-oQ/tmp",
    "caf\udce9\udcff",
    "../../escape",
    "=?utf-8?q?forged=0ABcc:_x?=",
    "$(touch pwned) 'quoted' `x`",
    "w" * 3000,
]


def shown(name):
    text = name.encode(errors="surrogateescape").decode(errors="replace")
    return text.replace("\r", "?").replace("\n", "?")


@pytest.mark.parametrize("name", AWKWARD, ids=range(len(AWKWARD)))
def test_job_names_stay_text(site, name):
    site.add("plain", "align", 0)
    site.add("ann", name, 0)
    mails = {mail.to: mail for mail in site.run(0)}
    mail = mails["ann"]
    assert mail.message.keys() == mails["plain"].message.keys()
    assert mail.arguments[-2:] == ["--", "ann@example.org"]
    assert tags_of(mail.html) == tags_of(mails["plain"].html)
    (workload,) = reproduce(site, mail)
    assert shown(workload["workload"]) in mail.prose
    assert mail.subject.startswith(shown(workload["workload"])[:12])


def test_odd_user_names_get_no_guessed_address(site):
    log = site.folder / "asked"
    site.mail["address_command"] = str(site.script("find", f'#!/bin/sh\necho "$1" >>{log}\n'))
    for name in [*AWKWARD, "a b", "a@evil.example", "a%evil.example", "*)(uid=*"]:
        site.add(name, "align", 0)
    assert site.run(0) == []
    assert log.read_text().split() == ["a@evil.example", "w" * 3000]
    assert "No address (13): " in site.digest and "{{user}}{{>head}}" in site.digest


def test_odd_user_names_stay_text_once_mapped(site):
    names = ["-oQ/tmp", "../../escape", "{{user}}", "caf\udce9", "$(id)'", "w" * 3000, "+digest"]
    entries = "".join(f"{name} u{number}@example.org\n" for number, name in enumerate(names))
    (site.folder / "map").write_text(entries, errors="surrogateescape")
    site.mail["address_map"] = "map"
    for name in names:
        site.add(name, "align", 0)
    _, files = site.rehearse(0)
    assert len(files) == len(names) + 1
    assert {"%2DoQ%2Ftmp.eml", "%2E.%2F..%2Fescape.eml", "caf%E9.eml"} < files.keys()
    mails = site.run(0)
    assert len(mails) == len(names)
    for mail in mails:
        assert mail.arguments[-2:] == ["--", f"{mail.to}@example.org"]
        assert f"Hello {shown(names[int(mail.to[1:])])}," in mail.prose
        assert len(reproduce(site, mail)) == 1


def test_a_bare_uid_is_not_taken_for_a_mailbox(site):
    site.kill("20061234", "assemble", 0)
    assert site.mailed(0) == []
    assert "No address (1): 20061234" in site.digest
    (site.folder / "map").write_text("20061234 ann@example.org\n")
    site.mail["address_map"] = "map"
    assert site.mailed(1) == ["ann"]


def test_addresses_come_from_map_then_command_then_domain(site):
    (site.folder / "map").write_text("ann a.map@example.org\n")
    answer = "printf 'dn: uid=x\\nmail: b.ldap@example.org\\nmail: second@example.org\\n'"
    finder = site.script("find", f'#!/bin/sh\ncase $1 in "(uid=cat)") exit 1; esac; {answer}\n')
    site.mail |= {"address_map": "map", "address_command": [str(finder), "(uid={user})"]}
    for user in ["ann", "bob", "cat"]:
        site.add(user, "align", 0)
    assert site.mailed(0) == ["a.map", "b.ldap", "cat"]


def test_a_failed_lookup_is_not_papered_over_by_the_domain(site):
    finder = site.script("find", "#!/bin/sh\necho server down >&2; exit 255\n")
    site.mail["address_command"] = str(finder)
    site.add("ann", "align", 0)
    assert site.mailed(0, status=1) == []
    assert "ann: not sent:" in site.digest and "server down" in site.digest
    site.script("find", "#!/bin/sh\necho found@example.org\n")
    assert site.mailed(1) == ["found"]


def test_without_admins_cron_hears_of_missing_addresses(site):
    (site.folder / "map").write_text("bob b@example.org\n")
    site.mail |= {"address_map": "map", "domain": None, "admins": None}
    site.add("ann", "align", 0)
    assert site.mailed(0) == [] and site.digests == []
    assert site.done.stderr.startswith("memreport: ann: ") and "no address" in site.done.stderr


@pytest.mark.parametrize(
    "text",
    [
        "# users\n\nann\ta.n@example.org  # moved\n",
        "\ufeffUser list 2026\r\n\r\nUser;E-Mail\r\nbob;\r\n;\r\nann;a.n@example.org\r\n",
        '"user","address"\n"ann","a.n@example.org"',
        "email,login\na.n@example.org,ann\n",
        "ann: <a.n@example.org>\n",
        "user,email,name\rann,a.n@example.org,Ann Other\r",
    ],
)
def test_the_map_as_people_save_it(site, text):
    (site.folder / "map").write_bytes(text.encode())
    site.mail["address_map"] = "map"
    site.add("ann", "align", 0)
    assert site.mailed(0) == ["a.n"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ann ann.gmail.com\n", "map:1: expected a user and one address"),
        ("\nann -x@example.org\n", "map:2: expected a user and one address"),
        ("ann a@example.org\nann b@example.org\n", "map:2: ann already has the address a@"),
        ("ann: a@example.org, b@example.org\n", "map:1: expected a user and one address"),
        ("a\0n\0", "UTF-16"),
    ],
)
def test_a_bad_map_stops_the_run(site, text, message):
    (site.folder / "map").write_text(text)
    site.mail["address_map"] = "map"
    site.add("ann", "align", 0)
    assert site.mailed(0, status=1) == []
    assert message in site.done.stderr


def test_a_dry_run_explains_and_changes_nothing(site):
    site.add("ann", "align", 0)
    site.add("bob", "qc", 0, asked=9)
    site.add("cat", "align", 0, hours=0.25)
    verdicts, files = site.rehearse(0)
    assert verdicts["ann"].startswith("mail: 1,") and "to ann@example.org" in verdicts["ann"]
    assert verdicts["bob"] == "skip: no request to cut"
    assert verdicts["cat"].endswith("GiB-hours to free, below the threshold of 100")
    assert files.keys() == {"ann.eml", "+digest.eml"}
    assert stat.S_IMODE((site.folder / "out/ann.eml").stat().st_mode) == 0o600
    assert not site.state.exists() and site.collect() == site.digests == []

    (mail,) = site.run(0)
    assert (mail.text, mail.html) == (files["ann.eml"].text, files["ann.eml"].html)
    before = (site.state / "mail/ledger.sqlite").read_bytes()
    verdicts, files = site.rehearse(1)
    assert verdicts["ann"] == "skip: mailed on 5 Jan 2026, within the gap of 7 days"
    assert "ann.eml" not in files
    assert (site.state / "mail/ledger.sqlite").read_bytes() == before


def test_to_redirects_everything_and_changes_nothing(site):
    site.add("ann", "align", 0)
    mails = site.run(0, "--to", "me@example.org")
    assert [(mail.to, mail.arguments[4:]) for mail in mails] == [("me", ["me@example.org"])] * 2
    assert mails[0].subject.startswith("[for ann@example.org] align needs")
    assert site.mailed(0) == ["ann"]
    assert site.mailed(0, "--to=-oQ@example.org", status=2) == []


def test_a_site_replaces_one_template(site):
    (site.folder / "own").mkdir()
    (site.folder / "own/workload.html").write_text("<p>{{name}} wants {{directive}}</p>")
    site.config["template_dir"] = "own"
    site.kill("ann", "a&b", 0)
    (mail,) = site.run(0)
    assert "<p>a&amp;b wants --mem-per-cpu=3G</p>" in mail.html and "Hello ann" in mail.html
    page = site.memreport(*site.save(), "-u", "ann", "--until", night(0), "--format", "html")
    assert "<p>a&amp;b wants --mem-per-cpu=3G</p>" in page.stdout


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("mail.txt", "Hi\n{{#workloads}}\n", "own/mail.txt:2: this section lacks"),
        ("digest.txt", "\n\n{{>typo}}", "own/digest.txt:3: there is no template typo.txt"),
        ("bar.html", "\n{{#lower}}{{>bar}}{{/lower}}", "own/bar.html:2: sections and partials"),
    ],
)
def test_a_broken_template_stops_the_run_before_any_mail(site, file, text, message):
    (site.folder / "own").mkdir()
    (site.folder / "own" / file).write_text(text)
    site.config["template_dir"] = "own"
    site.kill("ann", "assemble", 0)
    site.add("bob", "align", 0)
    assert site.mailed(0, status=1) == []
    assert message in site.done.stderr


def test_the_pages_escape_and_stand_alone(site):
    site.add("ann", AWKWARD[1], 0)
    site.add("<b onclick=x>", "align", 0)
    options = [*site.save(), "--until", night(0), "--format", "html"]
    own = site.memreport(*options, "--user", "ann").stdout
    everyone = site.memreport(*options, "--all-users").stdout
    assert "&lt;script&gt;" in own and "--mem-per-cpu=" in own and "onclick" not in own
    assert "&lt;b onclick=x&gt;" in everyone and "1,344" in everyone
    assert not (tags_of(own) | tags_of(everyone)) & {"script", "src", "href", "onclick"}
