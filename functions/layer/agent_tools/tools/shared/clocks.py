"""Vector clocks as arguments and results."""

import re
from itertools import islice
from typing import Annotated, TypeAlias

from pydantic import PlainValidator, WithJsonSchema

from agent_tools.core import pointers
from agent_tools.core.clocks import MAX_COUNTER_DIGITS, Clock
from agent_tools.core.errors import MAX_DETAILS
from agent_tools.core.phrases import describe, quote_some
from agent_tools.core.values import Number
from agent_tools.tools.shared.arguments import InvalidPartsError
from agent_tools.tools.shared.call import Call

_COUNTER = re.compile(b"[0-9]{1,%d}" % MAX_COUNTER_DIGITS)
CLOCK_SCHEMA = {"type": "object", "additionalProperties": {"type": "integer", "minimum": 0}}
_FIRST_UNSAFE = 2**53


def _read_clock(given: object) -> Clock:
    if type(given) is not dict:
        raise ValueError(f'Got {describe(given)}. Send an object of counters, like {{"a": 1}}.')
    advice = f"Send a nonnegative integer, written as at most {MAX_COUNTER_DIGITS} plain digits."
    problems = (
        (pointers.join([actor]), f"Got {describe(counter)}. {advice}")
        for actor, counter in given.items()
        if type(counter) is not Number or not _COUNTER.fullmatch(counter)
    )
    if found := list(islice(problems, MAX_DETAILS)):
        raise InvalidPartsError(*found)
    return {actor: int(counter) for actor, counter in given.items()}


ClockArgument: TypeAlias = Annotated[
    Clock, PlainValidator(_read_clock), WithJsonSchema(CLOCK_SCHEMA)
]
ClockResult: TypeAlias = Annotated[dict[str, int], WithJsonSchema(CLOCK_SCHEMA)]


def warn_of_large_counters(clock: Clock, call: Call) -> None:
    if unsafe := sorted(actor for actor, counter in clock.items() if counter >= _FIRST_UNSAFE):
        message = f"The counter of {quote_some(unsafe)} is 2^53 or more. It is exact here, but "
        call.warn("unsafe_integer", f"{message}JavaScript clients round such numbers.")
