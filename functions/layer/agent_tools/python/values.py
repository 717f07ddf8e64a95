"""Python's values to the tools' own and back, without rounding a number or guessing at a type."""

import json
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from decimal import Decimal
from math import isfinite
from typing import Any, TypeAlias, cast

from agent_tools.core import errors, pointers
from agent_tools.core.errors import invalid_argument
from agent_tools.core.limits import MAX_DEPTH
from agent_tools.core.merge.rules.counting import Sum
from agent_tools.core.text.writing import write
from agent_tools.core.values import Json, Number

# This is more than any wrapping of a document, so that the tool itself judges one near the limit.
_MAX_ARGUMENTS_DEPTH = MAX_DEPTH + 10
_DOCUMENTS = {"base", "left", "right", "document", "value"}
"""The arguments of a merge, and the members of its versions and resolutions, that are documents."""
_MARK = "agent_tools_value"
"""The field of `_StandIn`. A caller's dict with this key is carried as one value too."""

ParseFloat: TypeAlias = Callable[[str], object]
Steps: TypeAlias = tuple[str | int, ...]


@dataclass(eq=False)
class ToolError(Exception):
    """A call was refused. `fields` holds the rest of the error, such as `details` or `clock`."""

    code: errors.ErrorCode
    message: str
    fields: dict[str, Any]

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


@contextmanager
def refusals() -> Iterator[None]:
    """Turns the tools' own error into the public one, which holds only Python's values."""
    try:
        yield
    except errors.ToolError as error:
        raise ToolError(error.code, error.message, Codec().decode(write(error.fields))) from None


@dataclass(init=False, eq=False)
class _StandIn(bytearray):
    """What the merge sees in place of a value that is not JSON.

    It is none of JSON's types, so no rule looks into it, adds it up or sorts it. The merge compares
    its bytes, which equal values share. Being a dataclass, it is written as an object with the
    label of this very value, so that of two equal values each comes back as it was.
    """

    agent_tools_value: str

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(bytes(self))


class Codec:
    """Translates one call's values. It remembers the numbers' types, which decide that of a sum."""

    def __init__(self, parse_float: ParseFloat | None = None, merges: bool = False) -> None:
        """In a call that `merges`, documents may hold values that are not JSON."""
        if not (parse_float is None or callable(parse_float)):
            raise invalid_argument("/parse_float", "Send a function, such as Decimal.")
        self._parse_float = parse_float
        self._merges = merges
        self._decimals: set[Number] = set()
        self._ints_and_floats: set[Number] = set()
        self._objects: dict[str, object] = {}
        """The values that are not JSON, by their labels."""
        self._alike: dict[Hashable, list[str]] = {}
        """The labels of the distinct ones among them, by their `_likeness`."""

    def encode(self, value: object, path: Steps = ()) -> Json:
        """A subclass of a JSON type, such as an enum of strings, counts as its plain value."""
        if isinstance(value, str):
            return str.__str__(value)
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, int | float | Decimal):
            if number := spell(value):
                (self._decimals if isinstance(value, Decimal) else self._ints_and_floats).add(
                    number
                )
                return number
            if Decimal(value).is_nan():
                raise refusal(path, f"Got {value}, which does not equal itself. Send a number.")
        if len(path) >= _MAX_ARGUMENTS_DEPTH:
            raise endless(path)
        if isinstance(value, list):
            return [self.encode(element, (*path, index)) for index, element in enumerate(value)]
        if (
            isinstance(value, dict)
            and _MARK not in value
            and all(isinstance(k, str) for k in value)
        ):
            return {str.__str__(k): self.encode(each, (*path, k)) for k, each in value.items()}
        if self._merges and not _DOCUMENTS.isdisjoint(path[:3]):
            return self._stand_in(value)
        advice = "Send a list, str, finite number, bool, None or dict whose keys are strings."
        raise refusal(path, f"Got a value of type {type(value).__name__}. {advice}")

    def decode(self, text: bytes, sums: Iterable[Sum] = ()) -> Any:
        # The sums come in order, since a reconcile adds to the totals of its earlier merges.
        for terms, total in sums:
            is_rounded = terms <= self._ints_and_floats and not terms <= self._decimals
            (self._ints_and_floats if is_rounded else self._decimals).add(total)
        return json.loads(
            text,
            parse_int=_integer,
            parse_float=self._parse_float or self._fraction,
            object_hook=self._restored if self._objects else None,
        )

    def _stand_in(self, value: object) -> Json:
        label = f"{type(value).__name__} {len(self._objects)}"
        self._objects[label] = value
        alike = self._alike.setdefault(_likeness(value), [])
        first = next((each for each in alike if _is_equal(self._objects[each], value)), label)
        if first is label:
            alike.append(label)
        stand_in = _StandIn(first.encode())
        stand_in.agent_tools_value = label
        return cast(Json, stand_in)

    def _restored(self, members: dict[str, Any]) -> object:
        return self._objects[members[_MARK]] if _MARK in members else members

    def _fraction(self, spelling: str) -> float | Decimal:
        number, rounded, exact = spelling.encode(), float(spelling), Decimal(spelling)
        if number in self._ints_and_floats and number not in self._decimals:
            return rounded
        # A float loses nothing if it prints as the same number, as 0.1 does.
        return rounded if Decimal(repr(rounded)) == exact else exact


def spell(number: int | float | Decimal) -> Number | None:
    """The JSON for a number, or None for NaN and the infinities."""
    if isinstance(number, int):
        return str(Decimal(number)).encode()  # str() alone refuses over 4,300 digits
    if isinstance(number, float):
        return float.__repr__(number).encode() if isfinite(number) else None
    return Decimal.__str__(number).encode() if number.is_finite() else None


def refusal(path: Steps, message: str) -> errors.ToolError:
    return invalid_argument(pointers.join(map(str, path)), message)


def endless(path: Steps) -> errors.ToolError:
    message = f"/{path[0]} contains itself, or nests over {MAX_DEPTH} levels deep."
    return errors.ToolError("too_deep", message)


def _likeness(value: Any) -> Hashable:
    """What equal values share, so that each of a thousand messages is compared with only a few."""
    with suppress(TypeError):
        return hash(frozenset(value) if isinstance(value, set) else value)
    fields = getattr(value, "__dataclass_fields__", getattr(value, "__pydantic_fields__", {}))
    compared = (getattr(value, n, None) for n in fields if getattr(fields[n], "compare", True))
    return tuple(each for each in compared if isinstance(each, str | int | float))


def _is_equal(first: object, second: object) -> bool:
    """Values whose `==` gives no answer, as arrays of numbers do, count as different."""
    with suppress(Exception):
        return bool(first is second or first == second)
    return False


def _integer(spelling: str) -> int:
    return int(Decimal(spelling))  # int() alone refuses over 4,300 digits
