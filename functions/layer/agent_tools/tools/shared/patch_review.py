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

from agent_tools.core.ids import usual_ids
from agent_tools.core.merge.checks import Validate
from agent_tools.core.merge.rule_paths import State
from agent_tools.core.patch import Edit, Patched
from agent_tools.core.phrases import describe, quote
from agent_tools.core.pointers import Key, Keys, join, name_place
from agent_tools.core.values import ABSENT, CONTAINERS, Json, MaybeJson, children, identity
from agent_tools.tools.shared.call import WarningCode

Slip: TypeAlias = tuple[WarningCode, str]
"""A warning's code, and a message that says how to mend the patch."""

_VERBS = {"add": "added", "move": "moved in", "copy": "copied in"}


def describe_edit(edit: Edit) -> str:
    """One line on what went and what came, like `/tags/2: removed the string "old"`."""
    new = describe(edit.value) + (f" from {_name(edit.source)}" if edit.source else "")
    if edit.old is ABSENT:
        words = "unchanged" if edit.op == "test" else f"{_VERBS[edit.op]} {new}"
    elif edit.op == "remove":
        words = f"removed {describe(edit.old)}"
    else:
        words = f"replaced {describe(edit.old)} with {new}"
    return f"{_name(edit.path)}: {words}"


def new_schema_errors(before: Json, after: Json, validate: Validate | None) -> Iterator[str]:
    """An old error is known by its message and its path without indices, since those shift."""
    if validate is None:
        return
    old = Counter((_without_indices(path), message) for path, message in validate(before))
    for path, message in validate(after):
        old[error := (_without_indices(path), message)] -= 1
        if old[error] < 0:
            yield f"{_name(path)} would break the file's schema: {message}."


def _without_indices(path: Sequence[Key]) -> str:
    return join(key if isinstance(key, str) else "*" for key in path)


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
                f"Operation {index} overwrites {describe(old)} at {_name(path)} with "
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
        held = [each[ids.member] for each in new if isinstance(each, dict) and ids.member in each]
        counts = Counter(map(identity, held))
        for value in held:
            if counts[identity(value)] > 1:
                yield "repeated_id", (
                    f"{_name(path)} would have several elements whose {quote(ids.member)} is "
                    f"{describe(value)}. Edit the one that is there, or choose another id."
                )  # fmt: skip
                return


def _holds_json(value: Json) -> bool:
    with suppress(ValueError, RecursionError):
        return isinstance(value, str) and isinstance(json.loads(value), CONTAINERS)
    return False


def _text_slip(path: Keys) -> Slip:
    problem = "gets a string that holds JSON, where an object or array belongs"
    return "looks_like_json_text", f"{_name(path)} {problem}. Send the value itself, unquoted."


def _name(keys: Sequence[Key]) -> str:
    return name_place([*map(str, keys)])
