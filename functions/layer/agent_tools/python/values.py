"""Python's values to JSON text and back, without rounding a number or guessing at a type."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from math import isfinite
from typing import Any, TypeAlias

from agent_tools.core import errors, pointers
from agent_tools.core.errors import invalid_argument
from agent_tools.core.limits import MAX_DEPTH
from agent_tools.core.merge.rules.counting import Sum
from agent_tools.core.text.writing import write
from agent_tools.core.values import Json, Number

# More than any wrapping of a document, so that the tool itself judges one near the limit.
MAX_ARGUMENTS_DEPTH = MAX_DEPTH + 10

ParseFloat: TypeAlias = Callable[[str], object]
Steps: TypeAlias = tuple[str | int, ...]


class ToolError(Exception):
    """A call was refused. `fields` holds the rest of the error, such as `details` or `clock`."""

    def __init__(self, code: errors.ErrorCode, message: str, fields: dict[str, Any]) -> None:
        super().__init__(code, message, fields)
        self.code = code
        self.message = message
        self.fields = fields

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


@contextmanager
def refusals() -> Iterator[None]:
    """Turns the tools' own error into the public one, which holds only Python's values."""
    try:
        yield
    except errors.ToolError as error:
        raise ToolError(error.code, error.message, Codec().decode(write(error.fields))) from None


class Codec:
    """Translates one call's values. It remembers the numbers' types, which decide that of a sum."""

    def __init__(self, parse_float: ParseFloat | None = None) -> None:
        if not (parse_float is None or callable(parse_float)):
            raise invalid_argument("/parse_float", "Send a function, such as Decimal.")
        self._parse_float = parse_float
        self._decimals: set[Number] = set()
        self._ints_and_floats: set[Number] = set()

    def encode(self, arguments: dict[str, object]) -> bytes:
        return write(self._exact(arguments, ()))

    def decode(self, text: bytes, sums: Iterable[Sum] = ()) -> Any:
        # In order, since a reconcile adds to the totals of its earlier merges.
        for terms, total in sums:
            is_rounded = terms <= self._ints_and_floats and not terms <= self._decimals
            (self._ints_and_floats if is_rounded else self._decimals).add(total)
        return json.loads(text, parse_int=_integer, parse_float=self._parse_float or self._fraction)

    def _exact(self, value: object, path: Steps) -> Json:
        """A subclass, such as an enum, counts as its plain value, whatever it prints as."""
        if isinstance(value, str):
            return str.__str__(value)
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, int | float | Decimal):
            number = spell(value)
            if number is None:
                raise refusal(path, f"Got {value}, which JSON cannot hold. Send a finite number.")
            (self._decimals if isinstance(value, Decimal) else self._ints_and_floats).add(number)
            return number
        if len(path) >= MAX_ARGUMENTS_DEPTH:
            raise endless(path)
        if isinstance(value, list):
            return [self._exact(element, (*path, index)) for index, element in enumerate(value)]
        if isinstance(value, dict):
            return {_key(k, path): self._exact(member, (*path, k)) for k, member in value.items()}
        advice = "Send a dict, list, str, int, float, Decimal, bool or None."
        raise refusal(path, f"Got a value of type {type(value).__name__}. {advice}")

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


def _key(key: object, path: Steps) -> str:
    if not isinstance(key, str):
        raise refusal(path, f"Got a key of type {type(key).__name__}. Send keys that are strings.")
    return str.__str__(key)


def _integer(spelling: str) -> int:
    return int(Decimal(spelling))  # int() alone refuses over 4,300 digits
