"""A call that gives no result says why."""

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.actions import (
    arguments_editor,
    button,
    choose_file,
    compact,
    editor,
    press,
    run,
    selection,
    text_of,
    verdict,
)
from tests.support.server import serving


@pytest.mark.parametrize(
    ("auth", "status", "body", "expected"),
    [
        ("key", 403, '{"message":"Forbidden"}', "Your key is not one of this deployment's."),
        ("key", 401, '{"message":"Unauthorized"}', "Your key did not arrive."),
        ("jwt", 401, '{"message":"Unauthorized"}', "It may have expired"),
        ("jwt", 403, '{"message":"Forbidden"}', "lacks a scope"),
        ("key", 429, '{"message":"Too Many Requests"}', "rate limit. Wait a moment"),
        ("key", 502, "<h1>Bad gateway</h1>", "The tool did not answer."),
        ("key", 200, "<h1>Sign in to this network</h1>", "not one that a tool gives"),
        ("key", 200, '{"status":"ok"}', "not one that a tool gives"),
        ("key", 200, '{"conflicts":[1]}', "not one that a tool gives"),
    ],
)
def test_a_gateways_refusal_is_explained(auth, status, body, expected, page, visit, server_with):
    visit("merge_json", server_with(auth))
    page.locator("#credential").fill("wrong")
    page.route("**/call", lambda route: route.fulfill(status=status, body=body))
    press(page, "Run")
    expect(verdict(page)).to_contain_text(expected)
    assert compact(text_of(page, "#raw")) == compact(body)


def test_an_unreachable_server_leaves_no_old_result(page, visit):
    with serving() as brief:
        visit("diff_json", brief)
        press(page, "Run")
    press(page, "Run")
    expect(verdict(page)).to_contain_text("The server could not be reached.")
    expect(page.locator("#view")).to_be_empty()


def test_a_call_that_never_answers_is_given_up(page, visit):
    page.clock.install()
    visit("merge_json")
    page.route("**/call", lambda route: None)
    button(page, "Run").click()
    page.clock.fast_forward(30_000)
    expect(verdict(page)).to_have_text("Running…")
    page.clock.fast_forward(5_000)
    expect(verdict(page)).to_contain_text("gave no answer in 35 seconds")


@pytest.mark.usefixtures("each_width")
def test_a_script_that_fails_to_load_is_named_as_the_cause(page, visit):
    notice = page.get_by_text("scripts, which have not loaded")
    page.route("**/try-it.js", lambda route: route.abort(), times=1)
    visit("merge_json")
    expect(notice).to_be_visible()
    expect(button(page, "Run")).to_be_disabled()
    page.reload()
    expect(notice).to_have_count(0)


def test_an_unknown_path_leads_home(page, server):
    assert page.goto(f"{server.url}/sites/mistyped").status == 404
    page.get_by_role("link", name="See all the tools").click()
    page.wait_for_url(f"{server.url}/")


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("diff_json", '{\n "source": "😀", "target": ', "?}"),
        ("merge_json", '\ufeff{"base": ', "?}"),
    ],
)
def test_a_syntax_error_leads_to_its_place(name, before, after, page, visit):
    visit(name)
    run(page, before + after)
    page.get_by_role("button", name="Go to line").click()
    assert selection(arguments_editor(page)) == [before, "?"]


def test_a_syntax_error_far_down_a_file_is_scrolled_to(page, visit):
    before = "// A list\n[\n" + "  1,\n" * 500 + "  /* 😀 */ "
    visit("merge_json")
    choose_file(page, "Right", "a.json", (before + "?" + "\n" * 500).replace("\n", "\r\n").encode())
    press(page, "Run")
    button(page, "Go to line 503, column 11 of Right").click()
    right = editor(page, "Right")
    assert selection(right) == [before, "?"]
    assert 0.45 < right.evaluate("area => area.scrollTop / area.scrollHeight") < 0.51
