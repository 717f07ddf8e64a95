"""The rules for merging a file: from flags, from files of rules, and from the project's file.

Every source gives a list of entries, and the lists are joined in order of precedence. A merge then
uses all the rules and schemas that are for its file, and the first preset that is for it.

The project's file is the file of rules that needs no flag: the nearest `.agent-tools.json` at or
above the merged file. It is read from a tree, which is a folder on disk or a commit.
"""

# ruff: noqa: PTH113, PTH118, PTH120, PTH206

import os
import posixpath
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cache
from typing import Any, Final, NamedTuple, TypeAlias, get_args

from agent_tools.core.errors import ToolError, invalid_argument
from agent_tools.core.merge.checks import Validate
from agent_tools.core.merge.entry import Options
from agent_tools.core.merge.rule import Rule
from agent_tools.core.phrases import clip, describe, quote_some
from agent_tools.core.presets import Preset, preset_rules
from agent_tools.core.rule_reading import read_rule
from agent_tools.core.text.reading import Syntax
from agent_tools.core.text.writing import write_text
from agent_tools.files import FileError
from agent_tools.files.reading import File, read_file, read_files

PROJECT_FILE: Final = ".agent-tools.json"

Tree: TypeAlias = Callable[[str], bytes | None]
"""A function from a path, with slashes and from the tree's top, to that file's bytes or None."""

_PRESETS = get_args(Preset)
_FILES_OF: dict[Preset, list[str]] = {
    "generic": ["*"],
    "log": ["*.jsonl", "*.ndjson"],
    "notebook": ["*.ipynb"],
    "npm": ["package.json"],
    "package": ["package.json"],
}
_SETTINGS = "files", "preset", "schema"


class RulesError(FileError):
    """A file of rules has a mistake, or names a schema that cannot be used."""


class Entry(NamedTuple):
    """One thing that a flag or a file of rules asks for."""

    rule: Rule | None = None
    files: str | None = None
    """A glob, if the entry is only for some files."""
    preset: Preset | None = None
    schema: str | None = None
    """The path of a JSON Schema."""
    load_schema: Callable[[], Validate] | None = None
    """Reads that schema, which is done only for a file that it is for."""

    def is_for(self, path: str) -> bool:
        return self.files is None or matches(path, self.files)


def entries_for(path: str, tree: Tree | None = None, given: Iterable[Entry] = ()) -> list[Entry]:
    """Returns the entries for the file at `path`: those of `given`, and then the project's."""
    entries = [entry for entry in given if entry.is_for(path)]
    if tree and (found := find_project_file(path, tree)):
        file, path_from_there = found
        entries += [entry for entry in _parse(file, tree) if entry.is_for(path_from_there)]
    return entries


def options_from(entries: Sequence[Entry]) -> Options:
    """Turns the entries for one file into the options of its merge."""
    preset = next((entry.preset for entry in entries if entry.preset), None)
    options = Options([*(entry.rule for entry in entries if entry.rule), *preset_rules(preset)])
    loaders = {entry.schema: entry.load_schema for entry in entries}
    schemas = [load() for load in loaders.values() if load]
    if not schemas:
        return options
    return options._replace(validate=lambda value: [e for errors in schemas for e in errors(value)])


def find_project_file(path: str, tree: Tree) -> tuple[File, str] | None:
    """Returns the project's file for `path`, and the path as that file's globs see it."""
    parts = path.split("/")
    for depth in reversed(range(len(parts))):
        name = "/".join([*parts[:depth], PROJECT_FILE])
        if (data := tree(name)) is not None:
            return File(name, data), "/".join(parts[depth:])
    return None


def entries_on_disk(name: str, ceiling: str | os.PathLike[str] | None = None) -> list[Entry]:
    """Returns the project's entries for a file on disk, looking no higher than `ceiling`."""
    path = os.path.realpath(name)
    highest = ceiling and os.path.realpath(ceiling)
    top = os.path.dirname(path)
    while top not in (highest, os.path.dirname(top)) and not os.path.lexists(f"{top}/.git"):
        top = os.path.dirname(top)
    return entries_for(path.removeprefix(top + os.sep).replace(os.sep, "/"), on_disk(top))


def on_disk(top: str | os.PathLike[str]) -> Tree:
    """Returns the tree of the files in a folder. Of a file with conflict markers it gives ours."""
    inside = os.path.join(os.path.realpath(top), "")

    def read(path: str) -> bytes | None:
        name = os.path.realpath(os.path.join(inside, path))
        if not os.path.isfile(name):
            return None
        if not name.startswith(inside) or ".git" in name.removeprefix(inside).split(os.sep):
            raise RulesError(f"{path} leads outside the project")
        data = read_file(name, path).data
        if re.search(rb"(?m)^<+ ", data):
            # Running git takes longer than a small merge, so it is asked only now.
            from agent_tools.files.git import git

            with suppress(FileError):
                return git("cat-file", "blob", f":2:./{path}", folder=inside)
        return data

    return read


def _read_if_there(name: str) -> bytes | None:
    return read_file(name, name).data if os.path.isfile(name) else None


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
    """Reads the file of rules that a flag names."""
    return _parse(read_files(name)[0], _read_if_there)


def _parse(file: File, tree: Tree) -> list[Entry]:
    """Reads a file of rules, whose name is its path in `tree`."""
    try:
        parsed = file.parse("jsonc")
    except ToolError as error:
        raise RulesError(error.message) from None
    if parsed.duplicate_keys:
        raise RulesError(parsed.duplicates_notice())
    if not isinstance(parsed.value, list):
        raise RulesError(f"{file.name}: Got {describe(parsed.value)}. Send an array of entries.")
    entries = []
    for index, given in enumerate(parsed.value):
        try:
            entries.append(_read_entry(given, f"/{index}", file.name, tree))
        except ToolError as error:
            shown = clip(write_text(given), 200)
            raise RulesError(f"{file.name}: {error.message} The entry is {shown}") from None
    return entries


def _read_entry(given: Any, at: str, origin: str, tree: Tree) -> Entry:
    """Reads the entry that stands at the pointer `at` in the file `origin`."""
    rule = None
    if not isinstance(given, dict) or given.keys() - _SETTINGS or given.keys() <= {"files"}:
        rule = read_rule(given, at, also=_SETTINGS)._replace(serves_many=True)
    for name in _SETTINGS:
        if not isinstance(given.get(name), str | None):
            raise invalid_argument(f"{at}/{name}", f"Got {describe(given[name])}. Send a string.")
    files, preset, schema = map(given.get, _SETTINGS)
    if preset not in (None, *_PRESETS):
        raise invalid_argument(f"{at}/preset", f"Send one of {quote_some(_PRESETS, 9)}.")
    if schema is None:
        return Entry(rule, files, preset)
    if "://" in schema:
        raise invalid_argument(f"{at}/schema", "A schema is never fetched. Name a local copy.")
    path = posixpath.normpath(posixpath.join(os.path.dirname(origin), schema))

    @cache
    def load() -> Validate:
        # The library for schemas is imported only for a file that has one.
        from agent_tools.files.schemas import load_schema

        try:
            return load_schema(path, tree)
        except (FileError, ToolError) as error:
            raise RulesError(f"{origin}: {at}/schema: {getattr(error, 'message', error)}") from None

    return Entry(rule, files, preset, path, load)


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
        choices=_PRESETS,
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
    in_file = [] if flags.rules is None else read_entries(flags.rules)
    return [*preset_entries(flags.preset, is_for_one_file), *flags.array_rules, *in_file]


def preset_entries(preset: Preset | None, is_for_one_file: bool) -> list[Entry]:
    """A preset that was not chosen for one file is only for files of its kind."""
    if preset is None:
        return []
    globs = [None] if is_for_one_file else _FILES_OF[preset]
    return [Entry(files=glob, preset=preset) for glob in globs]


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
