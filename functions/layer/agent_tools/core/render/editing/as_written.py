"""A container as it is written, and the spacing that a new child should copy from it.

Its text is divided like this:

    [  gap  lead  label  value  before_comma  ,  trail   gap  lead  ...   ending  ]

`lead` and `trail` are the child's comments. A gap and the ending hold whitespace and the
container's own comments.
"""

from array import array
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple, cast

from agent_tools.core.render.indenting import Style, indent_after
from agent_tools.core.text.comments import split_between
from agent_tools.core.text.reading import read_text
from agent_tools.core.text.spans import Span
from agent_tools.core.text.tokens import WHITESPACE

_DEFAULT_STEP = "  "


class Divider(NamedTuple):
    """The text from one child's value to the next one's label."""

    before_comma: str
    comma: str
    trail: str
    gap: str
    lead: str


class AsWritten:
    def __init__(self, span: Span, indent: str, starts_line: bool, outer: Style) -> None:
        self.span = span
        self.indent = indent
        self._offsets = array("q", chain.from_iterable(span.scan()))
        self.count = len(self._offsets) // 3
        self._dividers: dict[int, Divider] = {}
        self._separators: dict[int, str] = {}

        inner = self._indent_of(0) if self.count else None
        step = outer.step if inner is None else inner.removeprefix(indent)
        self.style = outer if span.is_lines or step == outer.step else outer._replace(step=step)
        self._may_spread = starts_line and step is not None

    def place(self, number: int) -> Sequence[int]:
        """Where a child's label starts, and where its value starts and ends."""
        return self._offsets[3 * number : 3 * number + 3]

    def divider(self, number: int) -> Divider:
        """What precedes a child. After the last one, the gap is the ending."""
        if number not in self._dividers:
            start, end = self.span.inside()
            start = self.place(number - 1)[2] if number else start
            end = self.place(number)[0] if number < self.count else end
            text, code = self.span.source.text[start:end], self.span.source.code[start:end]
            self._dividers[number] = _divide(text, code, number > 0, number == self.count)
        return self._dividers[number]

    def keys(self) -> list[str]:
        """An object's keys in order, with those that repeat."""
        code, offsets = self.span.source.code, self._offsets
        labels = zip(offsets[::3], offsets[1::3], strict=True)
        quoted = ",".join(code[start:end].rstrip(WHITESPACE + ":") for start, end in labels)
        return cast(list[str], read_text(f"[{quoted}]", "The keys").value)

    def neighbour(self, position: int) -> Span | None:
        """The value that a newcomer at `position` should look like."""
        if not self.count:
            return None
        _, start, end = self.place(min(max(position - 1, 0), self.count - 1))
        return Span(self.span.source, None, start, end)

    def separator(self, position: int) -> str:
        """The whitespace to put before a newcomer at `position`."""
        number = min(max(position, 1), self.count - 1)
        if number not in self._separators:
            self._separators[number] = self._separator_like(number)
        return self._separators[number]

    def indent_at(self, gap: str) -> str:
        indent = indent_after(gap)
        return self.indent if indent is None else indent

    def _separator_like(self, number: int) -> str:
        line_end = self.style.line_end
        if self.span.is_lines:
            return line_end
        if not self.count:
            inside = self.divider(0).gap
            if self._may_spread or "\n" in inside or inside.strip():
                return line_end + self.indent + (self.style.step or _DEFAULT_STEP)
        elif (indent := self._indent_of(number)) is not None:
            return line_end + indent
        elif number:
            return self.divider(number).gap
        return self.style.spaced_like(self.span).comma[1:]

    def _indent_of(self, number: int) -> str | None:
        divider = self.divider(number)
        return indent_after(divider.gap + divider.lead)


def _divide(text: str, code: str, follows_child: bool, is_last: bool) -> Divider:
    before_comma, comma, rest = "", "", text
    if (at := code.find(",")) >= 0:
        before_comma, comma, rest = text[:at], ",", text[at + 1 :]
    if text == code:
        return Divider(before_comma, comma, "", rest, "")
    tail, _, _, notes = split_between(text, code, follows_child, is_last)
    trail = tail.text.removeprefix(tail.before_comma or "")
    lead = "".join(note.text + note.after for note in notes if note.is_owned)
    return Divider(before_comma, comma, trail, rest[len(trail) : len(rest) - len(lead)], lead)
