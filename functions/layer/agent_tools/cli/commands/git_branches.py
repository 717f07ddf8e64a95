"""`agent-tools git-check` and `git-update`: the commands for hosts that run no merge driver."""

import gc
from argparse import Namespace
from collections.abc import Iterator

from agent_tools.cli.conflict_list import list_conflicts
from agent_tools.cli.printing import printable, show
from agent_tools.core.limits import NO_LIMITS
from agent_tools.core.text.writing import write_text
from agent_tools.files.branches import Standing, check_commit, update_branches
from agent_tools.files.commits import sandbox
from agent_tools.files.rules import Tree


def check(options: Namespace) -> int:
    with sandbox() as repository:
        problems = list(check_commit(repository, options.commit))
    if options.json:
        show(write_text({"clean": not problems, "problems": [each._asdict() for each in problems]}))
    else:
        lines = [f"{each.file} fails the check {each.check}: {each.hint}" for each in problems]
        show("\n".join(map(printable, lines or [f"{options.commit} broke no JSON file."])))
    return 1 if problems else 0


def update(options: Namespace) -> int:
    gc.enable()  # Commands pause the collector, but here each branch leaves garbage behind.
    sides = ("left", "right") if options.json else ("ours", "theirs")
    statuses, listed = set(), []
    with sandbox() as repository:
        for each in update_branches(
            repository, options.base, options.branches, options.write, sides
        ):
            statuses.add(each.status)
            if options.json:
                listed.append(_as_json(each))
            else:
                show("\n  ".join(map(printable, _lines(each, repository.tree))))
    if options.json:
        show(write_text({"branches": listed}))
    return 1 if "conflict" in statuses else 0


def _lines(standing: Standing, tree: Tree) -> Iterator[str]:
    branch, status, files, commit, hint = standing
    yield f"{branch}: {status}" + (f", and moved to {commit[:12]}" if commit else "")
    if hint:
        yield hint
    for path, attempt in files.items():
        yield from (f"{path}: {notice}" for notice in attempt.notices)
        if attempt.report and attempt.report.outcome.conflicts:
            yield f"{path} conflicts:"
            listed = list_conflicts(attempt.report.outcome, False, path, tree)
            yield from (f"  {line}" for line in listed.splitlines() if line)
        else:
            yield f"{path}: {attempt.obstacle or 'merged as JSON'}"


def _as_json(standing: Standing) -> dict[str, object]:
    # These load pydantic, which takes longer than updating several branches does.
    from agent_tools.files.tools.resolve import listing
    from agent_tools.tools.shared.call import Call

    return standing._asdict() | {"files": listing(standing.files, Call(limits=NO_LIMITS))["files"]}
