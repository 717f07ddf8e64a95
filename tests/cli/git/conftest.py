from pathlib import Path

import pytest

from tests.support.repositories import isolate_git


@pytest.fixture
def clone(cli, tmp_path, monkeypatch):
    """Moves into an empty folder, in which git sees none of the user's configuration."""
    isolate_git(monkeypatch, tmp_path)
    Path("clone").mkdir()
    monkeypatch.chdir("clone")
