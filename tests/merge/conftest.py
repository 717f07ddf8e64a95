import os
from pathlib import Path

import pytest

from tests.merge.hunks import pretty


@pytest.fixture
def configure_git(monkeypatch):
    """Hides the user's configuration of git. Call it to give one setting instead."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")

    def configure(key, value):
        for name, text in {"COUNT": "1", "KEY_0": key, "VALUE_0": value}.items():
            monkeypatch.setenv(f"GIT_CONFIG_{name}", text)

    return configure


@pytest.fixture
def drive(cli, configure_git):
    """Runs the driver on texts, bytes or values. Gives its status, the file, and what it said."""

    def run(base, ours, theirs, *flags):
        texts = [v if isinstance(v, str | bytes) else pretty(v) for v in (base, ours, theirs)]
        outcome = cli("git-merge", "b", "o", "t", *flags, **dict(zip("bot", texts, strict=True)))
        data = Path("o").read_bytes()
        return outcome.status, data if isinstance(ours, bytes) else data.decode(), outcome.err

    return run
