"""Reading a rule as callers write it, in a tool's arguments or in a file of rules.

The git driver starts once for each file and cannot afford pydantic, so these checks are by hand.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, Final, get_args

from agent_tools.core import pointers
from agent_tools.core.errors import MAX_DETAILS, invalid_argument, invalid_arguments
from agent_tools.core.merge.rule import Kind, Rule
from agent_tools.core.phrases import describe, quote, quote_some

KINDS: Final = get_args(Kind)

_TYPES = {"path": str, "merge": str, "key": str, "keys": list, "unordered": bool}
_TYPE_NAMES = {str: "a string", list: "an array", bool: "true or false"}


def read_rule(given: object, at: str = "", also: Sequence[str] = ()) -> Rule:
    """The rule that a JSON value spells, or else the error `invalid_arguments`.

    The error's paths start with `at`. `also` names members that the caller reads for itself. A
    member that is null counts as left out.
    """
    if not isinstance(given, dict):
        raise invalid_argument(at, f"Got {describe(given)}. Send an object.")
    # The second search relies on the types that the first one confirmed.
    for problems in _bad_members(given, [*_TYPES, *also]), _bad_values(given):
        if found := [(at + path, message) for path, message in islice(problems, MAX_DETAILS)]:
            raise invalid_arguments(found)
    keys = tuple(tuple(pointers.split(pointer)) for pointer in given.get("keys") or ())
    return Rule(given["path"], given["merge"], given.get("key"), keys, bool(given.get("unordered")))


def _bad_members(given: dict[str, Any], known: list[str]) -> Iterator[tuple[str, str]]:
    for name, value in given.items():
        if name not in known:
            yield pointers.join([name]), f"{quote(name)} is unknown. Use only: {', '.join(known)}."
        elif value is not None and not isinstance(value, wanted := _TYPES.get(name, object)):
            yield f"/{name}", f"Got {describe(value)}. Send {_TYPE_NAMES[wanted]}."
    for name in "path", "merge":
        if given.get(name) is None:
            yield f"/{name}", "Missing, but required."


def _bad_values(given: dict[str, Any]) -> Iterator[tuple[str, str]]:
    kind, keys = given["merge"], given.get("keys")
    yield from _bad_pointer("/path", given["path"])
    for index, pointer in enumerate(keys or ()):
        yield from _bad_pointer(f"/keys/{index}", pointer)

    identifiers = [name for name in ("key", "keys") if given.get(name) is not None]
    if kind not in KINDS:
        yield "/merge", f"Got {describe(kind)}. Send {quote_some(KINDS, len(KINDS))}."
    elif kind != "keyed" and identifiers:
        yield f"/{identifiers[0]}", f'{kind} has no key. Drop it, or use "keyed".'
    elif kind == "keyed" and not identifiers:
        yield "/key", "Missing. Name the member that identifies elements."
    elif len(identifiers) > 1:
        yield "/keys", "Got key too. Send only one of them."
    elif keys == []:
        yield "/keys", 'Got none. Send pointers, like ["/port", "/protocol"].'
    elif given.get("unordered") and kind not in ("keyed", "sequence"):
        yield "/unordered", "Only keyed and sequence take it. Leave it out."


def _bad_pointer(path: str, pointer: object) -> Iterator[tuple[str, str]]:
    if not isinstance(pointer, str):
        yield path, f"Got {describe(pointer)}. Send a string."
        return
    try:
        pointers.split(pointer)
    except pointers.PointerError as error:
        yield path, f"{error.message}."
