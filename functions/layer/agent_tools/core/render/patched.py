"""A patched document as text, in which whatever the patch did not touch keeps every byte.

The patch has already been applied to the document's value, so each operation is known to be valid.
Here it is applied again, to the text. That text is read back, and must give the same value.
"""

import re
from collections.abc import Sequence

from agent_tools.core.limits import MAX_DEPTH, Budget
from agent_tools.core.patch import Operation
from agent_tools.core.pointers import split
from agent_tools.core.render.editing.containers import Child, Container, Members, opened
from agent_tools.core.render.editing.rejoining import text_of
from agent_tools.core.render.indenting import Style, indent_after, shift, spread
from agent_tools.core.text.comments import ends_in_line_comment
from agent_tools.core.text.reading import Parsed, read_text
from agent_tools.core.text.spans import Source, Span, root_span
from agent_tools.core.text.tokens import COMMENT, STRING
from agent_tools.core.text.writing import write_text
from agent_tools.core.values import Json, equal

_KEY = re.compile(STRING)
_COMMENT = re.compile(COMMENT)


def patched_text(
    document: Parsed, operations: Sequence[Operation], patched: Json, budget: Budget
) -> str:
    """`patched` is the value that `operations` give. For JSON Lines, it must be an array."""
    editor = _TextEditor(document, budget)
    for operation in operations:
        editor.apply(operation)
    text = editor.text()
    if not equal(read_text(text, "The patched text", MAX_DEPTH, document.syntax).value, patched):
        raise AssertionError("the layout changed the patched value")
    return text


class _TextEditor:
    def __init__(self, document: Parsed, budget: Budget) -> None:
        self._budget = budget
        self._written = root = root_span(document)
        self._before, self._after = document.text[: root.start], document.text[root.end :]
        self._style = Style("\r\n" if "\r\n" in document.text else "\n").spaced_like(root)
        self._indent = indent_after(f"\n{self._before}") or ""
        self._root = Child(root, self._indent, gap="\n")
        if _has_children(root):  # so that its style outlasts it, should it be replaced
            self._style = opened(self._root, self._style, self._budget).written.style

    def apply(self, operation: Operation) -> None:
        path = split(operation.path)
        match operation.op:
            case "add":
                self._add(path, operation.value)
            case "replace":
                self._replace(path, operation.value)
            case "remove":
                self._parent(path).take(path[-1])
            case "copy":
                self._put(path, self._copy(split(operation.source)))
            case "move" if (source := split(operation.source)) != path:
                self._put(path, self._parent(source).take(source[-1]))

    def text(self) -> str:
        root, before, after = self._root, self._before, self._after
        text = root.lead + text_of(root.value, self._budget) + root.before_comma + root.trail
        if self._written.is_lines:
            return self._as_lines(text)
        if ends_in_line_comment(root.trail) and after.partition("\n")[0].strip():
            after = self._style.line_end + after
        return before + shift(text, root.indent, self._indent, self._budget) + after

    def _as_lines(self, text: str) -> str:
        line_end = self._style.line_end
        if not self._root.span().is_lines:  # another array has become the whole document
            text = line_end.join(text[start:end] for _, start, end in _new_span(text).scan())
        if not self._written.text():
            return self._before + (text and text + line_end)
        return text and self._before + text + self._after

    def _add(self, path: list[str], value: Json) -> None:
        parent = self._parent(path) if path else None
        if parent is None or (isinstance(parent, Members) and path[-1] in parent.children):
            self._replace(path, value)
            return
        written, position = parent.written, parent.position_for(path[-1])
        gap = written.separator(position)
        indent = written.indent_at(gap)
        style = _style_like(written.neighbour(position), written.style, starts_line="\n" in gap)
        self._put(path, Child(self._spread(value, style, indent), indent))

    def _replace(self, path: list[str], value: Json) -> None:
        child = self._find(path)
        style = self._parent(path).written.style if path else self._style
        old = child.span()
        if _has_children(old):
            style = opened(child, style, self._budget).written.style
        child.value = self._spread(
            value, _style_like(old, style, child.starts_line()), child.indent
        )

    def _spread(self, value: Json, style: Style, indent: str) -> Span:
        return _new_span(spread(write_text(value), style, indent, self._budget))

    def _copy(self, path: list[str]) -> Child:
        """The value with the comments inside it, but not those around it."""
        child = self._find(path)
        text = text_of(child.value, self._budget)
        self._budget.spend(len(text))
        if child.span().is_lines:
            lines = filter(None, (line.strip(" \t\r") for line in text.split("\n")))
            text = f"[{self._style.comma.join(lines)}]"
        # Until the patch ends, a value may be deeper than a document may.
        code = read_text(text, "The copy", 2 * MAX_DEPTH, "jsonc").code if "/" in text else text
        return Child(Span(Source(text, code), None, 0, len(text)), child.indent)

    def _put(self, path: list[str], child: Child) -> None:
        parent = self._parent(path) if path else None
        if isinstance(parent, Members):
            written = parent.written
            colon = _after_key(child.label) or written.style.spaced_like(written.span).colon
            child.label = write_text(path[-1]) + colon
        else:
            comments = _COMMENT.findall(_after_key(child.label))
            self._budget.spend(len(comments) * len(child.indent))
            child.lead += (self._style.line_end + child.indent).join([*comments, ""])
            child.label = ""
        if parent is None:
            self._root, child.gap = child, "\n"
        else:
            child.gap = parent.written.separator(parent.position_for(path[-1]))
            self._budget.spend(len(child.gap))
            parent.put(path[-1], child)

    def _find(self, path: list[str]) -> Child:
        return self._parent(path).find(path[-1]) if path else self._root

    def _parent(self, path: list[str]) -> Container:
        parent = opened(self._root, self._style, self._budget)
        for token in path[:-1]:
            parent = opened(parent.find(token), parent.written.style, self._budget)
        return parent


def _style_like(model: Span | None, style: Style, starts_line: bool) -> Style:
    """A new container is on one line if its model is, or if it has none and shares its line."""
    if model is None or not _has_children(model):
        return style if starts_line else style._replace(step=None)
    style = style.spaced_like(model)
    is_spread = model.source.text.find("\n", model.start, model.end) >= 0
    return style if is_spread and not model.is_lines else style._replace(step=None)


def _has_children(span: Span) -> bool:
    return span.end - span.start > len("[]") and span.source.code[span.start] in "[{"


def _new_span(text: str) -> Span:
    return Span(Source(text, text), None, 0, len(text))


def _after_key(label: str) -> str:
    key = _KEY.match(label)
    return label[key.end() :] if key else ""
