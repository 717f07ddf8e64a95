"""The git driver's flags, good and bad."""

import json
from pathlib import Path

import pytest

from tests.support.hunks import DISPUTE, every_way_to_settle, pretty

COUNTS = {"n": 5}, {"n": 6}, {"n": 6}


def test_array_rules(drive):
    outcome = drive({"l": [1]}, {"l": [1, 8]}, {"l": [1, 9]}, "--set", "/l")
    assert outcome == (0, pretty({"l": [1, 8, 9]}), "")


@pytest.mark.parametrize(("side", "b"), [("ours", 1), ("theirs", 2)])
def test_prefer_settles_conflicts_and_nothing_else(drive, side, b):
    assert drive(*DISPUTE, "--prefer", side)[:2] == (0, pretty({"a": 1, "b": b, "c": 2}))


@pytest.mark.parametrize("side", ["ours", "theirs"])
def test_prefer_settles_lines_too_and_keeps_both_comments(drive, side):
    words = "base", "ours", "theirs"
    assert drive(*(f"{word}\n" for word in words), "--prefer", side)[:2] == (0, f"{side}\n")
    outcome = drive(*(f"// {word}\n1\n" for word in words), "--prefer", side)
    assert outcome[:2] == (0, "// ours\n// theirs\n1\n")


def test_a_notice_names_the_file(drive):
    assert "app/my state.json: 1 conflict" in drive(*DISPUTE, "--path", "app/my state.json")[2]


@pytest.mark.parametrize(
    ("glob", "path", "counts"),
    [
        ("usage.json", "usage.json", True),
        ("usage*.json", "deep/down/usage-1.json", True),
        ("state/*.json", "state/a.json", True),
        ("state/**/*.json", "state/a/b/c.json", True),
        ("state/*.json", "state/a/b.json", False),
        ("state/*.json", "other/a.json", False),
        ("usage.json", "misusage.json", False),
    ],
)
def test_a_rule_with_files_counts_only_for_such_names(drive, glob, path, counts):
    Path("rules").write_text(json.dumps([{"path": "/n", "merge": "counter", "files": glob}]))
    outcome = drive(*COUNTS, "--rules", "rules", "--path", path)
    assert outcome == (0, pretty({"n": 7 if counts else 6}), "")


@pytest.mark.parametrize(
    ("flags", "rules", "named"),
    [
        (["--frobnicate"], None, "--frobnicate"),
        (["--prefer", "left"], None, "--prefer"),
        (["--marker-size", "0"], None, "--marker-size"),
        (["--keyed", "/tasks"], None, "--keyed"),
        (["--rules", "nowhere"], None, "nowhere"),
        (["--rules", "rules"], "[", "rules"),
        (["--rules", "rules"], '[{"path": "/n", "merge": "sum"}]', "counter"),
        (["--rules", "rules"], '[{"path": "/n", "merge": "max", "files": "*"}]', "--path"),
    ],
)
def test_a_bad_flag_is_named_and_both_sides_are_left_in_markers(drive, flags, rules, named):
    if rules:
        Path("rules").write_text(rules)
    status, text, err = drive(*DISPUTE, *flags)
    assert (status, named in err) == (2, True)
    assert every_way_to_settle(text) == [pretty(side) for side in DISPUTE[1:]]


@pytest.mark.parametrize(
    "words",
    [
        "--new b o t",
        "--new value b o t --set /s",
        "--rule other b o t",
        "b --new o t -x y",
        "--set /s b o t --keyed",
        "b o t other",
    ],
)
def test_the_driver_finds_its_files_whatever_else_is_there(cli, configure_git, words):
    files = dict(zip("bot", map(pretty, DISPUTE), strict=True)) | {"other": "[]"}
    assert cli("git-merge", *words.split(), **files).status == 2
    assert every_way_to_settle(Path("o").read_text()) == [files.pop("o"), files["t"]]
    assert {name: Path(name).read_text() for name in files} == files


def test_the_driver_cannot_do_without_its_files(cli):
    status, _, err = cli("git-merge", "b", "o", "--new", b="1", o="2")
    assert (status, "THEIRS" in err) == (2, True)
