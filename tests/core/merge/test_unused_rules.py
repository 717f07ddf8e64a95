"""The warning for a rule that fits nothing."""

import json

import pytest

from tests.support.handlers import call

DOCUMENT = {"tokens": 5, "name": "a", "tasks": [{"id": 7, "n": 1}], "**": None}
KEYED = {"path": "/tasks", "merge": "keyed", "key": "id"}


def rule(path, merge):
    return {"path": path, "merge": merge}


def warned(result):
    return [w["message"] for w in result.get("warnings", ()) if w["code"] == "unused_rule"]


def merge(base=DOCUMENT, left=DOCUMENT, right=DOCUMENT, **options):
    return call("merge_json", base=base, left=left, right=right, **options)


def test_a_mistyped_path_gives_the_same_result_with_a_warning():
    result = merge(*({"tokens": n} for n in (5, 6, 6)), rules=[rule("/token", "counter")])
    assert result["merged"] == {"tokens": 6}
    (message,) = warned(result)
    assert 'counter at "/token"' in message


@pytest.mark.parametrize(
    "rules",
    [
        [rule("/name", "counter")],
        [rule("/tokens", "version")],
        [rule("/tasks", "max")],
        [rule("/tasks", "sorted")],
        [rule("/tokens/*", "left")],
        [rule("/tasks/id=7/n", "counter")],
        [rule("/tasks", "sequence"), rule("/tasks/id=7/n", "counter")],
        [KEYED, rule("/tasks/id=8/n", "counter")],
        [KEYED, rule("/tasks/0/n", "counter")],
    ],
)
def test_a_rule_that_fits_nothing_is_named(rules):
    (message,) = warned(merge(rules=rules))
    assert [each["path"] for each in rules if json.dumps(each["path"]) in message] == [
        rules[-1]["path"]
    ]


@pytest.mark.parametrize(
    "rules",
    [
        [rule("/tokens", "counter"), rule("/*", "counter"), rule("/tokens", "max")],
        [rule("", "sorted"), rule("/name", "version"), rule("/tasks/*", "atomic")],
        [rule("/**/nothing", "counter")],
        [rule("/tasks/*/n", "counter")],
        [rule("/tasks", "sequence"), rule("/tasks/0/n", "counter"), rule("/tasks/1:1", "left")],
        [rule("/tasks/id=7/n", "counter"), KEYED],
        [{**KEYED, "path": "/**"}, rule("/tasks/id=7/n", "counter")],
    ],
)
def test_a_rule_that_fits_is_not_warned_of_though_it_had_nothing_to_do(rules):
    assert warned(merge(rules=rules)) == []


@pytest.mark.parametrize("source", ["base", "left", "right"])
def test_one_input_is_enough(source):
    assert warned(merge(**{source: {"new": 1}}, rules=[rule("/new", "counter")])) == []


def test_a_reconcile_looks_in_every_version():
    documents = [{"old": 1}, {}, {"new": 1}]
    versions = [
        {"id": str(n), "clock": {"a": n}, "document": each} for n, each in enumerate(documents)
    ]
    for path, count in (("/old", 0), ("/new", 0), ("/other", 1)):
        result = call("reconcile_versions", versions=versions, rules=[rule(path, "counter")])
        assert len(warned(result)) == count


def test_a_preset_gives_no_warning():
    assert warned(merge(preset="npm")) == []


def test_a_flag_gives_the_warning_and_a_file_of_rules_does_not(cli):
    files = {"b": [1], "l": [1], "r": [1], "rules": [rule("/tags", "set")]}
    assert "/tags" in cli("merge", "b", "l", "r", "--set", "/tags", **files).err
    assert cli("merge", "b", "l", "r", "--rules", "rules", **files).err == ""
