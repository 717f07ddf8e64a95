"""The tool diff_json."""

from typing import Annotated, TypeAlias

from pydantic import AfterValidator, Field

from agent_tools.core.diff import DiffOptions, Tokens
from agent_tools.core.ids import USUAL_IDS
from agent_tools.core.pointers import join, name_place, split
from agent_tools.tools.shared.arguments import Arguments, Document, JsonText, at_most
from agent_tools.tools.shared.call import Call, Result
from agent_tools.tools.shared.documents import (
    SyntaxArgument,
    read_document,
    warn_of_file_names,
)
from agent_tools.tools.shared.patches import DiffOperation, find_patch
from agent_tools.tools.shared.tool import Tool

_Pointer: TypeAlias = Annotated[str, AfterValidator(lambda given: join(split(given)))]


class DiffArguments(Arguments):
    source: Document = Field(description="The document as it was.")
    target: Document = Field(description="The document as it should be.")
    by_id: bool = Field(
        False, description="Match and name elements by id: /tasks/id=7. Not plain RFC 6902."
    )
    include_old: bool = Field(False, description="Show each value that goes, as old.")
    ignore_order: bool = Field(False, description="Ignore the order of arrays.")
    ignore: Annotated[list[_Pointer], at_most("rules")] = Field(
        [], description="Pointers not to compare; * is any token, ** any depth."
    )
    json_text: JsonText = False
    syntax: SyntaxArgument = None


class DiffResult(Result):
    equal: bool
    patch: Annotated[list[DiffOperation] | str, Field(description="A string with json_text.")]


def run(arguments: DiffArguments, call: Call) -> DiffResult:
    def warn_of_ids(tokens: Tokens) -> None:
        problem = f"has no unique id ({', '.join(USUAL_IDS)}), so its elements are named by index"
        call.warn("no_evident_id", f"{name_place(tokens)} {problem}.")

    source = read_document(arguments.source, "/source", call).value
    target = read_document(arguments.target, "/target", call).value
    options = DiffOptions(arguments.by_id, arguments.ignore_order, arguments.ignore, warn_of_ids)
    patch = find_patch(source, target, call, options, arguments.include_old)
    warn_of_file_names(call, source, target)
    return {"equal": patch in ([], "[]"), "patch": patch}


TOOL = Tool(
    name="diff_json",
    site="agent-json-diff",
    title="JSON diff",
    description=(
        "Compare two JSON documents, and get the JSON Patch (RFC 6902) that turns source into "
        "target. Ignores member order and number spelling. The patch fits only this source: for "
        "a document that may have changed since, use merge_json."
    ),
    notes=(
        "The patch turns source into a value equal to target. It is empty if they are equal "
        "already, even with members in another order or a number spelled another way.",
        "Inserting or removing one element of a long array is one operation. A container that "
        "would need over 1,000 operations is replaced whole.",
        "With by_id, elements that have an id are matched and named by it, and a reorder is a "
        "move. include_old shows what goes, and ignore_order disregards the order of arrays.",
        "ignore lists the paths that are not compared, such as /tasks/*/updatedAt.",
        "A patch does not carry member order, and fits only the source it was made from. If the "
        "document may have changed since, merge instead.",
        "The standard: https://www.rfc-editor.org/rfc/rfc6902",
    ),
    example="""{
  "source": {"steps": ["build", "ship"], "owner": "planner", "draft": true},
  "target": {"steps": ["build", "test", "ship"], "owner": "coder"}
}""",
    example_result="""{"equal": false, "patch": [
  {"op": "add", "path": "/steps/1", "value": "test"},
  {"op": "replace", "path": "/owner", "value": "coder"},
  {"op": "remove", "path": "/draft"}
]}""",
    arguments=DiffArguments,
    result=DiffResult,
    run=run,
    ask_for_less="Compare a smaller part of the documents.",
)
