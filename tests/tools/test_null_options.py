"""Null for an optional argument or member means that it was left out."""

import json

import pytest

from agent_tools.tools.shared.schemas import schema_of
from tests.support.handlers import TOOL, call, faulted_paths


@pytest.mark.parametrize("name", TOOL)
def test_null_for_every_option_changes_nothing(name):
    example = json.loads(TOOL[name].example)
    nulls = dict.fromkeys(schema_of(TOOL[name].arguments)["properties"])
    assert call(name, nulls | example) == call(name, example)


def test_null_for_a_member_leaves_it_out():
    rule = {"path": "", "merge": "set", "key": None}
    assert call("merge_json", base=[], left=[1], right=[2], rules=[rule])["merged"] == [1, 2]


def test_null_stays_a_value_in_a_document():
    assert call("diff_json", source=None, target=None)["equal"]

    operation = {"op": "add", "path": "/a", "value": None, "from": None}
    assert call("apply_json_patch", document={}, patch=[operation])["document"] == {"a": None}

    result = call("reconcile_versions", versions=[{"id": "a", "clock": {}, "document": None}])
    assert (result["clean"], result["merged"]) == (True, None)

    resolution = {"path": "/0", "take": None, "value": None}
    sides = {"base": {"0": 0}, "left": {"0": 1}, "right": {"0": 2}}
    assert call("merge_json", **sides, resolutions=[resolution])["merged"] == {"0": None}


def test_null_is_refused_for_what_is_required_or_unknown():
    assert faulted_paths("resolve_json_pointers", document=1, pointers=None) == ["/pointers"]
    assert faulted_paths("diff_json", source=1, target=1, colour=None) == ["/colour"]


def test_null_for_every_option_of_a_merge_leaves_its_conflict():
    options = ["rules", "resolutions", "prefer", "as_patches", "include_preview"]
    nulls = dict.fromkeys([*options, "json_text", "syntax"])
    documents = {"base": None, "left": 1, "right": 2}
    assert call("merge_json", **documents, **nulls) == call("merge_json", **documents)


@pytest.mark.parametrize(("take", "expected"), [("right", 2), (None, None)])
def test_a_null_value_is_a_choice_only_where_there_is_no_other(take, expected):
    resolutions = [{"path": "", "take": take, "value": None}]
    rules = [{"path": "", "merge": "text", "key": None, "keys": None}]
    result = call("merge_json", base=0, left=1, right=2, resolutions=resolutions, rules=rules)
    assert (result["clean"], result["merged"]) == (True, expected)
