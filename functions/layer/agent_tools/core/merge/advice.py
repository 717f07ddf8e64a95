"""What to do about a conflict. A model follows advice blindly, so each piece is tried first."""

from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from agent_tools.core import costs, pointers
from agent_tools.core.ids import evident_ids, id_of
from agent_tools.core.limits import Memo, OutOfEffortError
from agent_tools.core.merge.checks.unique import is_date_or_time
from agent_tools.core.merge.conflicts import Conflict, ConflictOfEdits, FailedCheck
from agent_tools.core.merge.engine import Engine
from agent_tools.core.merge.entry import Outcome
from agent_tools.core.merge.places import Place
from agent_tools.core.merge.rule import Kind, Rule, as_array
from agent_tools.core.merge.rules.choosing import CHOOSING
from agent_tools.core.merge.tree import Matched, Node, Sides, Suited, shared_type, value_of
from agent_tools.core.phrases import quote
from agent_tools.core.values import (
    ABSENT,
    CONTAINERS,
    Json,
    Number,
    children,
    holds_unknown,
    identical,
    identity,
)

# Set, append and counter are missing, since only the caller can know that one of them is right.
_SAFE_KINDS: dict[type, Kind] = {list: "sequence", dict: "members", str: "text"}
_UNITES = "That unites two values into one, so it is wrong if they are different things."
_TAKES_BOTH = "The conflict is then a stretch, for which you can take both."

_OFFERED: dict[type, Kind] = {**_SAFE_KINDS, Number: "counter"}
_ASSUMPTIONS: dict[Kind, str] = {
    "sequence": "The order of these elements does not matter, and each side's new ones belong.",
    "members": "The objects that the sides added under one name are one thing.",
    "text": "The string is lines of text, which can be edited one by one.",
    "counter": "The number is a tally, so each side's change adds to it.",
    "max": "The greatest number or the latest time is the right one.",
}


class Suggestion(NamedTuple):
    """A rule that is safe to add, whatever the document means."""

    rule: Rule
    remark: str | None = None
    """What to know before adding the rule, as a sentence."""
    narrows: bool = True
    """If not, the rule only gives the conflict another way to be settled."""


class Offer(NamedTuple):
    """A rule that merges a conflict, but that is right only if what it assumes is true."""

    rule: Rule
    assumes: str


class _Trial(NamedTuple):
    tree: Node
    conflicts: list[Conflict]


class Adviser:
    def __init__(self, outcome: Outcome) -> None:
        self._effort = outcome.effort
        self._options = outcome.options
        # Many conflicts may share one container, which is then looked through only once.
        self._once = Memo()

    def suggest(self, conflict: Conflict) -> Suggestion | None:
        if conflict.check:
            is_stale = isinstance(conflict, FailedCheck) and conflict.breach.counter_mends
            return Suggestion(_rule_at(conflict.place, "counter")) if is_stale else None
        kind = _kind_that_suits(conflict)
        if kind is None or (kind == "members" and self._is_between_records(conflict)):
            return None
        try:
            return self._tried(_rule_at(conflict.place, kind), conflict)
        except OutOfEffortError:
            return None

    def offers(self, conflict: Conflict) -> list[Offer]:
        """The rules that would merge a conflict, each with what it assumes.

        A merge without a preset or rules makes no offers, so that its conflicts keep their form.
        """
        if not self._options.checks_only_warn:
            with suppress(OutOfEffortError):
                return [Offer(r, _ASSUMPTIONS[r.kind]) for r in self._rules_that_merge(conflict)]
        return []

    def _rules_that_merge(self, conflict: Conflict) -> Iterator[Rule]:
        place, held = conflict.place, shared_type(conflict.sides)
        if isinstance(conflict, ConflictOfEdits):
            if conflict.check == "order":
                yield _rule_at(place, "sequence", unordered=True)
            elif suggestion := self.suggest(conflict):
                yield suggestion.rule
            return
        if conflict.check and held is not Number:
            return
        if conflict.stretch and place.parent and place.siblings:
            left = self._once(self._left_if_unordered, place.parent, place.siblings)
            if left.isdisjoint((conflict.path, place.parent.path())):
                yield _rule_at(place.parent, "sequence", unordered=True)
            return
        if place.rules.has("atomic") or holds_unknown(conflict.base):
            return
        is_new_element = place.matched_by and conflict.base is ABSENT
        if held in _OFFERED and not is_new_element:
            rule = _rule_at(place, _OFFERED[held], unordered=held is list)
            if self._merges(rule, conflict):
                yield rule
        are_times = held is str and all(map(is_date_or_time, conflict.sides.values()))
        has_an_order = (are_times or held is Number) and not conflict.check
        if has_an_order and CHOOSING["max"](conflict.base, conflict.sides):
            yield _rule_at(place, "max")

    def _merges(self, rule: Rule, conflict: Conflict) -> bool:
        """Whether a trial of `rule` merges the conflict.

        The rule `members` may leave conflicts between containers further in. Those get offers of
        their own once it has been added.
        """
        return all(
            rule.kind == "members"
            and found.place is not conflict.place
            and all(isinstance(side, CONTAINERS) for side in found.sides.values())
            for found in self._try(rule, conflict).conflicts
        )

    def _left_if_unordered(self, array: Place, of: Matched) -> set[str]:
        sides: Sides = {name: list(side.values()) for name, side in of.sides.items()}
        whole = Conflict(array, list(of.base.values()), sides)
        trial = self._try(_rule_at(array, "sequence", unordered=True), whole)
        return {found.path for found in trial.conflicts}

    def explain(self, conflict: Conflict) -> str | None:
        """Why there is a conflict, where its values alone do not show that."""
        if conflict.check:
            return conflict.reason
        if conflict.is_obstacle:
            rule = f"The {conflict.rule.kind} rule" if conflict.rule else "A rule"
            return f"{rule} cannot apply: {conflict.reason}."
        if conflict.reason:
            return f"{conflict.reason[0].upper()}{conflict.reason[1:]}."
        siblings = conflict.place.siblings
        deleter = next((side for side, value in conflict.sides.items() if value is ABSENT), None)
        if deleter and siblings and not siblings.is_array:
            added = self._once(_added_by, deleter, siblings)
            if added and (name := added.get(identity(conflict.base))) is not None:
                old, new = quote(conflict.place.token), quote(name)
                return f"{quote(deleter)} may have renamed {old} to {new}, which lacks this edit."
        return None

    def may_be_log(self, conflict: Conflict) -> bool:
        """Whether no rule acts on an array at whose end every side only added elements."""
        base = conflict.base
        if conflict.rule or conflict.check or not isinstance(base, list):
            return False
        return all(isinstance(s, list) and s[: len(base)] == base for s in conflict.sides.values())

    def _tried(self, rule: Rule, conflict: Conflict) -> Suggestion | None:
        trial = self._try(rule, conflict)
        if any(found.place is conflict.place for found in trial.conflicts):
            return None
        if any(_spans_all_of(conflict, found) for found in trial.conflicts):
            was_empty = conflict.base in ([], ABSENT)
            return Suggestion(rule, _TAKES_BOTH, narrows=False) if was_empty else None
        # With a wildcard, keyed would also act on arrays that this trial has not seen.
        if rule.kind == "sequence" and not {"*", "**"} & set(conflict.place.pattern()):
            rule = self._as_keyed(rule, trial, conflict) or rule
        return Suggestion(rule, _UNITES if rule.kind == "members" else None)

    def _try(self, rule: Rule, conflict: Conflict) -> _Trial:
        self._effort.spend(costs.TRIAL_OF_ADVICE)
        engine = Engine(self._effort, self._options.whole_sequences)
        tree = engine.merge(conflict.base, conflict.sides, conflict.place, rule=rule)
        return _Trial(tree, engine.conflicts)

    def _as_keyed(self, sequence: Rule, expected: _Trial, conflict: Conflict) -> Rule | None:
        sides: Suited = conflict.sides
        if (ids := evident_ids([as_array(conflict.base), *sides.values()])) is None:
            return None
        keyed = Rule(sequence.path, "keyed", ids.member)
        trial = self._try(keyed, conflict)
        is_same = identical(value_of(trial.tree), value_of(expected.tree))
        disputes = [each.versions for each in trial.conflicts]
        return keyed if is_same and disputes == [e.versions for e in expected.conflicts] else None

    def _is_between_records(self, conflict: Conflict) -> bool:
        """Whether the conflicting objects look like records of a collection.

        They do if other objects beside them have at least half of one side's member names.
        """
        siblings = conflict.place.siblings
        if siblings is None:
            return False
        holders = self._once(_count_holders, siblings)
        objects = [side for side in conflict.sides.values() if isinstance(side, dict) and side]
        return any(2 * sum(holders[name] > 1 for name in side) >= len(side) for side in objects)


def as_json(rule: Rule) -> dict[str, Json]:
    """An advised rule as callers write it."""
    options: dict[str, Json] = {"key": rule.key, "unordered": rule.unordered}
    return {"path": rule.path, "merge": rule.kind, **{n: v for n, v in options.items() if v}}


def repeats_an_id(conflict: Conflict) -> bool:
    """Whether taking both would give two records one id, or a list one word twice.

    That choice is then never advised.
    """
    if conflict.check == "unique":
        return True
    runs: list[Any] = [side if conflict.stretch else [side] for side in conflict.sides.values()]
    elements = [element for run in runs for element in children(run)]
    ids = (element if isinstance(element, str) else id_of(element) for element in elements)
    return any(found and times > 1 for found, times in Counter(ids).items())


def _added_by(side: str, siblings: Matched) -> dict[Hashable, str]:
    """The names of the members that a side added, by their value."""
    members = siblings.version(side).items()
    return {identity(value): name for name, value in members if name not in siblings.base}


def _rule_at(place: Place, kind: Kind, unordered: bool = False) -> Rule:
    return Rule(pointers.join(place.pattern()), kind, unordered=unordered)


def _kind_that_suits(conflict: Conflict) -> Kind | None:
    # A rule added at the end would lose to one that acts here already.
    if conflict.rule or conflict.place.rules.merging_rule(conflict.sides):
        return None
    if conflict.place.matched_by and conflict.base is ABSENT:
        return None
    held = shared_type(conflict.sides)
    if held is str and "\n" not in str(conflict.base):
        return None
    return None if held not in _SAFE_KINDS or holds_unknown(conflict.base) else _SAFE_KINDS[held]


def _count_holders(siblings: Matched) -> Counter[str]:
    """For each name, how many of the siblings have such a member in some input."""
    held = {
        (key, name)
        for version in siblings.versions
        for key, sibling in version.items()
        if isinstance(sibling, dict)
        for name in sibling
    }
    return Counter(name for _, name in held)


def _spans_all_of(conflict: Conflict, found: Conflict) -> bool:
    base = [] if conflict.base is ABSENT else conflict.base
    return bool(found.stretch) and found.base == base and found.sides == conflict.sides
