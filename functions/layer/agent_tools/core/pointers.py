"""JSON Pointer (RFC 6901): syntax, and following one through a value."""

import re
from collections.abc import Iterable, MutableMapping, Sequence
from typing import Literal, TypeAlias, cast

from agent_tools.core.errors import MAX_MESSAGE
from agent_tools.core.near_keys import key_with_slashes, near_key
from agent_tools.core.phrases import clip, count, describe, quote, quote_some
from agent_tools.core.text.writing import write_text
from agent_tools.core.values import Json

PointerCode: TypeAlias = Literal[
    "invalid_syntax",
    "missing_key",
    "invalid_index",
    "index_out_of_range",
    "append_position",
    "not_a_container",
]

_BAD_ESCAPE = re.compile("~(?![01])")
_INDEX = re.compile("0|[1-9][0-9]*")
_LONGER_THAN_ANY_ARRAY = 19  # digits; int() refuses very long ones
_LONGEST_PLACE = 120  # characters, in a message


class PointerError(Exception):
    def __init__(self, code: PointerCode, token_index: int | None, message: str) -> None:
        super().__init__(code)
        self.code = code
        self.token_index = token_index
        self.message = clip(message, MAX_MESSAGE)


def split(pointer: str) -> list[str]:
    """A pointer's tokens, unescaped."""
    if pointer and not pointer.startswith("/"):
        advice = 'drop the "#"' if pointer.startswith("#") else 'write it like "/items/0/name"'
        message = f'A pointer is "" or starts with "/", unlike {quote(pointer)}: {advice}'
        raise PointerError("invalid_syntax", None, message)
    tokens = pointer.split("/")[1:]
    if "~" not in pointer:
        return tokens
    if bad := _BAD_ESCAPE.search(pointer):
        index = pointer.count("/", 0, bad.start()) - 1
        message = f'{quote(tokens[index])} has a bad escape: write "~" as "~0" and "/" as "~1"'
        raise PointerError("invalid_syntax", index, message)
    return [token.replace("~1", "/").replace("~0", "~") for token in tokens]


def join(tokens: Iterable[str]) -> str:
    return "/".join(["", *map(_escape, tokens)])


def name_place(tokens: Sequence[str]) -> str:
    """A place as a message names it."""
    shortened = (token[:_LONGEST_PLACE] for token in tokens[:_LONGEST_PLACE])
    return clip(join(shortened), _LONGEST_PLACE) or "The document"


def resolve(document: Json, tokens: Sequence[str]) -> Json:
    value, outer = document, None
    for position in range(len(tokens)):
        key = locate(value, tokens, position, outer=outer)
        value, outer = slots(value)[key], value
    return value


def slots(parent: Json) -> MutableMapping[str | int, Json]:
    """A container, typed to take what `locate` gave for it: a key or an index, whichever fits."""
    return cast("MutableMapping[str | int, Json]", parent)


def locate(
    parent: Json, tokens: Sequence[str], position: int, adding: bool = False, outer: Json = None
) -> str | int:
    """The key or index in `parent` that `tokens[position]` names.

    With `adding`, it may be a new key or the place after the last element. `outer`, the value that
    holds `parent`, only serves to explain a failure.
    """
    token = tokens[position]
    code: PointerCode
    if isinstance(parent, dict):
        if adding or token in parent:
            return token
        code = "missing_key"
        advice = (
            _advise_escape(parent, tokens, position)
            or _advise_escape(outer, tokens, position - 1)
            or _advise_near_key(parent, token)
        )
        keys = f"its keys are {quote_some(parent)}" if parent else "it is empty"
        problem = f"has no member {quote(token)}{advice}; {keys}"
    elif not isinstance(parent, list):
        code = "not_a_container"
        advice = _advise_escape(outer, tokens, position - 1)
        problem = f"is {describe(parent)}, not an object or array{advice}"
    elif _INDEX.fullmatch(token):
        index = int(token[:_LONGER_THAN_ANY_ARRAY])
        if index < len(parent) or (adding and index == len(parent)):
            return index
        code, problem = "index_out_of_range", f"has {count(len(parent), 'element')}"
    elif token == "-":
        if adding:
            return len(parent)
        code = "append_position"
        problem = f'has {count(len(parent), "element")}; "-" is the place after the last one'
    else:
        code = "invalid_index"
        problem = f"is {describe(parent)}; {quote(token)} is not an index such as 0 or 12"
    raise PointerError(code, position, f"{name_place(tokens[:position])} {problem}")


def _advise_escape(holder: Json, tokens: Sequence[str], position: int) -> str:
    key = key_with_slashes(holder, tokens, position) if isinstance(holder, dict) else None
    if key is None:
        return ""
    return f" (for the key {quote(key)}, write {_spell(key)})"


def _advise_near_key(parent: dict[str, Json], token: str) -> str:
    key = near_key(parent, token)
    return "" if key is None else f" (did you mean {_spell(key)}?)"


def _spell(key: str) -> str:
    """A key as it goes into a pointer, long enough to be copied from a message."""
    return write_text(clip(_escape(key[: _LONGEST_PLACE + 1]), _LONGEST_PLACE))


def _escape(token: str) -> str:
    return token.replace("~", "~0").replace("/", "~1")
