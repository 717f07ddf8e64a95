"""The reconcile page's editors: a base and any number of versions, or a history with clocks."""

import json

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.actions import (
    button,
    choose_file,
    copy,
    download,
    drop_file,
    editor,
    fill_arguments,
    merged,
    press,
    reconcile,
    rows,
    sides,
    verdict,
)
from tests.support.handlers import TOOL

BASE = '// Ours\r\n{\r\n\t"port": 80, // open\r\n\t"price": 19.90,\r\n\t"tags": ["a"]\r\n}\r\n'
CLOCKS = "A history with clocks"


@pytest.fixture(autouse=True)
def on_the_page(visit):
    visit("reconcile_versions")


@pytest.mark.usefixtures("each_width")
def test_opened_and_dropped_files_keep_their_layout_and_comments(page):
    edits = [("80", "443"), ("19.90,", "21.50, // raised"), ('["a"]', '["a", "b"]')]
    first, second, third = (BASE.replace(*edit) for edit in edits)
    choose_file(page, "Base", "app.jsonc", BASE.encode())
    choose_file(page, "Version 1", "app.jsonc", first.encode())
    drop_file(page, "Version 2", "theirs.jsonc", second)
    button(page, "Add a version").click()
    choose_file(page, "Version 3", "mine.jsonc", third.encode())
    press(page, "Run")
    expected = first.replace(*edits[1]).replace(*edits[2])
    assert download(page) == ("app.jsonc", expected.encode())


def test_pasted_versions_start_on_generic(page):
    reconcile(page, ["a"], ["z", "a"], ["a", "c"])
    expect(page.get_by_label("Preset")).to_have_value("generic")
    assert merged(page) == ["z", "a", "c"]


def test_a_conflict_names_each_version_and_its_file(page):
    editor(page, "Name of version 1").fill("coder")
    choose_file(page, "Version 2", "late.json", b'{"stage": "done", "tags": ["api"]}')
    press(page, "Run")
    assert [side[0] for side in sides(page)] == ["base", '"B" (late.json)', '"coder"']
    press(page, 'Take "coder"')
    assert merged(page)["stage"] == "review"


def test_removing_a_version_moves_the_others_up_and_loses_no_typing(page):
    editor(page, "Version 1").fill("typed")
    choose_file(page, "Version 2", "second.json", b"2")
    button(page, "Remove version 1").dblclick()
    expect(page.locator("#versions small")).to_have_text(["second.json"])
    expect(editor(page, "Version 1")).to_have_value("2")
    button(page, "Add a version").click()
    expect(editor(page, "Name of version 2")).to_have_value("A")
    button(page, "Restore my work").click()
    expect(editor(page, "Version 1")).to_have_value("typed")


@pytest.mark.usefixtures("each_width")
def test_the_same_merge_can_be_made_a_history_and_back(page):
    choose_file(page, "Base", "start.json", b'{"stage": "draft", "tags": ["api"]}')
    press(page, "Run")
    expected = merged(page)
    page.get_by_label(CLOCKS).check()
    expect(editor(page, "Base")).to_be_hidden()
    expect(page.locator("#versions small").first).to_have_text("start.json")
    editor(page, "Clock of version 2").clear()
    editor(page, "Clock of version 2").press_sequentially('{"A": 7}')
    editor(page, "Your actor id").fill("me")
    press(page, "Run")
    assert merged(page) == expected
    assert json.loads(copy(page, "next_clock")) == {"A": 7, "B": 1, "me": 1}

    page.get_by_label(CLOCKS).uncheck()
    expect(page.locator("#base-name")).to_have_text("start.json")
    press(page, "Run")
    assert merged(page) == expected
    button(page, "Restore my work").click()
    expect(editor(page, "Clock of version 2")).to_have_value('{"A": 7}')


def test_a_history_in_the_raw_arguments_fills_the_editors(page):
    fill_arguments(page, TOOL["reconcile_versions"].example)
    expect(page.get_by_label(CLOCKS)).to_be_checked()
    expect(editor(page, "Name of version 3")).to_have_value("tested")
    for number in (1, 2, 3):
        editor(page, f"Version {number}").clear()
    press(page, "Run")
    expect(verdict(page)).to_have_text("2 heads.")


def test_a_mistake_is_named_by_its_field(page):
    editor(page, "Version 2").fill("[\n?]")
    press(page, "Run")
    button(page, "Go to line 2, column 1 of Version 2").click()
    expect(editor(page, "Version 2")).to_be_focused()
    page.get_by_label(CLOCKS).check()
    editor(page, "Clock of version 2").fill('{"A": ')
    press(page, "Run")
    assert [row[0] for row in rows(page)] == ["Clock of version 2"]


def test_settling_a_history_without_an_actor_points_to_the_field(page):
    reconcile(page, 0, 1, 2)
    page.get_by_label(CLOCKS).check()
    press(page, "Run")
    press(page, 'Take "A"')
    expect(page.locator("#warnings")).to_contain_text("fill in “Your actor id”")
