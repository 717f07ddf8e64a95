"""A message lets a model mend its call in one try."""

import re

import pytest

from tests.support.handlers import call, refusal
from tests.tools.patch_calls import op, patch

ANNOTATION = "service.beta.kubernetes.io/aws-load-balancer-ssl-"
DOCUMENT = {
    "items": [{"id": 7}, {"id": "8"}, {"id": "T-3"}, {"id": "src/a.py", "lines": 1}],
    "user": {"email": "e"},
    "notes": {f"{ANNOTATION}ports": 1, f"{ANNOTATION}cert": 2},
}


def look_up(pointer, document=DOCUMENT):
    return call("resolve_json_pointers", document=document, pointers=[pointer])["results"][0]


def message(pointer, document=DOCUMENT):
    return look_up(pointer, document)["error"]["message"]


def test_long_keys_are_shown_whole():
    text = message(f"/notes/{ANNOTATION.replace('/', '~1')}port")
    assert all(f'"{ANNOTATION}{end}"' in text for end in ("port", "ports", "cert"))


def test_keys_too_long_to_show_keep_their_ends():
    text = message("/x", {"k" * 500 + end: 0 for end in ("one", "two")})
    assert re.findall(r'k(one|two)"', text) == ["one", "two"]


@pytest.mark.parametrize("pointer", ["/items[0]/id", "/items/[0].id", "/user.email"])
def test_dots_and_brackets_are_told_of_slashes(pointer):
    assert "not dots or brackets" in message(pointer)


@pytest.mark.parametrize(
    ("token", "mended"),
    [
        ('id="7"', "id=7"),
        ("id==7", "id=7"),
        ("id=8", 'id="8"'),
        ("id=t-3", 'id="T-3"'),
        ("id='T-3'", 'id="T-3"'),
        ("id=src/a.py/lines", 'id="src~1a.py"'),
        ('id="src/a.py"', 'id="src~1a.py"'),
    ],
)
def test_a_near_miss_of_an_id_is_spelled_out(token, mended):
    assert message(f"/items/{token}").endswith(f"write {mended})")
    assert look_up(f"/items/{mended}")["found"]


@pytest.mark.parametrize(
    ("array", "token", "words"),
    [
        ([], "id=1", 'an array of 0 elements, with none whose "id" is the number 1'),
        ([{"ID": 1}], "id=1", 'its first element\'s keys are "ID"'),
        ([0, {"id": 1}, {"id": 1.0}], "id=1", "2 elements whose"),
        ([{"a": 1, "b": 2}], "keys=[1,2]", "use the side's pointer"),
    ],
)
def test_a_token_says_whether_none_or_several_match(array, token, words):
    error = look_up(f"/{token}", array)["error"]
    assert (error["code"], error["token_index"]) == ("invalid_index", 0)
    assert words in error["message"]


@pytest.mark.parametrize(
    ("first", "shifted"),
    [
        (op("remove", "/a/0"), True),
        (op("move", "/b/-", source="/a/0"), True),
        (op("replace", "/a/0", 0), False),
    ],
)
def test_an_index_out_of_range_mentions_an_earlier_removal(first, shifted):
    result = patch({"a": [1, 2], "b": [1]}, first, op("remove", "/a/2"))
    assert ("a removal shifts the indices" in result["error"]["message"]) == shifted


def test_only_an_add_is_told_of_create_parents():
    assert "create_parents" in patch({}, op("add", "/a/b", 1))["error"]["message"]
    assert "create_parents" not in patch({}, op("replace", "/a/b", 1))["error"]["message"]


def test_taking_a_head_by_its_id_is_told_of_version():
    versions = [{"id": "coder", "document": 1}, {"id": "tester", "document": 2}]
    resolutions = [{"path": "", "take": "coder"}]
    error = refusal("reconcile_versions", base=0, versions=versions, resolutions=resolutions)
    assert [detail["path"] for detail in error["details"]] == ["/resolutions/0/take"]
    assert "send its id as version" in error["message"]


def test_a_diff_of_file_names_warns():
    [warning] = call("diff_json", source="old.json", target="new.JSONC")["warnings"]
    assert warning["code"] == "looks_like_file_name"
    assert "warnings" not in call("diff_json", source="old.json", target="a name")


@pytest.mark.parametrize(
    ("text", "syntax"),
    [("// why\n{}", "jsonc"), ("[1 /* one */]", "jsonc"), ("[1,]", "jsonc"), ("{}\n{}\n", "jsonl")],
)
def test_text_is_told_which_syntax_reads_it(text, syntax):
    advice = f'pass "syntax": "{syntax}".'
    [warning] = call("diff_json", source=text, target=0)["warnings"]
    assert (warning["code"], warning["message"].endswith(advice)) == ("looks_like_json_text", True)
    assert refusal("diff_json", source=text, target="0", json_text=True)["message"].endswith(advice)
    assert call("diff_json", source=text, target=text, syntax=syntax)["equal"]


def test_a_part_of_a_document_is_not_advised_of_syntax():
    resolutions = [{"path": "", "value": "// why\n{}"}]
    assert "warnings" not in call("merge_json", base=0, left=1, right=2, resolutions=resolutions)


@pytest.mark.parametrize("text", ["// a comment", "//example.com/a", "/* */ 1", "[draft] a"])
def test_other_strings_get_no_warning(text):
    assert "warnings" not in call("diff_json", source=text, target=0)
