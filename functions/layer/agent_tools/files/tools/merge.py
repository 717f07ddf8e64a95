"""The tool merge_json_files."""

from functools import partial
from typing import Annotated, NotRequired

from pydantic import Field

from agent_tools.core.errors import invalid_argument
from agent_tools.core.report import merge_documents
from agent_tools.files.reading import encode_like, parse_files
from agent_tools.files.tools.root import FileSyntax, Root, blaming, budget_for
from agent_tools.tools.shared.arguments import Arguments
from agent_tools.tools.shared.call import Call, Result
from agent_tools.tools.shared.documents import Form
from agent_tools.tools.shared.merging import (
    MergeConflict,
    Resolved,
    as_result,
    blaming_arguments,
)
from agent_tools.tools.shared.options import MergeOptions
from agent_tools.tools.shared.tool import BaseTool

_VERSIONS = ("base", "left", "right")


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


def _run(root: Root, arguments: MergeArguments, call: Call) -> dict[str, object]:
    options = arguments.read(Form(), call)
    with blaming("/output"), root.turn_to_write(arguments.output) as write, blaming_arguments():
        files = [root.read(getattr(arguments, name), f"/{name}") for name in _VERSIONS]
        base, left, right = parse_files(files, arguments.syntax)
        if not base.syntax == left.syntax == right.syntax:
            raise invalid_argument("", "Only some of the files are JSON Lines. Pass syntax.")
        sides = {"left": left, "right": right}
        report = merge_documents(base, sides, options, budget_for(files), "text if clean")
        result = as_result(report, Form(), call, include_preview=False)
        if report.text is not None:
            write(encode_like(files, report.text))
    return {name: value for name, value in result.items() if name != "merged"}


def tool(root: Root) -> BaseTool[MergeArguments]:
    return BaseTool(
        name="merge_json_files",
        title="Merge JSON files",
        description=(
            "Merge two edited JSON files, given the base they started from, keeping layout "
            "and comments. Names are relative to the root folder. output is written only if "
            "clean is true. If not, repeat the call with each conflict's suggested_rule or "
            "with resolutions."
        ),
        arguments=MergeArguments,
        result=MergeResult,
        run=partial(_run, root),
        ask_for_less="Pass rules, which make conflicts smaller.",
        writes=True,
    )
