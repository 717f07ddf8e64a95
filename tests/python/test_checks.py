"""A failed check in each Python function, and each way of settling it."""

import pytest
from pydantic import BaseModel

from agent_tools import merge_json, merge_models, reconcile_versions


class Item(BaseModel):
    id: str
    port: int = 0
    needs: list[str] = []


class Stock(BaseModel):
    count: int | None = None
    items: list[Item] = []
    doing: list[Item] = []
    done: list[Item] = []
    notes: dict[str, str] = {}


def items(names, **more):
    return {"items": [{"id": name} for name in names], **more}


def ports(**numbers):
    return {"items": [{"id": name, "port": port} for name, port in numbers.items()]}


def needs(**needed):
    return {"items": [{"id": name, "needs": [*each]} for name, each in needed.items()]}


def board(todo, doing="", done=""):
    return items(todo, doing=items(doing)["items"], done=items(done)["items"])


CASES = {  # base, left, right, all the edits, and then a value with what it gives
    "count": (
        *(items(names, count=len(names)) for names in ("a", "ab", "ac")),
        items("abc", count=2),
        (3, items("abc", count=3)),
    ),
    "unique": (
        ports(a=80, b=81, c=83),
        ports(a=82, b=81, c=83),
        ports(a=80, b=81, c=83, d=82),
        ports(a=82, b=81, c=83, d=82),
        (84, ports(a=82, b=81, c=83, d=84)),
    ),
    "reference": (
        needs(a="", b="a", c=""),
        needs(a="", b="a"),
        needs(a="c", b="a", c=""),
        needs(a="c", b="a"),
        None,
    ),
    "once": (board("ab"), board("b", "a"), board("b", "", "a"), board("b", "a", "a"), None),
}


def noted(document, *names):
    """Each side also makes an edit that has nothing to do with the check."""
    return document | {"notes": dict.fromkeys(names, "seen")}


def by_merge_json(base, left, right, **options):
    return merge_json(base, left, right, **options), dict


def by_merge_models(*documents, **options):
    models = [Stock(**each) for each in documents]
    return merge_models(*models, **options), Stock.model_validate


def reconciled(versions, resolutions=(), **options):
    def by_version(choice):
        is_side = choice.get("take") in ("left", "right")
        return {"path": choice["path"], "version": choice["take"]} if is_side else choice

    return reconcile_versions(
        versions, resolutions=[*map(by_version, resolutions)], **options
    ), dict


def by_fan_in(base, left, right, **options):
    heads = {"left": left, "right": right, "idle": base}
    versions = [{"id": name, "document": each} for name, each in heads.items()]
    return reconciled(versions, base=base, **options)


def in_steps(sharing):
    """Two of three heads share an edit, so they meet first."""

    def merge(base, left, right, **options):
        versions = [
            {"id": "start", "clock": {}, "document": base},
            {"id": "shared", "clock": {"s": 1}, "document": base | {"s": 1}},
        ]
        for name, document in {"left": left, "right": right, "other": base}.items():
            shared = {"s": 1} if name in sharing else {}
            versions.append(
                {"id": name, "clock": {name: 1} | shared, "document": document | shared}
            )
        return reconciled(versions, **options)[0], lambda document: document | {"s": 1}

    return merge


WAYS = {
    "merge_json": by_merge_json,
    "merge_models": by_merge_models,
    "fan-in": by_fan_in,
    "in the first step": in_steps(["left", "right"]),
    "in the last step": in_steps(["left", "other"]),
}


@pytest.mark.parametrize("merge", WAYS.values(), ids=WAYS)
@pytest.mark.parametrize("check", CASES)
def test_it_is_one_conflict_that_every_choice_settles(check, merge):
    base, left, right, both, given = CASES[check]
    inputs = noted(base), noted(left, "left"), noted(right, "right")
    result, _ = merge(*inputs, preset="generic")
    (conflict,) = result["conflicts"]
    assert (result["merged"], conflict["check"]) == (None, check)

    takes = {"left": left, "right": right, "base": base, "both": both}
    choices = [({"take": word}, expected) for word, expected in takes.items()]
    if given:
        choices.append(({"value": given[0]}, given[1]))
    for choice, expected in choices:
        resolutions = [{"path": conflict["path"], **choice}]
        result, shaped = merge(*inputs, preset="generic", resolutions=resolutions)
        assert result["merged"] == shaped(noted(expected, "left", "right")), choice
        assert result["resolved"] == [conflict["path"]]
        codes = [each["code"] for each in result.get("warnings", ())]
        assert ("check_failed" in codes) == (expected is both), choice


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ({"value": 4}, items("abcd", count=4)),
        ({"version": "b"}, items("ab", count=2)),
        ({"version": "c"}, items("ac", count=2)),
    ],
)
def test_one_resolution_serves_every_step_that_breaks_a_count(choice, expected):
    start = items("a", count=1)
    versions = [
        {"id": "start", "clock": {}, "document": start},
        {"id": "shared", "clock": {"s": 1}, "document": start},
        *(
            {"id": n, "clock": {n: 1, "s": int(n < "d")}, "document": items("a" + n, count=2)}
            for n in "bcd"
        ),
    ]
    (conflict,) = reconcile_versions(versions, preset="generic")["conflicts"]
    assert (conflict["path"], conflict["kind"]) == ("/count", "invalid")
    resolutions = [{"path": "/count", **choice}]
    result = reconcile_versions(versions, preset="generic", resolutions=resolutions, actor="a")
    assert (result["merged"], result.get("warnings")) == (expected, None)


@pytest.mark.parametrize("way", [*WAYS][1:])
def test_only_merge_json_needs_a_preset_for_it(way):
    result, _ = WAYS[way](*CASES["once"][:3])
    assert [conflict["check"] for conflict in result["conflicts"]] == ["once"]
    plain = merge_json(*CASES["once"][:3])
    assert (plain["clean"], plain["warnings"][0]["code"]) == (True, "check_failed")


@pytest.mark.parametrize("preset", [None, "generic"])
def test_peers_that_settled_a_move_differently_do_not_lose_the_card(preset):
    base, left, right = CASES["once"][:3]
    clocks = {}, {"p": 1}, {"q": 1}, {"p": 2, "q": 1}, {"p": 1, "q": 2}
    history = zip(clocks, [base, left, right, left, right], strict=True)
    versions = [{"id": str(n), "clock": c, "document": d} for n, (c, d) in enumerate(history)]
    assert not reconcile_versions(versions, preset=preset)["clean"]
    versions[-1]["document"] = left
    assert reconcile_versions(versions, preset=preset)["merged"] == left
