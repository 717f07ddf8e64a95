"""`agent-tools git-check` and `git-update`: the commands for hosts that run no merge driver.

Both let git merge two commits by lines, and then look at each JSON file that both sides changed.
`git-check` only says what that merge broke. `git-update` merges such files again, as JSON, along
with those that git stopped on. There the branch is "ours" and the base branch is "theirs", as when
someone runs `git merge main` on the branch.
"""

import gc
import os
import re
from argparse import Namespace
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from agent_tools.cli.conflict_list import list_conflicts
from agent_tools.cli.printing import CommandError, printable, show
from agent_tools.core.errors import ToolError
from agent_tools.core.limits import NO_LIMITS
from agent_tools.core.text.writing import write_text
from agent_tools.core.values import equal
from agent_tools.files import FileError
from agent_tools.files.commits import Sandbox, TreeMerge, merged_mode, sandbox
from agent_tools.files.git import GitRefusedError, Unmerged, fields, git, git_text
from agent_tools.files.line_merge import objection_to
from agent_tools.files.merging import (
    DriverOptions,
    audit_lines,
    driver_options,
    is_lock_file,
    syntax_of,
    value_in,
)
from agent_tools.files.resolving import Attempt, merge_stages
from agent_tools.files.rules import RulesError, Tree

_RULES_THAT_LINES_BREAK = {"counter", "append", "atomic", "ordered"}
"""Git can merge cleanly against these. If both sides raise a counter by one, git raises it once."""


class _Standing(NamedTuple):
    """How a branch stands to the base branch. `--json` prints these members."""

    branch: str
    status: Literal["current", "mergeable", "resolved", "conflict"]
    files: Mapping[str, Attempt] = {}
    """The files that git could not merge, or merged wrongly, with what became of them."""
    commit: str | None = None
    """The merge commit, if the branch was moved to one."""
    hint: str | None = None
    """Why the branch was not merged or moved, if no file is the reason."""


def check(options: Namespace) -> int:
    problems = []
    with sandbox() as repository:
        commit = _commit_named(options.commit)
        # The commit's own text is read because, in a shallow clone, git hides the parents it lacks.
        header = git_text("cat-file", "commit", commit).partition("\n\n")[0]
        match re.findall("\nparent (.+)", header):
            case [ours, theirs]:
                repository.ancestor(ours, theirs)  # This fails if their history is missing.
                repository.trust(ours)
                for stages in repository.merge([ours], theirs, stop=True)[ours].unmerged.values():
                    problems += _ChangedFile(repository, stages, commit, options).problems()
            case [_, _, *_]:
                raise CommandError(f"{options.commit} has over two parents, and cannot be checked")
    if options.json:
        show(write_text({"clean": not problems, "problems": problems}))
    else:
        lines = ["{file} fails the check {check}: {hint}".format_map(each) for each in problems]
        show("\n".join(map(printable, lines)) or "No JSON file was broken by a merge.")
    return 1 if problems else 0


def update(options: Namespace) -> int:
    gc.enable()  # Commands pause the collector, but here each branch leaves garbage behind.
    statuses, listed = set(), []
    with sandbox() as repository:
        for standing in _update_branches(repository, options):
            statuses.add(standing.status)
            if options.json:
                listed.append(_as_json(standing))
            else:
                show("\n  ".join(map(printable, _as_lines(standing, repository.tree))))
    if options.json:
        show(write_text({"branches": listed}))
    return 1 if "conflict" in statuses else 0


def _update_branches(repository: Sandbox, options: Namespace) -> Iterator[_Standing]:
    """Yields how each branch stands. With `--write`, a `resolved` one is moved first."""
    base, names = options.base, options.branches
    listed = git_text("for-each-ref", "--format=%(refname) %(objectname)", "refs/heads")
    local = dict(re.findall("(.+) (.+)", listed))
    tips = {name: local.get(_reference(name)) or _commit_named(name) for name in (base, *names)}
    base_tip = tips[base]
    repository.trust(base_tip)
    ancestors = {tip: repository.ancestor(tip, base_tip) for tip in tips.values()}
    behind = [tip for tip in ancestors if ancestors[tip] not in (base_tip, None)]
    stopped = repository.merge(behind, base_tip, stop=True)
    merges = repository.merge(behind, base_tip)
    unmerged = {path for merge in merges.values() for path in merge.unmerged}
    drivers = repository.attribute("merge", unmerged)

    def standing_of(name: str, tip: str) -> _Standing:
        if not ancestors[tip]:
            return _Standing(name, "conflict", hint=f"It shares no history with {base}.")
        if not (merge := merges.get(tip)):
            return _Standing(name, "current")
        files = {
            path: attempt
            for path, stages in (stopped[tip].unmerged | merge.unmerged).items()
            if (
                attempt := _ChangedFile(repository, stages, merge.tree, options).mend(
                    merge, drivers
                )
            )
        }
        if not all(attempt.clean for attempt in files.values()):
            return _Standing(name, "conflict", files)
        if not (files and options.write):
            return _Standing(name, "resolved" if files else "mergeable", files)
        message = f"Merge {base} into {name}\n"
        commit = repository.commit(merge.tree, files.values(), tip, base_tip, message)
        refusal = _move(_reference(name), tip, commit)
        return _Standing(name, "resolved", files, None if refusal else commit, refusal)

    return (standing_of(name, tips[name]) for name in dict.fromkeys(names))


class _ChangedFile:
    """A file that both sides changed, beside the tree or commit that has its merge by lines."""

    def __init__(self, repository: Sandbox, stages: Unmerged, tree: str, flags: Namespace) -> None:
        path = stages.path
        sides = ("left", "right") if flags.json else ("ours", "theirs")
        self._stages = stages
        self._options = DriverOptions(path, repository.entries(path), sides)
        self._syntax = syntax_of(self._options)
        self._versions = repository.versions(stages) if merged_mode(stages) else []
        self._values = [value_in(version.data, self._syntax) for version in self._versions]
        self._is_json = sum(isinstance(side, dict | list) for side in self._values[1:]) == 2
        self._by_lines = repository.read(f"{tree}:{path}") if self._is_json else None

    def problems(self) -> list[dict[str, str]]:
        """Lists what the merge by lines broke, if the file is JSON and that merge kept it."""
        if self._by_lines is None:
            return []
        failed = []
        if objection := objection_to(self._by_lines, self._versions, self._syntax):
            failed = [("syntax", "", f"The merged file {objection}.")]
        elif not is_lock_file(self._options):
            result = value_in(self._by_lines, self._syntax)
            breaches = audit_lines(result, self._values, driver_options(self._options))
            failed = [(breach.check, breach.path, breach.hint) for breach in breaches]
        file = self._stages.path
        return [
            {"file": file, "check": check, "path": path, "hint": hint}
            for check, path, hint in failed
        ]

    def mend(self, merge: TreeMerge, drivers: Mapping[str, str]) -> Attempt | None:
        """Merges the file as JSON if git's merge of it will not do. Otherwise it returns None."""
        path = self._stages.path
        try:
            if path in merge.obstacles:
                return Attempt(self._stages, obstacle=merge.obstacles[path])
            if path not in merge.unmerged:
                return self._correction()
            if self._is_json and drivers.get(path) != "unset":
                return self._merge("its lines conflict")
            cause = "its attributes forbid a merge" if self._is_json else "it is not JSON"
            return Attempt(self._stages, obstacle=f"git stops on it, and {cause}")
        except RulesError:
            raise
        except (FileError, ToolError) as error:  # One branch's file must not hold up the others.
            return Attempt(self._stages, obstacle=getattr(error, "message", str(error)))

    def _correction(self) -> Attempt | None:
        """Returns None if git's clean merge breaks neither a check nor a rule."""
        if problems := self.problems():
            return self._merge(problems[0]["hint"].rstrip("."))
        kinds = {entry.rule.kind for entry in self._options.entries if entry.rule}
        if not (self._by_lines and kinds & _RULES_THAT_LINES_BREAK):
            return None
        attempt = self._merge("its rules cannot be applied")
        by_lines = value_in(self._by_lines, self._syntax)
        agrees = attempt.data and equal(value_in(attempt.data, self._syntax), by_lines)
        return None if agrees else attempt

    def _merge(self, fault: str) -> Attempt:
        """Refuses to fall back on a merge by lines, since that is the one that has the `fault`."""
        attempt = merge_stages(self._stages, self._versions, self._options)
        if attempt.report:
            return attempt
        return Attempt(self._stages, obstacle="; ".join([fault, *attempt.notices]))


def _reference(name: str) -> str:
    return "refs/heads/" + name.removeprefix("refs/heads/")


def _commit_named(name: str) -> str:
    try:
        return git_text("rev-parse", "--verify", "--end-of-options", name + "^{commit}")
    except GitRefusedError:
        raise CommandError(f"{name} is not a branch or a commit of this repository") from None


def _move(reference: str, old_tip: str, commit: str) -> str | None:
    """Moves a branch from its old tip to the commit, or says why it did not."""
    if f"branch {reference}" in fields(git("worktree", "list", "--porcelain", "-z")):
        return "It was not moved, because it is checked out."
    # A hook may live in the work tree, and so be the code of whichever branch is there.
    without_hooks = f"core.hooksPath={os.devnull}"
    try:
        git("-c", without_hooks, "update-ref", "--no-deref", reference, commit, old_tip)
    except GitRefusedError:
        return "It was not moved, because it changed meanwhile, is locked, or is no local branch."
    return None


def _as_lines(standing: _Standing, tree: Tree) -> Iterator[str]:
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


def _as_json(standing: _Standing) -> dict[str, Any]:
    # These load pydantic, which takes longer than updating several branches does.
    from agent_tools.files.tools.resolve import listing
    from agent_tools.tools.shared.call import Call

    return standing._asdict() | {"files": listing(standing.files, Call(limits=NO_LIMITS))["files"]}
