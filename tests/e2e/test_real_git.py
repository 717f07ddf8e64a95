"""Real git, set up by `git-setup` alone, on the kinds of file that people keep in it."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.support.server import COMMAND

TSCONFIG = """\
{
  // Shared by every package.
  "compilerOptions": {
    "target": "es2020", // what the oldest browser runs
    "strict": false,
    /* Keep in step with the bundler. */
    "lib": ["dom", "es2020"],
  },
}
"""
CELLS = [
    {"cell_type": "markdown", "id": "intro", "metadata": {}, "source": ["# Sales\n"]},
    {"cell_type": "code", "id": "load", "metadata": {}, "outputs": [], "source": ["load()\n"]},
]
NOTEBOOK = json.dumps({"cells": CELLS, "nbformat": 4, "nbformat_minor": 5}, indent=1) + "\n"
LEDGER = '{"id": 1, "amount": 19.90, "paid": false}\n{"id": 2, "amount": 5.00, "paid": false}\n'
FILES = {"tsconfig.json": TSCONFIG, "my sales.ipynb": NOTEBOOK, "-ledger.jsonl": LEDGER}


def new_cell(name):
    return f'  }},\n  {{\n   "cell_type": "code",\n   "id": "{name}"\n  }}\n ],'


# Each edit replaces text. The two sides' edits are on the same or adjacent lines.
OURS = [
    ("tsconfig.json", '"target": "es2020"', '"target": "es2022"'),
    ("tsconfig.json", '["dom"', '["webworker", "dom"'),
    ("my sales.ipynb", "  }\n ],", new_cell("chart")),
    ("-ledger.jsonl", '19.90, "paid": false', '19.90, "paid": true'),
    ("-ledger.jsonl", '5.00, "paid": false}\n', '5.00, "paid": false}\n{"id": 3, "amount": 1}\n'),
]
THEIRS = [
    ("tsconfig.json", '"strict": false,', '"strict": true, // at last'),
    ("tsconfig.json", '"es2020"]', '"es2020", "scripthost"]'),
    ("my sales.ipynb", "  }\n ],", new_cell("total")),
    ("-ledger.jsonl", "19.90", "21.50"),
]


def git(*arguments, status=0):
    done = subprocess.run(["git", *arguments], capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def edited(files, edits):
    files = dict(files)
    for name, old, new in edits:
        assert files[name].count(old) == 1
        files[name] = files[name].replace(old, new)
    return files


def work_tree():
    return {name: Path(name).read_text() for name in FILES}


def commit(files):
    for name, text in files.items():
        Path(name).write_text(text)
    git("add", "--all")
    git("commit", "--allow-empty", "--message", "Edit")


def diverge(ours, theirs):
    """Leaves `main` checked out."""
    git("switch", "--create", "topic")
    commit(theirs)
    git("switch", "main")
    commit(ours)


def set_up(*flags):
    subprocess.run([COMMAND, "git-setup", *flags], check=True, capture_output=True)


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("GIT_", "XDG_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.chdir(tmp_path)
    git("config", "--global", "user.name", "Test")
    git("config", "--global", "user.email", "test@example.com")
    git("init", "--initial-branch=main", "repository")
    monkeypatch.chdir("repository")
    set_up()
    commit(FILES)


@pytest.mark.parametrize(
    ("command", "new_cells"), [("merge", [OURS[2], THEIRS[2]]), ("rebase", [THEIRS[2], OURS[2]])]
)
def test_edits_that_git_cannot_merge_are_merged_with_their_layout(command, new_cells):
    diverge(edited(FILES, OURS), edited(FILES, THEIRS))
    alone = git(
        "-c", "merge.agent-tools.driver=git merge-file %A %O %B", command, "topic", status=1
    )
    assert alone.count("CONFLICT") == len(FILES)
    git(command, "--abort")
    git(command, "topic")
    merged, expected = work_tree(), edited(FILES, OURS + THEIRS)
    assert merged == expected | {"my sales.ipynb": edited(FILES, new_cells)["my sales.ipynb"]}


@pytest.mark.parametrize("style", ["merge", "diff3", "zdiff3"])
def test_a_conflict_follows_gits_conventions(style):
    with Path(".gitattributes").open("a") as attributes:
        attributes.write("tsconfig.json conflict-marker-size=10\n")
    commit({})
    ours, theirs = (
        edited(FILES, [("tsconfig.json", '"es2020", //', f'"{target}", //')]) for target in "ab"
    )
    diverge(ours, edited(theirs, THEIRS[:1]))
    said = git("-c", f"merge.conflictStyle={style}", "merge", "topic", status=1)
    assert re.search("agent-tools: .*tsconfig.json", said)
    assert "leftover conflict marker" in git("diff", "--check", status=2)

    text = Path("tsconfig.json").read_text()
    hunk = re.search(r"<{10} (\S+)\n(.*\n)(?:\|{10} .+\n(.*\n))?={10}\n(.*\n)>{10} (\S+)\n", text)
    our_label, our_line, base_line, their_line, their_label = hunk.groups()
    assert (our_label, their_label) in {("ours", "theirs"), ("HEAD", "topic")}
    assert base_line == (None if style == "merge" else TSCONFIG.splitlines(keepends=True)[3])
    for line, side in ((our_line, ours), (their_line, theirs)):
        assert text.replace(hunk[0], line) == edited(side, THEIRS[:1])["tsconfig.json"]


def test_a_file_that_both_branches_added():
    diverge({"new.json": '{"a": 1, "b": 2}\n'}, {"new.json": '{"a": 1, "c": 3}\n'})
    git("merge", "topic")
    assert Path("new.json").read_text() == '{"a": 1, "b": 2, "c": 3}\n'


def criss_cross(our_choice, their_choice):
    """Two merge bases that disagree in every file. Each branch has settled that by itself."""
    disputed = {"tsconfig.json": "false", "my sales.ipynb": r'"# Sales\n"', "-ledger.jsonl": "5.00"}

    def choosing(value):
        return edited(FILES, [(name, old, value) for name, old in disputed.items()])

    diverge(choosing("10"), choosing("20"))
    git("tag", "first", "main")
    for branch, other, choice in (("main", "topic", our_choice), ("topic", "first", their_choice)):
        git("switch", branch)
        git("merge", other, status=1)
        commit(choosing(choice))
    assert len(git("merge-base", "--all", "main", "topic").split()) == 2
    return choosing(our_choice), choosing(their_choice)


def test_a_criss_cross_merge_is_clean_where_the_tips_agree():
    ours, theirs = criss_cross("10", "10")
    commit(edited(theirs, THEIRS[1:]))
    git("switch", "main")
    commit(edited(ours, OURS[:4]))
    git("merge", "topic")
    assert work_tree() == edited(ours, OURS[:4] + THEIRS[1:])


@pytest.mark.parametrize("choices", [("10", "20"), ("20", "10")])
def test_a_criss_cross_merge_conflicts_where_the_tips_settled_differently(choices):
    ours, _ = criss_cross(*choices)
    git("switch", "main")
    assert git("merge", "topic", status=1).count("CONFLICT") == len(FILES)
    for name, text in work_tree().items():
        assert re.sub(r"<{7} .*\n|={7}\n.*\n>{7} .*\n", "", text) == ours[name]


def test_rules_apply_to_the_files_that_they_name():
    rules = [{"files": "*.jsonl", "path": "/*/amount", "merge": "counter"}]
    commit({"100% rules.json": json.dumps(rules)})
    set_up("--rules", "100% rules.json")
    diverge(*(edited(FILES, [("-ledger.jsonl", "5.00", amount)]) for amount in ("6.25", "7.50")))
    git("merge", "topic")
    assert Path("-ledger.jsonl").read_text() == LEDGER.replace("5.00", "8.75")


def test_the_documented_way_to_prefer_theirs():
    ours, theirs = (edited(FILES, [("-ledger.jsonl", "5.00", amount)]) for amount in "67")
    diverge(edited(ours, OURS[:1]), theirs)
    driver = git("config", "merge.agent-tools.driver").strip()
    git("-c", f"merge.agent-tools.driver={driver} --prefer theirs", "merge", "topic")
    assert work_tree() == edited(theirs, OURS[:1])


def test_a_mistyped_flag_still_leaves_markers():
    diverge(*(edited(FILES, [("-ledger.jsonl", "5.00", amount)]) for amount in "67"))
    driver = "merge.agent-tools.driver=" + git("config", "merge.agent-tools.driver").strip()
    assert "--prefr" in git("-c", f"{driver} --prefr theirs", "merge", "topic", status=1)
    assert "=======" in Path("-ledger.jsonl").read_text()
