"""The tool merge_json."""

from functools import partial

from pydantic import Field

from agent_tools.core.errors import invalid_argument
from agent_tools.core.patch import PatchError, apply_patch
from agent_tools.core.report import Wanted, merge_documents
from agent_tools.core.values import ABSENT, Json
from agent_tools.tools.shared.arguments import Arguments, Document, JsonText
from agent_tools.tools.shared.call import Call, Fields
from agent_tools.tools.shared.documents import (
    Given,
    SyntaxArgument,
    read_document,
    warn_of_file_names,
)
from agent_tools.tools.shared.merging import (
    IncludePreview,
    MergeResult,
    as_result,
)
from agent_tools.tools.shared.options import MergeOptions
from agent_tools.tools.shared.patches import find_patch, read_patch
from agent_tools.tools.shared.tool import Tool


class _Documents(Arguments):
    base: Document = Field(description="The version that both sides started from.")
    left: Document = Field(description="One side's whole edited version.")
    right: Document = Field(description="The other side's whole edited version.")


class MergeArguments(MergeOptions, _Documents):
    as_patches: bool = Field(
        False, description="left, right, merged and preview are JSON Patches on base."
    )
    include_preview: IncludePreview = True
    json_text: JsonText = False
    syntax: SyntaxArgument = None


def run(arguments: MergeArguments, call: Call) -> Fields:
    base = read_document(arguments.base, "/base", call)
    read_side = partial(_patched, base.value) if arguments.as_patches else read_document
    left = read_side(arguments.left, "/left", call)
    right = read_side(arguments.right, "/right", call)
    warn_of_file_names(call, base.value, left.value, right.value)
    options = arguments.read(call)
    # Without a preset or rules this is the plain structural merge, whose conflicts never change.
    options = options._replace(checks_only_warn=not options.rules)

    wanted: Wanted = "text" if arguments.include_preview else "text if clean"
    if arguments.as_patches or call.syntax is None:
        wanted = "value"
    sides = {"left": left.text or left.value, "right": right.text or right.value}
    report = merge_documents(base.text or base.value, sides, options, call.budget, wanted)

    outcome = report.outcome
    document: object = None
    if arguments.include_preview or not outcome.conflicts:
        assert outcome.value is not ABSENT, "the root cannot be deleted"
        if arguments.as_patches:
            document = find_patch(base.value, outcome.value, call)
        else:
            document = call.write(outcome.value) if report.text is None else report.text
    return as_result(report, call, document, arguments.include_preview)


def _patched(base: Json, patch: Json, path: str, call: Call) -> Given:
    operations = read_patch(patch, path, call)
    for index, operation in enumerate(operations):
        if operation.op == "test":
            advice = "A test would see only base, and so guard nothing. Leave it out."
            raise invalid_argument(f"{path}/{index}", advice)
    try:
        return Given(apply_patch(base, operations, call.budget).document)
    except PatchError as error:
        message = f"It does not apply to base: {error.message}."
        raise invalid_argument(f"{path}/{error.operation_index}", message) from None


TOOL = Tool(
    name="merge_json",
    site="agent-json-merge",
    title="Three-way JSON merge",
    description=(
        "Merge two edited versions of a JSON document, given the base they started from. Objects "
        "merge by member; an array is one value unless you pass preset generic or rules. Those "
        "also turn on checks: edits that together break a reference, count, unique value, shape "
        "or order are a conflict of kind invalid. If clean is true, use merged. If not, repeat "
        "the call with a rule that a conflict offers or suggests, or with resolutions; preview "
        "lacks the conflicting edits."
    ),
    notes=(
        "Where only one side changed something, that change is taken. Where both made the same "
        "change, it is taken once. Objects merge member by member.",
        "Anything else that both sides changed is a conflict. Then merged is null, and preview "
        "shows the merge with the base value at each conflict. Always check clean.",
        "To settle conflicts, send the same call again with resolutions, or with prefer.",
        "An array, a string or a number is a single value, unless a rule says how to merge it: as "
        "a list, a log, a set, lines of text or a counter. For a document with lists, pass the "
        "preset generic. Where a rule is safe and would help, the conflict suggests it.",
        "Member order and the spelling of numbers are kept. With json_text or syntax, so are "
        "the layout and the comments.",
        "With a preset or rules, the result is also checked: what was true of base and of both "
        "sides must still be true. Edits that together leave a dangling reference, a stale count "
        "or a repeated id are a conflict. Without either, a failed check is only a warning.",
        "No file is changed, nothing is stored, and no task or lock is claimed for anyone.",
    ),
    example="""{
  "base":  {"release": {"stage": "build",  "lead": "planner"}, "budget": 19.90},
  "left":  {"release": {"stage": "test",   "lead": "planner"}, "budget": 19.90, "signed": true},
  "right": {"release": {"stage": "paused", "lead": "coder"},   "budget": 19.90}
}""",
    example_result="""{
  "clean": false,
  "merged": null,
  "preview": {"release": {"stage": "build", "lead": "coder"}, "budget": 19.90, "signed": true},
  "conflicts": [{
    "path": "/release/stage",
    "kind": "edit_edit",
    "base": {"present": true, "value": "build"},
    "left": {"present": true, "value": "test"},
    "right": {"present": true, "value": "paused"}
  }]
}""",
    arguments=MergeArguments,
    result=MergeResult,
    run=run,
    ask_for_less='Pass "include_preview": false, or merge a smaller part of the document.',
)
