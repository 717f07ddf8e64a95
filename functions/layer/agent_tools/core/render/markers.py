"""Git's conflict markers, around the lines that each choice in a text touches."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Literal, NamedTuple, TypeAlias

from agent_tools.core import costs
from agent_tools.core.limits import Effort
from agent_tools.core.render.pieces import Text, as_string, flatten
from agent_tools.core.subsequence import Gap, find_gaps

ConflictStyle: TypeAlias = Literal["merge", "diff3", "zdiff3"]

_LONGEST_WHOLE_HUNK = 100
"""A conflict of up to this many lines has one pair of markers, so that one choice settles it."""
_MOST_SHARED_LINES = 2
"""A longer conflict is split wherever ours and theirs share more than this many lines."""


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
    hunks = [Gap(range(start, len(ours) - end), range(start, len(theirs) - end))]
    if markers.style == "merge" and len(hunks[0].old) > _LONGEST_WHOLE_HUNK:
        hunks = _split(ours, theirs)
    position = 0
    for our, their in hunks:
        yield from ours[position : our.start]
        yield f"{'<' * markers.size} {markers.ours}{line_end}"
        yield from ours[our.start : our.stop]
        if markers.style != "merge":
            yield f"{'|' * markers.size} {markers.base}{line_end}"
            yield from base[base_start : len(base) - base_end]
        yield f"{'=' * markers.size}{line_end}"
        yield from theirs[their.start : their.stop]
        yield f"{'>' * markers.size} {markers.theirs}{line_end}"
        position = our.stop
    yield from ours[position:]


def _split(ours: list[str], theirs: list[str]) -> list[Gap]:
    """The stretches of lines that differ. Those that are close together are one."""
    hunks: list[Gap] = []
    for our, their in find_gaps(ours, theirs, Effort(costs.LONGEST_SEARCH)):
        if hunks and our.start - hunks[-1].old.stop <= _MOST_SHARED_LINES:
            old, new = hunks.pop()
            hunks.append(Gap(range(old.start, our.stop), range(new.start, their.stop)))
        else:
            hunks.append(Gap(our, their))
    return hunks


def _lines(text: str, line_end: str) -> list[str]:
    return re.findall(".*\n", text if text.endswith("\n") or not text else text + line_end)


def _common_ends(versions: Sequence[list[str]]) -> tuple[int, int]:
    """How many lines all the versions share at their start, and how many more at their end."""
    start = _common_start(versions)
    return start, _common_start([lines[start:][::-1] for lines in versions])


def _common_start(versions: Sequence[list[str]]) -> int:
    rows = zip(*versions, strict=False)
    return len(list(takewhile(lambda row: len(set(row)) == 1, rows)))
