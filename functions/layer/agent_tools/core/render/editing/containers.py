"""A container's children as they now stand. Each takes its comments along when it moves or goes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

from agent_tools.core.limits import Budget
from agent_tools.core.render.editing.as_written import AsWritten
from agent_tools.core.render.indenting import Style
from agent_tools.core.text.spans import Span

_STEPS_TO_OPEN = 30


@dataclass(slots=True)
class Child:
    """A value and the text around it, whose parts `as_written` names."""

    value: "Span | Container"
    indent: str
    """The indentation that its text is written for, which after a move is no longer its place's."""
    gap: str = ""
    lead: str = ""
    label: str = ""
    before_comma: str = ""
    trail: str = ""
    numbers: range | None = None
    """Which of the container's children, as written, it stands for. None for a newcomer."""

    def starts_line(self) -> bool:
        return "\n" in self.gap or "\n" in self.lead

    def span(self) -> Span:
        """The value before any edit inside it."""
        return self.value if isinstance(self.value, Span) else self.value.written.span


Slot: TypeAlias = int | Child


class Elements:
    def __init__(self, written: AsWritten) -> None:
        self.written = written

    @cached_property
    def children(self) -> list[Slot]:
        return list(range(self.written.count))

    def runs(self) -> Iterator[Child]:
        return _in_runs(self.children, self.written)

    def find(self, token: str) -> Child:
        child = self.children[int(token)] = _child_in(self.children[int(token)], self.written)
        return child

    def position_for(self, token: str) -> int:
        return len(self.children) if token == "-" else int(token)

    def put(self, token: str, child: Child) -> None:
        self.children.insert(self.position_for(token), child)

    def take(self, token: str) -> Child:
        child = self.find(token)
        del self.children[int(token)]
        return replace(child, numbers=None)


class Members:
    """Of a key that is repeated, the last one counts. The others stay until it is removed."""

    def __init__(self, written: AsWritten) -> None:
        self.written = written
        self.children: dict[str | int, Slot] = {}
        self._shadowed: dict[str, list[int]] = {}
        keys = written.keys()
        last_numbers = {key: number for number, key in enumerate(keys)}
        for number, key in enumerate(keys):
            if number == last_numbers[key]:
                self.children[key] = number
            else:
                self.children[number] = number
                self._shadowed.setdefault(key, []).append(number)

    def runs(self) -> Iterator[Child]:
        return _in_runs(self.children.values(), self.written)

    def find(self, token: str) -> Child:
        child = self.children[token] = _child_in(self.children[token], self.written)
        return child

    def position_for(self, token: str) -> int:
        return self.written.count

    def put(self, token: str, child: Child) -> None:
        self.children[token] = child

    def take(self, token: str) -> Child:
        child = self.find(token)
        for key in (token, *self._shadowed.pop(token, ())):
            del self.children[key]
        return replace(child, numbers=None)


Container: TypeAlias = Elements | Members


def opened(holder: Child, outer: Style, budget: Budget) -> Container:
    """The container that is `holder`'s value, made editable if it was not yet."""
    if isinstance(holder.value, Span):
        budget.effort.spend(_STEPS_TO_OPEN)
        span = holder.value
        written = AsWritten(span, holder.indent, holder.starts_line(), outer)
        holder.value = Members(written) if span.is_object() else Elements(written)
    return holder.value


def _child_in(slot: Slot, written: AsWritten) -> Child:
    return _run(slot, slot, written) if isinstance(slot, int) else slot


def _in_runs(slots: Iterable[Slot], written: AsWritten) -> Iterator[Child]:
    """The children in order, with neighbours that nobody touched as if they were one."""
    first = last = -1
    for slot in slots:
        if first >= 0 and slot == last + 1:
            last += 1
            continue
        if first >= 0:
            yield _run(first, last, written)
        first = last = slot if isinstance(slot, int) else -1
        if isinstance(slot, Child):
            yield slot
    if first >= 0:
        yield _run(first, last, written)


def _run(first: int, last: int, written: AsWritten) -> Child:
    (label, start, _), (_, _, end) = written.place(first), written.place(last)
    before, after, source = written.divider(first), written.divider(last + 1), written.span.source
    return Child(
        Span(source, None, start, end),
        written.indent_at(before.gap + before.lead),
        before.gap,
        before.lead,
        source.text[label:start],
        after.before_comma,
        after.trail,
        range(first, last + 1),
    )
