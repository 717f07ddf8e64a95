"""Seven agents' branches are integrated with no rules but those that the tool advises."""

import re
import subprocess
from contextlib import chdir
from pathlib import Path

import pytest

from tests.support import seven_agents
from tests.support.repositories import git, isolate_git
from tests.support.server import COMMAND
from tests.support.seven_agents import BRANCHES, COLLIDING, CYCLIC, MERGEABLE, after, committed

ADVISED_ENTRY = re.compile(r'\{ ?"files".*\}')


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    isolate_git(monkeypatch, tmp_path)
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    seven_agents.make_repository()


def complaint(*command):
    """What the command printed if it stopped, or None."""
    ran = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert ran.returncode in (0, 1), ran.stdout
    return ran.stdout if ran.returncode else None


def merge_and_resolve(other):
    if complaint("git", "merge", "--no-edit", other):
        if stopped := complaint(COMMAND, "resolve"):
            git("reset", "-q", "--hard")
            return stopped
        git("commit", "-qa", "--no-edit")
    return None


def set_up_the_driver():
    assert not complaint(COMMAND, "git-setup")
    git("add", "--all")
    git("commit", "-qm", "Use the driver")


# Each way returns a function that lands one branch on main, or returns why it could not.


def by_merge():
    set_up_the_driver()

    def land(branch):
        if stopped := complaint("git", "merge", "--no-edit", branch):
            git("merge", "--abort")
        return stopped

    return land


def by_rebase():
    set_up_the_driver()

    def land(branch):
        if stopped := complaint("git", "rebase", "main", branch):
            git("rebase", "--abort")
        git("switch", "-q", "main")
        if not stopped:
            git("merge", "--ff-only", branch)
        return stopped

    return land


def in_linked_work_trees():
    set_up_the_driver()
    for branch in BRANCHES:
        git("worktree", "add", "-q", f"../{branch}", branch)

    def land(branch):
        with chdir(f"../{branch}"):
            stopped = merge_and_resolve("main")
        if not stopped:
            git("merge", "--ff-only", branch)
        return stopped

    return land


def in_a_fresh_clone():
    git("clone", "-q", ".", "../clone")

    def land(branch):
        with chdir("../clone"):
            git("pull", "-q", "--ff-only")
            stopped = merge_and_resolve(f"origin/{branch}")
        git("pull", "-q", "--ff-only", "../clone", "main")
        return stopped

    return land


def on_a_bare_clone():
    git("clone", "-q", "--bare", ".", "../bare")

    def land(branch):
        git("push", "-q", "../bare", "main")
        with chdir("../bare"):
            stopped = complaint(COMMAND, "git-update", "--write", "main", branch)
        if not stopped:  # The host now merges the pull request, with plain git.
            git("pull", "-q", "--no-rebase", "--no-ff", "--no-edit", "../bare", branch)
            assert not complaint(COMMAND, "git-check")
        return stopped

    return land


def paste(entries):
    Path(".agent-tools.json").write_text("[\n" + ",\n".join(entries) + "\n]\n")
    git("add", "--all")
    git("commit", "-qm", "Paste the advice")


def assert_only_the_plants_stopped(stopped):
    assert list(stopped) == [COLLIDING, CYCLIC], stopped
    assert re.findall(r"^ *(/\S*)", stopped[COLLIDING], re.MULTILINE) == ["/common/title"]
    [cycle] = re.findall(r"^ *(/\S*)", stopped[CYCLIC], re.MULTILINE)
    assert re.match(r"/tasks/.*/deps", cycle)
    assert "cycle" in stopped[CYCLIC]
    assert committed("main") == after(MERGEABLE)


@pytest.mark.parametrize(
    "way", [by_merge, by_rebase, in_linked_work_trees, in_a_fresh_clone, on_a_bare_clone]
)
def test_pasting_the_advice_merges_all_but_a_collision_and_a_cycle(way):
    land, entries, stopped = way(), {}, {}
    for branch in BRANCHES:
        while printed := land(branch):
            advised = dict.fromkeys(ADVISED_ENTRY.findall(printed))
            if advised.keys() <= entries.keys():
                stopped[branch] = printed
                break
            entries |= advised
            paste(entries)
    assert entries, "plain defaults do not merge these branches"
    assert_only_the_plants_stopped(stopped)


def test_the_example_of_a_projects_file_does_the_same():
    seven_agents.adopt_the_example()
    land = on_a_bare_clone()
    stopped = {branch: printed for branch in BRANCHES if (printed := land(branch))}
    assert_only_the_plants_stopped(stopped)
