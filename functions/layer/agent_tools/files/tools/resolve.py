"""The tool resolve_git_conflicts."""

from collections.abc import Mapping
from functools import partial
from typing import Annotated, Any

from pydantic import Field

from agent_tools.core.errors import invalid_argument
from agent_tools.core.phrases import quote
from agent_tools.files.git import Repository, Unmerged
from agent_tools.files.merging import DriverOptions
from agent_tools.files.resolving import EDITED, NOTHING_UNMERGED, Attempt, Resolver, for_the_driver
from agent_tools.files.rules import Entry, preset_entries
from agent_tools.files.tools.root import Root, blaming
from agent_tools.tools.shared.call import Call, Result
from agent_tools.tools.shared.documents import Form
from agent_tools.tools.shared.merging import (
    MergeConflict,
    Resolved,
    as_result,
    blaming_arguments,
)
from agent_tools.tools.shared.options import MergeOptions, read_resolutions
from agent_tools.tools.shared.tool import BaseTool

_KIND_IF_MISSING = {
    "base": "add_add",
    "left": "delete_edit",
    "right": "edit_delete",
    None: "edit_edit",
}


class ResolveArguments(MergeOptions):
    file: str | None = Field(None, description="The one to write, relative to the root folder.")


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


def _run(root: Root, arguments: ResolveArguments, call: Call) -> dict[str, Any]:
    if arguments.resolutions and arguments.file is None:
        raise invalid_argument("/file", "Missing. Name the file that the resolutions are for.")
    resolutions = read_resolutions(arguments.resolutions, Form(), call)
    options = DriverOptions(
        entries=[
            *map(Entry, arguments.rules),
            *preset_entries(arguments.preset, is_for_one_file=arguments.file is not None),
        ],
        sides=("left", "right"),
        prefer=arguments.prefer,
        resolutions=resolutions,
    )
    with blaming("" if arguments.file is None else "/file"), blaming_arguments():
        repository = Repository(root.folder)
        if arguments.file is None:
            return _list(root, repository, options, call)
        root.locate(arguments.file)
        file = repository.unmerged_at(root.folder / arguments.file, arguments.file)
        attempt = Resolver(repository, options).resolve(file, arguments.file)
    if attempt.state == "edited":
        raise invalid_argument("/file", f"{quote(arguments.file)} is kept: {EDITED}.")
    return _describe(attempt, call)


def _list(root: Root, repository: Repository, options: DriverOptions, call: Call) -> dict[str, Any]:
    files = for_the_driver(repository, repository.unmerged())
    named = {name: file for file in files if (name := root.name_of(repository.top / file.path))}
    resolver = Resolver(repository, options)
    return listing({name: resolver.attempt(file, name) for name, file in named.items()}, call)


def listing(attempts: Mapping[str, Attempt], call: Call) -> dict[str, Any]:
    """`resolve --json` prints this too."""
    files = [
        Call().finish({"file": name, **_describe(attempt, call)})
        for name, attempt in attempts.items()
    ]
    return {"files": files} if files else {"files": [], "hint": f"{NOTHING_UNMERGED}."}


def _describe(attempt: Attempt, call: Call) -> dict[str, Any]:
    result: dict[str, Any] = {"clean": attempt.clean, "conflicts": []}
    if attempt.report:
        result |= as_result(attempt.report, Form(), call, include_preview=False)
        result["clean"] = attempt.clean
        del result["merged"]
    if attempt.obstacle:
        result["conflicts"] = [_whole_file(attempt.file, attempt.obstacle)]
    hints = [] if attempt.report else [*attempt.notices]
    if attempt.state == "edited":
        hints.append(EDITED)
    if hints:
        result["hint"] = f"About this file: {'; '.join(hints)}."
    return result


def _whole_file(file: Unmerged, obstacle: str) -> dict[str, object]:
    """A conflict that is not between values, so it shows none."""
    stages = {"base": file.base, "left": file.ours, "right": file.theirs}
    missing = next((name for name, stage in stages.items() if stage is None), None)
    return {
        "path": "",
        "kind": _KIND_IF_MISSING[missing],
        **{name: {"present": stage is not None} for name, stage in stages.items()},
        "hint": f"No resolution settles this: {obstacle}.",
    }


def tool(root: Root) -> BaseTool[ResolveArguments]:
    return BaseTool(
        name="resolve_git_conflicts",
        title="Resolve git's conflicts in JSON files",
        description=(
            "When a git merge, rebase, cherry-pick or stash pop stops on JSON files, use this "
            "and leave the markers alone. Without file, it lists each unmerged file's real "
            "conflicts, and writes nothing. Then call it for each file, with any resolutions: "
            "the file is written if clean is true, and is ready for git add. left is git's ours."
        ),
        arguments=ResolveArguments,
        result=ResolveResult,
        run=partial(_run, root),
        ask_for_less="Name one file, or pass rules, which make conflicts smaller.",
        writes=True,
    )
