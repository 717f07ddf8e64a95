"""Public test suites for JSON, JSON Pointer and JSON Patch."""

import json

import pytest

from tests.support.exact import dump, load
from tests.support.handlers import call, post, refusal


def test_every_valid_text_is_read_and_comes_back_the_same(data):
    paths = sorted((data / "json-accept").glob("*.json"))
    assert len(paths) == 95
    for path in paths:
        text = path.read_bytes()
        reply = post("resolve_json_pointers", b'{"pointers":[""],"document":%s}' % text)
        assert dump(load(reply["body"])["results"][0]["value"]) == dump(load(text))
        merge = {"base": "[]", "left": "[]", "right": text.decode(), "json_text": True}
        if "duplicated_key" in path.name:  # a merged text would lose the repeat
            assert 'repeats "a"' in refusal("merge_json", merge)["message"]
        else:
            assert dump(load(call("merge_json", merge)["merged"])) == dump(load(text))


def test_pointer_syntax(data, report):
    groups = json.loads((data / "json-pointer-syntax.json").read_bytes())
    cases = [case for group in groups for case in group["tests"] if isinstance(case["data"], str)]
    assert cases
    results = call("resolve_json_pointers", document={}, pointers=[c["data"] for c in cases])
    codes = [result.get("error", {}).get("code") for result in results["results"]]
    assert [code != "invalid_syntax" for code in codes] == [case["valid"] for case in cases]
    report(f"{len(cases)} pointer syntax cases agree")


@pytest.mark.parametrize("name", ["json-patch-tests.json", "json-patch-spec-tests.json"])
def test_json_patch(data, name, report):
    cases = [case for case in load((data / name).read_bytes()) if not case.get("disabled")]
    assert cases
    for case in cases:
        reply = post("apply_json_patch", dump({"document": case["doc"], "patch": case["patch"]}))
        result = load(reply["body"])
        assert reply["statusCode"] in (200, 422)
        assert result.get("applied", False) == ("error" not in case), case
        if "expected" in case:
            assert result["document"] == case["expected"], case
    report(f"{len(cases)} cases of {name} pass")
