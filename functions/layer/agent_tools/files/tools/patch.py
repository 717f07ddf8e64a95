"""The tool patch_json_file."""

from functools import partial
from typing import Annotated, NotRequired

from pydantic import Field, WithJsonSchema

from agent_tools.files import FileError
from agent_tools.files.reading import File, is_named_as_lines, parse_files
from agent_tools.files.tools.root import FileName, FileSyntax, Root, blaming, budget_for
from agent_tools.tools import apply_json_patch
from agent_tools.tools.shared.arguments import Arguments, Document
from agent_tools.tools.shared.call import Call, Result
from agent_tools.tools.shared.documents import Form
from agent_tools.tools.shared.patches import read_patch
from agent_tools.tools.shared.tool import BaseTool


class PatchArguments(Arguments):
    file: FileName
    patch: Annotated[Document, WithJsonSchema(apply_json_patch.OPERATIONS_SCHEMA)] = Field(
        description='Operations, like [{"op":"add","path":"/items/-","value":1}].'
    )
    create_parents: apply_json_patch.CreateParents = False
    create: bool = Field(False, description="A missing file counts as {}, or as no lines.")
    syntax: FileSyntax = None


class PatchResult(Result):
    applied: Annotated[bool, Field(description="If false, the file is as it was: see error.")]
    error: NotRequired[apply_json_patch.PatchFailure]


def _run(root: Root, arguments: PatchArguments, call: Call) -> dict[str, object]:
    # Form("json") lets a patch be text too, which is how some clients send an array.
    operations = read_patch(arguments.patch, "patch", Form("json"), call)
    with blaming("/file"), root.turn_to_write(arguments.file) as write:
        file = _read_or_start(root, arguments)
        document = parse_files([file], arguments.syntax)[0]
        result = apply_json_patch.patch_text(
            document, operations, budget_for([file]), arguments.create_parents
        )
        if result["applied"]:
            write(file.encoding.encode(result.pop("document")))
    call.warn_of_repeated_keys(document)
    return {**result}


def _read_or_start(root: Root, arguments: PatchArguments) -> File:
    name, syntax = arguments.file, arguments.syntax
    if root.locate(name).exists():
        return root.read(name)
    if not arguments.create:
        raise FileError(f'cannot read {name}: No such file. To make it, pass "create": true')
    is_lines = syntax == "jsonl" if syntax else is_named_as_lines(name)
    return File(name, b"" if is_lines else b"{}\n")


def tool(root: Root) -> BaseTool[PatchArguments]:
    return BaseTool(
        name="patch_json_file",
        title="Patch a JSON file",
        description=(
            "Edit a JSON file in place with a JSON Patch (RFC 6902), all or nothing. Its "
            "layout and comments are kept. Start with a test operation to edit only if a "
            "value is still what you expect. Name an element by a member: /tasks/id=7/done. "
            "A .jsonl file is an array of its lines."
        ),
        arguments=PatchArguments,
        result=PatchResult,
        run=partial(_run, root),
        ask_for_less="Copy fewer or smaller values.",
        writes=True,
    )
