"""The file tools and `patch` read the project's file."""

import json
from pathlib import Path

import pytest

from tests.tools.patch_calls import op

VERSIONS = {"base": "base.json", "left": "left.json", "right": "right.json"}
SCHEMA = {"properties": {"tasks": {"items": {"required": ["title"]}}}}


def write(files):
    for name, content in files.items():
        path = Path("root", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))


@pytest.fixture
def board(mcp):
    """Its second task already breaks the schema."""
    project = [{"files": "board.json", "schema": "schema.json"}]
    tasks = [{"id": 1, "title": "a"}, {"id": 2}]
    write({".agent-tools.json": project, "schema.json": SCHEMA, "sub/board.json": {"tasks": tasks}})
    return Path("root/sub/board.json")


def test_a_patch_that_brings_a_schema_error_is_refused(call, cli, board):
    before, edit = board.read_text(), [op("add", "/tasks/-", {"id": 3})]
    message = call("patch_json_file", file="sub/board.json", patch=edit)["error"]["message"]
    assert '/tasks/2 would break the file\'s schema: "title" is a required property' in message
    for output in ["-o", str(board)], []:
        status, out, err = cli("patch", str(board), "edit", *output, edit=edit)
        assert (status, out, "schema" in err) == (2, b"", True)
    assert board.read_text() == before


def test_an_error_that_was_there_may_stay_and_shift(call, board):
    edit = [op("add", "/tasks/0", {"id": 0, "title": "b"})]
    assert call("patch_json_file", file="sub/board.json", patch=edit)["applied"]


@pytest.mark.parametrize("kind", ["append", "unchecked"])
def test_a_rule_lets_a_log_repeat_a_name(call, kind):
    write({"log.jsonl": '{"name": "build"}\n'})
    arguments = {"file": "log.jsonl", "patch": [op("add", "/-", {"name": "build"})]}
    assert "error" in call("patch_json_file", **arguments)
    write({".agent-tools.json": [{"files": "*.jsonl", "path": "", "merge": kind}]})
    assert call("patch_json_file", **arguments)["applied"]


def test_a_merge_takes_its_own_rules_and_then_the_projects(call):
    write({file: {"runs": runs} for file, runs in zip(VERSIONS.values(), (5, 6, 7), strict=True)})
    write({".agent-tools.json": [{"files": "out.json", "path": "/runs", "merge": "counter"}]})
    assert not call("merge_json_files", **VERSIONS, output="other.json")["clean"]
    assert call("merge_json_files", **VERSIONS, output="out.json")["clean"]
    assert json.loads(Path("root/out.json").read_text()) == {"runs": 8}
    own = [{"path": "/runs", "merge": "atomic"}]
    assert not call("merge_json_files", **VERSIONS, output="out.json", rules=own)["clean"]


def test_a_file_above_the_root_is_not_read(call):
    write({"a.json": {}, "../.agent-tools.json": "not JSON"})
    assert call("patch_json_file", file="a.json", patch=[op("add", "/a", 1)])["applied"]


def test_a_mistake_in_it_is_named_and_can_be_patched_away(call):
    write({"a.json": {}, ".agent-tools.json": [{"path": "", "merge": "sum"}]})
    arguments = {"file": "a.json", "patch": [op("add", "/a", 1)]}
    message = call("patch_json_file", **arguments)["error"]["message"]
    assert (".agent-tools.json" in message, '"sum"' in message) == (True, True)
    assert call("patch_json_file", file=".agent-tools.json", patch=[op("remove", "/0")])["applied"]
    assert call("patch_json_file", **arguments)["applied"]
