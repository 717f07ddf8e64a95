"""Writing output whole: to a stream, a device or a pipe, or to a file, which is replaced.

A file is replaced in turn, all at once, and with the access that it had.

A writer locks the file's folder before it reads, so no other writer's edit can fall between its
read and its write. The system frees the lock when the writer ends, however it ends. Programs that
take no turn are noticed by looking at the file again just before it is replaced.

The new contents go into a draft beside the file, which is then renamed over it. A writer that is
killed leaves its draft behind, and the next writer in that folder removes it.
"""

# ruff: noqa: PTH105, PTH108, PTH110, PTH113, PTH114, PTH115, PTH116, PTH118, PTH120, PTH208

import errno
import os
import re
import select
import signal
import stat
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from io import RawIOBase
from typing import TypeAlias

from agent_tools.files import FileError
from agent_tools.files.reading import STANDARD_STREAM, File, read_file, read_files, unbuffered

if sys.platform != "win32":
    import fcntl

Write: TypeAlias = Callable[[bytes], None]

_ACCESS_LIST = "system.posix_acl_access"
_ANY_WRITER = 0o222
_PRIVATE = 0o600
_DRAFT = re.compile(r"\.agent-tools-[0-9a-f]{16}")


def write_file(name: str, data: bytes) -> None:
    """Writes all of `data`, or raises FileError. It must not depend on what the file holds."""
    with turn_to_write(name) as write:
        write(data)


@contextmanager
def turn_to_write(
    name: str, shown: str | None = None, inputs: Sequence[str] = ()
) -> Iterator[Write]:
    """Gives the function that writes the file, once. What is read in the turn cannot be stale.

    `inputs` names the files that it is made from. If one is private, so is a new file.
    """

    def write_or_explain(data: bytes) -> None:
        try:
            write(data)
        except OSError as error:
            target = "standard output" if name == STANDARD_STREAM else shown or name
            raise FileError(f"cannot write {target}: {error.strerror}") from None

    with ExitStack() as turn:
        # A descriptor that the shell opened, maybe to append, must not be opened again.
        descriptor = _descriptor_behind(name)
        is_stream = name == STANDARD_STREAM or descriptor is not None
        if is_stream or (os.path.exists(name) and not os.path.isfile(name)):
            write = partial(_write_in_place, name if descriptor is None else descriptor)
        else:
            path = os.path.realpath(name)
            _lock(os.path.dirname(path), turn)
            write = partial(_replace, path, _fingerprint(path), inputs)
        yield write_or_explain


@contextmanager
def rewriting(inputs: Sequence[str], output: str) -> Iterator[tuple[list[File], Write]]:
    """Reads files in the turn to write `output`, which may be one of them."""
    # A pipe is read first. Whoever fills it may be slow, or be waiting for the same turn.
    pipes = [name for name in inputs if name == STANDARD_STREAM or not os.path.isfile(name)]
    piped = dict(zip(pipes, read_files(*pipes), strict=True))
    with turn_to_write(output, inputs=inputs) as write:
        yield [piped.get(name) or read_file(name, name) for name in inputs], write


def write_whole(stream: RawIOBase, data: bytes) -> None:
    """Writes all of `data` to an unbuffered stream, on which a single write may stop short."""
    rest = memoryview(data)
    while rest:
        written = stream.write(rest)
        if written is None:  # The stream is set not to block, and is full for now.
            select.select([], [stream], [])
        else:
            rest = rest[written:]


def _write_in_place(target: str | int, data: bytes) -> None:
    if target == STANDARD_STREAM:
        write_whole(unbuffered(sys.stdout), data)
    else:
        with open(target, "wb", buffering=0, closefd=isinstance(target, str)) as stream:
            write_whole(stream, data)


def _descriptor_behind(name: str) -> int | None:
    """Returns the open descriptor that a name like /dev/stdout or /dev/fd/3 stands for."""
    folder, leaf = os.path.split(name)
    if leaf.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
        return int(leaf) if os.path.lexists(name) else None
    if os.path.islink(name) and os.path.exists(name):  # A loop of links does not exist.
        return _descriptor_behind(os.path.join(folder, os.readlink(name)))
    return None


def _lock(folder: str, turn: ExitStack) -> None:
    """Locks a folder until the turn ends. The file's own lock would go when it is replaced."""
    if sys.platform != "win32":
        with suppress(OSError):  # Where there are no locks, a change is still noticed.
            descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
            turn.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            # No other writer is at work here now, so any draft is that of a killed one.
            for stale in filter(_DRAFT.fullmatch, os.listdir(folder)):
                _discard(os.path.join(folder, stale))


def _fingerprint(path: str) -> object:
    """Returns a value that changes whenever the file does. The file's time alone is too coarse."""
    with suppress(OSError, FileError):
        return os.stat(path).st_ctime_ns, read_file(path, path)
    return None


def _replace(path: str, fingerprint: object, inputs: Sequence[str], data: bytes) -> None:
    exists = os.path.lexists(path)
    # Renaming needs only the folder's permission. The mode is asked too, since root may write all.
    if exists and not (os.stat(path).st_mode & _ANY_WRITER and os.access(path, os.W_OK)):
        raise OSError(errno.EACCES, "it is read-only")
    draft = os.path.join(os.path.dirname(path), f".agent-tools-{os.urandom(8).hex()}")
    # The draft for an existing file stays private until it is given that file's access.
    mode = _PRIVATE if exists else 0o666
    for name in filter(os.path.isfile, inputs):
        mode &= os.stat(name).st_mode | _PRIVATE
    with ExitStack() as cleanup:
        if sys.platform != "win32":
            # A signal to end the process waits, so that it leaves no draft behind.
            endings = {signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM}
            before = signal.pthread_sigmask(signal.SIG_BLOCK, endings)
            cleanup.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        cleanup.callback(_discard, draft)
        with open(draft, "xb", buffering=0, opener=partial(os.open, mode=mode)) as stream:
            write_whole(stream, data)
            if exists:
                _copy_access(path, stream.fileno())
            os.fsync(stream.fileno())
        if _fingerprint(path) != fingerprint:
            raise OSError(errno.EAGAIN, "another program changed it meanwhile, so try again")
        os.replace(draft, path)


def _discard(draft: str) -> None:
    with suppress(OSError):
        os.unlink(draft)


def _copy_access(path: str, draft: int) -> None:
    """Gives the open draft the file's owner, group, mode and access list, and nobody more."""
    if sys.platform == "win32":
        return
    original = os.stat(path)
    # Only root may give a file away, but any member may give it to a group, so these are two calls.
    for user, group in ((-1, original.st_gid), (original.st_uid, -1)):
        with suppress(OSError):
            os.fchown(draft, user, group)

    copy, mode, access_list = os.fstat(draft), stat.S_IMODE(original.st_mode), _access_list(path)
    if copy.st_uid != original.st_uid:
        mode &= ~stat.S_ISUID
    if copy.st_gid != original.st_gid:
        if access_list:
            raise OSError(errno.EPERM, "its access list needs its group, which you are not in")
        # The group and the others each get only what both had, so it cannot matter who is which.
        common = (mode >> 3) & mode & stat.S_IRWXO
        mode = (mode & stat.S_IRWXU) | (common << 3) | common
    if sys.platform == "linux":
        if access_list:
            os.setxattr(draft, _ACCESS_LIST, access_list)
        elif _access_list(draft):  # A new file inherits its folder's list.
            os.removexattr(draft, _ACCESS_LIST)
    os.fchmod(draft, mode)


def _access_list(file: str | int) -> bytes | None:
    if sys.platform == "linux":
        try:
            return os.getxattr(file, _ACCESS_LIST)
        except OSError as error:
            if error.errno not in (errno.ENODATA, errno.ENOTSUP):
                raise
    return None
