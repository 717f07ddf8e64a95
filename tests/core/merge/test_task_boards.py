"""The moves rule, on generated boards that know which card is which."""

import json
from collections import Counter
from random import Random

import pytest

import agent_tools
from tests.core.merge.task_boards import (
    LEAST_SHARE_MERGED,
    RULES,
    WITHOUT_CHECKS,
    WITHOUT_MOVES,
    board_in,
    by_reconciling,
    by_rules,
    edited,
    generate,
    judge,
    miscounted,
    share_merged,
    written,
)
from tests.support.hunks import every_way_to_settle, pretty

CASES = [generate(seed) for seed in range(600)]
MIRRORED = {"move_delete": "delete_move", "edit_delete": "delete_edit"}
MIRRORED |= {mirror: kind for kind, mirror in MIRRORED.items()}


def merge(*documents, **options):
    return agent_tools.merge_json(*documents, rules=RULES, **options)


def test_no_result_is_wrong_and_more_merge_than_without_the_rule():
    verdicts = list(map(judge, CASES))
    without = [judge(case, lambda boards: by_rules(boards, WITHOUT_MOVES)) for case in CASES]
    assert [seed for seed, verdict in enumerate(verdicts) if verdict == "wrong"] == []
    assert "wrong" not in without
    assert share_merged(verdicts) >= max(LEAST_SHARE_MERGED, share_merged(without) + 0.01)


def test_without_the_checks_many_results_would_be_wrong():
    verdicts = [judge(case, lambda boards: by_rules(boards, WITHOUT_CHECKS)) for case in CASES]
    assert verdicts.count("wrong") >= 15


def test_swapping_the_sides_gives_the_same_conflicts():
    reached = Counter()
    for case in CASES:
        base, left, right = case.documents()
        one, other = merge(base, left, right)["conflicts"], merge(base, right, left)["conflicts"]
        assert [(c["path"], c["kind"], c["left"], c["right"]) for c in one] == [
            (c["path"], MIRRORED.get(c["kind"], c["kind"]), c["right"], c["left"]) for c in other
        ]
        reached.update(conflict["kind"] for conflict in one)
    assert min(reached[kind] for kind in ("move_move", *MIRRORED)) >= 5


def test_indented_texts_give_the_same_board_indented():
    for case in CASES:
        documents = case.documents()
        if (merged := merge(*documents)["merged"]) is not None:
            assert merge(*map(pretty, documents), json_text=True)["merged"] == pretty(merged)


def test_keeping_one_side_throughout_the_markers_leaves_each_card_once(drive):
    disputed = [
        case for case in CASES if case.style != "strings" and not by_rules(case.documents())
    ]
    assert len(disputed) >= 40
    for case in disputed:
        ours, *_, theirs = map(json.loads, every_way_to_settle(drive(*case.documents())[1]))
        assert miscounted(case, ours) == miscounted(case, theirs) == []


@pytest.mark.parametrize("sides", [3, 5])
def test_no_reconcile_of_more_boards_is_wrong(sides):
    verdicts = Counter(judge(generate(seed, sides), by_reconciling) for seed in range(200))
    assert verdicts["wrong"] == 0
    assert verdicts["merged"] >= 10  # five sides seldom leave each other's cards alone


def test_peers_whose_histories_cross_double_no_card_and_lose_none():
    # A string that is rewritten in one version and moved in the next cannot be traced.
    cases = [case for case in CASES[:240] if case.style != "strings"]
    heads = Counter(count for seed, case in enumerate(cases) for count in _gossip(case, seed))
    assert heads[2] >= 100
    assert heads[3] >= 20


def _gossip(case, seed, peers="abcd"):
    """Yields the number of heads of each clean reconcile, once it has checked the cards."""
    random = Random(seed)
    versions = [{"id": "0", "clock": {}, "document": written(case.base, case.style)}]
    latest = dict.fromkeys(peers, versions[0])
    added, deleted = {"0": set(case.base.fields)}, {"0": set()}
    for step in range(1, 16):
        peer, *others = random.sample(peers, random.choice([1, 1, 1, 2, 3, 4]))
        clock = {a: max(latest[p]["clock"].get(a, 0) for p in (peer, *others)) for a in peers}
        seen = [v for v in versions if all(n <= clock[a] for a, n in v["clock"].items())]
        result = agent_tools.reconcile_versions(seen, rules=RULES, actor=peer)
        if not result["clean"]:
            continue
        expected = set().union(*(added[v["id"]] for v in seen))
        expected = expected.difference(*(deleted[v["id"]] for v in seen))
        board = board_in(result["merged"])
        assert sorted(card for cards in board.lists.values() for card in cards) == sorted(expected)
        yield len(result["heads"])

        if not others and len(expected) > 2:
            board = edited(random, board, case.style, 100 * step)
        name = str(step)
        added[name], deleted[name] = set(board.fields), expected - set(board.fields)
        document = written(board, case.style)
        latest[peer] = {"id": name, "clock": result["next_clock"], "document": document}
        versions.append(latest[peer])
