"""Alignment: which element of a side is which element of base.

Elements pair in two rounds. `align` pairs those that have the same name. `pair_edited` then
looks among the rest for containers that a side edited.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import Any, TypeAlias

from agent_tools.core import costs
from agent_tools.core.ids import FIXED_IDS, USUAL_IDS
from agent_tools.core.limits import Effort, OutOfEffortError
from agent_tools.core.merge.order import Keys
from agent_tools.core.subsequence import Gap, Pairs, find_anchors, find_pairs, gaps_between
from agent_tools.core.values import CONTAINERS, Json, children, fingerprint, identity

Names: TypeAlias = Sequence[Hashable]
"""Something that stands for each element of one array."""

Scalars: TypeAlias = Counter[Hashable]


class Version:
    """One input's array."""

    def __init__(self, elements: Sequence[Any], contents: Names) -> None:
        self.elements = elements
        self.contents = contents
        """Equal elements have equal contents, which are quick to compare."""
        self.names: Sequence[Any] = contents
        """What each element is known by: its id, its string in a set, or else its content."""
        self.keys: Keys = list(range(len(elements)))
        """Each element's index in base. A new element has None, until diff3 gives it a key."""
        self.guesses: set[int] = set()
        """The keys of the records that may as well be other records, or may not have moved."""


def read_versions(arrays: Sequence[list[Json]], effort: Effort) -> list[Version]:
    """Numbers the elements by content. Only those that some side touched are walked in Python."""
    effort.spend(costs.SEQUENCE + costs.ELEMENT * sum(map(len, arrays)))
    spellings = [list(map(fingerprint, array)) for array in arrays]
    untouched = set(spellings[0]).intersection(*spellings)
    # Their negative numbers keep the untouched elements apart from all others.
    number_of = {spelling: -number for number, spelling in enumerate(untouched, 1)}
    numbers: dict[Hashable, int] = {}
    versions = []
    for array, spelled in zip(arrays, spellings, strict=True):
        for element, spelling in zip(array, spelled, strict=True):
            if spelling not in number_of:
                # Each array around an element walks it again, so depth multiplies this work.
                effort.spend(1 + costs.NUMBERED_BYTE * len(spelling))
                number_of[spelling] = numbers.setdefault(identity(element), len(numbers))
        versions.append(Version(array, [number_of[spelling] for spelling in spelled]))
    return versions


def align(base: Version, side: Version, effort: Effort) -> None:
    """Pairs a side's elements with those of base that have the same name, and sets `side.keys`.

    An element whose name stands once in both arrays pairs wherever it is.

    Repeated elements pair in order, between those. Beside a moved element they do not pair at all,
    since they may have gone along with it, as the body of a function goes with its first line.
    """
    origins, unique = places_of_unique(base.names), places_of_unique(side.names)
    side.keys = [origins.get(name) if name in unique else None for name in side.names]
    if len(origins) + len(unique) == len(base.names) + len(side.names):
        return
    kept = set(side.keys)
    for old, new in _gaps(base, side):
        if kept.isdisjoint(old) and all(side.keys[index] is None for index in new):
            was, now = base.names[old.start : old.stop], side.names[new.start : new.stop]
            for origin, index in _search(was, now, effort):
                side.keys[new[index]] = old[origin]


def places_of_unique(names: Names) -> dict[Hashable, int]:
    counts = Counter(names)
    return {name: index for index, name in enumerate(names) if counts[name] == 1}


def _search(old: Names, new: Names, effort: Effort) -> Pairs:
    """A longest common subsequence, for work in line with the length of the arrays.

    If the search gives up, but three slots in four are as they were, the rest were overwritten.
    """
    allowed = min(
        costs.SHORT_SEARCH + costs.SEARCHED_ELEMENT * (len(old) + len(new)), costs.LONGEST_SEARCH
    )
    search = Effort(allowed)
    pairs = find_pairs(old, new, search)
    effort.spend(allowed - search.left)
    if search.left < 0:
        pairs = [(slot, slot) for slot in _equal_slots(old, new)]
        if len(old) != len(new) or 4 * len(pairs) < 3 * len(old):
            raise OutOfEffortError
    return pairs


def prefer_slots(base: Version, side: Version) -> None:
    """Takes a side to have overwritten slots, unless a shift pairs more of its elements.

    If it only reordered the elements, a repeated one may be in its old slot by chance.
    """
    slots = set(_equal_slots(base.contents, side.contents))
    anchors = find_anchors(side.keys)
    has_moves = len(anchors) < len(side.keys) - side.keys.count(None)
    is_reorder = has_moves and Counter(base.contents) == Counter(side.contents)
    if len(slots) >= len(anchors) and not (is_reorder and None in side.keys):
        side.keys = [slot if slot in slots else None for slot in base.keys]


def _equal_slots(old: Names, new: Names) -> list[int]:
    return [slot for slot, (was, now) in enumerate(zip(old, new, strict=False)) if was == now]


def _gaps(base: Version, side: Version) -> Iterator[Gap]:
    return gaps_between(find_anchors(side.keys), len(base.keys), len(side.keys))


def pair_edited(
    base: Version, side: Version, sides: list[Version], settled: set[int], anywhere: bool
) -> None:
    """Pairs containers that seem removed with new ones that are like them.

    A pair stands in one place or, with `anywhere`, is singled out by the scalars that it shares.
    It is sure if it has the same strings, and those tell the records apart. Otherwise it must keep
    half of its scalars, and is only a guess if its strings changed or if it would mean a move.
    The elements of base whose keys are `settled` are left alone.
    """
    kept = settled.union(side.keys)
    removed = _containers(base, (key for key in base.keys if key not in kept))
    added = _containers(side, (index for index, key in enumerate(side.keys) if key is None))
    if not (removed and added):
        return
    anchors = find_anchors(side.keys)
    held = [set(other.contents) for other in sides] if anywhere else []
    pairs = set()

    @cache
    def strings_tell_apart() -> bool:
        strings = [list(map(strings_of, version.elements)) for version in (base, side)]
        return all(strings[0]) and are_distinct(strings)

    def is_named(origin: int, index: int) -> bool:
        is_same = strings_of(base.elements[origin]) == strings_of(side.elements[index])
        return anywhere and is_same and strings_tell_apart()

    def candidates() -> Iterator[tuple[int, int]]:
        yield from _singled_out(removed, added) if anywhere else ()
        for old, new in _gaps(base, side):  # the pairs so far have made these smaller
            yield from zip(old, new, strict=True) if len(old) == len(new) else ()

    for origin, index in candidates():
        if origin not in removed or index not in added:
            continue
        is_alike = 2 * (removed[origin] & added[index]).total() >= removed[origin].total()
        # A side that holds both of them shows that they are two things.
        are_two = any({base.contents[origin], side.contents[index]} <= each for each in held)
        if (is_alike or is_named(origin, index)) and not are_two:
            side.keys[index] = origin
            pairs.add((origin, index))
            del removed[origin], added[index]
            if not strings_of(base.elements[origin]) <= strings_of(side.elements[index]):
                side.guesses.add(origin)
    # A pair can also make an untouched neighbour seem moved, which is then as much of a guess.
    moved = pairs.union(anchors).difference(find_anchors(side.keys))
    side.guesses.update(pair[0] for pair in moved if pair not in pairs or not is_named(*pair))


def are_distinct(versions: Sequence[Names]) -> bool:
    return all(len(set(names)) == len(names) for names in versions)


def _containers(version: Version, indices: Iterable[int]) -> dict[int, Scalars]:
    elements = version.elements
    return {n: _scalars_of(elements[n]) for n in indices if isinstance(elements[n], CONTAINERS)}


def _singled_out(removed: dict[int, Scalars], added: dict[int, Scalars]) -> Pairs:
    """Pairs a removed and an added container if no other container holds a scalar that they share.

    A container that this would pair with several others is left unpaired.
    """
    was, now = _sole_holders(removed), _sole_holders(added)
    pairs = {(was[scalar], now[scalar]) for scalar in was if scalar in now}
    origins, indices = Counter(origin for origin, _ in pairs), Counter(index for _, index in pairs)
    return [(origin, index) for origin, index in pairs if origins[origin] == indices[index] == 1]


def _sole_holders(records: dict[int, Scalars]) -> dict[Hashable, int]:
    holders = Counter(chain(*records.values()))
    return {scalar: n for n in records for scalar in records[n] if holders[scalar] == 1}


def _scalars_of(element: Json) -> Scalars:
    """Every scalar in an element, each with the name of the nearest member that holds it."""
    scalars = []
    pending = [("", element)]
    for name, value in pending:  # it grows as containers are found
        if isinstance(value, dict):
            pending += value.items()
        elif isinstance(value, list):
            pending += ((name, item) for item in value)
        else:
            scalars.append((name, identity(value)))
    return Counter(scalars)


def strings_of(element: Json) -> frozenset[Hashable]:
    """The strings that may identify a record or a row.

    For a record these are its ids, its own strings, those of the objects that it holds directly,
    and the names of objects further in. Strings in its arrays are what it holds, not what it is.
    """
    if isinstance(element, dict):
        return frozenset(_named_strings(element, ()))
    return frozenset(item for item in children(element) if isinstance(item, str))


def _named_strings(record: dict[str, Json], path: tuple[str, ...]) -> Iterable[Hashable]:
    for name, value in record.items():
        # A member such as `id` or `userId` identifies something whatever its type.
        is_an_id = name in FIXED_IDS or name.endswith(("Id", "ID", "_id"))
        if isinstance(value, dict):
            yield from _named_strings(value, (*path[:1], name))
        elif is_an_id or (isinstance(value, str) and (len(path) < 2 or name in USUAL_IDS)):
            yield path, name, identity(value)
