"""The scanner, which finds where each value of a valid text stands, and what stands around it.

A child is a member of an object or an element of an array. A gap is the text between two children,
or between a child and a bracket. Each comment in a gap is one of three kinds:

    "a": 1, // trailing: it starts on the line where a child ends, and belongs to that child
    // detached: a blank line or the closing bracket follows, so it belongs to the container

    // leading: it belongs to the next child
    "b": 2

A container is scanned only when it is opened, so text that nobody touched is never taken apart.
"""

import re
from array import array
from bisect import bisect_left
from collections.abc import Hashable, Iterable
from functools import cache
from typing import NamedTuple

from agent_tools.core.text.reading import Parsed, blank_comments, read_keys
from agent_tools.core.text.tokens import BOM, COMMENT, STRING, WHITESPACE
from agent_tools.core.values import Json

_SPACE = f"[{WHITESPACE}]*"
_PLAIN = r'[^"\[\]{}]*'
_UP_TO_A_BRACKET = re.compile(rf"{_PLAIN}(?:{STRING}{_PLAIN})*(?:([\[{{])|[\]}}])")
_SEPARATOR = rf"{_SPACE}(?:,{_SPACE})?"
_VALUE_START = rf"({STRING}|[\[{{]|[^{WHITESPACE},\]}}]+)"
_ELEMENT = re.compile(rf"{_SEPARATOR}(){_VALUE_START}")
_MEMBER = re.compile(rf"{_SEPARATOR}({STRING}{_SPACE}:{_SPACE}){_VALUE_START}")
_COMMENTS_ON_THIS_LINE = rf"(?:[ \t]*(?:{COMMENT}))+"


class Comment(NamedTuple):
    """A leading or a detached comment, with the whitespace on both sides of it."""

    space_before: str
    text: str
    space_after: str
    is_leading: bool


class Gap(NamedTuple):
    """The parts of a gap, in the order of the text."""

    before_comma: str = ""
    """The trailing comments that stand before the comma."""
    comma: str = ""
    """The comma, with the whitespace before it unless that is part of `before_comma`."""
    after_comma: str = ""
    """The trailing comments that stand after the comma."""
    space: str = ""
    comments: tuple[Comment, ...] = ()

    @property
    def trailing(self) -> str:
        return self.before_comma + self.after_comma

    @property
    def leading(self) -> tuple[Comment, ...]:
        return tuple(comment for comment in self.comments if comment.is_leading)


def text_of(comments: Iterable[Comment]) -> str:
    return "".join([comment.text + comment.space_after for comment in comments])


def _split_gap(text: str, code: str, is_first: bool, is_last: bool) -> Gap:
    """`code` is the gap's text with its comments blanked."""
    comma_end = code.find(",") + 1
    comma, rest = text[:comma_end], text[comma_end:]
    if "/" not in text:
        return Gap(comma=comma, space=rest)
    before_comma = after_comma = ""
    if not is_first and "\n" not in comma and (found := re.match(_COMMENTS_ON_THIS_LINE, rest)):
        beyond = rest[found.end() :]
        if is_last or "\n" in beyond:  # Otherwise the next child is on this line, and has them.
            after_comma, rest = found[0], beyond
    if "/" in comma:
        before_comma, comma = comma[:-1], ","

    parts = re.split(f"({COMMENT})", rest)  # Whitespace and comments take turns here.
    comments: list[Comment] = []
    is_leading = not is_last
    for at in reversed(range(1, len(parts), 2)):
        is_leading = is_leading and parts[at + 1].count("\n") < 2
        comments.append(Comment(parts[at - 1], parts[at], parts[at + 1], is_leading))
    return Gap(before_comma, comma, after_comma, parts[0], tuple(reversed(comments)))


class Source:
    """A whole text, with the extent of each container that has been scanned in it."""

    def __init__(self, text: str, code: str) -> None:
        self.text = text
        self.code = code
        """The text with its comments blanked."""
        self.has_comments = code != text
        self.split_gap = cache(_split_gap)  # Most gaps of a text are alike.
        self._starts, self._ends = array("q"), array("q")

    def end_of(self, start: int) -> int:
        """Where the container that starts here ends. Ask for outer and earlier containers first.

        A scan also notes the containers that it passes through, so no text is scanned twice.
        """
        starts, ends = self._starts, self._ends
        number = bisect_left(starts, start)
        if number == len(starts):
            unclosed: list[int] = []
            for token in _UP_TO_A_BRACKET.finditer(self.code, start):
                if token[1]:
                    unclosed.append(len(starts))
                    starts.append(token.end() - 1)
                    ends.append(0)
                else:
                    ends[unclosed.pop()] = token.end()
                    if not unclosed:
                        break
        return ends[number]


class Span(NamedTuple):
    """The text of one value."""

    source: Source
    start: int
    end: int
    value: Json = None
    """What the text means, if whoever found the span knew it."""
    is_lines: bool = False
    """Whether this is the whole of a JSON Lines text: an array without brackets or commas."""

    def text(self) -> str:
        return self.source.text[self.start : self.end]

    def is_object(self) -> bool:
        return not self.is_lines and self.source.code[self.start] == "{"


class Child(NamedTuple):
    """A member or element as it is written. It shares each of its gaps with a neighbour."""

    before: Gap
    label: str
    """A member's key and colon, with any whitespace and comments up to its value."""
    span: Span
    after: Gap


class Container(NamedTuple):
    """An object or array as one input wrote it. A part is None if that text does not show it."""

    children: dict[Hashable, Child]
    """The children in order, each under the key that it has in every input."""
    opening: str | None = None
    """The whitespace after the opening bracket, if there is a child."""
    trailing_comma: str | None = None
    last_comments: tuple[Comment, ...] = ()
    """The detached comments before the closing bracket."""
    closing: str | None = None
    """The whitespace before the closing bracket, if there is a child or a comment."""
    blank: str | None = None
    """The whitespace between the brackets, if there is nothing else."""


class Contents:
    """The children of a container and the gaps around them, by number. Each is made on demand."""

    def __init__(self, span: Span) -> None:
        self.source = source = span.source
        bracket = 0 if span.is_lines else 1
        position = span.start + bracket
        self.labels = array("q")
        """Where each child starts, and after that where the closing bracket does."""
        self.starts = array("q")
        """Where each child's value starts."""
        self.gaps = array("q", [position])
        """Where each gap starts. All but the first start at the end of a value."""
        next_child = (_MEMBER if span.is_object() else _ELEMENT).match
        while found := next_child(source.code, position):
            start, position = found.span(2)
            if source.code[start] in "[{":
                position = source.end_of(start)
            self.labels.append(found.start(1))
            self.starts.append(start)
            self.gaps.append(position)
        self.labels.append(span.end - bracket)
        self.count = len(self.starts)

    def gap(self, number: int) -> Gap:
        """The gap before a child. With `count`, it is the gap before the closing bracket."""
        source, start, end = self.source, self.gaps[number], self.labels[number]
        return source.split_gap(
            source.text[start:end], source.code[start:end], number == 0, number == self.count
        )

    def value(self, number: int) -> Span:
        return Span(self.source, self.starts[number], self.gaps[number + 1])

    def child(
        self, number: int, length: int = 1, value: Json = None, before: Gap | None = None
    ) -> Child:
        """A child, or a run of `length` neighbours as if they were one child.

        `before` saves work for a caller who already has the gap before the child.
        """
        source, start, stop = self.source, self.starts[number], number + length
        label = source.text[self.labels[number] : start]
        span = Span(source, start, self.gaps[stop], value)
        return Child(before or self.gap(number), label, span, self.gap(stop))

    def container(self, children: dict[Hashable, Child]) -> Container:
        """These children, with what the text has at the container's two ends."""
        last = self.gap(self.count)
        closing = last.comments[-1].space_after if last.comments else last.space
        if self.count:
            return Container(children, self.gap(0).space, last.comma, last.comments, closing)
        if last.comments:
            return Container(children, last_comments=last.comments, closing=closing)
        return Container(children, blank=closing)

    def keys(self) -> list[str]:
        """An object's keys in order, including any that repeat."""
        labels = map(slice, self.labels, self.starts)
        return read_keys(self.source.code[label].rstrip(WHITESPACE + ":") for label in labels)


def root_span(parsed: Parsed) -> Span:
    """A document's value, without the whitespace and comments around it."""
    code = parsed.code
    start = len(code) - len(code.lstrip(BOM + WHITESPACE))
    end = max(start, len(code.rstrip(WHITESPACE)))
    return Span(Source(parsed.text, code), start, end, parsed.value, parsed.syntax == "jsonl")


def span_of(text: str, value: Json = None) -> Span:
    """The span of a valid text that is one value and nothing else."""
    return Span(Source(text, blank_comments(text, "The value")), 0, len(text), value)
