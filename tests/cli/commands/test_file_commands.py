import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from agent_tools import __version__
from tests.support.handlers import TOOL
from tests.support.server import COMMAND

MERGE = ("merge", "base", "left", "right")
TEMPLATE = '{\r\n\t"名前": "%s",\r\n\t"n": %s\r\n}'
EDITS = {"base": ("é", "1.0"), "left": ("😀", "1.0"), "right": ("é", "2.50")}
FILES = {name: TEMPLATE % edit for name, edit in EDITS.items()}
MERGED = TEMPLATE % ("😀", "2.50")
DISPUTE = {"base": {"a": 0}, "left": {"a": 1}, "right": {}}


@pytest.mark.parametrize(
    ("bom", "codec"),
    [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be")],
)
def test_a_file_keeps_its_encoding_and_layout(cli, bom, codec):
    files = {name: (bom + text).encode(codec) for name, text in FILES.items()}
    assert cli(*MERGE, **files) == (0, (bom + MERGED).encode(codec), "")
    assert json.loads(cli("pointer", "left", "/名前").out)["results"][0]["value"] == "😀"
    assert cli("git-merge", "base", "left", "right").status == 0
    assert Path("left").read_bytes() == (bom + MERGED).encode(codec)


def test_the_output_keeps_its_mode_and_its_link(cli):
    real = Path("my file's \udcff.json")
    real.write_text("old")
    real.chmod(0o640)
    Path("link").symlink_to(real)
    assert cli(*MERGE, "-o", "link", **FILES) == (0, b"", "")
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (MERGED.encode(), 0o640)
    assert Path("link").is_symlink()


def test_the_output_is_untouched_by_a_conflict_an_error_or_a_full_disk(cli, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    assert cli(*MERGE, "-o", "out", out="old", **DISPUTE)[:2] == (1, b"")
    assert cli(*MERGE, "-o", "out", right="{").status == 2
    monkeypatch.setattr(os, "fsync", fail)
    assert "cannot write out: No space left" in cli(*MERGE, "-o", "out", **FILES).err
    assert Path("out").read_text() == "old"
    assert len(list(Path().iterdir())) == 4


def test_conflicts_are_listed_for_a_person(cli):
    assert cli(*MERGE, **DISPUTE).err == (
        "agent-tools: 1 conflict, so nothing was written\n\n"
        "/a\n  base:   0\n  left:   1\n  right:  (absent)\n"
        "  To settle it: --take /a=left or --take /a=right\n"
    )


@pytest.mark.parametrize("key", ["plain", "a=b $(x) 'q'", "line\nbreak\x1b[0m\\'"])
@pytest.mark.parametrize("advice", ["To settle it", "To merge its elements"])
def test_a_suggested_flag_works_when_pasted(cli, key, advice):
    files = {name: {key: [{"id": 0}, {"id": n}][: n + 1]} for n, name in enumerate(MERGE[1:])}
    listing = cli(*MERGE, **files).err
    assert "\x1b" not in listing
    flag = re.search(f"{advice}: (.*?)( or |$)", listing, re.MULTILINE)[1]
    command = f'"$0" merge base left right {flag}'
    assert subprocess.run(["bash", "-c", command, COMMAND], capture_output=True).returncode == 0


def test_json_prints_the_tools_result(cli):
    status, out, _ = cli(*MERGE, "--json", **DISPUTE)
    assert (status, json.loads(out)["conflicts"][0]["kind"]) == (1, "edit_delete")
    status, out, _ = cli(*MERGE, "--json", "--prefer", "left", "-o", "out")
    assert (status, json.loads(out)["merged"], Path("out").read_text()) == (0, {"a": 1}, '{"a": 1}')
    sets = {"base": [1], "left": [1, 2], "right": [3]}
    assert json.loads(cli(*MERGE, "--json", "--set", "", **sets).out)["merged"] == [2, 3]


def test_a_duplicate_key_is_reported(cli):
    files = {**DISPUTE, "right": '{"a":5,"a":0}'}
    assert 'right repeats "a"' in cli(*MERGE, **files).err
    assert "right repeats" in json.loads(cli("diff", "base", "right").out)["warnings"][0]["message"]


@pytest.mark.parametrize(
    ("arguments", "status", "field"),
    [
        (["pointer", "one", "/a", ""], 0, "results"),
        (["pointer", "one", "/a", "/b"], 1, "results"),
        (["clocks", "one", "two"], 0, "relation"),
        (["diff", "one", "one"], 0, "equal"),
        (["diff", "one", "two"], 1, "patch"),
        (["patch", "one", "test"], 0, "document"),
        (["patch", "two", "test"], 1, "error"),
        (["reconcile", "versions"], 0, "next_clock"),
    ],
)
def test_a_query_prints_the_result_and_tells_by_its_status(cli, arguments, status, field):
    test = [{"op": "test", "path": "/a", "value": 1}] * 1001  # the service's limits do not apply
    versions = TOOL["reconcile_versions"].example
    outcome = cli(*arguments, one={"a": 1}, two={"a": 2}, test=test, versions=versions)
    assert (outcome.status, outcome.err) == (status, "")
    assert field in json.loads(outcome.out)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["diff", "good", "no\nfile"], "cannot read no\\nfile: No such file"),
        (["diff", "good", "."], "cannot read .: Is a directory"),
        (["diff", "good", "broken", "--syntax=json"], "broken is not valid JSON: a trailing comma"),
        (["diff", "good", "latin"], "latin is not valid JSON: invalid UTF-8"),
        (["diff", "good", "deep"], "deep nests over 200"),
        (["diff", "good", "huge"], "huge is over the limit of 64 MiB"),
        (["diff", "-", "-"], "only one file"),
        (["diff", "good"], "TARGET"),
        (["clocks", "good", "good"], "good: /a: Got true."),
        (["patch", "good", "good"], "good: Got an object"),
        (["reconcile", "good"], 'good: /a: "a" is unknown'),
        (["reconcile", "orphans"], 'clock: {"x":1}'),
        (["merge", "good", "good", "good", "--take", "/a=left"], "--take /a=left: No conflict"),
        (["merge", "good", "good", "good", "--take", "/a=left", "--json"], "--take /a=left: No"),
        (["merge", "good", "good", "good", "--take", "/a=mine"], "--take"),
        (["merge", "good", "good", "good", "--keyed", "/tasks"], "PATH=KEY"),
        (["merge", "good", "good", "good", "--set", "tags"], 'starts with "/"'),
        (["merge", "good", "good", "good", "-o", "no/folder"], "cannot write no/folder"),
    ],
)
def test_an_error_is_one_line_that_names_the_cause(cli, arguments, words):
    with Path("huge").open("wb") as huge:
        huge.truncate(64 * 1024 * 1024 + 1)
    heads = [{"id": n, "clock": {"x": 1, n: 1}, "document": 0} for n in "ab"]
    files = {"good": {"a": True}, "broken": "[1,]", "latin": b'"\xe9"', "deep": "[" * 201}
    status, out, err = cli(*arguments, **files, orphans={"versions": heads})
    assert (status, out, err.count("\n")) == (2, b"", 1)
    assert words in err


def test_standard_input_and_version():
    run = subprocess.run([COMMAND, "pointer", "-", "/0"], input=b"[1.50]", capture_output=True)
    assert run.stdout == b'{"results":[{"pointer":"/0","found":true,"value":1.50}]}\n'
    assert subprocess.check_output([COMMAND, "--version"], text=True).split()[1] == __version__


def test_the_driver_merges_without_pydantic(tmp_path):
    texts = {"base": '{"a": 1.5}', "ours": '{"a": 2.5}', "theirs": '{"a": 1.5, "b": 1}'}
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    script = "import sys, agent_tools.cli.program as p; assert p.run() == 0; print(*sys.modules)"
    command = [sys.executable, "-c", script, "git-merge", *texts]
    imported = set(subprocess.check_output(command, cwd=tmp_path, text=True).split())
    assert (tmp_path / "ours").read_text() == '{"a": 2.5, "b": 1}'
    assert "agent_tools.core.report" in imported
    assert "pydantic" not in imported


@pytest.mark.parametrize(
    ("module", "also_banned"),
    [
        ("commands.tools", set()),
        ("commands.smoke", set()),
        ("commands.merge", {"pydantic"}),
        ("commands.git_merge", {"pydantic"}),
    ],
)
def test_other_commands_import_no_server_and_no_cdk(module, also_banned):
    script = f"import sys, agent_tools.cli.main, agent_tools.cli.{module}; print(*sys.modules)"
    imported = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert f"agent_tools.cli.{module}" in imported
    assert not imported & {"uvicorn", "aws_cdk", "aws_lambda_powertools", "jinja2", *also_banned}
