"""The tool resolve_git_conflicts."""

from collections.abc import Mapping
from functools import partial
from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from agent_tools.core.errors import invalid_argument
from agent_tools.core.merge.settling import Take
from agent_tools.core.phrases import quote, quote_some
from agent_tools.files.merging import DriverOptions
from agent_tools.files.resolving import EDITED, NOTHING_UNMERGED, Attempt, Resolver
from agent_tools.files.rules import Entry, preset_entries
from agent_tools.files.tools.merge import describe, whole_file_conflict
from agent_tools.files.tools.root import Root, blaming
from agent_tools.tools.shared.arguments import at_most
from agent_tools.tools.shared.call import Call, Fields, Result
from agent_tools.tools.shared.merging import (
    SOURCES,
    MergeConflict,
    Resolved,
)
from agent_tools.tools.shared.options import ResolutionArgument, RuleOptions, read_resolutions
from agent_tools.tools.shared.tool import BaseTool

_Side: TypeAlias = Literal["left", "right", "ours", "theirs"]


class GitResolution(ResolutionArgument):
    take: Literal[_Side, Take] | None = None  # type: ignore[assignment]


class ResolveArguments(RuleOptions):
    file: str | None = Field(None, description="The one to write: a path inside the root folder.")
    resolutions: Annotated[list[GitResolution], at_most("resolutions")] = Field(
        [], description="Each has a conflict's path, and take or a new value."
    )
    prefer: _Side | None = Field(
        None, description="Settles the remaining conflicts, dropping the other side's edit."
    )
    force: bool = Field(
        False, description="Write the file even if it was edited since git stopped."
    )


class _Remarks(Result, total=False):
    resolved: Resolved
    hint: str


class ListedFile(_Remarks):
    file: str
    clean: Annotated[bool, Field(description="Whether a call with this file would settle it.")]
    conflicts: list[MergeConflict]


class ResolveResult(_Remarks, total=False):
    files: Annotated[list[ListedFile], Field(description="Without file.")]
    clean: Annotated[bool, Field(description="If false, nothing was written.")]
    conflicts: list[MergeConflict]


def _run(root: Root, arguments: ResolveArguments, call: Call) -> Fields:
    name = arguments.file
    options = DriverOptions(
        entries=[
            *map(Entry, arguments.rules),
            *preset_entries(arguments.preset, is_for_one_file=name is not None),
        ],
        sides=("left", "right"),
        prefer=arguments.prefer,
        resolutions=read_resolutions(arguments.resolutions, call),
    )
    if name is None:
        if arguments.resolutions:
            raise invalid_argument("/file", "Missing. Name the file that the resolutions are for.")
        with blaming(""):
            return _list(root, options, call)
    with blaming("/file"):
        resolver = Resolver(root.locate(name), options)
        file = resolver.unmerged_at(root.folder / name, name)
        attempt = resolver.resolve(file, name, arguments.force)
    if attempt.state == "edited":
        advice = 'To replace it, pass "force": true.'
        raise invalid_argument("/file", f"{quote(name)} is kept: {EDITED}. {advice}")
    return _describe(attempt, call)


def _list(root: Root, options: DriverOptions, call: Call) -> Fields:
    """Lists what is unmerged under the root, in its own work tree and in the linked ones."""
    own = Resolver(root.folder, options)
    linked = [Resolver(top, options) for top in own.work_trees() if root.folder in top.parents]
    attempts, others = {}, []
    for resolver in own, *linked:
        for file in resolver.unmerged.values():
            name = root.name_of(resolver.top / file.path)
            if name and resolver.is_for_the_driver(file):
                attempts[name] = resolver.attempt(file, name)
            elif name:
                others.append(name)
    result = listing(attempts, call)
    if others:
        result["hint"] = f"These unmerged files are not JSON: {quote_some(others, 20)}."
    return result


def listing(attempts: Mapping[str, Attempt], call: Call) -> Fields:
    """The result without `file`, which `resolve --json` prints too."""
    files = [
        Call().finish({"file": name, **_describe(attempt, call)})
        for name, attempt in attempts.items()
    ]
    return {"files": files} if files else {"files": [], "hint": f"{NOTHING_UNMERGED}."}


def _describe(attempt: Attempt, call: Call) -> Fields:
    result = describe(attempt.report, call) if attempt.report else {"conflicts": []}
    result["clean"] = attempt.clean
    if attempt.obstacle:
        stages = zip(SOURCES, attempt.file[1:], strict=True)
        missing = [name for name, stage in stages if not stage]
        result["conflicts"] = [whole_file_conflict(attempt.obstacle, missing)]
    hints = [] if attempt.report else [*attempt.notices]
    if attempt.state == "edited":
        hints.append(EDITED)
    if hints:
        result["hint"] = f"About this file: {'; '.join(hints)}."
    return result


def tool(root: Root) -> BaseTool[ResolveArguments]:
    return BaseTool(
        name="resolve_git_conflicts",
        title="Resolve git's conflicts in JSON files",
        description=(
            "When a git merge, rebase, cherry-pick or stash pop stops on JSON files, use this "
            "and leave the markers alone. Without file, it lists each unmerged file's real "
            "conflicts, in linked work trees too, and writes nothing. Then call it for each file, "
            "with any rules or resolutions: the file is written if clean is true, and is ready "
            "for git add. left is git's ours, and right is theirs."
        ),
        arguments=ResolveArguments,
        result=ResolveResult,
        run=partial(_run, root),
        ask_for_less="Name one file, or pass rules, which make conflicts smaller.",
        writes=True,
    )
