"""A patched document as text, in which whatever the patch did not touch keeps every byte.

The patch has already been applied to the document's value, which found the place of each edit.
Here the edits are made again on the text. A container is opened only if an edit lies in it, and
`container` writes it. The result is read back, and must give the same value.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from agent_tools.core import costs
from agent_tools.core.limits import MAX_DEPTH, Budget, Effort
from agent_tools.core.patch import Edit, Patched
from agent_tools.core.phrases import quote
from agent_tools.core.pointers import Key, Keys
from agent_tools.core.render.comments import Comments, count_lines
from agent_tools.core.render.container import Writer
from agent_tools.core.render.indenting import Shift, new_line_in
from agent_tools.core.render.pieces import LaidOut, as_string
from agent_tools.core.text.reading import Parsed, read_text
from agent_tools.core.text.spans import (
    Child,
    Comment,
    Contents,
    Gap,
    Span,
    root_span,
    span_of,
)
from agent_tools.core.text.tokens import STRING, comments_in
from agent_tools.core.text.writing import write_text
from agent_tools.core.values import ABSENT, Json, children, equal, fingerprint

_DEFAULT_STEP = "  "
_NO_SHIFT = Shift("", "", Effort())
_SAMPLE_LENGTH = 2_000
"""How much of a container's text is searched for the spaces around its punctuation."""
_SPACING = re.compile(rf"{STRING}|(?P<colon> ?: ?)|(?P<comma>, ?)(?=\S)|\{{(?P<padding> ?)(?=\")")


def patched_text(document: Parsed, patched: Patched, budget: Budget) -> LaidOut:
    """The document's text with the patch's edits. JSON Lines must still be an array."""
    editor = _Editor(document, budget)
    editor.apply(patched.edits)
    text = editor.text()
    read_back = read_text(text, "The patched text", MAX_DEPTH, document.syntax)
    if not equal(read_back.value, patched.document):
        raise AssertionError("the layout changed the patched value")
    if editor.comments.exist and (dropped := count_lines(document.text) - count_lines(text)):
        return LaidOut(
            text, f"The patch dropped the comment {quote(next(iter(dropped)))} with its value"
        )
    return LaidOut(text, editor.comments.notice)


class _Style(NamedTuple):
    """How to write a new value."""

    budget: Budget
    """What pays for the whitespace that a patch adds, and for the containers that it opens."""
    step: str | None = None
    """One level of indentation. With None, a value is written on one line."""
    colon: str = ": "
    comma: str = ", "
    padding: str = ""
    """The space inside the braces of an object on one line."""

    def spaced_like(self, model: Span) -> "_Style":
        """This style, with the spaces around punctuation that the start of `model` has."""
        end = min(model.end, model.start + _SAMPLE_LENGTH)
        seen: dict[str, str] = {}
        for token in _SPACING.finditer(model.source.code, model.start, end):
            if token.lastgroup:
                seen.setdefault(token.lastgroup, token[token.lastgroup])
        # Whoever leaves out the space after a colon leaves it out after a comma, and vice versa.
        example = seen.get("colon") or seen.get("comma") or self.colon
        space = " " if example.endswith(" ") else ""
        colon, comma = seen.get("colon", f":{space}"), seen.get("comma", f",{space}")
        return _Style(self.budget, self.step, colon, comma, seen.get("padding", self.padding))

    def like(self, model: Span | None, starts_line: bool) -> "_Style":
        """This style, for a value that is to look like `model`.

        The value is on one line if its model is, or if it has no model and shares its line.
        """
        if model and _has_children(model):
            is_spread = model.source.text.find("\n", model.start, model.end) >= 0
            return self.spaced_like(model).like(None, is_spread and not model.is_lines)
        return self if starts_line else self._replace(step=None)

    def write(self, value: Json, new_line: str) -> str:
        """The text of a value. `new_line` would start a line as deep as the value's first."""
        if not (value and isinstance(value, dict | list)):
            return write_text(value)
        inner = new_line + (self.step or "")
        self.budget.spend(0 if self.step is None else len(inner) * (len(value) + 1))
        parts = [self.write(child, inner) for child in children(value)]
        start, end, padding = "[", "]", ""
        if isinstance(value, dict):
            start, end, padding = "{", "}", self.padding
            parts = list(map(self.colon.join, zip(map(write_text, value), parts, strict=True)))
        if self.step is None:
            return start + padding + self.comma.join(parts) + padding + end
        return start + inner + f",{inner}".join(parts) + new_line + end


@dataclass(slots=True, eq=False)
class _Item:
    """A child as it now stands, or a run of children that no edit touched."""

    child: Child
    new_line: str
    """The line end and indentation that the item's text is written for, even after a move."""
    style: _Style
    position: int = 0
    """The item's number among the written children. A new item has that of the one it precedes."""
    opened: "_Opened | None" = None
    shift: Shift = _NO_SHIFT
    """The change of indentation from where the item's text was written to where it now stands."""
    has_moved: bool = False
    """Whether another item has taken over this one's value and comments."""

    def starts_line(self) -> bool:
        return bool(new_line_in(self.child.before))

    def set_value(self, text: str) -> None:
        self.child, self.opened = self.child._replace(span=span_of(text)), None

    def write(self, value: Json, model: Span | None) -> None:
        """Gives the item a new value, which is written like `model`."""
        self.set_value(self.style.like(model, self.starts_line()).write(value, self.new_line))

    def open(self) -> "_Opened":
        """Opens the item's container. Its step of indentation becomes that of the item's style."""
        if self.opened is None:
            self.style.budget.layout.spend(costs.EDITED)
            self.opened = _Opened(self)
            self.style = self.opened.style
        return self.opened

    def take_over(self, old: "_Item") -> None:
        """Takes the value and comments of an item that has left its place."""
        before, label, span, after = old.child
        # The key changes, so any comments between the old key and the value go above.
        before = self.child.before._replace(
            comments=before.leading + _on_lines(label, old.new_line)
        )
        self.child = Child(before, self.child.label, span, after)
        self.shift = Shift(old.new_line, self.new_line, self.style.budget)
        self.new_line, self.opened, old.has_moved = old.new_line, old.opened, True


class _Opened:
    """A container whose children can be removed and added.

    A child that no edit touched is only its number, so an edit costs little more than one scan of
    the container. Of a repeated key the last one counts, and the others stay until it is removed.
    """

    def __init__(self, holder: _Item) -> None:
        self.span, self.new_line, self.style = holder.child.span, holder.new_line, holder.style
        self.contents = contents = Contents(self.span)
        self._may_spread = holder.starts_line() and self.style.step is not None
        self._separator = cache(self._separator_like)
        self.gone: list[_Item] = []
        """The items that have left, since some of their comments may stay."""
        if contents.count:
            # A heading at the top stays there, whatever comes or goes below it.
            self.gone.append(_Item(contents.child(0), "", self.style, -1, has_moved=True))
            if inner := new_line_in(contents.gap(0)):
                step = inner.lstrip("\r\n").removeprefix(self.new_line.lstrip("\r\n"))
                self.style = self.style._replace(step=step)
        self._slots: Any = list(range(contents.count))
        """The children in order, each as a number or an item: a list, or a dict by key."""
        self._repeats: defaultdict[Key, list[int]] = defaultdict(list)
        if self.span.is_object():
            keys = contents.keys()
            last = dict(zip(keys, self._slots, strict=True))
            self._slots = {key if n == last[key] else n: n for n, key in enumerate(keys)}
            for number in self._slots.keys() - last.keys():
                self._repeats[keys[number]].append(number)

    def find(self, key: Key) -> _Item:
        slot: int | _Item = self._slots[key]
        item = self._slots[key] = self._run(slot, 1) if isinstance(slot, int) else slot
        return item

    def take(self, key: Key) -> _Item:
        for slot in (*self._repeats.pop(key, ()), key):
            self.gone.append(self.find(slot))
            del self._slots[slot]
        return self.gone[-1]

    def put(self, key: Key) -> _Item:
        """Makes a new item, which still needs a value. It ousts any member of this name."""
        is_taken = key in self._slots if isinstance(key, str) else key < len(self._slots)
        position = self.find(key).position if is_taken else self.contents.count
        before = self._separator(position)
        self.style.budget.spend(len(before.comma + before.space))
        child = Child(before, "", self.span, Gap())
        item = _Item(child, new_line_in(before, self.new_line), self.style, position)
        if isinstance(key, str):
            item.child = child._replace(
                label=write_text(key) + self.style.spaced_like(self.span).colon
            )
            self.gone += [self.find(key)] if is_taken else []
            self._slots[key] = item
        else:
            self._slots.insert(key, item)
        return item

    def add(self, key: Key, value: Json) -> _Item:
        """Adds a value, which is written like the child before it."""
        item, contents = self.put(key), self.contents
        item.write(value, contents.value(max(item.position - 1, 0)) if contents.count else None)
        return item

    def runs(self) -> Iterator[_Item]:
        """The children in order, with neighbours that no edit touched as one item."""
        slots = self._slots.values() if isinstance(self._slots, dict) else self._slots
        # The numbers of such neighbours all lie equally far from their indices.
        runs = groupby(enumerate(slots), lambda at: at[1] - at[0] if type(at[1]) is int else at[1])
        for _, run in runs:
            first, *others = map(itemgetter(1), run)
            yield self._run(first, 1 + len(others)) if isinstance(first, int) else first

    def _run(self, number: int, length: int) -> _Item:
        child = self.contents.child(number, length)
        new_line = new_line_in(child.before, self.new_line)
        if number == 0:  # The first child needs a separator, should another come before it.
            before = self._separator(0)._replace(comments=child.before.leading)
            child = child._replace(before=before)
        return _Item(child, new_line, self.style, number)

    def _separator_like(self, position: int) -> Gap:
        """The comma and whitespace to put before a new child, which are like its neighbour's."""
        if self.span.is_lines:
            return Gap(space=self.new_line)
        count = self.contents.count
        gap = self.contents.gap(min(max(position, 1), count - 1) if count else 0)
        if not count and (self._may_spread or gap.comments or "\n" in gap.space):
            space = self.new_line + (self.style.step or _DEFAULT_STEP)
        elif count > 1:
            return Gap(comma=gap.comma, space=new_line_in(gap, gap.space))
        else:
            space = new_line_in(gap) or self.style.spaced_like(self.span).comma[1:]
        return Gap(comma=",", space=space)


class _Editor:
    def __init__(self, document: Parsed, budget: Budget) -> None:
        self._written = root = root_span(document)
        self._before, self._after = document.text[: root.start], document.text[root.end :]
        self._budget = budget
        self.comments = Comments(root.source.has_comments, False, budget.layout)
        self._line_end = "\r\n" if "\r\n" in document.text else "\n"
        start = Gap(space=self._line_end + ("" if root.is_lines else self._before))
        style = _Style(budget).spaced_like(root)
        self._root = _Item(Child(start, "", root, Gap()), new_line_in(start), style)

    def apply(self, edits: list[Edit]) -> None:
        """Makes the edits. An element that leaves an array and comes back takes its comments along.

        A diff reorders an array by removing elements and adding them again. It swaps two strings
        by replacing both, so that counts as a removal and an addition too.
        """
        tags = list(map(self._tags, edits))
        reordered = {went for went, _ in tags} & {came for _, came in tags}
        removed: defaultdict[Hashable, list[_Item]] = defaultdict(list)
        added: list[tuple[Hashable, _Item, Child]] = []
        for edit, (went, came) in zip(edits, tags, strict=True):
            op, path = edit.op, edit.path
            is_swap = op == "replace" and isinstance(edit.old, str) and {went, came} <= reordered
            if op == "remove" or is_swap:
                removed[went].append(self._parent(path).take(path[-1]))
            if is_swap or (op == "add" and path and edit.old is ABSENT):
                item = self._parent(path).add(path[-1], edit.value)
                added.append((came, item, item.child))
            elif op in ("add", "replace"):
                item = self._find(path)
                if _has_children(item.child.span):
                    item.open()  # The new value is to have the old one's step of indentation.
                item.write(edit.value, item.child.span)
            elif op == "move" and path:
                old = self._parent(edit.source).take(edit.source[-1])
                self._parent(path).put(path[-1]).take_over(old)
            elif op in ("move", "copy"):
                self._copy(edit.source, path)
        for came, item, as_added in added:
            if removed[came] and item.child is as_added and not (item.opened or item.has_moved):
                item.take_over(removed[came].pop(0))

    def _tags(self, edit: Edit) -> tuple[Hashable, Hashable]:
        """Tags for the value that an edit took away, and for the one that it brought.

        Identical elements of one array have equal tags. Any other value's tag equals nothing.
        """
        *parent, key = edit.path or [""]
        if self.comments.exist and isinstance(key, int) and edit.op in ("add", "remove", "replace"):
            return (*parent, fingerprint(edit.old)), (*parent, fingerprint(edit.value))
        return object(), object()

    def text(self) -> str:
        text = self._value_text(self._root)
        if not self._written.is_lines:
            return self._before + text + self._after
        if not self._root.child.span.is_lines:  # Another array has become the whole document.
            array = Contents(span_of(text))
            text = self._line_end.join(array.value(n).text() for n in range(array.count))
        if not self._written.text():
            return self._before + (text and text + self._line_end)
        return text and self._before + text + self._after

    def _copy(self, source: Keys, path: Keys) -> None:
        """A copy has the comments inside the value, but not those around it."""
        original = self._find(source)
        text = self._value_text(original)
        self._budget.spend(len(text))
        if original.child.span.is_lines:
            lines = filter(None, (line.strip(" \t\r") for line in text.split("\n")))
            text = f"[{original.style.comma.join(lines)}]"
        item = self._parent(path).put(path[-1]) if path else self._root
        item.set_value(Shift(original.new_line, item.new_line, self._budget).text(text))

    def _find(self, path: Keys) -> _Item:
        item = self._root
        for key in path:
            item = item.open().find(key)
        return item

    def _parent(self, path: Keys) -> _Opened:
        return self._find(path[:-1]).open()

    def _value_text(self, item: _Item) -> str:
        if (opened := item.opened) is None:
            return item.child.span.text()
        span, new_line = opened.span, opened.new_line
        items = dict.fromkeys(opened.runs(), True)
        container = opened.contents.container(dict(self._children(opened.gone, items)))
        if items and not (opened.contents.count or span.is_lines):
            # The container was empty, so its first child decides whether it spreads over lines.
            opening, closing = next(iter(items)).child.before.space, container.closing or new_line
            if "\n" in opening:
                container = container._replace(opening=opening, closing=closing)
        brackets = "" if span.is_lines else "{}" if span.is_object() else "[]"
        writer = Writer([container], items, brackets, new_line, self.comments)
        for each in items:
            writer.add(each, each.shift.text(self._value_text(each)))
        return as_string(writer.text())

    def _children(
        self, gone: list[_Item], staying: Collection[_Item]
    ) -> Iterator[tuple[Hashable, Child]]:
        """The items that stay and those that have gone, in order, as the writer is to see them."""
        space = ""  # A blank line before an item that has gone passes on to the next one.
        for item in sorted([*gone, *staying], key=lambda item: item.position):
            before = item.child.before
            space = max(before.space, space, key=lambda space: space.count("\n"))
            if item in staying:
                before = before._replace(space=space, comments=item.shift.comments(before.comments))
                space = ""
            else:
                before = Gap(comments=tuple(self._left_behind(item)))
            yield item, item.child._replace(before=before)

    def _left_behind(self, item: _Item) -> Iterator[Comment]:
        """The comments that stay where an item was, all of which are now detached.

        A move takes the item's own comments along. A removal takes only those on its own lines.
        """
        before, _, _, after = item.child
        yield from (comment for comment in before.comments if not comment.is_leading)
        own = list(before.leading)
        while own and "\n" not in own[-1].text + own[-1].space_after:
            own.pop()
        if "\n" in after.trailing.rstrip():
            own += _on_lines(after.trailing, item.new_line)
        for comment in () if item.has_moved else own:
            self.comments.notice = (
                f"The patch left the comment {quote(comment.text)} without its value"
            )
            yield comment._replace(is_leading=False)


def _has_children(span: Span) -> bool:
    return span.end - span.start > len("[]") and span.source.code[span.start] in "[{"


def _on_lines(text: str, new_line: str) -> tuple[Comment, ...]:
    """The comments in a text, as leading comments that each have a line to themselves."""
    return tuple(Comment(new_line, comment, new_line, True) for comment in comments_in(text))
