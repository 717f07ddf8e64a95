"""`max_chars` and `offset` of read_json_file."""

import json
from pathlib import Path

import pytest

TASKS = [{"id": n, "title": f"Task {n}", "notes": "x" * 100} for n in range(1_600)]


@pytest.fixture
def read(call):
    Path("root/a.json").write_text(json.dumps({"name": "board", "tasks": TASKS}))
    return lambda **arguments: call("read_json_file", file="a.json", **arguments)


def length(reply):
    return len(json.dumps(reply, separators=(",", ":"), ensure_ascii=False))


def test_only_the_largest_values_give_way_to_outlines(read):
    reply = read(pointers=["/name", "/tasks", "/tasks/0", "/missing"])
    name, tasks, task, missing = reply["results"]
    assert (name["value"], task["value"], missing["found"]) == ("board", TASKS[0], False)
    assert ("value" in tasks, tasks["outline"].splitlines()[0]) == (False, "array of 1,600")
    assert [warning["code"] for warning in reply["warnings"]] == ["outlined"]


def test_a_larger_limit_gives_the_value(read):
    assert read(pointers=["/tasks"], max_chars=1e6) == {
        "results": [{"pointer": "/tasks", "found": True, "value": TASKS}]
    }


def test_a_reply_that_fits_is_whole(read):
    whole = read(pointers=["/tasks/0"])
    assert read(pointers=["/tasks/0"], max_chars=length(whole) + 60) == whole
    assert "warnings" in read(pointers=["/tasks/0"], max_chars=length(whole) - 1)


@pytest.mark.parametrize("max_chars", [1_000, 5_000, 40_000])
@pytest.mark.parametrize(
    "asked", [{"pointers": ["", "/tasks"]}, {"query": "$..*"}, {"query": "$.*", "outline": True}]
)
def test_a_reply_stays_within_the_limit(read, asked, max_chars):
    reply = read(**asked, max_chars=max_chars)
    assert reply["results"]
    assert length(reply) <= max_chars


@pytest.mark.parametrize("max_chars", [40_000, 4_000])
def test_offset_pages_through_the_matches(read, max_chars):
    ids, offset = [], 1_350
    while offset is not None:
        page = read(query="$.tasks[*].id", offset=offset, max_chars=max_chars)
        assert page["total"] == 1_600
        ids += [match["value"] for match in page["results"]]
        offset = page.get("next_offset")
    assert ids == list(range(1_350, 1_600))


def test_an_offset_past_the_end_gives_no_match(read):
    assert read(query="$.name", offset=1) == {"results": [], "total": 1}


@pytest.mark.parametrize("offset", [-1, 1.5, True, "many", 1e30])
def test_an_offset_is_a_whole_number(read, offset):
    assert read(query="$", offset=offset)["error"]["details"][0]["path"] == "/offset"


def test_an_offset_needs_a_query(read):
    assert read(pointers=["/tasks"], offset=100)["error"]["details"][0]["path"] == "/offset"
