"""Why a token leads nowhere, in words that let the caller mend the pointer in one try.

One call can miss 10,000 times in a huge object, so no search here grows with the object.
"""

import re
from collections.abc import Collection, Sequence
from itertools import islice
from os.path import commonprefix

from agent_tools.core.ids import read_id_token, write_id_token
from agent_tools.core.phrases import clip, count, describe, quote, quote_some
from agent_tools.core.pointers.id_index import Column, IdIndex
from agent_tools.core.pointers.syntax import INDEX, LONGEST_PLACE, PointerCode, escape
from agent_tools.core.values import Json

_KEYS_SCANNED = 200
_KEYS_COMPARED = 8
_MOST_TOKENS_JOINED = 11
_SLASHES = " (a pointer has slashes, not dots or brackets, as in /items/0/id)"


def explain(value: Json, tokens: Sequence[str], ids: IdIndex | None) -> tuple[PointerCode, str]:
    """The error's code, and the rest of a sentence about the value that the tokens go into."""
    token = tokens[0]
    if isinstance(value, dict):
        # The key that was meant may have had its slashes left unescaped, or be misspelled.
        joined = [start + key for key in _with_slashes(tokens) for start in ("", "/")]
        meant = next(filter(value.__contains__, joined), None) or near_key(value, token)
        advice = f" (did you mean {quote(escape(meant))}?)" if meant else _advise_steps(token)
        keys = f"its keys are {quote_some(value)}" if value else "it is empty"
        return "missing_key", f"has no member {quote(token)}{advice}; {keys}"
    if not isinstance(value, list):
        return "not_a_container", f"is {describe(value)}, not an object or array"
    size = f"has {count(len(value), 'element')}"
    if INDEX.fullmatch(token):
        return "index_out_of_range", size
    if token == "-":
        return "append_position", f'{size}; "-" is the place after the last one'
    if ids and "=" in token:
        return "invalid_index", _no_single_match(value, tokens, ids)
    problem = f"{quote(token)} is not an index such as 0 or 12, nor a match such as id=7 or =VALUE"
    return "invalid_index", f"is {describe(value)}; {problem}{_advise_steps(token)}"


def _no_single_match(array: list[Json], tokens: Sequence[str], ids: IdIndex) -> str:
    """`tokens` starts with the one that should name an element."""
    member, value = read_id_token(tokens[0])
    column = ids.column(array, member)
    wanted = f"whose {quote(member) if member else 'value'} is {describe(value)}"
    if matches := column.count(value):
        advice = f"the first at index {column.first(value)}; use an index instead"
        return f"has {matches:,} elements {wanted}, {advice}"
    if tokens[0].startswith("keys=["):
        return "cannot be searched by keys; use the side's pointer"
    if advice := _advise_near_id(tokens, column):
        return f"has no element {wanted}{advice}"
    if array and isinstance(array[0], dict):
        return f"has no element {wanted}; its first element's keys are {quote_some(array[0])}"
    return f"is {describe(array)}, with none {wanted}"


def _with_slashes(tokens: Sequence[str]) -> list[str]:
    """What the first token may have been before unescaped slashes cut it short, longest first."""
    return ["/".join(tokens[:end]) for end in range(len(tokens[:_MOST_TOKENS_JOINED]), 0, -1)]


def _advise_steps(token: str) -> str:
    """Advice for a path as JavaScript writes it, such as items[0].id."""
    return _SLASHES if "." in token or "[" in token else ""


def _advise_near_id(tokens: Sequence[str], column: Column) -> str:
    """Advice for the same id with its slashes escaped, with or without quotes, or misspelled."""
    member, _, written = tokens[0].partition("=")
    meant = [*_with_slashes(tokens), "=" + written.strip("=\"' ")]
    near = [read_id_token(token)[1] for token in meant]
    near += written, near_key(column.some_strings(), written) or written
    for other in filter(column.count, near):
        mended = clip(escape(write_id_token(member, other)), LONGEST_PLACE)
        return f" (for {describe(other)}, write {mended})"
    return ""


def near_key(keys: Collection[str], token: str) -> str | None:
    """A key that a usual slip turns into the token, or one of the first keys that is much alike."""
    if len(token) > LONGEST_PLACE:
        return None
    for key in token.strip(), token.lower(), f"{token}s", token.removesuffix("s"):
        if key in keys:
            return key
    # One typo leaves either the start or the end of a word as it was.
    third = max(len(token) // 3, 1)
    start, end = token[:third].lower(), token[-third:].lower()
    candidates = (
        key
        for key in islice(keys, _KEYS_SCANNED)
        if abs(len(key) - len(token)) <= 3
        and (key.lower().startswith(start) or key.lower().endswith(end))
    )
    for key in islice(candidates, _KEYS_COMPARED):
        if _within_one_typo(_letters(token), _letters(key)):
            return key
    return None


def _letters(key: str) -> str:
    """What `userId`, `user_id` and `user-id` have in common."""
    return re.sub("[-_ ]", "", key.lower())


def _within_one_typo(a: str, b: str) -> bool:
    """Whether they are equal but for one wrong, missing or extra letter, or two swapped ones."""
    if min(len(a), len(b)) < 3:  # any two words this short are nearly alike
        return a == b
    shared = len(commonprefix([a, b]))  # noqa: RUF071 - these are no paths
    a, b = a[shared:], b[shared:]
    if a[:1].isdigit() or b[:1].isdigit():  # task12 is not a misspelling of task13
        return False
    swapped = a[1:2] + a[:1] + a[2:]
    return b in (a[1:], swapped) or b[1:] in (a, a[1:])
