"""The result of a three-way merge, for merge_json and for the command line's `--json`."""

from typing import Annotated, Literal, NotRequired, TypeAlias

from pydantic import Field

from agent_tools.core.merge.advice import Adviser
from agent_tools.core.merge.entry import Outcome
from agent_tools.core.merge.tree import Conflict
from agent_tools.core.values import ABSENT
from agent_tools.tools import merging
from agent_tools.tools.call import Call
from agent_tools.tools.documents import Form
from agent_tools.tools.merging import Advice, Side, advise, merge_warnings, report_side
from agent_tools.tools.results import Result

ConflictKind: TypeAlias = Literal["edit_edit", "add_add", "delete_edit", "edit_delete"]


class MergeConflict(Advice):
    path: merging.ConflictPath
    kind: Annotated[ConflictKind, Field(description="What left did, then what right did.")]
    base: Side
    left: Side
    right: Side


class MergeResult(Result):
    clean: merging.Clean
    merged: merging.MergedDocument
    preview: NotRequired[merging.Preview]
    conflicts: list[MergeConflict]
    resolved: NotRequired[merging.Resolved]


def report(outcome: Outcome, form: Form, call: Call, include_preview: bool = True) -> MergeResult:
    """All but the merged document, which `add_document` puts in."""
    adviser = Adviser(outcome.effort)
    conflicts = [_describe(conflict, adviser, form, call) for conflict in outcome.conflicts]
    result: MergeResult = {
        "clean": not conflicts,
        "merged": None,
        "preview": None,
        "conflicts": conflicts,
        "resolved": outcome.resolved,
        "warnings": merge_warnings(outcome),
    }
    if not include_preview:
        del result["preview"]
    if not outcome.resolved:
        del result["resolved"]
    return result


def add_document(result: MergeResult, written: object) -> None:
    if result["clean"]:
        result["merged"] = written
    if "preview" in result:
        result["preview"] = written


def _describe(conflict: Conflict, adviser: Adviser, form: Form, call: Call) -> MergeConflict:
    described: MergeConflict = {
        "path": "",  # the merge has paid for it
        "kind": _kind(conflict),
        "base": report_side(conflict, None, form),
        "left": report_side(conflict, "left", form),
        "right": report_side(conflict, "right", form),
        **advise(conflict, adviser),
    }
    call.pay_for(described)
    described["path"] = conflict.place.path()
    return described


def _kind(conflict: Conflict) -> ConflictKind:
    if conflict.base is ABSENT or (conflict.stretch and not conflict.base):
        return "add_add"
    if conflict.sides["left"] is ABSENT:
        return "delete_edit"
    return "edit_delete" if conflict.sides["right"] is ABSENT else "edit_edit"
