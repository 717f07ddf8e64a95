"""A script that knows only the tool list and the replies does three jobs, over stdio.

It names no tool, and each token, argument or value that it sends is one that the server showed it.
"""

import asyncio
import json
import re
from pathlib import Path

import pytest
from jsonschema import validate
from mcp import Client, StdioServerParameters

from tests.support.repositories import branches, git, indented, isolate_git
from tests.support.server import COMMAND

LONGEST_REPLY = 40_000
TASKS = [
    {
        "id": n,
        "title": f"Task {n}",
        "status": "open" if n % 25 < 8 else "done",
        "tags": ["a", "old"],
    }
    for n in range(5_000)
]


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    isolate_git(monkeypatch, tmp_path)
    monkeypatch.chdir(tmp_path)


def run(job):
    """Gives the job a function that calls the one tool which has all of these arguments."""

    async def connected():
        server = StdioServerParameters(command=str(COMMAND), args=["mcp", "--root", "."])
        async with Client(server) as client:
            tools = (await client.list_tools()).tools

            async def call(**arguments):
                (tool,) = [
                    tool
                    for tool in tools
                    if arguments.keys() <= tool.input_schema["properties"].keys()
                    and arguments.keys() >= {*tool.input_schema.get("required", ())}
                ]
                validate(arguments, tool.input_schema)
                (content,) = (await client.call_tool(tool.name, arguments)).content
                assert len(content.text) <= LONGEST_REPLY
                return json.loads(content.text)

            await job(call)

    asyncio.run(connected())


def test_it_removes_one_tag_from_one_of_5000_tasks():
    file = Path("tasks.json")
    file.write_text(indented(tasks=TASKS))

    async def job(call):
        (everything,) = (await call(file=file.name, pointers=[""]))["results"]
        array, member = re.search(r"(\S+)/\*/(\w+): number, unique", everything["outline"]).groups()
        # The first try is the slip that a model makes, and the reply has the path that it meant.
        operation = {"op": "remove", "path": f"{array}/{member}=4321/tags", "value": "old"}
        failed = await call(file=file.name, patch=[operation])
        operation["path"] = failed["error"]["message"].split()[-1]
        done = await call(file=file.name, patch=[operation])
        assert done["changes"] == ['/tasks/4321/tags/1: removed the string "old"']

    run(job)
    expected = [task | {"tags": ["a"]} if task["id"] == 4321 else task for task in TASKS]
    assert file.read_text() == indented(tasks=expected)


def test_it_pages_through_1600_matches():
    Path("tasks.json").write_text(indented(tasks=TASKS))
    found = []

    async def job(call):
        page = {"next_offset": 0}
        while "next_offset" in page:
            query = "$.tasks[?@.status=='open']"
            page = await call(file="tasks.json", query=query, offset=page["next_offset"])
            found.extend(match["value"] for match in page["results"])

    run(job)
    assert len(found) == 1_600
    assert found == [task for task in TASKS if task["status"] == "open"]


def test_it_settles_a_stale_count_in_a_linked_work_tree():
    def manifest(*ids):
        return indented(count=len(ids), items=[{"id": name} for name in ids])

    branches({"manifest.json": (manifest("a"), manifest("a", "b"), manifest("a", "c"))})
    git("worktree", "add", "--detach", ".worktrees/a2", "main")
    git("-C", ".worktrees/a2", "merge", "topic", status=1)

    async def job(call):
        (listed,) = (await call())["files"]
        (conflict,) = listed["conflicts"]
        assert (conflict["kind"], conflict["check"]) == ("invalid", "count")
        assert (await call(file=listed["file"], rules=[conflict["suggested_rule"]]))["clean"]

    run(job)
    assert Path(".worktrees/a2/manifest.json").read_text() == manifest("a", "b", "c")
