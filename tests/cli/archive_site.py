"""A site with an archive, whose live source a test can change."""

import csv
import gzip
import io

from job_files import write

ALL_TIME = ["--since", "1970-01-02"]


class Site:
    def __init__(self, memreport, folder):
        self.memreport = memreport
        self.folder = folder
        self.path = folder / "state" / "archive"
        self.config = folder / "site.yaml"
        self.live = folder / "live.csv"
        self.configure(f"files: [{self.live}]")
        self.hold([])

    def configure(self, source):
        self.config.write_text(f"state_dir: {self.folder}/state\n{source}\n")

    def hold(self, jobs):
        """Makes these jobs all that the live source has."""
        write(self.live, jobs)

    def archive(self, *words, **options):
        return self.memreport("archive", "--config", self.config, *words, **options)

    def export(self, *words, **options):
        return self.memreport("export", "--config", self.config, *(words or ALL_TIME), **options)

    def rows(self, *words):
        """What a report reads, from the archive and the live source together."""
        return in_order(self.export(*words).stdout)

    def live_rows(self, *words):
        return in_order(self.memreport("export", "--input", self.live, *words).stdout)

    def days(self):
        return sorted(self.path.glob("*.csv.gz"))

    def archived_rows(self):
        """What another program finds in the files."""
        return in_order(*(gzip.decompress(day.read_bytes()).decode() for day in self.days()))


def in_order(*tables):
    rows = [row for text in tables for row in csv.DictReader(io.StringIO(text, newline=""))]
    return sorted(rows, key=lambda row: list(row.values()))
