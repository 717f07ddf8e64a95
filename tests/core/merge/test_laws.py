"""Laws that hold for every merge, under every rule. Each test also checks that it was reached."""

import json
import re
from collections import Counter
from functools import cache
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonpointer import resolve_pointer

from tests.core.merge.boards import MATCHING_RULES, RULES, generate
from tests.core.merge.reference import Reference
from tests.support.exact import Num, dump, load
from tests.support.handlers import exact_call
from tests.support.random_values import styled

SEEDS = range(400)
STYLES = [(0, 0, 0), (1, 1, 1), (2, 2, 2), (1, 2, 1), (1, 1, 4), (1, 2, 3)]
UNCHECKED = {"path": "", "merge": "unchecked"}
STRETCH = re.compile(r"/(\d+):(\d+)$")


def merge(base, left, right, **options):
    return exact_call("merge_json", base=base, left=left, right=right, **options)


def reconcile(base, sides, order=slice(None), **options):
    ancestor = {"id": "base", "clock": {}, "document": base}
    heads = [
        {"id": f"head{number}", "clock": {f"agent{number}": Num("1")}, "document": side}
        for number, side in enumerate(sides)
    ]
    return exact_call("reconcile_versions", versions=[ancestor, *heads][order], **options)


def paths(result):
    return [conflict["path"] for conflict in result["conflicts"]]


def unordered(value):
    """Equal for values that differ only in order, where left's choice may come first."""
    if isinstance(value, list):
        return frozenset(Counter(map(unordered, value)).items())
    if isinstance(value, dict):
        return frozenset((key, unordered(item)) for key, item in value.items()), "object"
    return value


@cache
def merges():
    boards = [generate(seed) for seed in SEEDS]
    return [(board, merge(*board.documents, rules=board.rules)) for board in boards]


def conflicted():
    return [(board, result) for board, result in merges() if not result["clean"]]


def test_the_boards_reach_every_kind_of_conflict():
    conflicts = [conflict for _, result in merges() for conflict in result["conflicts"]]
    kinds = Counter(conflict["kind"] for conflict in conflicts)
    for kind in "edit_edit", "add_add", "edit_delete", "delete_edit":
        assert kinds[kind] >= 3, kinds
    for sign in [r"/id=\d/", r"/keys=\[", r"/\d:\d$", "^/plan$"]:
        assert sum(bool(re.search(sign, conflict["path"])) for conflict in conflicts) >= 3, sign
    assert 0.3 < len(conflicted()) / len(SEEDS) < 0.7


@pytest.mark.parametrize("sides", [2, 4])
def test_agrees_with_the_reference_so_no_edit_is_lost_without_a_conflict_or_a_rule(sides):
    acted = Counter()
    for seed in SEEDS:
        board = generate(seed, sides, RULES)
        expected = Reference(board.rules, board.base, board.sides)
        rules = [*board.rules, UNCHECKED]  # the reference decides, and checks nothing
        if sides == 2:
            result = merge(*board.documents, rules=rules)
        else:
            result = reconcile(board.base, board.sides, rules=rules)
        assert sorted(paths(result)) == sorted(expected.conflicts), seed
        assert sorted(result.get("resolved", [])) == sorted(expected.resolved), seed
        assert expected.preview == result["preview"], seed
        assert result["clean"] == (not expected.conflicts)
        assert dump(result["merged"]) == dump(result["preview"] if result["clean"] else None)
        acted.update(expected.acted)
    assert set(acted) == {"keys", "cannot apply", *(rule["merge"] for rule in RULES)}
    assert min(acted.values()) >= 3


def test_swapping_sides_gives_the_same_conflicts_and_the_same_content():
    opposite = {"left": "right", "right": "left"}
    for board, one in merges():
        rules = [
            rule | {"merge": opposite.get(rule["merge"], rule["merge"])} for rule in board.rules
        ]
        other = merge(board.base, *board.sides[::-1], rules=rules)
        assert paths(one) == paths(other), board
        for conflict, mirror in zip(one["conflicts"], other["conflicts"], strict=True):
            assert (conflict["left"], conflict["right"]) == (mirror["right"], mirror["left"]), board
        assert unordered(one["preview"]) == unordered(other["preview"]), board


def test_an_unchanged_side_gives_the_other_byte_for_byte():
    for seed in SEEDS[:100]:
        board = generate(seed, sides=1)
        for form in (lambda document, _: document, styled):
            base, other = map(form, board.documents, STYLES[seed % 6][::2])
            for sides in [(base, other), (other, base)]:
                result = merge(base, *sides, rules=board.rules, json_text=form is styled)
                assert dump(result["merged"]) == dump(other), board


def test_text_and_value_forms_decide_the_same_however_the_text_is_laid_out():
    restyled = 0
    for seed, (board, by_value) in enumerate(merges()):
        texts = [*map(styled, board.documents, STYLES[seed % 6])]
        by_text = merge(*texts, json_text=True, rules=board.rules)
        assert dump(load(by_text["preview"])) == dump(by_value["preview"]), board
        assert paths(by_text) == paths(by_value), board
        restyled += len(set(STYLES[seed % 6])) > 1 and by_text["preview"] not in texts
    assert restyled >= 100


def test_files_that_are_indented_alike_give_a_result_that_is_indented_so():
    def indented(document):
        return json.dumps(json.loads(dump(document)), indent=2)

    compared = 0
    for board, _ in merges():
        texts = [indented(document) for document in board.documents]
        if "Infinity" not in "".join(texts):
            preview = merge(*texts, json_text=True, rules=board.rules)["preview"]
            margins = [
                re.findall(r"^ *", text, re.MULTILINE)
                for text in (preview, indented(load(preview)))
            ]
            assert margins[0] == margins[1], texts
            compared += 1
    assert compared > len(SEEDS) / 2


@pytest.mark.parametrize("json_text", [False, True])
def test_settling_every_conflict_in_any_way_gives_a_clean_result(json_text):
    random, used = Random(0), Counter()
    for board, _ in conflicted():
        documents = [styled(d, 1) if json_text else d for d in board.documents]
        options = {"rules": board.rules, "json_text": json_text}
        first = merge(*documents, **options)
        resolutions = []
        for conflict in first["conflicts"]:
            sides = [conflict[s] for s in ("base", "left", "right") if conflict[s]["present"]]
            takes = ["left", "right", "base", "delete"]
            takes += ["both"] * 3 if STRETCH.search(conflict["path"]) else []
            choices = [*({"take": t} for t in takes), {"value": random.choice(sides)["value"]}]
            if conflict.get("check") == "once":  # no value settles a dispute about a place
                choices.pop()
            resolutions.append({"path": conflict["path"], **random.choice(choices)})
        second = merge(*documents, **options, resolutions=resolutions)
        assert second["clean"], board
        assert sorted(second["resolved"]) == sorted(paths(first) + first.get("resolved", [])), board
        used.update(resolution.get("take", "value") for resolution in resolutions)
    assert (len(used), min(used.values()) >= 3) == (6, True)


def test_taking_base_everywhere_gives_the_preview():
    for board, result in conflicted():
        taking = [{"path": path, "take": "base"} for path in paths(result)]
        settled = merge(*board.documents, rules=board.rules, resolutions=taking)
        assert settled["merged"] == result["preview"], board


@pytest.mark.parametrize("side", ["left", "right"])
def test_prefer_takes_that_side_wherever_no_rule_is_stuck_and_no_check_fails(side):
    stuck = 0
    for board, result in conflicted():
        preferred = merge(*board.documents, rules=board.rules, prefer=side)
        for conflict in preferred["conflicts"]:
            assert "check" in conflict or "cannot" in conflict["hint"], board
        stuck += not preferred["clean"]
        settled = [each for each in result["conflicts"] if each["path"] not in paths(preferred)]
        # A resolution also undoes the edits that would fail a check. A preference only warns.
        if not any("check" in conflict for conflict in settled):
            taking = [{"path": conflict["path"], "take": side} for conflict in settled]
            taken = merge(*board.documents, rules=board.rules, resolutions=taking)
            assert dump(preferred["preview"]) == dump(taken["preview"]), board
    assert 10 <= stuck < len(conflicted()) / 2


def test_each_side_of_a_conflict_is_where_its_pointer_says():
    for board, result in conflicted():
        for conflict in result["conflicts"]:
            for name, document in zip(("base", "left", "right"), board.documents, strict=True):
                if not (side := conflict[name])["present"]:
                    continue
                pointer = side.get("pointer", conflict["path"])
                if STRETCH.search(conflict["path"]):
                    array, _, start = pointer.rpartition("/")  # an absent base counts as []
                    found = resolve_pointer(document, array, [])[int(start) :][: len(side["value"])]
                else:
                    found = resolve_pointer(document, pointer)
                assert dump(found) == dump(side["value"]), board


def test_a_suggested_rule_merges_or_narrows_its_conflict():
    suggested = Counter()
    for seed in SEEDS:
        board = generate(seed, rules=[] if seed % 2 else RULES)
        for conflict in merge(*board.documents, rules=board.rules)["conflicts"]:
            if rule := conflict.get("suggested_rule"):
                advised = merge(*board.documents, rules=[*board.rules, rule])
                assert conflict["path"] not in paths(advised), board
                if rule["merge"] == "keyed":
                    sequence = {"path": rule["path"], "merge": "sequence"}
                    by_content = merge(*board.documents, rules=[*board.rules, sequence])
                    assert dump(advised["preview"]) == dump(by_content["preview"]), board
                suggested[rule["merge"]] += 1
    assert set(suggested) == {"keyed", "sequence", "members", "text"}
    assert min(suggested.values()) >= 3


def test_patches_merge_as_the_documents_that_they_make():
    for board, by_value in merges()[:150]:
        patches = [
            exact_call("diff_json", source=board.base, target=s)["patch"] for s in board.sides
        ]
        result = merge(board.base, *patches, as_patches=True, rules=board.rules)
        assert sorted(paths(result)) == sorted(paths(by_value)), board
        patched = exact_call("apply_json_patch", document=board.base, patch=result["preview"])
        assert patched["document"] == by_value["preview"], board


def test_reconciling_two_heads_is_merging_them():
    for board, merged in merges():
        reconciled = reconcile(board.base, board.sides, rules=board.rules)
        assert reconciled["clean"] == merged["clean"], board
        if merged["clean"] or MATCHING_RULES[0] not in board.rules:
            assert dump(reconciled["preview"]) == dump(merged["preview"]), board
            assert paths(reconciled) == paths(merged), board


def test_many_heads_merge_alike_in_any_order_and_under_any_names():
    rules = [rule for rule in RULES + MATCHING_RULES if rule["merge"] not in ("left", "right")]
    clean = 0
    for seed in SEEDS[:200]:
        base, sides, chosen = generate(seed, 3, rules)
        result = reconcile(base, sides, rules=chosen)
        backwards = reconcile(base, sides, slice(None, None, -1), rules=chosen)
        assert dump([backwards["preview"], backwards["conflicts"]]) == dump(
            [result["preview"], result["conflicts"]]
        )
        renamed = reconcile(base, [*sides[1:], sides[0]], rules=chosen)
        assert paths(renamed) == paths(result), seed
        assert unordered(renamed["preview"]) == unordered(result["preview"]), seed
        clean += result["clean"]
    assert clean >= 40


@given(st.data())
def test_without_a_reorder_each_sides_order_holds(data):
    base = list("abcdef")
    sides = []
    for new_keys in ("LMN", "RST"):
        keys = [key for key in base if data.draw(st.booleans())]
        for key in new_keys[: data.draw(st.integers(0, 3))]:
            keys.insert(data.draw(st.integers(0, len(keys))), key)
        sides.append(keys)
    merged = list(merge(*map(dict.fromkeys, (base, *sides)))["merged"])
    for keys in sides:
        assert [key for key in merged if key in keys] == [key for key in keys if key in merged]
