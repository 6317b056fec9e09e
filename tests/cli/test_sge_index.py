"""The indexed and threaded reads of accounting files against a plain scan of a pipe."""

import gzip
import os
import random
import stat

import pytest
from sge_records import MIB, NOON, header, jsonl, record, write_config

DAY = 86400
LAST_WEEK = ["--since", "2025-05-14"]
QUERIES = [["--user", "user3", *LAST_WEEK], ["--since", "2025-03-10", "--until", "2025-03-12"]]


def days(first, last, seed=0, form=record):
    """With late records, zero end times, broken lines, and tasks weeks older than their master."""
    rng = random.Random(seed + first)
    timed = []
    for number in range(first * 90, last * 90):
        end = NOON + number * DAY // 90
        job = {
            "job_number": number + 1,
            "owner": f"user{rng.randrange(5)}",
            "job_name": "x" * 4000,  # makes the file large enough to be indexed by block
            "start_time": end - 600,
            "end_time": end,
            "maxvmem": rng.randrange(1, 4000) * MIB,
        }
        luck = rng.random()
        if luck < 0.02:
            job |= {"start_time": 0, "end_time": 0, "failed": 26}
        elif luck < 0.1:
            start = end - rng.randrange(700, 20 * DAY)
            job |= {"granted_pe": "tight", "slots": 4, "start_time": start}
            task = job | {"pe_taskid": "1.node2", "hostname": "node2", "end_time": start + 500}
            timed.append((start + 500, form(**task)))
        late = rng.randrange(30 * DAY) if luck > 0.997 else 0
        timed.append((end + late, form(**job) if number % 4001 else "broken\n"))
    return header() + "".join(line for _, line in sorted(timed))


@pytest.fixture(scope="module")
def year():
    return days(0, 100)


@pytest.fixture
def site(memreport, tmp_path):
    class Site:
        path = tmp_path / "accounting"
        cache = tmp_path / "cache"

        def run(self, config, *args, **options):
            config = write_config(tmp_path, config)
            return memreport(
                *args, "--config", config, env={"XDG_CACHE_HOME": self.cache}, **options
            )

        def check(self):
            """The first query meets whatever index the last check left."""
            for query in QUERIES:
                export = ["export", *query, "--input"]
                fast = self.run("{threads: 3}", *export, self.path)
                plain = self.run("{threads: 1, index: false}", *export, self.path)
                assert (fast.stdout, fast.stderr) == (plain.stdout, plain.stderr)
                piped = self.run("{threads: 1}", *export, "-", stdin=self.path.read_bytes())
                assert sorted(fast.stdout.splitlines()) == sorted(piped.stdout.splitlines())
                assert fast.stdout.count("\n") > 20

    return Site()


def test_growth_and_rewrites(site, year):
    site.path.write_text(year[:-100_000])
    site.check()
    assert len(list(site.cache.glob("memreport/*.index"))) == 1
    with site.path.open("a") as file:
        file.write(year[-100_000:])
    site.check()

    # An old record moves into the window, and the file keeps its size and date.
    before = site.path.stat()
    with site.path.open("r+") as file:
        file.write(
            year.replace(f":{NOON + 10 * DAY}:", f":{NOON + 99 * DAY}:").replace("user1", "user3")
        )
    os.utime(site.path, ns=(before.st_atime_ns, before.st_mtime_ns))
    site.check()
    site.path.write_text(year[:200_000] + days(1, 102, seed=1))
    site.check()


def test_files_joined_in_the_wrong_order(site, year):
    lines = year.splitlines(keepends=True)
    third = len(lines) // 3
    pieces = [lines[-third:], lines[:third], lines[third:-third]]
    site.path.write_text(year)
    in_order = site.run("{}", "export", "--input", site.path).stdout
    site.path.write_text("".join(header() + "".join(piece) for piece in pieces))
    site.check()
    joined = site.run("{}", "export", "--input", site.path).stdout
    assert sorted(joined.splitlines()) == sorted(in_order.splitlines())


def test_json(site):
    site.path.write_text(days(0, 100, form=jsonl))
    site.check()


def test_damaged_and_unwritable_indexes(site, year):
    site.path.write_text(year)
    site.run("{}", "export", *LAST_WEEK, "--input", site.path)
    (index,) = site.cache.glob("memreport/*")
    index.write_bytes(index.read_bytes()[:100].ljust(index.stat().st_size, b"\0"))
    site.check()
    site.cache = site.path / "below a file"
    site.check()


def test_one_job_is_found_through_the_index(site, year):
    site.path.write_text(year)
    number = next(line for line in year.splitlines()[5000:] if ":1.node2:" in line).split(":")[5]
    views = [
        site.run(config, "job", number, "--input", site.path).stdout
        for config in ("{}", "{}", "{index: false}")
    ]
    assert "1.node2" in views[0] and views == views[:1] * 3


def test_rotated_files_and_the_index_for_everyone(site, year, tmp_path):
    (tmp_path / "state").mkdir()
    cut = year.index("\n", len(year) * 9 // 10) + 1
    site.path.write_text(header() + year[cut:])
    site.path.chmod(0o640)
    (tmp_path / "accounting.0.gz").write_bytes(gzip.compress(year[:cut].encode(), 1))
    whole = site.run("{}", "export", *LAST_WEEK, "--input", "-", stdin=year).stdout.splitlines()
    for _ in range(2):
        found = site.run("{accounting: 'accounting*'}", "export", *LAST_WEEK).stdout.splitlines()
        assert sorted(found) == sorted(whole)
    modes = [stat.S_IMODE(path.stat().st_mode) for path in tmp_path.glob("state/index/*")]
    assert modes == [0o600, 0o600] and not site.cache.exists()
