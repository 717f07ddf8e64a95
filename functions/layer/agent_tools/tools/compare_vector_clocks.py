"""The tool compare_vector_clocks."""

from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from agent_tools.core import clocks
from agent_tools.tools.shared.arguments import (
    Arguments,
    ClockArgument,
    ClockResult,
    warn_of_large_counters,
)
from agent_tools.tools.shared.call import Call, Result
from agent_tools.tools.shared.tool import Tool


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
        "clock. An absent actor counts as 0. No data is merged."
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
