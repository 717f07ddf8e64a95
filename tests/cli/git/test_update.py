"""`git-update`. In `branches`, `main` has each file's second version, and `topic` its third."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from agent_tools.cli.commands import git_branches
from agent_tools.cli.main import main
from tests.cli.git.test_check import DANGLING, FILLER, HARMLESS, STALE_COUNT, counted
from tests.support.repositories import (
    BOTH_EDITS,
    DISPUTED,
    NEIGHBOURS,
    branches,
    git,
    indented,
    isolate_git,
    write,
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    isolate_git(monkeypatch, tmp_path)
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")


@pytest.fixture
def update(capfd):
    def run(*names, flags=("--write",)):
        """Returns the report on each branch, having checked that only those it names moved."""
        before = tips()
        status = main(["git-update", "--json", *flags, "--", "main", *(names or ["topic"])])
        printed = capfd.readouterr()
        assert status != 2, printed.err
        reports = json.loads(printed.out)["branches"]
        assert status == any(each["status"] == "conflict" for each in reports)
        moves = {f"refs/heads/{each['branch']}": each["commit"] for each in reports}
        assert tips() == before | {name: commit for name, commit in moves.items() if commit}
        return reports if len(names) > 1 else reports[0]

    return run


def tips():
    listed = git("for-each-ref", "--format=%(refname) %(objectname)")
    return dict(line.split(" ") for line in listed.split("\n"))


def stored(name):
    return subprocess.check_output(["git", "cat-file", "blob", name])


def commit_on(branch, files, start=None):
    git("switch", "-q", *(["-c", branch, start] if start else [branch]))
    write(files)
    git("add", "--all")
    git("commit", "-qm", "More")
    git("switch", "-q", "main")


def entries(*given):
    return json.dumps(given)


def test_each_branch_gets_its_status_and_only_the_resolved_one_moves(update):
    branches({"a.json": NEIGHBOURS})
    commit_on("ahead", {"b": ""}, "main")
    commit_on("apart", {"b": ""}, "main~")
    commit_on("disputed", {"a.json": DISPUTED[2]}, "main~")
    git("branch", "merged", "main~")
    names = "ahead", "apart", "merged", "topic", "disputed"
    statuses = ["current", "mergeable", "mergeable", "resolved", "conflict"]
    parents = git("rev-parse", "topic", "main")

    assert [each["commit"] for each in update(*names, flags=())] == [None] * 5
    reports = update(*names)
    assert [each["status"] for each in reports] == statuses
    assert [each["branch"] for each in reports if each["commit"]] == ["topic"]
    assert reports[-1]["files"][0]["conflicts"][0]["path"] == "/a"
    assert git("rev-parse", "topic^@") == parents
    assert stored("topic:a.json").decode() == BOTH_EDITS
    assert update()["status"] == "current"
    assert git("status", "--porcelain") == ""
    git("fsck", "--strict")


def test_the_manuals_example(capfd):
    def package(script=None, keyword=None):
        scripts = {"test": "vitest"} | ({script: script} if script else {})
        return {
            "package.json": indented(keywords=["shop", *filter(None, [keyword])], scripts=scripts)
        }

    branches({"package.json": [package()["package.json"]] * 3})
    commit_on("agent/docs", {"README.md": ""}, "main")
    commit_on("agent/search", package(script="index"), "main")
    commit_on("agent/export", package(keyword="export"), "main")
    commit_on("main", package("lint", "demo"))
    page = (Path(__file__).parents[3] / "docs/unattended.md").read_text()
    command, shown = re.search(r"```console\n\$ agent-tools (.*?)\n(.*?)```", page, re.S).groups()

    assert main(command.split()) == 1
    new_tip = git("rev-parse", "agent/search")[:12]
    assert capfd.readouterr().out == re.sub("[0-9a-f]{12}", new_tip, shown)


def test_the_commit_has_all_else_that_either_side_did(update):
    script = "#!/bin/sh\n"
    branches(
        {
            "a.json": NEIGHBOURS,
            "old.txt": ("old\n", None, "old\n"),
            "new.txt": (None, None, script),
            "both.txt": ("a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\n"),
        }
    )
    git("update-index", "--chmod=+x", "a.json")
    git("commit", "-qm", "Make it executable")
    update()
    listed = git("ls-tree", "--format=%(objectmode) %(path)", "topic").split("\n")
    assert listed == ["100755 a.json", "100644 both.txt", "100644 new.txt"]
    assert stored("topic:both.txt") == b"A\nb\nC\n"


@pytest.mark.parametrize(
    "others",
    [
        {"b.txt": ("a\n", "b\n", "c\n")},
        {"b.png": (b"\0a", b"\0b", b"\0c")},
        {"b.json": DISPUTED},
        {"b.json": (NEIGHBOURS[0], None, NEIGHBOURS[2])},
        {"b.json": ("{", "{ ", "{  ")},
        {"b.json": DANGLING},
        {"package-lock.json": NEIGHBOURS},
        {"b.json": NEIGHBOURS, ".gitattributes": (None, "b.json -merge\n", None)},
        {"c/b.json": NEIGHBOURS, "c/.gitattributes": (None, "b.json binary\n", None)},
        {"d/b": ("b\n", None, "b\n"), "e/b": (None, "b\n", None), "d/c": (None, None, "new\n")},
    ],
    ids=" ".join,
)
def test_a_branch_that_cannot_be_fully_merged_stays(update, others):
    branches({"a.json": NEIGHBOURS, **others})
    report = update()
    assert (report["status"], report["commit"]) == ("conflict", None)
    stopped = [each for each in report["files"] if not each["clean"]]
    assert stopped
    assert all(each["conflicts"] and each["file"] != "a.json" for each in stopped)


def test_a_clean_merge_by_lines_that_fails_a_check_is_not_mergeable(update):
    branches({"a.json": STALE_COUNT, "b.json": HARMLESS})
    [file] = update()["files"]
    assert (file["file"], file["conflicts"][0]["check"]) == ("a.json", "count")

    commit_on("main", {".agent-tools.json": entries({"path": "/count", "merge": "counter"})})
    assert update()["status"] == "resolved"
    assert stored("topic:a.json").decode() == counted(*"abcde")


def test_a_key_that_both_added_on_different_lines_stands_once(update):
    versions = indented(**FILLER), indented(save="a", **FILLER), indented(**FILLER, save="a")
    branches({"a.json": versions})
    assert update()["status"] == "resolved"
    assert stored("topic:a.json").count(b'"save"') == 1


def test_a_rule_counts_even_where_git_does_not_stop(update):
    runs = [indented(a=a, **FILLER, runs=n, end=0) for a, n in [(0, 5), (1, 6), (0, 6)]]
    rules = entries({"path": "/runs", "merge": "counter"})
    branches({"a.json": runs, ".agent-tools.json": [rules] * 3})
    assert update()["status"] == "resolved"
    assert json.loads(stored("topic:a.json"))["runs"] == 7


def test_git_does_not_mix_two_versions_of_what_is_atomic(update):
    branches(
        {"a.json": HARMLESS, ".agent-tools.json": [entries({"path": "", "merge": "atomic"})] * 3}
    )
    assert update()["status"] == "conflict"


def test_rules_and_attributes_come_from_the_base_alone(update):
    own_way = {
        ".agent-tools.json": (None, None, entries({"path": "/**", "merge": "left"})),
        ".gitattributes": (None, None, "*.txt merge=union\n"),
    }
    branches({"a.json": DISPUTED, "b.txt": ("a\n", "b\n", "c\n"), **own_way})
    git("switch", "-q", "--detach", "topic")
    assert [each["clean"] for each in update()["files"]] == [False, False]


def test_no_driver_filter_or_hook_runs(update, tmp_path, monkeypatch):
    attributes = "* merge=mine filter=mine\n"
    branches({"a.json": NEIGHBOURS, ".gitattributes": [attributes] * 3})
    trace = tmp_path / "trace"
    write({"hooks/reference-transaction": f"#!/bin/sh\ntouch {trace}\n"})
    Path("hooks/reference-transaction").chmod(0o755)
    git("config", "core.hooksPath", "hooks")
    for key in "merge.mine.driver", "filter.mine.smudge", "filter.mine.clean":
        git("config", key, f"touch {trace}")
        git("config", "--global", key, f"touch {trace}")
    monkeypatch.setenv("GIT_CONFIG_PARAMETERS", f"'merge.mine.driver'='touch {trace}'")
    assert update()["commit"]
    assert not trace.exists()
    git("branch", "proof")
    assert trace.exists(), "plain git does run the hook"


@pytest.mark.parametrize("name", ["--write", "$(x);'\"é`y`", "a\u2028b", "{}", "v1", "1" * 40])
def test_an_odd_branch_name_is_text(update, name):
    branches({"a.json": NEIGHBOURS})
    git("update-ref", f"refs/heads/{name}", "topic")
    git("tag", "v1", "main")
    assert update(name)["commit"]


@pytest.mark.parametrize("name", ["-a.json", '"a b"\\.json', "a\nb/\udcff.json", ":(top)*.json"])
def test_an_odd_file_name_is_text(update, name):
    branches({name: NEIGHBOURS, f"{name}c": HARMLESS})
    assert [each["file"] for each in update()["files"]] == [name]
    assert stored(f"topic:{name}").decode() == BOTH_EDITS
    assert len(git("ls-tree", "-r", "topic").split("\n")) == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_keeps_its_encoding_and_line_ends(update, encoding):
    def saved(text):
        return text.replace("\n", "\r\n").encode(encoding)

    branches({"a.json": [*map(saved, NEIGHBOURS)]})
    update()
    assert stored("topic:a.json") == saved(BOTH_EDITS)


def test_a_file_that_one_side_renamed_merges_under_its_new_name(update):
    base, ours, theirs = (indented(**FILLER, **json.loads(text)) for text in NEIGHBOURS)
    branches({"old.json": (base, None, theirs), "new.json": (None, ours, None)})
    update()
    assert git("ls-tree", "--name-only", "topic") == "new.json"
    assert stored("topic:new.json").decode() == indented(**FILLER, a=1, b=2)


def test_a_branch_that_is_checked_out_or_not_local_stays(update):
    branches({"a.json": NEIGHBOURS})
    git("worktree", "add", "-q", "../linked", "topic")
    git("update-ref", "refs/remotes/origin/topic", "topic")
    linked, remote = update("topic", "origin/topic")
    assert (linked["status"], linked["commit"], remote["commit"]) == ("resolved", None, None)
    assert "checked out" in linked["hint"]
    assert "no local branch" in remote["hint"]


def test_a_branch_that_moves_meanwhile_keeps_its_new_tip(monkeypatch, capfd):
    branches({"a.json": NEIGHBOURS})
    merge_stages = git_branches.merge_stages

    def merge_while_someone_pushes(*arguments):
        git("branch", "--force", "topic", "main~")
        return merge_stages(*arguments)

    monkeypatch.setattr(git_branches, "merge_stages", merge_while_someone_pushes)
    assert main(["git-update", "--write", "main", "topic"]) == 0
    assert "It was not moved, because it changed meanwhile" in capfd.readouterr().out
    assert git("rev-parse", "topic") == git("rev-parse", "main~")


def test_an_unrelated_branch_or_a_submodule_holds_up_no_other(update):
    branches({"a.json": NEIGHBOURS})
    git("branch", "unrelated", git("commit-tree", "-m", "Alone", "main^{tree}"))
    for branch, start, digit in ("module", "main~", "1"), ("main", "main", "2"):
        git("switch", "-qC", branch, start)
        git("update-index", "--add", "--cacheinfo", f"160000,{digit * 40},module")
        git("commit", "-qm", "Add a submodule")
    reports = update("unrelated", "module", "topic")
    assert [each["status"] for each in reports] == ["conflict", "conflict", "resolved"]
    assert reports[0]["hint"] == "It shares no history with main."


def test_a_file_that_cannot_be_checked_holds_up_no_other_branch(update):
    project = {".agent-tools.json": entries({"schema": "s.json"})}
    project["s.json"] = '{"additionalProperties": {"maxLength": 9}}'
    branches({"a.json": NEIGHBOURS} | {name: [text] * 3 for name, text in project.items()})
    commit_on("odd", {"a.json": indented(a=0, b="half a pair: \ud800")}, "main~")
    assert [each["status"] for each in update("odd", "topic")] == ["conflict", "resolved"]


def test_a_clone_without_the_files_is_an_error_and_fetches_nothing(tmp_path, monkeypatch):
    branches({"a.json": NEIGHBOURS})
    git("config", "uploadpack.allowFilter", "true")
    git("clone", "-q", "--bare", "--filter=blob:none", Path.cwd().as_uri(), "../partial")
    monkeypatch.chdir("../partial")
    packs = set(Path("objects/pack").iterdir())
    assert main(["git-update", "main", "topic"]) == 2
    assert set(Path("objects/pack").iterdir()) == packs


def test_several_common_ancestors_are_merged_first(update):
    """Against either ancestor alone, the file's last edits would look like a conflict."""
    branches({"a.json": HARMLESS})
    git("branch", "old-main")
    git("merge", "-q", "--no-edit", "topic")
    git("switch", "-q", "topic")
    git("merge", "-q", "--no-edit", "old-main")
    commit_on("topic", {"a.json": indented(first="c", **FILLER, last="b")})
    commit_on("main", {"a.json": indented(first="a", new=1, **FILLER, last="d")})
    assert update()["status"] == "resolved"
    assert stored("topic:a.json").decode() == indented(first="c", new=1, **FILLER, last="d")


def test_a_mistake_stops_it_before_any_branch_moves(capfd):
    branches({"a.json": NEIGHBOURS})
    before = tips()
    assert main(["git-update", "--write", "main", "topic", "tpoic"]) == 2
    assert "tpoic is not a branch" in capfd.readouterr().err
    assert tips() == before


def test_it_works_from_a_subfolder_and_with_sha_256(update, monkeypatch):
    monkeypatch.setenv("GIT_DEFAULT_HASH", "sha256")
    branches({"a.json": NEIGHBOURS, "folder/b": ["b"] * 3})
    monkeypatch.delenv("GIT_DEFAULT_HASH")
    monkeypatch.chdir("folder")
    assert len(update()["commit"]) == 64
