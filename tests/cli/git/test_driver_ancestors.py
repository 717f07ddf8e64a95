"""`--virtual-base`: the ancestor that git has the driver build when there are several."""

import json
from itertools import product
from pathlib import Path

import pytest

from agent_tools import reconcile_versions
from tests.support.hunks import DISPUTE, every_way_to_settle, pretty


@pytest.mark.parametrize("flags", [[], ["--prefer", "ours"]])
def test_where_ancestors_disagree_the_tips_must_agree(drive, flags):
    status, ancestor, _ = drive(*DISPUTE, "--virtual-base", *flags)
    assert (status, json.loads(ancestor) | {"b": 0}) == (0, {"a": 1, "b": 0, "c": 2})
    for ours, theirs in product(range(3), repeat=2):
        tips = [{"a": 1, "b": b, "c": 2, new: 0} for b, new in ((ours, "x"), (theirs, "y"))]
        assert drive(ancestor, *tips)[0] == (ours != theirs)


@pytest.mark.parametrize(
    "versions",
    [
        ([1, 2], [1, 8, 2], [1, 9, 2]),
        ([1, 5, 2], [1, 2], [1, 9, 2]),
        ({"a": 0}, {}, {"a": 1}),
        ({"a": 0, "b": 0}, {"b": 0}, {"a": 1, "b": 0}),
        ([{"id": 1, "v": 0}, {"id": 2}], [{"id": 2}], [{"id": 1, "v": 1}, {"id": 2}]),
    ],
)
def test_tips_that_each_kept_their_own_ancestor_still_conflict(drive, versions):
    ancestor = drive(*versions, "--virtual-base")[1]
    assert drive(ancestor, *versions[1:])[0] == 1


@pytest.mark.parametrize("path", ["a.json", "a.jsonl"])
def test_a_tip_that_rejected_an_ancestors_element_conflicts_with_one_that_kept_it(drive, path):
    def files(*arrays):
        return ["".join(f"{n}\n" for n in [0, *a]) if path.endswith("l") else a for a in arrays]

    ancestor = drive(*files([1], [2], [3]), "--virtual-base", "--path", path)[1]
    assert drive(ancestor, *files([2], [2, 3]), "--path", path)[0] == 1
    assert drive(ancestor, *files([2, 3], [2, 3]), "--path", path)[0] == 0


def test_ancestors_that_disagree_on_a_counter_give_no_sum(drive):
    Path("rules").write_text('[{"path": "/n", "merge": "counter"}]')
    ancestor = drive({"n": "none"}, {"n": 1}, {"n": 2}, "--virtual-base", "--rules", "rules")[1]
    assert drive(ancestor, {"n": 5}, {"n": 5}, "--rules", "rules")[0] == 1


def test_no_rule_merges_against_an_unknown_ancestor_as_in_reconcile(drive):
    rules = [{"path": "/s", "merge": "text"}]
    Path("rules").write_text(json.dumps(rules))
    first, x, y, ours, theirs = ({"s": text} for text in ("0", "x", "y", "a", "a\nb"))
    ancestor = drive(first, x, y, "--virtual-base", "--rules", "rules")[1]
    status, text, err = drive(ancestor, ours, theirs, "--rules", "rules")
    assert (status, every_way_to_settle(text)) == (1, [pretty(ours), pretty(theirs)])
    assert "ancestors conflict" in err

    clocks = [{}, {"x": 1}, {"y": 1}, {"x": 2, "y": 1}, {"x": 1, "y": 2}]
    versions = [
        {"id": str(clock), "clock": clock, "document": document}
        for clock, document in zip(clocks, (first, x, y, ours, theirs), strict=True)
    ]
    assert not reconcile_versions(versions, rules=rules)["clean"]


def test_the_rest_of_an_element_merges_around_what_is_unknown(drive, configure_git):
    def tasks(state, owner="ann", hours=1):
        first = {"title": "Write it", "state": state, "owner": owner, "hours": hours}
        return [{"id": 1, **first}, {"id": 2}]

    configure_git("merge.conflictStyle", "diff3")
    ancestor = drive(tasks("new"), tasks("open"), tasks("done"), "--virtual-base")[1]
    outcome = drive(ancestor, tasks("done", owner="bob"), tasks("done", hours=2))
    assert outcome[:2] == (0, pretty(tasks("done", "bob", 2)))
    status, text, _ = drive(ancestor, tasks("open"), tasks("done"))
    assert (status, "the ancestors conflict here" in text) == (1, True)


def test_a_card_that_the_ancestors_moved_differently_is_neither_lost_nor_doubled(drive):
    def board(column):
        return {name: [{"id": 1}] * (name == column) for name in ("todo", "doing", "done")}

    ancestor = drive(board("todo"), board("doing"), board("done"), "--virtual-base")[1]
    assert drive(ancestor, board("doing"), board("done"))[0] == 1
    assert drive(ancestor, board("done"), board("done"))[:2] == (0, pretty(board("done")))
