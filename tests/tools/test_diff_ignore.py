"""`ignore` of diff_json, and the warning of `by_id`."""

import json
from random import Random

import pytest

from tests.support.handlers import call, faulted_paths
from tests.tools.patch_calls import op, patch


def diff(source, target, *ignore, **options):
    return call("diff_json", source=source, target=target, ignore=ignore, **options)["patch"]


@pytest.mark.parametrize(
    ("source", "target", "path"),
    [
        ({"at": 1}, {"at": 2}, "/at"),
        ({"at": 1}, {}, "/at"),
        ({}, {"at": {"deep": 1}}, "/at"),
        ([{"at": 1}, {}], [{}, {"at": 2}], "/*/at"),
        ({"at": 1, "a": [{"b": {"at": 1}}]}, {"at": 2, "a": [{"b": {"at": 2}}]}, "/**/at"),
        ({"log": [1]}, {"log": [2, 3, 4]}, "/log/*"),
        ([1, 2], [1, 3], "/1"),
        ({"a/b": 1}, {"a/b": 2}, "/a~1b"),
        (1, 2, ""),
    ],
)
def test_what_is_ignored_makes_no_difference(source, target, path):
    assert diff(source, target)
    assert call("diff_json", source=source, target=target, ignore=[path]) == {
        "equal": True,
        "patch": [],
    }


def test_what_comes_or_goes_is_given_whole():
    source, target = (
        [{"id": 1, "at": 1}, {"id": 2, "at": 1}],
        [{"id": 2, "at": 2}, {"id": 3, "at": 3}],
    )
    assert diff(source, target, "/*/at", by_id=True, include_old=True) == [
        op("remove", "/id=1") | {"old": source[0]},
        op("add", "/-", target[1]),
    ]


def test_an_ignored_element_keeps_the_indices_of_the_others():
    assert diff([0, "a"], [1, "b"], "/0") == [op("replace", "/1", "b")]


@pytest.mark.parametrize("seed", range(30))
def test_the_patch_gives_the_target_but_for_what_is_ignored(seed):
    random = Random(seed)

    def records():
        chosen = random.sample(range(8), random.randrange(8))
        return [{"id": n, "v": random.randrange(2), "at": random.random()} for n in chosen]

    source, target = records(), records()
    operations = diff(source, target, "/*/at", by_id=seed % 2 == 0)
    assert not any(each["path"].endswith("/at") for each in operations)
    result = patch(source, *operations)["document"]
    assert [each | {"at": 0} for each in result] == [each | {"at": 0} for each in target]
    assert all("at" in each for each in result)


def test_a_bad_path_is_pointed_at():
    assert faulted_paths("diff_json", source=1, target=1, ignore=["/a", "b"]) == ["/ignore/1"]


def test_the_command_takes_several_paths(cli):
    files = {"old": {"a": 1, "b": 1}, "new": {"a": 2, "b": 2}}
    status, out, _ = cli("diff", "old", "new", "--ignore", "/a", **files)
    assert (status, json.loads(out)["patch"]) == (1, [op("replace", "/b", 2)])
    assert cli("diff", "old", "new", "--ignore", "/a", "--ignore", "/b").status == 0
    assert cli("diff", "old", "new", "--ignore", "a").status == 2


@pytest.mark.parametrize(
    ("source", "target", "warns"),
    [
        ([{"sku": 1}], [{"sku": 2}], True),
        ([{"id": 1}], [{"id": 1}, {"id": 1}], True),
        ([{"sku": 1}], [{"sku": 1.0}], False),
        ([{"id": 1, "tags": ["a"]}], [{"id": 1, "tags": ["b"]}], False),
    ],
)
def test_by_id_says_when_it_had_to_name_records_by_index(source, target, warns):
    documents = {"source": {"rows": source}, "target": {"rows": target}}
    warnings = call("diff_json", **documents, by_id=True).get("warnings", [])
    assert [(w["code"], w["message"][:5]) for w in warnings] == [("no_evident_id", "/rows")] * warns
    assert "warnings" not in call("diff_json", **documents)
