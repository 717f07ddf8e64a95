"""The diff, patch and pointer pages, on a person's own files."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.actions import (
    button,
    choose_file,
    copy,
    download,
    drop_file,
    editor,
    press,
    rows,
    text_of,
    verdict,
)

pytestmark = pytest.mark.usefixtures("each_width")

BEFORE = '\ufeff// Ours\r\n{\r\n\t"port": 80, // open\r\n\t"price": 19.90,\r\n}\r\n'
AFTER = BEFORE.replace("80", "443")


def test_a_diff_of_two_files_goes_to_the_patch_page_and_keeps_the_layout(page, visit):
    visit("apply_json_patch")
    editor(page, "Patch").fill("earlier")
    visit("diff_json")
    expect(page.locator(".lead")).to_contain_text("Comments, layout and the order")
    choose_file(page, "Source", "app.jsonc", BEFORE.encode())
    choose_file(page, "Target", "new.json", b'{"price": 19.9, "port": 443}')
    press(page, "Run")
    assert rows(page) == [["replace", "/port", "80", "443"]]
    assert json.loads(copy(page, "patch")) == [{"op": "replace", "path": "/port", "value": 443}]

    button(page, "Send to the patch page").click()
    page.wait_for_url("**/agent-json-patch")
    expect(button(page, "Run")).to_be_enabled()
    page.keyboard.press("Control+Enter")
    assert download(page) == ("app.jsonc", AFTER.encode())
    expect(page.locator("#aside code")).to_have_text(["earlier"])


def test_a_diff_can_go_by_id_or_ignore_the_order(page, visit):
    visit("diff_json")
    editor(page, "Source").fill('[{"id": 1, "n": 0}, {"id": 2, "n": 0}]')
    editor(page, "Target").fill('[{"id": 1, "n": 0}, {"id": 2, "n": 5}]')
    page.get_by_label("Match records by their id").check()
    press(page, "Run")
    assert rows(page) == [["replace", "/id=2/n", "0", "5"]]

    editor(page, "Target").fill('[{"id": 2, "n": 0}, {"id": 1, "n": 0}]')
    press(page, "Run")
    expect(page.locator("tbody tr")).to_contain_text([re.compile("move/id=. to /")])
    page.get_by_label("Ignore the order of elements").check()
    expect(verdict(page)).to_contain_text("The documents are equal, apart from")
    page.get_by_label("Ignore the order of elements").uncheck()
    expect(verdict(page)).to_have_text("The documents differ by 1 operation.")


def test_json_lines_are_patched_from_dropped_files(page, visit):
    patch = '[{"op": "add", "path": "/1/a/b", "value": 1}]'
    visit("apply_json_patch")
    for label, file in {"Document": ["log.jsonl", "{ }\n{}\n"], "Patch": ["p.json", patch]}.items():
        drop_file(page, label, *file)
    press(page, "Run")
    expect(verdict(page)).to_contain_text("Not applied")
    expect(page.locator(".message")).to_contain_text("“Create missing parents”")
    page.get_by_label("Create missing parents").check()
    first, second = text_of(page, "#patched").splitlines()
    assert (first, json.loads(second)) == ("{ }", {"a": {"b": 1}})
    assert download(page)[0] == "log.jsonl"


def test_pointers_are_typed_one_on_each_line(page, visit):
    visit("resolve_json_pointers")
    choose_file(page, "Document", "a.json", b'{"a\\"b": 19.90, // why\n"c\\nd": 2}')
    editor(page, "Pointers").clear()
    editor(page, "Pointers").press_sequentially('/a"b\n\n"/c\\nd"\n""\nc\n')
    press(page, "Run")
    assert [row[1] for row in rows(page)] == ["found"] * 3 + ["not found"]
    assert [row[2] for row in rows(page)[:2]] == ["19.90", "2"]
    page.reload()
    expect(editor(page, "Pointers")).to_have_value('/a"b\n"/c\\nd"\n""\n"c"')


def test_a_file_of_pointers_may_come_from_windows(page, visit):
    visit("resolve_json_pointers")
    choose_file(page, "Pointers", "wanted.txt", "/jobs\r\n/jobs/0\r\n".encode("utf-8-sig"))
    press(page, "Run")
    expect(verdict(page)).to_have_text("Found 2 of 2 pointers.")
    expect(page.locator("#pointers-name")).to_have_text("wanted.txt")


def test_a_mistake_in_the_patch_leads_to_its_editor(page, visit):
    visit("apply_json_patch")
    editor(page, "Patch").fill("[\n?]")
    press(page, "Run")
    button(page, "Go to line 2, column 1 of Patch").click()
    expect(editor(page, "Patch")).to_be_focused()


def test_a_patch_may_have_comments_and_a_trailing_comma(page, visit):
    visit("apply_json_patch")
    editor(page, "Document").fill("{}")
    editor(page, "Patch").fill('[ // why\n{"op": "add", "path": "/a", "value": "//,]"}, /* so */ ]')
    press(page, "Run")
    assert json.loads(text_of(page, "#patched")) == {"a": "//,]"}


def test_a_failed_patch_shows_its_operation(page, visit):
    operations = [{"op": "add", "path": "/a", "value": 1}, {"op": "remove", "path": "/b"}]
    visit("apply_json_patch")
    editor(page, "Patch").fill(f"// [two]\n{json.dumps(operations)}")
    press(page, "Run")
    expect(verdict(page)).to_have_text("Not applied. Operation 2 of 2 failed.")
    assert json.loads(text_of(page, "#operation")) == operations[1]


def test_a_diff_can_ignore_paths(page, visit):
    visit("diff_json")
    editor(page, "Source").fill('[{"n": 1, "at": 1}]')
    editor(page, "Target").fill('[{"n": 2, "at": 2}]')
    page.get_by_label("Paths to ignore").fill("/*/at")
    press(page, "Run")
    assert rows(page) == [["replace", "/0/n", "1", "2"]]
