"""A merge of heads, in the shape that callers of reconcile_versions get."""

import sys
from collections.abc import Iterator
from typing import Annotated, Any, Literal, NotRequired, TypeAlias

from pydantic import Field

from agent_tools.core import pointers
from agent_tools.core.diff import PLAIN, diff
from agent_tools.core.errors import invalid_argument
from agent_tools.core.history.folding import Reconciled
from agent_tools.core.history.planning import Moment, Plan, Recipe, Version
from agent_tools.core.merge import entry
from agent_tools.core.merge.advice import Adviser
from agent_tools.core.merge.conflicts import FailedCheck
from agent_tools.core.merge.entry import Options
from agent_tools.core.merge.notices import find_notices, unused_rule_notices
from agent_tools.core.merge.places import Place
from agent_tools.core.merge.rule import Rule
from agent_tools.core.merge.rules.keyed import children_by_token
from agent_tools.core.merge.tree import Run, Undecided, value_of
from agent_tools.core.patch import Operation, apply_patch
from agent_tools.core.render.layout import lay_out
from agent_tools.core.render.patched import patched_text
from agent_tools.core.report import Report
from agent_tools.core.text.reading import Parsed, read_text
from agent_tools.core.values import ABSENT, Json, holds_unknown
from agent_tools.tools.reconcile_versions.arguments import ReconcileArguments
from agent_tools.tools.shared import merging
from agent_tools.tools.shared.call import Call, Fields, Result
from agent_tools.tools.shared.merging import Advice, Side, advise, report_side

_Indices: TypeAlias = dict[int, dict[str, int]]
"""By the `id()` of a container, the index of the child that each token of a path names."""

_UNKNOWN_BASE = "The heads have no one earlier value here, so only a resolution can decide."


class BaseSide(Side):
    unknown: NotRequired[Annotated[bool, Field(description="The ancestors disagree here.")]]


class HeadSide(Side):
    id: str


class ReconcileConflict(Advice):
    path: merging.ConflictPath
    kind: NotRequired[Literal["invalid"]]
    base: BaseSide
    versions: Annotated[
        list[HeadSide],
        Field(description="The heads that changed this path, or all if they have no one ancestor."),
    ]


class MergeFields(Result, total=False):
    clean: merging.Clean
    merged: merging.MergedDocument
    preview: merging.Preview
    conflicts: list[ReconcileConflict]
    resolved: merging.Resolved


def report_merge(
    plan: Plan,
    merge: Reconciled,
    versions: list[Version],
    arguments: ReconcileArguments,
    call: Call,
) -> Fields:
    outcome = merge.outcome
    notices = [notice for each in (*merge.steps, outcome) for notice in find_notices(each)]
    documents = [version.document for version in versions]
    notices += unused_rule_notices(outcome, documents)
    value = value_of(outcome.tree, _standing_if_known)
    has_preview = arguments.include_preview and value is not ABSENT
    written = None
    if value is not ABSENT and (has_preview or not outcome.conflicts):
        written = _as_text(plan, merge, value, call) if arguments.syntax else call.write(value)
    conflicts = [*_describe_conflicts(merge, call)]
    return merging.merge_fields(Report(outcome, notices), conflicts, written, has_preview)


def _as_text(plan: Plan, merge: Reconciled, value: Json, call: Call) -> str:
    """The merged value, with the layout and the comments of the versions' texts.

    A single merge is laid out as it stands. For any other plan, the texts are merged again by that
    plan. No text can hold what is unknown, so there the first side wins each conflict that the
    caller gave to no head, and a patch then gives the text the right value.
    """
    syntax = plan.heads.first.text.syntax
    if syntax == "jsonl" and not isinstance(value, list):
        raise invalid_argument("/resolutions/0/value", "JSON Lines is an array. Send an array.")
    rules = [Rule("", "unchecked"), *merge.outcome.options.rules]
    options = Options(rules, whole_sequences=True, finds_more_conflicts=True)
    ancestors: dict[Moment, Parsed] = {}

    def noted(text: str, notice: str | None) -> str:
        if notice:
            call.warn("comment_conflict", f"{notice}.")
        return text

    def folded(recipe: Recipe) -> Any:
        first, text = recipe.first.id, recipe.first.text
        for step in recipe.steps:
            base, outcome = ancestors[step.shared], merge.outcome
            sides = {first: text} | {version.id: version.text for version in step.versions}
            if not merge.base_is_given:
                values = {name: side.value for name, side in sides.items()}
                choices = [each for each in outcome.options.resolutions if each.side in sides]
                settling = options._replace(resolutions=choices, prefer=first)
                outcome = entry.merge(base.value, values, settling, call.budget)
            laid_out = lay_out(outcome, [base, *sides.values()], call.budget.layout)
            text = read_text(noted(*laid_out), "The merged text", syntax=syntax)
        return text

    for moment, recipe in plan.ancestors.items():
        ancestors[moment] = folded(recipe)
    draft = folded(plan.heads)
    changes = diff(draft.value, value, PLAIN, sys.maxsize, call.budget.diffing)
    patch = [Operation(op, pointers.join(tokens), value=new) for op, tokens, _, new, _ in changes]
    return noted(*patched_text(draft, apply_patch(draft.value, patch, call.budget), call.budget))


def _standing_if_known(conflict: Undecided) -> Run:
    is_unknown = conflict.settlement is None and holds_unknown(conflict.base)
    return [] if is_unknown else conflict.standing()


def _describe_conflicts(merge: Reconciled, call: Call) -> Iterator[Any]:
    adviser = Adviser(merge.outcome)
    indices: _Indices = {}
    for conflict in merge.outcome.conflicts:
        base: Any = report_side(conflict, None, call)
        advice = advise(conflict, adviser)
        if isinstance(conflict, FailedCheck):
            advice["kind"] = "invalid"
        if holds_unknown(conflict.base):
            base["unknown"] = True
            advice.setdefault("hint", _UNKNOWN_BASE)
        if not merge.base_is_given:
            base.pop("pointer", None)  # it would point into a document that nobody has
        heads = []
        for name in merge.heads if merge.steps and not conflict.edits else conflict.sides:
            # A head that changed nothing holds base's value.
            side = report_side(conflict, name if name in conflict.sides else None, call)
            if merge.steps and "pointer" in side:  # the last merge saw only a copy of the head
                del side["pointer"]
                pointer = _pointer_in(merge.heads[name], conflict.place, indices)
                if pointer and not conflict.edits:
                    side["pointer"] = pointer
            heads.append({"id": name, **side})
        # The merge has paid for the path already.
        yield {"path": conflict.path} | call.pay_for({"base": base, "versions": heads, **advice})


def _pointer_in(value: Any, place: Place, indices: _Indices) -> str | None:
    """The plain pointer to a place in a head, where keyed elements may stand at other indices."""
    tokens = []
    for step in place.steps():
        if id(value) not in indices:
            children = enumerate(children_by_token(value, step.matched_by))
            indices[id(value)] = {token: index for index, (token, _) in children}
        if step.token not in indices[id(value)]:
            return None
        key = indices[id(value)][step.token] if isinstance(value, list) else step.token
        value = value[key]
        tokens.append(str(key))
    return pointers.join(tokens)
