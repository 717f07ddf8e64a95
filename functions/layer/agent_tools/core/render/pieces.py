"""Text that is being put together, in which a conflict is still a choice between the inputs."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

_T = TypeVar("_T")

PerInput: TypeAlias = Sequence[_T | None]
"""One thing as base and then each side has it, with None where an input lacks it."""

Pieces: TypeAlias = str | list["Text"]


class Choice(NamedTuple):
    """A conflict between two sides. Its fields are numbered like the inputs, so left is 1."""

    base: Pieces
    left: Pieces
    right: Pieces


Text: TypeAlias = Pieces | Choice


class LaidOut(NamedTuple):
    text: str
    comment_notice: str | None
    """The message for the warning `comment_conflict`, if a comment needs a person's attention."""


def concatenate(*texts: Text) -> Text:
    """The texts as one string, or as a list if there is a choice among them."""
    try:
        return "".join(texts)  # type: ignore[arg-type]
    except TypeError:
        return list(texts)


def flatten(text: Text, side: int | None = None) -> Iterator[str | Choice]:
    """The pieces of a text in order. Given a side, each choice gives way to that side's text."""
    pending = [text]
    while pending:
        piece = pending.pop()
        if isinstance(piece, list):
            pending += reversed(piece)
        elif isinstance(piece, Choice) and side is not None:
            pending.append(piece[side])
        else:
            yield piece


def as_string(text: Text, side: int = 1) -> str:
    """The text with one side, by default left, kept at every choice."""
    return text if isinstance(text, str) else "".join(map(str, flatten(text, side)))


def each_way(change: Callable[[str], str], text: Text) -> str | Choice:
    """Changes a string, or each of the three texts of a choice."""
    if isinstance(text, str):
        return change(text)
    return Choice(*(change(as_string(text, side)) for side in range(3)))


def choose(base: str | None, *sides: str | None) -> str:
    """The piece of the first side that has one and changed it, or else base's piece."""
    for side in sides:
        if side is not None and side != base:
            return side
    return base or ""
