"""Resolutions, `prefer` and `include_preview`, and how a bad option is refused."""

import json

import pytest

from tests.support.handlers import call, faulted_paths, post, refusal

DISPUTE = {"base": {"a": 0, "b": 0}, "left": {"a": 1, "b": 1}, "right": {"b": 2}}


@pytest.mark.parametrize(
    ("decision", "expected"),
    [
        ({"take": "left"}, {"a": 1}),
        ({"take": "right"}, {}),
        ({"take": "base"}, {"a": 0}),
        ({"take": "delete"}, {}),
        ({"value": None}, {"a": None}),
    ],
)
def test_a_resolution_goes_before_prefer(decision, expected):
    result = call("merge_json", **DISPUTE, resolutions=[{"path": "/a", **decision}], prefer="right")
    assert result["merged"] == {**expected, "b": 2}
    assert (result["resolved"], result["conflicts"]) == (["/a", "/b"], [])


def test_a_partly_resolved_merge_is_not_clean():
    result = call("merge_json", **DISPUTE, resolutions=[{"path": "/a", "take": "left"}])
    assert (result["clean"], result["merged"]) == (False, None)
    assert (result["preview"], result["resolved"]) == ({"a": 1, "b": 0}, ["/a"])


def test_include_preview():
    result = call("merge_json", base=1, left=2, right=1, include_preview=False)
    assert result == {"clean": True, "merged": 2, "conflicts": []}
    assert "preview" not in call("merge_json", **DISPUTE, include_preview=False)


@pytest.mark.parametrize(
    ("options", "path"),
    [
        ({"resolutions": [{"path": "/gone", "take": "left"}]}, "/resolutions/0/path"),
        ({"resolutions": [{"path": "/a", "take": "left"}] * 2}, "/resolutions/1/path"),
        ({"resolutions": [{"path": "/a"}]}, "/resolutions/0"),
        ({"resolutions": [{"path": "/a", "take": "left", "value": 0}]}, "/resolutions/0"),
        ({"resolutions": [{"path": "/a", "take": "ours"}]}, "/resolutions/0/take"),
        ({"resolutions": [{"path": "/a", "take": "\ud800"}]}, "/resolutions/0/take"),
        ({"resolutions": [{"path": "/a", "side": "left"}]}, "/resolutions/0/side"),
        ({"left": 1, "resolutions": [{"path": "", "take": "delete"}]}, "/resolutions/0/take"),
        ({"prefer": "base"}, "/prefer"),
        ({"rules": [{"path": "tasks", "merge": "set"}]}, "/rules/0/path"),
        ({"rules": [{"path": "/t", "merge": "keyed"}]}, "/rules/0/key"),
        ({"rules": [{"path": "/t", "merge": "set", "key": "id"}]}, "/rules/0/key"),
        (
            {"rules": [{"path": "/s", "merge": "set"}, {"path": "/t", "merge": "union"}]},
            "/rules/1/merge",
        ),
    ],
)
def test_a_bad_option_is_pointed_at(options, path):
    assert faulted_paths("merge_json", {**DISPUTE, **options}) == [path]


def test_a_resolution_cannot_build_a_document_that_is_too_deep():
    deep = json.loads("[" * 200 + "]" * 200)
    resolutions = [{"path": "/a", "value": deep}]
    assert refusal("merge_json", **DISPUTE, resolutions=resolutions)["code"] == "too_deep"
    resolutions = [{"path": "/a", "value": deep[0]}]
    assert post("merge_json", {**DISPUTE, "resolutions": resolutions})["statusCode"] == 200
