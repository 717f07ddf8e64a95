"""The writer of one object or array, for a merge and for a patch.

Its caller says which children stand, and gives the text of their values. The writer chooses the
whitespace, labels and comments around them. For each piece, a side that changed it wins over
one that did not. A patch is the case in which base is the only input.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from agent_tools.core.render.comments import (
    END,
    Anchor,
    Comments,
    anchor_comments,
)
from agent_tools.core.render.indenting import new_line_in
from agent_tools.core.render.joining import Entry, Joiner, Slot, on_a_new_line
from agent_tools.core.render.pieces import PerInput, Text, as_string, choose, concatenate, each_way
from agent_tools.core.text.spans import Child, Comment, Container, Gap, text_of
from agent_tools.core.text.tokens import ends_in_line_comment

Merge: TypeAlias = Callable[[PerInput[str]], Text]
"""A way to make one text of what each input has at one place."""


class Writer:
    def __init__(
        self,
        inputs: Sequence[Container],
        stays: Mapping[Any, bool],
        brackets: str,
        new_line: str,
        comments: Comments,
    ) -> None:
        """Starts to write a container. `inputs` are that container as base and each side wrote it.

        `stays` has every child's key in order, and whether the child is sure to be in the result.
        `brackets` is empty for JSON Lines. `new_line` is the line end, followed by the indentation
        of the line on which the container starts.
        """
        self._inputs = inputs
        self._brackets = brackets
        self._new_line = new_line
        self._comments = comments
        self._anchored = anchor_comments(inputs, stays) if comments.exist else {}
        self._opening = choose(*[each.opening for each in inputs])
        self._usual_separator = self._find_usual_separator() if brackets else new_line
        self._slots: list[Slot] = []
        # Comments that were stranded outside this container wait until it is written.
        self._waiting, comments.stranded = comments.stranded, []

    def children(self, key: Hashable) -> PerInput[Child]:
        return [each.children.get(key) for each in self._inputs]

    def new_line_for(self, children: PerInput[Child]) -> str:
        """The line end, followed by the indentation of the line on which a child starts."""
        return choose(*[child and new_line_in(child.before, self._new_line) for child in children])

    def add(self, key: Hashable, value: Text, own: Merge | None = None) -> None:
        """Adds a child. `own` decides the comments that belong to it, if they are not to merge."""
        children, merge = self.children(key), own or self._comments.merge
        separator = choose(*map(self._separator, children)) or self._usual_separator
        labels = [child and child.label for child in children]
        if not self._comments.exist:
            self._slots.append(Entry(separator, "", concatenate(choose(*labels), value)))
            return
        above = self._stranded(children)
        body = concatenate(merge(labels), value)
        detached = self._merge_at(Anchor(key, False), children, self._comments.merge)
        leading = self._merge_at(Anchor(key, True), children, merge)
        trailing = merge([child and child.after.trailing for child in children])
        leading = concatenate(above, detached, leading, self._stranded(children))
        before_comma = choose(*[child and _before_comma(child.after) for child in children])
        self._slots.append(Entry(separator, leading, body, trailing, before_comma))

    def add_choice(self, runs: Iterable[Iterable[Hashable]]) -> None:
        """Adds a conflict: for base, left and right, the keys of the children that it has there."""
        self._slots.append([self._as_written(run, side) for side, run in enumerate(runs)])

    def drop(self, keys: Sequence[Hashable], standing: Sequence[Hashable], collides: bool) -> None:
        """Strands the new comments in some children, of which only those in `standing` stay."""
        if self._comments.exist:
            kept = "\n".join(self._texts_of(standing))
            self._comments.strand(self._texts_of(keys), kept, collides)

    def text(self) -> Text:
        inside = self._ending()
        self._comments.stranded = self._waiting
        if self._slots:
            comma = choose(*[each.trailing_comma for each in self._inputs])
            inside = Joiner(self._opening, comma, inside, self._new_line).join(self._slots)
        return concatenate(self._brackets[:1], inside, self._brackets[1:])

    def _separator(self, child: Child | None) -> str | None:
        """The comma before a child with the whitespace around it, or None for a first child."""
        if child and (child.before.comma or not self._brackets):
            return child.before.comma + child.before.space or None
        return None

    def _find_usual_separator(self) -> str:
        """The separator for a child that came first wherever it stood, and now follows another."""
        if "\n" in self._opening:
            return "," + self._opening
        guess = ", "
        for each in self._inputs:
            for child in each.children.values():
                if separator := self._separator(child):
                    return separator
                if child.label.endswith(":"):
                    guess = ","
        return guess

    def _comments_at(self, anchor: Anchor) -> Sequence[Sequence[Comment]]:
        return self._anchored.get(anchor, [()] * len(self._inputs))

    def _merge_at(self, anchor: Anchor, children: PerInput[Child], merge: Merge) -> Text:
        """Merges the comments at an anchor.

        If base has none there, a side that lacks both the child and comments is left out.
        """
        if anchor not in self._anchored:
            return ""
        texts = list(map(text_of, self._anchored[anchor]))
        return merge(
            [
                text if text or child or texts[0] else None
                for text, child in zip(texts, children, strict=True)
            ]
        )

    def _stranded(self, children: PerInput[Child]) -> Text:
        """The stranded comments, laid out to stand before a child."""
        if not self._comments.stranded:
            return ""
        new_line = self.new_line_for(children)
        return self._comments.take_stranded(new_line, new_line if "\n" in self._opening else " ")

    def _as_written(self, keys: Iterable[Hashable], side: int) -> list[Entry]:
        """Those of the children that one input has, just as it wrote them."""
        return [
            Entry(
                self._separator(child) or self._usual_separator,
                text_of(self._comments_at(Anchor(key, True))[side]),
                child.label + child.span.text(),
                child.after.trailing,
                child.after.before_comma,
            )
            for key in keys
            if (child := self._inputs[side].children.get(key))
        ]

    def _texts_of(self, keys: Sequence[Hashable]) -> list[str]:
        """Each input's text of some children, with the comments that belong to them."""
        return [
            as_string([[e.leading, e.body, e.trailing, "\n"] for e in self._as_written(keys, side)])
            for side in range(len(self._inputs))
        ]

    def _ending(self) -> Text:
        """The text from the last child to the closing bracket, or all of an empty container's."""
        closing = choose(*[each.closing for each in self._inputs])
        bare = closing if self._slots else choose(*[each.blank for each in self._inputs])
        if END not in self._anchored and not self._comments.stranded:
            return bare
        comments = self._comments_at(END)
        lead = choose(*[each[0].space_before if each else None for each in comments])
        lead = lead if any(comments) else self._opening
        merged = self._comments.merge(list(map(text_of, comments)))
        new_line = lead if "\n" in lead else self._new_line
        stranded = self._comments.take_stranded(new_line, new_line)

        def enclose(text: str) -> str:
            if not (text := text.strip()):
                return bare
            must_break = ends_in_line_comment(text)
            return lead + text + (on_a_new_line(closing, self._new_line) if must_break else closing)

        return each_way(enclose, concatenate(each_way(str.rstrip, merged), new_line, stranded))


def _before_comma(gap: Gap) -> str | None:
    """The trailing comments before a gap's comma, or None if it lacks a comma or such comments."""
    return gap.before_comma if gap.comma and gap.trailing else None
