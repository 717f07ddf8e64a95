"""The tool patch_json_file."""

from functools import partial
from pathlib import Path
from typing import Annotated, NotRequired

from pydantic import Field

from agent_tools.core.merge.entry import Options
from agent_tools.files import FileError
from agent_tools.files.reading import File, is_named_as_lines, parse_files
from agent_tools.files.rules import PROJECT_FILE, entries_on_disk, options_from
from agent_tools.files.tools.root import FileName, FileSyntax, Root, blaming, budget_for
from agent_tools.tools.apply_json_patch import (
    CreateParents,
    PatchArgument,
    PatchFailure,
    patch_document,
)
from agent_tools.tools.shared.arguments import Arguments
from agent_tools.tools.shared.call import Call, Fields, Result
from agent_tools.tools.shared.documents import Given
from agent_tools.tools.shared.patches import read_patch
from agent_tools.tools.shared.tool import BaseTool


class PatchArguments(Arguments):
    file: FileName
    patch: PatchArgument
    create_parents: CreateParents = False
    create: bool = Field(False, description="A missing or empty file counts as {}, or as no lines.")
    dry_run: bool = Field(False, description="Write nothing, and only say what would change.")
    syntax: FileSyntax = None


class PatchResult(Result):
    applied: Annotated[bool, Field(description="If false, the file is as it was: see error.")]
    changes: NotRequired[Annotated[list[str], Field(description="What each operation did.")]]
    error: NotRequired[PatchFailure]


def _run(root: Root, arguments: PatchArguments, call: Call) -> Fields:
    # A patch that is still a string here is not JSON, and reading it as text says why not.
    call.syntax = "json"
    operations = read_patch(arguments.patch, "/patch", call)
    with blaming("/file"), root.turn_to_write(arguments.file) as write:
        file = _read_or_start(root, arguments)
        (document,) = parse_files([file], arguments.syntax)
        call.warn_of_repeated_keys(document)
        call.budget = budget_for([file])
        project = project_options(root.locate(arguments.file), root.folder)
        given = Given(document.value, document)
        result = patch_document(
            given, operations, arguments.create_parents, call, project, for_a_file=True
        )
        text = result.pop("document", None)
        if result["applied"] and not arguments.dry_run:
            write(file.encoding.encode(text))
    return result


def project_options(path: Path, ceiling: Path | None = None) -> Options:
    """A file's rules and schema. The project's file has none, so that a patch can mend it."""
    return options_from([] if path.name == PROJECT_FILE else entries_on_disk(str(path), ceiling))


def _read_or_start(root: Root, arguments: PatchArguments) -> File:
    name, syntax = arguments.file, arguments.syntax
    exists = root.locate(name).exists()
    if not exists and not arguments.create:
        raise FileError(f'cannot read {name}: No such file. To make it, pass "create": true')
    file = root.read(name) if exists else File(name, b"")
    is_lines = syntax == "jsonl" if syntax else is_named_as_lines(name)
    if arguments.create and not is_lines and not file.text().strip():
        return File(name, file.encoding.encode("{}\n"))
    return file


def tool(root: Root) -> BaseTool[PatchArguments]:
    return BaseTool(
        name="patch_json_file",
        title="Patch a JSON file",
        description=(
            "Edit a JSON file in place with a JSON Patch (RFC 6902), all or nothing. Its "
            "layout and comments are kept. Start with a test operation to edit only if a "
            "value is still what you expect. Name an element by a member, /tasks/id=7/done, or "
            "by its value, /tags/=old. To append, end the path with /-. Check changes, which says "
            "what went and what came. A .jsonl file is an array of its lines."
        ),
        arguments=PatchArguments,
        result=PatchResult,
        run=partial(_run, root),
        ask_for_less="Copy fewer or smaller values.",
        writes=True,
    )
