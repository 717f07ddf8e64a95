"""All that a command says to a person: its output, its notices, and why it gave up."""

import sys
from contextlib import suppress

from agent_tools.files.reading import STANDARD_STREAM, unbuffered
from agent_tools.files.writing import write_file, write_whole


class CommandError(Exception):
    """Its message is shown as one line on standard error, and the exit status is 2."""


def notify(message: str) -> None:
    say(f"agent-tools: {printable(message)}")


def say(lines: str) -> None:
    """Writes to standard error if it can: a lost notice must not stop the work."""
    with suppress(OSError):
        stream = unbuffered(sys.stderr)
        write_whole(stream, f"{lines}\n".encode(sys.stderr.encoding, "backslashreplace"))


def show(lines: str) -> None:
    """Writes text for a person to standard output: all of it, or the command fails."""
    write_file(STANDARD_STREAM, f"{lines}\n".encode("utf-8", "surrogateescape"))


def printable(text: str) -> str:
    """Escapes whatever could break the line or steer a terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
