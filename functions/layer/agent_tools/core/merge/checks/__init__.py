"""Checks on a merge's result: what is true of base and of every side must be true of the result.

Two edits can each be valid and still break a document together. Nobody writes a schema for these
checks, since the inputs are the evidence. A wrong guess in matching could give a wrong result, but
a fact that holds only by chance can at worst give a conflict.

    result, inputs --scopes--> containers side by side --checks--> breaches --blame--> conflicts

A fact can break only in a container that the merge assembled from several sides. So each check
starts from what changed there, and reads the whole of the inputs only to confirm a suspect. To add
a check, write a function whose docstring is its smallest example, and list it below.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain, islice
from typing import Any, Final, TypeAlias

from agent_tools.core import costs
from agent_tools.core.limits import Effort, OutOfEffortError
from agent_tools.core.merge.checks import counts, references, shapes, unique
from agent_tools.core.merge.checks.scopes import (
    Breach,
    Context,
    Scope,
    is_sealed,
    name_path,
    rules_within,
)
from agent_tools.core.merge.rule_paths import State
from agent_tools.core.merge.rules.choosing import CHOOSING
from agent_tools.core.merge.tree import Node, Path, Source, Standing, Undecided, value_of
from agent_tools.core.values import ABSENT, CONTAINERS, Json, MaybeJson, Number, holds_unknown

Validate: TypeAlias = Callable[[Json], Iterable[tuple[Path, str]]]
"""Gives a document's errors under a schema, each as a path and a message."""

_IN_EACH_CONTAINER: Final = (
    unique.repeats_among_arrays,
    unique.repeats_in_a_member,
    references.cycles,
    counts.stale_numbers,
    shapes.uneven_rows,
    shapes.unpaired_arrays,
    shapes.records_left_out,
)
"""The check `once` is in `moves`, which knows where values went. `schema` is `Checker`'s own."""

TOO_MUCH_WORK: Final = Breach(
    "once", (), "Checking the result would take too much work, so it may be wrong.", None
)

_RULES_FOR_NUMBERS = ("counter", "max", "min")


class Checker:
    """Checks any number of results against one set of inputs."""

    def __init__(
        self,
        inputs: Mapping[Source, MaybeJson],
        rules: State,
        validate: Validate | None,
        effort: Effort,
    ) -> None:
        """`inputs` are base and then the sides, and `rules` are those at the root."""
        self._inputs = inputs
        self._rules = rules
        self._validate = validate
        self._effort = effort

    def breaches(
        self, tree: Node, standing: Standing = Undecided.standing
    ) -> dict[Hashable, Breach]:
        """The breaches of a tree's value, by their facts."""
        if self._rules.has("unchecked"):
            return {}
        context = Context(list(self._inputs), {}, self._effort)
        result = value_of(tree, standing, context.alignments)
        found: dict[Hashable, Breach] = {}
        try:
            for breach in chain(self._broken_facts(result, context), self._new_errors(result)):
                if not self._is_exempt(breach, result):
                    found.setdefault(breach.fact, breach)
                self._effort.spend(costs.BREACH + costs.BREACH_LEVEL * len(breach.steps))
        except OutOfEffortError:
            return dict(islice(found.items(), 1)) or {None: TOO_MUCH_WORK}
        return found

    def _broken_facts(self, result: MaybeJson, context: Context) -> Iterator[Breach]:
        is_an_input = result in self._inputs.values() and not context.alignments
        if is_an_input or not isinstance(result, CONTAINERS) or is_sealed(self._rules, result):
            return
        root = Scope([result, *self._inputs.values()], self._rules, context)
        yield from references.dangling_names(root)
        yield from references.dangling_pointers(root)
        for scope in root.walk:
            for find in _IN_EACH_CONTAINER if scope.is_assembled else ():
                yield from find(scope)
            yield from shapes.misordered(scope)

    def _new_errors(self, result: MaybeJson) -> Iterator[Breach]:
        """The errors under the schema that no input has."""
        for fact, (path, message) in self._errors(result).items():
            if fact not in self._errors_of_inputs:
                hint = f"The result fails its schema at {name_path(path)}: {message.rstrip('.')}."
                yield Breach("schema", path, hint, fact)

    @cached_property
    def _errors_of_inputs(self) -> set[Hashable]:
        return {fact for document in self._inputs.values() for fact in self._errors(document)}

    def _errors(self, document: MaybeJson) -> dict[Hashable, tuple[Path, str]]:
        """A document's errors under the schema, each keyed by its message and its path.

        The key leaves out the path's indices, since those differ between the inputs.
        """
        if self._validate is None or document is ABSENT or holds_unknown(document):
            return {}
        return {
            (message, *(step for step in path if isinstance(step, str))): (path, message)
            for path, message in self._validate(document)
        }

    def _is_exempt(self, breach: Breach, result: Any) -> bool:
        """Whether a breach lies under `unchecked`, or at a number that has a rule of its own."""
        rules = self._rules
        for step in breach.steps:
            rules = rules_within(rules, result, step)
            if rules.has("unchecked"):
                return True
            result = result.get(step) if isinstance(result, dict) else result[step]
        has_own_rule = any(
            rule.kind in _RULES_FOR_NUMBERS or (rule.kind in CHOOSING and "**" not in rule.path)
            for rule in rules.matching
        )
        return has_own_rule and isinstance(result, Number) and breach.check != "schema"
