"""The allowance of work, where there is no service to protect."""

import json

import pytest

import agent_tools
from agent_tools.core.limits import Limits
from tests.support.hunks import hunks

SCANT = Limits(steps=0)
"""Only what the size of the inputs earns."""


@pytest.fixture(autouse=True)
def _scant_limits(monkeypatch):
    for module in ("files.merging", "cli.commands.merge", "python"):
        monkeypatch.setattr(f"agent_tools.{module}.NO_LIMITS", SCANT)


def ordinary_edits(size):
    base = [{"title": f"Task number {n}", "done": False} for n in range(size)]
    return base, [{**base[0], "done": True}, *base[1:]], [*base, {"title": "More"}]


def edits_among_repeats(size):
    base = [number * number % 11 % 3 for number in range(size)]
    return base, *([n for at, n in enumerate(base) if at % step] for step in (7, 9))


@pytest.mark.parametrize("size", [100, 2_000])
def test_it_grows_with_the_inputs(size, cli, drive):
    base, left, right = ordinary_edits(size)
    expected = [*left, right[-1]]
    assert agent_tools.merge_json(base, left, right, preset="generic")["merged"] == expected
    assert json.loads(drive(base, left, right)[1]) == expected
    assert (
        json.loads(cli("merge", "b", "l", "r", "--auto", b=base, l=left, r=right).out) == expected
    )


def test_where_it_runs_out_the_driver_marks_a_conflict_and_says_why(drive):
    status, text, said = drive(*edits_among_repeats(3_000))
    assert (status, len(hunks(text)) > 0) == (1, True)
    assert "too much work" in said


def test_a_layout_is_always_kept():
    def text(a, b):
        return json.dumps({str(n): {"a": a, "b": b} for n in range(500)}, indent=1)

    result = agent_tools.merge_json(text(0, 0), text(1, 0), text(0, 1), json_text=True)
    assert result["merged"] == text(1, 1)


def test_a_history_may_take_more():
    clocks = [{}, {"a": 1}, {"b": 1}, {"a": 2, "b": 1}, {"a": 1, "b": 2}]
    documents = [{key: [[]] for key in map(str, range(300))} | clock for clock in clocks]
    versions = [
        {"id": str(clock), "clock": clock, "document": document}
        for clock, document in zip(clocks, documents, strict=True)
    ]
    assert agent_tools.reconcile_versions(versions)["merged"] == documents[0] | {"a": 2, "b": 2}
