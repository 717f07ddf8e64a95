"""The tool apply_json_patch."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import islice
from typing import Annotated, NotRequired, TypeAlias, get_args

from pydantic import Field, WithJsonSchema
from typing_extensions import TypedDict

from agent_tools.core.errors import MAX_DETAILS, MAX_MESSAGE, invalid_argument
from agent_tools.core.limits import SERVICE_LIMITS, OutOfEffortError
from agent_tools.core.merge import rule_paths
from agent_tools.core.merge.entry import Options
from agent_tools.core.patch import Op, Operation, PatchCode, Patched, PatchError, apply_patch
from agent_tools.core.phrases import clip, describe
from agent_tools.core.render.patched import patched_text
from agent_tools.core.text.reading import Parsed
from agent_tools.tools.shared.arguments import (
    Arguments,
    Document,
    JsonText,
)
from agent_tools.tools.shared.call import Call, Fields, Result
from agent_tools.tools.shared.documents import Given, SyntaxArgument, read_document
from agent_tools.tools.shared.patch_review import check_schema, describe_edit, find_slips
from agent_tools.tools.shared.patches import read_patch
from agent_tools.tools.shared.schemas import any_json
from agent_tools.tools.shared.tool import Tool

_OPERATION_SCHEMA = {
    "type": "object",
    "properties": {
        "op": {"type": "string", "enum": list(get_args(Op))},
        "path": {"type": "string"},
        "from": {"type": "string"},
        "value": any_json(levels=2),
    },
    "required": ["op", "path"],
}
_OPERATIONS = {"type": "array", "items": _OPERATION_SCHEMA, "maxItems": SERVICE_LIMITS.operations}

PatchArgument: TypeAlias = Annotated[
    Document,
    WithJsonSchema({"anyOf": [_OPERATIONS, {"type": "string"}]}),
    Field(
        description='Operations, like [{"op":"add","path":"/items/-","value":1}], or their JSON '
        "text. move and copy take from."
    ),
]
CreateParents: TypeAlias = Annotated[
    bool, Field(description="An add makes the missing objects on its way.")
]


class PatchArguments(Arguments):
    document: Document = Field(description="The JSON value to edit.")
    patch: PatchArgument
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


def run(arguments: PatchArguments, call: Call) -> Fields:
    document = read_document(arguments.document, "/document", call)
    operations = read_patch(arguments.patch, "/patch", call)
    if document.text and not arguments.syntax:  # json_text alone keeps no layout
        if document.text.duplicate_keys:
            advice = 'Pass "syntax": "json", which keeps the text as it is.'
            raise invalid_argument("/document", f"{document.text.duplicates_notice()}. {advice}")
        document = Given(document.value)
    return patch_document(document, operations, arguments.create_parents, call)


def patch_document(
    document: Given,
    operations: Sequence[Operation],
    create_parents: bool,
    call: Call,
    project: Options = Options(),  # noqa: B008 - a tuple
    for_a_file: bool = False,
) -> Fields:
    """The tool's result. Its document is text, in the same layout, if the given one has its text.

    `project` has the rules and the schema that the project's file gives the document. A new error
    against that schema is refused. A likely slip is a warning, but `for_a_file` it is refused too,
    and the result then lists the `changes`.
    """
    try:
        patched = apply_patch(document.value, operations, call.budget, create_parents)
    except PatchError as error:
        is_add = operations[error.operation_index].op == "add"
        if is_add and error.code == "missing_key" and not create_parents:
            error.message += ". With create_parents, an add makes what is missing"
        error.message = clip(error.message, MAX_MESSAGE)
        return {"applied": False, "error": asdict(error)}
    if project.validate:
        check_schema(document.value, patched.document, project.validate)
    slips = find_slips(document.value, patched, rule_paths.start(project.rules))
    for code, message in islice(slips, MAX_DETAILS):
        if for_a_file:
            raise invalid_argument("/patch", message)
        call.warn(code, message)
    written = (
        _as_text(document.text, patched, call) if document.text else call.write(patched.document)
    )
    changes = {"changes": [*map(describe_edit, patched.edits)]} if for_a_file else {}
    return {"applied": True, "document": written, **changes}


def _as_text(document: Parsed, patched: Patched, call: Call) -> str:
    """The patched document, in the layout that it had."""
    if document.syntax == "jsonl" and not isinstance(patched.document, list):
        message = f"It makes the document {describe(patched.document)}, but JSON Lines is an array."
        raise invalid_argument("/patch", message)
    try:
        text, comment_notice = patched_text(document, patched, call.budget)
    except OutOfEffortError:
        message = "It reaches into too many objects and arrays to keep the layout. Split it."
        raise invalid_argument("/patch", message) from None
    if comment_notice:
        call.warn("comment_conflict", f"{comment_notice}.")
    return text


TOOL = Tool(
    name="apply_json_patch",
    site="agent-json-patch",
    title="Apply a JSON Patch",
    description=(
        "Edit a JSON document with a JSON Patch (RFC 6902), all or nothing. If applied is true, "
        "use document; if not, error names the operation that failed. Start with a test "
        "operation to edit only if a value is still what you expect. Indices shift, so name "
        "an element by a member, /tasks/id=7/done, or by its value, /tags/=old."
    ),
    notes=(
        "The operations are add, remove, replace, move, copy and test. They run in order, each on "
        "the result of the one before.",
        "If one fails, none is applied, and the error gives its index and what it found.",
        "In an array, id=7 means the one element whose id is 7, wherever it stands, and "
        "=old means the one string old. With create_parents, an add makes "
        "the objects that are missing on its way.",
        "A test compares by value: 1 equals 1.0, but not true. A remove that has a value fails "
        "unless its target equals that value.",
        "What the patch does not touch keeps its member order and the spelling of its numbers. "
        "With syntax, it keeps every byte, and a removal takes only its own lines' comments.",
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
