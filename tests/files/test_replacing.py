"""The one way in which a file is replaced."""

import json
import os
import stat
import struct
import subprocess
import sys

import pytest

from agent_tools.files import FileError
from agent_tools.files.writing import turn_to_write, write_file
from tests.support.server import COMMAND
from tests.support.writers import check_that_no_edit_is_lost

ADD = [{"op": "add", "path": "/a", "value": 1}]
ACCESS_LIST, DEFAULT_LIST = "system.posix_acl_access", "system.posix_acl_default"
NO_ID = 0xFFFFFFFF
# Version 2 of: user::rw-, user:4321:rw-, group::---, mask::rw-, other::---
ONE_MORE_USER = struct.pack("<I", 2) + b"".join(
    struct.pack("<HHI", *entry)
    for entry in [(1, 6, NO_ID), (2, 6, 4321), (4, 0, NO_ID), (16, 6, NO_ID), (32, 0, NO_ID)]
)
only_on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's access lists")


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "file.json"
    path.write_text("{}")
    return path


def test_commands_and_servers_that_patch_one_file_lose_no_edit(file):
    check_that_no_edit_is_lost(file, processes=8)


def test_a_command_that_waits_for_its_input_holds_up_nobody(file):
    pipe = file.with_name("pipe")
    os.mkfifo(pipe)
    waiting = subprocess.Popen([COMMAND, "patch", file, pipe, "-o", file])
    with pipe.open("w") as patch:  # which returns once the command is reading
        write_file(str(file), b'{"b": 2}')
        json.dump(ADD, patch)
    assert (waiting.wait(), file.read_text()) == (0, '{"b": 2, "a": 1}')


def test_a_writer_that_is_killed_leaves_the_file_whole_and_no_lasting_trace(file, cli):
    script = (
        "import os, sys; from agent_tools.files.writing import write_file\n"
        "os.fsync = lambda _: (print(flush=True), input())\n"
        "write_file(sys.argv[1], b'[]')"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, file], **pipes) as writer:
        assert writer.stdout.readline() == b"\n"
        writer.kill()
    assert file.read_text() == "{}"
    assert cli("patch", file.name, "edit", "-o", file.name, edit=ADD).status == 0
    assert json.loads(file.read_text()) == {"a": 1}
    assert not list(file.parent.glob(".agent-tools-*"))


def test_only_drafts_are_cleared_away(file):
    kept = [file.with_name(name) for name in (".agent-tools.json", ".agent-tools-notes")]
    for path in kept:
        path.write_text("[]")
    write_file(str(file), b"1")
    assert all(path.exists() for path in kept)


@pytest.mark.parametrize("change", ["edit", "delete", "create"])
def test_a_change_by_another_program_is_kept(file, change):
    if change == "create":
        file.unlink()
    with turn_to_write(str(file)) as write:
        if change == "delete":
            file.unlink()
        else:
            file.write_text("[]")
        with pytest.raises(FileError, match="another program changed it"):
            write(b"1")
    assert [path.read_text() for path in file.parent.iterdir()] == ["[]"] * (change != "delete")


def test_a_read_only_file_is_refused(file, cli):
    file.chmod(0o444)
    status, _, err = cli("patch", file.name, "edit", "-o", file.name, edit=ADD)
    assert (status, err) == (2, "agent-tools: cannot write file.json: it is read-only\n")
    assert file.read_text() == "{}"


@only_on_linux
def test_an_access_list_is_kept(file):
    file.chmod(0o600)
    os.setxattr(file, ACCESS_LIST, ONE_MORE_USER)
    write_file(str(file), b"1")
    assert os.getxattr(file, ACCESS_LIST) == ONE_MORE_USER


@only_on_linux
def test_the_folders_access_list_is_not_gained(file):
    file.chmod(0o640)
    os.setxattr(file.parent, DEFAULT_LIST, ONE_MORE_USER)
    write_file(str(file), b"1")
    assert ACCESS_LIST not in os.listxattr(file)
    assert stat.S_IMODE(file.stat().st_mode) == 0o640


@pytest.fixture
def _outside_the_group(monkeypatch):
    """Every new file is seen to have another group than the one that it replaces."""
    real = os.fstat

    def fstat(descriptor):
        fields = list(real(descriptor))
        fields[stat.ST_GID] += 1
        return os.stat_result(fields)

    monkeypatch.setattr(os, "fstat", fstat)


@pytest.mark.usefixtures("_outside_the_group")
@pytest.mark.parametrize(("before", "after"), [(0o660, 0o600), (0o664, 0o644), (0o604, 0o600)])
def test_nobody_gains_from_a_group_that_cannot_be_kept(file, before, after):
    file.chmod(before)
    write_file(str(file), b"1")
    assert stat.S_IMODE(file.stat().st_mode) == after


@only_on_linux
@pytest.mark.usefixtures("_outside_the_group")
def test_an_access_list_is_not_handed_to_another_group(file):
    os.setxattr(file, ACCESS_LIST, ONE_MORE_USER)
    with pytest.raises(FileError, match="needs its group"):
        write_file(str(file), b"1")
    assert file.read_text() == "{}"
