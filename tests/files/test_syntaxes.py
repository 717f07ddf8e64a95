import json

import pytest

from agent_tools.core.errors import ToolError
from agent_tools.files.reading import File, parse_files

ONE, TWO, PRETTY = b'"a"\n', b'"a"\r\n\r\n"b"\r\n', b'[\n"a", // why\n]\n'


@pytest.mark.parametrize(
    ("files", "syntax", "values"),
    [
        ({"a.json": PRETTY, "b": ONE}, None, [["a"], "a"]),
        ({"a.jsonl": ONE, "b.jsonl": ONE}, None, [["a"], ["a"]]),
        ({"a.jsonl": ONE, "b.jsonl": PRETTY}, "jsonc", ["a", ["a"]]),
        ({"a.jsonl": ONE, "b.NDJSON": TWO}, None, [["a"], ["a", "b"]]),
        ({"a.jsonl": ONE, "b.jsonl": b""}, None, [["a"], []]),
        ({"standard input": ONE, "b.jsonl": TWO}, None, [["a"], ["a", "b"]]),
        ({"a.json": PRETTY, "b.jsonl": TWO}, None, [["a"], ["a", "b"]]),
        ({"a.json": ONE, "b": TWO}, "jsonl", [["a"], ["a", "b"]]),
    ],
)
def test_names_choose_the_syntax(files, syntax, values):
    parsed = parse_files([File(*item) for item in files.items()], syntax)
    assert [each.value for each in parsed] == values


@pytest.mark.parametrize(
    ("name", "data", "syntax"), [("a.jsonl", PRETTY, "jsonc"), ("a.json", TWO, "jsonl")]
)
def test_a_file_in_the_other_syntax_is_an_error_that_names_the_flag(name, data, syntax):
    with pytest.raises(ToolError) as raised:
        parse_files([File(name, data)])
    assert f"--syntax {syntax}" in raised.value.message


@pytest.mark.parametrize(
    ("flags", "versions", "merged"),
    [
        ([], ["1\n2\n", "0\n2\n", "1\n3\n"], "0\n3\n"),
        ([], ["[1]\n", "[0, 1]\n", "[1, 2]\n"], "[0, 1, 2]\n"),
        (
            ["--path=a.jsonl"],
            ['{"id":1}\n', '{"id":1,"a":1}\n', '{"id":1}\n{"id":2}\n'],
            '{"id":1,"a":1}\n{"id":2}\n',
        ),
    ],
)
def test_gits_files_go_by_their_path_or_their_content(drive, flags, versions, merged):
    assert drive(*versions, *flags) == (0, merged, "")


def test_every_query_reads_comments(cli):
    files = {
        "clock": '{"a": 1, /* seen */}',
        "edit": '[{"op": "remove", "path": "/a"}, // old\n]',
        "versions": '[{"id": "a", "clock": {}}, /* more to come */]',
    }
    for command in ("pointer clock /a", "clocks clock clock", "diff clock clock"):
        assert cli(*command.split(), **files).status == 0
    assert json.loads(cli("patch", "clock", "edit").out)["document"] == {}
    assert json.loads(cli("reconcile", "versions").out)["heads"] == ["a"]
    assert "a comment" in cli("pointer", "clock", "/a", "--syntax", "json").err
