"""Records that a side moved."""

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.actions import (
    accented,
    decisions,
    merge,
    merged,
    offers,
    press,
    reconcile,
    verdict,
)

pytestmark = pytest.mark.usefixtures("each_width")


def board(*columns, votes=0, first=()):
    """One card, in each of these columns."""
    card = {"id": 7, "votes": votes}
    lists = {name: [card] * (name in columns) for name in ("todo", "doing", "done")}
    return lists | {"todo": [*first, *lists["todo"]]}


def places(page):
    return page.locator(".side .place").all_text_contents()


def test_a_disputed_move_shows_each_place_and_can_go_either_way(page, visit):
    visit("merge_json")
    merge(page, board("todo"), board("doing"), board("done"))
    expect(page.locator("#cards h3")).to_contain_text("The sides moved a value in different ways")
    assert places(page) == ["todo → id 7", "doing → id 7", "done → id 7"]
    assert offers(page) == ["Take base", "Take left", "Take right", "Keep everything"]
    assert accented(page) == []
    expect(page.get_by_text("Type a value")).to_have_count(0)
    for side, column in {"base": "todo", "right": "done"}.items():
        press(page, f"Take {side}")
        assert merged(page) == board(column)
        press(page, f"Undo: Take {side} at /todo/0")
    press(page, "Keep everything")
    assert merged(page) == board("doing", "done")
    expect(verdict(page)).to_contain_text("The result is broken.")


def test_columns_in_a_list_are_shown_by_their_names_as_text(page, visit):
    names = "To do", "Doing", "<img>"

    def columns(holder):
        card = {"id": 7, "title": "Ship"}
        return [{"name": name, "cards": [card] * (name == holder)} for name in names]

    visit("merge_json")
    merge(page, *map(columns, names))
    assert places(page) == [f'"{name}" → cards → "Ship"' for name in names]


def test_heads_that_dispute_a_move_show_each_place(page, visit):
    visit("reconcile_versions")
    reconcile(page, board("todo"), board("doing"), board("done"))
    assert places(page) == ["todo → id 7", "doing → id 7", "done → id 7"]
    press(page, 'Take "B"')
    assert merged(page) == board("done")


def test_a_choice_holds_for_the_same_move_and_no_other(page, visit):
    first = [{"id": 1}]
    visit("merge_json")
    merge(page, board("todo"), board("doing"), board("done"))
    press(page, "Take left")
    merge(page, *(board(column, first=first) for column in ("todo", "doing", "done")))
    assert decisions(page) == ["Take left at /todo/1"]
    assert merged(page) == board("doing", first=first)
    merge(page, board("todo"), board("done"), board("doing"))
    expect(verdict(page)).to_have_text("1 conflict to settle.")
    expect(page.locator("#waiting")).to_contain_text("Dropped 1 choice")


def test_a_followed_move_is_mentioned(page, visit):
    visit("merge_json")
    merge(page, board("todo"), board("doing"), board("todo", votes=1))
    assert merged(page) == board("doing", votes=1)
    expect(page.locator("#warnings")).to_contain_text("from /todo/0 to /doing/0")
