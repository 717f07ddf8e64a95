"""With json_text, the result is the user's own file with the edits in it."""

import pytest

from tests.support.handlers import call, refusal

FILE = """\
{
\t"name" : "caf\\u00e9",
\t"tags": [ "a",   "b" ],

\t"size": 1.50
}
"""

CASES = {
    "two edits": (
        FILE,
        FILE.replace("1.50", "2E0"),
        FILE.replace('"a",  ', '"\\u0078",'),
        FILE.replace("1.50", "2E0").replace('"a",  ', '"\\u0078",'),
    ),
    "two appends": (
        '{\n  "a": 1\n}',
        '{\n  "a": 1,\n  "l": [1,2]\n}',
        '{\n  "a": 1,\n  "r": { }\n}',
        '{\n  "a": 1,\n  "l": [1,2],\n  "r": { }\n}',
    ),
    "into an empty object": ("{}", '{\n  "l": 1\n}', '{\n  "r": 1\n}', '{\n  "l": 1,\n  "r": 1\n}'),
    "into an empty object, tightly": ("{}", '{"l":1}', '{"r":1}', '{"l":1,"r":1}'),
    "two prepends": (
        '{"a": 1}',
        '{"l": 1, "a": 1}',
        '{"r": 1, "a": 1}',
        '{"l": 1, "r": 1, "a": 1}',
    ),
    "first and last deleted": (
        '{ "a":1, "b":2, "c":3 }',
        '{ "b":2, "c":3 }',
        '{ "a":1, "b":2 }',
        '{ "b":2 }',
    ),
    "everything deleted": ('{\n "a": 1,\n "b": 2\n}', '{\n "a": 1\n}', '{\n "b": 2\n}', "{}"),
    "a reindent beside an edit": (
        '{\n "a": 1\n}',
        '{\n    "a": 1\n}\n',
        '{\n "a": 2\n}',
        '{\n    "a": 2\n}\n',
    ),
    "new line ends beside an append": (
        '{\n "a": 1\n}\n',
        '{\r\n "a": 1\r\n}\r\n',
        '{\n "a": 1,\n "b": [\n ]\n}\n',
        '{\r\n "a": 1,\r\n "b": [\r\n ]\r\n}\r\n',
    ),
    "a byte order mark": (
        '\ufeff{"a":1,"b":1}',
        '\ufeff{"a":2,"b":1}',
        '\ufeff{"a":1,"b":2}',
        '\ufeff{"a":2,"b":2}',
    ),
    "a set": ('{"s": [ 1, 2 ]}', '{"s": [ 2, 3.0 ]}', '{"s": [ 1, 2, 4 ]}', '{"s": [ 2, 3.0, 4 ]}'),
    "keyed elements": (
        '{"k": [\n  {"id": 1, "v": 0},\n  { "id":2 }\n]}',
        '{"k": [\n  { "id":2 },\n  {"id": 1, "v": 0}\n]}',
        '{"k": [\n  {"id": 1, "v": 7},\n  { "id":2 },\n  {"id":  3}\n]}',
        '{"k": [\n  { "id":2 },\n  {"id": 1, "v": 7},\n  {"id":  3}\n]}',
    ),
}
RULES = [{"path": "/s", "merge": "set"}, {"path": "/k", "merge": "keyed", "key": "id"}]


def merge(base, left, right, **options):
    return call("merge_json", base=base, left=left, right=right, json_text=True, **options)


@pytest.mark.parametrize("case", CASES)
def test_layout(case):
    *texts, expected = CASES[case]
    assert merge(*texts, rules=RULES)["merged"] == expected


def test_conflicts_and_resolutions_are_text_too():
    texts = FILE, FILE.replace("1.50", "[ 2.0 ]"), FILE.replace("1.50", "3")
    result = merge(*texts)
    assert (result["merged"], result["preview"]) == (None, FILE)
    assert result["conflicts"][0]["left"] == {"present": True, "value": "[2.0]"}
    assert merge(*texts, prefer="left")["merged"] == texts[1]
    settled = merge(*texts, resolutions=[{"path": "/size", "value": ' { "n": 1e400 }\n'}])
    assert settled["merged"] == FILE.replace("1.50", '{ "n": 1e400 }')


def test_a_merged_null_is_the_text_null():
    assert merge("1", "null", "1")["merged"] == "null"


def test_a_surrogate_pair_is_one_character_even_if_only_half_of_it_is_escaped():
    half_escaped = '{"a":"\ud83d\\ude00"}'
    assert merge("{}", half_escaped, '{"a":"😀"}')["merged"] == '{"a":"\ud83d\\ude00"}'


@pytest.mark.parametrize("side", ["base", "left", "right"])
def test_a_text_that_repeats_a_key_is_refused_since_the_merge_would_drop_the_repeat(side):
    texts = {"base": '{"a": 0}', "left": '{"a": 1}', "right": '{"a": 0, "b": 0}'}
    texts[side] = '{"//": "one", "//": "two", "a": 0}'
    error = refusal("merge_json", **texts, syntax="json")
    assert error["code"] == "invalid_arguments"
    assert f'{side} repeats "//"' in error["message"]


@pytest.mark.parametrize(
    ("syntax", "text"),
    [("json", "1 // c"), ("json", "[1,]"), ("json", "1\n2")]
    + [("jsonc", text) for text in ("[,]", "[1,,]", "1,", "1 /* c", "1/**/2", "// c", "1 # c")],
)
def test_each_syntax_refuses_what_is_not_its_own(syntax, text):
    error = refusal("merge_json", base="0", left=text, right="0", syntax=syntax)
    assert (error["code"], "left" in error["message"]) == ("invalid_json", True)


def test_the_values_of_a_conflict_are_strict_json():
    texts = {"base": "0", "left": "[1, /* c */ 2,]", "right": "2"}
    assert call("merge_json", **texts, syntax="jsonc")["conflicts"][0]["left"]["value"] == "[1,2]"
