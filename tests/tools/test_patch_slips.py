"""Edits that RFC 6902 allows but that are nearly always slips, and naming a scalar by its value."""

import json
from random import Random

import pytest

from tests.support.handlers import call, refusal
from tests.tools.patch_calls import op, patch

TASKS = [{"id": 1, "steps": [{"id": "a"}]}, {"id": 2, "steps": [{"id": "a"}, {"id": "b"}]}]
BOARD = {"tasks": TASKS, "tags": ["old", "new"], "owner": {"name": "coder"}, "note": "", "none": []}
TEXT = '{"x": 1}'


def codes(*operations, document=BOARD):
    result = patch(document, *operations)
    assert result["applied"], result
    return [warning["code"] for warning in result.get("warnings", [])]


@pytest.mark.parametrize(
    ("token", "index"),
    [("=old", 0), ('="old"', 0), ("=7", 2), ("=7.0", 2), ('="7"', 3), ("=null", 4), ("=a=b", 5)],
)
def test_a_scalar_is_named_by_its_value(token, index):
    array = ["old", ["old"], 7, "7", None, "a=b", {"id": "old"}]
    assert patch(array, op("remove", f"/{token}"))["document"] == array[:index] + array[index + 1 :]
    [found] = call("resolve_json_pointers", document=array, pointers=[f"/{token}"])["results"]
    assert found["value"] == array[index]


@pytest.mark.parametrize(
    ("array", "words"),
    [
        (["a", "old", "old"], 'has 2 elements whose value is the string "old"'),
        (["Old"], 'write ="Old"'),
        ([{"tag": "old"}], 'no element whose value is the string "old"'),
    ],
)
def test_a_value_names_exactly_one_element_or_none(array, words):
    error = patch(array, op("remove", "/=old"))["error"]
    assert (error["code"], words in error["message"]) == ("invalid_index", True)


def test_in_an_object_the_token_is_an_ordinary_name():
    assert patch({"=a": 1, "b": "a"}, op("remove", "/=a"))["document"] == {"b": "a"}


@pytest.mark.parametrize("seed", range(20))
def test_values_stay_findable_while_a_patch_shifts_them(seed):
    random = Random(seed)
    expected, operations = [f"v{n}" for n in range(30)], []
    document = [*expected]
    for step in range(25):
        index, name = random.randrange(len(expected)), random.choice(["add", "remove", "replace"])
        path = f"/={expected[index]}"
        operations.append(op(name, path) if name == "remove" else op(name, path, f"n{step}"))
        expected[index : index + (name != "add")] = [] if name == "remove" else [f"n{step}"]
    assert patch(document, *operations)["document"] == expected


@pytest.mark.parametrize(
    ("array", "value", "path"),
    [(["old", "new"], "old", "/tags/=old"), ([7, "7"], "7", '/tags/="7"'), ([7, 8], 7, "/tags/=7")],
)
def test_a_remove_whose_value_is_an_element_fails_and_shows_the_token(array, value, path):
    error = patch({"tags": array}, op("remove", "/tags", value))["error"]
    assert (error["code"], error["message"].endswith(f"=VALUE: {path}")) == ("test_failed", True)
    rest = patch({"tags": array}, op("remove", path))["document"]["tags"]
    assert rest == [each for each in array if each != value]


def test_a_remove_with_a_value_takes_only_an_equal_target():
    assert patch({"a": [1.0]}, op("remove", "/a", [1]))["document"] == {}
    for value in (False, 0, "", "new"):
        assert not patch(["old"], op("remove", "/0", value))["applied"]
    assert patch(["old"], op("remove", "/0", None))["document"] == []


@pytest.mark.parametrize(
    ("operations", "code"),
    [
        ([op("add", "/tasks", {"id": 3})], "container_overwritten"),
        ([op("add", "/tags", "x")], "container_overwritten"),
        ([op("add", "/owner", [])], "container_overwritten"),
        ([op("add", "", 1)], "container_overwritten"),
        ([op("move", "/tasks", source="/owner")], "container_overwritten"),
        ([op("copy", "/tasks", source="/owner")], "container_overwritten"),
        ([op("add", "/tasks/-", TEXT)], "looks_like_json_text"),
        ([op("replace", "/tasks/id=1", TEXT)], "looks_like_json_text"),
        ([op("replace", "/owner", TEXT)], "looks_like_json_text"),
        ([op("add", "/none", "[1]")], "looks_like_json_text"),
        ([op("replace", "/tasks", [TEXT])], "looks_like_json_text"),
        ([op("add", "/tasks/0", {"id": 2.0})], "repeated_id"),
        ([op("replace", "/tasks/id=1/id", 2)], "repeated_id"),
        ([op("copy", "/tasks/-", source="/tasks/0")], "repeated_id"),
        ([op("replace", "/tasks", [{"id": 1}, {"id": 1}])], "repeated_id"),
        ([op("add", "/none/-", {"id": 1})] * 2, "repeated_id"),
        (
            [op("add", "/tasks/0", {"id": 3}), op("add", "/tasks/2/steps/-", {"id": "b"})],
            "repeated_id",
        ),
    ],
)
def test_a_slip_is_applied_with_a_warning(operations, code):
    assert codes(*operations) == [code]


@pytest.mark.parametrize(
    "operations",
    [
        [op("replace", "/tasks", {"id": 3})],
        [op("add", "/tags", ["x"])],
        [op("add", "/none", 1)],
        [op("add", "/note", {"a": 1})],
        [op("move", "/owner", source="/owner/name")],
        [op("replace", "/note", TEXT)],
        [op("add", "/tags/-", TEXT)],
        [op("add", "/body", TEXT)],
        [op("add", "/tasks/-", "[draft] a")],
        [op("replace", "/tasks/0/id", 2), op("replace", "/tasks/1/id", 1)],
        [op("add", "/tasks/-", {"id": 1}), op("remove", "/tasks/0")],
        [op("add", "/tasks/-", {"id": "1"})],
        [op("add", "/tasks/-", {"title": "no id"})] * 2,
    ],
)
def test_an_ordinary_edit_has_no_warning(operations):
    assert codes(*operations) == []


def test_an_id_that_already_repeats_is_not_evident():
    assert codes(op("add", "/-", {"id": 1}), document=[{"id": 1}, {"id": 1}]) == []


def test_a_text_is_never_returned_without_its_repeated_key():
    arguments = {"document": '{"//": 1, "//": 2, "a": 0}', "patch": [op("replace", "/a", 1)]}
    assert '"//"' in refusal("apply_json_patch", **arguments, json_text=True)["message"]
    kept = call("apply_json_patch", **arguments, syntax="json")
    assert kept["document"] == '{"//": 1, "//": 2, "a": 1}'
    assert json.loads(kept["document"])["a"] == 1


def test_a_comment_that_a_patch_drops_gives_a_warning():
    text = '{\n  "a": 1, // why\n  "b": 2\n}'
    result = call("apply_json_patch", document=text, patch=[op("remove", "/a")], syntax="jsonc")
    assert [warning["code"] for warning in result["warnings"]] == ["comment_conflict"]
