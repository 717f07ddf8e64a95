"""700 merges of JSON files from the histories of public repositories."""

import json
from pathlib import PurePosixPath

import pytest

from tests.real_data.merges import SIDES, is_committed, read_merges
from tests.support.exact import dump, load
from tests.support.handlers import call, post


@pytest.fixture(scope="module")
def cases(data):
    return read_merges(data / "merges.jsonl.xz", 700)


def merge_texts(case, **options):
    return call("merge_json", **{side: case[side] for side in SIDES}, json_text=True, **options)


def test_default_rules_in_both_forms(cases, report):
    clean = by_value = by_bytes = 0
    for case in cases:
        body = ",".join(f'"{side}":{case[side]}' for side in SIDES)
        values, texts = load(post("merge_json", f"{{{body}}}")["body"]), merge_texts(case)
        assert dump(values["preview"]) == dump(load(texts["preview"]))
        assert [c["path"] for c in values["conflicts"]] == [c["path"] for c in texts["conflicts"]]
        clean += texts["clean"]
        by_value += texts["clean"] and is_committed(texts["merged"], case)
        by_bytes += texts["merged"] == case["committed"]
    report(f"{clean} clean, {by_value} equal the commit, {by_bytes} byte for byte")
    assert (clean, by_value) == (572, 559)
    assert by_bytes >= 0.95 * by_value


def test_following_the_advice(cases, report):
    clean = by_value = 0
    for case in cases:
        rules = []
        while True:
            result = merge_texts(case, rules=rules)
            advised = [c["suggested_rule"] for c in result["conflicts"] if "suggested_rule" in c]
            assert not any(rule in rules for rule in advised)
            if not advised:
                break
            rules += advised
        clean += result["clean"]
        by_value += result["clean"] and is_committed(result["merged"], case)
    report(f"with each suggested rule: {clean} clean, {by_value} equal the commit")
    assert by_value >= 577


def is_right_with(preset, case):
    arguments = {side: case[side] for side in SIDES} | {"syntax": "jsonc", "preset": preset}
    result = json.loads(post("merge_json", arguments)["body"])
    # A file that repeats a key is refused, and so has no `clean`.
    return result.get("clean", False) and is_committed(result["merged"], case)


def test_the_npm_preset_gets_more_hard_merges_right_than_generic(data, report):
    cases = read_merges(data / "hard-merges.jsonl.xz", 526)
    packages = [case for case in cases if PurePosixPath(case["path"]).name == "package.json"]
    npm, generic = (sum(is_right_with(name, c) for c in packages) for name in ("npm", "generic"))
    report(f"Of {len(packages)} package.json files, npm gets {npm} right, and generic {generic}.")
    assert npm > generic
