"""The merge of any number of sides against their base, as a tree of decisions.

A value that one side changed is taken from that side. Where several changed it, a rule may match
its children or compute it; without a rule, objects match by name. Anything else is one value, and
a conflict unless the sides agree. The engine descends first and compares last, because comparing
at every level would be quadratic in depth.
"""

from collections import defaultdict
from collections.abc import Iterable

from agent_tools.core import costs
from agent_tools.core.ids import is_another_record
from agent_tools.core.limits import Effort, Memo, OutOfEffortError
from agent_tools.core.merge.conflicts import Conflict
from agent_tools.core.merge.hidden_counts import hides_a_count
from agent_tools.core.merge.order import keep_sorted, match_members
from agent_tools.core.merge.places import Place
from agent_tools.core.merge.rule import CannotApplyError, CollisionError, OrderCollisionError, Rule
from agent_tools.core.merge.rules import MERGING
from agent_tools.core.merge.settling import side_chosen_by_rule
from agent_tools.core.merge.tree import (
    Built,
    Key,
    Matched,
    Node,
    Sides,
    Stretch,
    Taken,
    changed_sides,
    shared_type,
    take_first,
    touched_sides,
)
from agent_tools.core.values import (
    ABSENT,
    CONTAINERS,
    SHORTCUTS,
    MaybeJson,
    Unknown,
    children,
    equal,
    fingerprint,
)

_WIDE = 8  # children; fewer are not worth a shortcut
_OUT_OF_EFFORT = "it would take too much work"
_HIDDEN_COUNT = (
    "the sides made the same change to a value that cannot be merged in parts, "
    "and a counter or append rule matches in it"
)


class Engine:
    def __init__(self, effort: Effort, whole_sequences: bool = False) -> None:
        """With `whole_sequences`, any conflict in a sequence is one of the whole array."""
        self.conflicts: list[Conflict] = []
        self.disputed_orders: list[Place] = []
        self.effort = effort
        self._whole_sequences = whole_sequences
        self._once = Memo()

    def merge(
        self,
        base: MaybeJson,
        sides: Sides,
        place: Place,
        shortcuts: int = SHORTCUTS,
        rule: Rule | None = None,
    ) -> Node:
        """Merges the versions of one value, and returns the decision as a node.

        If `rule` is given, it takes the place of the rule that would act here. `shortcuts` is the
        number of further levels at which children may be compared whole, to skip equal ones.
        """
        if isinstance(base, Unknown) or not self._is_one_thing(base, sides, place):
            return self._whole(base, sides, place)
        rule = rule or place.rules.merging_rule(sides, base)
        if rule is None:
            return self._without_rule(base, sides, place, shortcuts)
        return self._by_rule(rule, base, sides, place, shortcuts)

    def _is_one_thing(self, base: MaybeJson, sides: Sides, place: Place) -> bool:
        """Whether the versions are evidently of one thing, so that their parts may be mixed."""
        if base is ABSENT and place.matched_by:
            return False  # two new elements share nothing but their id
        if not (place.siblings and place.rules.has("moves")):
            return True
        if base is ABSENT and shared_type(sides) is list:
            # A new list may be a renamed one, and the sides may have renamed different lists.
            return not self._once(_differ_in_removals, place.siblings)
        return not any(is_another_record(base, s) or _wraps(s, base) for s in sides.values())

    def _without_rule(self, base: MaybeJson, sides: Sides, place: Place, shortcuts: int) -> Node:
        if not isinstance(base, dict):
            return self._whole(base, sides, place)
        # An object that holds no other object is cheap to compare, because without rules the merge
        # descends no further than its members.
        if dict not in map(type, base.values()) and not place.rules:
            sides = touched_sides(base, sides)
            if len(sides) < 2:
                return take_first(base, sides)
        matched = match_members(base, sides)
        if matched is None:
            return self._whole(base, sides, place)
        if place.rules.has("sorted"):
            keep_sorted(matched)
        return self._children(matched, place, shortcuts, None)

    def _by_rule(
        self, rule: Rule, base: MaybeJson, sides: Sides, place: Place, shortcuts: int
    ) -> Node:
        row = MERGING[rule.kind]
        acting = row.sides(base, sides)
        if row.apply is None or len(acting) < 2:
            return self._whole(base, sides, place, rule)
        found_before = len(self.conflicts)
        try:
            merged = row.apply(rule, base, acting, self.effort)
            if not isinstance(merged, Matched):
                return merged
            built = self._children(merged, place, shortcuts, rule)
            if rule.kind in ("sequence", "ordered") and merged.is_array:
                self._check_reportable(self.conflicts[found_before:], merged)
            return built
        except (CollisionError, CannotApplyError, OutOfEffortError) as error:
            del self.conflicts[found_before:]
            return self._whole(base, sides, place, rule, error)

    def _children(self, matched: Matched, place: Place, shortcuts: int, rule: Rule | None) -> Node:
        self.effort.charge(costs.BUILT)
        if matched.disputed:
            self.disputed_orders.append(place)
        compare_whole = shortcuts > 0 and len(matched.base) >= _WIDE
        edits = _find_edits(matched, compare_whole)
        built = Built(matched, {})
        if compare_whole:
            shortcuts -= 1
        contested = []
        for key in matched.keys:
            sides = edits.get(key)
            if sides and len(sides) == 1:
                built.decided[key] = Taken(*sides.popitem())
            elif sides or isinstance(key, Stretch):
                contested.append(key)

        for key in _in_neutral_order(contested, matched):
            child = place.enter(matched, key, rule)
            if isinstance(key, Stretch):
                built.decided[key] = self._stretch(key, matched, child, rule)
            else:
                base = matched.base.get(key, ABSENT)
                built.decided[key] = self.merge(base, edits[key], child, shortcuts)
        return built

    def _whole(
        self,
        base: MaybeJson,
        sides: Sides,
        place: Place,
        rule: Rule | None = None,
        failure: Exception | None = None,
    ) -> Node:
        """Merge a value as one piece, perhaps after `rule` failed on it."""
        # Where the order of members is the meaning, objects that are equal may still differ.
        order_collides = isinstance(failure, OrderCollisionError)
        changed = (touched_sides if order_collides else changed_sides)(base, sides)
        if not changed:
            return self._equal_values(base, touched_sides(base, sides), place)
        (name, value), *others = changed.items()
        if not others:
            return Taken(name, value)
        agree = not order_collides and all(equal(value, other) for _, other in others)
        if agree and not (rule and MERGING[rule.kind].counts):
            if not _hides_a_count(base, changed, place):
                return Taken(name, value)
            rule, failure = None, CannotApplyError(_HIDDEN_COUNT)
        reason = _OUT_OF_EFFORT if isinstance(failure, OutOfEffortError) else str(failure or "")
        is_obstacle = isinstance(failure, CannotApplyError | OutOfEffortError)
        return self._conflict(Conflict(place, base, changed, rule, reason or None, is_obstacle))

    def _equal_values(self, base: MaybeJson, sides: Sides, place: Place) -> Node:
        """Merges the member order and number spelling of values that are all equal."""
        if len(sides) < 2:
            return take_first(base, sides)
        matched = match_members(base, sides)
        # Past the allowance of work, an array stays as the first side wrote it.
        if isinstance(base, list) and self.effort.affords(costs.EQUAL_ARRAYS):
            arrays = {name: dict(enumerate(children(side))) for name, side in sides.items()}
            matched = Matched(dict(enumerate(base)), arrays, range(len(base)), is_array=True)
        if matched is None:
            return take_first(base, sides)
        if matched.disputed:
            self.disputed_orders.append(place)
        built = Built(matched, {})
        for key, child in matched.base.items():
            versions = {name: side[key] for name, side in matched.sides.items()}
            if isinstance(child, CONTAINERS):
                built.decided[key] = self._equal_values(child, versions, place.enter(matched, key))
            elif respelled := touched_sides(child, versions):
                built.decided[key] = take_first(child, respelled)
        return built

    def _stretch(self, stretch: Stretch, matched: Matched, place: Place, rule: Rule | None) -> Node:
        versions = {
            source: [matched.version(source)[key] for key in keys]
            for source, keys in stretch.keys.items()
        }
        sides = {name: version for name, version in versions.items() if name is not None}
        return self._conflict(Conflict(place, versions[None], sides, rule))

    def _conflict(self, conflict: Conflict) -> Conflict:
        # A conflict is reported even if the allowance of work is spent.
        self.effort.charge(costs.CONFLICT)
        self.conflicts.append(conflict)
        return conflict

    def _check_reportable(self, conflicts: list[Conflict], sequence: Matched) -> None:
        for conflict in conflicts:
            place = conflict.place
            # A new element has no index in base, and so no path.
            if place.siblings is sequence and conflict.base is ABSENT:
                raise CannotApplyError(conflict.reason or "the sides added one element differently")
            if self._whole_sequences and side_chosen_by_rule(conflict) is None:
                raise CannotApplyError("the sides' edits of its elements collide")


def _differ_in_removals(members: Matched) -> bool:
    return len({frozenset(members.base.keys() - side) for side in members.sides.values()}) > 1


def _wraps(new: MaybeJson, old: MaybeJson) -> bool:
    """Whether `new` wraps `old`: it holds `old` in a new member, or in a list in a new member."""
    if not (isinstance(new, dict) and isinstance(old, dict)):
        return False
    if new.keys() <= old.keys() or old.items() <= new.items():
        return False
    added = [value for name, value in new.items() if name not in old]
    added += [element for value in added if isinstance(value, list) for element in value]
    return any(isinstance(value, dict) and old.items() <= value.items() for value in added)


def _hides_a_count(base: MaybeJson, agreeing: Sides, place: Place) -> bool:
    value = next(iter(agreeing.values()))
    array, siblings = place.parent, place.siblings
    is_new_element = base is ABSENT and place.matched_by and place.matched_by.kind != "keyed"
    if not (is_new_element and array and siblings and array.rules.counts):
        return hides_a_count(base, value, place.rules)
    # What looks new to a sequence may be an element that the sides edited where it stands.
    indices = {str(siblings.index(place.key, side)) for side in agreeing}
    return any(hides_a_count(Unknown(), value, array.rules.enter(index)) for index in indices)


def _find_edits(matched: Matched, compare_whole: bool) -> dict[Key, dict[str, MaybeJson]]:
    """For each child, the versions of the sides that may have touched it.

    Unless children are compared whole, that is true of any child that is a container.
    """
    before = matched.base
    if compare_whole:
        before = {key: fingerprint(child) for key, child in before.items()}
    kept = [key for key in matched.keys if key in before]
    edits: defaultdict[Key, dict[str, MaybeJson]] = defaultdict(dict)
    for name, side in matched.sides.items():
        for key, child in side.items():
            if compare_whole:
                is_touched = fingerprint(child) != before.get(key)
            else:
                is_touched = isinstance(child, CONTAINERS) or child != before.get(key, ABSENT)
            if is_touched:
                edits[key][name] = child
        for key in kept:
            if key not in side:
                edits[key][name] = ABSENT
    return edits


def _in_neutral_order(keys: list[Key], matched: Matched) -> Iterable[Key]:
    """The order of conflicts, which favours no side: as in base, and then new children by name."""
    if len(keys) < 2:
        return keys
    indices = {key: index for index, key in enumerate(matched.base)}

    def rank(key: Key) -> tuple[int, int, str]:
        if isinstance(key, Stretch):
            return key.indices[None].start, len(key.indices[None]), ""
        if key in indices:
            return indices[key], 1, ""
        # A new member goes by its name, and a new element by its identity on every side.
        return len(indices), 1, repr(key) if matched.is_array else str(key)

    return sorted(keys, key=rank)
