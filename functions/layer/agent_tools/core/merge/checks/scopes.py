"""What a check looks at, and what it reports.

A scope is one container of the result, beside the same container in every input. The checks know
nothing of how the result was made, so they can audit a merge that git made by lines.
"""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import compress, filterfalse, repeat
from operator import eq, itemgetter
from typing import Any, Literal, NamedTuple, TypeAlias

from agent_tools.core import costs, pointers
from agent_tools.core.ids import naming_members
from agent_tools.core.limits import Effort
from agent_tools.core.merge.rule_paths import State
from agent_tools.core.merge.rules.keyed import token_of
from agent_tools.core.merge.tree import Alignments, Path, Source
from agent_tools.core.values import ABSENT, CONTAINERS, fingerprint

Check: TypeAlias = Literal[
    "unique", "once", "reference", "acyclic", "count", "shape", "order", "schema"
]


class Breach(NamedTuple):
    """A fact that every input has, and that the result lacks."""

    check: Check
    steps: Path
    """Where the fact breaks, in the result."""
    hint: str
    fact: Hashable
    """Tells this breach from others. It stays the same while other edits are undone."""
    companions: Sequence[Path] = ()
    """Other values that take part, such as the first of two equal ones. For a container, that is
    all that came or went in it."""
    missing: Hashable = None
    """For a reference, the one name that went from the container among its companions."""
    counter_mends: bool = False
    """Whether the rule `counter` would give the number that the fact asks for."""

    @property
    def path(self) -> str:
        return pointers.join(map(str, self.steps))


class Context(NamedTuple):
    """What all the scopes of one result share."""

    sources: Sequence[Source]
    alignments: Alignments
    effort: Effort


class Scope:
    """One container of the result, beside the same container in every input.

    Each list of versions here has the result first, then base, and then the sides.
    """

    def __init__(
        self,
        versions: list[Any],
        rules: State,
        context: Context,
        parent: "Scope | None" = None,
        name: Hashable = None,
    ) -> None:
        context.effort.spend(costs.SCOPE + len(versions))
        self.result = versions[0]
        kind = type(self.result)
        self.is_array = kind is list
        holders = [*map(type, versions)].count(kind)
        self.is_assembled = holders > 2 and self.result not in versions[1:]
        """Whether the merge put it together from several inputs. Only then can a fact break."""
        self.versions = [version if type(version) is kind else kind() for version in versions]
        """An input that has no such container counts as having an empty one."""
        self.rules = rules
        self.effort = context.effort
        self.parent = parent
        self.name = name
        self.alignment = context.alignments.get(id(self.result))
        """How the merge matched the elements, if it built this array."""
        self._context = context

        self.named_by: str | None = None
        """The member that names an array's records, if one tells them apart in every input."""
        self.has_names = True
        """Whether the children's names are values of the document, which others could refer to."""
        self.names = self.tables = self.versions
        """What each child is called, in order, and the children by name."""
        if self.is_array:
            self.names = self._name_elements()
            self.tables = list(map(dict, map(zip, self.names, self.versions)))

        result, *inputs = self.tables
        same = list(result)
        for table in inputs:
            theirs = map(table.get, same, repeat(ABSENT))
            same = list(compress(same, map(eq, map(result.get, same), theirs)))
        self.changed = dict(result)
        """The result's children that some input lacks, or has differently."""
        for name in same:
            del self.changed[name]

    def _name_elements(self) -> list[Any]:
        """Gives each element a name by which it can be found in every version of the array.

        The name is the first of these that works: a member that tells the records apart, the scalar
        itself, the key that the merge matched it by, its index, or its content.
        """
        for member in naming_members(next((array[0] for array in self.versions if array), None)):
            with suppress(KeyError, TypeError):  # an element has no scalar there
                names = [list(map(itemgetter(member), array)) for array in self.versions]
                if all([len(set(each)) == len(each) for each in names][1:]):
                    self.named_by = member
                    return names
        if all(set(map(type, array)).isdisjoint(CONTAINERS) for array in self.versions):
            return self.versions
        self.has_names = False
        if self.alignment:
            matched, keys = self.alignment
            return [keys, *map(matched.version, self._context.sources)]
        if len(set(map(len, self.versions))) == 1:
            return [range(len(array)) for array in self.versions]
        return [list(map(fingerprint, array)) for array in self.versions]

    @cached_property
    def children(self) -> list["Scope"]:
        """The changed containers in this one, but for those that a rule keeps from the checks."""
        scopes = []
        for name, child in self.changed.items():
            if isinstance(child, CONTAINERS):
                rules = rules_within(self.rules, self.result, self.step(name))
                if not is_sealed(rules, child):
                    versions = [table.get(name) for table in self.tables]
                    scopes.append(Scope(versions, rules, self._context, self, name))
        return scopes

    def removed(self) -> Iterator["Scope"]:
        """The containers that base has as members of this object, and the result lacks."""
        for name in (
            () if self.is_array else filterfalse(self.result.__contains__, self.versions[1])
        ):
            _, *inputs = (version.get(name) for version in self.versions)
            if isinstance(inputs[0], CONTAINERS):
                yield Scope([type(inputs[0])(), *inputs], self.rules, self._context, self, name)

    @cached_property
    def walk(self) -> list["Scope"]:
        """This scope and all the changed ones below it, from the outside in."""
        scopes = [self]
        for scope in scopes:
            scopes += scope.children
        return scopes

    @cached_property
    def _indices(self) -> dict[Hashable, int]:
        return {name: index for index, name in enumerate(self.names[0])}

    def step(self, name: Any) -> str | int:
        """The member's name, or the element's index in the result."""
        return self._indices[name] if self.is_array else name

    def lineage(self) -> Iterator["Scope"]:
        """This scope, and those that hold it."""
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    @cached_property
    def path(self) -> Path:
        return (*self.parent.path, self.parent.step(self.name)) if self.parent else ()

    @cached_property
    def route(self) -> tuple[Hashable, ...]:
        """Like `path`, but by names, which do not shift when an element comes or goes."""
        return (*self.parent.route, self.parent.has_names and self.name) if self.parent else ()

    def at(self, *steps: str | int) -> str:
        """A place at or below this scope, as a hint names it."""
        return name_path((*self.path, *steps))

    def breach(
        self, check: Check, steps: Path, hint: str, subject: Hashable = None, *more: Any
    ) -> Breach:
        """Makes a breach in this scope.

        `subject` tells it from other breaches of this check here, and `more` are its last fields.
        """
        return Breach(check, (*self.path, *steps), hint, (check, self.route, subject), *more)


def name_path(path: Path) -> str:
    return pointers.name_place(list(map(str, path))) if path else "the document"


def rules_within(rules: State, container: Any, step: str | int) -> State:
    """The rules for one child of a container."""
    rule = rules.rule_for(container) if isinstance(step, int) else None
    is_keyed = rule and rule.kind == "keyed"
    return rules.enter(token_of(rule, container[step]) if rule and is_keyed else str(step))


def is_sealed(rules: State, value: Any) -> bool:
    """Whether a rule says that nothing inside this value is to be checked."""
    rule = rules.rule_for(value)
    return rules.has("unchecked") or bool(rule and rule.kind in ("atomic", "append"))
