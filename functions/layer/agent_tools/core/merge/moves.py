"""Moves: values that a side took from one place and put in another.

The engine sees a move as a removal and an addition. Here a value counts as moved when it leaves
exactly one place, and the same side puts it in another. Three things follow from that:

1. **An edit follows an id.** Under the rule `moves`, if a record with an id went unchanged to
   another array while another side edited it, the edited record stands in the new array.
2. **Sides that took a value to different places are in dispute,** as are one that moved it and one
   that deleted it. This is the check `once`.
3. **A conflict at one end of a move also decides the other end.** Otherwise taking a side could
   leave the value in both places, or in neither.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from agent_tools.core import costs
from agent_tools.core.ids import FIXED_IDS, USUAL_IDS, id_of, naming_members
from agent_tools.core.limits import MAX_DEPTH, Effort
from agent_tools.core.merge.checks.scopes import Breach, name_path
from agent_tools.core.merge.conflicts import Conflict, DisputedMove
from agent_tools.core.merge.draft import Draft, Part, connected
from agent_tools.core.merge.tree import Built, Node, Path, Source, Taken, value_of
from agent_tools.core.phrases import quote
from agent_tools.core.values import ABSENT, CONTAINERS, MaybeJson, depth, fingerprint, identical

_Label: TypeAlias = tuple[Hashable, Hashable]
"""What a value is known by wherever it stands, such as the member `id` and the number under it."""

_MEMBER_NAME = object()
"""The first half of the label of a value that is known by its name as a member."""


class _Sighting(NamedTuple):
    """A value that one input has at an edit, or at a path inside that."""

    source: Source
    edit: Part
    path: Path
    value: Any

    @property
    def inner_path(self) -> Path:
        """The path inside the edit. For a stretch, it omits the index into the stretch's list."""
        return self.path[self.edit.place.is_stretch :]

    def __str__(self) -> str:
        return name_path((*self.edit.place.path_in(self.source), *self.inner_path))


class Move(NamedTuple):
    label: _Label
    origin: _Sighting
    targets: dict[str, _Sighting]
    """Where each side that moved the value put it."""
    takers: list[str]
    """The sides that moved or deleted it."""

    @property
    def edits(self) -> list[Part]:
        return list(dict.fromkeys(end.edit for end in (self.origin, *self.targets.values())))

    @property
    def is_disputed(self) -> bool:
        """Whether the sides disagree on where the value belongs.

        A move within one array is never disputed here, since matching has dealt with it.
        """
        origin, *targets = self.edits
        stays = origin.place.matched_by and all(each.parent is origin.parent for each in targets)
        return not stays and (len(targets) > 1 or len(self.targets) < len(self.takers))

    @property
    def is_checked(self) -> bool:
        return not any(at.place.rules.has("unchecked") for e in self.edits for at in e.lineage())

    @property
    def is_rename(self) -> bool:
        return isinstance(self.label[0], Part)

    def route(self) -> str:
        return f"from {self.origin} to {next(iter(self.targets.values()))}"


def may_be_disputed(node: Node) -> bool:
    """A quick test that spares most merges the search: did two sides change one child alike?"""
    if not isinstance(node, Built):
        return False
    base, sides = node.matched.base, node.matched.sides.values()
    return not base.keys() <= set(node.matched.keys) or any(
        may_be_disputed(child)
        if isinstance(child, Built)
        else key in base and sum(side.get(key, ABSENT) != base[key] for side in sides) > 1
        for key, child in node.decided.items()
    )


def find_moves(draft: Draft, effort: Effort) -> list[Move]:
    went: defaultdict[_Label, list[tuple[str, _Sighting]]] = defaultdict(list)
    came: defaultdict[tuple[_Label, str], list[_Sighting]] = defaultdict(list)
    for edit in draft.edits:
        before = _sightings(edit, None, effort)
        for side, version in edit.versions.items():
            if side is not None and version != edit.versions[None]:
                after = _sightings(edit, side, effort)
                for label, sighting in before.items():
                    # A member that a side edited has lost its content, but was not renamed.
                    if label not in after and (version is ABSENT or label[0] is not edit.parent):
                        went[label].append((side, sighting))
                for label in after.keys() - before.keys():
                    came[label, side].append(after[label])

    census = cache(lambda: _census(draft.root.versions[None], effort))

    def is_evident(label: _Label, old: _Sighting, new: _Sighting) -> bool:
        """Whether two values with one label are one thing.

        An id says so, and so does a whole value that stayed equal. Anything less, such as a tag
        inside a larger value or a name whose value changed, must stand only once in base.
        """
        if not _is_alike(label, old.value, new.value):
            return False
        is_whole = old.value == new.value and not (old.inner_path or new.inner_path)
        is_a_field = old.path and label[0] is _MEMBER_NAME and isinstance(old.value, str)
        return is_whole or label[0] in FIXED_IDS or (not is_a_field and census()[label] == 1)

    moves: dict[int, Move] = {}  # a value may have several labels, so these are by its sighting
    for label, departures in went.items():
        origin, takers = departures[0][1], [side for side, _ in departures]
        for side in takers if all(each is origin for _, each in departures) else ():
            arrivals = (new for new in came[label, side] if is_evident(label, origin, new))
            if target := next(arrivals, None):
                move = moves.setdefault(id(origin), Move(label, origin, {}, takers))
                move.targets.setdefault(side, target)
    return list(moves.values())


def _census(document: MaybeJson, effort: Effort) -> Counter[_Label]:
    found = _descendants(document, effort)
    return Counter(label for path, value in found for label in _labels(path[-1], value))


def _sightings(edit: Part, source: Source, effort: Effort) -> dict[_Label, _Sighting]:
    """The values that one input has at an edit and inside it, by their labels.

    If several values have one label, the outermost of them keeps it.
    """
    place, value = edit.place, edit.versions[source]
    labels = [] if place.is_stretch else _labels(0 if place.matched_by else place.token, value)
    if edit.came_or_went and labels and not place.matched_by:
        labels.append((edit.parent, fingerprint(value)))  # it may have been renamed in its object
    found = dict.fromkeys(labels, _Sighting(source, edit, (), value))
    for path, child in () if edit.is_sealed else _descendants(value, effort):
        sighting = _Sighting(source, edit, path, child)
        for label in _labels(path[-1], child):
            found.setdefault(label, sighting)
    return found


def _descendants(value: MaybeJson, effort: Effort) -> list[tuple[Path, Any]]:
    found: list[tuple[Path, Any]] = [((), value)]
    for path, each in found:
        if isinstance(each, CONTAINERS):
            effort.spend(costs.SIGHTING * len(each) * (1 + len(path) // 16))
            children = each.items() if isinstance(each, dict) else enumerate(each)
            found += (((*path, step), child) for step, child in children if _may_move(child))
    return found[1:]


def _may_move(value: Any) -> bool:
    return bool(value) and isinstance(value, str | dict | list)


def _labels(step: str | int, value: Any) -> list[_Label]:
    """The labels by which a value can be recognised in another place.

    Numbers, booleans, nulls, empty values and lines of text have none, since two of those are often
    equal by chance.
    """
    own_id = id_of(value)
    if isinstance(step, str):
        ids: list[_Label] = [own_id] if own_id and own_id[0] in FIXED_IDS else []
        return [*ids, (_MEMBER_NAME, step)] if _may_move(value) else []
    if members := naming_members(value):
        return [own_id] if own_id else [(member, value[member]) for member in members]
    is_word = isinstance(value, str) and not value.endswith("\n")
    is_record = isinstance(value, dict) or (isinstance(value, list) and str in map(type, value))
    return [(None, hash(fingerprint(value)))] if value and (is_word or is_record) else []


def _is_alike(label: _Label, was: Any, now: Any) -> bool:
    """Whether a value may be an edit of another. A user and an order can share a number as id."""
    if not (isinstance(was, dict) and isinstance(now, dict)):
        return type(was) is type(now)
    shared = was.keys() & now.keys() - {label[0]}
    if label[0] in (_MEMBER_NAME, *USUAL_IDS):
        return bool(shared) or min(len(was), len(now)) == 1 or isinstance(label[1], str)
    return sum(was[name] != now[name] for name in shared) <= 1


def follow(move: Move, draft: Draft) -> Conflict | None:
    """Carries an edit to its record's new array. Returns the conflict that this removes, if so."""
    origin, conflict = move.origin.edit, move.origin.edit.node
    if not isinstance(conflict, Conflict) or move.origin.path or move.label[0] not in USUAL_IDS:
        return None
    arrival = next(iter(move.targets.values()))
    # The record may stand inside something new, all of whose elements are the mover's.
    target, is_exact = arrival.edit.follow(arrival.path, lambda new: new.built.matched.keys)
    editors = conflict.sides.keys() - move.takers
    went_unchanged = all(identical(conflict.base, target.versions[side]) for side in move.takers)
    is_allowed = all(
        end.place.matched_by and end.place.rules.has("moves") for end in (origin, target)
    )
    if not (is_exact and went_unchanged and is_allowed) or len(editors) != 1:
        return None
    edited = Taken(editor := editors.pop(), conflict.sides[editor])
    is_too_deep = len(target.place.steps()) + depth(edited.value) > MAX_DEPTH
    if is_too_deep or not isinstance(target.node, Taken):
        return None
    paths = {s: (target if s in move.takers else origin).place.path_in(s) for s in origin.versions}
    draft.decide(origin, Taken(None, ABSENT), paths)
    draft.decide(target, edited, paths)
    return conflict


def tie(moves: Sequence[Move], draft: Draft) -> list[Conflict]:
    """Lets one conflict decide every edit in a group of moves that share edits.

    It returns the new conflicts, which are the disputed moves.
    """
    disputes: list[Conflict] = []
    groups = connected(move.edits for move in moves)
    # The most telling move of a group comes first. An equal value under another name may well be
    # another thing, so such a move alone gives only a hint.
    for move in sorted(moves, key=lambda move: (not move.is_disputed, move.is_rename)):
        group = groups[move.origin.edit]
        conflict = next((part.node for part in group if isinstance(part.node, Conflict)), None)
        if conflict:
            mover = quote(next(iter(move.targets)))
            conflict.reason = conflict.reason or f"{mover} may have moved a value {move.route()}"
        elif group and move.is_disputed:
            disputes.append(conflict := _dispute(move))
        if conflict and (move.is_disputed or not move.is_rename):
            conflict.edits = draft.reopen(p for p in group if not isinstance(p.node, Conflict))
        group.clear()
    return disputes


def _dispute(move: Move) -> Conflict:
    ends = {side: move.targets.get(side, move.origin) for side in move.takers}
    said = ", and ".join(
        f"{quote(side)} {'deleted it' if end is move.origin else f'moved it to {end}'}"
        for side, end in list(ends.items())[:3]
    )
    shown: dict[Source, Part] = {None: move.origin.edit} | {s: end.edit for s, end in ends.items()}
    reason = f"The sides disagree on where {move.origin} belongs: {said}."
    return DisputedMove(move.origin.edit.place, shown, "once", reason)


def miscounted(moves: Sequence[Move], result: Node, sides: Sequence[MaybeJson]) -> Iterator[Breach]:
    """The check `once` on a finished result: each moved element stands as often as on some side."""
    counts = [_census(each, Effort()) for each in ((value_of(result), *sides) if moves else ())]
    for move in moves:
        now, *were = (each[move.label] for each in counts)
        if move.label[0] is not _MEMBER_NAME and not min(were) <= now <= max(were):
            hint = f"The value that moved {move.route()} {'stands twice' if now else 'is lost'}."
            yield Breach("once", move.origin.edit.place.path_in(None), hint, move.label)
