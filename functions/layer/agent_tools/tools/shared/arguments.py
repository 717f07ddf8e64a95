"""Strict validation of arguments, and the kinds of argument that several tools take.

An error says what arrived, and what to send instead.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Any, TypeAlias, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetPydanticSchema,
    PlainValidator,
    ValidationError,
    ValidationInfo,
    WithJsonSchema,
    model_validator,
)
from pydantic_core import ErrorDetails

from agent_tools.core import pointers
from agent_tools.core.clocks import MAX_COUNTER_DIGITS, Clock
from agent_tools.core.errors import MAX_DETAILS, invalid_arguments
from agent_tools.core.limits import SERVICE_LIMITS, Limits
from agent_tools.core.phrases import describe, quote_some
from agent_tools.core.rule_reading import misnamed_members
from agent_tools.core.values import ABSENT, Number
from agent_tools.tools.shared.call import Call

Model = TypeVar("Model", bound=BaseModel)

Document: TypeAlias = Any
"""Any JSON. pydantic passes it through unwalked, and `read_document` takes it from there."""

JsonText: TypeAlias = Annotated[
    bool,
    Field(description="Documents go in and out as exact JSON text."),
]

_WANTED = {
    "bool_type": "true or false",
    "dict_type": "an object",
    "list_type": "an array",
    "model_type": "an object",
    "string_type": "a string",
    "string_unicode": "one of the words that the schema lists",
}


class InvalidPartsError(ValueError):
    """A validator raises this to blame parts of its value, each by a pointer and a message."""

    def __init__(self, *problems: tuple[str, str]) -> None:
        super().__init__()
        self.problems = problems


class Arguments(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _leave_out_nulls(cls, given: object) -> object:
        """A client's strict mode sends every option, so null stands for one that is left out.

        It stays a value where a field is required, or is a document whose default is ABSENT.
        """
        if not isinstance(given, dict):
            return given
        fields = cls.model_fields
        # Unlike pydantic's own check, this one lists the known names and stops after a few.
        if not given.keys() <= fields.keys():
            required = [name for name, field in fields.items() if field.is_required()]
            raise InvalidPartsError(*islice(misnamed_members(given, fields, required), MAX_DETAILS))
        return {
            name: value
            for name, value in given.items()
            if value is not None or fields[name].is_required() or fields[name].default is ABSENT
        }


def at_most(limit: str) -> GetPydanticSchema:
    """Annotates a list with one of the `Limits`, checked before any element is."""

    def check(given: object, info: ValidationInfo) -> object:
        most = getattr(info.context, limit)
        if isinstance(given, list) and len(given) > most:
            raise ValueError(f"Got {describe(given)}. Send at most {most:,}.")
        return given

    advertised = Field(json_schema_extra={"maxItems": getattr(SERVICE_LIMITS, limit)})
    return GetPydanticSchema(
        lambda source, handler: handler(Annotated[source, BeforeValidator(check), advertised])
    )


def validate(model: type[Model], given: object, limits: Limits, at: str = "") -> Model:
    """Raises the error `invalid_arguments`, whose paths start with `at`."""
    try:
        return model.model_validate(given, context=limits)
    except ValidationError as error:
        failures = error.errors(include_url=False)[:MAX_DETAILS]
        raise invalid_arguments([p for each in failures for p in _problems(each, at)]) from None


def _problems(failure: ErrorDetails, at: str) -> Iterator[tuple[str, str]]:
    path = at + pointers.join(map(str, failure["loc"]))
    kind, context = failure["type"], failure.get("ctx", {})
    cause = context.get("error")
    if isinstance(cause, InvalidPartsError):
        yield from ((path + part, message) for part, message in cause.problems)
    elif cause is not None:
        yield path, getattr(cause, "message", str(cause))  # a PointerError has one
    elif kind == "missing":
        yield path, "Missing, but required."
    elif wanted := _WANTED.get(kind) or context.get("expected", "").replace("'", '"'):
        yield path, f"Got {describe(failure['input'])}. Send {wanted}."
    else:
        yield path, f"Got {describe(failure['input'])}. {failure['msg']}."


_COUNTER = re.compile(b"[0-9]{1,%d}" % MAX_COUNTER_DIGITS)
CLOCK_SCHEMA = {"type": "object", "additionalProperties": {"type": "integer", "minimum": 0}}
_FIRST_UNSAFE = 2**53


def _read_clock(given: object) -> Clock:
    if type(given) is not dict:
        raise ValueError(f'Got {describe(given)}. Send an object of counters, like {{"a": 1}}.')
    advice = f"Send a nonnegative integer, written as at most {MAX_COUNTER_DIGITS} plain digits."
    problems = (
        (pointers.join([actor]), f"Got {describe(counter)}. {advice}")
        for actor, counter in given.items()
        if type(counter) is not Number or not _COUNTER.fullmatch(counter)
    )
    if found := list(islice(problems, MAX_DETAILS)):
        raise InvalidPartsError(*found)
    return {actor: int(counter) for actor, counter in given.items()}


ClockArgument: TypeAlias = Annotated[
    Clock, PlainValidator(_read_clock), WithJsonSchema(CLOCK_SCHEMA)
]
ClockResult: TypeAlias = Annotated[dict[str, int], WithJsonSchema(CLOCK_SCHEMA)]


def warn_of_large_counters(clock: Clock, call: Call) -> None:
    if unsafe := sorted(actor for actor, counter in clock.items() if counter >= _FIRST_UNSAFE):
        message = f"The counter of {quote_some(unsafe)} is 2^53 or more. It is exact here, but "
        call.warn("unsafe_integer", f"{message}JavaScript clients round such numbers.")
