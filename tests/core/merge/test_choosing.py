"""The rules that settle a conflict by what the sides hold: times, versions, or nothing."""

from datetime import UTC, datetime, timedelta, timezone
from itertools import combinations, permutations
from random import Random

import pytest

from tests.support.handlers import call


def chosen(kind, base, left, right):
    """What wins, which must not depend on the order of the sides. None for a conflict."""
    rules = [{"path": "/v", "merge": kind}]
    start = {} if base is None else {"v": base}
    one, other = (
        call("merge_json", base=start, left={"v": a}, right={"v": b}, rules=rules)["merged"]
        for a, b in ((left, right), (right, left))
    )
    assert one == other
    return one and one["v"]


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("2024-05-01T12:00:00+02:00", "2024-05-01T09:00:00-05:00"),
        ("12:00:00+02:00", "09:00:00-05:00"),
        ("2024-05-02T00:30:00+02:00", "2024-05-01T23:00:00Z"),
        ("2024-05-01T12:00:00Z", "2024-05-01T12:00:00.5Z"),
        ("2024-05-01T12:00:00.09Z", "2024-05-01T12:00:00.1Z"),
        ("2024-05-01T12:00:00.123456788Z", "2024-05-01T12:00:00.123456789+00:00"),
        ("2024-05-01t12:00:00z", "2024-05-01 13:00:00Z"),
        ("2024-05-01 12:00:00+0200", "2024-05-01 09:00:00-05"),
        ("2016-12-31T23:59:60Z", "2016-12-31T19:00:00-05:00"),
        ("2024-05-01T12:00:00", "2024-05-01T12:00:00.000001"),
        ("0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59"),
    ],
)
def test_times_compare_as_instants(earlier, later):
    assert chosen("max", None, earlier, later) == later
    assert chosen("min", None, earlier, later) == earlier


def test_the_later_instant_wins_in_whatever_zones_it_is_written():
    random, start = Random(1), datetime(2023, 12, 31, tzinfo=UTC)
    for _ in range(100):
        offsets = sorted(random.sample(range(2 * 86_400 * 4), 2))
        zones = (timezone(timedelta(minutes=15 * random.randint(-48, 56))) for _ in offsets)
        earlier, later = (
            (start + timedelta(seconds=offset / 4)).astimezone(zone).isoformat()
            for offset, zone in zip(offsets, zones, strict=True)
        )
        assert chosen("max", None, earlier, later) == later


def test_two_spellings_of_one_instant_settle():
    spellings = ("2024-05-01T12:00:00+02:00", "2024-05-01T10:00:00.0Z")
    assert chosen("max", None, *spellings) in spellings


@pytest.mark.parametrize(
    "sides",
    [
        ("2024-05-01T12:00:00Z", "2024-05-01T13:00:00"),
        ("2024-05-01T12:00:00.1Z", "2024-05-01T13:00:00.12"),
        ("2024-05-01T12:00:00Z", "13:00:00Z"),
        ("2024-05-01T12:00:00Z", "2024-13-01T12:00:00+02:00"),
    ],
)
def test_times_that_do_not_say_which_is_later_stay_in_conflict(sides):
    assert chosen("max", None, *sides) is None


@pytest.mark.parametrize(
    ("base", "lower", "higher"),
    [
        *((f"{p}1.2.0", f"{p}1.9.0", f"{p}1.10.0") for p in ("", "v", "^", ">=")),
        ("~1.2.0", "~1.2.9", "~1.2.10"),
        ("^1", "^1.2.0", "^1.3.0"),
        ("1.x", "1.2.0", "1.3.0"),
        ("^0.3.1", "^0.3.2", "^0.3.10"),
        ("1.4.0", "2.0.0", "2.1.0"),
        ("~1.0.0", "^1.0.1", "^1.1.0"),
        (None, "1.0.0", "1.0.1+build.5"),
        ("1.0.0", f"1.{'9' * 5000}.0", f"1.1{'0' * 5000}.0"),
    ],
    ids=lambda version: str(version)[:20],
)
def test_version_takes_the_highest_of_compatible_upgrades(base, lower, higher):
    assert chosen("version", base, lower, higher) == higher


def test_prereleases_come_in_the_order_of_semantic_versioning():
    tags = ["-1", "-2", "-10", "-a", "-a.1", "-a.b", "-b", "-b.2", "-b.11", "-rc10", "-rc2", ""]
    for lower, higher in combinations((f"1.0.0{tag}" for tag in tags), 2):
        assert chosen("version", None, lower, higher) == higher


@pytest.mark.parametrize(
    "versions",
    [
        ("1.0.0", "1.1.0", "2.0.0"),
        ("^2", "^1.2.0", "^1.3.0"),
        ("latest", "1.0.0", "1.0.1"),
        ("^0.0.1", "^0.0.2", "^0.0.3"),
        ("~1.2.0", "~1.2.5", "~1.3.0"),
        ("0.1.0", "0.1.1", "0.2.0"),
        ("^1.0.0", "^1.1.0", "~1.2.0"),
        ("1.5.0", "1.4.0", "1.6.0"),
        ("^1.5.0", "1.5.0", "1.6.0"),
        ("1.5.0", "1.5.0-rc.1", "1.6.0"),
        ("1.0.0", "1.1.0+a", "1.1.0+b"),
        ("1.0", "1.1", "1.2"),
        ("1.0.0", "1.01.0", "1.2.0"),
        ("<1.0.0", "<1.1.0", "<1.2.0"),
        ("^1.0.0", "^1.1.0 || ^2.0.0", "^1.2.0"),
        ("1.0.0", "1.1.0\n", "1.2.0"),
        ("1.0.0", None, "1.2.0"),
        (1, 2, 3),
    ],
)
def test_version_leaves_anything_else_in_conflict(versions):
    assert chosen("version", *versions) is None


def test_version_does_not_undo_a_deletion():
    rules = [{"path": "/*", "merge": "version"}]
    result = call("merge_json", base={"v": "1.0.0"}, left={}, right={"v": "1.1.0"}, rules=rules)
    assert result["conflicts"][0]["kind"] == "delete_edit"


@pytest.mark.parametrize(
    ("kind", "edits", "winner"),
    [
        ("version", ["1.2.0", "1.10.0", "1.3.0", "1.10.0"], "1.10.0"),
        ("version", ["1.2.0", "1.10.0", "2.0.0"], None),
        ("max", ["12:00:00+02:00", "09:00:00-05:00", "13:00:00Z"], "09:00:00-05:00"),
        ("max", ["12:00:00+02:00", "09:00:00-05:00", "13:00:00"], None),
    ],
)
def test_a_reconcile_compares_all_its_versions(kind, edits, winner):
    versions = [{"id": str(n), "document": edit} for n, edit in enumerate(edits)]
    rules = [{"path": "", "merge": kind}]
    assert (
        call("reconcile_versions", base="1.0.0", versions=versions, rules=rules)["merged"] == winner
    )


@pytest.mark.parametrize("count", [2, None])
def test_a_cell_that_became_markdown_while_it_was_run_is_one_conflict(count):
    code = {"id": "a", "cell_type": "code", "execution_count": 1, "outputs": []}
    markdown = {"id": "a", "cell_type": "markdown"}
    for sides in permutations([code | {"execution_count": count}, markdown]):
        base, left, right = ({"cells": [cell]} for cell in (code, *sides))
        result = call("merge_json", base=base, left=left, right=right, preset="notebook")
        assert [conflict["path"] for conflict in result["conflicts"]] == ["/cells/0"]


def test_delete_leaves_two_edits_in_conflict():
    assert chosen("delete", 1, 2, 3) is None
