"""Suggested rules, hints and warnings."""

import pytest

from tests.support.handlers import call

TASKS = [{"tasks": [{"id": n} for n in ids]} for ids in ([1], [1, 2], [1, 3])]


def merge(base, left, right, **options):
    return call("merge_json", base=base, left=left, right=right, **options)


def warnings(*versions, **options):
    return [warning["code"] for warning in merge(*versions, **options).get("warnings", ())]


@pytest.mark.parametrize(
    ("versions", "kind"),
    [
        (TASKS, "keyed"),
        (([1, 2], [0, 1, 2], [1, 2, 3]), "sequence"),
        (({}, {"o": {"a": 1}}, {"o": {"b": 1}}), "members"),
        (("a\nb", "A\nb", "a\nB"), "text"),
        (({}, {"o": {"a": 1}}, {"o": 1}), None),
        (("a\nb", "l\nb", "r\nb"), None),
        ((1, 2, 3), None),
    ],
)
def test_a_rule_is_suggested_only_where_it_helps(versions, kind):
    (conflict,) = merge(*versions)["conflicts"]
    assert conflict.get("suggested_rule", {}).get("merge") == kind
    assert not kind or merge(*versions, rules=[conflict["suggested_rule"]])["clean"]


@pytest.mark.parametrize("versions", [(1, 2, 3), ([1], [1, 2], [1, 3]), (["b"], ["c"], ["a"])])
def test_no_hint_suggests_a_rule_that_only_the_caller_can_know_to_be_right(versions):
    (conflict,) = merge(*versions)["conflicts"]
    for rule in ('"merge":"set"', '"merge":"append"', '"merge":"counter"'):
        assert rule not in conflict.get("hint", "")
    assert "offers" not in conflict  # the plain merge's conflicts never change


OFFERS = {
    "two new entries": ((["b", "a"], ["b", "a", "x"], ["b", "a", "y"]), ["sequence"]),
    "two edits of one entry": ((["b", "a"], ["b", "x"], ["b", "y"]), []),
    "two new objects": (({}, {"p": {"get": 1}}, {"p": {"post": 2}}), ["members"]),
    "two records with one name": (({}, {"p": {"to": 1}}, {"p": {"to": 2}}), []),
    "lines": (("a\nb\nc", "A\nb\nc", "a\nb\nC"), ["text"]),
    "numbers": ((1, 2, 3), ["counter", "max"]),
    "times": (tuple(f"2030-01-0{day}T00:00:00Z" for day in (1, 2, 3)), ["max"]),
    "words": (("ann", "bob", "eve"), []),
}


@pytest.mark.parametrize("name", OFFERS)
def test_each_offer_merges_its_conflict_in_every_record(name):
    values, kinds = OFFERS[name]
    versions = [[{"id": 1, "v": value}, {"id": 2, "v": value}] for value in values]
    first, _ = merge(*versions, preset="generic")["conflicts"]
    offers = first.get("offers", [])
    assert [offer["rule"]["merge"] for offer in offers] == kinds
    for offer in offers:
        assert offer["assumes"].endswith(".")
        assert merge(*versions, preset="generic", rules=[offer["rule"]])["clean"]


def test_a_hint_names_a_rename():
    (conflict,) = merge({"old": [1]}, {"fresh": [1]}, {"old": [2]})["conflicts"]
    assert ("renamed" in conflict["hint"], "fresh" in conflict["hint"]) == (True, True)
    assert "hint" not in merge({"old": [1]}, {"fresh": [3]}, {"old": [2]})["conflicts"][0]


def test_prefer_warns_where_a_rule_would_have_kept_both_edits():
    mistyped = [{"path": "/task", "merge": "keyed", "key": "id"}]
    assert merge(*TASKS, rules=mistyped, prefer="left")["merged"] == TASKS[1]
    assert warnings(*TASKS, rules=mistyped, prefer="left") == ["edits_dropped", "unused_rule"]
    assert warnings(1, 2, 3, prefer="left") == []


def test_file_names_in_place_of_documents_are_warned_of():
    assert warnings("base.json", "my/left.JSON", "right.jsonl") == ["looks_like_file_name"]
    assert warnings("base.json", "left.json", "right") == []


@pytest.mark.parametrize("holder", range(3))
def test_members_is_not_suggested_for_two_records(holder):
    versions = [{}, {"gh": {"command": "npx", "env": {}}}, {"gh": {"url": "u"}}]
    for version in versions[holder:]:
        version["files"] = {"command": "node", "args": []}
    (conflict,) = merge(*versions)["conflicts"]
    assert "suggested_rule" not in conflict


def test_where_members_is_suggested_the_hint_says_what_it_does():
    scripts = {"scripts": {"test": "jest"}}
    sides = ({**scripts, "dependencies": {name: "1", "c": "1"}} for name in "ab")
    (conflict,) = merge(scripts, *sides)["conflicts"]
    assert conflict["suggested_rule"] == {"path": "/dependencies", "merge": "members"}
    assert "unites two values into one" in conflict["hint"]


@pytest.mark.parametrize("base", [{"tags": []}, {}])
def test_two_ways_to_fill_an_empty_array_can_both_be_taken(base):
    versions = (base, {"tags": ["b"]}, {"tags": ["a"]})
    (conflict,) = merge(*versions)["conflicts"]
    rules = [conflict["suggested_rule"]]
    assert rules == [{"path": "/tags", "merge": "sequence"}]
    (stretch,) = merge(*versions, rules=rules)["conflicts"]
    both = [{"path": stretch["path"], "take": "both"}]
    assert merge(*versions, rules=rules, resolutions=both)["merged"] == {"tags": ["b", "a"]}
    assert warnings(*versions, prefer="left") == []
