"""How JSON values are held, and when two of them are the same.

Objects are dicts, arrays are lists, and strings, booleans and null are Python's own. A number is
the `bytes` of its spelling. So nothing is ever rounded or respelled, `true` cannot equal `1`, and
a `True` from `==` can be trusted: only a `False` needs the slower comparison by value.
"""

import gc
import marshal
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from decimal import MAX_EMAX, MAX_PREC, Context, Decimal
from enum import Enum
from typing import Any, Final, TypeAlias


class Absent(Enum):
    ABSENT = "absent"


ABSENT: Final = Absent.ABSENT
"""Stands where a member or element does not exist, which is not the same as null."""


class Unknown:
    """Stands in a built ancestor where its own merge conflicted. It equals nothing else."""

    def __init__(self, name: "MaybeJson" = ABSENT) -> None:
        self.name = name
        """If it stands for an element of a keyed array, what identifies that element."""


Number: TypeAlias = bytes
Json: TypeAlias = dict[str, "Json"] | list["Json"] | str | Number | bool | Unknown | None
MaybeJson: TypeAlias = Json | Absent

CONTAINERS: Final = (dict, list)

# A comparison at C speed that fails is repeated one level down. Doing so at every level would be
# quadratic in depth, so each path from the root may try only this many.
SHORTCUTS: Final = 4

_PLAIN_DIGITS = 20  # an integer up to this long is its own canonical spelling
_MARSHAL_VERSION = 2  # later versions also record which objects are shared


def canonical_number(number: Number) -> Number:
    """The one spelling that all numbers of this value share."""
    if number.isdigit() and len(number) <= _PLAIN_DIGITS:
        return number
    mantissa, _, exponent = number.lower().partition(b"e")
    whole, _, fraction = mantissa.partition(b".")
    padded = (whole + fraction).lstrip(b"-0")
    digits = padded.rstrip(b"0")
    if not digits:
        return b"0"
    sign = b"-" if whole.startswith(b"-") else b""
    power = _read_exponent(exponent, shift=len(padded) - len(digits) - len(fraction))
    if 0 <= power <= _PLAIN_DIGITS - len(digits):
        return sign + digits + b"0" * int(power)
    return b"%s%se%s" % (sign, digits, str(power).encode())


def _read_exponent(exponent: bytes, shift: int) -> int | Decimal:
    """The exponent plus `shift`. It can have more digits than int() reads."""
    if len(exponent) <= _PLAIN_DIGITS:
        return int(exponent or 0) + shift
    return Context(prec=MAX_PREC, Emax=MAX_EMAX).add(Decimal(exponent.decode()), shift)


def identity(value: MaybeJson) -> Hashable:
    """A dict key that two values share exactly when they are equal."""
    if isinstance(value, str):
        return value
    if isinstance(value, Number):
        return canonical_number(value)
    if isinstance(value, dict):
        return frozenset(zip(value, map(identity, value.values()), strict=True))
    if isinstance(value, list):
        return tuple(map(identity, value))
    return value


def equal(
    a: MaybeJson,
    b: MaybeJson,
    canonical: Callable[[Number], Number] = canonical_number,
    shortcuts: int = SHORTCUTS,
) -> bool:
    """Whether two values are equal, whatever their member order and number spelling."""
    if a is b or type(a) is not type(b):
        return a is b
    pairs: Iterable[tuple[Json, MaybeJson]]
    if isinstance(a, dict) and isinstance(b, dict) and len(a) == len(b):
        pairs = [(member, b.get(name, ABSENT)) for name, member in a.items()]
    elif isinstance(a, list) and isinstance(b, list) and len(a) == len(b):
        pairs = zip(a, b, strict=True)
    elif isinstance(a, Number) and isinstance(b, Number):
        return a == b or canonical(a) == canonical(b)
    else:
        return a == b
    for ours, theirs in pairs:
        if shortcuts > 0 and ours == theirs:
            continue
        if not equal(ours, theirs, canonical, shortcuts - 1):
            return False
    return True


def identical(a: MaybeJson, b: MaybeJson) -> bool:
    """Whether two values are the same down to member order and number spelling."""
    if a is b:
        return True
    return a == b and (not isinstance(a, CONTAINERS) or fingerprint(a) == fingerprint(b))


def fingerprint(value: Any) -> bytes:
    """Bytes that only identical values share. marshal is the fastest way to walk a value."""
    try:
        return marshal.dumps(value, _MARSHAL_VERSION)
    except ValueError:  # it holds an Unknown
        return ascii(value).encode()


def children(value: MaybeJson) -> Iterable[Json]:
    if isinstance(value, dict):
        return value.values()
    return value if isinstance(value, list) else ()


def levels(value: MaybeJson) -> Iterator[list[MaybeJson]]:
    """The value, then its children, then all of theirs, and so on."""
    level = [value]
    while level:
        yield level
        level = [
            child
            for item in level
            if isinstance(item, CONTAINERS)
            for child in (item.values() if isinstance(item, dict) else item)
        ]


def depth(value: MaybeJson) -> int:
    """How many levels of containers nest here: 0 for a scalar, 1 for `[]`."""
    count, last = 0, [value]
    for level in levels(value):
        count, last = count + 1, level
    # The last level has no children, so it counts only if it holds an empty container.
    return count - 1 if set(map(type, last)).isdisjoint(CONTAINERS) else count


def holds_unknown(value: Any) -> bool:
    """Whether a value holds an Unknown, which is the only part of a value that marshal refuses."""
    try:
        marshal.dumps(value, _MARSHAL_VERSION)
    except ValueError:
        return value is not ABSENT
    return False


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pauses the garbage collector.

    JSON values hold no cycles, yet the collector would walk a growing one again and again.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
