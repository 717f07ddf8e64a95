"""Where order means nothing (`unordered`, the preset log), and where it is all (`ordered`)."""

import json
from collections import Counter
from random import Random

import pytest

import agent_tools

UNORDERED = [{"path": "", "merge": "sequence", "unordered": True}]
ORDERED = [{"path": "", "merge": "ordered"}]


def as_strings(letters):
    return list(letters)


def as_numbers(letters):
    return [ord(letter) for letter in letters]


def as_records(letters):
    return [{"event": letter} for letter in letters]


def as_records_with_ids(letters):
    return [{"id": letter} for letter in letters]


def as_members(letters):
    return dict.fromkeys(letters, 0)


ARRAYS = [as_strings, as_numbers, as_records, as_records_with_ids]


def merged(form, versions, rules):
    """As text, so that the order of members counts."""
    result = agent_tools.merge_json(*map(form, versions), rules=rules)
    return json.dumps(result["merged"]) if result["clean"] else None


@pytest.mark.parametrize("form", ARRAYS)
@pytest.mark.parametrize(
    ("versions", "expected"),
    [
        pytest.param(("za", "zay", "zax"), "zayx", id="insertions in one place"),
        pytest.param(("", "yb", "x"), "ybx", id="insertions in an empty array"),
        pytest.param(("za", "zax", "zax"), "zax", id="one insertion by both"),
        pytest.param(("za", "xza", "zax"), "xza", id="one insertion in two places"),
        pytest.param(("zab", "za", "zabx"), "zax", id="an insertion beside a removal"),
        pytest.param(("zab", "zb", "za"), "z", id="removals of neighbours"),
        pytest.param(("zab", "azb", "zba"), "azb", id="different reorders"),
        pytest.param(("zab", "azb", "zbax"), "azbx", id="different reorders and an insertion"),
        pytest.param(("zab", "zxb", "zyb"), None, id="different replacements"),
    ],
)
def test_unordered(form, versions, expected):
    assert merged(form, versions, UNORDERED) == (expected and json.dumps(form(expected)))


@pytest.mark.parametrize("form", ARRAYS)
def test_unordered_insertions_that_overlap_merge_only_if_their_elements_are_names(form):
    expected = json.dumps(form("zcp")) if form in (as_strings, as_records_with_ids) else None
    assert merged(form, ("z", "zc", "zcp"), UNORDERED) == expected


@pytest.mark.parametrize("form", ARRAYS)
def test_unordered_keeps_every_addition_and_removal_of_any_sides(form):
    for random in map(Random, range(150)):
        base = random.sample("abcdef", random.randint(0, 6))
        sides = [list(base), list(base), list(base)]
        for side, own in zip(sides, ["ghi", "jkl", "mno"], strict=True):
            if side and random.random() < 0.3:
                random.shuffle(side)
            for letter in own[: random.randint(0, 3)]:
                side.insert(random.randint(0, len(side)), letter)
        removed = base[: random.randint(0, 1)]
        sides[0] = [letter for letter in sides[0] if letter not in removed]
        versions = [{"id": str(n), "document": form(side)} for n, side in enumerate(sides)]
        result = agent_tools.reconcile_versions(versions, base=form(base), rules=UNORDERED)
        expected = form(set().union(*sides).difference(removed))
        assert result["clean"], (base, sides)
        assert Counter(map(str, result["merged"])) == Counter(map(str, expected)), (base, sides)


def test_the_preset_log_keeps_what_each_side_appended_but_orders_what_is_inside():
    base = '{"at":1,"steps":["b","a"]}\n'
    left, right = base + '{"at":2}\n{"at":2}\n', base + '{"at":3}\n'
    result = agent_tools.merge_json(base, left, right, syntax="jsonl", preset="log")
    assert result["merged"] == left + '{"at":3}\n'
    inside = (base.replace('"a"', f'"a","{step}"') for step in "xy")
    assert not agent_tools.merge_json(base, *inside, syntax="jsonl", preset="log")["clean"]


@pytest.mark.parametrize("form", [*ARRAYS, as_members])
@pytest.mark.parametrize(
    ("versions", "expected"),
    [
        pytest.param(("ace", "bace", "aced"), "baced", id="additions in different places"),
        pytest.param(("ace", "acex", "yacex"), "yacex", id="one addition by both"),
        pytest.param(("ace", "ce", "acex"), "cex", id="an addition far from a removal"),
        pytest.param(("acegi", "caegi", "acegix"), "caegix", id="an addition far from a reorder"),
        pytest.param(("acegi", "acegiy", "acegix"), None, id="additions in one place"),
        pytest.param(("ace", "ac", "acex"), None, id="an addition that touches a removal"),
        pytest.param(("acegi", "caegi", "aceig"), None, id="different reorders"),
        pytest.param(("ace", "acexy", "aceyx"), None, id="additions in different orders"),
        pytest.param(("ac", "ca", "axc"), None, id="an addition inside a reorder"),
    ],
)
def test_ordered(form, versions, expected):
    base, left, right = versions
    for sides in (left, right), (right, left):
        assert merged(form, (base, *sides), ORDERED) == (expected and json.dumps(form(expected)))


def test_under_ordered_edits_inside_the_children_merge():
    versions = [{"a": 0, "b": 0}, {"a": 1, "b": 0, "c": 0}, {"a": 0, "b": 1}]
    assert agent_tools.merge_json(*versions, rules=ORDERED)["merged"] == {"a": 1, "b": 1, "c": 0}


@pytest.mark.parametrize("preset", ["package", "npm"])
@pytest.mark.parametrize(
    ("left", "right"),
    [
        ({"import": "./a.mjs", "default": "./a.js"}, {"import": "./a.mjs", "require": "./a.cjs"}),
        ({"import": "./a.mjs", "default": "./a.js"}, {".": {"import": "./a.mjs"}}),
        ({"types": "./a.d.ts", "import": "./a.mjs"}, {".": {"import": "./a.mjs"}}),
    ],
    ids=["a condition after default", "subpaths after conditions", "subpaths before conditions"],
)
def test_exports_that_node_would_misread_are_a_conflict(preset, left, right):
    for wrap in (lambda v: {"exports": v}), (lambda v: {"imports": {"#a": v}}):
        documents = list(map(wrap, ({"import": "./a.mjs"}, left, right)))
        assert agent_tools.merge_json(*documents)["clean"]
        assert not agent_tools.merge_json(*documents, preset=preset)["clean"]
