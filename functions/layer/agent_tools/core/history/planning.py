"""Which merges turn the heads into one version. Clocks decide that, so no document is needed."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from agent_tools.core import clocks, costs
from agent_tools.core.clocks import Clock
from agent_tools.core.errors import ToolError, invalid_argument
from agent_tools.core.limits import Effort
from agent_tools.core.phrases import clip, quote
from agent_tools.core.text.writing import write_text
from agent_tools.core.values import MaybeJson, equal

_LONGEST_CLOCK = 250  # characters of a clock in a message

Moment: TypeAlias = frozenset[tuple[str, int]]
"""A clock without zeros, in a form that can be a dict's key."""

_Bits: TypeAlias = int
"""A set of versions, with one bit for each. It compares a clock with a thousand others at once."""


@dataclass(frozen=True, eq=False)
class Version:
    """One state of the document. Its clock has no zeros."""

    id: str
    clock: Clock
    document: MaybeJson
    text: Any = None
    """The document's `Parsed` text, if it came as text."""


class Step(NamedTuple):
    """One merge: of the result so far with `versions`, against the ancestor at `shared`."""

    shared: Moment
    versions: list[Version]


class Recipe(NamedTuple):
    """How to merge several versions: start from the first, and take the steps in order."""

    first: Version
    steps: list[Step]

    def versions(self) -> list[Version]:
        return [self.first, *(version for step in self.steps for version in step.versions)]


class Plan(NamedTuple):
    heads: Recipe
    ancestors: dict[Moment, Recipe]
    """Each ancestor comes after those that it is built from. One that is a version has no steps."""

    def needed(self) -> set[Version]:
        recipes = [self.heads, *self.ancestors.values()]
        return {version for recipe in recipes for version in recipe.versions()}


class History:
    """The versions of one document, indexed so that it is quick to ask which came before which."""

    def __init__(self, versions: Sequence[Version]) -> None:
        self._twins: dict[Moment, list[Version]] = {}
        """The versions that have each clock."""
        for index, version in enumerate(versions):
            twins = self._twins.setdefault(frozenset(version.clock.items()), [])
            if twins and not equal(twins[0].document, version.document):
                raise invalid_argument(
                    f"/versions/{index}/document",
                    f"Differs from the document of {quote(twins[0].id)}, whose clock is equal. "
                    "An agent must raise its own counter with every edit, "
                    "and a peer with every merge.",
                )
            twins.append(version)
        self._distinct = list(self._twins.values())
        """The twins that each bit stands for."""
        self._all = (1 << len(self._distinct)) - 1
        self._counters: defaultdict[str, list[tuple[int, _Bits]]] = defaultdict(list)
        """For each actor, its counters in rising order, with the versions that reach each."""
        self._index_counters()
        self._later = [self._covering(twins[0].clock) for twins in self._distinct]
        """For each version, the set of itself and the versions that are after it."""
        self._heads = sum(bits for bits in self._later if bits.bit_count() == 1)

    def heads_over(self, clock: Clock) -> list[Version]:
        """The heads that hold this clock's edits. Of heads with equal clocks, only the first."""
        return [self._distinct[n][0] for n in _numbers(self._covering(clock) & self._heads)]

    def plan(self, effort: Effort) -> Plan:
        heads = _arrange(self.heads_over({}), effort)
        ancestors: dict[Moment, Recipe] = {}
        # Recursion would not do, since ancestors can stand on one another hundreds deep.
        wanted = [step.shared for step in heads.steps]
        for moment in wanted:
            if moment not in ancestors:
                parts = self._newest_within(moment, effort)
                if not parts or clocks.maximum(part.clock for part in parts) != dict(moment):
                    raise _missing_ancestor(dict(sorted(moment)))
                ancestors[moment] = _arrange(parts, effort)
                wanted.extend(step.shared for step in ancestors[moment].steps)
        oldest_first = sorted(ancestors, key=lambda moment: sum(dict(moment).values()))
        return Plan(heads, {moment: ancestors[moment] for moment in oldest_first})

    def _newest_within(self, moment: Moment, effort: Effort) -> list[Version]:
        """Of the versions that a clock covers, those that no other one of them is after."""
        if moment in self._twins:
            newest = [self._twins[moment]]
        else:
            clock, within = dict(moment), self._all
            for actor in self._counters:
                within &= ~self._reaching(actor, clock.get(actor, 0) + 1)
            effort.spend(len(self._counters) + costs.SCAN * within.bit_count())
            newest = [
                self._distinct[n] for n in _numbers(within) if self._later[n] & within == 1 << n
            ]
        # Versions with equal clocks may spell their values differently, so the one that is chosen
        # must not depend on the order in which they were listed.
        return [by_id(twins)[0] for twins in newest]

    def _index_counters(self) -> None:
        for number, twins in enumerate(self._distinct):
            bit = 1 << number
            for actor, counter in twins[0].clock.items():
                self._counters[actor].append((counter, bit))
        for entries in self._counters.values():
            entries.sort()
            for position in reversed(range(len(entries) - 1)):
                counter, bit = entries[position]
                entries[position] = counter, bit | entries[position + 1][1]

    def _reaching(self, actor: str, counter: int) -> _Bits:
        entries = self._counters[actor]
        position = bisect_left(entries, (counter,))
        return entries[position][1] if position < len(entries) else 0

    def _covering(self, clock: Clock) -> _Bits:
        covering = self._all
        for actor, counter in clock.items():
            covering &= self._reaching(actor, counter)
        return covering


def by_id(versions: Sequence[Version]) -> list[Version]:
    return sorted(versions, key=lambda version: version.id)


def _arrange(versions: Sequence[Version], effort: Effort) -> Recipe:
    """Takes next whichever version shares most edits with those taken, or else the first by id.

    So a version that has settled a conflict between two others comes in before they can meet.
    """
    effort.spend(costs.RANKING * len(versions) ** 2)
    waiting = dict.fromkeys(by_id(versions), 0)  # each with the number of edits that it shares
    by_actor: defaultdict[str, list[Version]] = defaultdict(list)
    for version in versions:
        effort.spend(costs.VERSION + len(version.clock))
        for actor in version.clock:
            by_actor[actor].append(version)

    first = next(iter(waiting))
    taken: Clock = {}
    steps: list[Step] = []
    while waiting:
        version = max(waiting, key=waiting.__getitem__)
        del waiting[version]
        shared = frozenset(clocks.minimum(version.clock, taken).items())
        if steps and steps[-1].shared == shared:
            steps[-1].versions.append(version)
        elif version is not first:
            steps.append(Step(shared, [version]))
        for actor in clocks.ahead(version.clock, taken):
            before, taken[actor] = taken.get(actor, 0), version.clock[actor]
            effort.spend(costs.SCAN * len(by_actor[actor]))
            for other in by_actor[actor]:
                if other in waiting and other.clock[actor] > before:
                    waiting[other] += min(other.clock[actor], taken[actor]) - before
    return Recipe(first, steps)


def _missing_ancestor(clock: Clock) -> ToolError:
    return ToolError(
        "missing_ancestor",
        f"The merge needs the ancestor at the clock {clip(write_text(clock), _LONGEST_CLOCK)}. "
        "Send along the version with that clock or, if there never was one, the versions that it "
        "covers.",
        clock=clock,
    )


def _numbers(bits: _Bits) -> list[int]:
    return [number for number, digit in enumerate(reversed(f"{bits:b}")) if digit == "1"]
