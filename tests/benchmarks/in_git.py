"""The git driver and `git-update`, each timed as a whole process."""

import json
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks import linked, workloads
from tests.benchmarks.instances import ENVIRONMENT
from tests.benchmarks.report import duration, judged, ratio, section
from tests.benchmarks.timing import best_of, command_seconds
from tests.support.hunks import pretty
from tests.support.server import COMMAND

_BARE_PYTHON = "import argparse, json, re, typing"
_MOST_TIMES_BARE_PYTHON = 3
_MOST_TIMES_MERGE_FILE = 12
_MOST_TIMES_MERGE_TREE = 10
_BRANCHES = 50

_ENTRIES = [
    {"files": "package.json", "preset": "npm"},
    {"files": "locales/*.json", "path": "/**", "merge": "members"},
    {"files": "*.jsonl", "path": "", "merge": "append"},
    {"path": "/*/hours", "merge": "counter"},
    {"path": "/**/updatedAt", "merge": "max"},
]
_SCHEMA = {"additionalProperties": {"type": "object", "required": ["id", "status"]}}
_WITH_RULES = {".agent-tools.json": _ENTRIES}
_WITH_A_SCHEMA = {
    ".agent-tools.json": [*_ENTRIES, {"files": "state.json", "schema": "schema.json"}],
    "schema.json": _SCHEMA,
}


def driver():
    # The three texts are escaped in a request, which makes it about a sixth larger than they are.
    small, large = (workloads.sized(workloads.text_merge, size) for size in (353_000, 1_000_000))
    git_merge = [COMMAND, "git-merge", "base", "left", "right", "--path=state.json"]
    merge_file = ["git", "merge-file", "left", "base", "right"]
    rows = []
    for title, work, project, bounds in [
        ("No project file", small, {}, (_MOST_TIMES_BARE_PYTHON, None)),
        ("A project file of five entries", small, _WITH_RULES, (_MOST_TIMES_BARE_PYTHON, None)),
        ("The same, and a schema", small, _WITH_A_SCHEMA, (None, None)),
        ("No project file", large, {}, (None, _MOST_TIMES_MERGE_FILE)),
    ]:
        ours, *others = best_of(
            partial(_merge_files, git_merge, work, project),
            partial(command_seconds, sys.executable, "-c", _BARE_PYTHON),
            partial(_merge_files, merge_file, work, project),
        )
        ratios = (judged(ours / other, most) for other, most in zip(others, bounds, strict=True))
        rows.append([title, f"{len(work.arguments['base']) // 1000} KB", duration(ours), *ratios])
    return section(
        "The git driver",
        "Indented records, of which each side edits 1%. Both mergers give the same bytes. Bare "
        f'Python is `python -c "{_BARE_PYTHON}"`.',
        ["Settings", "Each file", "Driver", "÷ bare Python", "÷ `git merge-file`"],
        rows,
    )


def _merge_files(command, work, project):
    """The CPU seconds of a command that merges into the left file, at the top of a work tree."""
    with TemporaryDirectory() as folder:
        _git(folder, "init")
        for name in ("base", "left", "right"):
            Path(folder, name).write_bytes(work.arguments[name].encode())
        for name, content in project.items():
            Path(folder, name).write_text(pretty(content))
        seconds = command_seconds(*command, folder=folder)
        merged = Path(folder, "left").read_bytes().decode()
    work.check({"clean": True, "merged": merged, "preview": merged, "conflicts": []})
    return seconds


def update_branches():
    with TemporaryDirectory() as folder:
        tips = _bare_repository(folder)
        gits, *ours = best_of(
            partial(_merge_trees, folder, tips),
            partial(_update, folder, tips),
            partial(_update, folder, tips, "--write"),
        )
    return section(
        f"Updating {_BRANCHES} branches",
        "Main and each branch add a dependency to package.json and a task to a list of 100, so git "
        "conflicts in both files of every branch, and `git-update` resolves them all.",
        ["Command", "Time", "÷ `git merge-tree` on each"],
        [
            ["`git merge-tree` on each", duration(gits), ratio(1)],
            *(
                [title, duration(seconds), judged(seconds / gits, _MOST_TIMES_MERGE_TREE)]
                for title, seconds in zip(["`git-update`", "With `--write`"], ours, strict=True)
            ),
        ],
    )


def _merge_trees(folder, tips):
    command = ["git", "merge-tree", "--write-tree", "main"]
    return sum(command_seconds(*command, tip, folder=folder, status=1) for tip in tips.values())


def _update(folder, tips, *flags):
    seconds = command_seconds(COMMAND, "git-update", "main", *tips, *flags, folder=folder)
    if "--write" in flags:
        for number, (branch, tip) in enumerate(tips.items(), 1):
            merged = json.loads(_git(folder, "show", f"{branch}:tasks.json"))
            assert [task["id"] for task in merged["tasks"][-2:]] == [100, 100 + number], "wrong"
            _git(folder, "update-ref", f"refs/heads/{branch}", tip)
    return seconds


def _bare_repository(folder):
    """Fills the folder with main and the branches, and gives each branch's commit."""

    def commit(branch, numbers):
        _git(work_tree, "checkout", "-b", branch, *(["start"] if numbers else []))
        tasks = linked.project(100).base["tasks"]
        tasks += [tasks[0] | {"id": 100 + n, "title": f"New {n}", "port": n} for n in numbers]
        needs = dict.fromkeys(["a", "b", "c", *(f"new-{n:02}" for n in numbers)], "^1.0.0")
        Path(work_tree, "tasks.json").write_text(pretty({"tasks": tasks}))
        Path(work_tree, "package.json").write_text(pretty({"name": "app", "dependencies": needs}))
        _git(work_tree, "add", "--all")
        _git(work_tree, "commit", "--message", "Edit")
        return _git(work_tree, "rev-parse", "HEAD")

    with TemporaryDirectory() as work_tree:
        _git(work_tree, "init", "--initial-branch=unused")
        commit("start", [])
        commit("main", [0])
        tips = {f"agent-{n}": commit(f"agent-{n}", [n]) for n in range(1, _BRANCHES + 1)}
        _git(folder, "clone", "--bare", work_tree, ".")
    _git(folder, "config", "user.name", "Test")
    _git(folder, "config", "user.email", "test@example.test")
    return tips


def _git(folder, *arguments):
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.test"]
    command = ["git", *author, *arguments]
    ran = subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout.strip()
