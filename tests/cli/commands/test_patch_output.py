"""`patch -o`."""

import json
from pathlib import Path

import pytest

TEXT = '{\r\n\t// Name\r\n\t"név": "%s", /* ok */\r\n}\r\n'
RENAME = [{"op": "replace", "path": "/név", "value": "új"}]


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_edited_in_place_and_nothing_else_changes(cli, codec):
    files = {"file": (TEXT % "old").encode(codec), "edit": RENAME}
    expected = (TEXT % "új").encode(codec)
    assert cli("patch", "file", "edit", "-o", "-", **files) == (0, expected, "")
    assert Path("file").read_bytes() == files["file"]
    assert cli("patch", "file", "edit", "-o", "file") == (0, b"", "")
    assert Path("file").read_bytes() == expected


def test_a_patch_that_fails_writes_nothing(cli):
    edit = [*RENAME, {"op": "test", "path": "/név", "value": 1}]
    status, out, err = cli("patch", "file", "edit", "-o", "file", file=TEXT, edit=edit)
    assert (status, out, Path("file").read_bytes()) == (1, b"", TEXT.encode())
    assert err.startswith("agent-tools: operation 1 failed, so nothing was written: /név")


def test_what_diff_printed_is_a_patch(cli):
    printed = cli("diff", "file", "new", file=TEXT % "old", new={"név": "új"}).out
    assert cli("patch", "file", "edit", "-o", "-", edit=printed).out == (TEXT % "új").encode()
    assert json.loads(cli("patch", "file", "edit").out)["document"] == {"név": "új"}


def test_json_lines(cli):
    command = ("patch", "log.jsonl", "edit", "-o", "-")
    edit = [{"op": "add", "path": "/-", "value": 3}]
    assert cli(*command, edit=edit, **{"log.jsonl": "[1]\n2\n"}) == (0, b"[1]\n2\n3\n", "")
    status, _, err = cli(*command, edit=[{"op": "replace", "path": "", "value": {}}])
    assert (status, "JSON Lines is an array" in err) == (2, True)
    assert cli(*command, edit=edit, **{"log.jsonl": "[1]\n"}) == (0, b"[1]\n3\n", "")
