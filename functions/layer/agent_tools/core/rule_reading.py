"""Reading a rule as callers write it, in a tool's arguments or in a file of rules.

The git driver starts once for each file and cannot afford pydantic, so these checks are by hand.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, Final, get_args

from agent_tools.core import pointers
from agent_tools.core.errors import invalid_argument
from agent_tools.core.merge.rule import Kind, Rule
from agent_tools.core.phrases import describe, quote, quote_some

KINDS: Final = get_args(Kind)

_TYPES = {"path": str, "merge": str, "key": str, "keys": list, "unordered": bool}
_TYPE_NAMES = {str: "a string", list: "an array of strings", bool: "true or false"}


def read_rule(given: Any, at: str = "", also: Sequence[str] = ()) -> Rule:
    """The rule that a JSON value spells, or else the error `invalid_arguments`.

    The error's path starts with `at`. `also` names members that the caller reads for itself. A
    member that is null counts as left out.
    """
    for path, message in _problems(given, also):
        raise invalid_argument(at + path, message)
    keys = tuple(tuple(pointers.split(pointer)) for pointer in given.get("keys") or ())
    return Rule(given["path"], given["merge"], given.get("key"), keys, bool(given.get("unordered")))


def misnamed_members(
    given: Collection[str], known: Collection[str], required: Iterable[str]
) -> Iterator[tuple[str, str]]:
    """The pointer to each member that is unknown or missing, and a message about it."""
    for name in given:
        if name not in known:
            yield pointers.join([name]), f"{quote(name)} is unknown. Use only: {', '.join(known)}."
    yield from ((f"/{name}", "Missing, but required.") for name in required if name not in given)


def _problems(given: Any, also: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yields what is wrong with a rule.

    Each test relies on those before it, so a caller may take only the first problem.
    """
    if not isinstance(given, dict):
        yield "", f"Got {describe(given)}. Send an object."
    given = {name: item for name, item in given.items() if item is not None or name not in _TYPES}
    yield from misnamed_members(given, [*_TYPES, *also], ["path", "merge"])
    for name, wanted in _TYPES.items():
        if name in given and not isinstance(given[name], wanted):
            yield f"/{name}", f"Got {describe(given[name])}. Send {_TYPE_NAMES[wanted]}."

    keys = {f"/keys/{index}": key for index, key in enumerate(given.get("keys", ()))}
    for path, pointer in {"/path": given["path"], **keys}.items():
        if not isinstance(pointer, str):
            yield path, f"Got {describe(pointer)}. Send a string."
        try:
            pointers.split(pointer)
        except pointers.PointerError as error:
            yield path, f"{error.message}."

    kind, identifiers = given["merge"], [name for name in ("key", "keys") if name in given]
    if kind not in KINDS:
        yield "/merge", f"Got {describe(kind)}. Send {quote_some(KINDS, len(KINDS))}."
    if kind != "keyed" and identifiers and (kind, identifiers) != ("atomic", ["keys"]):
        yield f"/{identifiers[0]}", f'{kind} has no key. Drop it, or use "keyed".'
    if kind == "keyed" and not identifiers:
        yield "/key", "Missing. Name the member that identifies elements."
    if "keys" in given and ("key" in given or not keys):
        yield "/keys", 'Send either key or some keys, like ["/port", "/protocol"].'
    if given.get("unordered") and kind not in ("keyed", "sequence"):
        yield "/unordered", "Only keyed and sequence take it. Leave it out."
