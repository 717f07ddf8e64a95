"""The commands of git that run the driver again on a file in conflict."""

from pathlib import Path

import pytest

from tests.support.repositories import (
    DISPUTED,
    branches,
    git,
    indented,
    isolate_git,
    set_up_the_driver,
)

FILE = Path("a.json")


@pytest.fixture(autouse=True)
def _stopped(tmp_path, monkeypatch):
    isolate_git(monkeypatch, tmp_path)
    monkeypatch.chdir(tmp_path)
    branches({FILE: DISPUTED})
    set_up_the_driver()
    git("config", "rerere.enabled", "true")
    git("merge", "topic", status=1)


def test_rerere_replays_a_resolution():
    FILE.write_text(indented(a=9, b=2))
    git("commit", "--all", "--no-edit")
    git("reset", "--hard", "HEAD^")
    said = git("merge", "topic", status=1)
    assert "using previous resolution" in said
    assert FILE.read_text() == indented(a=9, b=2)
