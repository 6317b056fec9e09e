"""The slurmdbd reader's figures, from a real server."""

import csv

import pytest
from mariadb import server, slurm_db  # noqa: F401

MIB = 1 << 20
# ruff: noqa: F811


@pytest.fixture(scope="session")
def jobs(memreport, slurm_db):
    return memreport.rows("export", "--since", "2020-01-01", "--config", slurm_db.config())


def test_every_run_that_ended_is_a_row(jobs):
    assert len(jobs) == 98
