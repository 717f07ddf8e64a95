"""Which rules apply where: the paths of rules, as globs that are matched one token at a time.

A position is a point in one rule's path. A `State` is the set of positions that the tokens so far
have reached. States and the steps between them are cached, so that a step costs one lookup however
many rules and wildcards there are.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Final

from agent_tools.core import costs, pointers
from agent_tools.core.errors import ToolError, invalid_argument
from agent_tools.core.limits import Effort, OutOfEffortError
from agent_tools.core.merge.rule import Kind, Rule
from agent_tools.core.merge.rules import MERGING, suited_type
from agent_tools.core.merge.rules.keyed import children_by_token, differ_in_keys
from agent_tools.core.merge.tree import Sides, shared_type
from agent_tools.core.values import ABSENT, MaybeJson

# Wildcards can make every place of a document a state of its own. This bounds their memory.
_MOST_POSITIONS = 500_000
_POSITIONS_FOR_A_STATE = 5
_TANGLED = "Their paths take too much work to match. Send fewer, or with fewer wildcards."


class State:
    """The rules that match at one place, and those that may still match further in."""

    __slots__ = ("_globs", "_next", "_reached", "counts", "matching")

    def __init__(self, globs: "_Globs", positions: frozenset[int]) -> None:
        self._globs = globs
        self._next: dict[str, State] = {}
        self._reached: defaultdict[str, list[int]] = defaultdict(list)
        """The positions to which each token leads. Any token leads to those under `*`."""
        matching: dict[object, Rule] = {}
        for position in sorted(positions):
            token, rule = globs.positions[position]
            if token is None:
                matching.setdefault((rule.kind, rule.keys), rule)
            elif token == "**":
                self._reached["*"].append(position)
            else:
                self._reached[token].append(position + 1)
        self.matching = tuple(matching.values())
        """The rules whose paths end here, in order, without those that an earlier one hides."""
        self.counts = not globs.counting.isdisjoint(positions)
        """Whether a rule that counts equal changes twice may match here or further in."""

    def __bool__(self) -> bool:
        return bool(self.matching or self._reached)

    def has(self, kind: Kind) -> bool:
        """Whether a rule of this kind holds here, whatever the sides did."""
        return any(rule.kind == kind and not rule.is_conditional for rule in self.matching)

    def merging_rule(self, sides: Sides, base: MaybeJson = ABSENT) -> Rule | None:
        """The first rule that matches here and suits what the sides hold."""
        if not self.matching:
            return None
        held = shared_type(sides)
        for rule in self.matching:
            row = MERGING.get(rule.kind)
            suits = row and issubclass(held, row.suits)
            if suits and (not rule.is_conditional or differ_in_keys(rule, sides, base)):
                return rule
        return None

    def rule_for(self, value: MaybeJson) -> Rule | None:
        """The rule that would merge this value with others like it."""
        return self.merging_rule({"any side": value})

    def enter(self, token: str) -> "State":
        if token not in self._reached:
            token = "*"  # all the tokens that no path names here are alike
        if token not in self._next:
            reached = self._reached.get(token, []) + self._reached.get("*", [])
            self._next[token] = self._globs.state(reached)
        return self._next[token]


class _Globs:
    """The paths of a list of rules, laid end to end, and the states that were built from them."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self.positions: list[tuple[str | None, Rule]] = []
        """For each position, the token that comes next, or None at the end of its rule's path."""
        self.counting: set[int] = set()
        self.starts = []
        self._states: dict[frozenset[int], State] = {}
        self._work = 0
        for rule in rules:
            self.starts.append(len(self.positions))
            for token in (*pointers.split(rule.path), None):
                if token != "**" or self.positions[-1:] != [(token, rule)]:  # `/**/**` is `/**`
                    self.positions.append((token, rule))
            if rule.kind in MERGING and MERGING[rule.kind].counts:
                self.counting.update(range(self.starts[-1], len(self.positions)))

    def state(self, reached: list[int]) -> State:
        # `**` may match nothing, so to reach it is also to reach what follows it.
        positions = frozenset(reached + [n + 1 for n in reached if self.positions[n][0] == "**"])
        self._work += len(positions) + _POSITIONS_FOR_A_STATE
        if self._work > _MOST_POSITIONS:
            raise invalid_argument("/rules", _TANGLED)
        if positions not in self._states:
            self._states[positions] = State(self, positions)
        return self._states[positions]


def start(rules: Sequence[Rule]) -> State:
    """The state at the root."""
    globs = _Globs(rules)
    return globs.state(globs.starts)


NO_RULES: Final = start(())


def find_unused(
    rules: Sequence[Rule], inputs: Sequence[MaybeJson], effort: Effort, root: State | None
) -> list[Rule]:
    """The rules that fit nothing in any input, which most often have a mistyped path.

    A rule with `**` is meant to fit only some documents. Past the allowance of work, the remaining
    rules count as used.
    """
    unused = []
    with suppress(OutOfEffortError, ToolError):
        for rule in rules:
            if not rule.serves_many and "**" not in (tokens := pointers.split(rule.path)):
                root, suited = root or start(rules), suited_type(rule.kind)
                found = (
                    value for each in inputs for value in _values_at(tokens, each, root, effort)
                )
                if not any(value is not ABSENT and isinstance(value, suited) for value in found):
                    unused.append(rule)
    return unused


def _values_at(
    tokens: list[str], value: MaybeJson, rules: State, effort: Effort
) -> Iterator[MaybeJson]:
    if not tokens:
        yield value
        return
    wanted, rest = tokens[0], tokens[1:]
    rule = rules.rule_for(value)
    if (
        rule
        and rule.kind in ("sequence", "ordered")
        and not rest
        and re.fullmatch(r"\d+:\d+", wanted)
    ):
        yield value  # a rule such as left can name a stretch, as its conflict does
    if isinstance(value, dict) and wanted != "*":
        value = {wanted: value[wanted]} if wanted in value else {}
    for token, child in children_by_token(value, rule):
        effort.spend(costs.RULE_PATH)
        if wanted in ("*", token):
            yield from _values_at(rest, child, rules.enter(token), effort)
