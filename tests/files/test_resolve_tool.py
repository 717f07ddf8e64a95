"""resolve_git_conflicts. What it shares with `resolve` is tested with that command."""

import contextlib
from pathlib import Path

import pytest

from tests.support.repositories import (
    BOTH_EDITS,
    DISPUTED,
    NEIGHBOURS,
    branches,
    git,
    indented,
    isolate_git,
    stopped_merge,
)


@pytest.fixture
def resolve(call, monkeypatch, tmp_path):
    """The server's root is a subfolder of the repository."""
    isolate_git(monkeypatch, tmp_path)
    return lambda **arguments: call("resolve_git_conflicts", **arguments)


def test_it_lists_and_then_writes_only_files_under_the_root(resolve):
    files = {"root/a.json": NEIGHBOURS, "root/sub/b.json": DISPUTED, "outside.json": NEIGHBOURS}
    stopped_merge(files)
    Path("root/link.json").symlink_to("../outside.json")
    before = {name: Path(name).read_text() for name in files}
    clean, disputed = resolve()["files"]
    assert clean == {"file": "a.json", "clean": True, "conflicts": []}
    assert (disputed["file"], disputed["clean"]) == ("sub/b.json", False)
    assert resolve(file="sub/b.json") == {"clean": False, "conflicts": disputed["conflicts"]}
    for name in ("../outside.json", "link.json"):
        assert "root folder" in resolve(file=name)["error"]["message"]
    assert {name: Path(name).read_text() for name in files} == before

    assert resolve(file="a.json") == {"clean": True, "conflicts": []}
    assert resolve(file="sub/b.json", rules=[{"path": "/a", "merge": "counter"}])["clean"]
    written = [Path(name).read_text() for name in files]
    assert written == [BOTH_EDITS, indented(a=4, b=2), before["outside.json"]]


def test_an_edited_file_is_not_listed_as_clean(resolve):
    stopped_merge({"root/a.json": NEIGHBOURS})
    Path("root/a.json").write_text("mine")
    (listed,) = resolve()["files"]
    assert (listed["clean"], "changed since git left it" in listed["hint"]) == (False, True)


def test_resolutions_need_their_file_and_their_conflict(resolve):
    stopped_merge({"root/a.json": DISPUTED})
    resolutions = [{"path": "/b", "take": "left"}]
    for file, argument in [(None, "/file"), ("a.json", "/resolutions/0/path")]:
        (detail,) = resolve(file=file, resolutions=resolutions)["error"]["details"]
        assert detail["path"] == argument


def test_a_preset_suits_the_file_whatever_its_name(resolve):
    stopped_merge({"root/a.json": [indented(version=f"1.{n}.0") for n in (1, 2, 4)]})
    assert resolve(file="a.json", preset="npm")["clean"]
    assert Path("root/a.json").read_text() == indented(version="1.4.0")


def test_it_says_when_there_is_nothing_to_do(resolve):
    assert "not a git repository" in resolve()["error"]["message"]
    branches({"root/a.json": NEIGHBOURS})
    assert resolve() == {"files": [], "hint": "No JSON file is unmerged."}
    assert "is not an unmerged file" in resolve(file="a.json")["error"]["message"]


@pytest.mark.parametrize(("side", "value"), [("ours", 1), ("theirs", 3)])
@pytest.mark.parametrize("by", ["prefer", "take"])
def test_it_takes_gits_names_for_the_sides(resolve, by, side, value):
    stopped_merge({"root/a.json": DISPUTED})
    choice = {"prefer": side} if by == "prefer" else {"resolutions": [{"path": "/a", "take": side}]}
    assert resolve(file="a.json", **choice)["clean"]
    assert Path("root/a.json").read_text() == indented(a=value, b=2)


def test_only_force_writes_over_an_edit(resolve):
    stopped_merge({"root/a.json": NEIGHBOURS})
    Path("root/a.json").write_text("mine")
    assert 'pass "force": true' in resolve(file="a.json")["error"]["message"]
    assert Path("root/a.json").read_text() == "mine"
    assert resolve(file="a.json", force=True)["clean"]
    assert Path("root/a.json").read_text() == BOTH_EDITS


def test_it_lists_the_linked_work_trees_under_the_root_and_no_others(resolve):
    branches({"a.json": NEIGHBOURS, "notes.txt": ("0\n", "1\n", "2\n")})
    for tree in "root/.worktrees/a2", "elsewhere":
        git("worktree", "add", "--detach", tree, "main")
        git("-C", tree, "merge", "topic", status=1)
    listed = resolve()
    assert listed["files"] == [{"file": ".worktrees/a2/a.json", "clean": True, "conflicts": []}]
    assert listed["hint"] == 'These unmerged files are not JSON: ".worktrees/a2/notes.txt".'
    assert resolve(file=".worktrees/a2/a.json")["clean"]
    assert Path("root/.worktrees/a2/a.json").read_text() == BOTH_EDITS


def test_the_repository_is_found_from_the_file(resolve):
    Path("root/clone").mkdir()
    with contextlib.chdir("root/clone"):
        stopped_merge({"a.json": NEIGHBOURS})
    assert resolve(file=str(Path("root/clone/a.json").resolve()))["clean"]
    assert Path("root/clone/a.json").read_text() == BOTH_EDITS
