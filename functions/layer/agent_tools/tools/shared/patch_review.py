"""What a patch did, in words, and where it most likely did not do what its author meant.

RFC 6902 allows edits that are nearly always slips. `add /tasks`, with its `/-` forgotten, replaces
every task by one. A tool that only returns the result warns of such a slip, and one that would
write it to a file refuses it.
"""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TypeAlias

from agent_tools.core.errors import invalid_argument
from agent_tools.core.ids import usual_ids
from agent_tools.core.merge.checks import Validate
from agent_tools.core.merge.rule_paths import State
from agent_tools.core.patch import Edit, Patched
from agent_tools.core.phrases import describe, quote
from agent_tools.core.pointers import Key, Keys, name_place
from agent_tools.core.values import ABSENT, CONTAINERS, Json, MaybeJson, children, identity
from agent_tools.tools.shared.call import WarningCode

Slip: TypeAlias = tuple[WarningCode, str]
"""A warning's code, and a message that says how to mend the patch."""

_VERBS = {"add": "added", "move": "moved in", "copy": "copied in"}


def describe_edit(edit: Edit) -> str:
    """One line on what went and what came, like `/tags/2: removed the string "old"`."""
    new = describe(edit.value) + (f" from {name_place(edit.source)}" if edit.source else "")
    if edit.old is ABSENT:
        words = "unchanged" if edit.op == "test" else f"{_VERBS[edit.op]} {new}"
    elif edit.op == "remove":
        words = f"removed {describe(edit.old)}"
    else:
        words = f"replaced {describe(edit.old)} with {new}"
    return f"{name_place(edit.path)}: {words}"


def check_schema(before: Json, after: Json, validate: Validate) -> None:
    """Refuses a new error. An old one is known by its message and its path without indices."""
    old = Counter(map(_without_indices, validate(before)))
    for path, message in validate(after):
        old[error := _without_indices((path, message))] -= 1
        if old[error] < 0:
            problem = f"{name_place(path)} would break the file's schema: {message}."
            raise invalid_argument("/patch", problem)


def _without_indices(error: tuple[Sequence[Key], str]) -> tuple[Key, ...]:
    path, message = error
    return message, *(key for key in path if isinstance(key, str))


def find_slips(document: Json, patched: Patched, rules: State) -> Iterator[Slip]:
    """The rule `unchecked` turns the search off inside a value, and `append` lets ids repeat."""
    for index, (op, path, source, new, old) in enumerate(patched.edits):
        if op == "remove" or not isinstance(old, CONTAINERS) or type(new) is type(old):
            continue
        takes_a_part = source and source[: len(path)] == path
        if _holds_json(new):
            yield _text_slip(path)
        elif old and op != "replace" and not takes_a_part:
            inside = (
                "end the path with /-" if isinstance(old, list) else "name a member in the path"
            )
            yield "container_overwritten", (
                f"Operation {index} overwrites {describe(old)} at {name_place(path)} with "
                f"{describe(new)}. To add to it, {inside}. To overwrite it, use replace."
            )  # fmt: skip
    yield from _slips_inside(document, patched.document, [], patched, rules)


def _slips_inside(
    old: MaybeJson, new: Json, path: Keys, patched: Patched, rules: State
) -> Iterator[Slip]:
    """Compares each container that the patch changed with what it was."""
    old = patched.originals.get(id(new), old)
    if old is new or type(old) is not type(new) or not isinstance(new, CONTAINERS):
        return
    if rules.has("unchecked"):
        return
    if isinstance(old, list) and not rules.has("append"):
        yield from _repeated_ids(old, list(new), path)
    held_containers = old and all(isinstance(each, CONTAINERS) for each in children(old))
    for key, child in new.items() if isinstance(new, dict) else enumerate(new):
        was = old.get(str(key), ABSENT) if isinstance(old, dict) else ABSENT
        if held_containers and _holds_json(child):
            yield _text_slip([*path, key])
        elif was is not child and (was is not ABSENT or id(child) in patched.originals):
            yield from _slips_inside(was, child, [*path, key], patched, rules.enter(str(key)))


def _repeated_ids(old: list[Json], new: list[Json], path: Keys) -> Iterator[Slip]:
    if ids := usual_ids([old]):
        seen = set()
        for element in new:
            value = element.get(ids.member, ABSENT) if isinstance(element, dict) else ABSENT
            if value is not ABSENT and identity(value) in seen:
                yield "repeated_id", (
                    f"{name_place(path)} would have several elements whose {quote(ids.member)} is "
                    f"{describe(value)}. Edit the one that is there, or choose another id."
                )  # fmt: skip
            seen.add(identity(value))


def _holds_json(value: Json) -> bool:
    with suppress(ValueError, RecursionError):
        return isinstance(value, str) and isinstance(json.loads(value), CONTAINERS)
    return False


def _text_slip(path: Keys) -> Slip:
    problem = "gets a string that holds JSON, where an object or array belongs"
    return "looks_like_json_text", f"{name_place(path)} {problem}. Send the value itself, unquoted."
