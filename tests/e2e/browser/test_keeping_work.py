"""Nothing that a person typed is lost, and their key is never kept."""

import re

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.actions import (
    arguments_editor,
    button,
    choose_file,
    editor,
    fill_arguments,
    merge,
    merged,
    press,
    verdict,
)
from tests.support.handlers import TOOL

EDITORS = pytest.mark.parametrize(
    ("name", "label"),
    [("merge_json", "Left"), ("diff_json", "Source"), ("compare_vector_clocks", "Arguments")],
)


def go_back(page, server):
    page.get_by_role("link", name="Agent Tools").click()
    page.wait_for_url(f"{server.url}/")
    page.go_back(wait_until="commit")


@EDITORS
def test_reset_can_be_taken_back_even_after_a_reload(name, label, page, visit):
    visit(name)
    example = editor(page, label).input_value()
    editor(page, label).fill("mine")
    for _ in range(2):
        button(page, "Reset").click()
    expect(editor(page, label)).to_have_value(example)
    page.reload()
    editor(page, label).fill("newer")
    for expected in ("mine", "newer"):
        button(page, "Restore my work").click()
        expect(editor(page, label)).to_have_value(expected)


@pytest.mark.usefixtures("each_width")
@EDITORS
def test_each_reset_sets_its_work_aside(name, label, page, visit):
    visit(name)
    for text in ("first", "second", "third"):
        editor(page, label).fill(text)
        button(page, "Reset").dblclick()
    page.reload()
    page.locator("#aside li", has_text="second").get_by_role("button", name="Discard").click()
    page.locator("#aside li", has_text="first").get_by_role("button", name="Restore").click()
    expect(editor(page, label)).to_have_value("first")
    expect(page.locator("#aside code")).to_have_text(["third"])


def test_a_file_sets_aside_typed_text_but_not_another_file(page, visit):
    visit("apply_json_patch")
    editor(page, "Document").fill("typed")
    for data in (b"1", b"2"):
        choose_file(page, "Document", "a.json", data)
    expect(page.locator("#aside code")).to_have_text(["typed"])
    button(page, "Restore my work").click()
    expect(editor(page, "Document")).to_have_value("typed")


@pytest.mark.usefixtures("each_width")
def test_the_cards_and_a_half_typed_value_survive_a_reload_without_a_call(page, visit):
    visit("merge_json")
    merge(page, *({"a": side, "b": side} for side in range(3)))
    press(page, "Take left")
    page.get_by_text("Type a value").click()
    editor(page, "Your value").fill('"half')
    page.route("**/call", lambda route: route.abort())
    page.reload()
    expect(verdict(page)).to_have_text("1 conflict to settle.")
    page.unroute("**/call")
    editor(page, "Your value").press("End")
    page.keyboard.type(' and half"')
    press(page, "Use this value")
    assert merged(page) == {"a": 1, "b": "half and half"}


@pytest.mark.usefixtures("each_width")
@EDITORS
def test_text_typed_before_the_script_has_loaded_stays(name, label, page, visit):
    visit(name)
    editor(page, label).fill("earlier")
    held = []
    page.route("**/try-it.js", lambda route: held.append(route))
    with page.expect_request("**/try-it.js"):
        page.reload(wait_until="commit")
    editor(page, label).fill("hasty")
    held[0].continue_()
    expect(button(page, "Run")).to_be_enabled()
    expect(editor(page, label)).to_have_value("hasty")
    expect(page.locator("#curl")).to_contain_text("hasty")
    expect(page.locator("#aside code")).to_have_text(["earlier"])


def test_a_page_that_back_revives_has_the_work_of_a_later_visit(page, visit, server):
    visit("merge_json")
    page.get_by_role("link", name="Agent Tools").click()
    page.get_by_role("link", name=TOOL["merge_json"].title).click()
    expect(button(page, "Run")).to_be_enabled()
    editor(page, "Left").fill("later")
    page.evaluate("window.isTheLaterVisit = true; history.go(-2)")
    page.wait_for_function("() => !window.isTheLaterVisit && window.left?.value === 'later'")


@EDITORS
def test_ctrl_z_after_reset_brings_the_text_back_whole(name, label, page, visit):
    visit(name)
    editor(page, label).press_sequentially("mine")
    editor(page, label).press("Delete")
    typed = editor(page, label).input_value()
    button(page, "Reset").click()
    for _ in range(3):
        editor(page, label).press("Control+z")
        expect(editor(page, label)).to_have_value(typed)


def test_ctrl_z_after_a_choice_undoes_the_typing(page, visit):
    visit("merge_json")
    example = editor(page, "Left").input_value()
    editor(page, "Left").press("Space")
    press(page, "Run")
    press(page, "Take left")
    editor(page, "Left").press("Control+z")
    expect(editor(page, "Left")).to_have_value(example)


@EDITORS
def test_the_work_survives_reload_and_back_in_this_tab_only(name, label, page, visit, server):
    visit(name)
    editor(page, label).fill("mine")
    page.reload()
    expect(editor(page, label)).to_have_value("mine")

    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    expect(editor(other_tab, label)).to_have_value(re.compile("^{"))
    assert page.context.storage_state(indexed_db=True) == {"cookies": [], "origins": []}

    go_back(page, server)
    expect(editor(page, label)).to_have_value("mine")


def test_work_that_cannot_be_kept_says_so(page, visit):
    visit("compare_vector_clocks")
    fill_arguments(page, "older")
    page.keyboard.press("Tab")
    page.evaluate("sessionStorage.filler = 'x'.repeat(5 * 2 ** 20 - 1000)")
    fill_arguments(page, "x" * 2000)
    expect(page.get_by_text("The browser cannot keep this work")).to_be_visible()
    page.reload()
    expect(arguments_editor(page)).to_have_value(TOOL["compare_vector_clocks"].example)


def test_the_key_is_sent_but_not_kept(page, visit, server_with):
    visit("merge_json", server_with("key"))
    field = page.get_by_label("Your key")
    for key, problem in (("", "is needed"), ("secret…", "has a character")):
        field.fill(key)
        button(page, "Run").click()
        expect(verdict(page)).to_contain_text(f"Your key {problem}")

    field.fill(" secret123 ")
    assert press(page, "Run").headers["authorization"] == "Bearer secret123"
    stored = page.evaluate("JSON.stringify([sessionStorage, localStorage, document.cookie])")
    assert "secret123" not in page.content() + page.url + stored
    page.evaluate("window.isTheSamePage = true")
    go_back(page, server_with("key"))
    assert page.evaluate("[window.isTheSamePage, credential.value]") == [True, ""]


@pytest.mark.usefixtures("each_width")
def test_neither_undo_nor_redo_brings_the_key_back(page, visit, server_with):
    visit("merge_json", server_with("key"))
    page.get_by_label("Your key").press_sequentially("secret123")
    page.evaluate("window.isTheSamePage = true")
    go_back(page, server_with("key"))
    page.wait_for_function("() => window.isTheSamePage")
    page.evaluate("credential.focus()")
    for keys in ["Control+z", "Control+Shift+z"] * 2:
        page.keyboard.press(keys)
        assert page.evaluate("credential.value") == ""
