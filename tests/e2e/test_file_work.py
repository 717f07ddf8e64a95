"""An agent's jobs on files, done through the official client on stdio."""

import asyncio
import json
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from tests.support.mcp_requests import MODERN
from tests.support.repositories import DISPUTED, git, indented, isolate_git, stopped_merge
from tests.support.server import COMMAND
from tests.support.writers import check_that_no_edit_is_lost

in_both_eras = pytest.mark.parametrize("mode", ["legacy", MODERN])


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    isolate_git(monkeypatch, tmp_path)
    monkeypatch.chdir(tmp_path)


def as_an_agent(job, mode):
    """Gives the characters of the job's calls and replies, counting both forms of each reply."""
    exchanged = []

    async def run():
        server = StdioServerParameters(command=str(COMMAND), args=["mcp", "--root", "."])
        async with Client(server, mode=mode) as client:

            async def call(name, **arguments):
                result = await client.call_tool(name, arguments)
                (content,) = result.content
                structured = json.dumps(result.structured_content)
                exchanged.extend([name, json.dumps(arguments), content.text, structured])
                return json.loads(content.text)

            await job(call)

    asyncio.run(run())
    return sum(map(len, exchanged))


@in_both_eras
def test_one_task_of_500_is_found_and_updated_in_under_500_tokens(mode):
    tasks = [
        {"id": n, "title": f"Task number {n}", "status": "open", "owner": None, "tags": ["api"]}
        for n in range(1, 501)
    ]
    tasks[316]["status"] = "blocked"
    before = indented(tasks=tasks).replace("{\n", "{ // the board\n", 1)
    file = Path("tasks.json")
    file.write_text(before)

    async def job(call):
        (root,) = (await call("read_json_file", file=file.name, outline=True))["results"]
        assert '/tasks/*/status: string: "open", "blocked"' in root["outline"]
        found = await call("read_json_file", file=file.name, query="$.tasks[?@.status=='blocked']")
        (task,) = found["results"]
        path = f"/tasks/id={task['value']['id']}/status"
        patch = [{"op": "replace", "path": path, "value": "done"}]
        assert (await call("patch_json_file", file=file.name, patch=patch))["applied"]

    assert as_an_agent(job, mode) / 4 < 500
    assert file.read_text() == before.replace('"blocked"', '"done"')


@in_both_eras
def test_a_stopped_merge_is_settled_and_an_edit_by_hand_is_kept(mode):
    names = ["by-hand.json", "take.json", "value.json"]
    stopped_merge(dict.fromkeys(names, DISPUTED))
    by_hand = indented(a="mine")

    async def job(call):
        files = (await call("resolve_git_conflicts"))["files"]
        assert [(file["file"], file["clean"]) for file in files] == [(n, False) for n in names]
        Path("by-hand.json").write_text(by_hand)
        replies = []
        for file, choice in zip(
            files, [{"take": "left"}, {"take": "right"}, {"value": 9}], strict=True
        ):
            resolutions = [{"path": conflict["path"], **choice} for conflict in file["conflicts"]]
            replies.append(
                await call("resolve_git_conflicts", file=file["file"], resolutions=resolutions)
            )
        refused, *settled = replies
        assert "changed since git left it" in refused["error"]["message"]
        assert settled == [{"clean": True, "conflicts": [], "resolved": ["/a"]}] * 2

    as_an_agent(job, mode)
    git("commit", "--no-edit", status=128)
    git("add", *names)
    git("commit", "--no-edit")
    committed = [git("show", f"HEAD:{name}") + "\n" for name in names]
    assert committed == [by_hand, indented(a=3, b=2), indented(a=9, b=2)]


def test_fifty_writers_lose_no_edit(tmp_path):
    check_that_no_edit_is_lost(tmp_path / "shared.json", processes=50)
