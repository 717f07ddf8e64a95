"""The merge page's three editors: files in, and the merged file out."""

import json

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.actions import (
    SIDES,
    arguments_editor,
    button,
    choose_file,
    choose_files,
    copy,
    download,
    drop_file,
    editor,
    fill_arguments,
    merge,
    merged,
    press,
)

SETTINGS = '// Ours\n{\n\t"port": 80, /* é */\n\t"price": 19.90,\n\t"tags": [],\n}\n'
EDITS = [
    SETTINGS,
    SETTINGS.replace("80", "443"),
    SETTINGS.replace("[],", '["new"], // why'),
]
MERGED = EDITS[2].replace("80", "443")


def as_windows_saves(text):
    return text.replace("\n", "\r\n").encode("utf-8-sig")


def test_pasted_documents_keep_their_comments_and_layout(page, visit):
    visit("merge_json")
    merge(page, *EDITS)
    assert copy(page, "merged") == MERGED
    assert download(page) == ("merged.json", MERGED.encode())


def test_chosen_files_keep_every_byte_even_through_an_edit_and_a_reload(page, visit):
    visit("merge_json")
    for side, text in zip(SIDES, EDITS, strict=True):
        choose_file(page, side, "settings.json", as_windows_saves(text))
    page.reload()
    editor(page, "Left").fill(editor(page, "Left").input_value().replace("443", "8443"))
    press(page, "Run")
    assert download(page)[1] == as_windows_saves(MERGED.replace("443", "8443"))


def test_a_pasted_file_keeps_its_line_ends(page, visit):
    visit("merge_json")
    page.evaluate("text => navigator.clipboard.writeText(text)", "[\r\n1\r\n]")
    editor(page, "Left").press("Control+a")
    page.keyboard.press("Control+v")
    assert press(page, "Run").post_data_json["left"] == "[\r\n1\r\n]"


def test_a_file_can_be_dropped(page, visit):
    visit("merge_json")
    drop_file(page, "Right", "a.json", "[7]")
    assert press(page, "Run").post_data_json["right"] == "[7]"


def test_json_lines_are_known_by_their_name(page, visit):
    visit("merge_json")
    for side, data in zip(SIDES, [b"1\n2\n", b"0\n1\n2\n", b"1\n2\n3\n"], strict=True):
        choose_file(page, side, "log.ndjson", data)
    press(page, "Run")
    assert download(page) == ("log.ndjson", b"0\n1\n2\n3\n")


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_refused_and_replaces_nothing(encoding, page, visit):
    visit("merge_json")
    before = editor(page, "Left").input_value()
    choose_file(page, "Left", "old.json", SETTINGS.encode(encoding))
    expect(page.get_by_text("old.json was not loaded. It is not UTF-8")).to_be_visible()
    expect(editor(page, "Left")).to_have_value(before)


def test_the_raw_arguments_and_the_editors_follow_each_other(page, visit):
    visit("merge_json")
    expect(page.locator("#arguments")).to_be_hidden()
    resolutions = [{"path": "/a", "value": "1"}]
    fill_arguments(page, {"base": {}, "left": {"a": 1}, "right": {}, "resolutions": resolutions})
    expect(editor(page, "Left")).to_have_value('{"a": 1}')
    expect(page.locator("#raw-arguments summary")).to_have_text("Raw arguments with resolutions")

    editor(page, "Right").fill('{"a": 2}')
    arguments_editor(page).click()
    expect(arguments_editor(page)).to_be_focused()
    assert json.loads(arguments_editor(page).input_value())["right"] == '{"a": 2}'
    press(page, "Run")
    assert merged(page) == {"a": "1"}


def test_half_typed_arguments_cannot_be_overwritten(page, visit):
    visit("merge_json")
    fill_arguments(page, '{"base": ')
    expect(editor(page, "Left")).to_be_disabled()
    expect(page.get_by_text("These editors are locked")).to_be_visible()


@pytest.mark.usefixtures("each_width")
def test_the_files_names_are_shown_and_name_the_download(page, visit):
    name = "<img src=x onerror=alert(1)> " + "long" * 20 + ".json"
    visit("merge_json")
    choose_files(page, name, *EDITS)
    editor(page, "Right").press("Space")
    expect(page.locator(".document small")).to_have_text([name, name, f"{name} (edited)"])
    press(page, "Run")
    expect(page.locator("#merged-label")).to_contain_text(name)
    button(page, "Reset").click()
    expect(page.locator("#aside")).to_contain_text(name)
    expect(page.locator("main img")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    for side, own in zip(SIDES, ["app.json", "mine.json", "app.json"], strict=True):
        choose_file(page, side, own, b"{}")
    press(page, "Run")
    assert download(page)[0] == "app.json"
    merge(page, "1", "1", "1")
    assert download(page)[0] == "merged.json"


def test_a_key_press_does_not_wait_for_the_copies_of_a_large_document(page, visit):
    page.clock.install()
    visit("merge_json")
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    editor(page, "Left").press_sequentially("typed")
    copies = "[arguments_.value, curl.textContent, sessionStorage.merge_json]"
    holds = f"arguments_ => {copies}.map(text => text.includes('typed'))"
    assert page.locator("#arguments").evaluate(holds) == [False] * 3
    page.clock.run_for(1000)
    assert page.locator("#arguments").evaluate(holds) == [True] * 3


@pytest.mark.usefixtures("each_width")
def test_pasted_json_lines_are_one_click_from_being_read(page, visit):
    lines = '{"a": 1}\n{"a": 2}\n'
    visit("merge_json")
    merge(page, lines, '{"a": 0}\n' + lines, lines + "{}\n")
    expect(page.locator("#view")).to_contain_text("“Read as”")
    press(page, "Read as JSON Lines")
    assert download(page) == ("merged.jsonl", b'{"a": 0}\n{"a": 1}\n{"a": 2}\n{}\n')


def test_a_comment_in_strict_json_points_to_the_control_that_allows_it(page, visit):
    visit("merge_json")
    page.get_by_label("Read as").select_option("json")
    merge(page, *EDITS)
    expect(page.locator(".message")).to_contain_text("“JSON, comments allowed” under “Read as”")
    expect(page.locator(".message")).not_to_contain_text("syntax")


def test_half_typed_arguments_are_in_sight_after_a_reload(page, visit):
    visit("merge_json")
    fill_arguments(page, '{"base": ')
    page.reload()
    expect(page.locator("#arguments")).to_be_visible()
    expect(page.locator("#arguments")).to_have_value('{"base": ')
