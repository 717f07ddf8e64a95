"""The tool compare_vector_clocks, and vector clocks as any tool's arguments and results."""

import re
from itertools import islice
from typing import Annotated, TypeAlias

from pydantic import Field, PlainValidator, WithJsonSchema
from typing_extensions import TypedDict

from agent_tools.core import clocks, pointers
from agent_tools.core.clocks import MAX_COUNTER_DIGITS, Clock
from agent_tools.core.errors import MAX_DETAILS
from agent_tools.core.phrases import describe, quote_some
from agent_tools.core.values import Number
from agent_tools.tools.shared.arguments import Arguments, InvalidPartsError
from agent_tools.tools.shared.call import Call, Result
from agent_tools.tools.shared.tool import Tool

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


class CompareArguments(Arguments):
    left: ClockArgument = Field(description='Actor id to counter, like {"builder": 3}.')
    right: ClockArgument = Field(description="The clock to compare it with.")


class Witnesses(TypedDict):
    left_ahead: list[str]
    right_ahead: list[str]


class CompareResult(Result):
    relation: Annotated[clocks.Relation, Field(description="Left, relative to right.")]
    witnesses: Annotated[Witnesses, Field(description="The actors on which each clock is ahead.")]
    merged: Annotated[ClockResult, Field(description="Every actor at its highest counter.")]


def run(arguments: CompareArguments, call: Call) -> CompareResult:
    left, right = arguments.left, arguments.right
    merged = clocks.maximum([left, right])
    warn_of_large_counters(merged, call)
    return {
        "relation": clocks.relation(left, right),
        "witnesses": {
            "left_ahead": clocks.ahead(left, right),
            "right_ahead": clocks.ahead(right, left),
        },
        "merged": merged,
    }


TOOL = Tool(
    name="compare_vector_clocks",
    site="agent-vector-clock",
    title="Vector-clock comparison and merge",
    description=(
        "Tell whether version left is equal to, before, after or concurrent with version right, "
        "from their vector clocks. Also gives the actors on which each is ahead, and the merged "
        "clock. An absent actor counts as 0. Counters are not times; nothing is incremented and "
        "no data is merged."
    ),
    notes=(
        "The relation describes left: before means that right has seen all that left has, and "
        "more. Concurrent means that each has seen something that the other has not.",
        "A counter is a nonnegative integer of up to 100 digits. An actor that a clock leaves out "
        "is at zero. Actor ids are matched exactly, case included.",
        "The merged clock lists every actor at its highest counter. Nothing is incremented.",
        "A counter counts edits; it is not a wall-clock time. It shows causality only while every "
        "agent keeps it correctly and all use one scheme of actor ids.",
        "If you prune actors from a clock, comparisons with it are no longer exact.",
        "This tool merges no payload, resolves no semantic conflict and authenticates no history.",
        "Background: https://www.allthingsdistributed.com/2007/10/amazons_dynamo.html",
    ),
    example="""{
  "left": {"planner": 4, "coder": 1},
  "right": {"planner": 3, "coder": 2, "tester": 0}
}""",
    example_result="""{
  "relation": "concurrent",
  "witnesses": {"left_ahead": ["planner"], "right_ahead": ["coder"]},
  "merged": {"coder": 2, "planner": 4, "tester": 0}
}""",
    arguments=CompareArguments,
    result=CompareResult,
    run=run,
    ask_for_less="Compare clocks with fewer or shorter actor ids.",
)
