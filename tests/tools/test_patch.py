import json

import jsonpatch
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.exact import dump
from tests.support.handlers import faulted_paths, refusal
from tests.tools.patch_calls import diff, op, patch


def test_a_copy_is_independent_of_its_source():
    result = patch(
        {"a": {"b": [1]}},
        op("add", "/a/b/-", 2),
        op("copy", "/c", source="/a"),
        op("add", "/a/b/-", 3),
        op("remove", "/c/b/0"),
        op("copy", "/a/b/0", source="/a"),
    )
    assert result["document"] == {"a": {"b": [{"b": [1, 2, 3]}, 1, 2, 3]}, "c": {"b": [2]}}


paths = st.lists(st.sampled_from(["/a", "/b", "/0", "/1"]), min_size=1, max_size=3).map("".join)


@given(
    st.lists(
        st.tuples(st.sampled_from(["add", "copy", "move", "remove"]), paths, paths), min_size=30
    )
)
def test_long_patches_agree_with_the_jsonpatch_package(candidates):
    document = {"a": {"a": [[], {}], "b": {}}, "b": [{"a": []}]}
    expected, operations = document, []
    for name, path, source in candidates:
        operation = op(name, path, {"a": [[]]}, source)
        if patch(expected, operation)["applied"]:
            expected = jsonpatch.apply_patch(expected, json.dumps([operation]))
            operations.append(operation)
    assert patch(document, *operations)["document"] == expected


def test_replacing_keeps_a_members_place():
    result = patch({"a": 1, "b": 1}, op("replace", "/a", "x"), op("move", "/a", source="/a"))
    assert dump(list(result["document"])) == '["a","b"]'


@pytest.mark.parametrize(
    ("operation", "code"),
    [
        (op("test", "/n", True), "test_failed"),
        (op("move", "/l/0", source="/l"), "invalid_move"),
        (op("move", "/x", source=""), "invalid_move"),
        (op("replace", "/x", 1), "missing_key"),
        (op("add", "/l/2", 1), "index_out_of_range"),
        (op("add", "/l/00", 1), "invalid_index"),
        (op("remove", "/l/-"), "append_position"),
        (op("add", "/n/x", 1), "not_a_container"),
        (op("copy", "/x", source="n"), "invalid_syntax"),
    ],
)
def test_a_patch_that_fails_applies_nothing(operation, code):
    result = patch({"n": 1, "l": [0]}, op("test", "/n", 1.0), operation)
    assert result.keys() == {"applied", "error"}
    assert (result["error"]["code"], result["error"]["operation_index"]) == (code, 1)


@pytest.mark.parametrize(
    ("found", "expected", "ending"),
    [
        (1, 2, "/v is the number 1, not equal to the value tested, which is the number 2"),
        ({"a": [1.0, 2]}, {"a": [1, 3]}, "at /v/a/1, which is the number 2, not the number 3"),
        ({"b": 1, "a": 1}, {"a": 2, "b": True}, "at /v/b, which is the number 1, not true"),
        ({"a/b": None}, {}, "at /v/a~1b, which is null, not absent"),
        ([0], [0, []], "at /v/1, which is absent, not an array of 0 elements"),
        ([0, 1], [0], "at /v/1, which is the number 1, not absent"),
        ({}, {"a": 1}, "at /v/a, which is absent, not the number 1"),
    ],
)
def test_a_failed_test_says_where_the_values_first_differ(found, expected, ending):
    assert patch({"v": found}, op("test", "/v", expected))["error"]["message"].endswith(ending)


def test_the_deepest_difference_has_a_message_of_the_usual_length():
    found, expected = (json.loads('{"key":' * 200 + leaf + "}" * 200) for leaf in "12")
    message = patch(found, op("test", "", expected))["error"]["message"]
    assert message.endswith("..., which is the number 1, not the number 2")
    assert len(message) <= 500


@pytest.mark.parametrize(
    ("path", "advice"), [("/script/a", 'mean "scripts"'), ("/scripts/b/c", 'mean "b~1c"')]
)
def test_a_patch_names_the_key_that_was_meant(path, advice):
    result = patch({"scripts": {"a": 0, "b/c": 0}}, op("remove", path))
    assert advice in result["error"]["message"]


@pytest.mark.parametrize(
    ("given", "path"),
    [
        ([op("add", "/a")], "/patch/0/value"),
        ([op("copy", "/a")], "/patch/0/from"),
        ([op("move", "/a", source=1)], "/patch/0/from"),
        ([op("delete", "/a")], "/patch/0/op"),
        ([op("test", "/missing", 1), op("remove", "")], "/patch/1/path"),
        ([5], "/patch/0"),
        (op("remove", "/a"), "/patch"),
        ("[]", "/patch"),
    ],
)
def test_a_malformed_operation_is_refused(given, path):
    assert faulted_paths("apply_json_patch", document={}, patch=given) == [path]


def test_members_that_an_operation_does_not_use_are_ignored():
    assert patch({}, {**op("add", "/a", 1, source=7), "note": 1, "\ud800": 1})["applied"]


def test_a_patch_cannot_build_a_document_that_is_too_deep():
    deepest = json.loads("[" * 200 + "]" * 200)
    assert patch(0, *diff(0, deepest))["document"] == deepest
    assert (
        refusal("apply_json_patch", document=[], patch=[op("add", "/-", deepest)])["code"]
        == "too_deep"
    )
    nest = [op("add", "/b", {}), op("move", "/b/a", source="/a"), op("move", "/a", source="/b")]
    assert refusal("apply_json_patch", document={"a": 0}, patch=nest * 333)["code"] == "too_deep"


def test_a_failed_test_of_a_value_that_the_patch_made_too_deep_is_refused():
    deep = json.loads("[" * 199 + "]" * 199)
    growing = [op("add", "/0" * (199 * n + 1), deep) for n in range(6)]
    arguments = {"document": [0, 1], "patch": [*growing, op("test", "", [2, 3])]}
    assert refusal("apply_json_patch", arguments)["code"] == "too_deep"
