"""When the driver's command cannot do its work, a real merge gives what plain git would."""

import re
import shlex
import sys
from pathlib import Path

import pytest

from tests.support.repositories import (
    BOTH_EDITS,
    DISPUTED,
    NEIGHBOURS,
    branches,
    git,
    indented,
    set_up_the_driver,
)
from tests.support.server import COMMAND

pytestmark = pytest.mark.usefixtures("clone")

KEY = "merge.agent-tools.driver"
APART = tuple(indented(a=a, m=0, n=0, z=z) for a, z in [(0, 0), (1, 0), (0, 2)])
FILES = {
    "it's $far.json": APART,
    "near.json": NEIGHBOURS,
    "binary.json": [b"\0a", b"\0b", b"\0c"],
}


def replace_the_command(script):
    stand_in = Path("../stand-in").resolve()
    if script is not None:
        stand_in.write_text(f"#!/bin/sh\n{script}\n")
        stand_in.chmod(0o755)
    git("config", KEY, git("config", KEY).replace(str(COMMAND), str(stand_in)))


def merged(names):
    """Merges, and gives what is unmerged and the files without their markers' labels."""
    git("merge", "topic", status=1)
    texts = [re.sub(rb"(?m)^([<|>]{7}) .*", rb"\1", Path(name).read_bytes()) for name in names]
    state = git("status", "--short", "--untracked-files=no"), texts
    git("merge", "--abort")
    return state


@pytest.mark.parametrize("style", ["merge", "diff3"])
@pytest.mark.parametrize(
    "script",
    [None, "kill -9 $$", f"{sys.executable} -c 'import no_such_module'"],
    ids=["moved away", "killed", "a broken installation"],
)
def test_git_merges_by_lines_if_the_command_fails(script, style):
    branches(FILES)
    git("config", "merge.conflictStyle", style)
    by_plain_git = merged(FILES)
    set_up_the_driver()
    replace_the_command(script)
    assert merged(FILES) == by_plain_git


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces ulimit -v")
@pytest.mark.parametrize("kilobytes", [20_000, 70_000], ids=["at the start", "in the merge"])
def test_git_merges_by_lines_if_the_command_is_out_of_memory(kilobytes):
    records = [{"id": n, "title": f"Task {n}", "tags": ["a"]} for n in range(30_000)]
    files = {
        "apart.json": [indented(a=a, tasks=records, z=z) for a, z in [(0, 0), (1, 0), (0, 2)]],
        "near.json": [indented(a=a, b=b, tasks=records) for a, b in [(0, 0), (1, 0), (0, 2)]],
    }
    branches(files)
    by_plain_git = merged(files)
    set_up_the_driver()
    replace_the_command(f'ulimit -v {kilobytes}; exec {shlex.quote(str(COMMAND))} "$@"')
    assert merged(files) == by_plain_git


def test_a_file_that_the_command_has_written_is_not_merged_again():
    branches({"a.json": DISPUTED})
    set_up_the_driver()
    by_the_driver = merged(["a.json"])
    replace_the_command(f'{shlex.quote(str(COMMAND))} "$@"; kill -9 $$')
    assert merged(["a.json"]) == by_the_driver


def test_a_conflict_between_sides_that_look_alike_is_still_marked(drive):
    Path("rules").write_text('[{"path": "/n", "merge": "counter"}]')
    ancestor = drive({"n": "none"}, {"n": 1}, {"n": 2}, "--virtual-base", "--rules", "rules")[1]
    status, text, _ = drive(ancestor, {"n": 5, "a": 1}, {"n": 5}, "--rules", "rules")
    assert (status, "<<<<<<< ours" in text) == (1, True)


@pytest.mark.parametrize(
    "flags",
    ["", " --base-label=%S --ours-label=%X --theirs-label=%Y --rules=rules --preset=npm"],
)
def test_what_earlier_releases_set_up_still_merges(cli, flags):
    branches({"a.json": NEIGHBOURS, "b.json": DISPUTED, "rules": ["[]"] * 3})
    Path(".gitattributes").write_text("*.json merge=agent-tools\n")
    git("config", KEY, f"{COMMAND} git-merge %O %A %B --path=%P --marker-size=%L{flags}")
    git("merge", "topic", status=1)
    assert Path("a.json").read_text() == BOTH_EDITS
    assert cli("resolve", "--prefer=ours").status == 0
    assert Path("b.json").read_text() == BOTH_EDITS
