"""`query` of read_json_file."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from jsonpath import JSONPathError

from agent_tools.core.limits import MAX_DEPTH
from agent_tools.files import query
from agent_tools.files.query.worker import select


@pytest.fixture
def ask(call):
    def run(path, text="{}", name="file.json", **arguments):
        Path("root", name).write_text(text)
        return call("read_json_file", file=name, query=path, **arguments)

    return run


def problem(result):
    (detail,) = result["error"]["details"]
    assert (result["error"]["code"], detail["path"]) == ("invalid_arguments", "/query")
    return detail["message"]


def test_a_match_has_its_pointer_and_exact_value(mcp):
    text = '{"a/b~": [{"n": 1}, {"n": 19.90, "id": 9007199254740993}, ]} // priced'
    Path("root/file.json").write_text(text)
    arguments = {"file": "file.json", "query": "$.*[?@.n > 2]"}
    (content,) = mcp("tools/call", {"name": "read_json_file", "arguments": arguments})["content"]
    assert json.loads(content["text"], parse_float=str) == {
        "results": [
            {"pointer": "/a~1b~0/1", "found": True, "value": {"n": "19.90", "id": 2**53 + 1}}
        ],
        "total": 1,
    }


def test_the_first_hundred_are_given_and_all_are_counted(ask):
    result = ask("$[?@ >= 50]", "".join(f"{n}\n" for n in range(300)), "log.jsonl")
    assert [found["value"] for found in result["results"]] == list(range(50, 150))
    assert result["total"] == 250
    assert ask("$.nothing") == {"results": [], "total": 0}


@pytest.mark.parametrize(
    ("test", "indices"),
    [
        ("== 12345678901234567.88", [0]),
        ("> 12345678901234567.88", [1, 4]),
        ("== 0e0", [2]),
        ("== -0", [2]),
        ("== 1.0e-1", [3]),
        ("== 10e399", [4]),
        ("> 1e999999999", []),
    ],
)
def test_numbers_are_compared_exactly(ask, test, indices):
    result = ask(f"$[?@ {test}]", "[12345678901234567.88, 12345678901234567.89, 0, 0.1, 1e400]")
    assert [found["pointer"] for found in result["results"]] == [f"/{index}" for index in indices]


def test_a_number_that_no_decimal_holds_is_refused(ask):
    huge = "1e" + "9" * 30
    assert "exponent is too large" in problem(ask("$[0]", f"[{huge}]"))
    assert "cannot use this number" in problem(ask(f"$[?@ == {huge}]"))


def test_matches_may_be_outlined(ask):
    assert ask("$[-1]", "[1, []]", outline=True)["results"] == [
        {"pointer": "/1", "found": True, "outline": "array of 0"}
    ]


@pytest.mark.parametrize(
    ("path", "document", "places"),
    [
        ("$[?@ == 9007199254740993]", [2**53, 2**53 + 1], [(1,)]),
        ("$[?@ == 1e2]", [100, 100.0, "100"], [(0,), (1,)]),
        ("$[?@]", [0, False, ""], [(0,), (1,), (2,)]),
        ("$[?count(@) == 1 && value(@) == 0]", [0, 1], [(0,)]),
        ("$[?@.a == @.b]", [{"a": [{"x": b}], "b": [{"x": 1}]} for b in (True, 1.0)], [(1,)]),
        ("$.a[?@[?@ == $.wanted]]", {"a": [[1], [2]], "wanted": 2}, [("a", 1)]),
        ("$[0]", "[1]", []),
        ("$", "[", [()]),
        ("$..[1:]", ["ab", [0, 1]], [(1,), (1, 1)]),
        ("$[?@[:1]]", ["ab", [0]], [(1,)]),
        (r"$[?match(@, '\\p{Lu}.*')]", ["Új", "új", 1], [(0,)]),
    ],
)
def test_where_the_library_alone_departs_from_the_standard(path, document, places):
    assert [match.parts for match in select(path, document)] == places


@pytest.mark.parametrize("path", ["tasks", "$.a | $.b", "$[?@.a =~ /x/]", "$[?@.a in [1]]", ""])
def test_only_the_standard_is_understood(path):
    with pytest.raises(JSONPathError):
        select(path, {})


def test_descent_reaches_the_deepest_file(ask):
    text = "[" * (MAX_DEPTH - 1) + '{"a": "x"}' + "]" * (MAX_DEPTH - 1)
    assert ask("$..a", text)["total"] == 1


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("$.tasks[?@.id = 7]", 'At character 15, "= 7]"'),
        ("$.tasks[", "At its end"),
        ("$[0:1e2]", 'At character 5, "1e2]"'),
        (r"$[?search(@, '\\d')]", "write [0-9]"),
        ("$[?" + "(" * 5_000, "nests too deeply"),
    ],
    ids=["operator", "end", "number", "pattern", "nesting"],
)
def test_a_bad_query_names_the_place(ask, path, words):
    assert words in problem(ask(path, '["1"]'))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("$" + "..*" * 12, "[" * 100 + "]" * 100),
        ("$[?match(@, '(a|aa)+')]", json.dumps(["a" * 100 + "b"])),
    ],
    ids=["descent", "backtracking"],
)
def test_a_costly_query_is_stopped(ask, monkeypatch, path, text):
    monkeypatch.setattr(query, "_SECONDS", 2)
    assert "stopped after 2 seconds" in problem(ask(path, text))


def test_one_way_to_ask_is_needed(ask, call):
    assert "not both" in problem(ask("$", pointers=[""]))
    (detail,) = call("read_json_file", file="file.json")["error"]["details"]
    assert detail == {"path": "/pointers", "message": "Missing. Send pointers, query or outline."}
    assert call("read_json_file", file="file.json", pointers=[]) == {"results": []}


def test_a_module_in_the_current_folder_is_not_run(ask):
    Path("jsonpath.py").write_text("raise SystemExit(1)")
    assert ask("$")["total"] == 1


def test_the_server_starts_without_the_library():
    script = "import sys, agent_tools.files.tools; print('jsonpath' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script]) == b"False\n"
