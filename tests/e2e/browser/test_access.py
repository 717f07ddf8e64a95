"""The pages work by keyboard alone, and axe-core finds nothing in any of their states."""

import json

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.actions import (
    add_rule,
    button,
    choose_file,
    editor,
    merge,
    merged,
    press,
    reconcile,
    run,
    settled,
    verdict,
)
from tests.e2e.browser.test_checks import PORTS
from tests.e2e.node import FOLDER
from tests.support.handlers import TOOL

pytestmark = pytest.mark.usefixtures("each_width")
each_scheme = pytest.mark.parametrize("scheme", ["light", "dark"])


def findings(page):
    page.evaluate((FOLDER / "node_modules/axe-core/axe.min.js").read_text())
    violations = page.evaluate("axe.run({resultTypes: ['violations']}).then(run => run.violations)")
    return [(found["id"], node["html"]) for found in violations for node in found["nodes"]]


@each_scheme
def test_axe_finds_nothing_on_any_page(scheme, page, visit, server, server_with):
    page.emulate_media(color_scheme=scheme)
    for path in ("/", "/mistyped"):
        page.goto(server.url + path)
        assert findings(page) == []
    for name in TOOL:
        visit(name, server_with("key"))
        page.get_by_label("Your key").fill("any")
        press(page, "Run")
        assert findings(page) == [], name


@each_scheme
def test_axe_finds_nothing_in_the_course_of_a_merge(scheme, page, visit):
    page.emulate_media(color_scheme=scheme)
    visit("merge_json")
    run(page, {"unknown": "x" * 200})
    assert findings(page) == []

    button(page, "Reset").click()
    merge(page, *({"n": side, "m": side, "long": f"word{side} " * 300} for side in range(3)))
    press(page, "Add both changes")
    press(page, "Take left")
    choose_file(page, "Base", "a.json", b'{"n": 9, "m": 9, "long": ""}')
    press(page, "Run")
    add_rule(page, "/none", "keyed")
    page.get_by_text("Type a value").first.click()
    expect(page.locator("#waiting p")).to_have_count(2)
    assert findings(page) == []
    editor(page, "Right").press("Space")
    assert findings(page) == []
    press(page, "Run")
    press(page, "Take left for the rest")
    assert findings(page) == []
    editor(page, "Left").press("Space")
    assert findings(page) == []


@each_scheme
def test_axe_finds_nothing_on_a_failed_check_or_a_history(scheme, page, visit):
    page.emulate_media(color_scheme=scheme)
    visit("reconcile_versions")
    reconcile(page, *PORTS)
    expect(page.locator("#cards h3")).to_contain_text("repeat a value")
    assert findings(page) == []
    page.get_by_label("A history with clocks").check()
    press(page, "Run")
    press(page, "Keep everything")
    assert findings(page) == []


def use(page, target, key="Enter", backwards=False):
    """Tabs to the target, and presses a key there."""
    expect(target).to_be_enabled()
    for _ in range(40):
        if target.evaluate("element => element === document.activeElement"):
            page.keyboard.press(key)
            return settled(page)
        page.keyboard.press("Shift+Tab" if backwards else "Tab")
    pytest.fail(f"Tab does not reach {target}")


def type_into(page, label, text):
    use(page, editor(page, label), "Control+a")
    page.keyboard.insert_text(text)


def test_a_merge_needs_only_the_keyboard(page, visit):
    visit("merge_json")
    with page.expect_file_chooser():
        use(page, button(page, "Open file as base"))
    for label, n in (("Base", 1), ("Left", 2), ("Right", 3)):
        type_into(page, label, f'{{"a": {n}, "b": {n}, "c": {n}, "d": {n}, "e": {min(n, 2)}}}')
    use(page, page.get_by_text("Add a rule"))
    type_into(page, "Path", "/e")
    use(page, button(page, "Add rule"))
    use(page, button(page, "Add both changes"))
    expect(page.locator(".conflict:focus h3")).to_have_text("At /b")
    use(page, button(page, "Take right"))
    expect(page.locator(".conflict:focus h3")).to_have_text("At /c")
    use(page, button(page, "Take left for the rest"), backwards=True)
    expect(verdict(page)).to_be_focused()
    assert merged(page) == {"a": 4, "b": 3, "c": 2, "d": 2, "e": 3}
    use(page, page.locator("[data-copies=merged]"))
    expect(page.locator(":focus")).to_have_text("Copied")
    with page.expect_download():
        use(page, button(page, "Download"))
    use(page, button(page, "Reset"), backwards=True)
    use(page, button(page, "Restore my work"))
    use(page, button(page, "Run"), backwards=True)
    assert merged(page)["b"] == 3


def test_a_diff_and_its_patch_need_only_the_keyboard(page, visit):
    visit("diff_json")
    type_into(page, "Source", '[{"id": 1, "n": 1}] // kept')
    type_into(page, "Target", '[{"id": 1, "n": 2}]')
    use(page, page.get_by_label("Match records by their id"), "Space")
    page.keyboard.press("Control+Enter")
    use(page, button(page, "Send to the patch page"))
    page.wait_for_url("**/agent-json-patch")
    use(page, button(page, "Run"))
    expect(page.locator("#patched")).to_have_text('[{"id": 1, "n": 2}] // kept')


def test_a_reconcile_with_a_failed_check_needs_only_the_keyboard(page, visit):
    base, first, second = map(json.dumps, PORTS)
    visit("reconcile_versions")
    type_into(page, "Base", base)
    type_into(page, "Version 1", first)
    use(page, button(page, "Remove version 2"))
    expect(button(page, "Add a version")).to_be_focused()
    page.keyboard.press("Enter")
    page.keyboard.insert_text(second)
    page.keyboard.press("Control+Enter")
    expect(verdict(page)).to_have_text("1 conflict to settle.")
    use(page, page.get_by_text("Type a value"))
    type_into(page, "Your value", "84")
    page.keyboard.press("Control+Enter")
    assert [service["port"] for service in merged(page)["services"]] == [80, 82, 83, 84]
