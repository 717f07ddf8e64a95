"""The rules counter and append, under which the same change by two sides counts twice."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import Context, Decimal, DecimalException, Inexact, InvalidOperation, Overflow
from typing import NamedTuple

from agent_tools.core.limits import Effort
from agent_tools.core.merge.rule import CannotApplyError, Rule, as_array, name_of
from agent_tools.core.merge.tree import Computed, Key, Matched, Suited
from agent_tools.core.phrases import describe
from agent_tools.core.values import ABSENT, Json, MaybeJson, Number, identity

_MOST_DIGITS = 100
_TOO_LONG = f"the sum needs over {_MOST_DIGITS} digits"


class Sum(NamedTuple):
    terms: set[Number]
    total: Number


_recorded: ContextVar[list[Sum] | None] = ContextVar("sums", default=None)


@contextmanager
def recording_sums() -> Iterator[list[Sum]]:
    """Records each sum that the rule counter makes, with its terms.

    A caller whose numbers have types needs that to give each total the type of its terms.
    """
    sums: list[Sum] = []
    token = _recorded.set(sums)
    try:
        yield sums
    finally:
        _recorded.reset(token)


def add_changes(rule: Rule, base: MaybeJson, sides: Suited, effort: Effort) -> Computed:
    """The rule counter: base plus each side's change, exactly."""
    total = _add(base, sides)
    if (sums := _recorded.get()) is not None:
        terms = {term for term in (base, *sides.values()) if isinstance(term, Number)}
        sums.append(Sum(terms, total))
    return Computed(total)


def _add(base: MaybeJson, sides: Suited) -> Number:
    if base is ABSENT:
        base = b"0"
    if not isinstance(base, Number):
        raise CannotApplyError(f"base is {describe(base)}, not a number")
    # The precision is wider than the limit on digits, since large terms may cancel. Any rounding
    # raises an error.
    exact = Context(prec=10 * _MOST_DIGITS, traps=[Inexact, InvalidOperation, Overflow])
    try:
        total = start = exact.create_decimal(base.decode())
        for side in sides.values():
            total = exact.add(total, exact.subtract(exact.create_decimal(side.decode()), start))
    except DecimalException:
        raise CannotApplyError(_TOO_LONG) from None
    # Trailing zeros stay where they fit, so that 19.90 remains a price.
    for spelling in (total, total.normalize(exact)):
        if _digits(spelling) <= _MOST_DIGITS:
            return f"{spelling:f}".encode()
    raise CannotApplyError(_TOO_LONG)


def _digits(number: Decimal) -> int:
    """How many it takes to write a number without an exponent."""
    before_point = max(number.adjusted() + 1, 1)
    after_point = max(-int(number.as_tuple().exponent), 0)
    return before_point + after_point


def match_log(rule: Rule, base: MaybeJson, sides: Suited, effort: Effort) -> Matched:
    """The rule append: every entry that a side added is an event of its own."""
    base = as_array(base)
    versions = {name: _entries(base, array, name) for name, array in sides.items()}
    keys = dict.fromkeys(key for version in versions.values() for key in version)
    return Matched(dict(enumerate(base)), versions, list(keys), is_array=True)


def _entries(base: list[Json], array: list[Json], name: str) -> dict[Key, Json]:
    """Base's entries under their index in base, and new ones under keys of this side's own."""
    start = len(base) if array[: len(base)] == base else 0  # the usual case needs no search
    entries: dict[Key, Json] = dict(enumerate(array[:start]))
    unseen: defaultdict[Hashable, list[int]] = defaultdict(list)
    for index in reversed(range(start, len(base))):
        unseen[identity(base[index])].append(index)
    for index, entry in enumerate(array[start:], start):
        originals = unseen.get(identity(entry)) if unseen else None
        entries[originals.pop() if originals else (name, index)] = entry
    if missing := [indices[-1] for indices in unseen.values() if indices]:
        raise CannotApplyError(f"{name_of(name)} removed or changed entry {min(missing)} of base")
    return entries
