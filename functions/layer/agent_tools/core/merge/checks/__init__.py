"""Checks on a merge's result: what is true of base and of every side must be true of the result.

Two edits can each be valid and still break a document together. Nobody writes a schema for these
checks, since the inputs are the evidence. A wrong guess in matching could give a wrong result, but
a fact that holds only by chance can at worst give a conflict.

    result, inputs --scopes--> containers side by side --checks--> breaches --blame--> conflicts

A fact can break only in a container that the merge assembled from several sides. So each check
starts from what changed there, and reads the whole of the inputs only to confirm a suspect. To add
a check, write a function whose docstring is its smallest example, and list it below.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, Final, TypeAlias

from agent_tools.core.limits import Effort, OutOfEffortError
from agent_tools.core.merge.checks import counts, references, shapes, unique
from agent_tools.core.merge.checks.scopes import (
    Breach,
    Check,
    Scope,
    is_sealed,
    name_path,
    rules_within,
)
from agent_tools.core.merge.rule_paths import State
from agent_tools.core.merge.tree import Path
from agent_tools.core.values import ABSENT, CONTAINERS, Json, MaybeJson, Number, holds_unknown

Validate: TypeAlias = Callable[[Json], Iterable[tuple[Path, str]]]
"""Gives a document's errors under a schema, each as a path and a message."""

_Finder: TypeAlias = Callable[[Scope], Iterator[Breach]]

_IN_EACH_CONTAINER: Final[tuple[tuple[Check, _Finder], ...]] = (
    ("unique", unique.repeats_among_arrays),
    ("unique", unique.repeats_in_a_member),
    ("acyclic", references.cycles),
    ("count", counts.stale_numbers),
    ("shape", shapes.uneven_rows),
    ("shape", shapes.rows_unlike_header),
    ("shape", shapes.unpaired_arrays),
    ("shape", shapes.records_left_out),
    ("order", shapes.misordered),
)
_ACROSS_THE_DOCUMENT: Final[tuple[tuple[Check, _Finder], ...]] = (
    ("reference", references.dangling_names),
    ("reference", references.dangling_pointers),
)
"""The check `once` is in `moves`, which knows where values went. `schema` is `Checker`'s own."""

_RULES_FOR_NUMBERS = ("counter", "max", "min")


class Checker:
    """Checks any number of results against one set of inputs."""

    def __init__(
        self, inputs: Sequence[MaybeJson], rules: State, validate: Validate | None, effort: Effort
    ) -> None:
        """`inputs` are base and then the sides, and `rules` are those at the root."""
        self._inputs = inputs
        self._rules = rules
        self._validate = validate
        self._effort = effort
        self._errors_of_inputs: set[Hashable] | None = None

    def breaches(self, result: MaybeJson) -> dict[Hashable, Breach]:
        """The result's breaches, by their facts."""
        if result is ABSENT or result in self._inputs or self._rules.has("unchecked"):
            return {}
        found: dict[Hashable, Breach] = {}
        for breach in (*self._broken_facts(result), *self._new_errors(result)):
            if not self._is_exempt(breach, result):
                found.setdefault(breach.fact, breach)
        return found

    def _broken_facts(self, result: Json) -> Iterator[Breach]:
        if not isinstance(result, CONTAINERS) or is_sealed(self._rules, result):
            return
        root = Scope([result, *self._inputs], self._rules, self._effort)
        assembled = [scope for scope in root.walk if scope.is_assembled]
        for scopes, table in (([root], _ACROSS_THE_DOCUMENT), (assembled, _IN_EACH_CONTAINER)):
            for check, find in table:
                try:
                    for scope in scopes:
                        yield from find(scope)
                except OutOfEffortError:
                    hint = (
                        f"The check {check} would take too much work, so the result may be wrong."
                    )
                    yield root.breach(check, (), hint)
                    return

    def _new_errors(self, result: Json) -> Iterator[Breach]:
        """The errors under the schema that no input has."""
        if not (self._validate and (errors := self._errors(result))):
            return
        if self._errors_of_inputs is None:
            self._errors_of_inputs = {fact for each in self._inputs for fact in self._errors(each)}
        for fact, (path, message) in errors.items():
            if fact not in self._errors_of_inputs:
                hint = f"The result fails its schema at {name_path(path)}: {message.rstrip('.')}."
                yield Breach("schema", path, hint, fact)

    def _errors(self, document: MaybeJson) -> dict[Hashable, tuple[Path, str]]:
        """By their facts, which leave out indices, since those differ between the inputs."""
        if self._validate is None or document is ABSENT or holds_unknown(document):
            return {}
        return {
            (message, *(step for step in path if isinstance(step, str))): (path, message)
            for path, message in self._validate(document)
        }

    def _is_exempt(self, breach: Breach, result: Any) -> bool:
        """Whether it lies under `unchecked`, or at a number that has a rule of its own."""
        rules = self._rules
        for step in breach.steps:
            rules = rules_within(rules, result, step)
            if rules.has("unchecked"):
                return True
            result = result.get(step) if isinstance(result, dict) else result[step]
        has_own_rule = any(rule.kind in _RULES_FOR_NUMBERS for rule in rules.matching)
        return has_own_rule and isinstance(result, Number) and breach.check != "schema"
