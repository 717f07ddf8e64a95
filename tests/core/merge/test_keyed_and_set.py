"""The rules `keyed` and `set`, given in `rules`."""

import json

import pytest

from tests.support.handlers import call, faulted_paths

RULES = [{"path": "/tasks", "merge": "keyed", "key": "id"}]
A, B, C, D = ({"id": number, "owner": None} for number in (1, 2, 3, 4))


def boards(base, left, right):
    return {"base": {"tasks": base}, "left": {"tasks": left}, "right": {"tasks": right}}


def owned(task, owner):
    return {**task, "owner": owner}


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ([owned(A, "x"), B], [A, owned(B, "y")], [owned(A, "x"), owned(B, "y")]),
        ([A, B, C], [A, B, D], [A, B, C, D]),
        ([B, A], [owned(A, "y"), B], [B, owned(A, "y")]),
        ([A, B, C], [B, C], [B, C]),
    ],
    ids=["different tasks", "two appends", "a move beside an edit", "the same append"],
)
def test_keyed_edits_merge(left, right, expected):
    result = call("merge_json", **boards([A, B], left, right), rules=RULES)
    assert result["merged"] == {"tasks": expected}


@pytest.mark.parametrize(
    ("left", "right", "path", "kind"),
    [
        ([owned(A, "x"), B], [owned(A, "y"), B, D], "/tasks/id=1/owner", "edit_edit"),
        ([B], [owned(A, "y"), B, D], "/tasks/id=1", "delete_edit"),
        ([A, B, owned(C, "x")], [A, B, owned(C, "y"), D], "/tasks/id=3", "add_add"),
    ],
    ids=["a double claim", "a delete beside an edit", "one new id twice"],
)
def test_keyed_edits_conflict_at_that_task_alone(left, right, path, kind):
    result = call("merge_json", **boards([A, B], left, right), rules=RULES)
    assert [(c["path"], c["kind"]) for c in result["conflicts"]] == [(path, kind)]
    assert result["preview"] == {"tasks": [A, B, D]}


def test_an_elements_token_and_each_sides_pointer():
    def packages(*names, version):
        return [{"name": name, "v": version if name == "a/b" else 0} for name in names]

    result = call(
        "merge_json",
        base=packages("a/b", version=0),
        left=packages("x", "a/b", version=1),
        right=packages("y", "z", "a/b", version=2),
        rules=[{"path": "", "merge": "keyed", "key": "name"}],
    )
    (conflict,) = result["conflicts"]
    assert conflict["path"] == '/name="a~1b"/v'
    assert [conflict[s]["pointer"] for s in ("base", "left", "right")] == ["/0/v", "/1/v", "/2/v"]


def test_keys_compare_by_value_and_are_spelled_as_in_base():
    body = (
        '{"base":[{"id":1.0,"v":0},{"id":true}],"left":[{"id":1,"v":1},{"id":true}],'
        '"right":[{"id":1e0,"v":2},{"id":"1"}],"rules":[{"path":"","merge":"keyed","key":"id"}]}'
    )
    assert [c["path"] for c in call("merge_json", body)["conflicts"]] == ["/id=1.0/v"]


@pytest.mark.parametrize("value", [owned(B, "z"), {"owner": "z"}, 1, {"id": True}])
def test_a_resolution_cannot_change_a_key(value):
    arguments = {**boards([A], [], [owned(A, "y")]), "rules": RULES}
    resolutions = [{"path": "/tasks/id=1", "value": value}]
    assert faulted_paths("merge_json", **arguments, resolutions=resolutions) == [
        "/resolutions/0/value"
    ]


def test_a_removed_label_stays_removed():
    sides = {"base": {"l": ["a", "b"]}, "left": {"l": ["b"]}, "right": {"l": ["a", "b", "c"]}}
    result = call("merge_json", **sides, rules=[{"path": "/l", "merge": "set"}])
    assert result["merged"] == {"l": ["b", "c"]}


def test_an_absent_base_is_an_empty_array():
    result = call("merge_json", base={}, left={"tasks": [A]}, right={"tasks": [B]}, rules=RULES)
    assert result["merged"] == {"tasks": [A, B]}


def test_the_first_matching_rule_applies():
    rules = [{"path": "/*", "merge": "set"}, RULES[0]]
    assert not call("merge_json", **boards([], [A], [B]), rules=rules)["clean"]
    assert call("merge_json", **boards([], [A], [B]), rules=rules[::-1])["clean"]


@pytest.mark.parametrize(
    ("base", "left", "right", "reason"),
    [
        ([A], [A, {}], [A, B], 'element 1 in "left" has no scalar "id"'),
        ([A], [A, B], [A, A], 'element 1 in "right" repeats the number 1 as its "id"'),
        ([A, B, C], [B, A, C], [A, C, B], "reordered"),
        (None, [A], [B], "base is null"),
    ],
)
def test_a_rule_that_cannot_apply_says_why_and_resists_prefer(base, left, right, reason):
    arguments = {**boards(base, left, right), "rules": RULES}
    (conflict,) = call("merge_json", **arguments, prefer="left")["conflicts"]
    assert conflict["path"] == "/tasks"
    assert reason in conflict["hint"]
    settled = call("merge_json", **arguments, resolutions=[{"path": "/tasks", "take": "left"}])
    assert settled["merged"] == {"tasks": left}


def test_a_rule_is_idle_where_only_one_side_changed():
    assert call("merge_json", **boards([A], [A, A], [A]), rules=RULES)["clean"]


def test_a_suggested_rule_settles_the_conflict():
    arguments = boards([A], [A, B], [A, C])
    (conflict,) = call("merge_json", arguments)["conflicts"]
    assert conflict["suggested_rule"] == RULES[0]
    assert json.dumps(RULES[0], separators=(",", ":")) in conflict["hint"]
    assert call("merge_json", **arguments, rules=[RULES[0]])["merged"] == {"tasks": [A, B, C]}


def test_unordered_keeps_every_edit_and_the_first_of_two_orders():
    inputs = boards([A, B, C], [owned(C, "x"), A, B], [B, owned(A, "y"), C, D])
    assert not call("merge_json", **inputs, rules=RULES)["clean"]
    result = call("merge_json", **inputs, rules=[{**RULES[0], "unordered": True}])
    assert result["merged"] == {"tasks": [owned(C, "x"), owned(A, "y"), B, D]}
    assert [warning["code"] for warning in result["warnings"]] == ["order_conflict"]


def test_unordered_takes_a_lone_reorder_without_a_warning():
    inputs = boards([A, B], [owned(A, "x"), B], [B, A])
    result = call("merge_json", **inputs, rules=[{**RULES[0], "unordered": True}])
    assert (result["merged"], "warnings" in result) == ({"tasks": [B, owned(A, "x")]}, False)


def test_a_set_cannot_be_unordered():
    rules = [{"path": "/tasks", "merge": "set", "unordered": True}]
    assert faulted_paths("merge_json", **boards([], [], []), rules=rules) == ["/rules/0/unordered"]
