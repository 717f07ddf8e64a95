"""A merge as callers see it: its result and its conflicts."""

from typing import Annotated, Final, NotRequired, TypeAlias

from pydantic import Field
from typing_extensions import TypedDict

from agent_tools.core.merge.advice import Adviser, as_json
from agent_tools.core.merge.checks.scopes import Check
from agent_tools.core.merge.conflicts import Conflict, ConflictKind
from agent_tools.core.merge.rule import Kind
from agent_tools.core.merge.tree import Source
from agent_tools.core.report import Report
from agent_tools.core.text.writing import write_text
from agent_tools.core.values import ABSENT, holds_unknown
from agent_tools.tools.shared.arguments import Document
from agent_tools.tools.shared.call import Call, Fields, Result

SOURCES: Final = {"base": None, "left": "left", "right": "right"}
"""What the merge calls each version that a conflict shows."""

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


def advise(conflict: Conflict, adviser: Adviser) -> Fields:
    """The members of `Advice` that there is something to say in."""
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
    return {name: said for name, said in advice.items() if said}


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
) -> Fields:
    """A `MergeResult`. `document` is the merge in the form that the caller asked for."""
    adviser = Adviser(report.outcome)
    conflicts = []
    for conflict in report.outcome.conflicts:
        sides = {name: report_side(conflict, source, call) for name, source in SOURCES.items()}
        # The merge has paid for the path already.
        described = {"path": "", "kind": conflict.kind, **sides, **advise(conflict, adviser)}
        conflicts.append(call.pay_for(described) | {"path": conflict.path})
    return merge_fields(report, conflicts, document, include_preview)


def merge_fields(
    report: Report, conflicts: list[Fields], document: object, include_preview: bool
) -> Fields:
    """What the results of all merges have in common, however they describe their conflicts."""
    fields = {"clean": not conflicts, "merged": None if conflicts else document}
    if include_preview:
        fields["preview"] = document
    fields["conflicts"] = conflicts
    if resolved := report.outcome.resolved:
        fields["resolved"] = resolved
    fields["warnings"] = [{"code": code, "message": f"{text}."} for code, text in report.notices]
    return fields
