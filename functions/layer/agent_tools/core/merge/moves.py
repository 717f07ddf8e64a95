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
from typing import Any, NamedTuple, TypeAlias

from agent_tools.core import costs
from agent_tools.core.ids import FIXED_IDS, USUAL_IDS, id_of, naming_members
from agent_tools.core.limits import MAX_DEPTH, Effort
from agent_tools.core.merge.checks.scopes import Breach
from agent_tools.core.merge.conflicts import Conflict, DisputedMove
from agent_tools.core.merge.draft import Draft, Part
from agent_tools.core.merge.tree import Built, Node, Path, Source, Stretch, Taken
from agent_tools.core.phrases import clip, quote
from agent_tools.core.values import (
    ABSENT,
    CONTAINERS,
    MaybeJson,
    depth,
    equal,
    fingerprint,
    identical,
)

Label: TypeAlias = tuple[Hashable, ...]
"""What a value is known by wherever it stands: its id, its content, or its name as a member."""

_MEMBER, _RENAMED = object(), object()


class _Sighting(NamedTuple):
    """A value in one input, at a path below an edit."""

    edit: Part
    path: Path
    value: Any

    def part(self, source: Source) -> Part:
        return self.edit.follow(self.path, lambda part: part.keys_in(source))[0]


class Move(NamedTuple):
    value: Any
    """The value as base has it."""
    label: Label
    origin: Part
    targets: dict[str, Part]
    """Where each side that moved the value put it."""
    deleted_by: list[str]

    @property
    def parts(self) -> list[Part]:
        return list(dict.fromkeys([self.origin, *self.targets.values()]))

    @property
    def is_disputed(self) -> bool:
        return bool(self.deleted_by) or len(self.parts) > 2

    def route(self) -> str:
        """For a message: where the value went on its first mover's side."""
        side, target = next(iter(self.targets.items()))
        return f"from {_pointer(self.origin, None)} to {_pointer(target, side)}"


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
    """Every move of every side. A value that moved within a moved value is not listed."""
    went: defaultdict[Label, dict[str, list[_Sighting]]] = defaultdict(dict)
    came: defaultdict[Label, dict[str, list[_Sighting]]] = defaultdict(dict)
    for edit in draft.edits:
        before = _sightings(edit, None, effort)
        for side, version in edit.versions.items():
            if side is not None and version != edit.versions[None]:
                after = _sightings(edit, side, effort)
                for table, here, there in ((went, before, after), (came, after, before)):
                    for label in here:
                        if label not in there:
                            table[label].setdefault(side, []).extend(here[label])

    moves: dict[tuple[Part, Path], Move] = {}
    for label, takers in went.items():
        origin, *others = (each for sightings in takers.values() for each in sightings)
        if any(other is not origin for other in others):
            continue
        for side, arrivals in came.get(label, {}).items():
            target = next((each for each in arrivals if _is_alike(origin, each, label)), None)
            outer = (moves.get((origin.edit, origin.path[:n])) for n in range(len(origin.path)))
            if target and side in takers and not any(m and side in m.targets for m in outer):
                found = Move(origin.value, label, origin.part(None), {}, list(takers))
                move = moves.setdefault(origin[:2], found)
                if side in move.deleted_by:
                    move.deleted_by.remove(side)
                    move.targets[side] = target.part(side)
    return list(moves.values())


def _sightings(edit: Part, source: Source, effort: Effort) -> dict[Label, list[_Sighting]]:
    """By label, what one input has at an edit and anywhere inside it, from the outside in."""
    value, step = edit.versions[source], edit.place.key
    found = defaultdict(list)
    is_element = edit.place.matched_by is not None
    labels = []
    if edit.parent and not isinstance(step, Stretch):
        labels = _labels(0 if is_element else step, value)
        # A member that came or went whole may have been renamed, or moved under its name.
        came_or_went = any(version is ABSENT for version in edit.versions.values())
        if came_or_went and not is_element and value and isinstance(value, str | dict | list):
            content = fingerprint(value)
            labels += (_RENAMED, edit.parent, content), (_MEMBER, step, content)
    whole = _Sighting(edit, (), value)
    for label in labels:
        found[label].append(whole)
    for path, child in () if edit.is_sealed else _descendants(value, effort):
        sighting = _Sighting(edit, path, child)
        for label in _labels(path[-1], child):
            found[label].append(sighting)
    return found


def _descendants(value: MaybeJson, effort: Effort) -> list[tuple[Path, Any]]:
    found: list[tuple[Path, Any]] = [((), value)]
    for path, each in found:
        if isinstance(each, CONTAINERS):
            effort.spend(costs.SIGHTING.of(len(each) * (1 + len(path) // 16)))
            children = each.items() if isinstance(each, dict) else enumerate(each)
            found += (((*path, step), child) for step, child in children)
    return found[1:]


def _labels(step: str | int, value: Any) -> list[Label]:
    """Equal numbers, booleans, nulls, empty values and lines of text say nothing, so have none."""
    known_id = id_of(value)
    if isinstance(step, str):
        ids: list[Label] = [known_id] if known_id and known_id[0] in FIXED_IDS else []
        return [*ids, (_MEMBER, step)] if value and isinstance(value, CONTAINERS) else []
    if known_id:
        return [known_id]
    if members := naming_members(value):
        return [(member, value[member]) for member in members]
    if isinstance(value, str):
        return [] if value.endswith("\n") else [(None, value)]
    is_record = isinstance(value, dict) or (isinstance(value, list) and str in map(type, value))
    return [(None, hash(fingerprint(value)))] if value and is_record else []


def _is_alike(old: _Sighting, new: _Sighting, label: Label) -> bool:
    """Whether values with one label are one thing. A user and an order can share an id."""
    if equal(old.value, new.value):
        return True
    if not (isinstance(old.value, dict) and isinstance(new.value, dict)):
        return False
    if not old.value.keys() <= new.value.keys() or old.edit.parent is new.edit.parent:
        return False
    edited = sum(value != new.value[name] for name, value in old.value.items())
    return label[0] is _MEMBER or label[0] in USUAL_IDS or edited <= 1


def follow(move: Move, draft: Draft) -> bool:
    """Carries an edit to its record's new array, if the record evidently went there."""
    if len(move.parts) != 2 or move.deleted_by or move.label[0] not in USUAL_IDS:
        return False
    origin, target = move.parts
    conflict = origin.node
    if not (isinstance(conflict, Conflict) and isinstance(target.node, Taken)):
        return False
    if not all(part.place.matched_by and part.place.rules.has("moves") for part in move.parts):
        return False
    edits = {side: value for side, value in conflict.sides.items() if side not in move.targets}
    went_unchanged = all(identical(move.value, target.versions[side]) for side in move.targets)
    if len(edits) != 1 or not went_unchanged or conflict.base is not move.value:
        return False
    ((editor, edited),) = edits.items()
    if len(target.place.steps()) + depth(edited) > MAX_DEPTH:
        return False

    paths = {s: (target if s in move.targets else origin).place.path_in(s) for s in origin.versions}
    for part, node in ((origin, Taken(None, ABSENT)), (target, Taken(editor, edited))):
        part.node, part.built = node, None
        draft.replaced[part] = node
        assert part.place.siblings
        part.place.siblings.note_move(part.place.key, paths)
    return True


def is_doubtful(move: Move) -> bool:
    """Whether the sides dispute a move, or a conflict lies at one of its ends."""
    is_touched = move.is_disputed or any(isinstance(part.node, Conflict) for part in move.parts)
    return is_touched and all(part.is_checked and not part.is_sealed for part in move.parts)


def tie(moves: Sequence[Move], draft: Draft) -> list[Conflict]:
    """Lets one conflict decide all the places of each move. Returns the new, disputed moves."""
    disputes: list[Conflict] = []
    deciding: dict[Part, Conflict] = {}
    for move in moves:
        found = {part: _conflict_around(part, deciding) for part in move.parts}
        conflict = next(filter(None, found.values()), None)
        mover = quote(next(iter(move.targets)))
        if conflict:
            if not conflict.reason:
                conflict.reason = f"{mover} may have moved a value {move.route()}"
            if move.label[0] is _RENAMED and not isinstance(move.value, list):
                continue  # an equal value under another name may well be another thing
        else:
            conflict = _dispute(move)
            disputes.append(conflict)
        free = [part for part, around in found.items() if not around]
        conflict.edits = [*conflict.edits, *draft.reopen(free)]
        deciding |= dict.fromkeys(free, conflict)
    return disputes


def _conflict_around(part: Part, deciding: dict[Part, Conflict]) -> Conflict | None:
    if isinstance(part.node, Conflict):
        return part.node
    return next((deciding[each] for each in part.lineage() if each in deciding), None)


def _dispute(move: Move) -> Conflict:
    places = [f"{quote(s)} moved it to {_pointer(part, s)}" for s, part in move.targets.items()]
    places += [f"{quote(side)} deleted it" for side in move.deleted_by]
    reason = f"The sides disagree on where {_pointer(move.origin, None)} belongs"
    shown: dict[Source, Part] = {
        source: move.targets.get(source or "", move.origin)
        for source in move.origin.versions
        if source is None or source in move.targets or source in move.deleted_by
    }
    return DisputedMove(move.origin.place, shown, "once", f"{reason}: {', and '.join(places[:3])}.")


def miscounted(
    moves: Sequence[Move], result: MaybeJson, sides: Sequence[MaybeJson]
) -> Iterator[Breach]:
    """The check `once` on a finished result: these values stand as often as on some side."""
    wanted = {m.label: m for m in moves if m.label[0] not in (_MEMBER, _RENAMED)}
    counts = [
        Counter(
            label
            for path, value in _descendants(document, Effort())
            for label in _labels(path[-1], value)
            if label in wanted
        )
        for document in ((result, *sides) if wanted else ())
    ]
    for label, move in wanted.items():
        now, *were = (each[label] for each in counts)
        if not min(were) <= now <= max(were):
            stands = "stands twice" if now > max(were) else "is lost"
            hint = f"The value that a side moved {move.route()} {stands}."
            yield Breach("once", move.origin.place.path_in(None), hint, label)


def _pointer(part: Part, source: Source) -> str:
    return clip(part.place.pointer(source), 120)
