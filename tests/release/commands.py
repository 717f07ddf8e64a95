"""The commands, the calls of the file tools and the uses of git to record."""

from tests.release.calls import TWO_HEADS, history
from tests.release.documents import board, edited, saved, text
from tests.release.rule_calls import COMMENTED, LOGS
from tests.release.running import CHECKOUT

_SIDES = ("base", "left", "right")
_RULES = """[
  // Comments are allowed here.
  {"path": "/n", "merge": "counter"},
  {"files": "*.jsonl", "path": "", "merge": "append"},
  {"files": "state/**/*.json", "path": "/at", "merge": "max"},
]"""
_COUNTS = [f'{{"n": {n}, "at": {at}}}\n' for n, at in [(1, 1), (2, 5), (2, 3)]]
_COLLIDING = [f'{{\n  "a": {n},\n  "b": [{n}],\n  "c": 0\n}}\n' for n in range(3)]
_NOTEBOOKS = [
    text(
        {
            "cells": [
                {"id": "a", "execution_count": run, "outputs": [], "source": ["import os\n", one]},
                {"id": "b", "execution_count": None, "outputs": [], "source": [two]},
            ],
            "nbformat": 4,
        },
        {"indent": 1},
    )
    for run, one, two in [(1, "x = 1", "x"), (2, "x = 2", "x"), (3, "x = 1", "print(x)")]
]
_PACKAGES = [
    text({"version": version, "dependencies": dict.fromkeys(names, "^1.0.0")}, {"indent": 2})
    for version, names in [("1.0.0", "adf"), ("1.1.0", "acdf"), ("1.0.0", "abdf")]
]


def command_calls(random):
    """The arguments of `run_command`."""
    yield from _on_boards(random)
    yield from _merges_with_rules()
    yield from _in_other_syntaxes()
    yield from _driver_on_cases()
    yield from _driver_with_flags()


def _on_boards(random):
    rules = ["--keyed", "/tasks=id", "--set", "/tags", "--set", "/tasks/*/tags"]
    for flags, encoding in [
        ([], "utf-8"),
        (["--json"], "utf-8"),
        ([*rules, "--json", "--prefer", "left", "-o", "out"], "utf-8"),
        ([*rules, "--prefer", "left"], "utf-8-sig"),
        ([*rules, "--prefer", "right"], "utf-16"),
        ([*rules, "--prefer", "right", "--output", "left"], "utf-8"),
    ]:
        base = board(random)
        texts = saved(random, [base, edited(random, base, 5), edited(random, base, 5)])
        contents = [each.encode(encoding).decode("latin-1") for each in texts]
        files = dict(zip(("base", "left", "right"), contents, strict=True))
        yield {"command": ["merge", *files, *flags], "files": files}

    files = {name: f'{{"a": {n}, "b": {n}}}\n' for n, name in enumerate(("base", "left", "right"))}
    for flags in (
        ["--take", "/a=left", "--take", "/b=right"],
        ["--take", "/a=base", "--take", "/b=delete"],
        ["--take", "/a=left", "-o", "left"],
        ["--take", "/c=left"],
        ["--unknown"],
    ):
        yield {"command": ["merge", *files, *flags], "files": files}
    yield {"command": ["merge", "base", "-", "base"], "files": files, "stdin": '{"a":  1.0}'}

    document = board(random)
    files = {
        "doc": text(document, {"indent": 1}),
        "new": text(edited(random, document)),
        "adds": '[{"op": "add", "path": "/tags/-", "value": 1.50}]',
        "fails": '[{"op": "test", "path": "/cfg/n", "value": true}]',
        "early": '{"a": 1}',
        "late": '{"a": 2, "b": 0}',
        "history": text(history(random)),
        "versions": f'[{{"id":"p","clock":{{"p":1}},"document":0}},{TWO_HEADS}]',
        "broken": '{"a": ',
    }
    for line in (
        "pointer doc /cfg /tags/0",
        "pointer doc /none",
        "pointer broken /a",
        "pointer missing /a",
        "clocks early late",
        "diff doc new",
        "diff doc doc",
        "diff doc new --by-id --include-old",
        "diff doc new --ignore-order",
        "patch doc adds",
        "patch doc fails",
        "reconcile history",
        "reconcile versions",
    ):
        command = line.split()
        yield {"command": command, "files": {n: files[n] for n in command if n in files}}
    yield {"command": ["mcp"], "files": {}, "stdin": '{"jsonrpc":"2.0","id":1,"method":"ping"}\n'}


def _on_sides(command, texts, flags, suffix=""):
    files = {side + suffix: each for side, each in zip(_SIDES, texts, strict=True)}
    return {"command": [command, *files, *flags.split()], "files": files | {"rules": _RULES}}


def _merges_with_rules():
    yield _on_sides("merge", _PACKAGES, "--auto")
    yield _on_sides("merge", _PACKAGES, "--preset npm")
    yield _on_sides("merge", _NOTEBOOKS, "--preset notebook")
    yield _on_sides("merge", ["{}", '{"a": {"x": 1}}', '{"a": {"y": 2}}'], "--auto")
    yield _on_sides("merge", ['["a"]', '["a", "b"]', '["a", "c"]'], "--auto --take /1:1=both")
    yield _on_sides("merge", _COLLIDING, "--auto --json")
    yield _on_sides("merge", _COUNTS, "--rules rules --json", ".json")
    yield _on_sides("merge", _COUNTS, "--rules rules --prefer right", ".json")
    yield _on_sides("merge", _COUNTS, "--rules base")
    yield _on_sides("merge", LOGS[0], "--rules rules", ".jsonl")
    yield _on_sides("merge", LOGS[0], "--auto --syntax jsonl")
    yield _on_sides("merge", COMMENTED[0], "--auto -o out")
    yield _on_sides("merge", COMMENTED[0], "--syntax json")


def _in_other_syntaxes():
    files = {
        "doc": COMMENTED[0][0],
        "log": LOGS[0][0],
        "log.ndjson": LOGS[0][1],
        "adds": '[{"op": "add", "path": "/list/-", "value": {"a": 1.50}}]',
        "appends": '{"equal": false, "patch": [{"op": "add", "path": "/-", "value": {"a": 1}}]}',
    }
    for line in (
        "patch doc adds -o doc",
        "patch doc appends --output out",
        "patch doc adds --syntax json",
        "patch log appends --syntax jsonl -o log",
        "pointer doc /list/0 --syntax jsonc",
        "pointer log.ndjson /1",
        "diff log log.ndjson",
    ):
        command = line.split()
        yield {"command": command, "files": {n: files[n] for n in command if n in files}}


def _driver_on_cases():
    for expected in sorted(CHECKOUT.glob("tests/cases/*/expected.*")):
        inputs = sorted({*expected.parent.iterdir()} - {expected})
        files = {path.stem: path.read_bytes().decode("latin-1") for path in inputs}
        flags = [f"--path={expected.parent.name}{expected.suffix}"]
        flags += ["--rules=rules"] if "rules" in files else []
        yield {"command": ["git-merge", *_SIDES, *flags], "files": files}


def _driver_with_flags():
    for texts, flags in [
        (_COLLIDING, ""),
        (_COLLIDING, "--marker-size=9 --base-label=old --ours-label=main --theirs-label=topic"),
        (_COLLIDING, "--prefer ours"),
        (_COLLIDING, "--prefer theirs --set /b"),
        (_COLLIDING, "--unknown"),
        (_COLLIDING, "--rules=missing"),
        (_COUNTS, "--rules=rules --path=state/a/b.json"),
        (_COUNTS, "--rules=rules --path=b.json"),
        (_PACKAGES, "--path=package.json"),
        (_PACKAGES, "--path=package-lock.json"),
        (_PACKAGES, "--virtual-base"),
        (_NOTEBOOKS, "--path=a.ipynb"),
        (LOGS[0], "--rules=rules --path=a.jsonl"),
        (LOGS[1], "--syntax jsonl --keyed =id"),
        (LOGS[1], ""),
        (["", '{"a": 1}\n', '{"b": 2}\n'], "--path=a.json"),
        (["{}\n", '{"a": {"x": 1}}\n', '{"a": {"y": 2}}\n'], "--path=a.json"),
        (["a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\n"], "--path=a.json"),
        *((texts, "--path=a.jsonc") for texts in COMMENTED),
    ]:
        yield _on_sides("git-merge", texts, flags)


def file_tool_calls():
    """The arguments of `call_file_tool`."""
    files = {"doc.json": COMMENTED[0][0], "log.jsonl": '{"id": 1}\n'}
    adds = {"op": "add", "path": "/list/-", "value": {"a": 1}}
    for tool, arguments in [
        ("read_json_file", {"file": "doc.json", "pointers": ["", "/list/1", "/none"]}),
        ("read_json_file", {"file": "log.jsonl", "pointers": ["/0/id"]}),
        ("read_json_file", {"file": "doc.json", "query": "$.list[?@ > 1]"}),
        ("read_json_file", {"file": "doc.json", "outline": True}),
        ("read_json_file", {"file": "missing.json", "pointers": [""]}),
        ("read_json_file", {"file": "a/../doc.json", "pointers": [""]}),
        ("patch_json_file", {"file": "doc.json", "patch": [adds]}),
        ("patch_json_file", {"file": "doc.json", "patch": [adds, adds | {"path": "/x/y"}]}),
        ("patch_json_file", {"file": "log.jsonl", "patch": [adds | {"path": "/-"}]}),
        ("patch_json_file", {"file": "missing.json", "patch": [adds]}),
        (
            "patch_json_file",
            {"file": "missing.json", "patch": [adds], "create": True, "create_parents": True},
        ),
    ]:
        yield {"tool": tool, "arguments": arguments, "files": files}

    counts = {"rules": [{"path": "/n", "merge": "counter"}]}
    for texts, options in [
        (_COUNTS, {}),
        (_COUNTS, counts | {"prefer": "right"}),
        (_COUNTS, counts | {"resolutions": [{"path": "/at", "value": 9}]}),
        (COMMENTED[0], {}),
        (COMMENTED[1], {}),
    ]:
        arguments = {name: name for name in (*_SIDES, "output")} | options
        files = dict(zip(_SIDES, texts, strict=True))
        yield {"tool": "merge_json_files", "arguments": arguments, "files": files}


GIT_SETUPS = [
    {"flags": [], "files": {}},
    {"flags": ["--rules", "rules"], "files": {"rules": _RULES}},
    {"flags": ["--preset", "npm"], "files": {}},
    {"flags": [], "files": {".gitattributes": "*.png binary\r\npackage-lock.json merge=ours"}},
    {"flags": [], "files": {".gitattributes": "*.ipynb merge=jupyternotebook\n"}},
]
"""The arguments of `set_up_git`."""
