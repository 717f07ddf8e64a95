"""A merge as callers see it: its result and its conflicts."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Annotated, NotRequired, TypeAlias, cast

from pydantic import Field
from typing_extensions import TypedDict

from agent_tools.core.errors import invalid_arguments
from agent_tools.core.merge.advice import Adviser, as_json
from agent_tools.core.merge.checks.scopes import Check
from agent_tools.core.merge.conflicts import Conflict, ConflictKind
from agent_tools.core.merge.notices import Notice
from agent_tools.core.merge.rule import Kind
from agent_tools.core.merge.settling import ResolutionError
from agent_tools.core.merge.tree import Source
from agent_tools.core.report import Report
from agent_tools.core.text.writing import write_text
from agent_tools.core.values import ABSENT, holds_unknown
from agent_tools.tools.shared.arguments import Document
from agent_tools.tools.shared.call import Call, Result, ResultWarning

IncludePreview: TypeAlias = Annotated[
    bool, Field(description="false leaves out preview, which halves a clean reply.")
]


class SuggestedRule(TypedDict):
    path: str
    merge: Kind
    key: NotRequired[str]
    unordered: NotRequired[bool]


class OfferedRule(TypedDict):
    rule: SuggestedRule
    assumes: str


class Side(TypedDict):
    present: bool
    value: NotRequired[Document]
    pointer: NotRequired[
        Annotated[str, Field(description="The plain pointer in this side, if unlike the path.")]
    ]


class Advice(TypedDict):
    check: NotRequired[Annotated[Check, Field(description="The check that the edits fail.")]]
    hint: NotRequired[str]
    suggested_rule: NotRequired[
        Annotated[SuggestedRule, Field(description="Add it to rules to merge or narrow this.")]
    ]
    offers: NotRequired[
        Annotated[list[OfferedRule], Field(description="Rules that merge this, if they suit you.")]
    ]


ConflictPath = Annotated[str, Field(description="Send this back in a resolution.")]
Clean = Annotated[bool, Field(description="Whether no conflict is left. Always check this.")]
MergedDocument = Annotated[Document, Field(description="The result if clean, else null.")]
Preview = Annotated[Document, Field(description="The merge so far, with base at each conflict.")]
Resolved = Annotated[list[str], Field(description="The paths of the conflicts that were settled.")]


@contextmanager
def blaming_arguments() -> Iterator[None]:
    """Turns what the merge refuses into an error that points at the argument."""
    try:
        yield
    except ResolutionError as error:
        problems = [(f"/resolutions/{m.number}/{m.part}", m.message) for m in error.misfits]
        raise invalid_arguments(problems) from None


def report_side(conflict: Conflict, source: Source, call: Call) -> Side:
    value = conflict.version(source)
    if holds_unknown(value):
        return {"present": False}
    side: Side = {"present": value is not ABSENT}
    if value is not ABSENT:
        side["value"] = call.write(value)
    if (pointer := conflict.pointer(source)) is not None:
        side["pointer"] = pointer
    return side


def advise(conflict: Conflict, adviser: Adviser) -> Advice:
    sentences = [adviser.explain(conflict)]
    suggestion = adviser.suggest(conflict)
    rule = suggestion and as_json(suggestion.rule)
    if suggestion and not conflict.check:
        sentences += f"To merge it in parts, add to rules: {write_text(rule)}.", suggestion.remark
    if adviser.may_be_log(conflict):
        sentences.append("If this is a log, the append rule would keep every side's entries.")
    offers = adviser.offers(conflict)
    advice = {
        "check": conflict.check,
        "hint": " ".join(filter(None, sentences)),
        "suggested_rule": rule,
        "offers": [{"rule": as_json(offer.rule), "assumes": offer.assumes} for offer in offers],
    }
    return cast(Advice, {name: said for name, said in advice.items() if said})


def as_warnings(notices: Iterable[Notice]) -> list[ResultWarning]:
    return [{"code": code, "message": f"{message}."} for code, message in notices]


class MergeConflict(Advice):
    path: ConflictPath
    kind: Annotated[
        ConflictKind, Field(description="What left did, then what right did; or invalid.")
    ]
    base: Side
    left: Side
    right: Side


class MergeResult(Result):
    clean: Clean
    merged: MergedDocument
    preview: NotRequired[Preview]
    conflicts: list[MergeConflict]
    resolved: NotRequired[Resolved]


def as_result(
    report: Report, call: Call, document: object = None, include_preview: bool = True
) -> MergeResult:
    """`document` is the merge in the form that the caller asked for."""
    outcome = report.outcome
    adviser = Adviser(outcome)
    conflicts = [_describe(conflict, adviser, call) for conflict in outcome.conflicts]
    result: MergeResult = {
        "clean": not conflicts,
        "merged": None if conflicts else document,
        "preview": document,
        "conflicts": conflicts,
        "resolved": outcome.resolved,
        "warnings": as_warnings(report.notices),
    }
    if not include_preview:
        del result["preview"]
    if not outcome.resolved:
        del result["resolved"]
    return result


def _describe(conflict: Conflict, adviser: Adviser, call: Call) -> MergeConflict:
    described: MergeConflict = {
        "path": "",  # the merge has paid for it
        "kind": conflict.kind,
        "base": report_side(conflict, None, call),
        "left": report_side(conflict, "left", call),
        "right": report_side(conflict, "right", call),
        **advise(conflict, adviser),
    }
    call.pay_for(described)
    described["path"] = conflict.path
    return described
