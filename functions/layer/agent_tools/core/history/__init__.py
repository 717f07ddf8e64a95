"""Merging versions whose histories cross.

A merge is right only against an ancestor that holds exactly the edits which its sides share.
Against an older one, a side's revert of a shared edit would look like no change, and a shared
increment would count twice. So heads that share more with some than with others are merged in
steps, each against its own ancestor. An ancestor that was never a version is built in the same way,
from the versions before it, and is `Unknown` wherever that merge conflicts.

    planning    decides from the clocks alone which merges are needed
    folding     carries those merges out
    reopening   turns the conflicts of several steps into one merge that the caller can settle

This module holds the one part that the git driver shares, so that the driver loads no more.
"""

from collections.abc import Sequence

from agent_tools.core.limits import Effort
from agent_tools.core.merge import rule_paths
from agent_tools.core.merge.entry import Options, Outcome
from agent_tools.core.merge.rule import Rule
from agent_tools.core.merge.settling import settle, side_chosen_by_rule
from agent_tools.core.merge.tree import Sides
from agent_tools.core.values import MaybeJson


class AncestorMerger:
    """Makes the merges that no caller sees, and whose conflicts therefore no caller can settle."""

    def __init__(self, rules: Sequence[Rule], effort: Effort, whole_sequences: bool) -> None:
        # The rules left and right choose by a version's id, so another peer may have chosen
        # otherwise. The rules max and min choose alike for every peer.
        rules = [rule for rule in rules if rule.kind not in ("left", "right")]
        self._effort = effort
        self.start = rule_paths.start(rules)
        self._options = Options(rules, whole_sequences=whole_sequences, start=self.start)

    def merge(self, base: MaybeJson, sides: Sides) -> Outcome:
        """The outcome lists every conflict. The ancestor is unknown where one has no settlement."""
        outcome = Outcome(base, sides, self._options, self._effort)
        for conflict in outcome.conflicts:
            if (side := side_chosen_by_rule(conflict)) is not None:
                settle(conflict, side)
        return outcome
