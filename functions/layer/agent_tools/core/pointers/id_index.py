"""Finding elements by their ids, without reading the array again for each pointer."""

from collections import Counter
from collections.abc import Callable, Hashable
from functools import cache

from agent_tools.core import costs
from agent_tools.core.errors import invalid_argument
from agent_tools.core.limits import Effort
from agent_tools.core.values import ABSENT, CONTAINERS, Json, MaybeJson, Number, canonical_number

_IDS_SAMPLED = 200  # one call can miss 10,000 times in a huge array


class Column:
    """The id of each element of one array: what the element holds under one member.

    If the member's name is empty, as in the token `=VALUE`, a scalar is its own id.
    """

    def __init__(
        self, array: list[Json], member: str, canonical: Callable[[Number], Number], effort: Effort
    ) -> None:
        self._effort = effort
        self._pay(costs.ID_COLUMN + costs.ID * len(array))
        self._member = member
        self._canonical = canonical
        self._ids = [*map(self._id_of, array)]
        self._counts = Counter(self._ids)
        # Renumbering after every edit would be slow. But a removal shifts an element by one place
        # at most, so a search can start from where an id was seen, less the removals since.
        self._removals = 0
        self._seen = dict(zip(reversed(self._ids), reversed(range(len(array))), strict=True))

    def count(self, value: Json) -> int:
        return self._counts[self._key(value)]

    def first(self, value: Json) -> int:
        """The index of the first element with this value, of which there must be one."""
        key = self._key(value)
        start = max(self._seen[key] - self._removals, 0)
        index = self._ids.index(key, start)
        self._pay(costs.ID_SCAN * (index - start))
        self._seen[key] = index + self._removals
        return index

    def some_strings(self) -> list[str]:
        return [key for key in self._ids[:_IDS_SAMPLED] if isinstance(key, str)]

    def insert(self, index: int, element: Json) -> None:
        self._pay(costs.ID_SHIFT * (len(self._ids) - index))
        self._ids.insert(index, self._enter(index, element))

    def update(self, index: int, element: Json) -> None:
        self._counts[self._ids[index]] -= 1
        self._ids[index] = self._enter(index, element)

    def remove(self, index: int) -> None:
        self._pay(costs.ID_SHIFT * (len(self._ids) - index))
        self._counts[self._ids.pop(index)] -= 1
        self._removals += 1

    def _pay(self, steps: float) -> None:
        if not self._effort.affords(steps):
            message = "The pointers search too many elements by id. Send fewer at a time."
            raise invalid_argument("", message)

    def _enter(self, index: int, element: Json) -> Hashable:
        key, place = self._id_of(element), index + self._removals
        self._seen[key] = min(place, self._seen[key]) if self._counts[key] else place
        self._counts[key] += 1
        return key

    def _id_of(self, element: Json) -> Hashable:
        if isinstance(element, dict):
            return self._key(element.get(self._member, ABSENT))
        return ABSENT if self._member else self._key(element)

    def _key(self, value: MaybeJson) -> Hashable:
        if isinstance(value, Number):
            return self._canonical(value)
        return ABSENT if isinstance(value, CONTAINERS) else value


class IdIndex:
    """The columns that one call has asked for. Code that changes an array updates its columns."""

    def __init__(self, effort: Effort) -> None:
        self._effort = effort
        self._canonical = cache(canonical_number)  # one huge id may be moved many times
        # By the array's id(). Holding the array keeps that from being reused.
        self._arrays: dict[int, tuple[Json, dict[str, Column]]] = {}

    def column(self, array: list[Json], member: str) -> Column:
        _, columns = self._arrays.setdefault(id(array), (array, {}))
        if member not in columns:
            columns[member] = Column(array, member, self._canonical, self._effort)
        return columns[member]

    def columns(self, value: Json) -> list[Column]:
        """The columns made so far for a value. Only an array has any."""
        return [*self._arrays[id(value)][1].values()] if id(value) in self._arrays else []

    def hand_over(self, value: Json, copy: Json) -> None:
        """Gives a value's columns to the copy that takes its place."""
        if id(value) in self._arrays:
            self._arrays[id(copy)] = copy, self._arrays.pop(id(value))[1]
