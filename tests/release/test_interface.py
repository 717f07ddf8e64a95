"""The released interface may grow, but not shrink or change."""

from functools import reduce
from operator import getitem

import pytest

from tests.release.cases import HOW_TO_MARK
from tests.release.comparison import interface_breaks
from tests.release.interface import PARTS, differences, marked, released

GONE = object()
MERGE = "merge_json inputSchema"
RESULT = "merge_json outputSchema"
VERSIONS = "reconcile_versions inputSchema properties versions"
CALL = "paths /sites/agent-json-merge/call post"


def breaks_after(part, place, value):
    changed = released(part)
    *parents, name = (int(step) if step == "0" else step for step in place.split())
    parent = reduce(getitem, parents, changed)
    if value is GONE:
        del parent[name]
    else:
        parent[name] = value(parent[name]) if callable(value) else value
    return list(interface_breaks(released(part), changed))


@pytest.mark.parametrize("part", PARTS)
def test_the_interface_is_kept(part):
    found, allowed = differences(part), marked(part)
    assert found <= allowed, "\n".join([*sorted(found - allowed), HOW_TO_MARK.format(part)])
    assert allowed <= found, "These are as released, so delete them from corrected/interface."


@pytest.mark.parametrize(
    ("part", "place", "value"),
    [
        ("tools", "diff_json", GONE),
        ("tools", "diff_json annotations readOnlyHint", False),
        ("tools", f"{MERGE} properties prefer", GONE),
        ("tools", f"{MERGE} properties prefer anyOf 0 enum", ["left"]),
        ("tools", f"{MERGE} properties include_preview default", False),
        ("tools", f"{MERGE} properties base anyOf", lambda types: types[:-1]),
        ("tools", f"{MERGE} properties rules anyOf 0 maxItems", 99),
        ("tools", f"{MERGE} properties rules anyOf 0 items properties path type", "integer"),
        ("tools", f"{MERGE} properties rules anyOf 0 items properties path maxLength", 10),
        ("tools", f"{MERGE} required", lambda names: [*names, "prefer"]),
        ("tools", f"{RESULT} required", ["clean"]),
        ("tools", f"{RESULT} additionalProperties", False),
        ("tools", f"{RESULT} properties clean", lambda old: {"anyOf": [old, {"type": "null"}]}),
        ("openapi", f"{CALL} operationId", "merge"),
        ("openapi", f"{CALL} responses 422", GONE),
        ("openapi", f"{CALL} requestBody content application/json schema properties left", GONE),
        ("openapi", f"{CALL} responses 200 content application/json schema properties clean", {}),
        ("commands", "commands clocks", GONE),
        ("commands", "commands merge flags -o", GONE),
        ("commands", "commands merge flags --prefer choices left", GONE),
        ("commands", "commands merge required_flags", ["--rules"]),
        ("commands", "commands git-merge operands", lambda old: [*old, ["PATH", None]]),
        ("commands", "commands serve flags --port default", 8080),
        ("default_stack", "lasting Keys4E30B592", GONE),
        ("default_stack", "lasting Keys4E30B592", lambda old: [old[0], "Keys", *old[2:]]),
        ("default_stack", "outputs Url", GONE),
    ],
)
def test_a_break_is_noticed(part, place, value):
    assert breaks_after(part, place, value)


@pytest.mark.parametrize(
    ("part", "place", "value"),
    [
        ("tools", "another_tool", {}),
        ("tools", f"{MERGE} properties another", {"type": "string"}),
        ("tools", f"{MERGE} properties prefer anyOf", lambda old: [*old, {"type": "boolean"}]),
        ("tools", f"{MERGE} properties base anyOf", lambda old: [{"type": "integer"}, *old]),
        ("tools", f"{VERSIONS} maxItems", 1000),
        ("tools", f"{VERSIONS} items required", ["id"]),
        ("tools", f"{RESULT} properties another", {"type": "string"}),
        ("tools", f"{RESULT} properties merged anyOf", lambda old: [{"type": "integer"}, *old]),
        ("tools", f"{RESULT} properties merged", {}),
        ("commands", "commands merge flags --another", {}),
        ("default_stack", "outputs Another", True),
    ],
)
def test_growth_is_allowed(part, place, value):
    assert breaks_after(part, place, value) == []
