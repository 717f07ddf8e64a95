"""What a conflict shows and offers."""

from functools import cache
from random import Random

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.actions import (
    add_rule,
    decisions,
    merge,
    merged,
    offers,
    press,
    run,
    sides,
    verdict,
)


def tasks(*statuses):
    return {"tasks": [{"id": n, "status": status} for n, status in enumerate(statuses)]}


def marks(page):
    return [side.locator("mark").all_text_contents() for side in page.locator(".side").all()]


@pytest.mark.parametrize(
    ("documents", "expected"),
    [
        (([1, 2, 3], [1, 5, 3], [1, 6, 3]), [["2"], ["5"], ["6"]]),
        (('"a red cat"', '"a big cat"', '"a tan cat"'), [["red"], ["big"], ["tan"]]),
        (('"a"', '"a b"', '"a  b"'), [[], [], [" "]]),
        (({"k": {"a": 1, "b": 2}}, {"k": {"a": 1, "b": 3}}, {}), [["2"], ["3"], []]),
    ],
    ids=["elements", "words", "spaces", "against a delete"],
)
def test_what_differs_is_marked(documents, expected, page, visit):
    visit("merge_json")
    merge(page, *documents, preset="none")
    assert marks(page) == expected


def test_a_long_value_is_folded_around_its_differences(page, visit):
    base = list(range(1000))
    visit("merge_json")
    edits = [*base[:500], "left", *base[500:]], [*base[:900], "right", *base[900:]]
    merge(page, base, *edits, preset="none")
    assert marks(page) == [[], ['"left",'], ['"right",']]
    assert len(page.locator(".side pre").nth(1).inner_text().splitlines()) < 25


def test_the_unmarked_words_are_a_longest_common_subsequence(page, visit):
    random = Random(0)
    pairs = [[random.choices("abc", k=random.randrange(12)) for _ in "ab"] for _ in range(300)]
    visit("merge_json")
    kept = page.evaluate(
        """async pairs => {
          const { markedText } = await import("/assets/differences.js");
          return pairs.map(([a, b]) => {
            const pre = markedText(a.join(" "), [b.join(" ")]);
            for (const mark of pre.querySelectorAll("mark")) mark.remove();
            return pre.textContent.replaceAll(" ", "");
          });
        }""",
        pairs,
    )

    @cache
    def longest(a, b):
        if not a or not b:
            return 0
        return (
            1 + longest(a[1:], b[1:]) if a[0] == b[0] else max(longest(a[1:], b), longest(a, b[1:]))
        )

    for (a, b), common in zip(pairs, kept, strict=True):
        assert len(common) == longest("".join(a), "".join(b)) == longest(common, "".join(b))


def test_a_rule_is_offered_before_the_sides_and_can_be_undone(page, visit):
    visit("merge_json")
    merge(page, tasks("todo", "todo"), tasks("done", "todo"), tasks("todo", "doing"), preset="none")
    assert offers(page) == ['Merge by "id"', "Take base", "Take left", "Take right"]
    expect(page.locator(".conflict")).not_to_contain_text("add to rules")
    press(page, 'Merge by "id"')
    assert merged(page) == tasks("done", "doing")
    assert decisions(page) == ['Merge by "id" at /tasks']
    press(page, 'Undo: Merge by "id" at /tasks')
    expect(verdict(page)).to_have_text("1 conflict to settle.")


def test_undoing_a_rule_drops_the_choices_that_it_led_to(page, visit):
    visit("merge_json")
    merge(page, tasks("todo", "todo"), tasks("done", "done"), tasks("todo", "doing"), preset="none")
    press(page, 'Merge by "id"')
    press(page, "Take right")
    assert merged(page) == tasks("done", "doing")
    press(page, 'Undo: Merge by "id" at /tasks')
    assert decisions(page) == []
    expect(page.locator(".conflict h3")).to_have_text("At /tasks")


def test_a_stretch_offers_both(page, visit):
    visit("merge_json")
    merge(page, ["test", "ship"], ["test", "lint", "ship"], ["test", "scan", "ship"])
    press(page, "Take both")
    assert merged(page) == ["test", "lint", "scan", "ship"]


def test_a_stretch_of_two_heads_offers_both_in_the_order_shown(page, visit):
    versions = [{"id": step, "document": ["test", step, "ship"]} for step in ("scan", "lint")]
    visit("reconcile_versions")
    run(page, {"base": ["test", "ship"], "versions": versions, "preset": "generic"})
    shown = [side[0].strip('"') for side in sides(page)[1:]]
    press(page, "Take both")
    assert merged(page) == ["test", *shown, "ship"]


def test_a_key_that_looks_like_a_stretch_does_not(page, visit):
    visit("merge_json")
    merge(page, {"12:30": ["a"]}, {"12:30": ["b"]}, {"12:30": ["c"]}, preset="none")
    assert "Take both" not in offers(page)


def test_an_unknown_base_cannot_be_taken(page, visit):
    history = [
        ("start", {}, 0),
        ("p", {"p": 1}, 1),
        ("q", {"q": 1}, 2),
        ("p2", {"p": 2, "q": 1}, 1),
        ("q2", {"p": 1, "q": 2}, 2),
    ]
    visit("reconcile_versions")
    run(page, {"versions": [{"id": i, "clock": c, "document": {"y": y}} for i, c, y in history]})
    assert sides(page)[0][1].startswith("unknown")
    assert offers(page) == ['Take "p2"', 'Take "q2"']
    press(page, 'Take "q2"')
    assert merged(page) == {"y": 2}


def test_edits_of_one_base_need_no_clocks_and_take_a_rule(page, visit):
    edits = {"a": tasks("done", "todo"), "b": tasks("todo", "doing")}
    versions = [{"id": name, "document": document} for name, document in edits.items()]
    visit("reconcile_versions")
    run(page, {"base": tasks("todo", "todo"), "versions": versions})
    press(page, 'Merge by "id"')
    assert merged(page) == tasks("done", "doing")


@pytest.mark.usefixtures("each_width")
def test_each_side_shows_its_own_comments(page, visit):
    text = """{
      "before": 0, // not this
      // above
      "port": %s, // %s
      // nor this
      "steps": ["a", %s "z"]
    }"""
    visit("merge_json")
    edits = (81, "mine", '/* m */ "m",'), (82, "theirs", '"t", "u" /* u */,')
    merge(page, text % (80, "old", ""), *(text % edit for edit in edits))
    assert page.locator(".comments").all_text_contents() == [
        *(f"// above\n// {beside}" for beside in ("old", "mine", "theirs")),
        "/* u */",
    ]


def test_a_conflict_in_a_list_names_its_record(page, visit):
    visit("merge_json")
    merge(page, *({"tasks": [{"id": 4, "title": "Ship", "owner": owner}]} for owner in "abc"))
    expect(page.locator(".conflict > .place")).to_have_text('tasks → "Ship" → owner')


def test_a_hint_names_no_argument(page, visit):
    visit("merge_json")
    merge(page, {"n": [1]}, {"n": [2]}, {"n": [3]})
    add_rule(page, "/n", "keyed")
    expect(page.locator(".hint")).to_contain_text("cannot apply")
    expect(page.locator(".hint")).not_to_contain_text("resolutions")
