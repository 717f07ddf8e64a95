"""Every tool. A tool's own Lambda imports just that tool, never this."""

import os
from collections.abc import Collection, Sequence
from typing import Any, Final, TypeAlias

from agent_tools.tools import (
    apply_json_patch,
    compare_vector_clocks,
    diff_json,
    merge_json,
    reconcile_versions,
    resolve_json_pointers,
)
from agent_tools.tools.shared.tool import Tool

Tools: TypeAlias = tuple[Tool, ...]

TOOLS_VARIABLE: Final = "AGENT_TOOLS_DEPLOYED"
"""The names of the tools that the stack deployed, separated by commas. Unset means all."""

TOOLS: Final[Tools] = (
    merge_json.TOOL,
    resolve_json_pointers.TOOL,
    compare_vector_clocks.TOOL,
    diff_json.TOOL,
    apply_json_patch.TOOL,
    reconcile_versions.TOOL,
)


def tools_named(names: Collection[str] | None, among: Sequence[Any] = ()) -> tuple[Any, ...]:
    """These tools, or all for None, in their own order. A ValueError lists the names there are."""
    among = among or TOOLS
    known = [tool.name for tool in among]
    if names is None:
        names = known
    unknown = [repr(name) for name in names if name not in known]
    if unknown or not names:
        problem = f"there is no tool {' or '.join(unknown)}" if unknown else "no tool is named"
        raise ValueError(f"{problem}: choose from {', '.join(known)}")
    return tuple(tool for tool in among if tool.name in names)


def deployed_tools() -> Tools:
    names = os.environ.get(TOOLS_VARIABLE)
    return TOOLS if names is None else tools_named(names.split(","))
