"""How each tool's result is shown."""

import json
import sys
from typing import get_args

import pytest
from playwright.sync_api import expect

from agent_tools.tools.shared.call import WarningCode
from tests.e2e.browser.actions import (
    compact,
    copy,
    merge,
    press,
    rows,
    run,
    text_of,
    verdict,
)
from tests.support.handlers import TOOL
from tests.support.server import serving

MARKUP = "<img src=x onerror=alert(1)>"


def test_pointers_are_found_or_not(page, visit):
    visit("resolve_json_pointers")
    run(page, '{"document": [null], "pointers": ["", "/0", "/1"]}')
    assert [row[:2] for row in rows(page)] == [
        ['""', "found"],
        ["/0", "found"],
        ["/1", "not found"],
    ]
    assert rows(page)[1][2] == "null"
    assert "1 element" in rows(page)[2][2]


def test_a_long_result_is_cut_only_in_the_view(page, visit):
    visit("resolve_json_pointers")
    run(page, {"document": 0, "pointers": [""] * 249 + ["/a"]})
    expect(page.locator("tbody tr")).to_have_count(200)
    expect(page.locator("#view")).to_contain_text("And 50 more in the raw JSON.")
    assert len(json.loads(text_of(page, "#raw"))["results"]) == 250
    expect(page.locator("tbody tr").first).to_contain_text("not found")


def test_clocks_are_a_table_with_the_witnesses_marked(page, visit):
    visit("compare_vector_clocks")
    big = 2**53
    run(page, {"left": {"9": big + 1, "10": 1}, "right": {"9": big, "10": 1, "__proto__": 2}})
    assert rows(page) == [
        ["10", "1", "1", "1"],
        ["9", f"{big + 1} ahead", f"{big}", f"{big + 1}"],
        ["__proto__", "absent", "2 ahead", "2"],
    ]
    expect(verdict(page)).to_contain_text("Concurrent")
    expect(page.locator("#warnings")).to_contain_text("2^53")


def test_witnesses_come_first_when_rows_are_cut(page, visit):
    same = {f"actor{n}": 1 for n in range(300)}
    visit("compare_vector_clocks")
    run(page, {"left": {**same, "y": 1}, "right": {**same, "z": 1}})
    assert page.locator("td:first-child").all_text_contents()[:3] == ["y", "z", "actor0"]


@pytest.mark.parametrize("options", ["", ', "json_text": true'])
def test_the_patch_is_copied_alone(options, page, visit):
    visit("diff_json")
    source, target = ('"1"', '"19.90"') if options else ("1", "19.90")
    run(page, f'{{"source": {source}, "target": {target}{options}}}')
    assert compact(copy(page, "patch")) == '[{"op":"replace","path":"","value":19.90}]'


def test_reconcile_says_which_documents_a_merge_needs(page, visit):
    clocks = {"old": {}, "fork": {"a": 1}, "a": {"a": 2}, "b": {"a": 1, "b": 1}}
    visit("reconcile_versions")
    run(page, {"versions": [{"id": name, "clock": clock} for name, clock in clocks.items()]})
    assert [name for name, standing in rows(page) if "needed" in standing] == ["a", "b", "fork"]


def test_reconcile_shows_its_clocks(page, visit):
    arguments = json.loads(TOOL["reconcile_versions"].example)
    visit("reconcile_versions")
    run(page, arguments)
    assert json.loads(copy(page, "clock")) == {"coder": 1, "planner": 1, "tester": 1}
    assert json.loads(copy(page, "next_clock")) == {"coder": 1, "planner": 2, "tester": 1}

    run(page, {"versions": arguments["versions"][1:]})
    expect(verdict(page)).to_contain_text("An earlier version is missing.")
    assert json.loads(copy(page, "clock")) == {"planner": 1}


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        (
            "resolve_json_pointers",
            {"document": {"scripts": 1}, "pointers": ["/script"]},
            'mean "scripts"',
        ),
        ("resolve_json_pointers", {"document": {"a/b": 1}, "pointers": ["/a/b"]}, 'mean "a~1b"'),
        (
            "apply_json_patch",
            {"document": [0, 1], "patch": [{"op": "test", "path": "", "value": [0, 2]}]},
            "first differ at /1",
        ),
    ],
)
def test_a_tools_advice_reaches_the_page(name, arguments, expected, page, visit):
    visit(name)
    run(page, arguments)
    expect(page.locator("#outcome")).to_contain_text(expected, use_inner_text=True)


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("diff_json", {"source": 1, "target": 1.0}, "The documents are equal."),
        ("diff_json", {"source": "1", "target": "2", "json_text": True}, "by 1 operation."),
        ("apply_json_patch", {"document": {}, "patch": [{"op": "remove", "path": "/a"}]}, "Not ap"),
        ("reconcile_versions", {"versions": [{"id": "a", "clock": {}}]}, "1 head."),
        ("merge_json", '{"base": 1,}', "Some of the text is not valid JSON."),
    ],
)
def test_the_verdict_sums_up_the_reply(name, arguments, expected, page, visit):
    visit(name)
    run(page, arguments)
    expect(verdict(page)).to_contain_text(expected)


@pytest.mark.parametrize(
    ("name", "arguments", "where"),
    [
        ("merge_json", {"base": 0, "left": MARKUP, "right": 1}, ".sides"),
        ("merge_json", {"base": {}, "left": {MARKUP: 1}, "right": {MARKUP: 2}}, ".conflict h3"),
        ("merge_json", {MARKUP: 0}, "tbody"),
        ("resolve_json_pointers", {"document": {MARKUP: 0}, "pointers": ["/x"]}, "tbody"),
        ("compare_vector_clocks", {"left": {MARKUP: 1}, "right": {}}, "tbody"),
        ("diff_json", {"source": {}, "target": {MARKUP: MARKUP}}, "tbody"),
        ("apply_json_patch", {"document": MARKUP, "patch": []}, "#view"),
        ("reconcile_versions", {"versions": [{"id": MARKUP, "clock": {}}]}, "tbody"),
    ],
)
def test_markup_stays_text(name, arguments, where, page, visit):
    visit(name)
    run(page, arguments)
    assert MARKUP in text_of(page, where)
    assert MARKUP in text_of(page, "#raw")
    expect(page.locator("main img")).to_have_count(0)


SERVER_WITH_A_NEW_TOOL = """
from dataclasses import replace
from agent_tools.tools import catalog, diff_json
catalog.TOOLS += (replace(diff_json.TOOL, name="newcomer", site="new", title="Newcomer"),)
from agent_tools.cli.main import main
main()
"""


def test_a_new_tool_gets_a_page_with_raw_json(page, tmp_path):
    command = tmp_path / "serve"
    command.write_text(f"#!{sys.executable}{SERVER_WITH_A_NEW_TOOL}")
    command.chmod(0o700)
    with serving(command) as extended:
        page.goto(extended.url)
        page.get_by_role("link", name="Newcomer").click()
        page.wait_for_url("**/sites/new")
        press(page, "Run")
    expect(verdict(page)).to_have_text("Done.")
    assert json.loads(text_of(page, "#plain"))["equal"] is False


@pytest.mark.usefixtures("each_width")
def test_a_warning_stands_beside_the_result_and_in_the_verdict(page, visit):
    visit("merge_json")
    merge(page, '{\n"a": 1\n}', '{\n// left\n"a": 1\n}', '{\n// right\n"a": 1\n}')
    expect(verdict(page)).to_have_text("Merged. Read the warning below.")
    expect(page.locator("#warnings")).to_contain_text("Check the comments in the result.")
    expect(page.locator("#warnings")).to_be_in_viewport()
    expect(page.locator("#merged")).to_contain_text("// left // right")


def test_the_page_has_words_for_every_warning(page, visit):
    visit("merge_json")
    words = json.loads(page.locator("#example").get_attribute("data-words"))
    codes = set(get_args(WarningCode)) - {"outlined"}  # Only a file tool gives that one.
    assert {*words["warnings"], *words["wholeWarnings"]} == codes
