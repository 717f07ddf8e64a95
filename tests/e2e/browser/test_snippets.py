"""What people copy: the curl command and the MCP configs."""

import json
import re
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from agent_tools.pages.forms import form_of
from agent_tools.transport.routes import call_path, page_path
from tests.e2e.browser.actions import (
    button,
    compact,
    copy,
    editor,
    merge,
    press,
    run,
    shell,
    text_of,
)
from tests.support.handlers import TOOL


@pytest.mark.parametrize("name", TOOL)
def test_run_and_the_copied_command_give_the_real_result(name, page, server):
    tool = TOOL[name]
    old_values = ', "include_old": true}' if name == "diff_json" else "}"
    arguments = (form_of(tool).example or tool.example).removesuffix("}") + old_values
    with urlopen(server.url + call_path(tool), arguments.encode()) as reply:
        expected = reply.read().decode()
    page.goto(server.url)
    page.get_by_role("link", name=tool.title).click()
    page.wait_for_url(server.url + page_path(tool))

    press(page, "Run")
    assert compact(text_of(page, "#raw")) == expected
    expect(page.locator("#verdict-bar")).to_have_class(re.compile("good|warn"))
    assert shell(copy(page, "curl")) == expected


@pytest.mark.parametrize(
    "arguments",
    [
        r"""{"source": "it's $(touch ran) `touch ran` $HOME \\ \n %s !! é😀", "target": "'\"'"}""",
        "@secret",
        '{"source": "\x03\x1b[201~"}',
        json.dumps({"source": 0, "target": "'é%s" * 40_000}, ensure_ascii=False),
    ],
    ids=["shell syntax", "a file's name", "control characters", "longer than an argument"],
)
def test_the_command_follows_the_editor(arguments, page, visit, tmp_path):
    (tmp_path / "secret").write_text('{"source": 1, "target": 1}')
    visit("diff_json")
    answer = run(page, arguments).response().text()
    command = copy(page, "curl")
    assert shell(command, cwd=tmp_path) == answer
    assert command.replace("\n", "").isprintable()
    assert [file.name for file in tmp_path.iterdir()] == ["secret"]


def test_the_command_has_only_choices_that_are_known_to_hold(page, visit):
    def by_curl():
        return json.loads(shell(copy(page, "curl")))

    visit("merge_json")
    merge(page, "0", "1", "2")
    press(page, "Take left")
    assert by_curl()["merged"] == "1"
    editor(page, "Right").fill("3")
    assert by_curl()["clean"] is False
    expect(page.get_by_text("Your choices are left out")).to_be_visible()


def test_under_iam_the_command_is_the_way_to_run(page, visit, server_with):
    visit("merge_json", server_with("iam"))
    expect(button(page, "Run")).to_be_disabled()
    expect(button(page, "Run")).to_have_accessible_description(re.compile("unavailable.*IAM"))
    editor(page, "Left").fill("// mine\n7")
    words = shell('curl() { printf "%s\\0" "$@"; }\n' + copy(page, "curl")).split("\0")
    assert "--aws-sigv4" in words
    assert json.loads(words[words.index("-d") + 1])["left"] == "// mine\n7"


def test_the_mcp_config_is_copied(page, visit, server):
    visit("diff_json")
    url = f"{server.url}/sites/agent-json-diff/mcp"
    servers = {"agent-json-diff": {"type": "http", "url": url}}
    assert json.loads(copy(page, "mcp-config")) == {"mcpServers": servers}
    expect(page.locator("#connect")).to_contain_text("give an agent diff_json alone")
    page.get_by_role("link", name="those for all the tools").click()
    expect(page.locator("#mcp-config")).to_contain_text(f'"{server.url}/mcp"')


def test_without_a_clipboard_copy_selects_the_text(page, visit):
    page.add_init_script("delete Navigator.prototype.clipboard")
    visit("diff_json")
    page.locator("[data-copies=curl]").click()
    assert page.evaluate("getSelection().toString()") == text_of(page, "#curl")
