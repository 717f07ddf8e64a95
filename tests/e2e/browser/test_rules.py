"""Presets and rules, reached without writing JSON."""

import json
from typing import get_args

import pytest
from playwright.sync_api import expect

from agent_tools.core.merge.rule import Kind
from agent_tools.core.presets import Preset
from tests.e2e.browser.actions import (
    accented,
    add_rule,
    button,
    choose_file,
    choose_files,
    decisions,
    editor,
    merge,
    merged,
    press,
    rows,
    run,
    settled,
    text_of,
    verdict,
)

COUNTER, MAX = "Add both changes", "Take the greater or later"
UNORDERED = "Merge element by element, in any order"
TIMES = "2026-01-01T00:00:00Z", "2026-01-02T12:00:00+02:00", "2026-01-02T09:00:00-05:00"


@pytest.mark.parametrize(
    ("name", "preset"),
    [
        ("tasks.json", "generic"),
        ("Run.IPYNB", "notebook"),
        ("package.json", "npm"),
        ("package_BASE_71.json", "npm"),
        ("events.jsonl", "log"),
        ("package-lock.json", "generic"),
    ],
)
def test_a_files_name_suggests_the_preset(name, preset, page, visit):
    visit("merge_json")
    choose_file(page, "Base", "wrong.ipynb", b"{}")
    choose_file(page, "Base", name, b"{}")
    choose_file(page, "Left", "left.json", b"{}")
    expect(page.get_by_label("Preset")).to_have_value(preset)
    assert press(page, "Run").post_data_json["preset"] == preset


@pytest.mark.usefixtures("each_width")
def test_pasted_documents_start_on_generic_and_a_chosen_preset_stays(page, visit):
    lists = ["a", "b"], ["z", "a", "b"], ["a", "b", "c"]
    visit("merge_json")
    merge(page, *lists)
    expect(page.get_by_label("Preset")).to_have_value("generic")
    assert merged(page) == ["z", "a", "b", "c"]
    page.get_by_label("Preset").select_option(label="none")
    expect(verdict(page)).to_have_text("1 conflict to settle.")
    choose_files(page, "lists.json", *lists)
    assert "preset" not in press(page, "Run").post_data_json


def test_a_chosen_preset_lasts_until_another_kind_of_file_is_opened(page, visit):
    preset = page.get_by_label("Preset")
    visit("merge_json")
    preset.select_option("package")
    choose_files(page, "package.json", {}, {}, {})
    expect(preset).to_have_value("package")
    choose_file(page, "Base", "run.ipynb", b"{}")
    expect(preset).to_have_value("notebook")
    preset.select_option("generic")
    choose_file(page, "Left", "run.ipynb", b"{}")
    expect(preset).to_have_value("generic")


def test_the_reconcile_page_chooses_a_preset(page, visit):
    versions = [{"id": "p", "document": ["z", "a"]}, {"id": "q", "document": ["a", "c"]}]
    visit("reconcile_versions")
    run(page, {"base": ["a"], "versions": versions})
    page.get_by_label("Preset").select_option("generic")
    assert merged(page) == ["z", "a", "c"]


def test_every_rule_and_preset_is_on_offer(page, visit):
    visit("merge_json")
    values = "options => options.map(option => option.value)"
    assert set(page.locator("[name=kind] option").evaluate_all(values)) == set(get_args(Kind))
    assert set(page.locator("#preset option").evaluate_all(values)) == {"", *get_args(Preset)}


@pytest.mark.parametrize(
    ("values", "clicked", "expected"),
    [
        ((5, 6, 7), COUNTER, 8),
        ((5, 9, 7), MAX, 9),
        (TIMES, MAX, TIMES[2]),
        ((["b", "a"], ["b", "a", "x"], ["b", "a", "y"]), UNORDERED, ["b", "a", "x", "y"]),
    ],
)
def test_a_card_has_the_tools_offers_with_what_they_assume(values, clicked, expected, page, visit):
    visit("merge_json")
    merge(page, *([{"id": 0, "a/b": 0}, {"id": 1, "a/b": value}] for value in values))
    (conflict,) = json.loads(text_of(page, "#raw"))["conflicts"]
    assumptions = [offer["assumes"] for offer in conflict["offers"]]
    expect(page.locator(".offer:has(.accented)")).to_contain_text(assumptions)
    press(page, clicked)
    assert merged(page)[1]["a/b"] == expected


def test_an_offer_for_one_record_holds_for_all(page, visit):
    visit("merge_json")
    documents = [(5, 5), (6, 6), (7, 6)]
    merge(page, *({"t": [{"id": i, "votes": n} for i, n in enumerate(v)]} for v in documents))
    press(page, COUNTER)
    assert [task["votes"] for task in merged(page)["t"]] == [8, 7]


def test_lines_of_code_are_not_offered_as_a_set(page, visit):
    def notebook(line):
        cell = {"id": "a", "cell_type": "markdown", "metadata": {}, "source": ["x = 1\n", line]}
        return {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}

    visit("merge_json")
    choose_files(page, "run.ipynb", *map(notebook, ["f(x)", "g(x)", "h(x)"]))
    press(page, "Run")
    expect(verdict(page)).to_have_text("1 conflict to settle.")
    assert accented(page) == []


def test_what_a_rule_settled_is_listed(page, visit):
    versions = "^1.0.0", "^1.2.0", "^1.1.0"
    visit("merge_json")
    packages = ({"name": v, "dependencies": {"react": v}} for v in versions)
    choose_files(page, "package.json", *packages)
    press(page, "Run")
    press(page, "Take left")
    assert rows(page) == [["/dependencies/react", '"^1.2.0"']]


@pytest.mark.usefixtures("each_width")
def test_the_remedy_for_a_number_raised_alike_stands_beside_the_result(page, visit):
    visit("merge_json")
    merge(page, {"runs": 5}, {"runs": 6}, {"runs": 6})
    expect(button(page, "Count both changes…")).to_be_in_viewport()
    button(page, "Count both changes…").click()
    page.keyboard.type("/runs\n")
    expect(verdict(page)).to_have_text("Clean merge, with 1 rule of yours.")
    assert merged(page) == {"runs": 7}


@pytest.mark.usefixtures("each_width")
def test_a_rule_is_added_by_its_path_where_nothing_conflicts(page, visit):
    edit = {"runs": 6, "log": ["ran"]}
    visit("merge_json")
    merge(page, {"runs": 5, "log": []}, edit, edit)
    assert merged(page) == edit
    add_rule(page, "/runs", "counter")
    add_rule(page, "/log", "append")
    assert merged(page) == {"runs": 7, "log": ["ran", "ran"]}
    expect(verdict(page)).to_have_text("Clean merge, with 2 rules of yours.")
    add_rule(page, "/run", "counter")
    expect(page.locator("#warnings")).to_contain_text("/run")


def test_a_keyed_rule_takes_its_member_and_a_bad_path_adds_nothing(page, visit):
    a, b, c = ({"sku": sku} for sku in "abc")
    visit("merge_json")
    merge(page, [a, b, c], [b, a, c], [a, c, b])
    page.get_by_text("Add a rule").click()
    page.locator("[name=kind]").select_option("keyed")
    page.get_by_role("textbox", name="Member").fill("sku")
    page.get_by_label("In any order").check()
    for path in ("no slash", ""):
        page.get_by_label("Path").fill(path)
        page.keyboard.press("Enter")
    settled(page)
    assert decisions(page) == ['Merge by "sku", in any order at the root']
    assert merged(page) == [b, a, c]


@pytest.mark.usefixtures("each_width")
def test_a_rule_does_not_act_on_the_next_document_until_asked(page, visit):
    visit("merge_json")
    merge(page, {"n": 5}, {"n": 6}, {"n": 7})
    press(page, COUNTER)
    editor(page, "Base").fill('{ "n": 5 } // only the layout')
    editor(page, "Right").fill('{"n": 8}')
    press(page, "Run")
    assert json.loads(text_of(page, "#merged").partition("//")[0]) == {"n": 9}

    merge(page, {"n": 80}, {"n": 443}, {"n": 8080})
    expect(verdict(page)).to_have_text("1 conflict to settle.")
    expect(page.locator("#waiting")).to_contain_text(f"other documents: {COUNTER} at /n")
    press(page, "Use it here")
    assert merged(page) == {"n": 8443}
    expect(button(page, "Use it here")).to_have_count(0)


def test_a_rule_does_not_act_on_another_history_with_the_same_start(page, visit):
    def reconcile(ancestor, *heads):
        clocks = {}, {"p": 1}, {"p": 2}, {"p": 1, "q": 1}
        history = zip("abcd", clocks, [0, ancestor, *heads], strict=True)
        run(page, {"versions": [{"id": i, "clock": c, "document": d} for i, c, d in history]})

    visit("reconcile_versions")
    reconcile(5, 6, 7)
    press(page, COUNTER)
    assert merged(page) == 8
    reconcile(80, 443, 8080)
    expect(verdict(page)).to_have_text("1 conflict to settle.")
    expect(page.locator("#waiting")).to_contain_text("Not used")
