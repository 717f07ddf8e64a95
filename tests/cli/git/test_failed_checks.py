"""Two valid edits that break a document together: one conflict, with `merge` and in real git."""

import json
import re
from pathlib import Path

import pytest

from agent_tools.core.merge.entry import Options, audit
from agent_tools.core.presets import preset_rules
from agent_tools.core.text.reading import read_text
from tests.support.exact import strip_comments
from tests.support.hunks import hunks, keeping
from tests.support.repositories import branches, git, set_up_the_driver, write

pytestmark = pytest.mark.usefixtures("clone")


def ports(**numbers):
    return {name: {"port": port} for name, port in numbers.items()}


def services(**numbers):
    return [{"name": name, "port": port} for name, port in numbers.items()]


def cart(*prices):
    items = [{"id": name, "price": price} for name, price in prices]
    return {"total": sum(price for _, price in prices), "items": items}


def notebook(minor, *sources):
    cells = [{"cell_type": "markdown", "metadata": {}, "source": [text]} for text in sources]
    ids = [{"id": text} if minor == 5 else {} for text in sources]
    cells = [cell | given for cell, given in zip(cells, ids, strict=True)]
    return {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": minor}


A, B, C, DB, WEB = ({"id": name} for name in ("a", "b", "c", "db", "web"))
TEXT, OLD, NEW = {"type": "string"}, {"$ref": "#/defs/old"}, {"$ref": "#/defs/new"}

# Each case has its check, and then base, ours and theirs. Without a check, the edits collide.
CASES = {
    "an edge to a deleted node": (
        "reference",
        {"nodes": [DB], "edges": []},
        {"nodes": [], "edges": []},
        {"nodes": [DB], "edges": [{"to": "db"}]},
    ),
    "a removed property is required": (
        "reference",
        {"properties": {"a": TEXT, "b": TEXT}, "required": ["a"]},
        {"properties": {"a": TEXT}, "required": ["a"]},
        {"properties": {"a": TEXT, "b": TEXT}, "required": ["a", "b"]},
    ),
    "a pointer to a renamed definition": (
        "reference",
        {"defs": {"old": TEXT}, "properties": {"a": OLD}},
        {"defs": {"new": TEXT}, "properties": {"a": NEW}},
        {"defs": {"old": TEXT}, "properties": {"a": OLD, "b": OLD}},
    ),
    "a cycle": (
        "acyclic",
        [{"id": 1, "deps": []}, {"id": 2, "deps": []}],
        [{"id": 1, "deps": [2]}, {"id": 2, "deps": []}],
        [{"id": 1, "deps": []}, {"id": 2, "deps": [1]}],
    ),
    "a stale count": (
        "count",
        {"count": 1, "items": [A]},
        {"count": 2, "items": [A, B]},
        {"count": 2, "items": [A, C]},
    ),
    "a stale total": ("count", cart(("a", 3)), cart(("a", 3), ("b", 4)), cart(("a", 3), ("c", 4))),
    "one port twice in an array": (
        "unique",
        services(a=80, b=81, c=83),
        services(a=82, b=81, c=83),
        services(a=80, b=81, c=83, d=82),
    ),
    "one port twice in an object": (
        "unique",
        ports(a=80, b=81, c=83),
        ports(a=82, b=81, c=83),
        ports(a=80, b=81, c=83, d=82),
    ),
    "one id in two columns": (
        "unique",
        {"todo": [{"id": 1}], "done": [{"id": 2}]},
        {"todo": [{"id": 1}, {"id": 5, "title": "x"}], "done": [{"id": 2}]},
        {"todo": [{"id": 1}], "done": [{"id": 2}, {"id": 5, "title": "y"}]},
    ),
    "a tool allowed and denied": (
        "unique",
        {"allow": ["read"], "deny": ["write"]},
        {"allow": ["read", "fetch"], "deny": ["write"]},
        {"allow": ["read"], "deny": ["write", "fetch"]},
    ),
    "a short row": (
        "shape",
        {"h": ["a"], "rows": [[1], [2]]},
        {"h": ["a", "b"], "rows": [[1, 0], [2, 0]]},
        {"h": ["a"], "rows": [[1], [2], [3]]},
    ),
    "parallel arrays": (
        "shape",
        {"k": ["a", "b", "c"], "v": [1, 15, 23]},
        {"k": ["a", "b", "c"], "v": [1, 15, 2]},
        {"k": ["a", "c", "d"], "v": [1, 23, 23]},
    ),
    "a cell without an id": (
        "shape",
        notebook(4, "one", "two"),
        notebook(5, "one", "two"),
        notebook(4, "one", "two", "three"),
    ),
    "an order": (None, ["cors", "auth"], ["auth", "cors"], ["cors", "locale", "auth"]),
    "a card moved twice": (
        "once",
        {"todo": [A], "doing": [], "done": []},
        {"todo": [], "doing": [A], "done": []},
        {"todo": [], "doing": [], "done": [A]},
    ),
}


def commented(value, side):
    """A file with tabs, in which each side wrote a comment of its own."""
    header, footer = ("// by ours\n" * (side == "ours")), ("// by theirs\n" * (side == "theirs"))
    return f"{header}// shared\n{json.dumps(value, indent=chr(9))}\n{footer}"


def value_of(text):
    """The value of a file that still has its layout and all its comments."""
    assert all(comment in text for comment in ("// by ours\n", "// shared\n", "// by theirs\n"))
    assert not re.search(r"(?m)^ ", text)
    return json.loads(strip_comments(text))


def files_of(case):
    return dict(
        zip(
            ["base", "ours", "theirs"],
            map(commented, case[1:], ["", "ours", "theirs"]),
            strict=True,
        )
    )


def passes(value, case):
    """Whether the value passes the checks, as a merge of the case's inputs."""
    result, base, ours, theirs = (read_text(json.dumps(v), "").value for v in (value, *case[1:]))
    return not audit(
        result, base, {"ours": ours, "theirs": theirs}, Options(preset_rules("generic"))
    )


@pytest.mark.parametrize("name", CASES)
def test_each_way_of_settling_works_with_merge(cli, name):
    case = CASES[name]
    write(files_of(case))
    command = "merge", "base", "ours", "theirs", "--preset=generic"
    (conflict,) = json.loads(cli(*command, "--json").out)["conflicts"]
    assert conflict.get("check") == case[0]
    err = cli(*command).err
    assert (f"fails the check {case[0]}" in err, "=both" in err) == (bool(case[0]), False)
    collides = name in ("a short row", "an order")
    assert cli(*command, "--prefer=left").status == (0 if collides else 1)

    results = {}
    for take in "left", "right", "base", "both":
        status, out, err = cli(*command, "--take", f"{conflict['path']}={take}")
        assert (status, bool(err)) == (0, take == "both"), err
        results[take] = value_of(out.decode())
    assert [passes(value, case) for value in results.values()] == [True, True, True, False]
    assert results["left"] != results["right"]
    if conflict["kind"] == "invalid":
        status, out, _ = cli(*command, "--value", f'{conflict["path"]}=["given"]')
        assert (status, '"given"' in json.dumps(value_of(out.decode()))) == (0, True)


@pytest.mark.parametrize("name", CASES)
def test_each_way_of_settling_works_in_git(cli, name):
    case, file = CASES[name], Path("a.json")
    branches({file: [*files_of(case).values()]})
    set_up_the_driver()
    said = git("merge", "topic", status=1)
    assert "a.json: 1 conflict" in said
    (path,) = re.findall(r"marked in the file\n\n(.*?)(?: fails the check \w+)?\n", said)
    path = path.replace("(the whole document)", "")
    marked = re.sub(r"(?m)^(<{7}) .*", r"\1 ours", file.read_text())
    marked = re.sub(r"(?m)^(>{7}) .*", r"\1 theirs", marked)
    for side in "ours", "theirs":
        assert passes(value_of(keeping(marked, [side] * len(hunks(marked)))), case)
    for take in "ours", "theirs", "base", "both":
        assert cli("resolve", "--force", "--take", f"{path}={take}").status == 0
        assert passes(value_of(file.read_text()), case) == (take != "both")


def test_the_right_count_is_given_as_a_value(cli):
    branches({"a.json": [*files_of(CASES["a stale count"]).values()]})
    set_up_the_driver()
    git("merge", "topic", status=1)
    assert cli("resolve", "--value", "/count=3")[::2] == (0, "")
    assert value_of(Path("a.json").read_text()) == {"count": 3, "items": [A, B, C]}


def test_a_merge_by_lines_is_checked_too(drive):
    def text(nodes, edges):
        return f'{{\n"nodes": {nodes},\n"//": 1,\n"//": 2,\n"edges": {edges}\n}}\n'

    node = json.dumps([DB, WEB])
    status, _, err = drive(
        text(node, []), text(json.dumps([WEB]), []), text(node, '[{"to": "db"}]')
    )
    assert (status, "fails a check" in err) == (1, True)
