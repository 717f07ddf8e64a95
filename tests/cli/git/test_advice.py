"""What the driver and `resolve` advise, and that it works when it is pasted."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.support.repositories import (
    branches,
    git,
    indented,
    set_up_the_driver,
    stopped_merge,
    write,
)
from tests.support.server import COMMAND

pytestmark = pytest.mark.usefixtures("clone")

CASES = {
    "unordered": (["m"], ["m", "z"], ["m", "b"], ["m", "z", "b"]),
    "members": ({}, {"new": {"get": 1}}, {"new": {"put": 2}}, {"new": {"get": 1, "put": 2}}),
    "text": ("a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\n", "A\nb\nC\n"),
    "counter": (5, 6, 8, 9),
    "max": ("2030-01-01", "2030-03-01", "2030-02-01", "2030-03-01"),
}


def advised(said):
    """Gives the first piece of advice: the file of rules, and the entry for it."""
    return re.search(r"add to (.+): (\{.*\})\n +That assumes: \w", said).groups()


@pytest.mark.parametrize("kind", CASES)
def test_the_advised_entry_merges_the_conflict(cli, kind):
    *versions, merged = (indented(v=value) for value in CASES[kind])
    branches({"data/a [1].json": versions})
    set_up_the_driver()
    name, entry = advised(git("merge", "topic", status=1))
    assert (name, f'"{kind}"' in entry) == (".agent-tools.json", True)
    assert advised(cli("resolve").err) == (name, entry)
    write({name: f"[{entry}]"})
    assert (cli("resolve").status, Path("data/a [1].json").read_text()) == (0, merged)


def test_the_entry_is_for_the_nearest_projects_file(cli):
    versions = [indented(v=value) for value in CASES["counter"][:3]]
    stopped_merge({"app/data/a.json": versions, "app/.agent-tools.json": ["[]"] * 3})
    name, entry = advised(cli("resolve").err)
    assert (name, json.loads(entry)["files"]) == ("app/.agent-tools.json", "data/a.json")


@pytest.mark.parametrize("tasks", [[], [{"id": 1}]], ids=["the first", "a later one"])
def test_no_advice_repeats_an_id(cli, tasks):
    added = [], [{"id": 5, "title": "ours"}], [{"id": 5, "title": "theirs"}]
    stopped_merge({"a.json": [indented(tasks=tasks + new) for new in added]})
    status, _, err = cli("resolve")
    assert (status, "=theirs" in err, "both" in err, "add to" in err) == (1, True, False, False)


def test_a_rule_that_stops_short_of_a_conflict_is_named(cli):
    stopped_merge({"a.json": [indented(o={"a": word}) for word in "xyz"]})
    write({".agent-tools.json": '[{"path": "/o", "merge": "left"}]'})
    assert 'With the path "/o/**", it would settle' in cli("resolve").err
    write({".agent-tools.json": '[{"path": "/o/**", "merge": "left"}]'})
    assert cli("resolve").status == 0


def test_the_example_in_the_manual(pytestconfig, monkeypatch):
    git("config", "--global", "user.name", "tester")
    git("config", "--global", "user.email", "tester@example.test")
    monkeypatch.setenv("PATH", str(COMMAND.parent), prepend=os.pathsep)
    page = (pytestconfig.rootpath / "docs/git.md").read_text()
    (transcript,) = re.findall(r"(?ms)^```console\n(.*?)^```", page)
    steps = re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", transcript)
    assert steps
    for command, output in steps:
        assert subprocess.getoutput(command) == output.removesuffix("\n")
