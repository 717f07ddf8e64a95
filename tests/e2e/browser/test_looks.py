"""Sizes, colours and what is in view."""

import re

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.actions import editor, press, run, verdict
from tests.support.handlers import TOOL


def test_every_page_fits_a_phone(page, visit, server):
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(server.url)
    widths = {page.evaluate("document.documentElement.scrollWidth")}
    for name in TOOL:
        visit(name)
        press(page, "Run")
        widths.add(page.evaluate("document.documentElement.scrollWidth"))
    assert widths == {320}


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_colours_follow_the_system(scheme, page, visit):
    page.emulate_media(color_scheme=scheme)
    visit("merge_json")
    colours = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert {int(part) > 127 for part in re.findall(r"\d+", colours)} == {scheme == "light"}


@pytest.mark.parametrize(("name", "label"), [("merge_json", "Base"), ("diff_json", "Source")])
def test_ctrl_enter_brings_the_verdict_into_view(name, label, page, visit):
    page.set_viewport_size({"width": 390, "height": 500})
    visit(name)
    editor(page, label).press("Control+Enter")
    expect(page.locator("#verdict-bar")).to_have_class(re.compile("good|warn"))
    expect(verdict(page)).to_be_in_viewport(ratio=1)


LONG = "peer-dependencies-of-the-workspace" * 4


@pytest.mark.usefixtures("each_width")
@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("resolve_json_pointers", {"document": {LONG: LONG}, "pointers": [f"/{LONG}", "/a"]}),
        ("compare_vector_clocks", {"left": {LONG: 10**60}, "right": {"b": 1}}),
        ("diff_json", {"source": {LONG: LONG}, "target": {LONG: [LONG]}}),
        ("reconcile_versions", {"versions": [{"id": LONG, "clock": {LONG: 1}}]}),
    ],
)
def test_no_table_runs_off_the_screen(name, arguments, page, visit):
    visit(name)
    run(page, arguments)
    ends = page.locator("td").evaluate_all(
        "cells => cells.map(cell => cell.getBoundingClientRect().left + cell.scrollWidth)"
    )
    assert 0 < max(ends) <= page.viewport_size["width"]


@pytest.mark.usefixtures("each_width")
@pytest.mark.parametrize("unknown", [1, 9])
def test_an_error_is_given_whole_and_once_and_does_not_cover_the_page(unknown, page, visit):
    arguments = {"base": 0, "left": 0, "right": 0, **{f"{LONG}{n}": 0 for n in range(unknown)}}
    visit("merge_json")
    problems = run(page, arguments).response().json()["error"]["details"]
    shown = page.locator("#outcome").inner_text()
    assert [shown.count(problem["path"]) for problem in problems] == [1] * unknown
    assert [shown.count(problem["message"]) for problem in problems] == [1] * unknown
    assert page.locator("#verdict-bar").bounding_box()["height"] < 720 / 4
