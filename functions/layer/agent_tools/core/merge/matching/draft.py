"""A sequence's inputs, and the draft of its merge that either way of matching produces."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from agent_tools.core.merge.matching.pairing import Pairing
from agent_tools.core.merge.matching.splices import Cluster, Spot
from agent_tools.core.merge.order import Keys
from agent_tools.core.merge.tree import Key
from agent_tools.core.values import Json


class Arrays(NamedTuple):
    base: list[Json]
    sides: Mapping[str, list[Json]]
    contents: list[list[int]]
    """For base and then each side, its elements as numbers that equal elements share."""

    def every(self) -> list[list[Json]]:
        return [self.base, *self.sides.values()]

    def are_lines(self) -> bool:
        """Whether they hold a text, as a notebook's cell does. Its last line needs no line end."""
        ended = [line for array in self.every() for line in array[:-1]]
        return bool(ended) and all(isinstance(line, str) and line.endswith("\n") for line in ended)


class Draft(NamedTuple):
    pairings: Mapping[str, Pairing[Any]]
    keys: Mapping[str, Keys]
    """Each side's elements: by their index in base, or else by a key of their own."""
    order: list[Key | Cluster]
    """The result's keys, removed ones included, with a cluster in place of each conflict."""

    def kept_by_all(self, size: int) -> set[int]:
        """Of base's `size` elements, those that every side still has."""
        return set(range(size)).intersection(*self.keys.values())

    def without_removed(self, size: int) -> list[Key | Cluster]:
        removed = set(range(size)) - self.kept_by_all(size)
        return [item for item in self.order if item not in removed]

    def spots_in_conflict(self) -> set[Spot]:
        clusters = [item for item in self.order if isinstance(item, Cluster)]
        return {spot for cluster in clusters for spot in cluster.spots()}

    def origins_in_conflict(self) -> set[int]:
        return {i for item in self.order if isinstance(item, Cluster) for i in item.old}


def new_spots(pairings: Mapping[str, Pairing[Any]]) -> Iterator[Spot]:
    for side, pairing in pairings.items():
        yield from ((side, index) for index, origin in enumerate(pairing.origins) if origin is None)
