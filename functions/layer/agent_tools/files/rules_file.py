"""Reading a file of rules: those of merge_json, each of which may be limited to some files."""

from typing import Any

from agent_tools.core.errors import invalid_argument
from agent_tools.core.phrases import describe
from agent_tools.core.rule_reading import read_rule
from agent_tools.files.errors import FileError, in_users_terms
from agent_tools.files.reading import read_files
from agent_tools.files.rules import FileRule


def read_rules(name: str) -> list[FileRule]:
    (file,) = read_files(name)
    parsed = file.parse("jsonc")
    if parsed.duplicate_keys:
        raise FileError(parsed.duplicates_notice())
    if not isinstance(parsed.value, list):
        raise FileError(f"{file.name}: Got {describe(parsed.value)}. Send an array.")
    with in_users_terms({"": file.name}):
        return [_read_entry(entry, f"/{index}") for index, entry in enumerate(parsed.value)]


def _read_entry(entry: Any, at: str) -> FileRule:
    rule = read_rule(entry, at, also=["files"])
    if not isinstance(files := entry.get("files"), str | None):
        raise invalid_argument(f"{at}/files", f"Got {describe(files)}. Send a string.")
    return FileRule(rule._replace(serves_many=True), files)
