"""One merge, by the driver, by git or by `generic`. The released package runs these too."""

import json
import re
import subprocess
from contextlib import contextmanager, redirect_stderr
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

import agent_tools
from agent_tools.cli.main import main
from tests.real_data.merges import SIDES, is_committed

HUNK = re.compile(r"^<{7} .*?\n(.*?)^={7}\r?\n(.*?)^>{7} .*?\n", re.DOTALL | re.MULTILINE)


class Attempt(NamedTuple):
    text: str
    clean: bool
    right: bool
    """It is clean, and equal in value to what people committed."""

    def marked_lines(self):
        return sum((ours + theirs).count("\n") for ours, theirs in HUNK.findall(self.text))


def by_driver(case, rules=()):
    with _files_of(case) as (base, ours, theirs), TemporaryFile("w") as notices:
        flags = [f"--path={case['path']}"]
        if rules:
            base.with_name("rules").write_text(json.dumps(rules))
            flags.append(f"--rules={base.with_name('rules')}")
        with redirect_stderr(notices):
            status = main(["git-merge", str(base), str(ours), str(theirs), *flags])
        assert status in (0, 1)
        return _attempt(case, ours.read_bytes().decode(), status)


def by_git(case):
    with _files_of(case) as (base, ours, theirs):
        git = subprocess.run(["git", "merge-file", "-p", ours, base, theirs], capture_output=True)
    return _attempt(case, git.stdout.decode(), git.returncode)


def by_generic(documents):
    """The merged document as text, which shows the order of members, or None for a conflict."""
    result = agent_tools.merge_json(*documents, preset="generic", include_preview=False)
    return json.dumps(result["merged"]) if result["clean"] else None


def _attempt(case, text, status):
    return Attempt(text, status == 0, status == 0 and is_committed(text, case))


@contextmanager
def _files_of(case):
    with TemporaryDirectory() as folder:
        for side in SIDES:
            Path(folder, side).write_bytes(case[side].encode())
        yield [Path(folder, side) for side in SIDES]
