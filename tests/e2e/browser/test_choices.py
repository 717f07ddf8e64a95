"""Settling conflicts by a click, and how long such a choice holds."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.actions import (
    SIDES,
    button,
    choose_file,
    choose_files,
    compact,
    decisions,
    editor,
    merge,
    merged,
    press,
    rows,
    run,
    settled,
    sides,
    text_of,
    verdict,
)

# JSON.parse and JSON.stringify would change every member of this.
AWKWARD = r'{"b":19.90,"2":1e400,"1":-0,"__proto__":{"\ud800":9007199254740993}}'
TWO_CONFLICTS = {"a": 0, "b": 0}, {"a": 1, "b": 1}, {"a": 2, "b": 2}


def version(name, clock, document):
    return {"id": name, "clock": clock, "document": document}


FORK = [version("old", {}, 0), version("new", {"x": 1}, 1), version("base", {"y": 1}, 2)]


def test_conflicts_stand_side_by_side_and_are_settled_by_clicking(page, visit):
    visit("merge_json")
    run(page, {"base": {"a": 0, "b": 0}, "left": {"a": 1, "b": 1}, "right": {"a": None}})
    assert sides(page) == [
        ["base", "0", "Take base"],
        ["left", "1", "Take left"],
        ["right", "null", "Take right"],
        ["base", "0", "Take base"],
        ["left", "1", "Take left"],
        ["right", "absent", "Take right (delete)"],
    ]
    assert len({side.bounding_box()["y"] for side in page.locator(".side").all()[:3]}) == 1

    press(page, "Take left")
    press(page, "Take right (delete)")
    expect(verdict(page)).to_have_text("Clean merge, with 2 conflicts settled.")
    assert text_of(page, "#merged") == '{"a": 1}'


def test_a_choice_does_not_settle_a_conflict_that_nobody_has_seen(page, visit):
    visit("merge_json")
    press(page, "Run")
    press(page, "Take left")
    right = editor(page, "Right")
    right.fill(right.input_value().replace("paused", "cancelled"))
    press(page, "Run")
    expect(verdict(page)).to_have_text("1 conflict to settle.")
    assert sides(page)[2][1] == '"cancelled"'
    expect(page.locator("#waiting")).to_contain_text(re.compile("Dropped.*/release/stage"))
    assert decisions(page) == []


def test_a_choice_outlives_an_edit_elsewhere(page, visit):
    visit("merge_json")
    run(page, dict(zip(["base", "left", "right"], TWO_CONFLICTS, strict=True)))
    page.get_by_text("Type a value").first.click()
    editor(page, "Your value").fill('"1"')
    press(page, "Use this value")
    press(page, "Take left")
    editor(page, "Right").fill('{"a": 2, "b": 0, "c": 3}')  # the documents now travel as text
    press(page, "Run")
    assert merged(page) == {"a": "1", "b": 1, "c": 3}
    assert decisions(page) == ['Use "1" at /a']
    expect(page.locator("#waiting")).to_contain_text(re.compile("Dropped 1 choice.*/b"))


def test_a_choice_does_not_discard_a_new_head(page, visit):
    visit("reconcile_versions")
    run(page, {"versions": FORK})
    press(page, 'Take "new"')
    run(page, {"versions": [*FORK, version("late", {"z": 1}, 3)]})
    assert [side[1] for side in sides(page)] == ["0", "2", "3", "1"]


def test_a_choice_is_checked_again_after_a_reload(page, visit):
    visit("merge_json")
    merge(page, "0", "1", "2")
    press(page, "Take left")
    editor(page, "Right").fill("3")
    page.reload()
    assert decisions(page) == ["Take left at the root"]
    press(page, "Run")
    expect(verdict(page)).to_have_text("1 conflict to settle.")


def test_a_syntax_error_costs_no_choice(page, visit):
    visit("merge_json")
    merge(page, "0", "1", "2")
    press(page, "Take left")
    merge(page, "0", "1", "2]")
    merge(page, "0", "1", "2 ")
    assert merged(page) == 1


def test_an_outdated_conflict_cannot_be_settled(page, visit):
    visit("merge_json")
    press(page, "Run")
    editor(page, "Left").fill("{}")
    expect(button(page, "Take left")).to_be_disabled()
    expect(page.get_by_text("The arguments have changed")).to_be_visible()


def test_each_choice_can_be_undone(page, visit):
    visit("merge_json")
    merge(page, *TWO_CONFLICTS)
    press(page, "Take left")
    press(page, "Take right")
    assert decisions(page) == ["Take left at /a", "Take right at /b"]
    press(page, "Undo: Take left at /a")
    assert decisions(page) == ["Take right at /b"]
    press(page, "Take base")
    assert merged(page) == {"a": 0, "b": 2}


def test_a_typed_value_is_checked_kept_and_used_exactly(page, visit):
    visit("merge_json")
    merge(page, *TWO_CONFLICTS)
    page.get_by_text("Type a value").last.click()
    editor(page, "Your value").fill("done")
    button(page, "Use this value").click()
    expect(page.get_by_text("Type JSON, with any string in double quotes")).to_be_visible()
    press(page, "Take left")
    expect(editor(page, "Your value")).to_have_value("done")
    editor(page, "Your value").fill(AWKWARD)
    page.keyboard.press("Control+Enter")
    settled(page)
    assert compact(text_of(page, "#merged")) == f'{{"a":1,"b":{AWKWARD}}}'


def test_a_choice_that_the_tool_refuses_is_not_made(page, visit):
    visit("merge_json")
    base, left = ([{"id": 1, "n": n}] for n in range(2))
    rules = [{"path": "", "merge": "keyed", "key": "id"}]
    run(page, {"base": base, "left": left, "right": [], "rules": rules})
    page.get_by_text("Type a value").click()
    editor(page, "Your value").fill('{"id": 2}')
    press(page, "Use this value")
    expect(page.locator(".conflict")).to_contain_text(re.compile("Refused: .*id"))
    expect(editor(page, "Your value")).to_have_value('{"id": 2}')
    assert decisions(page) == []
    press(page, "Take left")
    assert merged(page) == left


def many_conflicts(number):
    return [{f"key{n:03}": side for n in range(number)} for side in range(3)]


@pytest.mark.usefixtures("each_width")
def test_single_clicks_on_one_spot_all_count_while_no_call_is_answered(page, visit):
    visit("merge_json")
    merge(page, *many_conflicts(12))
    page.locator(".conflict").nth(6).evaluate("card => card.scrollIntoView()")
    spot = page.get_by_role("button", name="Take left", exact=True).nth(6).bounding_box()
    scrolled = page.evaluate("scrollY")
    page.route("**/call", lambda route: None)
    for _ in range(3):
        page.mouse.click(spot["x"] + 9, spot["y"] + 9)
    expect(verdict(page)).to_have_text("9 conflicts to settle.")
    expect(page.locator(".conflict:focus h3")).to_have_text("At /key009")
    assert page.evaluate("scrollY") == scrolled
    page.unroute("**/call")
    press(page, "Take right for the rest")
    assert list(merged(page).values()) == [2] * 6 + [1] * 3 + [2] * 3


@pytest.mark.usefixtures("each_width")
def test_a_double_click_acts_once(page, visit):
    visit("merge_json")
    merge(page, *many_conflicts(6))
    for label in ("Take left", "Take right", "Take base"):
        button(page, label).dblclick()
        settled(page)
    expect(verdict(page)).to_have_text("3 conflicts to settle.")
    page.get_by_role("button", name="Undo").first.dblclick()
    settled(page)
    assert decisions(page) == ["Take right at /key001", "Take base at /key002"]


def test_a_click_counts_though_an_answer_comes_in_the_middle_of_it(page, visit):
    visit("merge_json")
    merge(page, *TWO_CONFLICTS)
    held = []
    page.route("**/call", lambda route: held.append(route), times=1)
    with page.expect_request("**/call"):
        button(page, "Take left").click()
    button(page, "Take right").hover()
    page.mouse.down()
    held[0].continue_()
    settled(page)
    page.mouse.up()
    assert merged(page) == {"a": 1, "b": 2}


def test_a_click_outlives_a_call_that_fails(page, visit):
    visit("merge_json")
    merge(page, *TWO_CONFLICTS)
    page.route("**/call", lambda route: route.fulfill(status=429, body="{}"), times=1)
    press(page, "Take left")
    expect(verdict(page)).to_contain_text("rate limit")
    press(page, "Take right")
    assert merged(page) == {"a": 1, "b": 2}


def test_the_rest_includes_conflicts_not_on_show_and_is_undone_at_once(page, visit):
    visit("merge_json")
    merge(page, *many_conflicts(210))
    expect(page.get_by_text("And 10 more")).to_be_visible()
    press(page, "Take base")
    press(page, "Take left for the rest")
    assert list(merged(page).values()) == [0] + [1] * 209
    press(page, "Undo: Take left at /key001, /key002, /key003 and 206 more")
    expect(verdict(page)).to_have_text("209 conflicts to settle.")


def test_a_head_can_be_taken_for_the_rest(page, visit):
    base, *edits = TWO_CONFLICTS
    versions = [{"id": name, "document": edit} for name, edit in zip("pq", edits, strict=True)]
    visit("reconcile_versions")
    run(page, {"base": base, "versions": versions})
    press(page, 'Take "q" for the rest')
    assert merged(page) == {"a": 2, "b": 2}


@pytest.mark.usefixtures("each_width")
def test_a_choice_leads_to_the_next_conflict_and_the_last_to_the_result(page, visit):
    tall = [{name: [f"line {side}"] * 30 for name in "ab"} for side in range(3)]
    visit("merge_json")
    run(page, dict(zip(["base", "left", "right"], tall, strict=True)))
    button(page, "Take right").evaluate("button => button.scrollIntoView({block: 'center'})")
    press(page, "Take right")
    heading, bar = (page.locator(part).bounding_box() for part in ("#cards h3", "#verdict-bar"))
    assert bar["y"] + bar["height"] <= heading["y"] < 720 - heading["height"]
    press(page, "Take right")
    expect(page.locator("#merged-label")).to_be_in_viewport(ratio=1)
    expect(page.locator("#verdict-bar [data-copies=merged]")).to_be_in_viewport(ratio=1)


def merge_boards(page, titles, disputed):
    """The disputed cards are in conflict, each with the same three values."""
    for side, status in zip(SIDES, ["todo", "doing", "done"], strict=True):
        cards = [
            {"id": title, "status": status if index in disputed else "todo"}
            for index, title in enumerate(titles)
        ]
        board = {"teams": [{"name": "core", "cards": cards}]}
        editor(page, side).fill(f"{json.dumps(board)}\n// not a bracket: [")
    press(page, "Run")


@pytest.mark.usefixtures("each_width")
def test_a_choice_follows_its_record_and_not_its_index(page, visit):
    visit("merge_json")
    merge_boards(page, ["write", "ship"], {0})
    press(page, "Take left")
    merge_boards(page, ["plan", "write", "ship"], {0, 1})
    assert decisions(page) == ["Take left at /teams/0/cards/1/status"]
    expect(page.locator("#cards h3")).to_have_text("At /teams/0/cards/0/status")
    press(page, "Take right")
    (team,) = json.loads(text_of(page, "#merged").splitlines()[0])["teams"]
    assert [card["status"] for card in team["cards"]] == ["done", "doing", "todo"]


def test_a_choice_does_not_pass_to_the_record_that_takes_its_place(page, visit):
    visit("merge_json")
    merge_boards(page, ["write", "ship"], {0})
    press(page, "Take left")
    merge_boards(page, ["plan", "ship"], {0})
    expect(verdict(page)).to_have_text("1 conflict to settle.")
    expect(page.locator("#waiting")).to_contain_text("Dropped 1 choice")
    button(page, "Forget").click()
    expect(page.locator("#waiting")).to_be_empty()


@pytest.mark.parametrize(
    "document",
    [
        lambda name, side: [{"card": {"id": name, "status": side}}],
        lambda name, side: {"current": {"id": name, "status": side}},
        lambda name, side: ["run", f"--{name}", str(side)],
    ],
    ids=["a nested id", "under one name", "after a flag"],
)
def test_a_choice_does_not_pass_to_equal_values_of_something_else(document, page, visit):
    def documents(name):
        return (document(name, side) for side in range(3))

    visit("merge_json")
    merge(page, *documents("write"))
    press(page, "Take left")
    merge(page, *documents("plan"))
    expect(verdict(page)).to_have_text("1 conflict to settle.")
    expect(page.locator("#waiting")).to_contain_text("Dropped 1 choice")


def test_records_of_one_name_are_settled_one_by_one(page, visit):
    visit("merge_json")
    merge(page, *([{"title": "t", "k": k, "n": side} for k in "ab"] for side in range(3)))
    press(page, "Take left")
    press(page, "Take right")
    assert [record["n"] for record in merged(page)] == [1, 2]


def test_a_choice_follows_its_record_through_a_history(page, visit):
    def reconcile(*titles):
        boards = [[{"id": title, "n": n} for title in titles] for n in range(3)]
        versions = [{**old, "document": new} for old, new in zip(FORK, boards, strict=True)]
        run(page, {"versions": versions, "rules": [{"path": "", "merge": "sequence"}]})

    visit("reconcile_versions")
    reconcile("write")
    press(page, 'Take "new"')
    reconcile("plan", "write")
    press(page, "Take base")
    assert merged(page) == [{"id": "plan", "n": 0}, {"id": "write", "n": 1}]


@pytest.mark.usefixtures("each_width")
@pytest.mark.parametrize("side", ["Base", "Right"])
def test_the_wrong_file_and_then_the_right_one_costs_no_rule_or_choice(side, page, visit):
    visit("merge_json")
    choose_files(page, "a.json", *TWO_CONFLICTS)
    press(page, "Run")
    press(page, "Take the greater or later")
    press(page, "Take left")
    for document in ({"other": True}, TWO_CONFLICTS[SIDES.index(side)]):
        choose_file(page, side, "a.json", json.dumps(document).encode())
        press(page, "Run")
    assert merged(page) == {"a": 2, "b": 1}
    expect(page.locator("#waiting")).to_be_empty()


@pytest.mark.parametrize(("label", "expected"), [("Take base", 0), ('Take "base"', 2)])
def test_a_reconcile_conflict_is_settled_by_clicking(label, expected, page, visit):
    visit("reconcile_versions")
    run(page, {"versions": FORK})
    assert rows(page) == [["new", "head"], ["base", "head"], ["old", "superseded by new"]]
    press(page, label)
    assert merged(page) == expected


@pytest.mark.parametrize(
    "more",
    ["", ',"resolutions":[ ]', ',"resolutions":null', ',"resolutions":0,"r\\u0065solutions":[]'],
)
def test_settling_rounds_and_reorders_nothing(more, page, visit):
    visit("merge_json")
    key = r'"\udc00 \"]}"'
    before = f'\ufeff{{"base":{{{key}:0}}, "left":{{{key}:{AWKWARD}}},\t"right":{{{key}:1.0}}{more}'
    run(page, before + "}")
    assert [compact(side[1]) for side in sides(page)] == ["0", AWKWARD, "1.0"]

    sent = press(page, "Take left").post_data
    assert sent.startswith(before.removesuffix(more))
    assert compact(text_of(page, "#merged")) == f"{{{key}:{AWKWARD}}}"
    assert f'"merged":{{{key}:{AWKWARD}}}' in compact(text_of(page, "#raw"))


def test_json_text_is_shown_as_it_was_written(page, visit):
    visit("merge_json")
    base, left, right = (f'{{\n\t"2": 1e400,\n\t"1": {n}\n}}\n' for n in ("0", "19.90", "2"))
    run(page, {"base": base, "left": left, "right": right, "json_text": True})
    assert [side[1] for side in sides(page)] == ["0", "19.90", "2"]
    press(page, "Take left")
    assert text_of(page, "#merged") == left
