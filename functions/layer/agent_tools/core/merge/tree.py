"""The decisions of a merge. A renderer needs nothing else to write the result.

A node is a subtree taken whole from one input, a container built from several, a computed value,
or undecided. What no side touched has no node at all, so the tree is as small as the edits.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, Final, NamedTuple, TypeAlias

from agent_tools.core.text.reading import Parsed
from agent_tools.core.values import ABSENT, Json, MaybeJson, equal, identical

Source: TypeAlias = str | None
"""An input: a side by its name, or None for base."""

Sides: TypeAlias = Mapping[str, MaybeJson]
"""Each side's version of one value, by the side's name. The first acts as left."""

Suited: TypeAlias = Mapping[str, Any]
"""Sides that are known to hold the one type which a rule suits."""

Key: TypeAlias = Any
"""What a child is called in every input: a member's name, or whatever a rule matched it by."""

Path: TypeAlias = tuple[str | int, ...]
"""The names and indices that lead to a value in one input."""

Children: TypeAlias = Mapping[Key, Json]
"""One input's members or elements, in that input's order."""


_NONE: Final[Mapping[Any, Any]] = MappingProxyType({})
"""Shared, since a tree can have a container for every few bytes of a request."""


class Stretch:
    """Neighbouring elements that conflict as a whole. It stands among the keys in their place."""

    def __init__(
        self,
        indices: Mapping[Source, range],
        keys: Mapping[Source, Sequence[Key]],
        line_end: str | None,
    ) -> None:
        self.indices = indices
        self.keys = keys
        self.line_end = line_end
        """What ends a line, if the elements are lines."""

    def __str__(self) -> str:
        return f"{self.indices[None].start}:{self.indices[None].stop}"


class Matched:
    """The versions of one container, with each child under the same key in all of them."""

    __slots__ = (
        "_indices",
        "_name_of",
        "base",
        "disputed",
        "holds_moves",
        "is_array",
        "keys",
        "moved",
        "sides",
    )

    def __init__(
        self,
        base: Children,
        sides: Mapping[str, Children],
        keys: Sequence[Key],
        is_array: bool,
        disputed: bool = False,
        name_of: Callable[[Json], str] | None = None,
    ) -> None:
        self.base = base
        self.sides = sides
        self.keys = keys
        """The order of the result. It includes the keys that a side removed."""
        self.is_array = is_array
        self.disputed = disputed
        """Whether the sides reordered the same children differently."""
        self._name_of = name_of
        self.holds_moves = False
        """Whether a move or a check decided something in it, so that no input's text is right."""
        self.moved: Mapping[Key, Mapping[Source, Path]] = _NONE
        """For a child that was followed into or out of it, where each input has that child."""
        self._indices: dict[Source, dict[Key, int]] | None = None

    @property
    def versions(self) -> list[Children]:
        return [self.base, *self.sides.values()]

    def token(self, key: Key) -> str:
        """What stands for a child in a path: its key, unless a rule names it by its value."""
        if self._name_of is None:
            return str(key)
        holder = next(version for version in self.versions if key in version)
        return self._name_of(holder[key])

    def version(self, source: Source) -> Children:
        return self.base if source is None else self.sides.get(source, self.base)

    def index(self, key: Key, source: Source) -> int:
        """Where an element, or a stretch, starts in one input."""
        if isinstance(key, Stretch):
            return key.indices[source].start
        self._indices = self._indices or {}
        if source not in self._indices:
            self._indices[source] = {key: index for index, key in enumerate(self.version(source))}
        return self._indices[source][key]


class Taken(NamedTuple):
    source: Source
    value: MaybeJson


class Computed(NamedTuple):
    value: MaybeJson
    given: Parsed | None = None
    """Its text, if a caller supplied the value as text."""


Run: TypeAlias = list[tuple[Key, Taken | Computed]]
"""The children that stand in a container in place of one conflict."""


class Built(NamedTuple):
    matched: Matched
    decided: dict[Key, "Node"]
    """The children that are not simply base's."""

    def children(self) -> Iterator[tuple[Key, "Node"]]:
        for key in self.matched.keys:
            yield key, self.decided.get(key) or Taken(None, self.matched.base[key])


class Undecided:
    """A child on which the sides conflict."""

    __slots__ = ("base", "key", "settlement", "sides")

    def __init__(self, key: Key, base: MaybeJson, sides: Sides) -> None:
        self.key = key
        self.base = base
        self.sides = sides
        """The sides that changed the value."""
        self.settlement: Run | None = None

    @property
    def stretch(self) -> Stretch | None:
        return self.key if isinstance(self.key, Stretch) else None

    @property
    def versions(self) -> list[MaybeJson]:
        return [self.base, *self.sides.values()]

    def version(self, source: Source) -> MaybeJson:
        return self.base if source is None else self.sides.get(source, self.base)

    def taking(self, source: Source) -> Run:
        """What stands here if one input has its way."""
        if source not in self.sides:
            source = None
        value = self.version(source)
        if self.stretch and isinstance(value, list):
            elements = zip(self.stretch.keys[source], value, strict=True)
            return [(key, Taken(source, element)) for key, element in elements]
        return [] if value is ABSENT else [(self.key, Taken(source, value))]

    def standing(self) -> Run:
        """Its settlement, or else base's version."""
        return self.taking(None) if self.settlement is None else self.settlement


Node: TypeAlias = Taken | Built | Computed | Undecided


def shared_type(sides: Sides) -> type:
    """The type of what every side holds, or `object` if they differ."""
    types = set(map(type, sides.values()))
    return types.pop() if len(types) == 1 else object


def changed_sides(base: MaybeJson, sides: Sides) -> Sides:
    return {name: side for name, side in sides.items() if not equal(base, side)}


def touched_sides(base: MaybeJson, sides: Sides) -> Sides:
    """The sides that changed anything, if only the order of members or the spelling of a number."""
    return {name: side for name, side in sides.items() if not identical(base, side)}


def all_sides(base: MaybeJson, sides: Sides) -> Sides:
    """Every side, changed or not. This suits a rule that costs no more than comparing the sides."""
    return sides


def take_first(base: MaybeJson, sides: Sides) -> Taken:
    """The first side's value, or base's if no side has a say."""
    for name, value in sides.items():
        return Taken(name, value)
    return Taken(None, base)


Standing: TypeAlias = Callable[[Undecided], Run]
"""Says what to put at a conflict."""

Alignments: TypeAlias = dict[int, tuple[Matched, list[Key]]]
"""For an array that was built, by its `id()`: its inputs, and the key of each of its elements."""


def value_of(
    node: Node, standing: Standing = Undecided.standing, alignments: Alignments | None = None
) -> MaybeJson:
    """A tree's value. By default a conflict has its settlement, or else base's version.

    If `alignments` is given, it is filled in.
    """
    if isinstance(node, Undecided):
        return next((child.value for _, child in standing(node)), ABSENT)
    if not isinstance(node, Built):
        return node.value
    matched = node.matched
    children: dict[Key, Any] = dict(
        zip(matched.keys, map(matched.base.get, matched.keys), strict=True)
    )
    runs: dict[Key, list[tuple[Key, Any]]] = {}
    for key, child in node.decided.items():
        if isinstance(child, Undecided) and child.stretch:
            runs[key] = [(at, element.value) for at, element in standing(child)]
        elif (value := value_of(child, standing, alignments)) is ABSENT:
            children.pop(key, None)
        else:
            children[key] = value
    if not matched.is_array:
        return children
    pairs: Iterable[tuple[Key, Json]] = children.items()
    if runs:
        pairs = [pair for key, value in pairs for pair in runs.get(key, [(key, value)])]
    array = [value for _, value in pairs]
    if alignments is not None and matched.base:
        alignments[id(array)] = matched, [key for key, _ in pairs]
    return array
