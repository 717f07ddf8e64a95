"""A container in texts that have comments, each of which goes where `notes` finds its home."""

from collections.abc import Mapping, Sequence
from typing import Final

from agent_tools.core.merge.tree import Children, Key
from agent_tools.core.render.comments import Comments, has_new_comments, text_of
from agent_tools.core.render.container import Container, Spans
from agent_tools.core.render.joining import Alternatives, Entry
from agent_tools.core.render.notes import END, Home, find_homes
from agent_tools.core.render.pieces import Choice, Text, as_string, choose, concatenate
from agent_tools.core.text.comments import ends_in_line_comment
from agent_tools.core.text.spans import Span

_NO_NOTES: Final = ((), (), ())


class CommentedContainer(Container):
    def __init__(
        self,
        spans: Spans,
        children: Sequence[Children],
        line_end: str,
        comments: Comments,
        stays: Mapping[Key, bool],
    ) -> None:
        """`stays` has every child's key in order, and whether it is sure to be in the result."""
        super().__init__(spans, children, line_end)
        self._comments = comments
        self._homes = find_homes(self._versions, stays)

    def entry(self, key: Key, places: Spans, value: Text) -> Entry:
        head = concatenate(
            self._head(Home(key, False), places), self._head(Home(key, True), places)
        )
        label = self._comments.merge([span.label if span else None for span in places])
        tail = self._comments.merge([span.tail.text if span else None for span in places])
        before_comma = choose(*[span.tail.before_comma if span else None for span in places])
        return Entry(self._separator(places), head, concatenate(label, value), tail, before_comma)

    def removed(self, key: Key) -> list[Alternatives]:
        """Nothing, unless one side wrote a comment in what the other removed."""
        runs = self.alternatives([[key] if span else [] for span in self.places(key)])
        was, *sides = ("".join(as_string([e.head, e.body, e.tail]) for e in run) for run in runs)
        if not any(has_new_comments(side, was) for side in sides):
            return []
        is_marked = self._comments.conflict(Choice(was, *sides), unmarked="") != ""
        return [runs] if is_marked else []

    def _head(self, home: Home, places: Spans) -> Text:
        if home not in self._homes:
            return ""
        texts: list[str | None] = [text_of(notes) for notes in self._homes[home]]
        if not texts[0]:  # a side that lacks the child has no say in comments that are new
            texts = [
                text if text or span else None for text, span in zip(texts, places, strict=True)
            ]
        return self._comments.merge(texts)

    def _as_written(self, key: Key, span: Span, side: int) -> Entry:
        head = text_of(self._homes.get(Home(key, True), _NO_NOTES)[side])
        body, (tail, before_comma) = span.label + span.text(), span.tail
        return Entry(span.separator or self._usual, head, body, tail, before_comma or "")

    def _ending(self, follows_child: bool) -> Text:
        if END not in self._homes:
            return super()._ending(follows_child)
        closing = choose(*(version.closing for version in self._versions))
        lead = choose(*(notes[0].before if notes else None for notes in self._homes[END]))

        def finish(comments: Text) -> str:
            return _ending_of(lead, as_string(comments), closing, follows_child, self._line_end)

        merged = self._comments.merge([text_of(notes) for notes in self._homes[END]])
        return Choice(*map(finish, merged)) if isinstance(merged, Choice) else finish(merged)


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
