"""The git driver with no flags."""

import json
import os
import subprocess
from itertools import permutations, product
from pathlib import Path

import pytest

from tests.support.hunks import DISPUTE, every_way_to_settle, hunks, pretty
from tests.support.server import COMMAND

TASKS = [{"id": number} for number in range(3)]
WIDE = dict.fromkeys("abc", 0)


def test_an_array_that_git_merges_by_lines_is_merged(drive):
    base, ours, theirs = ({"l": list(items)} for items in ("abcde", "Abcde", "abcdE"))
    outcome = drive(base, {**ours, "x": 1}, {**theirs, "y": 1})
    assert outcome == (0, pretty({"l": list("AbcdE"), "x": 1, "y": 1}), "")


@pytest.mark.parametrize(
    "documents",
    [
        (WIDE, {"k": 1, **WIDE}, {**WIDE, "k": 2}),
        ([WIDE], [{"k": 1, **WIDE}], [{**WIDE, "k": 2}]),
        (TASKS, [{"id": 9, "by": "us"}, *TASKS], [*TASKS, {"id": 9, "by": "them"}]),
        ([{}, *TASKS], [{"id": 9}, {}, *TASKS], [{}, *TASKS, {"id": 9, "by": "them"}]),
        (
            [[*TASKS], [{"id": 0}] * 2],
            [[{"id": 9}, *TASKS], [{"id": 0}] * 2],
            [[*TASKS, {"id": 9, "by": "them"}], [{"id": 0}] * 2],
        ),
    ],
    ids=["a key", "a key in an array", "an element's id", "an id beside a note", "a nested id"],
)
def test_something_added_in_two_places_is_a_conflict_that_git_would_miss(drive, documents):
    assert drive(*documents)[0] == 1
    Path("o").write_text(pretty(documents[1]))
    assert subprocess.run(["git", "merge-file", "o", "b", "t"]).returncode == 0


def test_numbers_may_come_to_repeat(drive):
    assert drive([1, 2, 3, 4], [0, 2, 3, 4], [1, 2, 3, 0])[:2] == (0, pretty([0, 2, 3, 0]))


def test_an_edit_does_not_land_on_an_element_with_another_name(drive):
    def packages(name, version):
        return [{"name": name, **WIDE, "version": version}, {"name": "other"}]

    outcome = drive(packages("old", 1), packages("new", 1), packages("old", 2))
    assert outcome[0] == 1


@pytest.mark.parametrize("name", [lambda n: n, lambda n: [n]], ids=["with a key", "without"])
def test_an_edit_follows_its_element_wherever_it_moved(drive, name):
    def board(order, done=None):
        return [{"id": name(n), "owner": "a", "done": n == done} for n in order]

    for order, done in product([*permutations(range(3)), (1, 2), (0, 2)], range(3)):
        status, text, _ = drive(board(range(3)), board(order), board(range(3), done))
        if done in order:
            assert (status, text) == (0, pretty(board(order, done)))
        else:
            assert status == 1


def test_an_empty_base_is_an_absent_one(drive):
    outcome = drive("", {"k": 0, "l": 1}, {"k": 0, "r": 2})
    assert outcome == (0, pretty({"k": 0, "l": 1, "r": 2}), "")
    status, text, _ = drive("", {"a": 1, "b": 1}, {"a": 1, "b": 2})
    assert (status, hunks(text)) == (1, [('  "b": 1\n', '  "b": 2\n')])


def test_the_file_is_marked_even_if_nothing_can_be_said(tmp_path, configure_git):
    for name, version in zip("bot", DISPUTE, strict=True):
        (tmp_path / name).write_text(pretty(version))
    with Path("/dev/full").open("w") as full:
        driver = subprocess.run([COMMAND, "git-merge", *"bot"], cwd=tmp_path, stderr=full)
    assert (driver.returncode, len(hunks((tmp_path / "o").read_text()))) == (1, 1)


@pytest.mark.parametrize("command", ["merge", "rebase"])
@pytest.mark.parametrize("their_key", ["theirs", "ours"], ids=["clean", "conflicting"])
def test_git_runs_the_released_command_line(tmp_path, command, their_key):
    file = tmp_path / "my état.json"
    environment = {
        "PATH": f"{COMMAND.parent}{os.pathsep}{os.environ['PATH']}",
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
    }

    def git(*arguments, check=True):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.test"]
        return subprocess.run(
            ["git", *identity, *arguments], cwd=tmp_path, env=environment, check=check
        )

    def commit(document):
        file.write_text(pretty(document))
        git("add", ".")
        git("commit", "-m", "edit")

    git("init", "-b", "main")
    git("config", "merge.agent-tools.driver", "agent-tools git-merge %O %A %B")
    (tmp_path / ".gitattributes").write_text("*.json merge=agent-tools\n")
    commit({"a": 0})
    git("switch", "-c", "topic")
    commit({"a": 0, their_key: 2})
    git("switch", "main")
    commit({"a": 0, "ours": 1})

    status = git(command, "topic", check=False).returncode
    if their_key == "ours":
        assert status == 1
        kept = [json.loads(text)["ours"] for text in every_way_to_settle(file.read_text())]
        assert sorted(kept) == [1, 2]
    else:
        assert (status, json.loads(file.read_text())) == (0, {"a": 0, "ours": 1, "theirs": 2})
