"""What to do about a conflict. A model follows advice blindly, so each piece is tried first."""

from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from agent_tools.core import costs, pointers
from agent_tools.core.ids import evident_ids
from agent_tools.core.limits import OutOfEffortError
from agent_tools.core.merge.conflicts import Conflict, DisputedMove
from agent_tools.core.merge.engine import Engine
from agent_tools.core.merge.entry import Outcome
from agent_tools.core.merge.rule import Kind, Rule, as_arrays
from agent_tools.core.merge.tree import Matched, Node, value_of
from agent_tools.core.phrases import quote
from agent_tools.core.values import ABSENT, MaybeJson, holds_unknown, identical, identity

# Set, append and counter are missing, since only the caller can know that one of them is right.
_SAFE_KINDS: dict[type, Kind] = {list: "sequence", dict: "members", str: "text"}
_UNITES = "That unites two values into one, so it is wrong if they are different things."
_TAKES_BOTH = "The conflict is then a stretch, for which you can take both."


class Suggestion(NamedTuple):
    rule: Rule
    remark: str | None = None
    """What to know before adding it, as a sentence."""
    narrows: bool = True
    """If not, it only gives the conflict another way to be settled."""


class Rename(NamedTuple):
    side: str
    name: str


class _Trial(NamedTuple):
    tree: Node
    conflicts: list[Conflict]


class Adviser:
    def __init__(self, outcome: Outcome, whole_sequences: bool = False) -> None:
        self._effort = outcome.effort
        self._never_united = outcome.never_united
        self._whole_sequences = whole_sequences
        self._added: dict[tuple[Matched, str], dict[Hashable, str]] = {}
        self._holders: dict[Matched, Counter[str]] = {}

    def suggest(self, conflict: Conflict) -> Suggestion | None:
        kind = _kind_that_suits(conflict)
        if kind is None or (kind == "members" and self._is_between_records(conflict)):
            return None
        try:
            return self._tried(Rule(pointers.join(conflict.place.pattern()), kind), conflict)
        except OutOfEffortError:
            return None

    def find_rename(self, conflict: Conflict) -> Rename | None:
        """Where a side that deleted the member added an equal one."""
        siblings = conflict.place.siblings
        if siblings is None or siblings.is_array:
            return None
        for side, value in conflict.sides.items():
            if value is ABSENT and (added := self._added_by(side, siblings)):
                name = added.get(identity(conflict.base))
                return None if name is None else Rename(side, name)
        return None

    def explain(self, conflict: Conflict) -> str | None:
        """Why there is a conflict, where its values alone do not show that."""
        if isinstance(conflict, DisputedMove):
            return f"{conflict.reason}. If that was no move, take both."
        if conflict.is_obstacle:
            rule = f"The {conflict.rule.kind} rule" if conflict.rule else "A rule"
            return f"{rule} cannot apply: {conflict.reason}."
        if conflict.reason:
            return f"{conflict.reason[0].upper()}{conflict.reason[1:]}."
        if rename := self.find_rename(conflict):
            old, new = quote(conflict.place.token), quote(rename.name)
            return f"{quote(rename.side)} may have renamed {old} to {new}, which lacks this edit."
        return None

    def may_be_log(self, conflict: Conflict) -> bool:
        """Whether no rule acts on an array at whose end every side only added elements."""
        base = conflict.base
        if conflict.rule or not isinstance(base, list):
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
        self._effort.spend(costs.TRIAL_OF_ADVICE.of())
        engine = Engine(self._effort, self._whole_sequences)
        engine.never_united = self._never_united
        tree = engine.merge(conflict.base, conflict.sides, conflict.place, rule=rule)
        return _Trial(tree, engine.conflicts)

    def _as_keyed(self, sequence: Rule, expected: _Trial, conflict: Conflict) -> Rule | None:
        base, sides = as_arrays(conflict.base, conflict.sides)
        if (ids := evident_ids([base, *sides.values()])) is None:
            return None
        keyed = Rule(sequence.path, "keyed", ids.member)
        trial = self._try(keyed, conflict)
        is_same = identical(value_of(trial.tree), value_of(expected.tree))
        return keyed if is_same and _disputes(trial) == _disputes(expected) else None

    def _is_between_records(self, conflict: Conflict) -> bool:
        """Whether sibling objects also have at least half of the member names of some side."""
        siblings = conflict.place.siblings
        if siblings is None:
            return False
        if siblings not in self._holders:
            self._holders[siblings] = _count_holders(siblings)
        holders = self._holders[siblings]
        objects = [side for side in conflict.sides.values() if isinstance(side, dict) and side]
        return any(2 * sum(holders[name] > 1 for name in side) >= len(side) for side in objects)

    def _added_by(self, side: str, siblings: Matched) -> dict[Hashable, str]:
        """The names of the members that a side added, by their value."""
        if (siblings, side) not in self._added:
            members = siblings.version(side).items()
            added = {identity(value): name for name, value in members if name not in siblings.base}
            self._added[siblings, side] = added
        return self._added[siblings, side]


def _kind_that_suits(conflict: Conflict) -> Kind | None:
    # A rule added at the end would lose to one that acts here already.
    if conflict.rule or conflict.place.rules.merging_rule(conflict.sides):
        return None
    if conflict.place.matched_by and conflict.base is ABSENT:
        return None
    (held, *others) = {type(side) for side in conflict.sides.values()}
    if others or (held is str and "\n" not in str(conflict.base)):
        return None
    kind = _SAFE_KINDS.get(held)
    return None if kind is None or holds_unknown(conflict.base) else kind


def _count_holders(siblings: Matched) -> Counter[str]:
    """For each name, how many of the siblings have such a member in some input."""
    held = {
        (key, name)
        for version in (siblings.base, *siblings.sides.values())
        for key, sibling in version.items()
        if isinstance(sibling, dict)
        for name in sibling
    }
    return Counter(name for _, name in held)


def _spans_all_of(conflict: Conflict, found: Conflict) -> bool:
    base = [] if conflict.base is ABSENT else conflict.base
    return bool(found.stretch) and found.base == base and found.sides == conflict.sides


def _disputes(trial: _Trial) -> list[list[MaybeJson]]:
    return [[conflict.base, *conflict.sides.values()] for conflict in trial.conflicts]
