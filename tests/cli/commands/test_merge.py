"""What `agent-tools merge` adds: `--auto`, `--take` and a file of rules."""

import json
from pathlib import Path

import pytest

FILES = {"b": [1, 2], "l": [0, 1, 8, 2], "r": [1, 9, 2]}


def test_the_command_needs_auto_to_look_into_an_array(cli):
    assert "--auto" in cli("merge", *FILES, **FILES).err
    status, out, err = cli("merge", *FILES, "--auto")
    assert (status, out, "--take /1:1=both" in err) == (1, b"", True)
    assert cli("merge", *FILES, "--auto", "--take", "/1:1=both") == (0, b"[0, 1, 8, 9, 2]", "")


@pytest.mark.parametrize(("glob", "total"), [("*.json", b"7"), ("*.log", b"6")])
def test_the_command_obeys_a_rules_files(cli, glob, total):
    files = {"b.json": 5, "l.json": 6, "r.json": 6}
    rules = [{"path": "", "merge": "counter", "files": glob}]
    assert cli("merge", *files, "--rules", "rules", **files, rules=rules) == (0, total, "")


@pytest.mark.parametrize(
    ("flags", "expected"),
    [(["--auto"], [1, 2, 2, 3]), (["--set", ""], [1, 2, 3])],
    ids=["before --auto", "after --set"],
)
def test_the_place_of_a_rules_file_among_the_flags(cli, flags, expected):
    Path("rules").write_text('[{"path": "", "merge": "append"}, /* that is all */]')
    outcome = cli("merge", "--rules", "rules", *flags, *"blr", b=[1], l=[1, 2], r=[1, 2, 3])
    assert json.loads(outcome.out) == expected


@pytest.mark.parametrize("value", ["1.50", '"a=1"', '{"id=7": null}', "null"])
def test_a_value_settles_a_conflict_though_both_parts_hold_equals_signs(cli, value):
    files = {name: f'[{{"id": 7, "v": "{name}"}}]' for name in "blr"}
    outcome = cli("merge", *files, "--keyed", "=id", "--value", f"/id=7/v={value}", **files)
    assert outcome == (0, f'[{{"id": 7, "v": {value}}}]'.encode(), "")


@pytest.mark.parametrize(("flag", "cause"), [("=ann", "PATH=JSON"), ('={"a":1,"a":2}', "repeats")])
def test_a_value_must_be_plain_json(cli, flag, cause):
    status, _, err = cli("merge", *FILES, "--value", flag, **FILES)
    assert (status, cause in err) == (2, True)


def package(first, version):
    return f'{{\n"//": "{first}",\n"a": 0,\n"//": "last",\n"version": {version}\n}}\n'


def test_a_file_that_repeats_a_key_is_merged_by_lines(cli):
    files = {"b": package("old", 1), "l": package("new", 1), "r": package("old", 2)}
    status, out, err = cli("merge", *files, **files)
    assert (status, out.decode(), 'repeats "//"' in err) == (0, package("new", 2), True)
    result = json.loads(cli("merge", *files, "--json").out)
    assert (result["clean"], result["warnings"][0]["code"]) == (True, "duplicate_key")


def test_lines_that_conflict_write_nothing_unless_a_side_is_preferred(cli):
    files = {"b": package("old", 1), "l": package("mine", 1), "r": package("yours", 2)}
    status, _, err = cli("merge", *files, "-o", "out", **files)
    assert (status, "lines conflict" in err, Path("out").exists()) == (1, True, False)
    assert json.loads(cli("merge", *files, "--json").out)["conflicts"][0]["path"] == ""
    assert cli("merge", *files, "--prefer", "left")[:2] == (0, package("mine", 2).encode())


@pytest.mark.parametrize("private", "blr")
def test_a_new_file_is_as_private_as_its_inputs(cli, private):
    cli("merge", *"blr", b=0, l=0, r=1)
    Path(private).chmod(0o400)
    assert cli("merge", *"blr", "-o", "new").status == 0
    assert Path("new").stat().st_mode & 0o777 == 0o600
