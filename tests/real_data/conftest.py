import os
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.real_data.attempts import Attempt, by_driver, by_git
from tests.real_data.merges import read_merges
from tests.release.cases import RELEASES
from tests.release.checkout import executor_of


class Merge(NamedTuple):
    """A real merge, and what became of it in the driver, in the last release's and in git."""

    case: dict
    is_hard: bool
    driver: Attempt
    released: Attempt
    git: Attempt

    @property
    def name(self):
        return f"{self.case['repo']} {self.case['commit'][:10]} {self.case['path']}"


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("AGENT_TOOLS_TEST_DATA", ""))
    if not (folder / "merges.jsonl.xz").is_file():
        pytest.fail("Pass the folder of public test data: make real-data DATA=<folder>")
    return folder


@pytest.fixture(scope="session")
def last_release():
    with executor_of(RELEASES[-1]) as executor:
        yield executor


@pytest.fixture(scope="session")
def merges(data, last_release):
    usual = read_merges(data / "merges.jsonl.xz", 700)
    cases = usual + read_merges(data / "hard-merges.jsonl.xz", 526)
    released = last_release.map(by_driver, cases)
    return [
        Merge(case, number >= len(usual), by_driver(case), next(released), by_git(case))
        for number, case in enumerate(cases)
    ]


@pytest.fixture
def report(capsys):
    """Shows a measured figure even when the test passes."""

    def show(line):
        with capsys.disabled():
            print(f"\n{line}")

    return show
