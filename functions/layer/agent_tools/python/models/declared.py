"""The rules that annotations declare.

A recursive model has no end of paths, and the members of a union can give one path different rules.
So a place's rules are found when the merge gets there, from the types that stand there.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import is_dataclass
from functools import cached_property, lru_cache
from itertools import chain
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, NotRequired, Required, Union, get_args, get_origin

from typing_extensions import ReadOnly, get_type_hints, is_typeddict

from agent_tools.core.errors import ToolError, invalid_argument
from agent_tools.core.merge.rule import Kind, Rule
from agent_tools.core.merge.rule_paths import State
from agent_tools.core.merge.rules.keyed import children_by_token
from agent_tools.core.merge.tree import Sides
from agent_tools.core.rule_reading import read_rule
from agent_tools.core.values import ABSENT
from agent_tools.python.models.objects import (
    NOTHING,
    SETS,
    Original,
    is_record,
    is_root_model,
)

_SET = Rule("", "set")


class Merge:
    """A rule for the value that it annotates: `tokens: Annotated[int, Merge("counter")]`."""

    def __init__(
        self,
        kind: Kind,
        *,
        key: str | None = None,
        keys: Sequence[str] | None = None,
        unordered: bool = False,
    ) -> None:
        keys = list(keys) if isinstance(keys, tuple) else keys
        given = {"path": "", "merge": kind, "key": key, "keys": keys, "unordered": unordered}
        try:
            self._rule = read_rule(given)
        except ToolError as error:
            path, message = error.fields["details"][0].values()
            argument = "kind" if path == "/merge" else path[1:]
            raise ValueError(f"Merge({kind!r}), {argument}: {message}") from None

    def __repr__(self) -> str:
        return f"Merge({self._rule.kind!r})"


class DeclaredRules(State):
    """The rules at a place: the caller's, then those that are declared, then the preset's."""

    def __init__(
        self,
        allowed: "list[_Type]",
        inputs: Sequence[Original],
        callers: State,
        presets: State,
        classes: Mapping[int, type],
    ) -> None:
        """Of `inputs`, the first that is not None says which member of a union stands here."""
        self._inputs, self._classes = inputs, classes
        self._callers, self._presets = callers, presets
        self._first = next((each for each in inputs if each.value is not None), NOTHING)
        self._type = _type_of(self._first.value, allowed)
        self.matching = (*callers.matching, *self._type.rules, *presets.matching)
        self.counts = True  # a counter may be declared further in

    def __bool__(self) -> bool:
        return True

    def merging_rule(self, sides: Sides, base: Any = ABSENT) -> Rule | None:
        """Objects of different classes are each one value."""
        classes = {self._classes.get(id(json)) for json in (self._first.json, *sides.values())}
        return (
            Rule("", "atomic") if len(classes - {None}) > 1 else super().merging_rule(sides, base)
        )

    def rule_for(self, value: Any) -> Rule | None:
        return super().merging_rule({"any side": value})

    def enter(self, token: str) -> "DeclaredRules":
        return DeclaredRules(
            self._type.allowed_at(token),
            self._children.get(token, ()),
            self._callers.enter(token),
            self._presets.enter(token),
            self._classes,
        )

    @cached_property
    def _children(self) -> dict[str, list[Original]]:
        """What the inputs hold under each token of a path."""
        found: dict[str, list[Original]] = {}
        for each in self._inputs:
            tokens = children_by_token(each.json, self.rule_for([]))
            # A record's JSON may end with a member for its class, which is no child.
            for (token, _), child in zip(tokens, each.children.values(), strict=False):
                found.setdefault(token, []).append(child)
        return found


class _Type(NamedTuple):
    """One of the types that an annotation allows, with the rules that are declared on it."""

    origin: Any
    arguments: tuple[Any, ...] = ()
    rules: tuple[Rule, ...] = ()

    def fits(self, value: object) -> bool:
        if is_typeddict(self.origin):
            return isinstance(value, dict) and self.origin.__required_keys__ <= value.keys()
        if self.origin in (Mapping, Sequence):
            return isinstance(value, self.origin)
        return self.origin in type(value).__mro__

    def allowed_at(self, token: str) -> "list[_Type]":
        """The types that the child with this token may have."""
        fields = _fields(self.origin)
        if self.origin is tuple and ... not in self.arguments:
            fields = _by_position(self.arguments)
        if token in fields:
            return fields[token]
        if "0" in fields:  # a sequence has lost track of its position, so it may have any
            return [*chain(*fields.values())]
        return types_in(next((each for each in reversed(self.arguments) if each is not ...), Any))


def _type_of(value: Any, allowed: list[_Type], rules: tuple[Rule, ...] = ()) -> _Type:
    """Which of the types that an annotation allows the value has."""
    fitting = [each for each in allowed if each.fits(value)][:1] or allowed
    rules += tuple(rule for each in fitting for rule in each.rules)
    kind: type = type(value)
    if is_root_model(value):
        return _type_of(value.root, _fields(kind)["root"], rules)
    if is_record(value):  # it may be of a subclass, with fields of its own
        return _Type(kind, (), rules)
    return fitting[0]._replace(rules=(*rules, _SET) if isinstance(value, SETS) else rules)


def types_in(annotation: Any, rules: tuple[Rule, ...] = ()) -> list[_Type]:
    """The types that an annotation allows, once its unions and aliases are spelled out."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        # The outermost rule comes first, so that a field can override its alias.
        own = [each._rule for each in reversed(arguments) if isinstance(each, Merge)]
        return types_in(arguments[0], (*rules, *own))
    if origin in (Union, UnionType, Required, NotRequired, ReadOnly):
        found = [each for part in arguments for each in types_in(part, rules)]
        return [each for each in found if each.origin is not NoneType] or found
    if hasattr(origin, "__value__"):  # a generic alias of the `type` statement
        given = dict(zip(origin.__type_params__, arguments, strict=False))
        wanted = tuple(given.get(each, each) for each in origin.__value__.__parameters__)
        return types_in(origin.__value__[wanted], rules)
    if meaning := getattr(annotation, "__value__", getattr(annotation, "__supertype__", None)):
        return types_in(meaning, rules)  # a plain alias, or a NewType
    return [_Type(origin or annotation, arguments, rules)]


@lru_cache(maxsize=1024)
def _fields(kind: Any) -> Mapping[str, list[_Type]]:
    """The types of the fields of a model, a dataclass, a TypedDict or a NamedTuple, by token."""
    if hasattr(kind, "__pydantic_fields__"):
        return {
            name: types_in(each.rebuild_annotation())
            for name, each in kind.__pydantic_fields__.items()
        }
    if not (is_dataclass(kind) or is_typeddict(kind) or hasattr(kind, "_fields")):
        return {}
    try:
        hints = get_type_hints(kind, localns={kind.__name__: kind}, include_extras=True)
    except NameError as error:
        message = f"The annotations of {kind.__name__} cannot be read: {error}."
        raise invalid_argument("/base", message) from None
    if issubclass(kind, tuple):
        return _by_position(hints.values())
    return {name: types_in(hint) for name, hint in hints.items()}


def _by_position(annotations: Iterable[Any]) -> dict[str, list[_Type]]:
    return {str(index): types_in(each) for index, each in enumerate(annotations)}
