"""What each tool's page says and offers to people. A tool that is not here gets a plain page."""

from typing import Final, NamedTuple

from agent_tools.tools.shared.tool import Tool


class Editor(NamedTuple):
    argument: str
    meaning: str
    placeholder: str = "Paste a document, or drop a file."


class Form(NamedTuple):
    purpose: str
    editors: tuple[Editor, ...] = ()
    example: str = ""
    """The arguments that the page starts with, if they are not the tool's own example."""


_FORMS: Final = {
    "merge_json": Form(
        "Combine two edits of one JSON file, and settle what collides with a click. Your comments "
        "and layout are kept.",
        (
            Editor("base", "before the edits"),
            Editor("left", "one edit"),
            Editor("right", "the other"),
        ),
    ),
    "resolve_json_pointers": Form(
        "Look up values in a JSON file by their paths, and learn why a path finds nothing.",
        (
            Editor("document", "to look in"),
            Editor("pointers", "one on each line", 'Like /jobs/0/name. "" is the whole document.'),
        ),
    ),
    "compare_vector_clocks": Form(
        "Find out whether one version came before another, or each was made without the other."
    ),
    "diff_json": Form(
        "See what changed between two JSON files, and get a patch that makes the change. Comments, "
        "layout and the order of members are ignored.",
        (Editor("source", "as it was"), Editor("target", "as it should be")),
    ),
    "apply_json_patch": Form(
        "Apply a list of edits to a JSON file, all or nothing. Your comments and layout are kept.",
        (
            Editor("document", "to edit"),
            Editor("patch", "the operations", "Paste a JSON Patch, or drop a file."),
        ),
    ),
    "reconcile_versions": Form(
        "Combine any number of edits of one JSON file. Your comments and layout are kept. With "
        "vector clocks, the versions may come from any history.",
        (Editor("base", "before the edits"),),
        example="""{
  "base": {"stage": "draft", "tags": ["api"]},
  "versions": [
    {"id": "A", "document": {"stage": "review", "tags": ["api"]}},
    {"id": "B", "document": {"stage": "draft", "tags": ["api", "urgent"]}}
  ],
  "preset": "generic"
}""",
    ),
}


def form_of(tool: Tool) -> Form:
    return _FORMS.get(tool.name, Form(tool.description))
