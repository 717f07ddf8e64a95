"""With `syntax`, a reconcile keeps the layout and the comments of its versions."""

import json
import re
from random import Random

import pytest

from tests.core.history.gossip import covers
from tests.support.handlers import call, faulted_paths, refusal

BASE = """// The settings
{
    "retries": 1, // at most 5
    "tasks": [
        {"id": "a"} // the first
    ],
    "price": 19.90
}
"""


def reconcile(base, syntax="jsonc", options=None, **heads):
    versions = [{"id": name, "document": text} for name, text in heads.items()]
    arguments = {"base": base, "versions": versions, "syntax": syntax, "preset": "generic"}
    return call("reconcile_versions", arguments | (options or {}))


def edited(*changes):
    text = BASE
    for old, new in changes:
        text = text.replace(old, new)
    return text


RETRIES = '"retries": 1', '"retries": 2'
TASK = '{"id": "a"} // the first', '{"id": "a"}, // the first\n        {"id": "b"} // the second'
REMARK = '    "price"', '    // in euros\n    "price"'


@pytest.mark.parametrize("count", [1, 2, 3])
def test_each_heads_edits_and_comments_are_in_bases_layout(count):
    changes = [RETRIES, TASK, REMARK][:count]
    result = reconcile(BASE, **{f"h{n}": edited(change) for n, change in enumerate(changes)})
    assert (result["merged"], result["preview"]) == (edited(*changes),) * 2
    assert "warnings" not in result


def test_comments_that_collide_all_stay():
    heads = {name: edited((REMARK[0], f'    // by {name}\n    "price"')) for name in "abc"}
    result = reconcile(BASE, **heads)
    assert re.findall("// by (.)", result["merged"]) == ["a", "b", "c"]
    assert [each["code"] for each in result["warnings"]] == ["comment_conflict"]


@pytest.mark.parametrize(
    ("choice", "retries"), [({"version": "b"}, "3"), ({"value": "4.0"}, "4.0")]
)
def test_a_conflict_shows_base_until_it_is_settled(choice, retries):
    heads = {"a": edited(RETRIES), "b": edited((RETRIES[0], '"retries": 3')), "c": edited(REMARK)}
    result = reconcile(BASE, **heads)
    assert (result["merged"], result["preview"]) == (None, edited(REMARK))
    assert [side["value"] for side in result["conflicts"][0]["versions"]] == ["2", "3"]
    settled = reconcile(BASE, options={"resolutions": [{"path": "/retries", **choice}]}, **heads)
    assert settled["merged"] == edited(REMARK, (RETRIES[0], f'"retries": {retries}'))


def test_json_lines_stay_lines():
    heads = {name: f'{{"id": 0}}\n{{"id": "{name}"}}\n' for name in "abc"}
    merged = reconcile('{"id": 0}\n', "jsonl", **heads)["merged"]
    assert merged == '{"id": 0}\n{"id": "a"}\n{"id": "b"}\n{"id": "c"}\n'

    versions = [{"id": name, "document": text} for name, text in heads.items()]
    arguments = {"base": "0\n", "versions": versions, "syntax": "jsonl"}
    arguments["resolutions"] = [{"path": "", "value": "{}"}]
    assert faulted_paths("reconcile_versions", arguments) == ["/resolutions/0/value"]


def test_a_repeated_key_is_not_dropped():
    versions = [{"id": "a", "document": '{"k": 1, "k": 2}'}, {"id": "b", "document": '{"b": 1}'}]
    error = refusal("reconcile_versions", base="{}", versions=versions, syntax="json")
    assert '"k"' in error["message"]


def comments(text):
    return set(re.findall(r"// \w+", text))


@pytest.mark.parametrize("seed", range(10))
def test_peers_whose_histories_cross_keep_every_comment(seed):
    random = Random(seed)
    start = '{\n  "owner": "none",\n  "count": 0,\n  "tasks": [\n    {"id": "z"}\n  ]\n}\n'
    versions = [{"id": "start", "clock": {}, "document": start}]
    latest = dict.fromkeys("abcd", versions[0])
    rules = [{"path": "/count", "merge": "counter"}]
    for step in range(16):
        peer, *others = random.sample("abcd", random.choice([1, 1, 2, 3, 4]))
        tips = [latest[each] for each in (peer, *others)]
        known = [v for v in versions if any(covers(tip["clock"], v["clock"]) for tip in tips)]
        options = {"rules": rules, "preset": "generic", "actor": peer}
        conflicts = call("reconcile_versions", versions=known, syntax="jsonc", **options)[
            "conflicts"
        ]
        options["resolutions"] = [
            {"path": each["path"], "version": random.choice(each["versions"])["id"]}
            for each in conflicts
        ]
        result = call("reconcile_versions", versions=known, syntax="jsonc", **options)
        text = result["merged"]

        def value(text):
            return json.loads(re.sub("//.*", "", text))

        values = [each | {"document": value(each["document"])} for each in known]
        assert value(text) == call("reconcile_versions", versions=values, **options)["merged"]
        assert comments(text) == set().union(*(comments(tip["document"]) for tip in tips))

        text = re.sub(r'"count": (\d+)', lambda found: f'"count": {int(found[1]) + 1}', text)
        text = text.replace("[\n", f'[\n    {{"id": "{peer}{step}"}}, // task{step}\n')
        if random.random() < 0.5:
            text = re.sub(r'"owner": "\w+"', f'"owner": "{peer}{step}"', text)
        latest[peer] = {"id": f"v{step}", "clock": result["next_clock"], "document": text}
        versions.append(latest[peer])
