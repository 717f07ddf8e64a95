"""The tool reconcile_versions."""

from contextlib import suppress
from typing import Annotated, Any, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from agent_tools.core import clocks
from agent_tools.core.errors import ToolError, invalid_argument
from agent_tools.core.history.folding import merge_heads
from agent_tools.core.history.planning import (
    History,
    Version,
)
from agent_tools.core.limits import OutOfEffortError
from agent_tools.core.merge.entry import Options
from agent_tools.core.values import ABSENT
from agent_tools.tools.reconcile_versions.arguments import ReconcileArguments
from agent_tools.tools.reconcile_versions.report import MergeFields, report_merge
from agent_tools.tools.shared.arguments import ClockResult, warn_of_large_counters
from agent_tools.tools.shared.call import Call, Fields
from agent_tools.tools.shared.documents import read_document
from agent_tools.tools.shared.options import read_resolutions
from agent_tools.tools.shared.tool import Tool

_SETTLED_WITHOUT_ACTOR = (
    "Another peer may settle these conflicts differently, so only a lone coordinator may publish "
    "this result under clock. A peer passes actor, and publishes under next_clock."
)
_TOO_MUCH_WORK = (
    "This history takes too much work to merge. Reconcile fewer heads at a time, and send each "
    "result back as a version. Or run the merge locally, where more work is allowed."
)


class Superseded(TypedDict):
    id: str
    by: str


class ReconcileResult(MergeFields):
    heads: Annotated[list[str], Field(description="The versions that are still current.")]
    superseded: list[Superseded]
    clock: Annotated[ClockResult, Field(description="The merge of all the clocks.")]
    needed: NotRequired[Annotated[list[str], Field(description="The versions that a merge needs.")]]
    next_clock: NotRequired[Annotated[ClockResult, Field(description="clock, with actor plus 1.")]]


def run(arguments: ReconcileArguments, call: Call) -> Fields:
    call.budget.effort.left += call.limits.history_steps
    try:
        result = _reconcile(arguments, call)
    except OutOfEffortError:
        raise invalid_argument("/versions", _TOO_MUCH_WORK) from None

    actor, clock = arguments.actor, result["clock"]
    if result.get("clean") and actor is not None:
        counter = clock.get(actor, 0) + 1
        if counter >= 10**clocks.MAX_COUNTER_DIGITS:
            raise invalid_argument(
                "/actor", "Its counter is at the highest value. Use a new actor id."
            )
        clock = result["next_clock"] = clocks.maximum([clock, {actor: counter}])
    elif result.get("clean") and arguments.resolutions and arguments.base is None:
        call.warn("settled_without_actor", _SETTLED_WITHOUT_ACTOR)
    warn_of_large_counters(clock, call)
    return result


def _reconcile(arguments: ReconcileArguments, call: Call) -> Fields:
    versions = []
    for index, given in enumerate(arguments.versions):
        document: Any = [ABSENT]
        if given.document is not ABSENT:
            document = read_document(given.document, f"/versions/{index}/document", call)
        # A version without a clock is one edit of base, by an actor of its own.
        clock = {given.id: 1} if given.clock is None else given.clock
        versions.append(Version(given.id, {a: n for a, n in clock.items() if n}, *document))
    inputs = list(versions)
    if arguments.base is not None:
        inputs.append(Version("", {}, *read_document(arguments.base, "/base", call)))

    history = History(inputs)
    result: Fields = {
        "heads": [head.id for head in history.heads_over({})],
        "superseded": [
            call.pay_for(Superseded(id=version.id, by=head.id))
            for version in versions
            if (head := history.heads_over(version.clock)[0]) is not version
        ],
        "clock": clocks.maximum(given.clock or {} for given in arguments.versions),
    }
    if not arguments.has_documents:
        with suppress(ToolError, OutOfEffortError):  # then `needed` is left out
            needed = history.plan(call.budget.effort).needed()
            result["needed"] = [version.id for version in versions if version in needed]
        return result

    plan = history.plan(call.budget.effort)
    arguments.check_chosen_versions({*result["heads"]})
    options = Options(arguments.all_rules(), read_resolutions(arguments.resolutions, call))
    merge = merge_heads(plan, options, call.budget)
    return result | report_merge(plan, merge, inputs, arguments, call)


TOOL = Tool(
    name="reconcile_versions",
    site="agent-json-reconcile",
    title="Reconcile many versions",
    description=(
        "Merge many agents' versions of one JSON document, as merge_json does. Send base and the "
        "edits of it, or any history with vector clocks. If clean is true, use merged. If not, "
        "repeat the call with resolutions for conflicts. A merge is an event: peers pass actor and "
        "publish under next_clock. Without documents it gives the current versions (heads) and "
        "those needed."
    ),
    notes=(
        "A head is a version that no other is after. The rest are superseded: a head already "
        "holds their edits.",
        "One call merges all the heads, however their histories cross. The order in which you "
        "send them makes no difference.",
        "Send the heads' ancestors too. A call with clocks alone lists in needed the versions "
        "that the merge will use. If one is not there, the error missing_ancestor gives its clock.",
        "If all the versions are edits of one document, send that as base, and no clocks.",
        "Where the ancestors disagree, a conflict's base is unknown. Only a resolution settles it.",
        "With actor, a clean result has next_clock. Peers publish a merge under it, since two of "
        "them may settle one conflict differently. Only a lone coordinator may use clock.",
    ),
    example="""{
  "versions": [
    {"id": "start",  "clock": {"planner": 1},              "document": {"stage": "plan"}},
    {"id": "coded",  "clock": {"planner": 1, "coder": 1},  "document": {"stage": "review"}},
    {"id": "tested", "clock": {"planner": 1, "tester": 1}, "document": {"stage": "plan", "ok": 9}}
  ],
  "actor": "planner"
}""",
    example_result="""{
  "heads": ["coded", "tested"],
  "superseded": [{"id": "start", "by": "coded"}],
  "clock": {"coder": 1, "planner": 1, "tester": 1},
  "clean": true,
  "merged": {"stage": "review", "ok": 9},
  "preview": {"stage": "review", "ok": 9},
  "conflicts": [],
  "next_clock": {"coder": 1, "planner": 2, "tester": 1}
}""",
    arguments=ReconcileArguments,
    result=ReconcileResult,
    run=run,
    ask_for_less='Pass "include_preview": false, or reconcile fewer or smaller versions.',
    errors=("missing_ancestor",),
)
