"""The git driver as a whole process, beside a bare Python and beside git's merge by lines."""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks import workloads
from tests.benchmarks.report import duration, judged, section
from tests.benchmarks.timing import best_of, command_seconds
from tests.support.hunks import pretty
from tests.support.server import COMMAND

_BARE_PYTHON = "import argparse, json, re, typing"
_MOST_TIMES_BARE_PYTHON = 3
_MOST_TIMES_MERGE_FILE = 12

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


def beside_python_and_git():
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
        command_seconds("git", "init", folder=folder)
        for name in ("base", "left", "right"):
            Path(folder, name).write_bytes(work.arguments[name].encode())
        for name, content in project.items():
            Path(folder, name).write_text(pretty(content))
        seconds = command_seconds(*command, folder=folder)
        merged = Path(folder, "left").read_bytes().decode()
    work.check({"clean": True, "merged": merged, "preview": merged, "conflicts": []})
    return seconds
