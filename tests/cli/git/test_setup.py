import sys
from pathlib import Path

import pytest

from tests.support.repositories import git, isolate_git, write

PATTERNS = ["*.json", "*.jsonc", "*.jsonl", "*.ndjson", "*.ipynb"]
LINES = "".join(f"{pattern} merge=agent-tools\n" for pattern in PATTERNS)
WITHOUT_NOTEBOOKS = LINES.replace("*.ipynb merge=agent-tools\n", "")


def driver_for(name):
    return git("check-attr", "merge", name).rpartition(" ")[2]


@pytest.fixture(autouse=True)
def repository(cli, tmp_path, monkeypatch):
    isolate_git(monkeypatch, tmp_path)
    git("init", "-q", "repository")
    monkeypatch.chdir("repository")


@pytest.mark.parametrize(
    ("flags", "attributes"), [([], ".gitattributes"), (["--global"], "../.config/git/attributes")]
)
def test_it_says_what_it_changed_and_a_second_run_changes_nothing(cli, flags, attributes):
    status, out, err = cli("git-setup", *flags)
    assert (status, err, Path(attributes).read_text()) == (0, "", LINES)
    command = git("config", *flags or ["--local"], "merge.agent-tools.driver")
    assert command in out.decode()
    assert str(Path(attributes).resolve()) in out.decode()
    assert driver_for("deep/a.ipynb") == "agent-tools"
    for_ancestors = git("config", "merge.agent-tools.recursive")
    assert git("config", f"merge.{for_ancestors}.driver") == f"{command} --virtual-base"

    def files():
        return {path: path.stat().st_mtime_ns for path in Path("..").rglob("*")}

    before = files()
    assert b"nothing was changed" in cli("git-setup", *flags).out
    assert files() == before


def test_the_users_own_attributes_stay_in_force(cli):
    own = b"\xef\xbb\xbf* text=auto\r\nlock.json merge=ours\r\n# \xe9\r\n*.ipynb merge=nb"
    status, _, err = cli("git-setup", **{".gitattributes": own})
    added = WITHOUT_NOTEBOOKS.replace("\n", "\r\n").encode()
    assert Path(".gitattributes").read_bytes() == own.replace(b"lock", added + b"lock") + b"\r\n"
    assert list(map(driver_for, ["a.json", "lock.json", "a.ipynb"])) == [
        "agent-tools",
        "ours",
        "nb",
    ]
    assert (status, err.count("\n"), "*.ipynb (merge: nb)" in err) == (0, 1, True)


def test_the_released_setup_is_brought_up_to_date(cli):
    git("config", "merge.agent-tools.driver", "agent-tools git-merge %O %A %B --set /tags")
    out = cli("git-setup", **{".gitattributes": "*.json merge=agent-tools\n"}).out
    assert b"It was: agent-tools git-merge %O %A %B --set /tags" in out
    assert sorted(Path(".gitattributes").read_text().split()) == sorted(LINES.split())


def test_a_configured_global_attributes_file_is_used(cli):
    git("config", "--global", "core.attributesFile", "~/mine")
    assert cli("git-setup", "--global").status == 0
    assert Path("../mine").read_text() == LINES


def test_rules_are_named_from_the_top_and_quoted_for_git_and_the_shell(cli, monkeypatch):
    Path("sub").mkdir()
    monkeypatch.chdir("sub")
    assert cli("git-setup", "--rules", "100%A $x.json", **{"100%A $x.json": []}).status == 0
    assert git("config", "merge.agent-tools.driver").endswith(" '--rules=sub/100%%A $x.json'")
    assert Path("../.gitattributes").exists()


def test_an_error_changes_nothing(cli, monkeypatch):
    before = Path(".git/config").read_text()
    assert "none: No such" in cli("git-setup", "--rules", "none").err
    assert "bad: /0/merge" in cli("git-setup", "--rules", "bad", bad=[{"path": ""}]).err
    assert (Path(".git/config").read_text(), Path(".gitattributes").exists()) == (before, False)
    monkeypatch.chdir("..")
    status, _, err = cli("git-setup")
    assert (status, "or pass --global" in err) == (2, True)
    monkeypatch.setenv("PATH", "")
    assert "cannot run git" in cli("git-setup").err


@pytest.mark.parametrize("flags", [[], ["--global"]])
def test_a_pattern_with_a_global_driver_is_left_alone(cli, flags):
    write({"../.config/git/attributes": "*.ipynb merge=jupyternotebook\n"})
    status, _, err = cli("git-setup", *flags)
    assert (status, "*.ipynb (merge: jupyternotebook)" in err) == (0, True)
    assert (driver_for("a.ipynb"), driver_for("a.json")) == ("jupyternotebook", "agent-tools")


def test_a_file_that_loses_its_global_driver_is_named(cli):
    write({"../.config/git/attributes": "lock.json merge=locks\n", "lock.json": "{}"})
    git("add", "lock.json")
    assert "lock.json had merge=locks" in cli("git-setup").err


def test_the_command_is_found_when_its_launcher_drops_exe(cli, monkeypatch, tmp_path):
    (tmp_path / "agent-tools.exe").touch(0o755)
    monkeypatch.setattr(sys, "argv", [str(tmp_path / "agent-tools")])
    cli("git-setup")
    assert f" {tmp_path}/agent-tools.exe git-merge " in git("config", "merge.agent-tools.driver")
