"""700 merges of JSON files from the histories of public repositories."""

from collections import Counter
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


def with_preset(case, preset):
    texts = {side: case[side] for side in SIDES}
    result = call("merge_json", **texts, syntax="jsonc", preset=preset)
    is_clean = result.get("clean", False)  # some of the hard merges are not JSON
    return Counter(clean=is_clean, right=is_clean and is_committed(result["merged"], case))


def test_the_npm_preset_on_the_hard_merges(data, report):
    tally = Counter()
    for case in read_merges(data / "hard-merges.jsonl.xz", 526):
        is_package = PurePosixPath(case["path"]).name == "package.json"
        tally += with_preset(case, "npm" if is_package else "generic")
    report("with npm for package.json: {clean} clean, {right} equal the commit".format_map(tally))
    assert tally["right"] >= 360
