"""A merge of heads, in the shape that callers of reconcile_versions get."""

from typing import Annotated, NotRequired, cast

from pydantic import Field
from typing_extensions import TypedDict

from agent_tools.core import pointers
from agent_tools.core.history.folding import Reconciled
from agent_tools.core.merge.advice import Adviser
from agent_tools.core.merge.conflicts import Conflict
from agent_tools.core.merge.identities import identify
from agent_tools.core.merge.places import Place
from agent_tools.core.merge.tree import Key, Run, Undecided, value_of
from agent_tools.core.values import ABSENT, MaybeJson, holds_unknown, identity
from agent_tools.tools.shared import merging
from agent_tools.tools.shared.call import Call
from agent_tools.tools.shared.documents import Form
from agent_tools.tools.shared.merging import Advice, Side, advise, report_side

_UNKNOWN_BASE = "The heads have no one earlier value here, so only a resolution can decide."


class BaseSide(Side):
    unknown: NotRequired[Annotated[bool, Field(description="The ancestors disagree here.")]]


class HeadSide(Side):
    id: str


class ReconcileConflict(Advice):
    path: merging.ConflictPath
    base: BaseSide
    versions: Annotated[
        list[HeadSide],
        Field(description="The heads that changed this path, or all if they have no one ancestor."),
    ]


class MergeFields(TypedDict, total=False):
    clean: merging.Clean
    merged: merging.MergedDocument
    preview: merging.Preview
    conflicts: list[ReconcileConflict]
    resolved: merging.Resolved


def report_merge(merge: Reconciled, include_preview: bool, form: Form, call: Call) -> MergeFields:
    conflicts = merge.outcome.conflicts
    fields: MergeFields = {"clean": not conflicts, "merged": None}
    value = value_of(merge.outcome.tree, _standing_if_known)
    if value is not ABSENT and (include_preview or not conflicts):
        written = form.write(value)
        if not conflicts:
            fields["merged"] = written
        if include_preview:
            fields["preview"] = written
    fields["conflicts"] = list(map(_Reporter(merge, form, call).describe, conflicts))
    if merge.outcome.resolved:
        fields["resolved"] = merge.outcome.resolved
    return fields


def _standing_if_known(conflict: Undecided) -> Run:
    is_unknown = conflict.settlement is None and holds_unknown(conflict.base)
    return [] if is_unknown else conflict.standing()


class _Reporter:
    def __init__(self, merge: Reconciled, form: Form, call: Call) -> None:
        self._merge = merge
        self._form = form
        self._call = call
        self._adviser = Adviser(merge.outcome, merge.whole_sequences)
        self._indices: dict[int, dict[Key, int]] = {}
        """Where each element stands in a head's keyed array, by the array's `id()`."""

    def describe(self, conflict: Conflict) -> ReconcileConflict:
        names = self._merge.heads if self._merge.steps else conflict.sides
        described: ReconcileConflict = {
            "path": "",  # the merge has paid for it
            "base": self._base(conflict),
            "versions": [self._head(conflict, name) for name in names],
            **advise(conflict, self._adviser),
        }
        if "unknown" in described["base"]:
            described.setdefault("hint", _UNKNOWN_BASE)
        self._call.pay_for(described)
        described["path"] = conflict.place.path()
        return described

    def _base(self, conflict: Conflict) -> BaseSide:
        if holds_unknown(conflict.base):
            return {"present": False, "unknown": True}
        side = cast(BaseSide, report_side(conflict, None, self._form))
        if not self._merge.base_is_given:
            side.pop("pointer", None)  # it would point into a document that nobody has
        return side

    def _head(self, conflict: Conflict, name: str) -> HeadSide:
        source = name if name in conflict.sides else None  # one that changed nothing has base's
        side: HeadSide = {"id": name, **report_side(conflict, source, self._form)}
        if self._merge.steps and "pointer" in side:
            del side["pointer"]
            if pointer := self._pointer_in(self._merge.heads[name], conflict.place):
                side["pointer"] = pointer
        return side

    def _pointer_in(self, value: MaybeJson, place: Place) -> str | None:
        """The merge saw copies of the heads, in which keyed elements stand at other indices."""
        tokens = []
        for step in place.steps():
            if isinstance(value, list) and (rule := step.matched_by):
                if id(value) not in self._indices:
                    names = (identity(identify(rule, element)) for element in value)
                    self._indices[id(value)] = {name: index for index, name in enumerate(names)}
                index = self._indices[id(value)].get(step.key)
                value, token = ABSENT if index is None else value[index], str(index)
            else:
                value = value.get(step.key, ABSENT) if isinstance(value, dict) else ABSENT
                token = step.token
            tokens.append(token)
        return None if value is ABSENT else pointers.join(tokens)
