"""The places of one input, and what a value is known by wherever it stands."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

from agent_tools.core import costs, pointers
from agent_tools.core.ids import FIXED_IDS, usual_ids
from agent_tools.core.limits import Effort
from agent_tools.core.merge.rule import Rule
from agent_tools.core.merge.rule_paths import State
from agent_tools.core.merge.rules.keyed import identify, token_of
from agent_tools.core.merge.tree import Path, Source
from agent_tools.core.values import ABSENT, CONTAINERS, Json, Number, fingerprint, identity

Label: TypeAlias = tuple[Hashable, Hashable]
"""What a child is known by: MEMBER and its name, an id and its value, or else its content."""

MEMBER, STRING, RECORD = object(), object(), object()


class Spot:
    """Each place has one Spot, made when it is first needed, so it can serve as a key."""

    __slots__ = (
        "_children",
        "depth",
        "keyed",
        "parent",
        "rules",
        "source",
        "step",
        "token",
        "value",
    )

    def __init__(
        self,
        value: Any,
        source: Source,
        rules: State,
        parent: "Spot | None" = None,
        step: str | int = "",
        token: str = "",
    ) -> None:
        self.value = value
        self.source = source
        self.rules = rules
        self.parent = parent
        self.step = step
        """Its name or index."""
        self.token = token
        """What stands for it in a conflict's path."""
        self.depth: int = parent.depth + 1 if parent else 0
        self.keyed = _keyed_rule(value, rules) if isinstance(value, list) else None
        self._children: dict[str | int, Spot] = {}

    def child(self, step: str | int) -> "Spot":
        if step not in self._children:
            value = self.value[step]
            token = token_of(self.keyed, value) if self.keyed else str(step)
            rules = self.rules.enter(token)
            self._children[step] = Spot(value, self.source, rules, self, step, token)
        return self._children[step]

    def forget_children(self) -> None:
        """Frees those that nothing else holds, which the paused collector would not."""
        while self._children:
            self._children.popitem()[1].forget_children()

    def is_open(self) -> bool:
        """Whether anything can move into or out of it."""
        if not (self.rules and isinstance(self.value, CONTAINERS)):
            return False
        rule = self.rules.rule_for(self.value)
        return rule is None or rule.kind not in ("atomic", "append")

    def lineage(self) -> Iterator["Spot"]:
        """Itself and what holds it, up to but without the root."""
        spot = self
        while spot.parent:
            yield spot
            spot = spot.parent

    def path(self) -> Path:
        return tuple(spot.step for spot in self.lineage())[::-1]

    def tokens(self) -> list[str]:
        return [spot.token for spot in self.lineage()][::-1]

    def pointer(self) -> str:
        return pointers.join(map(str, self.path()))


def _keyed_rule(array: list[Json], rules: State) -> Rule | None:
    """None unless it tells all the elements apart, or two conflicts could have one path."""
    rule = rules.rule_for(array)
    return rule if rule and rule.kind == "keyed" and _keys_in(array, rule) is not None else None


def _keys_in(array: list[Json], keyed: Rule) -> list[Hashable] | None:
    keys = [identity(identify(keyed, element)) for element in array]
    return keys if ABSENT not in keys and len(set(keys)) == len(keys) else None


def label_elements(arrays: Sequence[list[Json]], keyed: Rule | None) -> list[list[Label | None]]:
    """For the versions of one array. An element with neither id nor text of its own has None."""
    if keyed:
        rows = [row for array in arrays if (row := _keys_in(array, keyed)) is not None]
        if len(rows) == len(arrays):
            return [[(keyed.key or keyed.keys, key) for key in row] for row in rows]
    if ids := usual_ids(arrays):
        return [[(ids.member, name) for name in row] for row in ids.values]
    labels = [list(map(_own_label, array)) for array in arrays]
    counts = [Counter(filter(None, row)) for row in labels]
    repeating = {kind for row in counts for (kind, _), count in row.items() if count > 1}
    return [
        [None if not label or label[0] in repeating else label for label in row] for row in labels
    ]


def _own_label(element: Json) -> Label | None:
    """In a mixed array, such as a menu with separators, each element speaks for itself."""
    if isinstance(element, dict):
        for member in FIXED_IDS:
            if isinstance(element.get(member), str | Number):
                return member, identity(element[member])
    return (STRING, element) if isinstance(element, str) else None


class Pairs(NamedTuple):
    """Which element of a side's array is which of base's."""

    indices: dict[int, int]
    """From base's to the side's."""
    guessed: set[int]
    """The indices in base for which only the order speaks."""
    labels: list[list[Label | None]]
    """Those of base's elements, and those of the side's."""


def pair_elements(old: list[Json], new: list[Json], keyed: Rule | None, effort: Effort) -> Pairs:
    """By label; without one, by equal content, or else by their own scalars, or else in order.

    This is quick and rough. Whatever it gets wrong looks like a move that the tree then refutes.
    """
    labels = old_labels, new_labels = label_elements([old, new], keyed)
    index_of = {label: index for index, label in enumerate(new_labels) if label}
    indices = {was: index_of[label] for was, label in enumerate(old_labels) if label in index_of}
    olds, news = ([index for index, label in enumerate(row) if not label] for row in labels)

    def pair_by(old_keys: list[bytes], new_keys: list[bytes]) -> tuple[list[int], list[int]]:
        effort.spend(costs.BYTES.of(sum(map(len, old_keys)) + sum(map(len, new_keys))))
        waiting: defaultdict[bytes, deque[int]] = defaultdict(deque)
        for index, key in zip(news, new_keys, strict=True):
            waiting[key].append(index)
        for index, key in zip(olds, old_keys, strict=True):
            if waiting.get(key):
                indices[index] = waiting[key].popleft()
        paired = set(indices.values())
        return [i for i in olds if i not in indices], [i for i in news if i not in paired]

    olds, news = pair_by([fingerprint(old[i]) for i in olds], [fingerprint(new[i]) for i in news])
    unequal = olds
    old_scalars = [_own_scalars(old[index]) for index in olds]
    new_scalars = [_own_scalars(new[index]) for index in news]
    counts = Counter(old_scalars + new_scalars)
    olds, news = pair_by(old_scalars, new_scalars)
    shared = (i for i, key in zip(unequal, old_scalars, strict=True) if counts[key] > 2)
    indices.update(zip(olds, news, strict=False))
    return Pairs(indices, {*olds, *shared}, labels)


def _own_scalars(element: Json) -> bytes:
    if isinstance(element, list):
        return fingerprint([cell for cell in element if not isinstance(cell, CONTAINERS)])
    members = element.items() if isinstance(element, dict) else ()
    return fingerprint([member for member in members if not isinstance(member[1], CONTAINERS)])
