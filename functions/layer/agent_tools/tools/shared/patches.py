"""JSON Patches as arguments and results."""

from typing import Annotated, Any, Literal, NotRequired, Self

from pydantic import BaseModel, ConfigDict, Field, RootModel, model_validator
from typing_extensions import TypedDict

from agent_tools.core import pointers
from agent_tools.core.diff import PLAIN, DiffOptions, diff
from agent_tools.core.errors import invalid_argument
from agent_tools.core.patch import Op, Operation
from agent_tools.core.phrases import describe
from agent_tools.core.text.writing import verbatim, write, write_text
from agent_tools.core.values import ABSENT, Json
from agent_tools.tools.shared.arguments import (
    Document,
    InvalidPartsError,
    at_most,
    validate,
)
from agent_tools.tools.shared.call import Call
from agent_tools.tools.shared.documents import check_depth, read_document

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


class _Patch(RootModel[Annotated[list[OperationArgument], at_most("operations")]]):
    """A patch is validated apart from the other arguments, since it may first be read as text."""

    model_config = ConfigDict(strict=True, defer_build=True)


def read_patch(patch: Json, path: str, call: Call) -> list[Operation]:
    """Where documents are text, a patch may be text or an array."""
    if not isinstance(patch, str):
        check_depth(patch, path, call, LEVELS_AROUND_VALUES)
    elif call.syntax:
        patch = read_document(patch, path, call, is_part=True, wrapping=LEVELS_AROUND_VALUES).value
    else:
        advice = 'Send an array of operations, or pass "json_text": true.'
        raise invalid_argument(path, f"Got {describe(patch)}. {advice}")
    steps = validate(_Patch, patch, call.limits, path).root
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
) -> list[DiffOperation] | str:
    """The patch for a result: its text if documents are text, and else its operations."""
    patch = []
    for change in diff(source, target, options, call.limits.operations, call.budget.diffing):
        operation: Any = {"op": change.op}
        if change.source:
            operation["from"] = pointers.join(change.source)
        operation["path"] = pointers.join(change.tokens)
        if include_old and change.old is not ABSENT:
            operation["old"] = verbatim(write(change.old))
        if change.new is not ABSENT:
            operation["value"] = verbatim(write(change.new))
        patch.append(call.pay_for(operation))
    return write_text(patch) if call.syntax else patch
