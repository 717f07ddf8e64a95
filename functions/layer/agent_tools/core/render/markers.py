"""Git's conflict markers, around the lines that each choice in a text touches."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Literal, NamedTuple, TypeAlias

from agent_tools.core import costs
from agent_tools.core.limits import Effort
from agent_tools.core.render.pieces import Text, as_string, flatten
from agent_tools.core.subsequence import Gap, find_gaps
from agent_tools.core.text.tokens import STRING, without_comments

ConflictStyle: TypeAlias = Literal["merge", "diff3", "zdiff3"]

_LONGEST_WHOLE_HUNK = 6
"""A conflict over more of base's lines than this is split at the lines that the sides share."""


class Markers(NamedTuple):
    """How the markers look: git's conflict style, their length, and their three labels."""

    style: ConflictStyle = "merge"
    size: int = 7
    base: str = "base"
    ours: str = "ours"
    theirs: str = "theirs"


def with_markers(text: Text, line_end: str, markers: Markers) -> str:
    """Choices that share a line share their markers. Every other choice has its own."""
    return "".join(part for texts in _blocks(text) for part in _marked(texts, line_end, markers))


def _blocks(text: Text) -> Iterator[list[str]]:
    """Base, ours and theirs, in blocks of whole lines that each hold as few choices as they can."""
    whole_lines: list[list[str]] = [[], [], []]
    last_line: list[list[str]] = [[], [], []]
    for piece in flatten(text):
        # Only the first line of a string can be shared with an earlier choice.
        for part in re.split("(?<=\n)", piece, maxsplit=1) if isinstance(piece, str) else [piece]:
            ends_a_line = False
            for side in range(3):
                lines, line_end, rest = as_string(part, side).rpartition("\n")
                if line_end:
                    whole_lines[side] += *last_line[side], lines, line_end
                    last_line[side], ends_a_line = [], True
                last_line[side].append(rest)
            if ends_a_line and len(set(map("".join, last_line))) == 1:
                yield list(map("".join, whole_lines))
                whole_lines = [[], [], []]
    yield ["".join(lines + last) for lines, last in zip(whole_lines, last_line, strict=True)]


def _marked(texts: Sequence[str], line_end: str, markers: Markers) -> Iterator[str]:
    """One block, with markers around the lines in which ours and theirs differ."""
    if texts[1] == texts[2]:
        yield texts[1]
        return
    base, ours, theirs = versions = [_lines(text, line_end) for text in texts]
    # As in git, diff3 shows the same stretch of all three, and the other styles only what differs.
    start, end = _common_ends(versions if markers.style == "diff3" else [ours, theirs])
    base_start, base_end = _common_ends(versions)
    base = base[base_start : len(base) - base_end]
    hunks = [Gap(range(start, len(ours) - end), range(start, len(theirs) - end))]
    if markers.style == "merge" and len(base) > _LONGEST_WHOLE_HUNK:
        hunks = _split(ours, theirs) or hunks
    position = 0
    for our, their in hunks:
        yield from ours[position : our.start]
        yield f"{'<' * markers.size} {markers.ours}{line_end}"
        yield from ours[our.start : our.stop]
        if markers.style != "merge":
            yield f"{'|' * markers.size} {markers.base}{line_end}"
            yield from base
        yield f"{'=' * markers.size}{line_end}"
        yield from theirs[their.start : their.stop]
        yield f"{'>' * markers.size} {markers.theirs}{line_end}"
        position = our.stop
    yield from ours[position:]


def _split(ours: list[str], theirs: list[str]) -> list[Gap]:
    """The stretches of lines that differ, or nothing if a line has moved from one to another.

    Keeping different sides of those two stretches would repeat the line, or lose it. Only a line
    that each side has just once is known to have moved.
    """
    hunks = find_gaps(_in_context(ours), _in_context(theirs), Effort(costs.LONGEST_SEARCH))
    moved = {ours[n] for hunk in hunks for n in hunk.old}
    moved &= {theirs[n] for hunk in hunks for n in hunk.new}
    times = Counter(ours + theirs)
    return [] if any(times[line] == 2 for line in moved) else hunks


def _in_context(lines: list[str]) -> list[tuple[str, str, str]]:
    """Each line, with the brackets that are open before it.

    Only lines that agree in both count as shared, so the text stays valid even if a different side
    is kept above such a line than below it. A line without code does not show whether a comma is
    due, so it is also known by the code before it.
    """
    found = []
    unmatched = last_code = ""
    for line in lines:
        code = without_comments(line).strip()
        found.append((unmatched, "" if code else last_code[-1:], line))
        for delimiter in re.findall(rf"{STRING}|([][{{}}]|/\*|\*/)", code):
            unmatched = re.sub(r"(\[\]|\{\}|/\*\*/)$", "", unmatched + delimiter)
        last_code = code or last_code
    return found


def _lines(text: str, line_end: str) -> list[str]:
    return re.findall(".*\n", text if text.endswith("\n") or not text else text + line_end)


def _common_ends(versions: Sequence[list[str]]) -> tuple[int, int]:
    """How many lines all the versions share at their start, and how many more at their end."""
    start = _common_start(versions)
    return start, _common_start([lines[start:][::-1] for lines in versions])


def _common_start(versions: Sequence[list[str]]) -> int:
    rows = zip(*versions, strict=False)
    return len(list(takewhile(lambda row: len(set(row)) == 1, rows)))
