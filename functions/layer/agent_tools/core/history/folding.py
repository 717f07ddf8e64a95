"""Carries out a plan: builds the ancestors, and merges the heads against them."""

from itertools import accumulate
from typing import NamedTuple

from agent_tools.core import costs
from agent_tools.core.history import AncestorMerger
from agent_tools.core.history.planning import Moment, Plan, Recipe, by_id
from agent_tools.core.history.reopening import reopen, unknown_like
from agent_tools.core.limits import Budget
from agent_tools.core.merge.conflicts import Conflict
from agent_tools.core.merge.draft import Edit, Part
from agent_tools.core.merge.entry import Options, Outcome, merge
from agent_tools.core.merge.places import Place
from agent_tools.core.merge.settling import Resolutions
from agent_tools.core.merge.tree import Built, Computed, Run, Sides, Taken, Undecided, value_of
from agent_tools.core.values import ABSENT, MaybeJson, Unknown, fingerprint, levels

_LEVELS_PER_COPY = 16
_FEW_HEADS = 20  # even if this many remove all of the largest base, the merge is quick enough


class Reconciled(NamedTuple):
    outcome: Outcome
    """The outcome of the last merge, which has every conflict."""
    heads: Sides
    steps: list[Outcome]
    """The merges that came before it, if the heads have no one ancestor. Then the last merge's
    sides are copies of a draft, and not the heads' own documents."""
    base_is_given: bool
    """Whether the base of the last merge is one of the versions."""


def merge_heads(plan: Plan, options: Options, budget: Budget) -> Reconciled:
    """Merges the heads as the plan says.

    It raises OutOfEffortError if the ancestors or the steps take more work than the budget has.
    """
    folder = _Folder(options, budget)
    for moment, recipe in plan.ancestors.items():
        folder.ancestors[moment], _ = folder.fold(recipe)
    heads = {head.id: head.document for head in by_id(plan.heads.versions())}
    steps = plan.heads.steps
    # The recipe for the oldest of the heads' ancestors. A lone head is its own ancestor.
    oldest = plan.ancestors[steps[-1].shared] if steps else plan.heads
    base_is_given = len(steps) < 2 and not oldest.steps
    earlier: list[Outcome] = []
    if len(steps) > 1:
        outcome, earlier = folder.merge_in_steps(plan.heads, heads)
    else:
        base = folder.ancestors[steps[0].shared] if steps else oldest.first.document
        if len(heads) > _FEW_HEADS:
            # Whatever a head removed from base takes work to merge, but adds nothing to the size of
            # the request. So it is paid for here.
            weight = _weigh(base)
            budget.effort.spend(sum(max(weight - _weigh(head), 0) for head in heads.values()))
        # A path with an index means nothing to a caller who has never seen the base.
        options = options._replace(whole_sequences=len(heads) > 2 or not base_is_given)
        outcome = merge(base, heads, options, budget)

    if not (base_is_given or outcome.conflicts):
        # A fact of the real versions may not hold in a built ancestor, or in the copies of a draft.
        # So the result is also checked against the real versions.
        outcome.breaches = folder.merge(oldest.first.document, heads).check(Computed(outcome.value))
    return Reconciled(outcome, heads, earlier, base_is_given)


class _Folder:
    """Merges versions step by step, and keeps the ancestors that later steps need."""

    def __init__(self, options: Options, budget: Budget) -> None:
        self._options = options._replace(whole_sequences=True, finds_more_conflicts=True)
        self._budget, self._effort = budget, budget.effort
        self._merger = AncestorMerger(options.rules, budget.effort, whole_sequences=True)
        self.ancestors: dict[Moment, MaybeJson] = {}

    def fold(self, recipe: Recipe, checked: bool = False) -> tuple[MaybeJson, list[Outcome]]:
        """Merges a recipe's versions, and returns the document and the outcome of each step.

        The document has an Unknown at each conflict that is still open.
        """
        document = recipe.first.document
        outcomes: list[Outcome] = []
        for step in recipe.steps:
            sides = {recipe.first.id: document} | {v.id: v.document for v in step.versions}
            outcome = self.merge(self.ancestors[step.shared], sides)
            if checked:
                self._check(outcome, outcomes)
            outcomes.append(outcome)
            document = _with_unknowns(outcome, checked)
        return document, outcomes

    def merge_in_steps(self, recipe: Recipe, heads: Sides) -> tuple[Outcome, list[Outcome]]:
        """The steps merge all that they can. One more merge then decides what they left open."""
        draft, steps = self.fold(recipe, checked=True)
        if any(step.conflicts for step in steps) and any(step.followed for step in steps):
            # A conflict is reopened with what each head holds at its path. An edit that followed
            # a move is at another path in its own head, so reopening would lose it.
            rules = [rule for rule in self._options.rules if rule.kind != "moves"]
            self._merger = AncestorMerger(rules, self._effort, whole_sequences=True)
            draft, steps = self.fold(recipe, checked=True)

        resolutions = {resolution.path for resolution in self._options.resolutions}
        places: list[Place] = []
        failed: list[Conflict] = []
        mended = [path for step in steps for path in step.resolved]
        chosen = []
        for conflict in (conflict for step in steps for conflict in step.conflicts):
            if conflict.settlement is not None:  # by a rule such as max, which may be overruled
                chosen.append(conflict.path)
                self._budget.spend(len(chosen[-1]))
            if conflict.edits and conflict.settlement is None:
                failed.append(conflict)
            elif conflict.settlement is None or conflict.path in resolutions:
                places += conflict.place, *(_end_of_move(edit).place for edit in conflict.edits)
        ancestors = [step.base for step in steps]
        self._effort.spend(_weigh(draft) * len(heads))
        base, sides = reopen(draft, places, ancestors, heads, self._merger.start, self._effort)
        outcome = merge(base, sides, self._options, self._budget)
        if not mended:  # mending an early step can remove conflicts that later steps had
            outcome.resolutions.check_all_used()
        # A rule that ran out of effort leaves a conflict between whole copies of the draft, which
        # would be reported as if they were the heads' own values. So the call fails instead.
        self._effort.raise_if_exhausted()

        last = {*outcome.resolved, *(conflict.path for conflict in outcome.conflicts)}
        standing = [path for path in chosen if last.isdisjoint(_prefixes(path))]
        outcome.resolved = [*dict.fromkeys(standing + mended + outcome.resolved)]
        outcome.conflicts = [*{each.path: each for each in failed + outcome.conflicts}.values()]
        return outcome, steps

    def _check(self, step: Outcome, earlier: list[Outcome]) -> None:
        """Checks one step of the heads, and settles its failed checks as far as the caller has.

        They cannot wait for the last merge, whose copies do not show which head made which edit.
        In a step, the first side stands for all the heads that the earlier steps merged.
        """
        found = step.failed_checks([each for each in step.conflicts if each.settlement is None])
        merged = {name for each in earlier for name in each.sides}
        # A value that mended a count in one step may meet another head's count in the next.
        mended = {path for each in earlier for path in each.resolved}
        first = next(iter(step.sides))
        given = self._options.resolutions
        choices = Resolutions([r._replace(side=first) if r.side in merged else r for r in given])
        conflicts, step.conflicts = step.conflicts + found, []
        for conflict in conflicts:
            is_decided_here = conflict.edits or conflict.path in mended
            if conflict.depends_on_others:
                step.draft.keep(conflict.edits)
            elif is_decided_here and choices.settle(conflict, step.draft):
                step.resolved.append(conflict.path)
            else:
                step.conflicts.append(conflict)

    def merge(self, base: MaybeJson, sides: Sides) -> Outcome:
        """Makes one merge of the history, and pays for the size of its inputs.

        A request's size bounds a single merge, but a history can use one version many times.
        """
        self._effort.spend(_weigh(base) * len(sides) // 2 + sum(map(_weigh, sides.values())))
        outcome = self._merger.merge(base, sides)
        nodes = [outcome.draft.root.node]
        for node in nodes:
            if isinstance(node, Built):
                nodes += (child for child in node.decided.values() if not isinstance(child, Taken))
        self._effort.spend(costs.DECISION * len(nodes))
        return outcome


def _with_unknowns(outcome: Outcome, checked: bool) -> MaybeJson:
    """The merged document, with an Unknown in place of each open conflict."""
    unknowns: dict[Undecided, Run] = {}
    for conflict in outcome.conflicts:
        if conflict.settlement is None and not (checked and conflict.edits):
            held = next(each for each in conflict.versions if each is not ABSENT)
            unknown = unknown_like(held, conflict.place.matched_by)
            unknowns[conflict] = [(conflict.key, Computed(unknown))]
            for edit in conflict.edits:
                outcome.draft.replaced[_end_of_move(edit)] = Computed(Unknown())
    return value_of(outcome.tree, lambda node: unknowns.get(node) or node.standing())


def _end_of_move(edit: Edit) -> Part:
    """What is unknown while the edit is undecided: its member, or the whole array around it.

    An unknown element alone would not do, since a later merge would take it for a removed one.
    """
    return next(part for part in edit.part.lineage() if not part.place.is_inside_array)


def _prefixes(path: str) -> list[str]:
    """The paths of a value and of all the values that contain it."""
    return list(accumulate(path.split("/"), "{}/{}".format))


def _weigh(document: MaybeJson) -> float:
    """The steps of effort that it takes to look through one input."""
    widths = [len(level) for level in levels(document)]
    # The fingerprint of a value that holds an Unknown is copied once for each level.
    copies = 1 + len(widths) // _LEVELS_PER_COPY
    size = len(fingerprint(document)) * copies
    return costs.LEVEL * len(widths) + sum(widths) + costs.BYTE * size
