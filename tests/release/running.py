"""Runs the installed checkout from outside: its handlers, functions, command and its CDK app."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir, contextmanager, redirect_stdout
from decimal import Decimal
from functools import cache
from io import BytesIO, StringIO, TextIOWrapper
from pathlib import Path
from runpy import run_path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from unittest.mock import patch

import agent_tools
from agent_tools.cli.main import main

CHECKOUT = Path(agent_tools.__file__).parents[3]

_COMMAND = Path(sys.executable).with_name("agent-tools")
_LABELS = " --base-label=%S --ours-label=%X --theirs-label=%Y"

SITES = {
    "merge_json": "agent-json-merge",
    "resolve_json_pointers": "agent-json-pointer",
    "compare_vector_clocks": "agent-vector-clock",
    "diff_json": "agent-json-diff",
    "apply_json_patch": "agent-json-patch",
    "reconcile_versions": "agent-json-reconcile",
}


@cache
def _handler(function):
    return run_path(str(CHECKOUT / "functions" / function / "handler.py"))["handler"]


def request(function, method, path, body=None):
    host = "api.example.test"
    event = {
        "version": "2.0",
        "routeKey": f"{method} {path}",
        "rawPath": path,
        "rawQueryString": "",
        "headers": {"host": host},
        "requestContext": {
            "domainName": host,
            "http": {"method": method, "path": path},
            "stage": "$default",
        },
        "body": body,
    }
    handler = _handler(function)
    with redirect_stdout(StringIO()):
        reply = handler(event, SimpleNamespace(aws_request_id="request-1"))
    return {"status": reply["statusCode"], "reply": reply["body"]}


def call_tool(tool, body):
    return request(tool, "POST", f"/sites/{SITES[tool]}/call", body)


def call_mcp(method, params="{}"):
    """The text of the reply. `params` is JSON text too."""
    body = f'{{"jsonrpc":"2.0","id":1,"method":"{method}","params":{params}}}'
    return request("mcp_adapter", "POST", "/mcp", body)["reply"]


def call_function(expression):
    """Evaluates a call of one of the package's functions. A Decimal comes back as its `repr`."""
    names = {name: getattr(agent_tools, name) for name in agent_tools.__all__}
    try:
        result = eval(expression, names | {"Decimal": Decimal})
    except agent_tools.ToolError as error:
        result = {"error": {"code": error.code, "message": error.message, **error.fields}}
    return {"reply": json.dumps(result, default=repr)}


@contextmanager
def _in_a_new_folder():
    """With none of the user's own settings for git."""
    variables = {
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
        "PATH": f"{_COMMAND.parent}{os.pathsep}{os.environ['PATH']}",
    }
    with (
        TemporaryDirectory() as folder,
        chdir(folder),
        patch.dict(os.environ, variables, XDG_CONFIG_HOME=folder),
    ):
        yield


def _write(files):
    """Bytes, in and out, are written as Latin-1 text, which maps them one to one."""
    for name, content in files.items():
        Path(name).write_bytes(content.encode("latin-1"))


def _read(name):
    return Path(name).read_bytes().decode("latin-1")


def _main(command, stdin=""):
    """In this process, since starting Python would be most of the replay's time."""
    streams = {
        name: TextIOWrapper(BytesIO(content.encode("latin-1")))
        for name, content in [("stdin", stdin), ("stdout", ""), ("stderr", "")]
    }
    with patch.multiple(sys, **streams):
        status = main(command)
    return {"status": status, "stdout": streams["stdout"].buffer.getvalue().decode("latin-1")}


def run_command(command, files, stdin=""):
    with _in_a_new_folder():
        _write(files)
        outcome = _main(command, stdin)
        after = {path.name: _read(path) for path in Path().iterdir()}
    changed = [name for name in sorted(files | after) if after.get(name) != files.get(name)]
    return outcome | {"changed": {name: after.get(name) for name in changed}}


def ask_on_stdio(method, params, files):
    """The result of one request to a server with the file tools, and the files that it changed."""
    message = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
    outcome = run_command(["mcp", "--root", "."], files, message + "\n")
    return json.loads(outcome["stdout"].encode("latin-1"))["result"], outcome["changed"]


def call_file_tool(tool, arguments, files):
    result, changed = ask_on_stdio("tools/call", {"name": tool, "arguments": arguments}, files)
    reply = result["content"][0]["text"]
    return {"failed": result.get("isError", False), "reply": reply, "changed": changed}


def _git(*arguments, check=True):
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.test"]
    return subprocess.run(["git", *author, *arguments], capture_output=True, text=True, check=check)


def set_up_git(flags, files, config=None):
    """What `git-setup` writes, but for the command's path and the labels that newer gits get."""
    with _in_a_new_folder():
        _git("init")
        for key, value in (config or {}).items():
            _git("config", key, value)
        _write(files)
        status = _main(["git-setup", *flags])["status"]
        listed = _git("config", "--get-regexp", r"^merge\..*\.(driver|recursive)$").stdout
        listed = listed.replace(shlex.quote(str(_COMMAND)), _COMMAND.name).replace(_LABELS, "")
        config = dict(line.split(" ", 1) for line in listed.splitlines())
        return {"status": status, "config": config, "attributes": _read(".gitattributes")}


def merge_branches(config, files, versions):
    """A real `git merge`. `versions` has each file's text in the ancestor, ours and theirs."""

    def commit(version):
        _write({name: texts[version] for name, texts in versions.items()})
        _git("add", "--all")
        _git("commit", "--message", "Edit")

    with _in_a_new_folder():
        _git("init", "--initial-branch", "ours")
        for key, value in config.items():
            _git("config", key, value)
        _write(files)
        commit(0)
        _git("switch", "--create", "theirs")
        commit(2)
        _git("switch", "ours")
        commit(1)
        status = _git("merge", "--no-edit", "theirs", check=False).returncode
        return {"status": status, "merged": {name: _read(name) for name in versions}}


def synthesize(settings):
    """The stack's name and template, with these settings in cdk.json."""
    return _synthesize(json.dumps(settings))


@cache
def _synthesize(settings_text):
    with TemporaryDirectory() as folder:
        # With only Node on PATH the layer gets no bytecode, which is most of a synth's time.
        Path(folder, "node").symlink_to(shutil.which("node"))
        context = json.loads((CHECKOUT / "cdk.json").read_text())["context"]
        variables = {
            "PATH": folder,
            "CDK_OUTDIR": str(Path(folder, "cdk.out")),
            "CDK_CONTEXT_JSON": json.dumps(context | {"agent_tools": json.loads(settings_text)}),
        }
        done = subprocess.run(
            [sys.executable, "-m", "infra.app"],
            cwd=CHECKOUT,
            env=os.environ | variables,
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert done.returncode == 0, done.stderr
        [template] = Path(folder).glob("cdk.out/*.template.json")
        return template.name.removesuffix(".template.json"), json.loads(template.read_text())
