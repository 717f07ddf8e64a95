"""Joining a container's children with commas, so that no comment swallows or changes its child."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from agent_tools.core.render.pieces import Choice, Text, as_string, concatenate
from agent_tools.core.text.comments import ends_in_line_comment, without_comments


class Entry(NamedTuple):
    """A member or element, ready to be joined to its neighbours."""

    separator: str
    """What comes before it, comma included, unless it comes first."""
    head: Text
    """The comments before it."""
    body: Text
    """Its label and value."""
    tail: str | Choice = ""
    before_comma: str = ""
    """The part of the tail that was written before the comma."""


class Alternatives(NamedTuple):
    """What each input has in the place of a conflict, which may be nothing."""

    base: list[Entry]
    left: list[Entry]
    right: list[Entry]


class Frame(NamedTuple):
    """What is in a container besides its children."""

    opening: str
    trailing_comma: str
    ending: Text
    """From the last child's line to the closing bracket."""
    line_end: str


def join(slots: Sequence[Entry | Alternatives], frame: Frame) -> Text:
    """Whichever side is kept of each of the alternatives, the commas are right.

    Every entry carries the comma after it, up to the last one that is sure to be there. What
    follows that one depends on which entry comes last, so it is a single choice.
    """
    last = len(slots) - 1
    while last > 0 and not _is_sure(slots[last]):
        last -= 1
    pieces: list[Text] = [frame.opening]
    for slot, following in pairwise(slots[: last + 1]):
        if isinstance(slot, Entry):
            pieces += slot.head, slot.body, _after(slot, _first_of(following), frame)
        else:
            pieces.append(Choice(*(_entries(run, _first_of(following), frame) for run in slot)))

    final, rest = slots[last], slots[last + 1 :]
    if isinstance(final, Entry):
        pieces += final.head, final.body
        if not rest:
            return concatenate(*pieces, _after(final, None, frame), frame.ending)
        final = final._replace(head="", body="")
    runs = [[entry for slot in (final, *rest) for entry in _run(slot, side)] for side in range(3)]
    return [*pieces, Choice(*(_entries(run, None, frame) for run in runs)), frame.ending]


def _is_sure(slot: Entry | Alternatives) -> bool:
    return isinstance(slot, Entry) or bool(slot.left and slot.right)


def _run(slot: Entry | Alternatives, side: int) -> list[Entry]:
    return [slot] if isinstance(slot, Entry) else slot[side]


def _first_of(slot: Entry | Alternatives) -> Entry:
    return slot if isinstance(slot, Entry) else (slot.left or slot.right or slot.base)[0]


def _entries(run: list[Entry], following: Entry | None, frame: Frame) -> list[Text]:
    pieces: list[Text] = []
    for entry, successor in zip(run, [*run[1:], following], strict=False):
        pieces += entry.head, entry.body, _after(entry, successor, frame)
    return pieces


def _after(entry: Entry, successor: Entry | None, frame: Frame) -> Text:
    """From the end of a value to the next entry, or else to the container's ending."""
    separator = successor.separator if successor else frame.trailing_comma
    tail, before_comma = entry.tail, entry.before_comma
    if not tail and not (successor and successor.head):
        return separator
    if isinstance(tail, Choice):
        entries = (entry._replace(tail=as_string(option)) for option in tail)
        return Choice(*([_after(each, successor, frame)] for each in entries))
    before, comma, space = separator.partition(",")
    ahead = [as_string(successor.head if successor else frame.ending, side) for side in range(3)]
    is_line_comment = ends_in_line_comment(tail)
    starts_a_line = "\n" in space if successor else all("\n" in _leading_space(t) for t in ahead)

    if "\n" in before:  # the commas come first on their lines
        return tail + separator
    if successor and not starts_a_line and not is_line_comment:
        before_comma = tail  # after the comma, it would be the successor's
    if not tail.startswith(before_comma):
        before_comma = ""
    # The successor's comments must not end this line either, or they would be this entry's.
    needs_line = is_line_comment or (successor and any("\n" in without_comments(t) for t in ahead))
    if needs_line and not starts_a_line:
        space = frame.line_end + space
    return before_comma + before + comma + tail.removeprefix(before_comma) + space


def _leading_space(text: str) -> str:
    return text[: len(text) - len(text.lstrip())]
