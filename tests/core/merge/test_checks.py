"""The checks: what is true of base and of every side must be true of the result."""

import json
from itertools import repeat
from typing import NamedTuple

import pytest
from jsonpointer import resolve_pointer, set_pointer

import agent_tools
from agent_tools.core.merge.entry import Options, audit
from agent_tools.core.presets import preset_rules
from agent_tools.core.text.reading import read_text
from tests.core.merge.everyday.cases import generate
from tests.support.handlers import call, post_mcp
from tests.support.hunks import hunks, keeping, pretty


class Broken(NamedTuple):
    check: str
    path: str
    base: object
    left: object
    right: object

    @property
    def documents(self):
        return self.base, self.left, self.right


def ids(*names, **more):
    return [{"id": name, **more} for name in names]


def services(**ports):
    return [{"name": name, "port": port} for name, port in ports.items()]


def by_name(**ports):
    return {name: {"port": port} for name, port in ports.items()}


def schema(*properties, required=()):
    return {"properties": {name: {"title": name} for name in properties}, "required": [*required]}


def cart(total, **prices):
    return {"items": [{"name": n, "price": p} for n, p in prices.items()], "total": total}


def notebook(minor, *cells):
    return {"cells": [*cells], "nbformat_minor": minor}


def cell(text, **more):
    return {"cell_type": "markdown", **more, "metadata": {}, "source": [text]}


BROKEN = {
    "an edge to a deleted node": Broken(
        "reference", "/edges/0/to",
        {"nodes": ids("db"), "edges": []},
        {"nodes": [], "edges": []},
        {"nodes": ids("db"), "edges": [{"to": "db"}]},
    ),
    "a required property that is gone": Broken(
        "reference", "/required/0",
        schema("a", "b"), schema("a"), schema("a", "b", required=["b"]),
    ),
    "a pointer to a renamed definition": Broken(
        "reference", "/uses/x/$ref",
        {"$defs": {"A": {"type": "string"}}, "uses": {}},
        {"$defs": {"B": {"type": "string"}}, "uses": {}},
        {"$defs": {"A": {"type": "string"}}, "uses": {"x": {"$ref": "#/$defs/A"}}},
    ),
    "a pointer with an escape": Broken(
        "reference", "/uses/$ref",
        {"$defs": {"A B": 1}, "uses": {}},
        {"$defs": {}, "uses": {}},
        {"$defs": {"A B": 1}, "uses": {"$ref": "#/$defs/A%20B"}},
    ),
    "a name in a collection that is gone": Broken(
        "reference", "/web/needs/0",
        {"services": by_name(db=1), "web": {"needs": []}},
        {"web": {"needs": []}},
        {"services": by_name(db=1), "web": {"needs": ["db"]}},
    ),
    "two tasks that wait for each other": Broken(
        "acyclic", "/1/deps",
        ids(1, 2, deps=[]),
        [*ids(1, deps=[2]), *ids(2, deps=[])],
        [*ids(1, deps=[]), *ids(2, deps=[1])],
    ),
    "a cycle in lists by name": Broken(
        "acyclic", "/b", {"a": [], "b": []}, {"a": ["b"], "b": []}, {"a": [], "b": ["a"]}
    ),
    "a stale count": Broken(
        "count", "/count",
        {"count": 1, "items": ids("a")},
        {"count": 2, "items": ids("a", "b")},
        {"count": 2, "items": ids("a", "c")},
    ),
    "a stale count one level down": Broken(
        "count", "/meta/count",
        {"meta": {"count": 1}, "items": ids("a")},
        {"meta": {"count": 2}, "items": ids("a", "b")},
        {"meta": {"count": 2}, "items": ids("a", "c")},
    ),
    "a stale total": Broken(
        "count", "/total", cart(5, tea=5), cart(7.5, tea=5, jam=2.5), cart(7.5, tea=5, egg=2.5)
    ),
    "one port twice in an array": Broken(
        "unique", "/3/port",
        services(a=80, b=81, c=83), services(a=80, b=82, c=83), services(a=80, b=81, c=83, d=82),
    ),
    "one port twice in an object": Broken(
        "unique", "/d/port",
        by_name(a=80, b=81, c=83), by_name(a=80, b=82, c=83), by_name(a=80, b=81, c=83, d=82),
    ),
    "one id in two columns": Broken(
        "unique", "/done/0/id",
        {"todo": [], "done": []}, {"todo": ids(5, t="x"), "done": []}, {"todo": [], "done": ids(5)},
    ),
    "one id in two columns of a list": Broken(
        "unique", "/1/cards/0/id",
        [{"name": "todo", "cards": []}, {"name": "done", "cards": []}],
        [{"name": "todo", "cards": ids(5)}, {"name": "done", "cards": []}],
        [{"name": "todo", "cards": []}, {"name": "done", "cards": ids(5)}],
    ),
    "a tool that is allowed and denied": Broken(
        "unique", "/deny/1",
        {"allow": ["Read"], "deny": ["Sudo"]},
        {"allow": ["Read", "Bash"], "deny": ["Sudo"]},
        {"allow": ["Read"], "deny": ["Sudo", "Bash"]},
    ),
    "a short row": Broken(
        "shape", "/rows/0",
        {"h": ["a"], "rows": [["x"], ["y"], ["z"]]},
        {"h": ["a", "b"], "rows": [["x", 1], ["y", 2], ["z", 3]]},
        {"h": ["a"], "rows": [["w"], ["x"], ["y"], ["z"]]},
    ),
    "a row under swapped columns": Broken(
        "shape", "/rows/0",
        {"h": ["from", "to"], "rows": [["a", "b"], ["c", "d"]]},
        {"h": ["to", "from"], "rows": [["b", "a"], ["d", "c"]]},
        {"h": ["from", "to"], "rows": [["g", "h"], ["a", "b"], ["c", "d"]]},
    ),
    "a value for another key": Broken(
        "shape", "/v",
        {"k": ["a", "b", "c"], "v": [1, 15, 23]},
        {"k": ["a", "b", "c"], "v": [1, 15, 2]},
        {"k": ["a", "c", "d"], "v": [1, 23, 23]},
    ),
    "a cell without the id that all others got": Broken(
        "shape", "/cells/2",
        notebook(4, cell("a"), cell("b")),
        notebook(5, cell("a", id="1"), cell("b", id="2")),
        notebook(4, cell("a"), cell("b"), cell("c")),
    ),
    "a language without the new key": Broken(
        "shape", "/fr",
        {"en": {"a": "A"}, "de": {"a": "Ä"}},
        {"en": {"a": "A", "b": "B"}, "de": {"a": "Ä", "b": "ß"}},
        {"en": {"a": "A"}, "de": {"a": "Ä"}, "fr": {"a": "À"}},
    ),
    "a step against its side's order": Broken(
        "order", "",
        ids("cors", "auth"), ids("auth", "cors"), ids("cors", "locale", "auth"),
    ),
    "thresholds that no longer rise": Broken("order", "", [1, 5, 9], [1, 8, 9], [1, 5, 6]),
    "large ones": Broken(
        "order", "", *([10**18 + n for n in each] for each in ([1, 5, 9], [1, 8, 9], [1, 5, 6]))
    ),
}  # fmt: skip


@pytest.fixture(params=BROKEN.values(), ids=BROKEN)
def broken(request):
    return request.param


def merge(*documents, **options):
    return agent_tools.merge_json(*documents, preset="generic", **options)


def settled(broken, **choice):
    return merge(*broken.documents, resolutions=[{"path": broken.path, **choice}])


def codes(result):
    return [warning["code"] for warning in result.get("warnings", [])]


def unchecked(*documents):
    return merge(*documents, rules=[{"path": "", "merge": "unchecked"}])


def test_it_is_one_conflict_that_names_its_check(broken):
    (conflict,) = merge(*broken.documents, prefer="left")["conflicts"]
    assert (conflict["kind"], conflict["check"]) == ("invalid", broken.check)
    assert conflict["path"] == broken.path
    assert broken.path in conflict["hint"]
    assert conflict["left"] != conflict["right"]
    for name, document in zip(("base", "left", "right"), broken.documents, strict=True):
        if conflict[name]["present"]:
            assert resolve_pointer(document, conflict[name]["pointer"]) == conflict[name]["value"]


def test_taking_an_input_gives_that_input(broken):
    assert merge(*broken.documents)["preview"] == broken.base
    for name, document in zip(("base", "left", "right"), broken.documents, strict=True):
        result = settled(broken, take=name)
        assert (result["merged"], result["resolved"], codes(result)) == (
            document,
            [broken.path],
            [],
        )


def test_taking_both_keeps_every_edit_and_warns(broken):
    result = settled(broken, take="both")
    assert result["merged"] == unchecked(*broken.documents)["merged"]
    assert codes(result) == ["check_failed"]


def test_a_value_keeps_every_edit_and_goes_to_the_path(broken):
    everything = unchecked(*broken.documents)["merged"]
    expected = set_pointer(everything, broken.path, "new") if broken.path else "new"
    assert settled(broken, value="new")["merged"] == expected


def test_other_edits_stay_whichever_side_is_taken(broken):
    prefix = "/it" if isinstance(broken.base, list) else ""
    base, left, right = ({"it": each} if prefix else each for each in broken.documents)
    documents = base | {"L": "", "R": ""}, left | {"L": "l", "R": ""}, right | {"L": "", "R": "r"}
    for side, document in (("left", left), ("right", right)):
        result = merge(*documents, resolutions=[{"path": prefix + broken.path, "take": side}])
        assert result["merged"] == document | {"L": "l", "R": "r"}


def test_keeping_one_side_at_the_markers_gives_that_side(broken, drive):
    status, marked, said = drive(*broken.documents)
    assert (status, broken.path in said) == (1, True)
    for side, document in (("ours", broken.left), ("theirs", broken.right)):
        assert json.loads(keeping(marked, repeat(side))) == document


def over_mcp(name, **arguments):
    return json.loads(post_mcp(name, arguments)["body"])["result"]["structuredContent"]


def commented(document, side):
    return f"// {side}\n{pretty(document)}" if side == "left" else pretty(document)


@pytest.mark.parametrize("tool", [call, over_mcp], ids=["http", "mcp"])
def test_each_way_of_settling_keeps_comments_and_layout(broken, tool):
    texts = dict(zip(("base", "left", "right"), broken.documents, strict=True))
    texts = {side: commented(document, side) for side, document in texts.items()}
    for choice in ({"take": "left"}, {"take": "right"}, {"take": "base"}, {"take": "both"}):
        resolutions = [{"path": broken.path, **choice}]
        result = tool(
            "merge_json", **texts, preset="generic", syntax="jsonc", resolutions=resolutions
        )
        assert result["merged"] == commented(settled(broken, **choice)["merged"], "left")


def test_the_plain_merge_only_warns():
    result = agent_tools.merge_json(*BROKEN["an edge to a deleted node"].documents)
    assert (result["merged"], codes(result)) == (
        {"nodes": [], "edges": [{"to": "db"}]},
        ["check_failed"],
    )


def test_a_stale_count_is_marked_on_the_new_elements_and_advises_a_counter(drive):
    count = BROKEN["a stale count"]
    (conflict,) = merge(*count.documents)["conflicts"]
    assert conflict["suggested_rule"] == {"path": "/count", "merge": "counter"}
    assert merge(*count.documents, rules=[conflict["suggested_rule"]])["merged"]["count"] == 3
    assert codes(settled(count, value=3)) == []
    assert "count" not in str(hunks(drive(*count.documents)[1]))


def test_no_counter_is_advised_if_its_sum_would_be_wrong():
    def listed(*names):
        return {"count": len(names), "items": ids(*names)}

    (conflict,) = merge(listed("a"), listed("a", "b", "x"), listed("a", "c", "x"))["conflicts"]
    assert (conflict["check"], "suggested_rule" in conflict) == ("count", False)


@pytest.mark.parametrize(
    "rule",
    [
        {"path": "/edges", "merge": "unchecked"},
        {"path": "/edges/*/to", "merge": "unchecked"},
        {"path": "/edges", "merge": "atomic"},
        {"path": "/edges", "merge": "append"},
    ],
)
def test_a_rule_keeps_a_place_from_the_checks(rule):
    result = merge(*BROKEN["an edge to a deleted node"].documents, rules=[rule])
    assert (result["clean"], codes(result)) == (True, [])


@pytest.mark.parametrize("kind", ["max", "left"])
def test_a_number_with_a_rule_of_its_own_is_not_checked(kind):
    documents = BROKEN["a stale count"].documents
    assert merge(*documents, rules=[{"path": "/count", "merge": kind}])["clean"]
    assert not merge(*documents, rules=[{"path": "/**", "merge": "left"}])["clean"]


def test_only_the_edits_that_break_a_fact_are_undone():
    base = {"nodes": ids("db", "web", "old"), "edges": [{"to": "web"}]}
    left = {"nodes": ids("web", "new"), "edges": [{"to": "web"}]}
    right = {"nodes": ids("db", "web", "old"), "edges": [{"to": "web", "w": 1}, {"to": "db"}]}
    result = merge(base, left, right, resolutions=[{"path": "/edges/1/to", "take": "right"}])
    assert result["merged"] == {"nodes": ids("db", "web", "new"), "edges": right["edges"]}


def test_separate_faults_are_separate_conflicts_and_shared_edits_make_one():
    def graph(nodes, *targets):
        return {"nodes": ids(*nodes), "edges": [{"to": target} for target in targets]}

    conflicts = merge(graph("abc"), graph("c"), graph("abc", "a", "a", "b"))["conflicts"]
    assert [conflict["right"]["value"] for conflict in conflicts] == [{"to": "a"}, {"to": "b"}]


def test_a_check_that_fails_only_for_one_way_of_settling_becomes_a_warning():
    base = {"nodes": ids("db", size=1), "edges": []}
    left = {"nodes": [], "edges": []}
    right = {"nodes": ids("db", size=2), "edges": [{"to": "db"}]}
    conflicts = merge(base, left, right)["conflicts"]
    assert [conflict["kind"] for conflict in conflicts] == ["delete_edit", "invalid"]
    decided = merge(base, left, right, prefer="left")
    assert (decided["merged"]["edges"], codes(decided)) == (right["edges"], ["check_failed"])
    assert codes(merge(base, left, right, prefer="right")) == []


def test_a_conflict_at_a_count_also_decides_the_elements_that_it_counts():
    base, left, right = ({"count": len(n), "items": ids(*n)} for n in ("a", "ab", "acd"))
    (conflict,) = merge(base, left, right)["conflicts"]
    assert (conflict["kind"], conflict["check"]) == ("edit_edit", "count")

    def choosing(**choice):
        return merge(base, left, right, resolutions=[{"path": "/count", **choice}])["merged"]

    assert choosing(take="left") == left
    assert choosing(value=4) == {"count": 4, "items": ids(*"abcd")}


@pytest.mark.parametrize(
    ("base", "left", "right"),
    [
        (
            {"h": ["a"], "rows": [[1], [2]]},
            {"h": ["a", "b"], "rows": [[1, 0], [2, 0]]},
            {"h": ["a"], "rows": [[1], [2], [3]]},
        ),
        (["cors", "auth"], ["auth", "cors"], ["cors", "locale", "auth"]),
    ],
)
def test_what_matching_stops_first_is_one_conflict_too(base, left, right):
    (conflict,) = merge(base, left, right)["conflicts"]
    for side, document in (("left", left), ("right", right)):
        choice = {"path": conflict["path"], "take": side}
        assert merge(base, left, right, resolutions=[choice])["merged"] == document


@pytest.mark.parametrize(
    "documents",
    [
        [
            [{"id": n, "due": f"2030-01-0{day}"} for n, day in enumerate(days)]
            for days in ((1, 2, 3), (4, 2, 3), (1, 4, 3))
        ],
        [
            [{"id": n, "share": share} for n, share in enumerate(shares)]
            for shares in ((0.1, 0.2, 0.3), (0.4, 0.2, 0.3), (0.1, 0.4, 0.3))
        ],
        [
            {"at": [1, 2], "size": [3, 4]},
            {"at": [9, 2], "size": [3, 4]},
            {"at": [1, 2], "size": [8, 4]},
        ],
        [{"a": ["x"], "b": ["x"]}, {"a": ["x", "y"], "b": ["x"]}, {"a": ["x"], "b": ["x", "y"]}],
        [{"a": [1, a], "b": [3, b], "c": [5, c]} for a, b, c in ((2, 4, 6), (7, 8, 6), (2, 4, 9))],
        [{"tasks": ids(1, 3)}, {"tasks": ids(1)}, {"tasks": ids(1, 3), "retries": 3}],
    ],
    ids=["dates", "fractions", "one length", "an old overlap", "no shift", "a new number"],
)
def test_what_is_no_fact_stops_nothing(documents):
    result = merge(*documents)
    assert (result["clean"], codes(result)) == (True, [])


def test_a_reconcile_without_a_preset_finds_a_card_in_two_columns():
    def board(column):
        return {"todo": [], "doing": [], "done": [], column: ids(1)}

    versions = [{"id": column, "document": board(column)} for column in ("doing", "done")]
    result = agent_tools.reconcile_versions(versions, base=board("todo"))
    assert [(c["path"], c["check"]) for c in result["conflicts"]] == [("/todo/0", "once")]


def test_three_heads_share_one_stale_count():
    def listed(*names):
        return {"count": len(names), "items": ids(*names)}

    versions = [{"id": name, "document": listed("a", name)} for name in "xyz"]
    options = {"base": listed("a"), "preset": "generic"}
    choice = {"path": "/count", "version": "y"}
    result = agent_tools.reconcile_versions(versions, resolutions=[choice], **options)
    assert result["merged"] == listed("a", "y")


def test_a_reconcile_in_steps_sees_a_move_of_what_only_an_inner_ancestor_has():
    def version(name, clock, **members):
        return {"id": name, "clock": clock, "document": {"todo": [], "doing": [], **members}}

    versions = [
        version("base", {}),
        version("added", {"a": 1}, todo=ids("T")),
        version("moved", {"a": 1, "m": 1}, doing=ids("T")),
        version("deleted", {"a": 1, "d": 1}),
        version("other", {"o": 1}, x=1),
    ]
    (conflict,) = agent_tools.reconcile_versions(versions, preset="generic")["conflicts"]
    assert conflict["check"] == "once"
    choice = {"path": conflict["path"], "version": "deleted"}
    result = agent_tools.reconcile_versions(versions, preset="generic", resolutions=[choice])
    assert result["merged"] == {"todo": [], "doing": [], "x": 1}


def failed_checks(documents, result):
    result, base, left, right = (read_text(json.dumps(d), "").value for d in (result, *documents))
    options = Options(preset_rules("generic"))
    return [each.hint for each in audit(result, base, {"left": left, "right": right}, options)]


def test_taking_one_side_everywhere_passes_the_checks(drive):
    failed = 0
    for seed in range(650):
        documents = generate(seed).documents
        conflicts = merge(*documents)["conflicts"]
        if not conflicts:
            continue
        failed += any("check" in conflict for conflict in conflicts)
        _, marked, _ = drive(*documents)
        for side, marker in (("left", "ours"), ("right", "theirs")):
            choices = [{"path": conflict["path"], "take": side} for conflict in conflicts]
            result = merge(*documents, resolutions=choices)
            assert "check_failed" not in codes(result), seed
            assert failed_checks(documents, result["merged"]) == [], seed
            assert json.loads(keeping(marked, repeat(marker))) == result["merged"], seed
    assert failed >= 50
