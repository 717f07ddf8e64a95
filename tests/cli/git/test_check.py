"""`git-check`, on merges that plain git made."""

import json
import subprocess

import pytest

from agent_tools.cli.main import main
from tests.support.repositories import branches, git, indented, isolate_git, write

FILLER = {f"filler{number}": "x" * number for number in range(12)}
REPEATED_KEY = indented(**FILLER), indented(save="a", **FILLER), indented(**FILLER, save="b")
HARMLESS = indented(**FILLER), indented(first="a", **FILLER), indented(**FILLER, last="b")


def graph(nodes, edges):
    return indented(nodes=[{"id": name} for name in nodes], **FILLER, edges=edges)


def counted(*names):
    return indented(count=len(names), items=[{"id": name} for name in names])


DANGLING = (
    graph(["db", "api", "web"], [{"from": "web", "to": "api"}]),
    graph(["api", "web"], [{"from": "web", "to": "api"}]),
    graph(["db", "api", "web"], [{"from": "web", "to": "api"}, {"from": "api", "to": "db"}]),
)
STALE_COUNT = counted(*"bcd"), counted(*"abcd"), counted(*"bcde")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    isolate_git(monkeypatch, tmp_path)
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")


@pytest.fixture
def found(capfd):
    def run(*arguments):
        status = main(["git-check", "--json", *arguments])
        result = json.loads(capfd.readouterr().out)
        assert status == (0 if result["clean"] else 1) == (1 if result["problems"] else 0)
        return [(each["file"], each["check"], each["path"]) for each in result["problems"]]

    return run


def merged(files):
    branches(files)
    subprocess.run(["git", "merge", "--no-edit", "topic"], check=True, capture_output=True)


def test_it_finds_what_git_merged_cleanly_and_wrongly(found, capfd):
    merged(
        {
            "count.json": STALE_COUNT,
            "fine.json": HARMLESS,
            "graph.json": DANGLING,
            "texts.arb": REPEATED_KEY,
            "notes.txt": ("a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\n"),
        }
    )
    assert found() == [
        ("count.json", "count", "/count"),
        ("graph.json", "reference", "/edges/1/to"),
        ("texts.arb", "syntax", ""),
    ]
    assert main(["git-check"]) == 1
    count, graph, texts = capfd.readouterr().out.splitlines()
    assert count.startswith("count.json fails the check count: ")
    assert '"db"' in graph
    assert '"save"' in texts


def test_a_commit_that_is_no_merge_passes(found):
    merged({"a.json": REPEATED_KEY})
    assert found("HEAD^") == found("topic~") == []


def test_markers_that_someone_committed_are_found(found):
    branches({"a.json": (indented(a=0), indented(a=1), indented(a=2))})
    git("merge", "topic", status=1)
    git("commit", "-qam", "Merge carelessly")
    assert found() == [("a.json", "syntax", "")]


def test_a_renamed_file_is_followed_and_its_odd_name_is_text(found, capfd):
    name = "-é $(x)\n\x1b[2J\udcff.json"
    base, ours, theirs = STALE_COUNT
    merged({"old.json": (base, None, theirs), name: (None, ours, None)})
    assert found() == [(name, "count", "/count")]
    main(["git-check"])
    assert capfd.readouterr().out.startswith(r"-é $(x)\n\x1b[2J\udcff.json fails")


def test_the_projects_file_is_the_first_parents(found):
    def unchecked(name):
        return json.dumps([{"files": name, "path": "", "merge": "unchecked"}])

    merged(
        {
            "a/.agent-tools.json": (None, unchecked("ours.json"), None),
            "a/ours.json": STALE_COUNT,
            "b/.agent-tools.json": (None, None, unchecked("theirs.json")),
            "b/theirs.json": STALE_COUNT,
        }
    )
    assert found() == [("b/theirs.json", "count", "/count")]


def test_a_counter_does_not_excuse_a_count_that_lines_left_stale(found):
    entries = json.dumps([{"path": "/count", "merge": "counter"}])
    merged({"a.json": STALE_COUNT, ".agent-tools.json": [entries] * 3})
    assert found() == [("a.json", "count", "/count")]


def test_a_schema_and_its_references_are_read_from_the_first_parent(found):
    limit = json.dumps({"maxProperties": len(FILLER) + 1})
    merged(
        {
            "a.json": HARMLESS,
            ".agent-tools.json": ['[{"files": "a.json", "schema": "s/a.json"}]'] * 3,
            "s/a.json": ['{"$ref": "limit.json"}'] * 3,
            "s/limit.json": (limit, limit, "{}"),
        }
    )
    assert found() == [("a.json", "schema", "")]


def test_it_needs_no_work_tree(found, monkeypatch):
    merged({"a.json": STALE_COUNT})
    git("clone", "-q", "--bare", ".", "../bare")
    monkeypatch.chdir("../bare")
    assert found() == [("a.json", "count", "/count")]


@pytest.mark.parametrize(("depth", "status"), [(1, 2), (2, 2), (3, 1)])
def test_missing_history_is_an_error_and_no_pass(tmp_path, monkeypatch, capfd, depth, status):
    merged({"a.json": STALE_COUNT})
    git("clone", "-q", f"--depth={depth}", (tmp_path / "project").as_uri(), "../shallow")
    monkeypatch.chdir("../shallow")
    assert main(["git-check"]) == status
    assert ("fetch-depth: 0" in capfd.readouterr().err) == (status == 2)


def test_what_cannot_be_checked_is_named(capfd):
    branches({"a.json": HARMLESS})
    git("switch", "-qc", "third", "main~")
    write({"b": ""})
    git("add", "b")
    git("commit", "-qm", "Third")
    git("merge", "-q", "--no-edit", "main", "topic")
    assert main(["git-check"]) == main(["git-check", "nothing"]) == 2
    assert capfd.readouterr().err.splitlines() == [
        "agent-tools: HEAD has over two parents, and cannot be checked",
        "agent-tools: nothing is not a branch or a commit of this repository",
    ]
