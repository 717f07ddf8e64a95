"""The examples in the README and the docs give what those pages say."""

import doctest
import json
import os
import re
import shlex
import subprocess
from pathlib import Path
from urllib.request import urlopen

import pytest

from tests.support import python_page
from tests.support.handlers import call
from tests.support.hunks import merge_file, pretty
from tests.support.server import COMMAND

ROOT = Path(__file__).parents[2]


def blocks(page, language):
    return re.findall(f"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)


def shell(script, folder):
    path = f"{COMMAND.parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path}
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(
        ["sh", "-c", script], cwd=folder, env=environment, text=True, **streams
    ).stdout


def test_the_readmes_curl_call_catches_what_git_merges_cleanly(server):
    (command,) = [block for block in blocks("README.md", "sh") if block.startswith("curl")]
    _, _, url, _, body = shlex.split(command.replace("http://127.0.0.1:8000", server.url))
    with urlopen(url, body.encode()) as reply:
        result = json.load(reply)
    shown = json.loads(blocks("README.md", "json")[0])
    assert result["clean"] == shown["clean"]
    for conflict, part in zip(result["conflicts"], shown["conflicts"], strict=True):
        assert part.items() <= conflict.items()
    status, text = merge_file(*(pretty(json.loads(body)[s]) for s in ("base", "left", "right")))
    assert (status, json.loads(text)) == (0, {"web": {"port": 80, "needs": ["db"]}})


def test_the_readmes_python_call():
    (session,) = blocks("README.md", "pycon")
    example = doctest.DocTestParser().get_doctest(session, {}, "README.md", None, 0)
    assert doctest.DocTestRunner().run(example) == (0, 3)


def test_the_task_board_walkthrough():
    texts = list(map(json.loads, blocks("docs/task-board.md", "json")))
    assert len(texts) == 6
    arguments = {}
    for added, result in zip(texts[::2], texts[1::2], strict=True):
        arguments |= added
        actual = call("merge_json", arguments)
        for conflict in actual["conflicts"]:
            del conflict["base"], conflict["left"], conflict["right"]  # the page leaves them out
            conflict.pop("offers", None)
        assert actual == result


def test_every_merge_in_the_merge_pages_tables():
    page = (ROOT / "docs/merge.md").read_text()
    rows = re.findall(r"^(?:\|[^|`]+)?" + r"\| `([^`]+)` " * 3 + r"\| ([^|]+) \|", page, re.M)
    rows = [row for row in rows if row[0][0] in '[{"5']
    assert len(rows) == page.count("\n| `[") + page.count("\n| `{") + 6
    for *documents, said in rows:
        base, left, right = map(json.loads, documents)
        rules = [{"path": "", "merge": "text"}] if isinstance(base, str) else []
        result = call(
            "merge_json", base=base, left=left, right=right, preset="generic", rules=rules
        )
        first, *check = re.findall("`([^`]+)`", said)
        if said.startswith("A conflict"):
            (conflict,) = result["conflicts"]
            assert conflict["path"] == first
            assert check in ([], [conflict.get("check")])
        else:
            assert result["merged"] == json.loads(first)


def test_the_references_examples():
    page = (ROOT / "docs/tools.md").read_text()
    sections = re.findall(
        r"^## (\w+_\w+)\n.*?```json\n(.*?)```\s*```json\n(.*?)```", page, re.M | re.S
    )
    assert len(sections) == 6
    for name, arguments, result in sections:
        assert call(name, arguments) == json.loads(result)


def test_the_merge_references_examples():
    texts = blocks("docs/merge.md", "json")
    assert len(texts) == 10
    for arguments, result in zip(texts[::2], texts[1::2], strict=True):
        assert call("merge_json", arguments) == json.loads(result)


def test_the_architectures_worked_example(tmp_path):
    *texts, expected = blocks("docs/architecture.md", "jsonc")
    rules = [{"path": "/runs", "merge": "counter"}]
    for name, text in zip("botr", [*texts, json.dumps(rules)], strict=True):
        (tmp_path / name).write_text(text)
    assert "1 conflict" in shell("agent-tools git-merge b o t --rules r", tmp_path)
    assert (tmp_path / "o").read_text() == expected


@pytest.mark.parametrize("page", ["docs/command-line.md", "docs/many-agents.md"])
def test_terminal_transcripts(page, server, tmp_path):
    (transcript,) = blocks(page, "console")
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", transcript, re.M)
    assert steps
    for command, output in steps:
        assert shell(command.replace("http://127.0.0.1:8000", server.url), tmp_path) == output


def test_the_reconcile_references_examples():
    texts = blocks("docs/reconcile.md", "json")
    assert len(texts) == 4
    for arguments, result in zip(texts[::2], texts[1::2], strict=True):
        assert call("reconcile_versions", arguments) == json.loads(result)


def test_only_the_first_claim_of_a_task_applies():
    (claim,) = map(json.loads, blocks("docs/many-agents.md", "json"))
    board = {"tasks": [{"id": 8, "owner": None}, {"id": 7, "owner": None}]}
    claimed = call("apply_json_patch", document=board, patch=claim)["document"]
    assert [task["owner"] for task in claimed["tasks"]] == [None, "coder"]
    error = call("apply_json_patch", document=claimed, patch=claim)["error"]
    assert (error["code"], '"coder"' in error["message"]) == ("test_failed", True)


def test_the_fan_in():
    (program,) = blocks("docs/many-agents.md", "python")
    names = {}
    exec(program, names)
    assert names["result"]["clean"]


def test_the_python_pages_sessions():
    sessions = "\n".join(blocks("docs/python.md", "pycon"))
    examples = doctest.DocTestParser().get_doctest(sessions, {}, "docs/python.md", None, 0)
    outcome = doctest.DocTestRunner().run(examples)
    assert outcome.attempted
    assert not outcome.failed


def test_the_merge_of_models(capsys):
    python_page.run("Pydantic models")
    assert capsys.readouterr().out == python_page.block("Pydantic models", "text")
