"""Calls that a release answered get the same answers."""

import json
from collections import Counter
from dataclasses import replace

import pytest

from tests.release.cases import CASES, CORRECTED, HOW_TO_MARK, RECORDED, problems
from tests.release.comparison import load, result_breaks
from tests.release.running import SITES, call_mcp, call_tool

CALLS = [case for case in CASES.values() if case.kind == "calls"]
ANSWERED = [case for case in CALLS if case.released["status"] == 200]
STILL_ANSWERED = [case for case in ANSWERED if case.expected["status"] == 200]
TOOLS = json.loads((RECORDED / "tools.json").read_text())


@pytest.mark.parametrize("name", CASES)
def test_a_case_is_answered_as_released(name):
    case = CASES[name]
    found = list(problems(case, case.run(), case.correction))
    assert not found, "\n".join([*found, f"Given: {case.given}", HOW_TO_MARK.format(name)])


@pytest.mark.parametrize("tool", SITES)
def test_mcp_gives_the_same_results(tool):
    for case in [case for case in STILL_ANSWERED if case.given["tool"] == tool][::5]:
        body = case.given["body"]
        reply = load(call_mcp("tools/call", f'{{"name":"{tool}","arguments":{body}}}'))["result"]
        for result in reply["structuredContent"], load(reply["content"][0]["text"]):
            assert list(result_breaks(load(case.run()["reply"]), result)) == [], body


def test_every_correction_names_a_case():
    assert {path.stem for path in CORRECTED.glob("*.json")} <= CASES.keys()


@pytest.mark.parametrize(
    ("now", "corrected", "reason", "passes"),
    [
        (1, None, None, True),
        (2, None, None, False),
        (2, 2, "It was wrong.", True),
        (2, 2, "", False),
        (3, 2, "It was wrong.", False),
        (1, 2, "It was wrong.", False),
        (1, 1, "It was wrong.", False),
    ],
)
def test_a_correction_allows_only_its_own_result(now, corrected, reason, passes):
    def result(merged):
        return {"status": 200, "reply": json.dumps({"merged": merged})}

    case = replace(CALLS[0], released=result(1))
    correction = corrected and {"reason": reason, "result": result(corrected)}
    assert (not list(problems(case, result(now), correction))) == passes


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('{"merged":{"a":1,"b":2}}', '{"merged":{"b":2,"a":1}}'),
        ('{"merged":1.0}', '{"merged":1.00}'),
        ('{"merged":1}', '{"merged":true}'),
        ('{"merged":{}}', '{"merged":{"added":1}}'),
        ('{"merged":{"message":"a"}}', '{"merged":{"message":"b"}}'),
        ('{"merged":"{ }"}', '{"merged":"{}"}'),
        ('{"clean":true}', "{}"),
        ('{"clean":true}', '{"clean":true,"preview":1}'),
        ('{"conflicts":[]}', '{"conflicts":[{"path":""}]}'),
        ('{"resolved":["/a","/b"]}', '{"resolved":["/b","/a"]}'),
        ('{"warnings":[{"code":"a"}]}', '{"warnings":[{"code":"b"}]}'),
        ('{"error":{"code":"a"}}', '{"error":{"code":"b"}}'),
        ('{"error":{"message":"a"}}', '{"error":{"message":""}}'),
    ],
)
def test_a_changed_result_is_noticed(old, new):
    assert list(result_breaks(load(old), load(new)))


def test_wording_and_additions_are_allowed():
    old = '{"conflicts":[{"hint":"a"},{"hint":"a"}],"warnings":[{"code":"a","message":"a"}]}'
    new = '{"conflicts":[{"hint":"b","more":1},{}],"warnings":[{"code":"b"},{"code":"a"}]}'
    assert list(result_breaks(load(old), load(new))) == []


def test_the_recording_uses_every_argument():
    for name, tool in TOOLS.items():
        bodies = [case.given["body"] for case in ANSWERED if case.given["tool"] == name]
        used = {argument for body in bodies for argument in json.loads(body)}
        assert used == tool["inputSchema"]["properties"].keys()


def test_every_rule_decides_some_recorded_results():
    rules = TOOLS["merge_json"]["inputSchema"]["properties"]["rules"]["anyOf"][0]
    for kind in rules["items"]["properties"]["merge"]["enum"]:
        assert any(decides(kind, **case.given) for case in STILL_ANSWERED), kind


def decides(kind, tool, body):
    arguments = json.loads(body)
    rules = arguments.get("rules") or []
    others = [rule for rule in rules if rule["merge"] != kind]
    if others == rules or "resolutions" in arguments:
        return False
    replies = [call_tool(tool, json.dumps(arguments | {"rules": each})) for each in (rules, others)]
    with_it, without_it = (json.loads(each["reply"]) for each in replies)
    return repr(with_it["merged"]) != repr(without_it["merged"])


def reached(arguments, result):
    """The parts of the merge that a call went through, as its arguments and result show."""
    paths = [conflict["path"] for conflict in result["conflicts"]] + result.get("resolved", [])
    if any("/id=" in conflict["path"] for conflict in result["conflicts"]):
        yield "keyed conflict"
    if result.get("resolved") and "resolutions" in arguments:
        yield "resolutions"
    if result.get("resolved") and "prefer" in arguments and "resolutions" not in arguments:
        yield "prefer"
    if len(result.get("heads", ())) > 2:
        yield "many heads, clean" if result["clean"] else "many heads, in conflict"
    if "left" not in arguments or "cfg" not in str(arguments["base"]):
        return
    inputs = [arguments[name] for name in ("base", "left", "right")]
    output = result.get("preview", result["merged"])
    if arguments.get("json_text") and output:
        if "\n " in output and output not in inputs:
            yield "layout"
        if len({each[:4].partition('"')[0] for each in inputs}) > 1:
            yield "restyling"
        inputs = [json.loads(each) for each in inputs]
    for name, kind in ("tasks", "keyed merge"), ("tags", "set merge"):
        arrays = {json.dumps(each.get(name)) for each in inputs if isinstance(each, dict)}
        if len(arrays) == 3 and f"/{name}" not in paths:
            yield kind


def test_the_recording_reaches_every_part_of_the_merge():
    results = [(case.given["body"], json.loads(case.released["reply"])) for case in ANSWERED]
    counts = Counter(
        part
        for body, result in results
        if "conflicts" in result
        for part in reached(json.loads(body), result)
    )
    assert len(counts) == 9, counts
    assert min(counts.values()) >= 5, counts
