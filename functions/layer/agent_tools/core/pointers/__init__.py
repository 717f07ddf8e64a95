"""JSON Pointer (RFC 6901), with two more ways to name an element of an array.

The token `id=7` names the one object whose member `id` is 7, and `=old` the one string "old".

`locate` is the one function that gives tokens their meaning. Reading, patching and the layout of a
patched text all follow the keys that it finds.
"""

from collections.abc import Sequence
from functools import reduce
from operator import getitem
from typing import Any

from agent_tools.core.ids import read_id_token
from agent_tools.core.pointers.id_index import IdIndex as IdIndex
from agent_tools.core.pointers.syntax import INDEX
from agent_tools.core.pointers.syntax import Key as Key
from agent_tools.core.pointers.syntax import Keys as Keys
from agent_tools.core.pointers.syntax import PointerCode as PointerCode
from agent_tools.core.pointers.syntax import PointerError as PointerError
from agent_tools.core.pointers.syntax import join as join
from agent_tools.core.pointers.syntax import name_place as name_place
from agent_tools.core.pointers.syntax import split as split
from agent_tools.core.values import Json

_LONGER_THAN_ANY_ARRAY = 19  # digits; int() refuses very long numbers


def resolve(document: Json, tokens: Sequence[str], ids: IdIndex | None = None) -> Any:
    return value_at(document, locate(document, tokens, ids))


def locate(
    value: Any, tokens: Sequence[str], ids: IdIndex | None = None, adding: bool = False
) -> Keys:
    """The keys that the tokens stand for, or else a PointerError.

    Tokens like id=7 are followed only with `ids`, which bounds the work of searching for them.
    With `adding`, the last token may be a new key, or the place after the last element.
    """
    keys: Keys = []
    for position, token in enumerate(tokens):
        may_be_new = adding and position == len(tokens) - 1
        key = _key_in(value, token, may_be_new, ids)
        if key is None:
            # The git driver, which starts once for each file, seldom needs this module.
            from agent_tools.core.pointers.dead_ends import explain

            code, problem = explain(value, tokens[position:], ids)
            raise PointerError(code, position, f"{name_place(tokens[:position])} {problem}")
        keys.append(key)
        if not may_be_new:
            value = value[key]
    return keys


def value_at(value: Any, keys: Keys) -> Any:
    """The keys must be those that `locate` found in this value."""
    return reduce(getitem, keys, value)


def _key_in(value: Json, token: str, may_be_new: bool, ids: IdIndex | None) -> Key | None:
    if not isinstance(value, list):
        return token if isinstance(value, dict) and (may_be_new or token in value) else None
    if ids and "=" in token:
        member, wanted = read_id_token(token)
        column = ids.column(value, member)
        return column.first(wanted) if column.count(wanted) == 1 else None
    if may_be_new and token in ("-", str(len(value))):
        return len(value)
    if INDEX.fullmatch(token) and (index := int(token[:_LONGER_THAN_ANY_ARRAY])) < len(value):
        return index
    return None
