"""What stands around the values of one container: whitespace, labels and commas."""

from collections.abc import Sequence
from typing import Final, TypeAlias

from agent_tools.core.merge.tree import Children, Key
from agent_tools.core.render.joining import Alternatives, Entry, Frame, join
from agent_tools.core.render.pieces import Text, choose, concatenate
from agent_tools.core.text.spans import Contents, Span

Spans: TypeAlias = Sequence[Span | None]
"""One value's place in base, left and right; None where that text lacks it."""

_NO_CONTENTS: Final = Contents()


class Container:
    """In texts without comments. `commented` adds those."""

    def __init__(self, spans: Spans, children: Sequence[Children], line_end: str) -> None:
        """`children` are those of base, left and right, under the keys that the merge gave them."""
        base = _open(spans[0], children[0], _NO_CONTENTS)
        left, right = _open(spans[1], children[1], base), _open(spans[2], children[2], base)
        self._versions = base, left, right
        self._line_end = line_end
        self._opening = choose(base.opening, left.opening, right.opening)
        self._is_lines = spans[1] is not None and spans[1].is_lines
        self._usual = (
            line_end if self._is_lines else _usual_separator(self._versions, self._opening)
        )

    def places(self, key: Key) -> Spans:
        base, left, right = self._versions
        return base.spans.get(key), left.spans.get(key), right.spans.get(key)

    def entry(self, key: Key, places: Spans, value: Text) -> Entry:
        label = choose(*[span.label if span else None for span in places])
        return Entry(self._separator(places), "", concatenate(label, value))

    def alternatives(self, keys: Sequence[Sequence[Key]]) -> Alternatives:
        """For base, left and right, the children with these keys just as that input wrote them."""
        runs = [
            [self._as_written(key, version.spans[key], side) for key in keys[side]]
            for side, version in enumerate(self._versions)
        ]
        return Alternatives(*runs)

    def removed(self, key: Key) -> list[Alternatives]:
        """What stands in place of a child that a side removed."""
        return []

    def close(self, slots: Sequence[Entry | Alternatives], brackets: str) -> Text:
        base, left, right = self._versions
        inside = self._ending(follows_child=bool(slots))
        if slots:
            comma = choose(base.trailing_comma, left.trailing_comma, right.trailing_comma)
            inside = join(slots, Frame(self._opening, comma, inside, self._line_end))
        return inside if self._is_lines else concatenate(brackets[0], inside, brackets[1])

    def _separator(self, places: Spans) -> str:
        return choose(*[span.separator if span else None for span in places]) or self._usual

    def _as_written(self, key: Key, span: Span, side: int) -> Entry:
        return Entry(span.separator or self._usual, "", span.label + span.text())

    def _ending(self, follows_child: bool) -> Text:
        """From the last child to the closing bracket, or all of a container that has none."""
        return choose(*[v.closing if follows_child else v.blank for v in self._versions])


def _open(span: Span | None, children: Children, original: Contents) -> Contents:
    return span.open(children, original) if span else _NO_CONTENTS


def texts_of(spans: Spans) -> list[str]:
    return [span.text() if span else "" for span in spans]


def _usual_separator(versions: Sequence[Contents], opening: str) -> str:
    """For a child that came first wherever it stood, and now follows another."""
    if "\n" in opening:
        return "," + opening
    guess = ", "
    for version in versions:
        for span in version.spans.values():
            if span.separator:
                return span.separator
            if span.label.endswith(":"):
                guess = ","
    return guess
