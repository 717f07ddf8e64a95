"""The rules for merging a file: from flags, and from files of rules.

Every source gives a list of entries, and the lists are joined in order of precedence. A merge then
uses all the rules that are for its file, followed by the first preset that is for it.
"""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple, get_args

from agent_tools.core.errors import ToolError, invalid_argument
from agent_tools.core.merge.entry import Options
from agent_tools.core.merge.rule import Rule
from agent_tools.core.phrases import describe
from agent_tools.core.presets import FILES_OF, Preset, preset_rules
from agent_tools.core.rule_reading import read_rule
from agent_tools.core.text.reading import Syntax
from agent_tools.files import FileError
from agent_tools.files.reading import read_files


class Entry(NamedTuple):
    """One thing that a flag or a file of rules asks for."""

    rule: Rule | None = None
    files: str | None = None
    """A glob, if the entry is only for some files."""
    preset: Preset | None = None


def entries_for(path: str, given: Iterable[Entry]) -> list[Entry]:
    """Returns the entries that are for the file at `path`."""
    return [entry for entry in given if entry.files is None or matches(path, entry.files)]


def options_from(entries: Sequence[Entry]) -> Options:
    """Turns the entries for one file into the options of its merge."""
    preset = next((entry.preset for entry in entries if entry.preset), None)
    return Options([*(entry.rule for entry in entries if entry.rule), *preset_rules(preset)])


def matches(path: str, glob: str) -> bool:
    """As in .gitattributes, a glob without a slash is for the name in any folder."""
    globs = glob.removeprefix("./").lstrip("/").split("/") if "/" in glob else ["**", glob]
    return _matches_parts(path.replace(os.sep, "/").split("/"), globs)


def _matches_parts(parts: Sequence[str], globs: Sequence[str]) -> bool:
    if not globs:
        return not parts
    if globs[0] == "**":
        return any(_matches_parts(parts[n:], globs[1:]) for n in range(len(parts) + 1))
    return bool(parts) and fnmatchcase(parts[0], globs[0]) and _matches_parts(parts[1:], globs[1:])


def read_entries(name: str) -> list[Entry]:
    """Reads a file of rules. A mistake in it is a FileError that names the entry."""
    (file,) = read_files(name)
    parsed = file.parse("jsonc")
    if parsed.duplicate_keys:
        raise FileError(parsed.duplicates_notice())
    if not isinstance(parsed.value, list):
        raise FileError(f"{file.name}: Got {describe(parsed.value)}. Send an array.")
    try:
        return [_read_entry(entry, f"/{index}") for index, entry in enumerate(parsed.value)]
    except ToolError as error:
        raise FileError(f"{file.name}: {error.message}") from None


def _read_entry(entry: Any, at: str) -> Entry:
    rule = read_rule(entry, at, also=["files"])
    if not isinstance(files := entry.get("files"), str | None):
        raise invalid_argument(f"{at}/files", f"Got {describe(files)}. Send a string.")
    return Entry(rule._replace(serves_many=True), files)


def add_rule_flags(parser: ArgumentParser) -> None:
    """Declares the flags that every merging command has, and that git's setting may hold too."""
    # --keyed and --set fill one list, because the first rule that matches applies.
    parser.add_argument(
        "--keyed",
        dest="array_rules",
        action="append",
        default=[],
        type=_keyed_rule,
        metavar="PATH=KEY",
        help="merge the objects in the array at PATH by their KEY member, like /tasks=id",
    )
    parser.add_argument(
        "--set",
        dest="array_rules",
        action="append",
        type=_array_rule,
        metavar="PATH",
        help="merge the array at PATH as a set of scalars, like '/tasks/*/labels'",
    )
    parser.add_argument(
        "--rules", metavar="FILE", help="a JSON array of rules, tried after --keyed and --set"
    )
    parser.add_argument(
        "--preset",
        choices=get_args(Preset),
        help="ready-made rules, tried after yours: generic suits any document with lists",
    )
    add_syntax_flag(parser)


def add_syntax_flag(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--syntax",
        choices=get_args(Syntax),
        help="strict JSON, JSON with comments, or JSON Lines (default: jsonl for .jsonl and "
        ".ndjson files, else jsonc)",
    )


def entries_from(flags: Namespace, is_for_one_file: bool) -> list[Entry]:
    """Returns the entries that the flags of `add_rule_flags` give."""
    entries = flags.array_rules + ([] if flags.rules is None else read_entries(flags.rules))
    return preset_entries(flags.preset, is_for_one_file) + entries


def preset_entries(preset: Preset | None, is_for_one_file: bool) -> list[Entry]:
    """A preset that was not chosen for one file is only for files of its kind."""
    return [Entry(None, None if is_for_one_file else FILES_OF[preset], preset)] if preset else []


def _keyed_rule(flag: str) -> Entry:
    path, equals, key = flag.rpartition("=")
    if not equals:
        raise ArgumentTypeError(f"{flag!r} is not PATH=KEY, like /tasks=id")
    return _array_rule(path, "keyed", key)


def _array_rule(path: str, kind: str = "set", key: str | None = None) -> Entry:
    try:
        return Entry(read_rule({"path": path, "merge": kind, "key": key}))
    except ToolError as error:
        raise ArgumentTypeError(error.fields["details"][0]["message"]) from None
