"""The scanner: where each value of a valid text stands, and what stands between the values.

A container is scanned only when it is opened, so text that nobody touched is never taken apart.
"""

import re
from array import array
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from typing import Any, Final

from agent_tools.core.text.comments import Note, Tail, split_between
from agent_tools.core.text.reading import Parsed
from agent_tools.core.text.tokens import BOM, STRING, WHITESPACE
from agent_tools.core.values import Json

_SPACE = f"[{WHITESPACE}]*"
_PLAIN = r'[^"\[\]{}]*'
_UP_TO_A_BRACKET = re.compile(rf"{_PLAIN}(?:{STRING}{_PLAIN})*(?:([\[{{])|[\]}}])")
_SEPARATOR = rf"{_SPACE}(?:,{_SPACE})?"
_VALUE_START = rf"({STRING}|[\[{{]|[^{WHITESPACE},\]}}]+)"
_ELEMENT = re.compile(rf"{_SEPARATOR}(){_VALUE_START}")
_MEMBER = re.compile(rf"{_SEPARATOR}({STRING}{_SPACE}:{_SPACE}){_VALUE_START}")

NO_TAIL: Final = Tail()


class Source:
    def __init__(self, text: str, code: str) -> None:
        self.text = text
        self.code = code
        """The text with its comments blanked."""
        self.has_comments = code != text
        # Each container that has been scanned, so that no level scans it again.
        self._starts, self._ends = array("q"), array("q")

    def end_of(self, start: int) -> int:
        """Where the container that starts here ends. Ask for outer and earlier ones first."""
        number = bisect_left(self._starts, start)
        if number == len(self._starts):
            self._scan_container(start)
        assert self._starts[number] == start, "the scan has passed this container by"
        return self._ends[number]

    def _scan_container(self, start: int) -> None:
        starts, ends = self._starts, self._ends
        unclosed: list[int] = []
        for token in _UP_TO_A_BRACKET.finditer(self.code, start):
            if token[1]:
                unclosed.append(len(starts))
                starts.append(token.end() - 1)
                ends.append(0)
            else:
                ends[unclosed.pop()] = token.end()
                if not unclosed:
                    return


class Span:
    __slots__ = ("end", "label", "notes", "separator", "source", "start", "tail", "value")

    is_lines = False
    """Whether this is the whole of a JSON Lines text: an array without brackets or commas."""

    def __init__(self, source: Source, value: Json, start: int, end: int, label: str = "") -> None:
        self.source = source
        self.value = value
        self.start = start
        self.end = end
        self.label = label
        """A member's key and colon, as written."""
        self.separator: str | None = None
        """The comma before it with the whitespace around that, unless it comes first."""
        self.notes: tuple[Note, ...] = ()
        self.tail = NO_TAIL

    def text(self) -> str:
        return self.source.text[self.start : self.end]

    def is_object(self) -> bool:
        return not self.is_lines and self.source.code[self.start] == "{"

    def inside(self) -> tuple[int, int]:
        """Where a container's contents start and end."""
        return (self.start, self.end) if self.is_lines else (self.start + 1, self.end - 1)

    def scan(self) -> Iterator[tuple[int, int, int]]:
        """For each child as written: where its label starts, and its value's start and end."""
        code, pattern = self.source.code, self._child_pattern()
        position, _ = self.inside()
        while found := pattern.match(code, position):
            start, end = found.span(2)
            position = self.source.end_of(start) if code[start] in "[{" else end
            yield found.start(1), start, position

    def open(self, children: Mapping[Any, Json], original: "Contents") -> "Contents":
        """`children` are this container's values, in order, each under the key to file it by.

        A child that has the same text in `original` is not scanned, and gets its span there.
        """
        source, text, contents = self.source, self.source.text, Contents()
        pattern = self._child_pattern()
        position, end = self.inside()
        previous = None
        for key, value in children.items():
            found = pattern.match(source.code, position)
            assert found, "the text has as many children as its value"
            label, (start, stop) = found.start(1), found.span(2)
            if text[start] not in "[{":
                span = Span(source, value, start, stop, text[label:start])
            elif (twin := original.spans.get(key)) and text.startswith(twin.text(), start):
                span = Span(twin.source, value, twin.start, twin.end, text[label:start])
            else:
                span = Span(source, value, start, source.end_of(start), text[label:start])
            contents.spans[key] = span
            separator = text[position:label]
            if "/" in separator:
                code = source.code[position:label]
                between = split_between(separator, code, previous is not None, is_last=False)
                separator, span.notes = between.comma + between.space, between.notes
                if previous:
                    previous.tail = between.tail
            if previous:
                span.separator = separator
            else:
                contents.opening = separator
            previous, position = span, start + span.end - span.start

        rest = text[position:end]
        if "/" in rest or "," in rest:
            between = split_between(rest, source.code[position:end], bool(previous), is_last=True)
            contents.notes, contents.closing = between.notes, between.space
            if previous:
                previous.tail, contents.trailing_comma = between.tail, between.comma
        elif previous:
            contents.trailing_comma, contents.closing = "", rest
        else:
            contents.blank = rest
        return contents

    def _child_pattern(self) -> re.Pattern[str]:
        return _MEMBER if self.is_object() else _ELEMENT


class _Lines(Span):
    is_lines = True


class Contents:
    """What is between a container's brackets. Each text is None where there is no such place."""

    opening: str | None = None
    """The whitespace before the first child."""
    trailing_comma: str | None = None
    notes: tuple[Note, ...] = ()
    """The comments after the last child's line."""
    closing: str | None = None
    blank: str | None = None
    """All the whitespace of a container that has neither children nor comments."""

    def __init__(self) -> None:
        self.spans: dict[Any, Span] = {}


def root_span(parsed: Parsed) -> Span:
    """The whole value of a text that repeats no key: see `duplicates` for one that does."""
    code = parsed.code
    start = len(code) - len(code.lstrip(BOM + WHITESPACE))
    end = max(start, len(code.rstrip(WHITESPACE)))
    source = Source(parsed.text, code)
    return (_Lines if parsed.syntax == "jsonl" else Span)(source, parsed.value, start, end)
