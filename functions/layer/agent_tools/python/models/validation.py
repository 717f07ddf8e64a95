"""Asking a class whether it accepts a merged record, without letting it change that record.

Validators are written for raw input. Run again on stored values, one may add its prefix twice, or
refuse the hash that it made. So each field is validated apart, on a copy, while the others keep
their stored values. A fault that the inputs show as well is not the merge's.
"""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any, NamedTuple

from pydantic import PydanticSchemaGenerationError, RootModel, TypeAdapter, ValidationError
from pydantic_core import SchemaValidator, core_schema

from agent_tools.python.models.objects import assembled, copied, members

BY_NAME: dict[str, Any] = {"by_name": True, "by_alias": False}
_HOOKS = ("function", "post_init", "custom_init", "extras_schema")


class Fault(NamedTuple):
    steps: tuple[Any, ...]
    """A field's name, and the steps into it. It is empty for a fault of the whole record."""
    reason: str
    kind: object = None
    """What two faults share if they are of one type and in one field."""
    value: object = None


class Validator:
    """Validates the records of one class. It holds a check's state, so threads cannot share it."""

    def __init__(self, twins: dict[int, Any], kind: type) -> None:
        self._twins = twins
        """By `id()`: each record's copy, which validators may spoil, and each copy's record.

        The validators of one merge share it, so a record is copied once however deep it lies.
        """
        try:
            self._adapter: TypeAdapter[Any] = TypeAdapter(kind)
        except PydanticSchemaGenerationError:  # a plain dataclass with arbitrary types
            self._adapter = TypeAdapter(Any)
        self._adapter.rebuild()  # in case the class deferred its build
        schema: Any = self._adapter.core_schema
        definitions = schema.get("definitions", [])
        layers = _layers(schema, definitions)
        self._has_own_checks = any(layer.get(hook) for layer in layers for hook in _HOOKS)
        fields = {
            name: core_schema.typed_dict_field(
                core_schema.no_info_wrap_validator_function(partial(self._field, name), inner)
            )
            for name, inner in _field_schemas(layers[-1]).items()
        }
        config = next((layer["config"] for layer in layers if "config" in layer), None)
        apart = core_schema.typed_dict_schema(
            fields, total=False, extra_behavior="ignore", config=config
        )
        self._apart = SchemaValidator(core_schema.definitions_schema(apart, definitions), config)

    def fields(
        self, values: dict[str, Any], raw: Collection[str] = ()
    ) -> tuple[dict[str, Any], list[Fault]]:
        """What each field that passed was made into, and the faults of the others.

        The fields in `raw` hold new input, so later fields see what they were made into.
        """
        self._raw = raw
        self._passed: dict[str, Any] = {}
        self._faults: list[Fault] = []
        self._apart.validate_python(self._swapped(values), **BY_NAME)
        return self._passed, self._faults

    def whole(self, record: object, inputs: Sequence[object]) -> list[Fault]:
        """The faults that the class's own validators find."""
        if not self._has_own_checks:
            return []
        # Given an instance, pydantic runs just the validators that come after the fields.
        if faults := self._faults_of(record):
            return new_faults(faults, [*map(self._faults_of, inputs)])
        # The others need raw input, for which stored values can stand only if they are the same.
        faults = self._faults_of(_as_input(record))
        return faults if faults and all(map(self._is_its_own_input, inputs)) else []

    def _field(self, name: str, value: Any, validate: Callable[[Any], Any]) -> Any:
        """Validates one field, and gives what the validators of later fields are to see."""
        try:
            result = validate(value)
        except Exception as error:
            self._faults += faults_in(error, name)
            return value
        self._passed[name] = self._swapped(result)
        return result if name in self._raw else value

    def _faults_of(self, given: object) -> list[Fault]:
        try:
            self._adapter.validate_python(self._swapped(given), **BY_NAME)
        except Exception as error:
            return faults_in(error)
        return []

    def _is_its_own_input(self, record: object) -> bool:
        try:
            again = self._adapter.validate_python(copied(_as_input(record)), **BY_NAME)
        except Exception:
            return False
        return bool(_as_input(again) == _as_input(record))

    def _swapped(self, value: Any) -> Any:
        """A copy of the value, with each outermost record's twin in its place."""
        return copied(value, self._twin)

    def _twin(self, record: Any) -> Any:
        if id(record) not in self._twins:
            twin = assembled(record, copied(members(record), self._twin))
            self._twins |= {id(record): twin, id(twin): record}
        return self._twins[id(record)]


def new_faults(
    faults: Sequence[Fault], of_inputs: Sequence[Sequence[Fault]], raw: Collection[str] = ()
) -> list[Fault]:
    """Leaves out a fault that every input has in that field, or that one has with that value.

    Nothing excuses a fault in one of the fields in `raw`, which hold new input.
    """
    of_all = set.intersection(*({fault.kind for fault in each} for each in of_inputs))
    of_one = {(f.kind, repr(f.value)) for each in of_inputs for f in each if f.steps}
    return [
        f
        for f in faults
        if (raw and f.steps[0] in raw)
        or not (f.kind in of_all or (f.kind, repr(f.value)) in of_one)
    ]


def faults_in(error: Exception, *field: str) -> list[Fault]:
    """A validator may raise anything at a value that it did not expect."""
    if not isinstance(error, ValidationError):
        return [Fault(field, f"A validator raised {error!r}", (field, type(error)))]
    return [
        Fault(field + e["loc"], e["msg"], (field or e["loc"][:1], e["type"]), e["input"])
        for e in error.errors()
    ]


def _as_input(record: Any) -> Any:
    """What a caller would pass to make this record, if no validator changed anything."""
    if isinstance(record, RootModel):
        return record.root
    private = getattr(record, "__private_attributes__", ())
    return {name: member for name, member in members(record).items() if name not in private}


def _layers(schema: Any, definitions: list[Any]) -> list[Any]:
    """The nodes of a class's core schema, from the outermost down to that of its fields."""
    if schema["type"] == "definition-ref":
        (schema,) = (each for each in definitions if each["ref"] == schema["schema_ref"])
    if schema.get("root_model") or "schema" not in schema:
        return [schema]
    return [schema, *_layers(schema["schema"], definitions)]


def _field_schemas(innermost: Any) -> dict[str, Any]:
    fields = {"root": innermost} if innermost.get("root_model") else innermost.get("fields", {})
    if isinstance(fields, list):  # as a dataclass has them
        fields = {each["name"]: each for each in fields}
    return {name: each["schema"] for name, each in fields.items()}
