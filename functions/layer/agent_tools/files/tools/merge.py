"""The tool merge_json_files."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, NotRequired

from pydantic import Field

from agent_tools.core.report import Report
from agent_tools.files.merging import Merged, merge_files
from agent_tools.files.rules import Entry, entries_on_disk, options_from
from agent_tools.files.tools.root import FileSyntax, Root, blaming, budget_for
from agent_tools.tools.shared.arguments import Arguments
from agent_tools.tools.shared.call import Call, Fields, Result
from agent_tools.tools.shared.merging import (
    SOURCES,
    MergeConflict,
    Resolved,
    as_result,
)
from agent_tools.tools.shared.options import MergeOptions, read_resolutions
from agent_tools.tools.shared.tool import BaseTool

_KIND_IF_MISSING = {"base": "add_add", "left": "delete_edit", "right": "edit_delete"}


class _Files(Arguments):
    base: str = Field(description="The file that both sides started from.")
    left: str = Field(description="One side's edited file.")
    right: str = Field(description="The other side's edited file.")
    output: str = Field(description="The file to write. It may be one of the three.")


class MergeArguments(MergeOptions, _Files):
    syntax: FileSyntax = None


class MergeResult(Result):
    clean: Annotated[bool, Field(description="If false, nothing was written: see conflicts.")]
    conflicts: list[MergeConflict]
    resolved: NotRequired[Resolved]


def _run(root: Root, arguments: MergeArguments, call: Call) -> Fields:
    inputs = {name: getattr(arguments, name) for name in SOURCES}
    with blaming("/output"), root.turn_to_write(arguments.output, [*inputs.values()]) as write:
        files = [root.read(file, f"/{name}") for name, file in inputs.items()]
        with blaming(""):
            # An entry of the project's file counts if it is for any of the four files.
            entries = [*map(Entry, arguments.rules), Entry(preset=arguments.preset)]
            for name in *inputs.values(), arguments.output:
                entries += entries_on_disk(str(root.locate(name)), root.folder)
            options = options_from(entries)._replace(
                resolutions=read_resolutions(arguments.resolutions, call),
                prefer=arguments.prefer,
            )
            merged = merge_files(files, options, arguments.syntax, budget_for(files))
        result = describe(merged.report, call) if merged.report else describe_lines(merged, call)
        if merged.clean:
            write(merged.data)
    return result


def describe(report: Report, call: Call) -> Fields:
    """The result of merge_json, without its documents."""
    result = as_result(report, call, include_preview=False)
    del result["merged"]
    return result


def describe_lines(merged: Merged, call: Call) -> Fields:
    """The result for files that repeat a key, and so were merged by lines."""
    call.warn("duplicate_key", f"{'; '.join(merged.notices)}.")
    conflict = whole_file_conflict("its lines conflict, so remove the repeated key or pass prefer")
    return {"clean": merged.clean, "conflicts": [] if merged.clean else [conflict]}


def whole_file_conflict(obstacle: str, missing: Sequence[str] = ()) -> dict[str, object]:
    """A conflict that is not between values. `missing` names the versions that lack the file."""
    return {
        "path": "",
        "kind": _KIND_IF_MISSING[missing[0]] if missing else "edit_edit",
        **{name: {"present": name not in missing} for name in SOURCES},
        "hint": f"No resolution settles this: {obstacle}.",
    }


def tool(root: Root) -> BaseTool[MergeArguments]:
    return BaseTool(
        name="merge_json_files",
        title="Merge JSON files",
        description=(
            "Merge two edited JSON files, given the base they started from, keeping layout "
            "and comments. The rules in the project's .agent-tools.json apply. output is written "
            "only if clean is true. If not, repeat the call with a rule that a conflict offers "
            "or suggests, or with resolutions."
        ),
        arguments=MergeArguments,
        result=MergeResult,
        run=partial(_run, root),
        ask_for_less="Pass rules, which make conflicts smaller.",
        writes=True,
    )
