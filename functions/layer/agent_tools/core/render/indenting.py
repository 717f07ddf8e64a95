"""Indentation and line ends: reading them, making texts agree on them, and shifting a value."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from agent_tools.core.limits import Budget, Effort
from agent_tools.core.render.pieces import PerInput, choose
from agent_tools.core.text.reading import Parsed, blank_comments
from agent_tools.core.text.spans import Comment, Gap, text_of

_WIDEST_STEP = 8
"""A wider step of indentation is not imposed on other texts, which bounds how much they grow."""


def new_line_in(gap: Gap, otherwise: str = "") -> str:
    """The line end and indentation before the child after a gap, if that child starts a line."""
    above, line_end, line = (gap.space + text_of(gap.comments)).rpartition("\n")
    if not line_end:
        return otherwise
    return ("\r\n" if above.endswith("\r") else "\n") + _indent(line)


class Shift(NamedTuple):
    """The change of indentation for a value that moves to another depth."""

    old: str
    """The line end and indentation that start the value's first line, as it is written."""
    new: str
    """The same, where the value is to stand."""
    allowance: Budget | Effort
    """What pays for the bytes that the text gains."""

    def text(self, text: str) -> str:
        """Shifts each line but the first. A line that is empty stays so."""
        old, new = self.old.lstrip("\r\n"), self.new.lstrip("\r\n")
        if old == new:
            return text
        self.allowance.spend(text.count("\n") * max(len(new) - len(old), 0))
        first, *others = re.split(r"\n(?!\r*\n)", text)
        return "\n".join([first, *(new + line.removeprefix(old) for line in others)])

    def comments(self, comments: Iterable[Comment]) -> tuple[Comment, ...]:
        return tuple(
            each._replace(text=self.text(each.text), space_after=self.text(each.space_after))
            for each in comments
        )


def with_one_convention(inputs: PerInput[Parsed]) -> tuple[PerInput[Parsed], str]:
    """The inputs with one line end and one step of indentation, and that line end.

    A side that converts either of them means the whole text. So the other inputs are converted
    too before the layout begins, and the other side's new lines fit in.
    """
    texts = [parsed.text if parsed else "" for parsed in inputs]
    ends = [_line_end_of(text) for text in texts]
    line_end = choose(*ends) or "\n"
    if not any(map(_mixes_line_ends, texts)):
        texts = [
            text.replace(end or line_end, line_end) for text, end in zip(texts, ends, strict=True)
        ]

    codes = [parsed.code if parsed else "" for parsed in inputs]
    first_indents = {found and found[1] for found in (re.search(r"\n([ \t]+)", c) for c in codes)}
    # Unless each input keeps to one step, a side may just have tidied a line.
    if len(first_indents) > 1 and all(steps := [_step_of(code) for code in codes]):
        texts = [
            _with_step(text, step, choose(*steps)) for text, step in zip(texts, steps, strict=True)
        ]
    return [
        parsed._replace(text=text, code=blank_comments(text, parsed.subject))
        if parsed and text != parsed.text
        else parsed
        for parsed, text in zip(inputs, texts, strict=True)
    ], line_end


def _line_end_of(text: str) -> str | None:
    if "\r" in text and "\r\n" in text:  # One character is much quicker to rule out than two.
        return "\r\n"
    return "\n" if "\n" in text else None


def _mixes_line_ends(text: str) -> bool:
    return "\r" in text and not text.count("\r") == text.count("\r\n") == text.count("\n")


def _step_of(code: str) -> str:
    """A text's step of indentation, or "" if it has no such thing.

    It has one if its lines go deeper only after an opening bracket, and always by as much.
    """
    steps = set()
    for above, line in pairwise(filter(None, map(str.rstrip, code.split("\n")))):
        outer, inner = _indent(above), _indent(line)
        if len(inner) > len(outer):
            steps.add(inner.removeprefix(outer) if above.endswith(("[", "{")) else "")
    step = steps.pop() if len(steps) == 1 else ""
    return step if len(step) <= _WIDEST_STEP else ""


def _with_step(text: str, old: str, new: str) -> str:
    return re.sub(f"(?m)^(?:{old})+", lambda indent: indent[0].replace(old, new), text)


def _indent(line: str) -> str:
    return line.removesuffix(line.lstrip(" \t"))
