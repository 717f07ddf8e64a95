"""The comments between two values, and whose they are.

A comment belongs to the member or element that ends on its line, or else to the next one. One that
follows the last member, or is followed by a blank line, belongs to the container.
"""

import re
from typing import NamedTuple

from agent_tools.core.text.tokens import COMMENT, STRING, WHITESPACE

# Not compiled here, because most texts have no comments.
_STRING_OR_COMMENT = f"{STRING}|({COMMENT})"
_ON_THIS_LINE = rf"(?:[ \t]*(?:{COMMENT}))*"


class Note(NamedTuple):
    """A comment that comes before a child, or before the closing bracket."""

    before: str
    text: str
    after: str
    is_owned: bool
    """Whether it belongs to that child, and not to the container."""


class Tail(NamedTuple):
    """The comments that follow a child on its line."""

    text: str = ""
    before_comma: str | None = None
    """The part of the text that precedes the comma, if there is a comma."""


class Between(NamedTuple):
    tail: Tail
    comma: str
    """The comma with the whitespace before it, or nothing."""
    space: str
    """The whitespace before the notes, or at a container's end after them."""
    notes: tuple[Note, ...]


def split_between(text: str, code: str, follows_child: bool, is_last: bool) -> Between:
    """`code` is the same stretch as `text`, with its comments blanked."""
    comma = code.find(",")
    before, rest = text[: max(comma, 0)], text[comma + 1 :]
    before_comma = "" if code.startswith(before) else before
    after_comma = ""
    if follows_child and "\n" not in before and (on_this_line := re.match(_ON_THIS_LINE, rest)):
        after_them = rest[on_this_line.end() :]
        if is_last or "\n" in after_them:  # or else the next child is on this line too
            after_comma, rest = on_this_line[0], after_them

    spaces, comments = re.split(COMMENT, rest), re.findall(COMMENT, rest)
    notes: list[Note] = []
    is_owned = not is_last
    for number in reversed(range(len(comments))):
        is_owned = is_owned and spaces[number + 1].count("\n") < 2
        notes.append(Note(spaces[number], comments[number], spaces[number + 1], is_owned))
    return Between(
        Tail(before_comma + after_comma, None if comma < 0 else before_comma),
        "" if comma < 0 else f"{before.removeprefix(before_comma)},",
        spaces[-1] if is_last else spaces[0],
        tuple(reversed(notes)),
    )


def comment_lines(text: str) -> list[str]:
    """What a text's comments say, line by line and without indentation."""
    if "/" not in text:
        return []
    comments = filter(None, re.findall(_STRING_OR_COMMENT, text))
    return [line.strip() for comment in comments for line in comment.split("\n")]


def without_comments(text: str) -> str:
    return re.sub(_STRING_OR_COMMENT, lambda token: "" if token[1] else token[0], text)


def same_but_for_comments(text: str, other: str) -> bool:
    return without_comments(text).strip(WHITESPACE) == without_comments(other).strip(WHITESPACE)


def ends_in_line_comment(comments: str) -> bool:
    """If so, whatever follows on the same line would be swallowed."""
    found = re.findall(COMMENT, comments)
    return bool(found) and found[-1].startswith("//") and comments.endswith(found[-1])
