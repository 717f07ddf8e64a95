"""JSON Lines: one value a line, merged as an array."""

import json
from pathlib import Path
from random import Random

import pytest

import agent_tools
from tests.core.merge import records
from tests.support.handlers import call, refusal
from tests.support.hunks import every_way_to_settle, hunks

SEQUENCE = [{"path": "", "merge": "sequence"}]
LOG = [{"path": "", "merge": "append"}]
LEDGER = '{"id":1}\n{"id":2}\n', '{"id":1}\n{"id":2}\n{"id":3}\n', '{"id":1,"x":0}\n{"id":2}\n'
MERGED_LEDGER = '{"id":1,"x":0}\n{"id":2}\n{"id":3}\n'


def as_lines(document, seed):
    """A value is spelled alike in every version, but each has its own blank lines and ending."""
    random = Random(f"{seed}{document}")
    line_end = ["\n", "\r\n"][seed % 2]
    lines = []
    for value in document:
        separators = Random(f"{seed}{value}").choice([(",", ":"), (", ", ": "), (" , ", " : ")])
        lines += [""] * (random.random() < 0.1) + [json.dumps(value, separators=separators)]
    return line_end.join(lines) + line_end * (random.random() < 0.8)


def values(text):
    return [json.loads(line) for line in text.split("\n") if line.strip()]


def generate(seed):
    documents = records.generate(seed, [*records.IDENTITIES]).documents()
    return documents, [as_lines(document, seed) for document in documents]


def test_lines_merge_as_an_array_does_and_untouched_lines_keep_every_byte():
    for seed in range(300):
        documents, texts = generate(seed)
        by_value = agent_tools.merge_json(*documents, rules=SEQUENCE)
        by_line = agent_tools.merge_json(*texts, rules=SEQUENCE, syntax="jsonl")
        merged = by_line["preview"]
        assert (values(merged), by_line["clean"]) == (by_value["preview"], by_value["clean"]), texts
        base, left, right = (set(text.splitlines()) - {""} for text in texts)
        assert base & left & right <= set(merged.splitlines()), texts
        assert merged.count("\r\n") in (0, merged.count("\n")), texts


def test_either_side_of_a_hunk_is_json_lines_and_loses_nothing_else(drive):
    marked = 0
    for seed in range(150):
        documents, texts = generate(seed)
        status, text, _ = drive(*texts, "--path=a.jsonl", "--syntax=jsonl")
        ways = [values(way) for way in every_way_to_settle(text)]
        conflicts = agent_tools.merge_json(*documents, preset="log")["conflicts"]
        for way, side in [(ways[0], "left"), (ways[-1], "right")]:
            taking = [{"path": conflict["path"], "take": side} for conflict in conflicts]
            settled = agent_tools.merge_json(*documents, preset="log", resolutions=taking)
            assert way == settled["merged"], texts
        marked += status
    assert marked >= 10


@pytest.mark.parametrize(
    ("base", "left", "right", "expected"),
    [
        ("", "1\n", "2\n", "1\n2\n"),
        ("1", "1\n2", "1\n3", "1\n2\n3"),
        ("1\r\n", "1\r\n2\r\n", "1\r\n2\r\n", "1\r\n2\r\n2\r\n"),
        ('"\u2028"\n', '"\u2028"\n[]\n', '"\u2028"\nnull\n', '"\u2028"\n[]\nnull\n'),
    ],
    ids=["an empty base", "no last line end", "equal entries", "a line separator in a string"],
)
def test_a_log(base, left, right, expected):
    result = call("merge_json", base=base, left=left, right=right, syntax="jsonl", rules=LOG)
    assert result["merged"] == expected


def test_a_resolution_stays_on_one_line():
    resolutions = [{"path": "/0/a", "value": "[\n  1,\n  2\n]"}]
    texts = [f'{{"id":1,"a":{n}}}\n' for n in range(3)]
    result = agent_tools.merge_json(*texts, syntax="jsonl", rules=SEQUENCE, resolutions=resolutions)
    assert values(result["merged"]) == [{"id": 1, "a": [1, 2]}]


@pytest.mark.parametrize("text", ["1\n2 3\n", "1\n[\n2]\n", "1\n2,\n", "1\n2,3\n", "1\n2],[3\n"])
def test_a_line_that_is_not_one_value_is_named(text):
    error = refusal("merge_json", base="", left=text, right="", syntax="jsonl")
    assert (error["code"], "line 2" in error["message"]) == ("invalid_json", True)


@pytest.mark.parametrize("flags", [[], ["--path=a.jsonl"], ["--path=a.ndjson"]])
def test_the_driver_knows_json_lines_with_or_without_a_name(drive, flags):
    assert drive(*LEDGER, *flags) == (0, MERGED_LEDGER, "")


@pytest.mark.parametrize("flag", ["--path=a.jsonl", "--syntax=jsonl"])
def test_files_of_one_line_are_json_lines_if_their_name_or_syntax_says_so(drive, flag):
    texts = '{"a":0}\n', '{"a":1}\n', '{"a":2}\n'
    _, text, err = drive(*texts, flag)
    assert ("\n/0" in err, hunks(text)) == (True, [texts[1:]])


def test_the_command_goes_by_the_names(cli):
    names = ["b.jsonl", "l.jsonl", "r.jsonl"]
    for name, text in zip(names, LEDGER, strict=True):
        Path(name).write_text(text)
    assert cli("merge", "--auto", *names) == (0, MERGED_LEDGER.encode(), "")


@pytest.mark.parametrize(
    ("texts", "expected"),
    [(("{}\n", "", '{}\n{"a":1}\n'), '{"a":1}\n'), (('{}\n{"a":1}\n', '{"a":1}\n', "{}\n"), "")],
)
def test_an_empty_file_does_not_decide_the_last_line_end(texts, expected):
    assert agent_tools.merge_json(*texts, syntax="jsonl", rules=SEQUENCE)["merged"] == expected


def test_lines_that_end_in_a_carriage_return_are_refused_for_that():
    error = refusal("diff_json", source="1\r2\r", target="", syntax="jsonl")
    assert "CR alone (end lines in LF or CRLF) at line 1, column 2" in error["message"]
