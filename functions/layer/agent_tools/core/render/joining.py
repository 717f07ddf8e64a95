"""Joining a container's children with commas, so that no comment swallows code or changes owner."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from agent_tools.core.render.pieces import Choice, Text, as_string, concatenate, each_way
from agent_tools.core.text.tokens import ends_in_line_comment, without_comments


class Entry(NamedTuple):
    """A member or element that is ready to be joined to its neighbours."""

    separator: str
    """The comma and whitespace that precede the entry, unless it comes first."""
    leading: Text
    """The comments before the entry."""
    body: Text
    """The entry's label and value."""
    trailing: Text = ""
    """The comments after the entry."""
    before_comma: str = ""
    """The part of `trailing` that was written before the comma."""


Slot: TypeAlias = Entry | list[list[Entry]]
"""An entry, or a conflict: the entries that base, left and right each have in one place."""


class Joiner(NamedTuple):
    """What a container holds besides its children."""

    opening: str
    """The whitespace after the opening bracket."""
    trailing_comma: str
    ending: Text
    """The text from the last child's trailing comments to the closing bracket."""
    new_line: str
    """The line end and indentation with which to break a line, where a comment demands it."""

    def join(self, slots: Sequence[Slot]) -> Text:
        """The text between the brackets. Whichever side of a conflict is kept, its commas fit.

        Every entry carries the comma after it, up to the last one that is sure to be there. What
        follows that one depends on which entry comes last, so it is a single choice.
        """
        last = len(slots) - 1
        while last > 0 and not all(_runs(slots[last])[1:]):
            last -= 1
        pieces: list[Text] = [self.opening]
        for slot, following in pairwise(slots[: last + 1]):
            if isinstance(slot, Entry):
                pieces += slot.leading, slot.body, self._after(slot, _first_of(following))
            else:
                pieces.append(Choice(*(self._run(run, _first_of(following)) for run in slot)))

        final, *rest = slots[last:]
        if isinstance(final, Entry):
            pieces += final.leading, final.body
            if not rest:
                return concatenate(*pieces, self._after(final, None), self._ending([final]))
            final = final._replace(leading="", body="")
        runs = [
            [entry for slot in (final, *rest) for entry in _runs(slot)[side]] for side in range(3)
        ]
        ending = self._ending([run[-1] for run in runs if run])
        if all(runs[1:]) or any(map(str.strip, _ways(ending))):
            return [*pieces, Choice(*(self._run(run, None) for run in runs)), ending]
        # One side leaves the container empty, and then it needs no whitespace either.
        return Choice(*([*pieces, self._run(run, None), ending] if run else "" for run in runs))

    def _run(self, entries: list[Entry], following: Entry | None) -> list[Text]:
        return [
            [entry.leading, entry.body, self._after(entry, successor)]
            for entry, successor in zip(entries, [*entries[1:], following], strict=False)
        ]

    def _after(self, entry: Entry, successor: Entry | None) -> Text:
        """The text from the end of a value to the next entry, or else to the container's ending."""
        separator = successor.separator if successor else self.trailing_comma
        if not entry.trailing and not (successor and successor.leading):
            return separator

        def around_comma(trailing: str) -> str:
            indent, comma, space = separator.partition(",")
            if "\n" in indent:  # The commas come first on their lines.
                return trailing + separator
            before = entry.before_comma if trailing.startswith(entry.before_comma) else ""
            if successor and "\n" not in space:
                # If the successor's leading comments began on this entry's line and then ended that
                # line, they would be read as this entry's own.
                would_claim = "\n" not in before and any(map(_breaks, _ways(successor.leading)))
                if would_claim or ends_in_line_comment(trailing):
                    space = self.new_line
                else:
                    before = trailing  # After the comma, these would belong to the successor.
            return before + indent + comma + trailing.removeprefix(before) + space

        return each_way(around_comma, entry.trailing)

    def _ending(self, lasts: Sequence[Entry]) -> Text:
        """The ending, given each entry that may come last.

        It starts a line if that entry's comment would swallow it, or if its own comments would
        otherwise come to belong to that entry.
        """
        texts = {text for last in lasts for text in _ways(self._after(last, None))}

        def placed(ending: str) -> str:
            would_claim = ending.strip() and not all(map(_breaks, texts))
            must_break = would_claim or any(map(ends_in_line_comment, texts))
            return on_a_new_line(ending, self.new_line) if must_break else ending

        return each_way(placed, self.ending)


def on_a_new_line(text: str, new_line: str) -> str:
    rest = text.lstrip(" \t")
    return text if rest.startswith(("\r", "\n")) else new_line + rest


def _runs(slot: Slot) -> list[list[Entry]]:
    """The entries that base, left and right have in a slot."""
    return [[slot]] * 3 if isinstance(slot, Entry) else slot


def _first_of(slot: Slot) -> Entry:
    base, left, right = _runs(slot)
    return (left or right or base)[0]


def _ways(text: Text) -> set[str]:
    """The strings that a text becomes if one input is kept throughout."""
    return {as_string(text, side) for side in range(3)}


def _breaks(text: str) -> bool:
    """Whether a text breaks its line, other than inside a comment."""
    return "\n" in without_comments(text)
