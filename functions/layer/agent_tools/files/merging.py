"""How the git driver merges base, ours and theirs. It reads and writes none of them itself."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from agent_tools.core.errors import ToolError
from agent_tools.core.limits import NO_LIMITS, Budget
from agent_tools.core.merge.entry import Options
from agent_tools.core.merge.rule import Rule
from agent_tools.core.merge.settling import Resolution, Resolutions
from agent_tools.core.render.markers import Markers, with_markers
from agent_tools.core.report import Report, merge_documents
from agent_tools.core.text.reading import Parsed, Syntax
from agent_tools.core.values import ABSENT
from agent_tools.files.ancestors import merge_into_ancestor, with_unknowns
from agent_tools.files.line_merge import (
    as_one_conflict,
    in_configured_style,
    merge_by_lines,
    objection_to,
)
from agent_tools.files.reading import File, encode_like, is_named_as_lines
from agent_tools.files.rules import Entry, entries_for, options_from

VERSIONS = "base", "ours", "theirs"
"""What messages call the three files. Git's own names for them would tell a user nothing."""

_DEFAULT_PRESETS = Entry(files="*.ipynb", preset="notebook"), Entry(preset="generic")

# A lock file's entries are derived from each other, so a merge by member can be valid yet wrong.
_LOCK_FILES = {
    "package-lock.json": "npm install",
    "npm-shrinkwrap.json": "npm install",
    "packages.lock.json": "dotnet restore --force-evaluate",
}


class DriverOptions(NamedTuple):
    path: str = ""
    """The file's path in the repository, if git passed it on."""
    entries: Sequence[Entry] = ()
    """The entries that are for this file."""
    sides: tuple[str, str] = ("ours", "theirs")
    """What `prefer`, `resolutions` and the report call the sides."""
    prefer: str | None = None
    resolutions: Sequence[Resolution] = ()
    syntax: Syntax | None = None
    markers: Markers = Markers()
    """The size and labels of markers. Their style comes from git's configuration."""
    is_ancestor: bool = False
    """Whether the result is to be the base of another merge."""


class Merged(NamedTuple):
    data: bytes
    """The merged file. The driver's has markers unless it is clean."""
    clean: bool
    notices: Sequence[str] = ()
    report: Report | None = None
    """None for an ancestor, and for a file that was merged by lines."""


def merge_as_driver(files: Sequence[File], options: DriverOptions) -> Merged:
    if is_lock_file(options):
        return _merge_lock_file(files, options)
    options = options._replace(syntax=_syntax_of(files, options))
    try:
        inputs = _read(files, options)
    except ToolError as error:
        return _merge_by_lines(files, options, error.message.rstrip("."))
    for parsed in inputs:
        if parsed and parsed.duplicate_keys:
            return _merge_by_lines(files, options, parsed.duplicates_notice())
    return _merge_as_json(files, inputs, options)


def driver_options(options: DriverOptions) -> Options:
    """Returns the options with which the driver merges a file's values."""
    chosen = options_from([*options.entries, *entries_for(options.path, _DEFAULT_PRESETS)])
    return chosen._replace(
        # Git passes the same flags for every file, so a rule need not suit this one.
        rules=[rule._replace(serves_many=True) for rule in chosen.rules],
        resolutions=options.resolutions,
        prefer=options.prefer,
    )


def is_lock_file(options: DriverOptions) -> bool:
    """Whether the file is named as a lock file, and no rule asks for it by that name."""
    name = os.path.basename(options.path)  # noqa: PTH119
    asked_for = (entry.files.rpartition("/")[2] for entry in options.entries if entry.files)
    return name in _LOCK_FILES and name not in asked_for


def _merge_lock_file(files: Sequence[File], options: DriverOptions) -> Merged:
    result = _merge_by_lines(files, options)
    # Preferring a side may drop some of the other's entries, so then the file needs mending too.
    if result.clean and not options.prefer:
        return result
    command = _LOCK_FILES[os.path.basename(options.path)]  # noqa: PTH119
    advice = f"this lock file is merged by lines; its package manager mends it: run {command}"
    return result._replace(notices=[*result.notices, advice])


def _syntax_of(files: Sequence[File], options: DriverOptions) -> Syntax:
    """The file's name decides. Without one, it is JSON Lines only if it can be nothing else."""
    if options.syntax or options.path:
        return options.syntax or ("jsonl" if is_named_as_lines(options.path) else "jsonc")
    written = [file for file in files if file.data.strip()]
    return "jsonl" if not _are_in("jsonc", written) and _are_in("jsonl", written) else "jsonc"


def _are_in(syntax: Syntax, files: Sequence[File]) -> bool:
    try:
        return all(file.parse(syntax) for file in files)
    except ToolError:
        return False


def _read(files: Sequence[File], options: DriverOptions) -> list[Parsed | None]:
    """An empty base, which is what git gives for a file that both branches added, is None."""
    base, *sides = files
    syntax = options.syntax or "jsonc"
    is_added = not base.text().strip() and not is_named_as_lines(options.path)
    return [
        None if is_added else with_unknowns(base.parse(syntax)),
        *(side.parse(syntax) for side in sides),
    ]


def _merge_as_json(
    files: Sequence[File], inputs: Sequence[Parsed | None], options: DriverOptions
) -> Merged:
    base, *sides = inputs
    chosen = driver_options(options)
    if base is None:  # Deeper down, uniting what both branches added could make one record of two.
        chosen = chosen._replace(rules=[*chosen.rules, Rule("", "members", serves_many=True)])
    budget = Budget(NO_LIMITS, sum(len(file.data) for file in files))
    if options.is_ancestor:
        return Merged(encode_like(files, merge_into_ancestor(inputs, chosen.rules, budget)), True)

    named = dict(zip(options.sides, sides, strict=True))
    report = merge_documents(base or ABSENT, named, chosen, budget, "text or choices")
    if choices := report.choices:
        text = with_markers(choices.text, choices.line_end, in_configured_style(options.markers))
    else:
        text = report.text or ""
    notices = [notice.message for notice in report.notices]
    return Merged(encode_like(files, text), choices is None, notices, report)


def _merge_by_lines(files: Sequence[File], options: DriverOptions, reason: str = "") -> Merged:
    Resolutions(options.resolutions).check_all_used()  # Lines have no paths to settle.
    prefer = dict(zip(options.sides, VERSIONS[1:], strict=True)).get(options.prefer or "")
    data, clean = merge_by_lines(files, options.markers, prefer)
    notices = [f"{reason}; merged by lines with git merge-file"] if reason else []
    if clean and (objection := objection_to(data, files, options.syntax or "jsonc")):
        notices.append(f"the merge by lines {objection}, so the file is marked as a conflict")
        return Merged(as_one_conflict(files, options.markers), False, notices)
    return Merged(data, clean, notices)
