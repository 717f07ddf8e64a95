"""A merge of values, from the engine's tree to settled conflicts. `core.report` adds the text.

engine --> moves --> checks --> settling --> a last check of what was settled
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from agent_tools.core.limits import Budget, Effort, OutOfEffortError
from agent_tools.core.merge import rule_paths
from agent_tools.core.merge.blame import Blame
from agent_tools.core.merge.checks import TOO_MUCH_WORK, Checker, Validate
from agent_tools.core.merge.checks.scopes import Breach
from agent_tools.core.merge.conflicts import Conflict, FailedCheck
from agent_tools.core.merge.draft import Draft, Part
from agent_tools.core.merge.engine import Engine
from agent_tools.core.merge.moves import (
    Move,
    find_moves,
    follow,
    may_be_disputed,
    miscounted,
    tie,
)
from agent_tools.core.merge.places import Place
from agent_tools.core.merge.rule import Rule
from agent_tools.core.merge.settling import Resolution, Resolutions, settle, side_chosen_by_rule
from agent_tools.core.merge.tree import Computed, Node, Sides, value_of
from agent_tools.core.values import MaybeJson


class Options(NamedTuple):
    rules: Sequence[Rule] = ()
    resolutions: Sequence[Resolution] = ()
    prefer: str | None = None
    """The side that wins each conflict that is left, unless a rule or a check failed there."""
    validate: Validate | None = None
    """The document's schema, for the check `schema`."""
    checks_only_warn: bool = False
    """Whether a failed check is a warning and no conflict, as in the plain structural merge."""
    whole_sequences: bool = False
    """Whether any conflict in a sequence is one conflict of the whole array."""
    start: rule_paths.State | None = None
    """The rules at the root, where there are more than `rules` can list."""
    finds_more_conflicts: bool = False
    """Whether the caller has conflicts of its own, for the resolutions that are left over."""


class Outcome:
    """The state of one merge: its decisions, its conflicts and how they were settled.

    Creating one runs the engine and looks at moves. It settles no conflict, and runs no other
    check.
    """

    def __init__(self, base: MaybeJson, sides: Sides, options: Options, effort: Effort) -> None:
        self.resolutions = Resolutions(options.resolutions)
        """The resolutions that have matched no conflict yet."""
        rules = options.start
        if rules is None:
            rules = rule_paths.start(options.rules) if options.rules else rule_paths.NO_RULES
        root = Place(rules)
        engine = Engine(effort, options.whole_sequences)
        merged = engine.merge(base, sides, root)
        self.base = base
        self.sides = sides
        self.options = options
        self.effort = effort
        """What is left of the allowance of work, for advice and layout."""
        self.draft = Draft(Part(merged, {None: base, **sides}, root, effort))  # type: ignore[dict-item]
        self.checker = Checker(self.draft.root.versions, rules, options.validate, effort)
        self.disputed_orders = engine.disputed_orders
        """Where the sides reordered the same members differently."""
        self.conflicts = engine.conflicts
        """The conflicts that no resolution, rule or `prefer` settled."""
        self.resolved: list[str] = []
        """The paths of the conflicts that were settled."""
        self.preferred: list[Conflict] = []
        """The conflicts that `prefer` settled."""
        self.followed: list[Move] = []
        """The moves that an edit followed."""
        self._checked_moves: list[Move] = []
        self.breaches: list[Breach] = []
        """The checks that the result fails though no conflict is left."""
        self._unchecked: list[Breach] = []
        # A conflict may lie at the end of a move. But the plain merge warns only if it is clean.
        has_conflicts_to_tie = self.conflicts and not options.checks_only_warn
        if has_conflicts_to_tie or (not self.conflicts and may_be_disputed(merged)):
            self._look_at_moves()

    @cached_property
    def moves(self) -> list[Move]:
        """Every side's moves. If the search takes too much work, the document is one conflict."""
        try:
            return find_moves(self.draft, self.effort)
        except OutOfEffortError:
            self._unchecked = [TOO_MUCH_WORK]
            return []

    def _look_at_moves(self) -> None:
        removed = {conflict: move for move in self.moves if (conflict := follow(move, self.draft))}
        self.followed = list(removed.values())
        self.conflicts = [conflict for conflict in self.conflicts if conflict not in removed]
        self._checked_moves = [move for move in self.moves if move.is_checked]
        if self.options.checks_only_warn:
            return
        self.conflicts += tie(self._checked_moves, self.draft)
        root = self.draft.root
        if self._unchecked and not isinstance(root.node, Conflict):
            self.conflicts.append(FailedCheck(self._unchecked[0], self.draft.reopen([root]), root))

    @cached_property
    def tree(self) -> Node:
        """The decisions. Ask for it only once the conflicts are settled."""
        return self.draft.tree()

    @cached_property
    def value(self) -> MaybeJson:
        """The result, with base at each open conflict."""
        return value_of(self.tree)

    def failed_checks(self, others: Sequence[Conflict]) -> list[Conflict]:
        """The checks that fail, as conflicts. `others` are the conflicts that are open already."""
        return Blame(self.draft, self.checker, self.effort).conflicts(others, lambda: self.moves)

    def check(self, result: Node) -> list[Breach]:
        """The checks that a finished result fails."""
        once = miscounted(self._checked_moves, result, [*self.sides.values()])
        return [*self._unchecked, *once, *self.checker.breaches(result).values()]


def merge(base: MaybeJson, sides: Sides, options: Options, budget: Budget) -> Outcome:
    """Merges the sides, checks the result, and settles the conflicts that `options` decides.

    The length of each conflict's path is paid from `budget`, since paths can be very long.
    """
    outcome = Outcome(base, sides, options, budget.effort)
    for conflict in outcome.conflicts:
        budget.spend(len(conflict.path))
    if not options.checks_only_warn:
        outcome.conflicts += outcome.failed_checks(outcome.conflicts)

    left_open = []
    for conflict in outcome.conflicts:
        if _settle(conflict, outcome):
            outcome.resolved.append(conflict.path)
        else:
            left_open.append(conflict)
    # Once the caller has settled all the conflicts on which a failed check depends, it only warns.
    if all(conflict.depends_on_others for conflict in left_open):
        for conflict in left_open:
            outcome.draft.keep(conflict.edits)
        left_open = []
    outcome.conflicts = left_open
    if not options.finds_more_conflicts:
        outcome.resolutions.check_all_used()
    if not left_open and (outcome.resolved or options.checks_only_warn):
        outcome.breaches = outcome.check(outcome.tree)
    return outcome


def audit(result: MaybeJson, base: MaybeJson, sides: Sides, options: Options) -> list[Breach]:
    """The checks that a result fails, whoever made it: git's merge by lines, for example."""
    return Outcome(base, sides, options, Effort()).check(Computed(result))


def _settle(conflict: Conflict, outcome: Outcome) -> bool:
    """Settles a conflict by a resolution, a rule such as `max`, or `prefer`, if any of them can."""
    if outcome.resolutions.settle(conflict, outcome.draft):
        return True
    side = side_chosen_by_rule(conflict)
    if side is None and not conflict.is_obstacle and (side := outcome.options.prefer):
        outcome.preferred.append(conflict)
    if side is None:
        return False
    # A rule or `prefer` chooses without regard to checks, so it must not undo the edits that a
    # check tied to this conflict.
    if conflict.check:
        outcome.draft.keep(conflict.edits)
        conflict.edits = ()
    settle(conflict, side)
    return True
