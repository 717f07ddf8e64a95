"""The moves rule, example by example."""

import json
from itertools import permutations

import pytest

import agent_tools
from agent_tools import ToolError
from tests.support.hunks import every_way_to_settle, hunks

CARD, EDITED = {"id": 1, "title": "a"}, {"id": 1, "title": "b"}
DB = {"port": 1}


def board(**lists):
    return {"todo": [], "doing": [], "done": [], **lists}


def merge(*documents, **options):
    return agent_tools.merge_json(*documents, preset="generic", **options)


def kinds(result):
    return [(conflict["path"], conflict["kind"]) for conflict in result["conflicts"]]


def codes(result):
    return [warning["code"] for warning in result.get("warnings", [])]


FOLLOWED = {
    "an element": (
        board(todo=[CARD]), board(done=[CARD]), board(todo=[EDITED]), board(done=[EDITED])
    ),
    "into a new list": (
        {"todo": [CARD]}, {"todo": [], "new": [CARD]}, {"todo": [EDITED]},
        {"todo": [], "new": [EDITED]},
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", FOLLOWED)
def test_an_edit_follows_its_value(name, drive):
    base, mover, editor, expected = FOLLOWED[name]
    for sides in ((mover, editor), (editor, mover)):
        result = merge(base, *sides)
        assert (result["merged"], codes(result)) == (expected, ["move_followed"])
        assert drive(base, *sides)[:2] == (0, json.dumps(expected, indent=2) + "\n")


def test_a_value_that_both_moved_to_one_place_stands_there_once():
    left, right = board(done=[CARD, {"id": 2}]), board(done=[{"id": 3}, CARD])
    result = merge(board(todo=[CARD]), left, right)
    assert (result["merged"], codes(result)) == (board(done=[{"id": 3}, CARD, {"id": 2}]), [])


DISPUTED = {
    "records": (board(todo=[CARD]), board(doing=[CARD]), board(done=[CARD]), "/todo/0"),
    "strings": (board(todo=["a"]), board(doing=["a"]), board(done=["a"]), "/todo/0"),
    "renames": ({"db": DB}, {"database": DB}, {"store": DB}, "/db"),
    "renamed strings": ({"test": "jest"}, {"check": "jest"}, {"unit": "jest"}, "/test"),
    "a deleted record": (board(todo=[CARD]), board(doing=[CARD]), board(), "/todo/0"),
    "a deleted member": ({"db": DB}, {"database": DB}, {}, "/db"),
    "a deleted string": ({"test": "jest"}, {"check": "jest"}, {}, "/test"),
    "records without ids": (board(todo=[DB]), board(doing=[DB]), board(done=[DB]), "/todo/0"),
    "into members": (board(todo=[CARD]), board(a=CARD), board(b=CARD), "/todo/0"),
    "into new lists": ({"a": [CARD]}, {"a": [], "b": [CARD]}, {"a": [], "c": [CARD]}, "/a/0"),
}


@pytest.mark.parametrize("name", DISPUTED)
def test_sides_that_disagree_on_a_place_have_one_conflict(name):
    base, left, right, path = DISPUTED[name]
    deleted = "deleted" in name
    result = merge(base, left, right, prefer="left")
    assert kinds(result) == [(path, "move_delete" if deleted else "move_move")]
    assert kinds(merge(base, right, left)) == [(path, "delete_move" if deleted else "move_move")]
    for side, document in {"base": base, "left": left, "right": right}.items():
        reported = result["conflicts"][0][side]
        assert reported["present"] is not (deleted and side == "right")
        if reported["present"]:
            check = {"op": "test", "path": reported["pointer"], "value": reported["value"]}
            agent_tools.apply_json_patch(document, [check])


def without_empty_lists(document):
    return {name: value for name, value in document.items() if value != []}


@pytest.mark.parametrize("name", DISPUTED)
def test_taking_an_input_puts_the_value_where_that_has_it(name, drive):
    base, left, right, path = DISPUTED[name]

    def taking(word):
        result = merge(base, left, right, resolutions=[{"path": path, "take": word}])
        return without_empty_lists(result["merged"])

    expected = [without_empty_lists(document) for document in (base, left, right)]
    assert [taking("base"), taking("left"), taking("right")] == expected
    assert without_empty_lists(merge(base, left, right)["preview"]) == expected[0]
    assert (taking("both"), taking("delete")) == (expected[1] | expected[2], {})

    status, marked, said = drive(base, left, right)
    ours, *_, theirs = map(json.loads, every_way_to_settle(marked))
    assert (status, [*map(without_empty_lists, (ours, theirs))]) == (1, expected[1:])
    assert "moved it to" in said


def test_no_value_settles_a_disputed_move():
    *documents, path = DISPUTED["records"]
    with pytest.raises(ToolError, match="Take a side or both"):
        merge(*documents, resolutions=[{"path": path, "value": EDITED}])


def test_the_command_offers_each_side_and_both(cli):
    files = dict(zip("blr", DISPUTED["renames"][:3], strict=True))
    status, _, said = cli("merge", "--auto", *files, **files)
    assert status == 1
    assert "--take /db=left or --take /db=right or --take /db=both" in said
    status, out, _ = cli("merge", "--auto", "--take", "/db=right", *files)
    assert (status, json.loads(out)) == (0, {"store": DB})


NOT_FOLLOWED = {
    "a user and an order share an id": (
        {"users": [{"id": 1, "name": "ann"}], "orders": []},
        {"users": [], "orders": [{"id": 1, "total": 5}]},
        {"users": [{"id": 1, "name": "ann", "email": "a@example.com"}], "orders": []},
    ),
    "a renamed member": ({"db": DB}, {"database": DB}, {"db": {"port": 2}}),
    "another user": (
        {"alice": {"role": "viewer"}}, {"bob": {"role": "viewer"}}, {"alice": {"role": "admin"}}
    ),
    "a list under another name": ({"deny": ["a"]}, {"allow": ["a"]}, {"deny": ["a", "b"]}),
    "a record without an id": (board(todo=[DB]), board(done=[DB]), board(todo=[{"port": 2}])),
    "a string": (
        {"ann": {"role": "guest"}, "bob": {}},
        {"ann": {}, "bob": {"role": "guest"}},
        {"ann": {"role": "admin"}, "bob": {}},
    ),
    "an empty object": ({"ann": {}}, {"bob": {}}, {"ann": {"age": 1}}),
    "a value that a sibling has too": (
        {"a": DB, "b": DB}, {"b": DB, "c": DB}, {"a": {"port": 2}, "b": DB}
    ),
    "one of two equal values": ({"a": DB, "b": DB}, {"c": DB}, {"a": {"port": 2}, "b": DB}),
    "to a place that was deleted": (
        board(todo=[CARD]), board(done=[CARD]), {"todo": [EDITED], "doing": []}
    ),
    "to a place that was filled": ({"db": DB}, {"x": DB}, {"db": {"port": 2}, "x": "taken"}),
}  # fmt: skip


@pytest.mark.parametrize("name", NOT_FOLLOWED)
def test_what_only_looks_like_a_move_conflicts_as_without_the_rule(name):
    documents = NOT_FOLLOWED[name]
    without = agent_tools.merge_json(*documents, rules=[{"path": "/**", "merge": "sequence"}])
    result = merge(*documents)
    assert kinds(without)
    assert (kinds(result), result["preview"]) == (kinds(without), without["preview"])


def test_equal_flags_are_no_rename():
    result = merge({"noEmit": True}, {"strict": True}, {"sourceMap": True})
    assert result["merged"] == {"strict": True, "sourceMap": True}


@pytest.mark.parametrize("kind", ["atomic", "append"])
@pytest.mark.parametrize("path", ["/todo", "/done"])
def test_no_move_is_followed_into_or_out_of_a_value_that_is_not_merged_in_parts(kind, path):
    result = merge(*FOLLOWED["an element"][:3], rules=[{"path": path, "merge": kind}])
    assert not result["clean"]


def test_the_rule_must_match_both_places():
    def under(*paths):
        rules = [{"path": "/*", "merge": "sequence"}]
        rules += [{"path": path, "merge": "moves"} for path in paths]
        return agent_tools.merge_json(*FOLLOWED["an element"][:3], rules=rules)["clean"]

    assert (under("/todo/*"), under("/done/*"), under("/todo/*", "/done/*")) == (False, False, True)


def test_moves_in_a_cycle_conflict():
    a, b = {"x": "1"}, {"y": "2"}
    assert not merge({"a": a, "b": b}, {"b": {**b, "a": a}}, {"a": {**a, "b": b}})["clean"]


def test_keeping_one_side_of_a_move_that_is_not_followed_leaves_the_value_once(drive):
    changed = {**CARD, "owner": "ann"}
    status, marked, _ = drive(board(todo=[CARD]), board(done=[changed]), board(todo=[EDITED]))
    ours, *_, theirs = map(json.loads, every_way_to_settle(marked))
    assert (status, len(hunks(marked))) == (1, 2)
    assert (ours, theirs) == (board(done=[changed]), board(todo=[EDITED]))


def test_an_edit_that_is_not_followed_is_told_where_its_value_may_be():
    changed = {**CARD, "owner": "ann"}
    documents = board(todo=[CARD]), board(done=[changed]), board(todo=[EDITED])
    (conflict,) = merge(*documents)["conflicts"]
    assert "from /todo/0 to /done/0" in conflict["hint"]
    assert codes(merge(*documents, prefer="left")) == []
    assert merge(*documents, prefer="right")["merged"] == documents[2]


def test_a_card_without_an_id_that_was_moved_and_edited_stands_once_whoever_wins():
    card = {"title": "login", "owner": "ann", "points": 1}
    moved, edited = board(done=[card | {"owner": "bob"}]), board(todo=[card | {"points": 5}])
    (conflict,) = merge(board(todo=[card]), moved, edited)["conflicts"]
    assert "to /done/0" in conflict["hint"]
    for side, document in (("left", moved), ("right", edited)):
        assert merge(board(todo=[card]), moved, edited, prefer=side)["merged"] == document


MOVED_AND_CHANGED = {
    "a card that gained a member": (
        {"todo": [{"t": "Fix"}], "done": []},
        {"todo": [], "done": [{"t": "Fix", "by": "al"}]},
        {"todo": [{"t": "Fix"}], "done": [{"t": "Docs"}]},
    ),
    "a card that lost a member": (
        {"todo": [CARD | {"due": 3}], "done": []},
        {"todo": [], "done": [CARD]},
        {"todo": [CARD | {"due": 3}]},
    ),
    "a member that both changed": (
        {"todo": {"T1": {"t": "Fix", "due": 1}}, "doing": {}, "done": {}},
        {"todo": {}, "doing": {"T1": {"t": "Fix", "by": "al"}}, "done": {}},
        {"todo": {}, "doing": {}, "done": {"T1": {"t": "Fix"}}},
    ),
    "a dependency with a new version": (
        {"dependencies": {"jest": "^28"}, "devDependencies": {}},
        {"dependencies": {}, "devDependencies": {"jest": "^29"}},
        {"dependencies": {"jest": "^28.1"}, "devDependencies": {}},
    ),
}


@pytest.mark.parametrize("name", MOVED_AND_CHANGED)
def test_a_value_that_its_mover_changed_is_neither_lost_nor_doubled(name):
    base, left, right = MOVED_AND_CHANGED[name]
    (conflict,) = merge(base, left, right)["conflicts"]
    for side, document in (("left", left), ("right", right)):
        choice = {"path": conflict["path"], "take": side}
        assert merge(base, left, right, resolutions=[choice])["merged"] == document


def test_an_equal_value_under_another_name_is_named_but_not_undone():
    documents = NOT_FOLLOWED["another user"]
    (conflict,) = merge(*documents)["conflicts"]
    assert "from /alice to /bob" in conflict["hint"]
    assert merge(*documents, prefer="right")["merged"] == documents[1] | documents[2]


def test_taking_both_of_a_disputed_card_warns_that_it_stands_twice():
    *documents, path = DISPUTED["records"]
    assert "check_failed" in codes(merge(*documents, resolutions=[{"path": path, "take": "both"}]))


@pytest.mark.parametrize("moved", [CARD, EDITED])
def test_a_value_goes_back_if_its_new_place_is_settled_against_it(moved):
    documents = board(todo=[CARD]), board(done=[moved]), {"todo": [CARD], "doing": []}
    assert merge(*documents)["preview"] == documents[0]
    for side, document in zip(("left", "right"), documents[1:], strict=True):
        assert merge(*documents, prefer=side)["merged"] == document


ONE, TWO, THREE = ({"id": n} for n in (1, 2, 3))
RIVALS = {
    "two renames": ({"b": [TWO], "new": [ONE]}, {"a": [ONE], "new": [TWO]}),
    "with other changes": ({"b": [TWO], "new": [ONE, THREE]}, {"a": [ONE], "new": [TWO]}),
    "an addition": ({"b": [TWO], "new": [ONE]}, {"a": [ONE], "b": [TWO], "new": [THREE]}),
}


@pytest.mark.parametrize("name", RIVALS)
def test_a_renamed_value_is_not_united_with_another_of_that_name(name):
    base = {"a": [ONE], "b": [TWO]}
    assert kinds(merge(base, *RIVALS[name])) == [("/new", "add_add")]
    assert merge(base, *RIVALS[name], prefer="left")["merged"] == RIVALS[name][0]


def test_a_list_that_both_renamed_alike_still_merges():
    result = merge({"a": [ONE]}, {"new": [ONE, TWO]}, {"new": [ONE, THREE]})
    assert result["merged"] == {"new": [ONE, TWO, THREE]}


def test_a_reconcile_settles_a_disputed_move_for_a_head_or_for_both():
    base, left, right, path = DISPUTED["renames"]
    versions = [{"id": "l", "document": left}, {"id": "r", "document": right}]

    def settled(**choice):
        options = {"base": base, "preset": "generic", "resolutions": [{"path": path, **choice}]}
        return agent_tools.reconcile_versions(versions, **options)["merged"]

    assert (settled(version="r"), settled(take="both")) == (right, left | right)


def test_a_counter_that_both_sides_moved_is_a_conflict_and_is_not_counted_twice():
    documents = [{"old": {"n": 5, "a": "b"}}, *[{"new": {"n": 5, "a": "b"}}] * 2]
    assert kinds(merge(*documents, rules=[{"path": "/*/n", "merge": "counter"}])) == [
        ("/new", "add_add")
    ]


def test_a_head_that_renamed_a_list_can_settle_a_dispute_over_its_card():
    heads = {
        "renamed": {"later": [ONE, TWO], "done": []},
        "moved": {"todo": [TWO], "done": [ONE]},
        "deleted": {"todo": [TWO], "done": [], "x": 1},
        "filled": {"todo": [ONE, TWO], "done": [], "later": "taken"},
    }
    versions = [{"id": name, "document": document} for name, document in heads.items()]
    options = {"base": {"todo": [ONE, TWO], "done": []}, "preset": "generic"}
    conflicts = agent_tools.reconcile_versions(versions, **options)["conflicts"]
    choices = [{"path": conflict["path"], "version": "renamed"} for conflict in conflicts]
    result = agent_tools.reconcile_versions(versions, resolutions=choices, **options)
    assert result["merged"] == {**heads["renamed"], "x": 1}


LOGIN, DOCS = {"do": "login", "who": None}, {"do": "docs", "who": None}
REPLACED = {
    "by a new card, as it moved on": (
        board(doing=[LOGIN]),
        board(doing=[DOCS], done=[LOGIN]),
        board(doing=[LOGIN | {"who": "coder"}]),
    ),
    "by a card from another list": (
        board(todo=[DOCS], doing=[LOGIN]),
        board(doing=[DOCS]),
        board(todo=[DOCS], doing=[LOGIN | {"who": "coder"}]),
    ),
    "by a nested card from another list": (
        board(todo=[{"card": DOCS}], doing=[{"card": LOGIN}]),
        board(doing=[{"card": DOCS}]),
        board(todo=[{"card": DOCS}], doing=[{"card": LOGIN | {"who": "coder"}}]),
    ),
    "by a card from a list that was deleted": (
        {"doing": [LOGIN | {"size": 1}], "later": [DOCS | {"size": 1}]},
        {"doing": [DOCS | {"size": 1}]},
        {"doing": [LOGIN | {"size": 5}], "later": [DOCS | {"size": 1}]},
    ),
    "by a row from another list": (
        board(todo=[["docs", 1, 0]], doing=[["login", 1, 0]]),
        board(doing=[["docs", 1, 0]]),
        board(todo=[["docs", 1, 0]], doing=[["login", 1, 5]]),
    ),
    "as the other side moved that one": (
        board(now=CARD),
        board(now={"id": 2, "title": "c"}),
        board(done=[CARD]),
    ),
    "as the other side moved that row": (
        board(todo=[["rent", 9]]),
        board(todo=[["food", 2]]),
        board(done=[["rent", 9]]),
    ),
    "by a member with another id": (
        {"now": CARD},
        {"now": {"id": 2, "title": "c"}},
        {"now": CARD | {"done": True}},
    ),
    "by an order of the same thing": (
        [{"id": 1, "items": [{"id": "tea", "count": 1}]}],
        [{"id": 2, "items": [{"id": "tea", "count": 1}]}],
        [{"id": 1, "items": [{"id": "tea", "count": 9}]}],
    ),
    "by a service on the same network": (
        {"db": {"image": "postgres", "networks": ["back"]}},
        {"cache": {"image": "redis", "networks": ["back"]}},
        {"db": {"image": "postgres", "networks": ["back", "public"]}},
    ),
}


@pytest.mark.parametrize("name", REPLACED)
def test_a_record_takes_no_edit_of_the_one_that_it_replaced(name):
    base, left, right = REPLACED[name]
    assert not merge(base, left, right)["clean"]
    assert not merge(base, right, left)["clean"]


WRAPPED = {
    "in a new member": ({"port": 1}, {"main": {"port": 1}}),
    "and given more": ({"port": 1}, {"main": {"port": 1, "tls": True}}),
    "beside a member of the same name": (
        {"type": "string"},
        {"type": "array", "items": {"type": "string"}},
    ),
    "in a list": ({"type": "string"}, {"anyOf": [{"type": "string"}, {"type": "null"}]}),
}


@pytest.mark.parametrize("name", WRAPPED)
def test_a_new_member_does_not_land_on_the_wrapper_of_its_object(name):
    base, wrapped = WRAPPED[name]
    for sides in permutations([wrapped, base | {"new": 1}]):
        result = merge({"a": base}, *({"a": side} for side in sides))
        assert kinds(result) == [("/a", "edit_edit")]
        assert "suggested_rule" not in result["conflicts"][0]  # no rule would help


def test_a_record_whose_numeric_id_changed_takes_no_edit():
    base, left, right = (
        [{"userId": user, "team": "x", "admin": admin}]
        for user, admin in ((1, False), (2, False), (1, True))
    )
    assert kinds(merge(base, left, right)) == [("/0:1", "edit_edit")]


def test_a_dependency_named_uuid_is_no_id():
    base, left, right = ({"deps": {"a": a, "uuid": uuid}} for a, uuid in ("11", "12", "21"))
    assert merge(base, left, right)["merged"] == {"deps": {"a": "2", "uuid": "2"}}


def test_an_object_that_holds_a_copy_of_itself_is_not_wrapped():
    assert merge(DB, DB | {"old": DB}, DB | {"new": 1})["merged"] == DB | {"old": DB, "new": 1}


def test_a_comment_stays_on_its_row_when_rows_shift():
    base = '[\n  ["a", 3],\n  ["b", 2]\n]'
    left, right = (
        base.replace("2]", "2] // gone"),
        base.replace('["b", 2]', '["c", 1],\n  ["b", 5]'),
    )
    assert merge(base, left, right, syntax="jsonc")["merged"] == right.replace("5]", "5] // gone")


HIDDEN = {
    "by an edit of its sibling": (
        board(todo=[LOGIN, {"do": "docs", "size": 1}]),
        board(todo=[{"do": "docs", "size": 1}], done=[LOGIN]),
        board(todo=[{"do": "docs", "size": 2}]),
    ),
    "by separators": (
        board(todo=[CARD, "-", "-"]),
        board(todo=["-", "-"], done=[EDITED]),
        board(todo=["-", "-"]),
    ),
    "by another record with its id": (
        board(todo=[CARD]),
        board(done=[CARD], labels=[{"id": 1, "colour": "red"}]),
        board(),
    ),
    "by a new comment with its id": (
        board(todo=[CARD]),
        board(done=[CARD | {"comments": [{"id": 1, "title": "started"}]}]),
        board(),
    ),
    "by another record with its id, and a new title": (
        board(todo=[CARD]),
        board(done=[EDITED], labels=[{"id": 1, "colour": "red"}]),
        board(),
    ),
}


@pytest.mark.parametrize("name", HIDDEN)
def test_a_dispute_over_a_deleted_record_is_not_hidden(name):
    assert kinds(merge(*HIDDEN[name])) == [("/todo/0", "move_delete")]


@pytest.mark.parametrize(
    "versions",
    [
        (board(todo=[CARD], a=None, b=None), board(a=CARD, b=None), board(a=None, b=CARD)),
        (board(a=CARD), board(a=None, todo=[CARD]), board(a=None, done=[CARD])),
        (board(todo=[CARD], a=None), board(a=CARD), board(a=None)),
    ],
)
def test_null_is_a_vacant_place_for_a_record_with_an_id(versions):
    [(path, _)] = kinds(merge(*versions))
    for side, expected in zip(("base", "left", "right"), versions, strict=True):
        assert merge(*versions, resolutions=[{"path": path, "take": side}])["merged"] == expected
