"""Merging three versions of a file, given as bytes: for the commands, and as git's driver.

A file is merged by its values where that loses nothing. One that repeats a key is merged by lines,
and the driver does the same with a lock file and with a file that it cannot read.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from agent_tools.core.errors import ToolError
from agent_tools.core.limits import NO_LIMITS, Budget
from agent_tools.core.merge.checks.scopes import Breach
from agent_tools.core.merge.entry import Options, audit
from agent_tools.core.merge.rule import Rule
from agent_tools.core.merge.settling import Resolution, Resolutions
from agent_tools.core.render.markers import Markers, with_markers
from agent_tools.core.report import Report, merge_documents
from agent_tools.core.text.reading import Parsed, Syntax
from agent_tools.core.values import ABSENT, MaybeJson
from agent_tools.files import FileError
from agent_tools.files.ancestors import merge_into_ancestor, with_unknowns
from agent_tools.files.line_merge import (
    as_one_conflict,
    in_configured_style,
    merge_texts,
    objection_to,
)
from agent_tools.files.reading import File, Versions, encode_like, is_named_as_lines, parse_files
from agent_tools.files.rules import Entry, entries_for, options_from

VERSIONS = "base", "ours", "theirs"
"""What messages call the three files. Git's own names for them would tell a user nothing."""

_DEFAULT_PRESETS = (
    Entry(files="*.ipynb", preset="notebook"),
    Entry(files="package.json", preset="package"),
)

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
    """The merged file. If it is not clean, the driver's has markers, and any other is useless."""
    clean: bool
    notices: Sequence[str] = ()
    report: Report | None = None
    """None for an ancestor, and for a file that was merged by lines."""


def merge_files(files: Versions, options: Options, syntax: Syntax | None, budget: Budget) -> Merged:
    """Merges base, left and right as `merge` does. A file that cannot be read is an error."""
    base, left, right = inputs = parse_files(files, syntax)
    if not base.syntax == left.syntax == right.syntax:
        raise FileError("only some of the files are JSON Lines: say which with --syntax")
    if repeat := _repeated_key(inputs):
        by_lines = DriverOptions(
            prefer=options.prefer, resolutions=options.resolutions, syntax=base.syntax
        )
        return merge_by_lines(files, by_lines, repeat, checks=options)
    report = merge_documents(base, {"left": left, "right": right}, options, budget, "text if clean")
    return _as_merged(files, report.text or "", report)


def merge_as_driver(files: Versions, options: DriverOptions) -> Merged:
    if is_lock_file(options):
        return _merge_lock_file(files, options)
    syntax = syntax_of(options, files)
    options = options._replace(syntax=syntax)
    base, *sides = files
    try:
        # For a file that both branches added, git gives an empty base.
        is_added = not base.text().strip() and not is_named_as_lines(options.path)
        inputs = [None if is_added else with_unknowns(base.parse(syntax))]
        inputs += (side.parse(syntax) for side in sides)
    except ToolError as error:
        return merge_by_lines(files, options, error.message.rstrip("."))
    if repeat := _repeated_key(inputs):
        return merge_by_lines(files, options, repeat, checks=driver_options(options))
    return _merge_as_json(files, inputs, options)


def driver_options(options: DriverOptions) -> Options:
    """Returns the options with which the driver merges a file's values."""
    is_lines = syntax_of(options) == "jsonl"
    # Every default holds `generic`, so asking for that everywhere must not take a default away.
    entries = [entry for entry in options.entries if entry != Entry(preset="generic")]
    entries += entries_for(options.path, given=_DEFAULT_PRESETS)
    chosen = options_from([*entries, Entry(preset="log" if is_lines else "generic")])
    return chosen._replace(
        # Git passes the same flags for every file, so a rule need not suit this one.
        rules=[rule._replace(serves_many=True) for rule in chosen.rules],
        resolutions=options.resolutions,
        prefer=options.prefer,
    )


def is_lock_file(options: DriverOptions) -> bool:
    """Whether the file is named as a lock file, and no rule asks for it by that name."""
    name = os.path.basename(options.path)  # noqa: PTH119
    globs = (entry.files or "" for entry in options.entries if entry.rule or entry.preset)
    is_asked_for = any(glob.rpartition("/")[2] == name for glob in globs)
    return (name in _LOCK_FILES or name.endswith(".lock")) and not is_asked_for


def is_json(files: Versions, path: str) -> bool:
    """Whether the versions of `path` are JSON objects or arrays. Some may be empty, but not all."""
    values = _values_in(syntax_of(DriverOptions(path)), files)
    return bool(values) and all(isinstance(value, dict | list) for value in values)


def _repeated_key(inputs: Sequence[Parsed | None]) -> str | None:
    """Says which input repeats a key. Its value has lost one of the two members."""
    return next((each.duplicates_notice() for each in inputs if each and each.duplicate_keys), None)


def _merge_lock_file(files: Versions, options: DriverOptions) -> Merged:
    result = merge_by_lines(files, options)
    # Preferring a side may drop some of the other's entries, so then the file needs mending too.
    if result.clean and not options.prefer:
        return result
    advice = "this lock file is merged by lines; its package manager mends it"
    if command := _LOCK_FILES.get(os.path.basename(options.path)):  # noqa: PTH119
        advice += f": run {command}"
    return result._replace(notices=[*result.notices, advice])


def syntax_of(options: DriverOptions, files: Sequence[File] = ()) -> Syntax:
    """The file's name decides. Without one, it is JSON Lines only if it can be nothing else."""
    if options.syntax or options.path:
        return options.syntax or ("jsonl" if is_named_as_lines(options.path) else "jsonc")
    return "jsonl" if not _values_in("jsonc", files) and _values_in("jsonl", files) else "jsonc"


def _values_in(syntax: Syntax, files: Sequence[File]) -> list[MaybeJson]:
    """Returns the values of the files that are not empty, or none if one cannot be read."""
    values = [value_in(file.data, syntax) for file in files if file.data.strip()]
    return [] if ABSENT in values else values


def value_in(data: bytes, syntax: Syntax) -> MaybeJson:
    """Returns a file's value, or ABSENT if it cannot be read."""
    try:
        return File("", data).parse(syntax).value
    except ToolError:
        return ABSENT


def _merge_as_json(
    files: Versions, inputs: Sequence[Parsed | None], options: DriverOptions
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
    if not (choices := report.choices):
        return _as_merged(files, report.text or "", report)
    text = with_markers(choices.text, choices.line_end, in_configured_style(options.markers))
    merged = _as_merged(files, text, report)
    # Sides that conflict can look alike. Without markers, the file would pass for a finished merge.
    is_marked = f"{'<' * options.markers.size} " in text
    return merged if is_marked else merged._replace(data=as_one_conflict(files, options.markers))


def _as_merged(files: Versions, text: str, report: Report) -> Merged:
    notices = [notice.message for notice in report.notices]
    return Merged(encode_like(files, text), report.text is not None, notices, report)


def merge_by_lines(
    files: Versions, options: DriverOptions, reason: str = "", checks: Options | None = None
) -> Merged:
    """Merges as plain git does, but a result that newly breaks the JSON is not clean.

    With `checks`, which is for files that can all be read, its values must pass the checks too.
    """
    Resolutions(options.resolutions).check_all_used()  # Lines have no paths to settle.
    data, clean = merge_texts(files, options.markers, options.prefer)
    notices = [f"{reason}; merged by lines with git merge-file"] if reason else []
    with suppress(MemoryError):  # Without the memory to look at it, git's result stands.
        if clean and (objection := _objection(data, files, syntax_of(options, files), checks)):
            notices.append(f"the merge by lines {objection}, so it counts as a conflict")
            return Merged(as_one_conflict(files, options.markers), False, notices)
    return Merged(data, clean, notices)


def _objection(data: bytes, files: Versions, syntax: Syntax, checks: Options | None) -> str | None:
    if (objection := objection_to(data, files, syntax)) or checks is None:
        return objection
    values = [value_in(file.data, syntax) for file in files]
    breaches = audit_lines(value_in(data, syntax), values, checks)
    return f"fails a check ({breaches[0].hint.rstrip('.')})" if breaches else None


def audit_lines(result: MaybeJson, values: Sequence[MaybeJson], checks: Options) -> list[Breach]:
    """Returns the checks that a merge by lines fails. The `values` are base, ours and theirs."""
    base, ours, theirs = values
    # The checks trust a counter to have been summed, which a merge by lines never does.
    rules = [rule for rule in checks.rules if rule.kind != "counter"]
    return audit(result, base, {"ours": ours, "theirs": theirs}, checks._replace(rules=rules))
