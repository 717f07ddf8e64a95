"""What an MCP client is told of the tools: each one's definition, and the server's instructions."""

from collections.abc import Collection
from functools import cache
from typing import Any

from agent_tools.tools.shared.schemas import schema_of
from agent_tools.tools.shared.tool import BaseTool


@cache
def definition(tool: BaseTool) -> dict[str, Any]:
    return {
        "name": tool.name,
        "title": tool.title,
        "description": tool.description,
        "inputSchema": schema_of(tool.arguments),
        "outputSchema": schema_of(tool.result),
        "annotations": {
            "readOnlyHint": not tool.writes,
            "destructiveHint": tool.writes,
            "idempotentHint": not tool.writes,
            "openWorldHint": False,
        },
    }


_USES = {
    "merge_json": "to combine two edits of one document, given the version that both started from",
    "reconcile_versions": "to combine many edits of one document, or versions with vector clocks",
    "compare_vector_clocks": "to see whether one version holds all of another's edits",
    "diff_json": "to see what changed between two documents",
    "apply_json_patch": "to edit a document without retyping it",
    "resolve_json_pointers": "to read values from a document",
    "read_json_file": "to look into a JSON file without loading all of it",
    "patch_json_file": "to edit a JSON file in place, keeping its layout and comments",
    "merge_json_files": "to combine two edited files, given the one that both started from",
    "resolve_git_conflicts": "when git stops on a conflict in JSON files",
}
_MERGING = {"merge_json", "reconcile_versions", "merge_json_files"}
_POINTING = {"apply_json_patch", "resolve_json_pointers", "read_json_file", "patch_json_file"}


def instructions(tools: Collection[BaseTool]) -> str:
    """Says when to use each of these tools. At first, some clients show a model nothing else."""
    offered = {tool.name for tool in tools}
    sentences = [f"Use {name} {use}." for name, use in _USES.items() if name in offered]
    if offered & _MERGING:
        sentences.append('To merge a document that has lists, pass "preset": "generic".')
        sentences.append("Use a merge's result only if clean is true.")
    if offered & _POINTING:
        sentences.append("Indices shift, so name an element by its id: /tasks/id=7/done.")
    return " ".join(sentences)
