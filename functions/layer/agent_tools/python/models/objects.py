"""The objects that a model holds: how to take them apart, copy them, and show them as JSON.

A *record* is a model or a dataclass. The JSON is only for the merge to look at. It is never read
back, except for a value that a rule computed.
"""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from copy import copy, deepcopy
from dataclasses import dataclass, fields, is_dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import cached_property, lru_cache
from types import NoneType
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from pydantic import BaseModel, RootModel, Secret, SecretBytes, SecretStr

from agent_tools.core.limits import MAX_DEPTH
from agent_tools.core.text.writing import write_text
from agent_tools.core.values import ABSENT, CONTAINERS, Json, Number
from agent_tools.python.values import Steps, endless, refusal, spell

SETS = (set, frozenset)
_ARRAYS = (list, tuple, deque, *SETS)
_IMMUTABLE = {NoneType, bool, int, float, Decimal, str, bytes, date, datetime, UUID}
_MICROSECOND = timedelta(microseconds=1)


@dataclass(eq=False)
class Original:
    """An object of one input, with the JSON that stands for it."""

    value: Any
    json: Any

    @cached_property
    def children(self) -> dict[str, "Original"]:
        """Its members or elements, by their tokens in a plain pointer."""
        found = _parts(unwrapped(self.value)) or {}
        pairs = found.items() if isinstance(found, dict) else enumerate(found)
        return {str(step): Original(part, self.json[step]) for step, part in pairs}

    def at(self, tokens: Iterable[str | int]) -> "Original":
        found = self
        for token in tokens:
            found = found.children[str(token)]
        return found


NOTHING = Original(ABSENT, ABSENT)


class Encoder:
    """Makes one call's JSON. Unequal objects may get equal JSON, as a date and its text do."""

    def __init__(self) -> None:
        self.classes: dict[int, type] = {}
        """The class that each object or array was made from, by its `id()`."""
        self._first_with_names: dict[tuple[str, ...], type] = {}
        self._made: list[Json] = []  # holding them keeps their ids from being used again

    def json(self, value: Any, path: Steps) -> Any:
        if type(value) is str:
            return value
        if type(value) in _IMMUTABLE:  # these are short cuts for the commonest leaves
            return _leaf(value, path)
        inner = unwrapped(value)
        found = _parts(inner)
        if found is None:
            return _leaf(inner, path)
        if len(path) > MAX_DEPTH:
            raise endless(path)
        made: Json
        if isinstance(inner, SETS):
            made = [_as_scalar(element, path) for element in found]
        elif isinstance(found, list):
            made = [self.json(element, (*path, index)) for index, element in enumerate(found)]
        else:
            if _has_namesakes(inner, found):
                raise refusal(path, 'Two of its keys have one name in a path, as 1 and "1" do.')
            made = {name: self.json(member, (*path, name)) for name, member in found.items()}
            kind = type(inner)
            if is_record(inner) and self._first_with_names.setdefault((*made,), kind) is not kind:
                # Without this member, a change to a class with the same fields would not show.
                made[f"__class__ {kind.__qualname__}"] = True
        self.classes[id(made)] = class_of(value)
        self._made.append(made)
        return made


def name_of(key: Any) -> str:
    """What stands for a dict's key in a path."""
    json = _as_scalar(key, ("key",))
    return json if isinstance(json, str) else write_text(json)


def computed(result: Any, terms: list[Any]) -> Any:
    """What a rule made, in the type of the values that it was made from."""
    if not isinstance(result, Number):
        return result
    exact = Decimal(result.decode())
    if any(isinstance(term, timedelta) for term in terms):
        return int(Fraction(exact) * 10**6) * _MICROSECOND
    if any(isinstance(term, Decimal) for term in terms):
        return exact
    return float(exact) if any(isinstance(term, float) for term in terms) else int(exact)


def _field_names(kind: type) -> tuple[str, ...] | None:
    """The fields of a class of records, or None for any other class."""
    if issubclass(kind, BaseModel):
        return tuple(kind.model_fields)
    return tuple(field.name for field in fields(kind)) if is_dataclass(kind) else None


field_names: Callable[[type], tuple[str, ...] | None] = lru_cache(maxsize=1024)(_field_names)


def is_record(value: object) -> bool:
    return field_names(type(value)) is not None


def is_root_model(value: object) -> bool:
    return RootModel in type(value).__mro__  # several times as fast as isinstance


def class_of(value: object) -> type:
    """All kinds of dict count as one class."""
    return dict if isinstance(value, dict) else type(value)


def unwrapped(value: Any) -> Any:
    """A root model stands for its root, in paths as in pydantic's own errors."""
    return unwrapped(value.root) if is_root_model(value) else value


def members(record: Any) -> dict[str, Any]:
    """A record's fields, and a model's extra and private ones, but no cached property."""
    names = field_names(type(record)) or ()
    if not isinstance(record, BaseModel):
        return {name: getattr(record, name) for name in names if hasattr(record, name)}
    stored = vars(record)  # reading a deprecated field as an attribute would warn
    found = {name: stored[name] for name in names if name in stored}
    found.update(record.__pydantic_extra__ or (), **record.__pydantic_private__ or {})
    return found


def assembled(like: Any, children: Any) -> Any:
    """An object of the same type as `like`, from a dict or a list of its children."""
    if type(like) in CONTAINERS:
        return children
    if is_record(like):
        return _record(like, children)
    if hasattr(like, "_fields"):  # a NamedTuple; validation faults one of another length
        return like._make(children) if len(children) == len(like) else tuple(children)
    if isinstance(like, (tuple, *SETS)):
        return type(like)(children)
    made = copy(like)  # which keeps a defaultdict's factory and a deque's length
    made.clear()
    (made.update if isinstance(made, dict) else made.extend)(children)
    return made


def copied(value: Any, copy_record: Callable[[Any], Any] | None = None) -> Any:
    """What deepcopy gives, several times as fast. `copy_record` copies the outermost records."""
    if type(value) in _IMMUTABLE:
        return value
    if is_record(value):
        return copy_record(value) if copy_record else _record(value, copied(members(value)))
    if isinstance(value, dict):
        return assembled(value, {key: copied(each, copy_record) for key, each in value.items()})
    if isinstance(value, _ARRAYS):
        return assembled(value, [copied(each, copy_record) for each in value])
    return deepcopy(value)


def _record(like: Any, children: Mapping[str, Any]) -> Any:
    """Makes a record as unpickling does, so that no validator runs."""
    made = object.__new__(type(like))
    if not isinstance(made, BaseModel):
        for name, child in children.items():
            object.__setattr__(made, name, child)
        return made
    rest = dict(children)
    declared = {name: rest.pop(name) for name in field_names(type(like)) or () if name in rest}
    private = {name: rest.pop(name) for name in like.__private_attributes__ if name in rest}
    state = {
        "__dict__": declared,
        "__pydantic_fields_set__": like.__pydantic_fields_set__ & children.keys(),
        "__pydantic_extra__": None if like.__pydantic_extra__ is None else rest,
        "__pydantic_private__": None if like.__pydantic_private__ is None else private,
    }
    BaseModel.__setstate__(made, state)
    return made


def _parts(value: Any) -> Any:
    """A dict of members by name, a list of elements, or None for a leaf."""
    if is_record(value):
        return members(value)
    if isinstance(value, dict):
        return {name_of(key): member for key, member in value.items()}
    if isinstance(value, SETS):
        # 1 and "1" have one name, and a tie would leave their order to their hashes.
        return sorted(value, key=lambda element: (name_of(element), isinstance(element, str)))
    return list(value) if isinstance(value, _ARRAYS) else None


def _leaf(value: Any, path: Steps) -> Any:
    if value is None or type(value) in (str, bool):
        return value
    if isinstance(value, Enum):
        return _as_scalar(value.value, path)
    if isinstance(value, int | float | Decimal) and (number := spell(value)):
        return number
    if isinstance(value, datetime) and isinstance(value.tzinfo, ZoneInfo):
        return f"{value.isoformat()}[{value.tzinfo.key}]"  # two zones can share an offset
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        return f"{value // _MICROSECOND}e-6".encode()  # seconds, so that a counter can add it
    if isinstance(value, Secret | SecretStr | SecretBytes):
        return f"secret {hash(repr(value.get_secret_value()))}"  # it may show in a hint
    # A lock or a connection cannot be copied, and each says so with an error of its own.
    with suppress(Exception):
        if (deepcopy(value) == value) is True:
            return str.__str__(value if isinstance(value, str) else str(value))
    got = value if isinstance(value, float | Decimal) else f"a {type(value).__name__}"
    raise refusal(path, f"Got {got}, which does not equal its copy, so no change can be seen.")


def _as_scalar(value: Any, path: Steps) -> Json:
    """The JSON for a value that merges only as a whole, such as a key or a set's element."""
    json = value if type(value) is str else Encoder().json(value, path)
    return write_text(json) if isinstance(json, CONTAINERS) else json


def _has_namesakes(value: Any, found: dict[str, Any]) -> bool:
    if isinstance(value, dict):
        return len(found) < len(value)
    extra = getattr(value, "__pydantic_extra__", None)
    return bool(extra and extra.keys() & {*type(value).model_fields, *value.__private_attributes__})
