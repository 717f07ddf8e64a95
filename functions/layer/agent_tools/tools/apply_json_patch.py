"""The tool apply_json_patch."""

from collections.abc import Callable, Sequence
from typing import Annotated, NotRequired, TypeAlias, get_args

from pydantic import Field, WithJsonSchema
from typing_extensions import TypedDict

from agent_tools.core.errors import MAX_MESSAGE, invalid_argument
from agent_tools.core.limits import SERVICE_LIMITS, Budget, OutOfEffortError
from agent_tools.core.patch import Op, Operation, PatchCode, Patched, PatchError, apply_patch
from agent_tools.core.phrases import clip, describe
from agent_tools.core.render.patched import patched_text
from agent_tools.core.text.reading import Parsed
from agent_tools.core.values import Json
from agent_tools.tools.shared.arguments import (
    Arguments,
    Document,
    JsonText,
)
from agent_tools.tools.shared.call import Call, Result
from agent_tools.tools.shared.documents import Form, SyntaxArgument
from agent_tools.tools.shared.patches import read_patch
from agent_tools.tools.shared.schemas import ANY_JSON
from agent_tools.tools.shared.tool import Tool

_OPERATION_SCHEMA = {
    "type": "object",
    "properties": {
        "op": {"type": "string", "enum": list(get_args(Op))},
        "path": {"type": "string"},
        "from": {"type": "string"},
        "value": ANY_JSON,
    },
    "required": ["op", "path"],
}
OPERATIONS_SCHEMA = {
    "type": "array",
    "items": _OPERATION_SCHEMA,
    "maxItems": SERVICE_LIMITS.operations,
}
_PATCH_SCHEMA = {"anyOf": [OPERATIONS_SCHEMA, {"type": "string"}]}

CreateParents: TypeAlias = Annotated[
    bool, Field(description="An add makes the missing objects on its way.")
]


class PatchArguments(Arguments):
    document: Document = Field(description="The JSON value to edit.")
    patch: Annotated[Document, WithJsonSchema(_PATCH_SCHEMA)] = Field(
        description='Operations, like [{"op":"add","path":"/items/-","value":1}]. move and copy '
        "take from instead of value. A string only with json_text."
    )
    create_parents: CreateParents = False
    json_text: JsonText = False
    syntax: SyntaxArgument = None


class PatchFailure(TypedDict):
    code: PatchCode
    message: str
    operation_index: int


class PatchResult(Result):
    applied: Annotated[bool, Field(description="If false, nothing was applied: see error.")]
    document: NotRequired[Document]
    error: NotRequired[PatchFailure]


def run(arguments: PatchArguments, call: Call) -> PatchResult:
    form = Form.of(arguments.json_text, arguments.syntax)
    document = form.read(arguments.document, "/document", call)
    operations = read_patch(arguments.patch, "patch", form, call)
    if arguments.syntax and document.text:
        result = patch_text(document.text, operations, call.budget, arguments.create_parents)
    else:
        result = _patch(
            document.value,
            operations,
            call.budget,
            arguments.create_parents,
            write=lambda patched: form.write(patched.document),
        )
    return result


def patch_text(
    document: Parsed, operations: Sequence[Operation], budget: Budget, create_parents: bool
) -> PatchResult:
    """The result's document is text, in the layout of the given one."""

    def write(patched: Patched) -> str:
        if document.syntax == "jsonl" and not isinstance(patched.document, list):
            made = describe(patched.document)
            message = f"It makes the document {made}, but JSON Lines is an array."
            raise invalid_argument("/patch", message)
        try:
            return patched_text(document, patched, budget).text
        except OutOfEffortError:
            message = "It reaches into too many objects and arrays to keep the layout. Split it."
            raise invalid_argument("/patch", message) from None

    return _patch(document.value, operations, budget, create_parents, write)


def _patch(
    document: Json,
    operations: Sequence[Operation],
    budget: Budget,
    create_parents: bool,
    write: Callable[[Patched], object],
) -> PatchResult:
    try:
        patched = apply_patch(document, operations, budget, create_parents)
    except PatchError as error:
        is_add = operations[error.operation_index].op == "add"
        lacks_parent = is_add and error.code == "missing_key" and not create_parents
        advice = ". With create_parents, an add makes what is missing" if lacks_parent else ""
        failure: PatchFailure = {
            "code": error.code,
            "message": clip(error.message + advice, MAX_MESSAGE),
            "operation_index": error.operation_index,
        }
        return {"applied": False, "error": failure}
    return {"applied": True, "document": write(patched)}


TOOL = Tool(
    name="apply_json_patch",
    site="agent-json-patch",
    title="Apply a JSON Patch",
    description=(
        "Edit a JSON document with a JSON Patch (RFC 6902), all or nothing. If applied is true, "
        "use document; if not, error names the operation that failed. Start with a test "
        "operation to edit only if a value is still what you expect. Indices shift, so name "
        "an element by a member: /tasks/id=7/done."
    ),
    notes=(
        "The operations are add, remove, replace, move, copy and test. They run in order, each on "
        "the result of the one before.",
        "If one fails, none is applied, and the error gives its index and what it found.",
        "In an array, id=7 means the one element whose id is 7, wherever it stands. With "
        "create_parents, an add makes the objects that are missing on its way.",
        "A test compares by value: 1 equals 1.0, but not true.",
        "What the patch does not touch keeps its member order and the spelling of its numbers. "
        "With syntax, it keeps every byte, and a comment moves or goes with its member.",
        "The standard: https://www.rfc-editor.org/rfc/rfc6902",
    ),
    example="""{
  "document": {"owner": null, "steps": ["build"], "budget": 19.90},
  "patch": [
    {"op": "test", "path": "/owner", "value": null},
    {"op": "replace", "path": "/owner", "value": "coder"},
    {"op": "add", "path": "/steps/-", "value": "test"}
  ]
}""",
    example_result="""{
  "applied": true,
  "document": {"owner": "coder", "steps": ["build", "test"], "budget": 19.90}
}""",
    arguments=PatchArguments,
    result=PatchResult,
    run=run,
    ask_for_less="Copy fewer or smaller values, or patch a smaller part of the document.",
)
