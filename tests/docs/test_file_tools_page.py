"""The examples on the pages about the tools give what those pages say."""

import json
import re
import shlex
import subprocess
from urllib.request import urlopen

from tests.support.mcp_requests import request
from tests.support.server import COMMAND


def test_the_first_call(pytestconfig, server):
    page = (pytestconfig.rootpath / "docs/tools.md").read_text()
    command, output = re.search(r"```console\n\$ (.*)\n(.*)\n", page).groups()
    _, _, url, _, body = shlex.split(command.replace("http://127.0.0.1:8000", server.url))
    with urlopen(url, body.encode()) as reply:
        assert reply.read().decode() == output


def test_the_walk_through_the_file_tools(pytestconfig, tmp_path):
    page = (pytestconfig.rootpath / "docs/file-tools.md").read_text()
    _config, file, *blocks = re.findall(r"^```\w+\n(.*?)^```", page, re.M | re.S)
    (tmp_path / "tasks.json").write_text(file)
    sent = "\n".join(json.dumps(request("tools/call", json.loads(call))) for call in blocks[::2])
    replies = subprocess.check_output([COMMAND, "mcp", "--root", tmp_path], input=sent, text=True)
    outlined, *rest = [json.loads(r)["result"]["structuredContent"] for r in replies.splitlines()]
    assert outlined["results"][0]["outline"] + "\n" == blocks[1]
    assert rest == [json.loads(block) for block in blocks[3::2]]
    assert (tmp_path / "tasks.json").read_text() == file.replace(', "old"', "")
