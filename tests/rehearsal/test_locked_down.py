"""A stack that closes its pages and reserves concurrency."""

from agent_tools.transport.routes import page_path
from tests.rehearsal.emulator import send
from tests.support.handlers import TOOL

NAME, DIFF = "Locked", TOOL["diff_json"]
LOCKED = {"public_pages": False, "reserved_concurrency": 5}
PAGES = ["/", "/openapi.json", page_path(DIFF)]


def statuses(stack, paths):
    return {send("GET", stack.url + path, accept="text/html").status_code for path in paths}


def test_it_serves_only_calls(emulator, settings, smoke):
    settings = settings | {"stack_name": NAME, "tools": [DIFF.name]}
    assert statuses(emulator.deploy(settings), PAGES) == {200}
    resources = emulator.resources(NAME)

    stack = emulator.deploy(settings | LOCKED)
    assert emulator.resources(NAME) == resources
    assert smoke(stack.url, key=emulator.keys(stack.outputs["KeysSecret"])["default"])
    assert statuses(stack, PAGES) == {404}
    assert statuses(stack, ["/health"]) == {200}
    assert statuses(stack, ["/mcp"]) == {405}
