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
from agent_tools.core.pointers.syntax import INDEX, LONGEST_PLACE, PointerCode, escape, join
from agent_tools.core.text.writing import write_text
from agent_tools.core.values import Json

_KEYS_SCANNED = 200
_KEYS_COMPARED = 8
_MOST_TOKENS_JOINED = 11
_STEP = re.compile(r"""[^][.'"]+""")  # of a path as JavaScript writes it: items[0].id


def explain(
    value: Json, outer: Json, tokens: Sequence[str], position: int, ids: IdIndex | None
) -> tuple[PointerCode, str]:
    """The error's code, and the rest of a sentence about the value that the token goes into.

    `outer` holds that value, and may have a key that an unescaped slash has cut short.
    """
    token, rest = tokens[position], tokens[position:]
    if not isinstance(value, list):
        advice = _advise_escape(value, rest) or _advise_escape(outer, tokens[position - 1 :])
        if not isinstance(value, dict):
            return "not_a_container", f"is {describe(value)}, not an object or array{advice}"
        advice = (
            advice
            or _advise_near_key(value, token)
            or _advise_near_key(value, "/".join(rest[:2]))
            or _advise_steps(value, tokens, position)
        )
        keys = f"its keys are {quote_some(value)}" if value else "it is empty"
        return "missing_key", f"has no member {quote(token)}{advice}; {keys}"

    size = f"has {count(len(value), 'element')}"
    if INDEX.fullmatch(token):
        return "index_out_of_range", size
    if token == "-":
        return "append_position", f'{size}; "-" is the place after the last one'
    if ids and "=" in token:
        return "invalid_index", _no_single_match(value, rest, ids)
    problem = f"{quote(token)} is not an index such as 0 or 12, nor a match such as id=7"
    advice = _advise_steps(value, tokens, position)
    return "invalid_index", f"is {describe(value)}; {problem}{advice}"


def _no_single_match(array: list[Json], tokens: Sequence[str], ids: IdIndex) -> str:
    """`tokens` starts with the one that should name an element."""
    member, value = read_id_token(tokens[0])
    column = ids.column(array, member)
    wanted = f"whose {quote(member)} is {describe(value)}"
    if matches := column.count(value):
        advice = f"the first at index {column.first(value)}; use an index, or another member"
        return f"has {matches:,} elements {wanted}, {advice}"
    if tokens[0].startswith("keys=["):
        return "cannot be searched by keys; use the side's pointer"
    advice = _advise_near_id(tokens, column) or _show_first_element(array, member)
    return f"has no element {wanted}{advice}"


def _with_slashes(tokens: Sequence[str]) -> list[str]:
    """What the first token may have been before unescaped slashes cut it short, longest first."""
    return ["/".join(tokens[:end]) for end in range(len(tokens[:_MOST_TOKENS_JOINED]), 0, -1)]


def _advise_escape(holder: Json, tokens: Sequence[str]) -> str:
    for joined in _with_slashes(tokens):
        for key in joined, f"/{joined}":
            if isinstance(holder, dict) and "/" in key and key in holder:
                return f" (for the key {quote(key)}, write {_spell(key)})"
    return ""


def _advise_steps(container: Collection[Json], tokens: Sequence[str], position: int) -> str:
    """Advice for a token with dots or brackets, if its first step leads somewhere."""
    steps = _STEP.findall("/".join(tokens[position:])[:LONGEST_PLACE].replace("/", "."))
    if not steps or not (steps[0] in container if type(container) is dict else steps[0].isdigit()):
        return ""
    pointer = quote(join([*tokens[:position], *steps]))
    return f" (a pointer has slashes, not dots or brackets: write {pointer})"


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


def _show_first_element(array: list[Json], member: str) -> str:
    if not array:
        return "; it is empty"
    first = array[0]
    if not first or not isinstance(first, dict):
        return f"; its first element is {describe(first)}"
    if member in first:
        return f"; in its first element, that is {describe(first[member])}"
    return f"{_advise_near_key(first, member)}; its first element's keys are {quote_some(first)}"


def _advise_near_key(parent: dict[str, Json], token: str) -> str:
    key = near_key(parent, token)
    return "" if key is None else f" (did you mean {_spell(key)}?)"


def _spell(key: str) -> str:
    """A key as it goes into a pointer, long enough to be copied from a message."""
    return write_text(clip(escape(key[: LONGEST_PLACE + 1]), LONGEST_PLACE))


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
