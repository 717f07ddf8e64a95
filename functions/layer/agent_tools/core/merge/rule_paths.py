"""Which rules' paths match a place.

The paths form a tree of tokens, which is followed one token at a time. A state is the set of
branches that the tokens so far have reached. States are built when first needed and then reused,
so a step costs one lookup however many rules and wildcards there are.
"""

from collections.abc import Sequence
from enum import Enum
from typing import Final

from agent_tools.core import pointers
from agent_tools.core.errors import invalid_argument
from agent_tools.core.limits import MAX_DEPTH
from agent_tools.core.merge.rule import Kind, Rule
from agent_tools.core.merge.rules import MERGING
from agent_tools.core.merge.tree import Sides
from agent_tools.core.values import MaybeJson

_MOST_BRANCHES = 2_500_000  # followed in all states together: about a second's work
_BRANCHES_FOR_A_STATE = 10  # for its memory, however few it holds
_TANGLED = "Their paths take too much work to match. Send fewer, or with fewer wildcards."


class _Wildcard(Enum):
    ONE = "*"
    ANY = "**"


class _Branch:
    """What all the paths that start with the same tokens have in common."""

    def __init__(self, repeats: bool = False) -> None:
        self.repeats = repeats
        """Whether its last token is `**`, so that any token leads back to it."""
        self.named: dict[str, _Branch] = {}
        self.one: _Branch | None = None
        self.any: _Branch | None = None
        self.ending: list[int] = []
        """The numbers of the rules whose paths end here."""
        self.counts = False

    def grow(self, token: str | _Wildcard) -> "_Branch":
        if isinstance(token, str):
            return self.named.setdefault(token, _Branch())
        if token is _Wildcard.ONE:
            self.one = self.one or _Branch()
            return self.one
        if self.repeats:  # `/**/**` is `/**`
            return self
        self.any = self.any or _Branch(repeats=True)
        return self.any


class State:
    __slots__ = ("_branches", "_paths", "counts", "matching")

    def __init__(self, paths: "_Paths", branches: tuple[_Branch, ...]) -> None:
        self._paths = paths
        self._branches = branches
        first_of_kind: dict[str, Rule] = {}
        for number in sorted([number for branch in branches for number in branch.ending]):
            first_of_kind.setdefault(paths.rules[number].kind, paths.rules[number])
        self.matching = tuple(first_of_kind.values())
        """The rules whose paths end here, in order. Only the first of a kind can ever act."""
        self.counts = paths.root.counts and any(branch.counts for branch in branches)
        """Whether a rule that counts equal changes twice may match here or further in."""

    def __bool__(self) -> bool:
        return bool(self._branches)

    def has(self, kind: Kind) -> bool:
        return any(rule.kind == kind for rule in self.matching)

    def merging_rule(self, sides: Sides) -> Rule | None:
        """The first rule that matches here and suits what the sides hold."""
        if not self.matching:
            return None
        held = set(map(type, sides.values()))
        for rule in self.matching:
            row = MERGING.get(rule.kind)
            if row and (row.suits is object or held == {row.suits}):
                return rule
        return None

    def rule_for(self, value: MaybeJson) -> Rule | None:
        """The rule that would merge this value with others like it."""
        return self.merging_rule({"any side": value})

    def enter(self, token: str) -> "State":
        if not self._branches:
            return self
        paths = self._paths
        steps = paths.steps.get(token, paths.other_steps)
        if self not in steps:
            steps[self] = paths.state(self._reached_by(token), followed=len(self._branches))
        return steps[self]

    def _reached_by(self, token: str) -> list[_Branch]:
        reached = []
        for branch in self._branches:
            if branch.repeats:
                reached.append(branch)
            if branch.one:
                reached.append(branch.one)
            if token in branch.named:
                reached.append(branch.named[token])
        return reached


class _Paths:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self.rules = rules
        self.root = _Branch()
        self.steps: dict[str, dict[State, State]] = {}
        """For each token that some path names, the state to which it leads from each state."""
        self.other_steps: dict[State, State] = {}
        """The same for all other tokens, which are alike."""
        self._states: dict[tuple[_Branch, ...], State] = {}
        self._followed = 0
        self._has_any_depth = False
        for number, rule in enumerate(rules):
            self._add(number, rule)

    def state(self, reached: list[_Branch], followed: int = 0) -> State:
        self._followed += followed + _BRANCHES_FOR_A_STATE
        if self._followed > _MOST_BRANCHES:
            raise invalid_argument("/rules", _TANGLED)
        if not self._has_any_depth:  # then no token leads back to an earlier state
            return State(self, tuple(reached))
        # `**` may match nothing, so to reach a branch is also to reach its `**`.
        branches = tuple(sorted({*reached, *(b.any for b in reached if b.any)}, key=id))
        if branches not in self._states:
            self._states[branches] = State(self, branches)
        return self._states[branches]

    def _add(self, number: int, rule: Rule) -> None:
        wildcards = {"*": _Wildcard.ONE, "**": _Wildcard.ANY}
        tokens = [wildcards.get(token, token) for token in pointers.split(rule.path)]
        if len(tokens) - tokens.count(_Wildcard.ANY) > MAX_DEPTH:
            return  # no document is that deep
        self.steps |= {token: {} for token in tokens if isinstance(token, str)}
        self._has_any_depth |= _Wildcard.ANY in tokens
        counts = rule.kind in MERGING and MERGING[rule.kind].counts
        branch = self.root
        branch.counts |= counts
        for token in tokens:
            branch = branch.grow(token)
            branch.counts |= counts
        branch.ending.append(number)


def start(rules: Sequence[Rule]) -> State:
    """The state at the root."""
    paths = _Paths(rules)
    return paths.state([paths.root])


NO_RULES: Final = start(())
