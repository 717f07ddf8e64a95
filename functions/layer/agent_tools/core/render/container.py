"""What stands around the values of one container: whitespace, labels, commas and comments."""

from collections.abc import Mapping, Sequence
from typing import Final, TypeAlias

from agent_tools.core.merge.tree import Children, Key
from agent_tools.core.render.comments import Comments, has_new_comments, text_of
from agent_tools.core.render.joining import Alternatives, Entry, Frame, join
from agent_tools.core.render.notes import END, Home, Homes, find_homes
from agent_tools.core.render.pieces import Choice, Text, as_string, choose, concatenate
from agent_tools.core.text.comments import ends_in_line_comment
from agent_tools.core.text.spans import Contents, Span

Spans: TypeAlias = Sequence[Span | None]
"""One value's place in base, left and right; None where that text lacks it."""

_NO_CONTENTS: Final = Contents()
_NO_NOTES: Final = ((), (), ())


class Container:
    def __init__(
        self, spans: Spans, children: Sequence[Children], comments: Comments, line_end: str
    ) -> None:
        """`children` are those of base, left and right, under the keys that the merge gave them."""
        base = _open(spans[0], children[0], _NO_CONTENTS)
        left, right = _open(spans[1], children[1], base), _open(spans[2], children[2], base)
        self._versions = base, left, right
        self._comments = comments
        self._line_end = line_end
        self._homes: Homes = {}
        self._opening = choose(base.opening, left.opening, right.opening)
        self._is_lines = spans[1] is not None and spans[1].is_lines
        self._usual = (
            line_end if self._is_lines else _usual_separator(self._versions, self._opening)
        )

    def find_homes(self, stays: Mapping[Key, bool]) -> None:
        """Decide where the comments go, given which children are sure to be in the result."""
        self._homes = find_homes(self._versions, stays)

    def places(self, key: Key) -> Spans:
        base, left, right = self._versions
        return base.spans.get(key), left.spans.get(key), right.spans.get(key)

    def entry(self, key: Key, places: Spans, value: Text) -> Entry:
        separator = choose(*[span.separator if span else None for span in places]) or self._usual
        labels = [span.label if span else None for span in places]
        if not self._comments.exist:
            return Entry(separator, "", concatenate(choose(*labels), value))
        head = concatenate(
            self._head(Home(key, False), places), self._head(Home(key, True), places)
        )
        body = concatenate(self._comments.merge(labels), value)
        tail = self._comments.merge([span.tail.text if span else None for span in places])
        before_comma = choose(*[span.tail.before_comma if span else None for span in places])
        return Entry(separator, head, body, tail, before_comma)

    def _head(self, home: Home, places: Spans) -> Text:
        if home not in self._homes:
            return ""
        texts: list[str | None] = [text_of(notes) for notes in self._homes[home]]
        if not texts[0]:  # a side that lacks the child has no say in comments that are new
            texts = [
                text if text or span else None for text, span in zip(texts, places, strict=True)
            ]
        return self._comments.merge(texts)

    def alternatives(self, keys: Sequence[Sequence[Key]]) -> Alternatives:
        """For base, left and right, the children with these keys just as that input wrote them."""
        runs = [
            [self._as_written(key, version.spans[key], side) for key in keys[side]]
            for side, version in enumerate(self._versions)
        ]
        return Alternatives(*runs)

    def _as_written(self, key: Key, span: Span, side: int) -> Entry:
        head = text_of(self._homes.get(Home(key, True), _NO_NOTES)[side])
        body, (tail, before_comma) = span.label + span.text(), span.tail
        return Entry(span.separator or self._usual, head, body, tail, before_comma or "")

    def removed(self, key: Key) -> list[Alternatives]:
        """Nothing, unless one side wrote a comment in what the other removed."""
        if not self._comments.exist:
            return []
        runs = self.alternatives([[key] if span else [] for span in self.places(key)])
        was, *sides = ("".join(as_string([e.head, e.body, e.tail]) for e in run) for run in runs)
        if not any(has_new_comments(side, was) for side in sides):
            return []
        is_marked = self._comments.conflict(Choice(was, *sides), unmarked="") != ""
        return [runs] if is_marked else []

    def close(self, slots: Sequence[Entry | Alternatives], brackets: str) -> Text:
        base, left, right = self._versions
        inside = self._ending(follows_child=bool(slots))
        if slots:
            comma = choose(base.trailing_comma, left.trailing_comma, right.trailing_comma)
            inside = join(slots, Frame(self._opening, comma, inside, self._line_end))
        elif END not in self._homes:
            inside = choose(base.blank, left.blank, right.blank)
        return inside if self._is_lines else concatenate(brackets[0], inside, brackets[1])

    def _ending(self, follows_child: bool) -> Text:
        base, left, right = self._versions
        closing = choose(base.closing, left.closing, right.closing)
        if END not in self._homes:
            return closing
        lead = choose(*(notes[0].before if notes else None for notes in self._homes[END]))

        def finish(comments: Text) -> str:
            return _ending_of(lead, as_string(comments), closing, follows_child, self._line_end)

        merged = self._comments.merge([text_of(notes) for notes in self._homes[END]])
        return Choice(*map(finish, merged)) if isinstance(merged, Choice) else finish(merged)


def _open(span: Span | None, children: Children, original: Contents) -> Contents:
    return span.open(children, original) if span else _NO_CONTENTS


def texts_of(spans: Spans) -> list[str]:
    return [span.text() if span else "" for span in spans]


def _ending_of(lead: str, comments: str, closing: str, follows_child: bool, line_end: str) -> str:
    """The container's own last comments, between the whitespace `lead` and `closing`."""
    comments = comments.rstrip()
    if not comments:
        return closing
    if follows_child and "\n" not in lead:
        lead = line_end + lead  # or they would be the last child's
    if "\n" not in closing and ends_in_line_comment(comments):
        closing = line_end + closing
    return lead + comments + closing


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
