"""Writing output whole: to a file, which is replaced, or to a stream, a device or a pipe."""

# ruff: noqa: PTH110, PTH113, PTH114, PTH115, PTH118

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial

from agent_tools.files import FileError
from agent_tools.files.reading import STANDARD_STREAM, File, read_file, read_files, unbuffered
from agent_tools.files.replacing import Write as Write
from agent_tools.files.replacing import turn_to_replace, write_whole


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

    with _writer(name, inputs) as write:
        yield write_or_explain


@contextmanager
def rewriting(inputs: Sequence[str], output: str) -> Iterator[tuple[list[File], Write]]:
    """Reads files in the turn to write `output`, which may be one of them."""
    # A pipe is read first. Whoever fills it may be slow, or be waiting for the same turn.
    pipes = [name for name in inputs if name == STANDARD_STREAM or not os.path.isfile(name)]
    piped = dict(zip(pipes, read_files(*pipes), strict=True))
    with turn_to_write(output, inputs=inputs) as write:
        yield [piped.get(name) or read_file(name, name) for name in inputs], write


def _writer(name: str, inputs: Sequence[str]) -> AbstractContextManager[Write]:
    if name == STANDARD_STREAM:
        return nullcontext(lambda data: write_whole(unbuffered(sys.stdout), data))
    if (descriptor := _descriptor_behind(name)) is not None:
        # The shell opened it, maybe to append: opening it again would lose what it holds.
        return nullcontext(partial(_write_in_place, descriptor))
    if os.path.exists(name) and not os.path.isfile(name):
        return nullcontext(partial(_write_in_place, name))
    return turn_to_replace(name, inputs)


def _write_in_place(target: str | int, data: bytes) -> None:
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
