"""Edits that are each valid, and together break the document."""

import re

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.actions import (
    accented,
    editor,
    merge,
    merged,
    offers,
    press,
    reconcile,
    verdict,
)

pytestmark = pytest.mark.usefixtures("each_width")

SIDES = ["Take base", "Take left", "Take right"]


def services(**ports):
    return {"services": [{"name": name, "port": port} for name, port in ports.items()]}


PORTS = (
    services(web=80, api=81, db=83),
    services(web=80, api=82, db=83),
    services(web=80, api=81, db=83, cache=82),
)
GRAPHS = (
    {"nodes": [{"id": "db"}], "edges": []},
    {"nodes": [], "edges": []},
    {"nodes": [{"id": "db"}], "edges": [{"to": "db"}]},
)


def test_a_failed_check_shows_what_broke_and_each_edit_by_its_record(page, visit):
    visit("merge_json")
    merge(page, *PORTS)
    expect(page.locator("#cards h3")).to_contain_text("Together, the edits repeat a value")
    expect(page.locator(".hint")).to_contain_text("82")
    expect(page.locator(".side .place")).to_contain_text(['"api"', '"cache"'])
    assert offers(page) == [*SIDES, "Keep everything"]
    assert accented(page) == []


@pytest.mark.parametrize("documents", [PORTS, GRAPHS], ids=["unique", "reference"])
def test_each_side_gives_a_whole_document(documents, page, visit):
    visit("merge_json")
    merge(page, *documents)
    for side, document in zip(SIDES, documents, strict=True):
        press(page, side)
        expect(verdict(page)).to_have_text("Clean merge, with 1 conflict settled.")
        assert merged(page) == document
        page.get_by_role("button", name="Undo").click()
        expect(verdict(page)).to_have_text("1 conflict to settle.")


def test_a_deleted_record_is_not_given_its_neighbours_name(page, visit):
    visit("merge_json")
    merge(page, *({**graph, "nodes": [*graph["nodes"], {"id": "web"}]} for graph in GRAPHS))
    expect(page.locator(".side .place")).to_have_text(['nodes → "db"', 'nodes → "db"', "/edges/0"])


def test_a_value_keeps_every_edit_and_mends_the_result(page, visit):
    visit("merge_json")
    merge(page, *PORTS)
    page.get_by_text("Type a value").click()
    editor(page, "Your value").fill("84")
    press(page, "Use this value")
    expect(verdict(page)).to_have_text("Clean merge, with 1 conflict settled.")
    assert merged(page) == services(web=80, api=82, db=83, cache=84)


def test_keeping_everything_says_that_the_result_is_broken(page, visit):
    visit("merge_json")
    merge(page, *PORTS)
    press(page, "Keep everything")
    assert merged(page) == services(web=80, api=82, db=83, cache=82)
    expect(verdict(page)).to_have_text(re.compile(r"^Merged.* The result is broken\.$"))
    expect(page.locator("#warnings")).to_contain_text("82")


def test_with_no_preset_a_broken_result_is_not_called_clean(page, visit):
    visit("merge_json")
    merge(page, *GRAPHS, preset="none")
    expect(verdict(page)).to_have_text("Merged. The result is broken.")


def test_a_stale_count_offers_to_add_both_changes(page, visit):
    def manifest(*ids):
        return {"count": len(ids), "items": [{"id": name} for name in ids]}

    visit("merge_json")
    merge(page, manifest("m"), manifest("a", "m"), manifest("m", "z"))
    assert accented(page) == ["Add both changes"]
    press(page, "Add both changes")
    assert merged(page) == manifest("a", "m", "z")


def test_two_records_with_one_id_are_not_advised_and_not_called_clean(page, visit):
    old = [{"id": 1, "title": "plan"}, {"id": 2, "title": "code"}]
    visit("merge_json")
    merge(page, old, *([*old, {"id": 3, "title": title}] for title in ("test", "ship")))
    assert accented(page) == []
    assert offers(page)[:3] == SIDES


def test_a_reconcile_shows_a_failed_check_too(page, visit):
    visit("reconcile_versions")
    reconcile(page, *PORTS)
    expect(page.locator(".side .place")).to_contain_text(['"api"', '"cache"'])
    press(page, 'Take "B"')
    assert merged(page) == PORTS[2]
