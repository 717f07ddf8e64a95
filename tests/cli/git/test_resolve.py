"""`agent-tools resolve`, in real repositories."""

import json
from pathlib import Path

import pytest

from tests.support.repositories import (
    BOTH_EDITS,
    DISPUTED,
    NEIGHBOURS,
    branches,
    git,
    indented,
    set_up_the_driver,
    stopped_merge,
    write,
)

pytestmark = pytest.mark.usefixtures("clone")

FILE = Path("a.json")
FAR_APART = tuple(
    indented(a=a, **{f"filler {n}": [[{}]] for n in range(2)}, z=z)
    for a, z in [(0, 0), (1, 1), (2, 2)]
)


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def forget_gits_copy():
    git("update-ref", "-d", "AUTO_MERGE")


@pytest.mark.parametrize(
    "command",
    [
        "merge topic",
        "merge --strategy=resolve topic",
        "-c merge.conflictStyle=zdiff3 merge --strategy=recursive topic",
        "rebase topic",
        "rebase --apply topic",
        "cherry-pick topic",
        "stash pop",
    ],
)
def test_it_changes_the_file_and_nothing_else(cli, command):
    branches({FILE: NEIGHBOURS})
    if command == "stash pop":
        git("switch", "-q", "--detach", "main^")
        write({FILE: NEIGHBOURS[2]})
        git("stash")
        git("switch", "-q", "main")
    git(*command.split(), status=1)
    before = everything()
    for _ in ("resolves it", "finds it resolved"):
        assert cli("resolve") == (0, b"a.json is resolved, and ready for git add.\n", "")
        assert everything() == {**before, FILE: BOTH_EDITS.encode()}


def test_conflicts_are_listed_and_their_file_is_left_alone(cli):
    stopped_merge({FILE: DISPUTED, "b.json": NEIGHBOURS})
    before = everything()
    status, _, err = cli("resolve")
    assert (status, "--take /a=ours or --take /a=theirs" in err) == (1, True)
    assert everything() == {**before, Path("b.json"): BOTH_EDITS.encode()}

    disputed, settled = json.loads(cli("resolve", "--json").out)["files"]
    assert settled == {"file": "b.json", "clean": True, "conflicts": []}
    assert [(c["path"], c["left"]["value"]) for c in disputed["conflicts"]] == [("/a", 1)]
    assert "need one FILE" in cli("resolve", "--take", "/a=ours").err
    assert "--take /b=ours: " in cli("resolve", "a.json", "--take", "/b=ours").err
    assert cli("resolve", "a.json", "--take", "/a=ours").status == 0


@pytest.mark.parametrize("form", [[], ["--json"]])
@pytest.mark.parametrize(
    ("flag", "a"),
    [("--take=/a=theirs", 3), ("--take=/a=left", 1), ("--prefer=ours", 1), ("--prefer=right", 3)],
)
def test_each_side_has_two_names(cli, flag, a, form):
    stopped_merge({FILE: DISPUTED})
    assert (cli("resolve", flag, *form).status, FILE.read_text()) == (0, indented(a=a, b=2))


def test_from_a_subfolder_of_a_linked_work_tree_with_any_names(cli, monkeypatch):
    names = ["sub/with space.json", "sub/-dash.json", "sub/設定 [1]*.json", ":top.json"]
    branches(dict.fromkeys(names, NEIGHBOURS))
    git("worktree", "add", "-q", "--detach", "../linked: tree")
    monkeypatch.chdir("../linked: tree/sub")
    git("merge", "topic", status=1)
    assert cli("resolve", "--", "-dash.json").status == 0
    assert "<<<<<<<" in Path("with space.json").read_text()
    status, out, _ = cli("resolve")
    assert (status, b"../:top.json is resolved" in out) == (0, True)
    assert [Path("..", name).read_text() for name in names] == [BOTH_EDITS] * 4


@pytest.mark.parametrize("has_copy", [True, False])
@pytest.mark.parametrize(
    ("attributes", "expected"),
    [
        ("", BOTH_EDITS.replace("\n", "\r\n").encode()),
        ("*.json eol=lf conflict-marker-size=3", BOTH_EDITS.encode()),
        ("*.json eol=lf working-tree-encoding=UTF-16", BOTH_EDITS.encode("utf-16")),
    ],
    ids=["autocrlf", "attributes", "encoding"],
)
def test_it_writes_what_a_checkout_would(cli, attributes, expected, has_copy):
    branches({FILE: NEIGHBOURS})
    git("config", "core.autocrlf", "true")
    write({".git/info/attributes": attributes, FILE: None})
    git("restore", FILE)
    git("merge", "topic", status=1)
    if not has_copy:
        forget_gits_copy()
    assert (cli("resolve").status, FILE.read_bytes()) == (0, expected)


@pytest.mark.parametrize("has_copy", [True, False])
@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16"])
def test_a_file_keeps_its_encoding(cli, codec, has_copy):
    stopped_merge({FILE: [text.replace("\n", "").encode(codec) for text in NEIGHBOURS]})
    if not has_copy:
        forget_gits_copy()
    expected = BOTH_EDITS.replace("\n", "").encode(codec)
    assert (cli("resolve").status, FILE.read_bytes()) == (0, expected)


@pytest.mark.parametrize("has_driver", [True, False])
@pytest.mark.parametrize("style", ["merge", "diff3", "zdiff3"])
def test_markers_of_any_style_are_no_edit(cli, style, has_driver):
    branches({FILE: FAR_APART})
    if has_driver:
        set_up_the_driver()
    git("merge", "topic", status=1)
    git("-c", f"merge.conflictStyle={style}", "checkout", "--merge", FILE)
    forget_gits_copy()
    assert (cli("resolve", "--prefer=theirs").status, FILE.read_text()) == (0, FAR_APART[2])


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text + "\n",
        lambda text: text.replace('"z": 1', '"z": 9'),
        lambda text: text.replace('"z": 2', '"z": 9'),
        lambda text: text.replace('"z": 0', '"z": 9'),
        lambda text: text.replace("=======\n", "", 1),
        lambda text: '{\n  "a": 1,\n' + text.split(">>>>>>> topic\n", 1)[1],
        lambda text: FAR_APART[1],
        lambda text: None,
    ],
    ids=["outside", "ours", "theirs", "base", "marker", "one settled", "all settled", "deleted"],
)
def test_a_persons_edit_is_replaced_only_by_force(cli, edit):
    branches({FILE: FAR_APART})
    git("-c", "merge.conflictStyle=diff3", "merge", "topic", status=1)
    write({FILE: edit(FILE.read_text())})
    before = everything()
    status, _, err = cli("resolve", "--prefer=theirs")
    assert (status, "a.json is kept" in err, everything()) == (1, True, before)
    assert cli("resolve", "--prefer=theirs", "--force").status == 0
    assert FILE.read_text() == FAR_APART[2]


@pytest.mark.parametrize(
    ("versions", "kind"),
    [((*DISPUTED[:2], None), "edit_delete"), ((DISPUTED[0], None, DISPUTED[2]), "delete_edit")],
)
def test_a_deleted_file_is_listed_and_never_written(cli, versions, kind):
    stopped_merge({FILE: versions})
    before = everything()
    status, out, _ = cli("resolve", "--prefer=ours", "--force", "--json")
    (listed,) = json.loads(out)["files"]
    assert (status, listed["clean"], listed["conflicts"][0]["kind"]) == (1, False, kind)
    assert everything() == before


def test_what_has_no_path_is_listed_and_holds_up_no_other_file(cli):
    comments = [f'{{"a": 1}} // {word}\n' for word in ("base", "ours", "theirs")]
    binary = [b"\0\xff" + bytes([n]) for n in range(3)]
    added = None, indented(a=1), indented(b=2)
    stopped_merge(
        {FILE: added, "0.json": binary, "c.json": comments, "package-lock.json": DISPUTED}
    )
    status, _, err = cli("resolve")
    assert (status, FILE.read_text(), err.count("is left alone")) == (1, BOTH_EDITS, 3)
    assert all(words in err for words in ["binary", "comments conflict", "npm install"])
    assert cli("resolve", "c.json", "--prefer=theirs").status == 0
    assert Path("c.json").read_text() == comments[1] + "// theirs\n"


def test_a_read_only_file_holds_up_no_other(cli):
    stopped_merge({FILE: NEIGHBOURS, "b.json": NEIGHBOURS})
    FILE.chmod(0o444)
    status, _, err = cli("resolve")
    assert (status, "it is read-only" in err, "<<<<<<<" in FILE.read_text()) == (1, True, True)
    assert Path("b.json").read_text() == BOTH_EDITS


def test_the_drivers_rules_and_preset_come_after_the_callers(cli, monkeypatch):
    versions = [indented(a=n, b=n, version=f"1.{n}.0") for n in (1, 2, 4)]
    stopped_merge({"sub/package.json": versions})
    rules = [{"path": "/*", "merge": "counter", "files": "sub/*.json"}]
    cli("git-setup", "--preset=npm", "--rules", "100% mine", **{"100% mine": rules})
    monkeypatch.chdir("sub")
    assert cli("resolve", "--rules", "own", own=[{"path": "/b", "merge": "atomic"}]).status == 1
    assert cli("resolve").status == 0
    assert Path("package.json").read_text() == indented(a=5, b=5, version="1.4.0")


def test_a_preset_suits_any_file_that_is_named_and_generic_takes_none_away(cli):
    versions = [indented(version=f"1.{n}.0") for n in (1, 2, 4)]
    notebooks = [indented(cells=[{"id": "a", "execution_count": n}]) for n in (1, 2, 4)]
    stopped_merge({FILE: versions, "b.ipynb": notebooks})
    assert cli("resolve", "b.ipynb", "--preset=generic").status == 0
    assert Path("b.ipynb").read_text() == notebooks[2]
    assert cli("resolve", "--preset=npm").status == 1
    assert (cli("resolve", "a.json", "--preset=npm").status, FILE.read_text()) == (0, versions[2])


def test_a_lock_file_that_is_settled_for_one_side_still_needs_mending(cli):
    stopped_merge({"package-lock.json": DISPUTED})
    status, _, err = cli("resolve", "--prefer=theirs")
    assert (status, "run npm install" in err) == (0, True)
    assert Path("package-lock.json").read_text() == DISPUTED[2]


def test_it_says_when_there_is_nothing_to_do(cli):
    status, _, err = cli("resolve")
    assert (status, "not a git repository" in err) == (2, True)
    branches({FILE: NEIGHBOURS})
    assert cli("resolve") == (0, b"No JSON file is unmerged.\n", "")
    status, _, err = cli("resolve", "a.json")
    assert (status, "a.json is not an unmerged file" in err) == (2, True)


def test_json_is_taken_whatever_its_name_and_the_rest_is_named(cli):
    names = ["app_en.arb", "map.geojson", ".all-contributorsrc"]
    others = {"notes.txt": ["a", "b", "c"], "VERSION": ["1", "2", "3"], "yarn.lock": [*"abc"]}
    stopped_merge(dict.fromkeys(names, NEIGHBOURS) | others)
    before = everything()
    status, _, err = cli("resolve", "--prefer=ours")
    assert (status, [f"{name} is left alone" in err for name in others]) == (0, [True] * 3)
    assert everything() == before | {Path(name): BOTH_EDITS.encode() for name in names}


@pytest.mark.parametrize(
    ("name", "attribute"),
    [("a.json", "-merge"), ("a.json", "binary"), ("a.json", "merge=binary"), ("flake.lock", "")],
)
def test_what_must_not_be_merged_is_left_to_git(cli, name, attribute):
    stopped_merge({name: NEIGHBOURS, ".gitattributes": [f"{name} {attribute}\n"] * 3})
    before = everything()
    status, _, err = cli("resolve", "--prefer=theirs", "--force")
    assert (status, f"{name} is left alone" in err, everything()) == (1, True, before)


def test_a_rule_that_names_a_lock_file_takes_it_back(cli):
    stopped_merge({"flake.lock": NEIGHBOURS})
    write({".agent-tools.json": '[{"files": "flake.lock", "preset": "generic"}]'})
    assert (cli("resolve").status, Path("flake.lock").read_text()) == (0, BOTH_EDITS)


def test_a_value_settles_a_conflict(cli):
    stopped_merge({FILE: DISPUTED})
    assert "--value /b=1: No conflict" in cli("resolve", "--value", "/b=1").err
    assert (cli("resolve", "--value", "/a=4").status, FILE.read_text()) == (0, indented(a=4, b=2))
