"""The tools that `mcp --root` adds."""

import json
import os
from pathlib import Path

import pytest

from tests.tools.patch_calls import op

BOARD = '{\n  // Who works on it.\n  "owner": %s,\n  "done": %s\n}\n'
VERSIONS = {"base": "base.json", "left": "left.json", "right": "right.json"}
CLAIM = [{"op": "replace", "path": "/owner", "value": "tester"}]


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def _versions(mcp):
    edits = {"base": ("null", "false"), "left": ('"coder"', "false"), "right": ("null", "true")}
    for name, edit in edits.items():
        Path(f"root/{name}.json").write_text(BOARD % edit)


def test_only_the_tools_that_write_are_annotated_so(mcp):
    notes = {tool["name"]: tool["annotations"] for tool in mcp("tools/list")["tools"]}
    writers = {"patch_json_file", "merge_json_files", "resolve_git_conflicts"}
    assert len(notes) == 10
    assert {name for name in notes if not notes[name]["readOnlyHint"]} == writers
    assert {name for name in notes if notes[name]["destructiveHint"]} == writers


def test_files_are_merged_patched_and_read(call):
    merged = call("merge_json_files", **VERSIONS, output="out.json")
    assert merged == {"clean": True, "conflicts": []}
    assert Path("root/out.json").read_text() == BOARD % ('"coder"', "true")
    assert call("patch_json_file", file="out.json", patch=CLAIM)["applied"]
    assert Path("root/out.json").read_text() == BOARD % ('"tester"', "true")
    assert call("read_json_file", file="out.json", pointers=["/owner"]) == {
        "results": [{"pointer": "/owner", "found": True, "value": "tester"}]
    }


def test_a_conflict_or_a_failed_patch_changes_no_file(call):
    call("patch_json_file", file="right.json", patch=CLAIM)
    before = snapshot()
    failed = call(
        "patch_json_file", file="base.json", patch=[*CLAIM, {"op": "remove", "path": "/x"}]
    )
    assert (failed["applied"], failed["error"]["operation_index"]) == (False, 1)
    (conflict,) = call("merge_json_files", **VERSIONS, output="left.json")["conflicts"]
    assert (conflict["path"], conflict["right"]["value"]) == ("/owner", "tester")
    stray = [{"path": "/done", "take": "left"}]
    assert "error" in call("merge_json_files", **VERSIONS, output="left.json", resolutions=stray)
    assert snapshot() == before

    decision = [{"path": "/owner", "value": "both"}]
    settled = call("merge_json_files", **VERSIONS, output="left.json", resolutions=decision)
    assert settled == {"clean": True, "conflicts": [], "resolved": ["/owner"]}
    assert Path("root/left.json").read_text() == BOARD % ('"both"', "true")


def test_logs_are_arrays_from_their_first_line(call):
    for name in VERSIONS:
        Path(f"root/{name}.jsonl").write_text('{"by":"base"}\n', "utf-16")
        if name != "base":
            entry = [{"op": "add", "path": "/-", "value": {"by": name}}]
            assert call("patch_json_file", file=f"{name}.jsonl", patch=entry)["applied"]
    logs = {name: f"{name}.jsonl" for name in VERSIONS}
    call("merge_json_files", **logs, output="out.jsonl", rules=[{"path": "", "merge": "append"}])
    lines = Path("root/out.jsonl").read_text("utf-16").splitlines()
    assert lines == [f'{{"by":"{name}"}}' for name in VERSIONS]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("../outside.json", "inside the root"),
        ("{folder}/outside.json", "outside the root"),
        ("{folder}/root-too/a.json", "outside the root"),
        ("{folder}/root/out", "outside the root"),
        ("{folder}/root/.git/a.json", "into .git"),
        ("out", "outside the root"),
        ("up/outside.json", "outside the root"),
        ("dangling", "outside the root"),
        (".git/a.json", "into .git"),
        ("sub/.GIT/a.json", "into .git"),
        ("into-git", "into .git"),
        ("loop", "loop of links"),
        ("past-loop", "loop of links"),
        ("pipe", "not a regular file"),
        ("", "not a regular file"),
        ("a\0b", "cannot be the name"),
        ("\ud800", "cannot be the name"),
        ("x" * 5_000, "cannot"),
        ("no/folder.json", "No such file"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_name_that_is_not_a_file_in_the_root_is_refused(call, name, words):
    Path("root/.git").mkdir()
    for path in ("outside.json", "root/.git/a.json"):
        Path(path).write_text('{"owner": null}')
    links = {"out": "../outside.json", "up": "..", "dangling": "../new.json"}
    links |= {"into-git": ".git/a.json", "loop": "loop", "past-loop": "loop/../out"}
    for link, target in links.items():
        Path("root", link).symlink_to(target)
    os.mkfifo("root/pipe")
    before, name = snapshot(), name.format(folder=Path.cwd())
    for argument, result in [
        ("/file", call("read_json_file", file=name, pointers=[""])),
        ("/file", call("patch_json_file", file=name, patch=CLAIM)),
        ("/left", call("merge_json_files", **VERSIONS | {"left": name}, output="out.json")),
        ("/output", call("merge_json_files", **VERSIONS, output=name)),
    ]:
        (detail,) = result["error"]["details"]
        assert (result["error"]["code"], detail["path"]) == ("invalid_arguments", argument)
        # From Python 3.13 on, a link is followed past a loop, and then seen to lead outside.
        assert words in detail["message"] or name == "past-loop"
    assert snapshot() == before


def test_a_link_inside_the_root_and_a_file_named_dash_are_ordinary(call):
    Path("root/-").symlink_to("base.json")
    assert call("patch_json_file", file="-", patch=CLAIM)["applied"]
    assert Path("root/base.json").read_text() == BOARD % ('"tester"', "false")


def test_an_absolute_path_inside_the_root_is_taken(call):
    names = {name: str(Path("root", file).resolve()) for name, file in VERSIONS.items()}
    output = str(Path("root/out.json").resolve())
    assert call("merge_json_files", **names, output=output)["clean"]
    assert call("patch_json_file", file=output, patch=CLAIM)["applied"]
    (owner,) = call("read_json_file", file=output, pointers=["/owner"])["results"]
    assert owner["value"] == "tester"


def test_a_patch_says_what_went_and_what_came_and_a_dry_run_writes_nothing(call):
    Path("root/a.json").write_text(json.dumps({"list": [0] * 5_000, "tags": ["a", "b"], "n": 1}))
    operations = [
        op("test", "/n", 1),
        op("replace", "/list", {}),
        op("remove", "/tags/=b"),
        op("add", "/tags/-", None),
        op("copy", "/list/tags", source="/tags"),
        op("move", "/n", source="/tags/0"),
    ]
    before = snapshot()
    result = call("patch_json_file", file="a.json", patch=operations, dry_run=True)
    assert result["changes"] == [
        "/n: unchanged",
        "/list: replaced an array of 5,000 elements with an object with 0 members",
        '/tags/1: removed the string "b"',
        "/tags/1: added null",
        "/list/tags: copied in an array of 2 elements from /tags",
        '/n: replaced the number 1 with the string "a" from /tags/0',
    ]
    assert call("patch_json_file", file="new.json", patch=[], create=True, dry_run=True)["applied"]
    assert snapshot() == before
    assert call("patch_json_file", file="a.json", patch=operations) == result
    assert snapshot() != before


@pytest.mark.parametrize(
    ("operation", "advice"),
    [
        (op("add", "/tasks", {"id": 2}), "end the path with /-"),
        (op("add", "/tasks/-", '{"id": 2}'), "Send the value itself"),
        (op("add", "/tasks/-", {"id": 1}), "choose another id"),
    ],
)
def test_a_slip_is_refused_by_the_tool_and_the_command(call, cli, operation, advice):
    Path("root/a.json").write_text('{"tasks": [{"id": 1}]}')
    Path("edit").write_text(json.dumps([operation]))
    before = snapshot()
    assert advice in call("patch_json_file", file="a.json", patch=[operation])["error"]["message"]
    status, _, err = cli("patch", "root/a.json", "edit", "-o", "root/a.json")
    assert (status, advice in err) == (2, True)
    assert snapshot() == before
    status, out, _ = cli("patch", "root/a.json", "edit")
    assert (status, advice in json.loads(out)["warnings"][0]["message"]) == (0, True)


@pytest.mark.parametrize("content", [b"", b" \n", b"\xef\xbb\xbf"])
def test_with_create_an_empty_file_counts_as_missing(call, content):
    Path("root/a.json").write_bytes(content)
    assert "error" in call("patch_json_file", file="a.json", patch=[op("add", "/a", 1)])
    assert call("patch_json_file", file="a.json", patch=[op("add", "/a", 1)], create=True)[
        "applied"
    ]
    assert Path("root/a.json").read_text("utf-8-sig") == '{"a": 1}\n'


def test_syntax_overrides_the_name(call):
    for name in VERSIONS:
        Path(f"root/{name}.json").write_text("[1]\n")
    for name in ("left", "right"):
        entry = [{"op": "add", "path": "/-", "value": name}]
        assert call("patch_json_file", file=f"{name}.json", patch=entry, syntax="jsonl")["applied"]
    rules = [{"path": "", "merge": "append"}]
    assert call("merge_json_files", **VERSIONS, output="out", rules=rules, syntax="jsonl")["clean"]
    assert Path("root/out").read_text() == '[1]\n"left"\n"right"\n'
    (last,) = call("read_json_file", file="out", pointers=["/2"], syntax="jsonl")["results"]
    assert last["value"] == "right"

    Path("root/one.jsonl").write_text("[1]\n")
    (first,) = call("read_json_file", file="one.jsonl", pointers=["/0"], syntax="json")["results"]
    assert first["value"] == 1


@pytest.mark.parametrize(
    ("name", "syntax", "paths", "expected"),
    [
        ("new.json", None, ["/a", "/b"], '{"a": 1, "b": 1}\n'),
        ("new.jsonl", "json", ["/a", "/b"], '{"a": 1, "b": 1}\n'),
        ("new.jsonl", None, ["/-", "/-"], "1\n1\n"),
        ("new.json", "jsonl", ["/-", "/-"], "1\n1\n"),
    ],
)
def test_create_starts_a_missing_file_and_patches_one_that_exists(
    call, name, syntax, paths, expected
):
    def patch(kind, path, **options):
        operation = op(kind, path, 1)
        return call("patch_json_file", file=name, patch=[operation], syntax=syntax, **options)

    before = snapshot()
    assert 'pass "create": true' in patch("add", paths[0])["error"]["message"]
    assert not patch("replace", "/0", create=True)["applied"]
    assert snapshot() == before
    assert all(patch("add", path, create=True)["applied"] for path in paths)
    assert Path("root", name).read_text() == expected


@pytest.mark.parametrize(("text", "is_told"), [("{}\n{}\n", True), ("{}\n{\n", False), ("", False)])
def test_lines_under_another_name_are_told_of_syntax(call, text, is_told):
    Path("root/a.json").write_text(text)
    error = call("read_json_file", file="a.json", outline=True)["error"]
    assert (error["code"], "syntax jsonl" in error["message"]) == ("invalid_json", is_told)


def test_files_that_repeat_a_key_are_merged_by_lines(call):
    text = '{\n  "//": "%s",\n  "a": 0,\n  "//": "two",\n  "b": %d\n}\n'
    for name, edit in {"base": ("one", 0), "left": ("ONE", 0), "right": ("one", 1)}.items():
        Path(f"root/{name}.json").write_text(text % edit)
    result = call("merge_json_files", **VERSIONS, output="out.json")
    assert (result["clean"], result["warnings"][0]["code"]) == (True, "duplicate_key")
    assert Path("root/out.json").read_text() == text % ("ONE", 1)

    Path("root/right.json").write_text(text % ("1", 1))
    before = snapshot()
    (conflict,) = call("merge_json_files", **VERSIONS, output="out.json")["conflicts"]
    assert ("its lines conflict" in conflict["hint"], snapshot()) == (True, before)


def test_a_new_output_is_as_private_as_its_inputs(call):
    for name in VERSIONS.values():
        Path("root", name).chmod(0o600)
    assert call("merge_json_files", **VERSIONS, output="out.json")["clean"]
    assert Path("root/out.json").stat().st_mode & 0o777 == 0o600


def test_a_patch_may_be_text_and_broken_text_is_told_its_fault(call):
    assert call("patch_json_file", file="base.json", patch=json.dumps(CLAIM))["applied"]
    error = call("patch_json_file", file="base.json", patch=json.dumps(CLAIM)[:-1])["error"]
    assert (error["code"], "ends too soon" in error["message"]) == ("invalid_json", True)
