"""JSON Patches as arguments and results."""

from typing import Annotated, Literal, NotRequired, Self

from pydantic import BaseModel, ConfigDict, Field, RootModel, model_validator
from typing_extensions import TypedDict

from agent_tools.core import pointers
from agent_tools.core.diff import PLAIN, Change, DiffOptions, diff
from agent_tools.core.errors import invalid_argument
from agent_tools.core.patch import Op, Operation
from agent_tools.core.phrases import describe
from agent_tools.core.text.writing import verbatim, write, write_text
from agent_tools.core.values import ABSENT, Json
from agent_tools.tools.shared.arguments import (
    AtMost,
    Document,
    InvalidPartsError,
    validate,
)
from agent_tools.tools.shared.call import Call
from agent_tools.tools.shared.documents import Form

LEVELS_AROUND_VALUES = 2  # the patch and the operation


class OperationArgument(BaseModel):
    # RFC 6902 has members that an operation does not use ignored, whatever they hold.
    model_config = ConfigDict(strict=True, extra="ignore", defer_build=True)

    op: Op
    path: str
    source: Document = Field(None, alias="from")
    value: Document = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.op in ("add", "replace", "test") and "value" not in self.model_fields_set:
            raise InvalidPartsError(("/value", f"Missing, but {self.op} requires it."))
        if self.op in ("move", "copy") and type(self.source) is not str:
            got = "Missing" if self.source is None else f"Got {describe(self.source)}"
            raise InvalidPartsError(("/from", f"{got}. Send the pointer to {self.op} from."))
        if self.op == "remove" and not self.path:
            raise InvalidPartsError(("/path", "The root cannot be removed. Replace it instead."))
        return self


class _Patch(RootModel[Annotated[list[OperationArgument], AtMost("operations")]]):
    """A patch is validated apart from the other arguments, since it may first be read as text."""

    model_config = ConfigDict(strict=True, defer_build=True)


def read_patch(argument: Json, name: str, form: Form, call: Call) -> list[Operation]:
    """Where documents are text, a patch may be text or an array."""
    is_text = isinstance(argument, str)
    if is_text and form.syntax is None:
        advice = 'Send an array of operations, or pass "json_text": true.'
        raise invalid_argument(f"/{name}", f"Got {describe(argument)}. {advice}")
    given = (form if is_text else Form()).of_parts.read(
        argument, f"/{name}", call, LEVELS_AROUND_VALUES
    )
    steps = validate(_Patch, given.value, call.limits, f"/{name}").root
    return [Operation(step.op, step.path, step.source, step.value) for step in steps]


# "from" is a keyword, so this cannot be a class.
DiffOperation = TypedDict(
    "DiffOperation",
    {
        "op": Literal["add", "remove", "replace", "move"],
        "from": NotRequired[str],
        "path": str,
        "old": NotRequired[Document],
        "value": NotRequired[Document],
    },
)


def find_patch(
    source: Json, target: Json, call: Call, options: DiffOptions = PLAIN, include_old: bool = False
) -> list[DiffOperation]:
    changes = diff(source, target, options, call.limits.operations, call.budget.diffing)
    return [call.pay_for(_operation(change, include_old)) for change in changes]


def write_patch(patch: list[DiffOperation], form: Form) -> list[DiffOperation] | str:
    return write_text(patch) if form.syntax else patch


def _operation(change: Change, include_old: bool) -> DiffOperation:
    path = pointers.join(change.tokens)
    if change.op == "move":
        return {"op": "move", "from": pointers.join(change.source), "path": path}
    operation: DiffOperation = {"op": change.op, "path": path}
    if include_old and change.old is not ABSENT:
        operation["old"] = verbatim(write(change.old))
    if change.new is not ABSENT:
        operation["value"] = verbatim(write(change.new))
    return operation
