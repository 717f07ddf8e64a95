"""`git-update` on fifty branches, beside git's own merge-tree on each of them."""

import json
import subprocess
from tempfile import TemporaryDirectory

from tests.benchmarks.report import duration, judged, section, size
from tests.benchmarks.timing import best_of, command_seconds
from tests.support.server import COMMAND

NAMES = [f"agent-{number}" for number in range(50)]
SOURCE_FILES = 500
SHAPES = (1, 100), (1, 1000), (8, 60)
"""How many lists each branch edits, and how many tasks a list has."""


def _tasks(count, edited=None, new_task=None):
    tasks = [{"id": f"t{n}", "title": f"Task number {n}", "status": "open"} for n in range(count)]
    if edited is not None:
        tasks[edited]["status"] = "done"
    if new_task:
        tasks.append({"id": new_task, "title": f"A task of {new_task}", "status": "open"})
    return json.dumps({"tasks": tasks}, indent=2) + "\n"


def _commit(branch, parent, files):
    lines = [f"commit refs/heads/{branch}", "committer a <a@example.test> 0 +0000", "data 0"]
    lines += [f"from refs/heads/{parent}"] if parent else []
    for name, text in files.items():
        lines += f"M 100644 inline {name}", f"data {len(text)}", text
    return "\n".join(lines) + "\n"


def _make_repository(folder, lists, task_count, is_conflicted):
    """A branch edits a source file, and finishes a task in each list. To conflict, it adds one."""
    sources = {f"src/{n % 20}/{n}.py": f"print({n})\n" * 50 for n in range(SOURCE_FILES)}
    rules = '[{"files": "tasks.json", "path": "/tasks", "merge": "sequence", "unordered": true}]'
    paths = [f"team-{number}/tasks.json" for number in range(lists)]
    files = dict.fromkeys(paths, _tasks(task_count)) | {".agent-tools.json": rules}
    script = _commit("start", None, sources | files)
    for number, (name, source) in enumerate(zip(["main", *NAMES], sources, strict=False)):
        tasks = _tasks(task_count, number, name if is_conflicted else None)
        script += _commit(name, "start", dict.fromkeys(paths, tasks) | {source: "edited\n"})
    git = ["git", "-C", folder]
    subprocess.run([*git, "init", "-q", "--bare"], check=True)
    subprocess.run([*git, "config", "user.name", "a"], check=True)
    subprocess.run([*git, "config", "user.email", "a@example.test"], check=True)
    subprocess.run([*git, "fast-import", "--quiet"], input=script.encode(), check=True)


def _on_a_copy(folder, script):
    """Each run gets a fresh copy, since both commands store what they merge."""

    def timer():
        with TemporaryDirectory() as copy:
            subprocess.run(["cp", "-r", f"{folder}/.", copy], check=True)
            return command_seconds("sh", "-c", f"cd {copy} && {script}")

    return timer


def _row(lists, task_count, status):
    names = " ".join(NAMES)
    ours = f"{COMMAND} git-update --write main {names} > report"
    ours += f" && [ $(grep -c ': {status}' report) = {len(NAMES)} ]"
    theirs = f"for name in {names}; do git merge-tree --write-tree $name main > report; done; true"
    with TemporaryDirectory() as folder:
        _make_repository(folder, lists, task_count, status == "resolved")
        update, merge_tree = best_of(_on_a_copy(folder, ours), _on_a_copy(folder, theirs))
    figures = [duration(update), duration(merge_tree), judged(update / merge_tree, 10)]
    return [f"{lists} of {size(len(_tasks(task_count)))}, `{status}`", *figures]


def beside_merge_tree():
    return section(
        "Fifty branches",
        f"`git-update --write` on a bare repository of {SOURCE_FILES} files, in which the base "
        "branch and every other branch edit the same lists of tasks. "
        "Times include the processes of git.",
        ["The lists, and each branch's status", "git-update", "git merge-tree, 50 times", "Ratio"],
        [_row(*shape, status) for shape in SHAPES for status in ("mergeable", "resolved")],
    )
