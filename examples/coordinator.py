"""A lone coordinator: it keeps every version that agents report, and publishes their merge."""

from collections.abc import Callable, Mapping
from typing import Any

from agent_tools import reconcile_versions

Version = dict[str, Any]
"""It has an id, a clock and a document."""

RULES = [{"path": "/tasks", "merge": "keyed", "key": "id"}]


def merge_all(versions: list[Version], choose: Callable[[Mapping[str, Any]], str]) -> Version:
    """The version to publish and keep. `choose` gives the id of the head that wins a conflict."""
    result = reconcile_versions(versions, rules=RULES)
    choices: list[dict[str, str]] = []
    while not result["clean"]:  # settling one failed check can bring another to light
        choices += [{"path": each["path"], "version": choose(each)} for each in result["conflicts"]]
        result = reconcile_versions(versions, rules=RULES, resolutions=choices)
    return {"id": f"merge-{len(versions)}", "clock": result["clock"], "document": result["merged"]}
