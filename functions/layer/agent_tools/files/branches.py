"""Auditing a merge that git made by lines, and bringing branches up to date with a base branch.

In an update the branch is "ours" and the base branch is "theirs", as when someone runs
`git merge main` on the branch. Rules and attributes come only from the base branch.
"""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, Self

from agent_tools.core.errors import ToolError
from agent_tools.core.merge.entry import audit
from agent_tools.core.text.reading import Syntax
from agent_tools.core.values import ABSENT, MaybeJson, equal
from agent_tools.files import FileError
from agent_tools.files.commits import Sandbox, TreeMerge, merged_mode
from agent_tools.files.git import GitRefusedError, Unmerged, fields, git, git_text
from agent_tools.files.line_merge import objection_to
from agent_tools.files.merging import DriverOptions, driver_options, is_lock_file
from agent_tools.files.reading import File, is_named_as_lines
from agent_tools.files.resolving import Attempt, merge_stages
from agent_tools.files.rules import RulesError

Sides = tuple[str, str]
"""What reports call the branch and the base branch."""

_RULES_THAT_LINES_BREAK = {"counter", "append", "atomic", "ordered"}
"""Git can merge cleanly against these. If both sides raise a counter by one, git raises it once."""


class Problem(NamedTuple):
    """Something that was true of a file in both parents, and is not true after their merge."""

    file: str
    check: str
    path: str
    hint: str


class Standing(NamedTuple):
    """How a branch stands to the base branch."""

    branch: str
    status: Literal["current", "mergeable", "resolved", "conflict"]
    files: Mapping[str, Attempt] = {}
    """The files that git could not merge, or merged wrongly, with what became of them."""
    commit: str | None = None
    """The merge commit, if the branch was moved to one."""
    hint: str | None = None
    """Why the branch was not merged or moved, if no file is the reason."""


class _JsonFile(NamedTuple):
    """A JSON file that both sides changed."""

    stages: Unmerged
    versions: list[File]
    values: list[MaybeJson]
    options: DriverOptions

    @classmethod
    def read(cls, repository: Sandbox, stages: Unmerged, sides: Sides) -> Self | None:
        """Returns None unless both sides have a regular file that holds an object or an array."""
        if not merged_mode(stages):
            return None
        path, versions = stages.path, repository.versions(stages)
        values = [_value(path, version.data) for version in versions]
        if not all(isinstance(side, dict | list) for side in values[1:]):
            return None
        return cls(stages, versions, values, DriverOptions(path, repository.entries(path), sides))

    def problems(self, merged: bytes | None) -> list[Problem]:
        """Lists what is wrong with the file's merge by lines. A deleted file has nothing wrong."""
        path = self.stages.path
        if merged is None:
            return []
        if objection := objection_to(merged, self.versions, _syntax(path)):
            return [Problem(path, "syntax", "", f"The merged file {objection}.")]
        if is_lock_file(self.options):
            return []
        options = driver_options(self.options)
        # The checks trust a counter to have been summed, which a merge by lines never does.
        rules = [rule for rule in options.rules if rule.kind != "counter"]
        base, *changed = self.values
        sides = dict(zip(self.options.sides, changed, strict=True))
        failed = audit(_value(path, merged), base, sides, options._replace(rules=rules))
        return [Problem(path, each.check, each.path, each.hint) for each in failed]

    def merge(self, fault: str) -> Attempt:
        """Merges the file as JSON. A merge by lines will not do, because it has the `fault`."""
        attempt = merge_stages(self.stages, self.versions, self.options)
        if attempt.report:
            return attempt
        return Attempt(self.stages, obstacle="; ".join([fault, *attempt.notices]))

    def correct(self, merged: bytes | None) -> Attempt | None:
        """Merges the file again if git's clean merge of it is wrong, and otherwise returns None."""
        if problems := self.problems(merged):
            return self.merge(problems[0].hint.rstrip("."))
        rules = (entry.rule for entry in self.options.entries if entry.rule)
        if merged is None or _RULES_THAT_LINES_BREAK.isdisjoint(rule.kind for rule in rules):
            return None
        attempt = self.merge("its rules cannot be applied")
        by_lines = _value(self.stages.path, merged)
        agrees = attempt.clean and attempt.report and equal(attempt.report.outcome.value, by_lines)
        return None if agrees else attempt


def check_commit(repository: Sandbox, name: str) -> Iterator[Problem]:
    """Yields what a merge commit broke. Any other commit breaks nothing."""
    commit = _commit_named(name)
    # The commit's own text is read because, in a shallow clone, git hides the parents it lacks.
    header = git_text("cat-file", "commit", commit).partition("\n\n")[0]
    parents = re.findall("^parent (.+)", header, re.MULTILINE)
    if len(parents) < 2:
        return
    if len(parents) > 2:
        raise FileError(f"{name} merges {len(parents)} commits, and only two can be checked")
    ours, theirs = parents
    repository.ancestor(ours, theirs)  # This fails if their history is missing.
    repository.trust(ours)
    for path, stages in repository.merge([ours], theirs, stop=True)[ours].unmerged.items():
        if file := _JsonFile.read(repository, stages, ("ours", "theirs")):
            yield from file.problems(repository.read(f"{commit}:{path}"))


def update_branches(
    repository: Sandbox, base: str, names: Sequence[str], write: bool, sides: Sides
) -> Iterator[Standing]:
    """Yields how each branch stands to `base`. With `write`, a `resolved` one is moved first."""
    listed = git_text("for-each-ref", "--format=%(refname) %(objectname)", "refs/heads")
    local = dict(re.findall("(.+) (.+)", listed))
    tips = {name: local.get(_reference(name)) or _commit_named(name) for name in (base, *names)}
    base_tip = tips[base]
    repository.trust(base_tip)
    ancestors = {tip: repository.ancestor(tip, base_tip) for tip in tips.values()}
    behind = [tip for tip, ancestor in ancestors.items() if ancestor not in (base_tip, None)]
    stopped = repository.merge(behind, base_tip, stop=True)
    merges = repository.merge(behind, base_tip)
    unmerged = {path for merge in merges.values() for path in merge.unmerged}
    drivers = repository.attribute("merge", unmerged)

    for name in dict.fromkeys(names):
        tip = tips[name]
        if not ancestors[tip]:
            yield Standing(name, "conflict", hint=f"It shares no history with {base}.")
            continue
        if tip not in merges:
            yield Standing(name, "current")
            continue
        attempts = _merge_files(repository, merges[tip], stopped[tip].unmerged, drivers, sides)
        files = [(each.file, each.data) for each in attempts.values() if each.data is not None]
        if len(files) < len(attempts):
            yield Standing(name, "conflict", attempts)
        elif write and files:
            message = f"Merge {base} into {name}\n"
            commit = repository.commit(merges[tip].tree, files, (tip, base_tip), message)
            refusal = _move(_reference(name), tip, commit)
            yield Standing(name, "resolved", attempts, None if refusal else commit, refusal)
        else:
            yield Standing(name, "resolved" if files else "mergeable", attempts)


def _merge_files(
    repository: Sandbox,
    merge: TreeMerge,
    changed_by_both: dict[str, Unmerged],
    drivers: Mapping[str, str],
    sides: Sides,
) -> dict[str, Attempt]:
    """Merges as JSON each file that git could not merge, or that it merged wrongly."""
    attempts = {}
    for path, stages in (changed_by_both | merge.unmerged).items():
        file = _JsonFile.read(repository, stages, sides)
        try:
            if path not in merge.unmerged:
                if file and (correction := file.correct(repository.read(f"{merge.tree}:{path}"))):
                    attempts[path] = correction
            elif file and drivers.get(path) != "unset":
                attempts[path] = file.merge("its lines conflict")
            else:
                reason = "its attributes forbid a merge" if file else "it cannot be read as JSON"
                attempts[path] = Attempt(stages, obstacle=f"git stops on it, and {reason}")
        except RulesError:
            raise
        except (FileError, ToolError) as error:  # One branch's file must not hold up the others.
            attempts[path] = Attempt(stages, obstacle=getattr(error, "message", str(error)))
    for path, message in merge.obstacles.items():
        stages = merge.unmerged.get(path, Unmerged(path, None, None, None))
        attempts[path] = Attempt(stages, obstacle=message)
    return attempts


def _value(path: str, data: bytes) -> MaybeJson:
    try:
        return File(path, data).parse(_syntax(path)).value
    except ToolError:
        return ABSENT


def _syntax(path: str) -> Syntax:
    return "jsonl" if is_named_as_lines(path) else "jsonc"


def _reference(name: str) -> str:
    return f"refs/heads/{name.removeprefix('refs/heads/')}"


def _commit_named(name: str) -> str:
    try:
        return git_text(
            "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}"
        )
    except GitRefusedError as refusal:
        if refusal.status == 1:
            raise FileError(f"{name} is not a branch or a commit of this repository") from None
        raise


def _move(reference: str, old_tip: str, commit: str) -> str | None:
    """Moves a branch from its old tip to the commit, or says why it did not."""
    if f"branch {reference}" in fields(git("worktree", "list", "--porcelain", "-z")):
        return "It was not moved, because it is checked out."
    try:
        # A hook may live in the work tree, and so be the code of whichever branch is there.
        git(
            "-c",
            f"core.hooksPath={os.devnull}",
            "update-ref",
            "--no-deref",
            reference,
            commit,
            old_tip,
        )
    except GitRefusedError:
        return "It was not moved, because it changed meanwhile, is locked, or is no local branch."
    return None
