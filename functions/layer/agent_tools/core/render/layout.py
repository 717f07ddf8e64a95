"""Writing a merge's tree in the layout of the texts that it came from.

This module finds the text of each value, and `container` writes what stands between the values.
The text is read back before anyone gets it, so a layout cannot change a value.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import partial, reduce
from itertools import count, pairwise
from operator import and_
from typing import Final, NamedTuple

from agent_tools.core import costs
from agent_tools.core.errors import ToolError
from agent_tools.core.limits import MAX_DEPTH, Effort, OutOfEffortError
from agent_tools.core.merge.draft import child_by_child
from agent_tools.core.merge.entry import Outcome
from agent_tools.core.merge.rules import MERGING
from agent_tools.core.merge.tree import (
    Built,
    Computed,
    Key,
    Node,
    Path,
    Run,
    Source,
    Taken,
    Undecided,
    value_of,
)
from agent_tools.core.phrases import quote
from agent_tools.core.render.comments import Comments, count_lines
from agent_tools.core.render.container import Writer
from agent_tools.core.render.indenting import Shift, new_line_in, with_one_convention
from agent_tools.core.render.pieces import Choice, LaidOut, PerInput, Text, as_string, choose
from agent_tools.core.text.reading import Parsed, read_text
from agent_tools.core.text.spans import Child, Container, Contents, Span, root_span, span_of
from agent_tools.core.text.writing import write_text
from agent_tools.core.values import ABSENT, MaybeJson, children, identical

_WIDE: Final = 8
"""In a container with fewer children than this, runs are not worth the search."""
_FIRST: Final = object()
"""This stands for the key of the child before the first."""


class Marked(NamedTuple):
    text: Text
    """The result, with a choice at each open conflict and wherever comments collide."""
    line_end: str
    comment_conflicts: list[str]
    """A message for each choice between comments."""
    comment_notice: str | None


def lay_out(outcome: Outcome, inputs: PerInput[Parsed], effort: Effort) -> LaidOut:
    """The merged text. Base stands at an open conflict, and comments that collide all stay.

    `inputs` are the texts of base and of each of the outcome's sides.
    """
    try:
        text, _, collisions, notice = _Layout(outcome, inputs, effort, mark=False).result()
    except OutOfEffortError:
        raise ToolError(
            "invalid_arguments",
            "Keeping the layout and comments of these texts would take too much work. Merge "
            "smaller parts of them, or use the command line, which has no such limit.",
        ) from None
    return LaidOut(as_string(text), collisions[0] if collisions else notice)


def lay_out_with_choices(outcome: Outcome, inputs: PerInput[Parsed]) -> Marked:
    """The merged text of two sides, for git.

    Keeping one side of every choice gives the value that settling every conflict for it would.
    """
    return _Layout(outcome, inputs, Effort(), mark=True).result()


class _Layout:
    def __init__(
        self, outcome: Outcome, inputs: PerInput[Parsed], effort: Effort, mark: bool
    ) -> None:
        """With `mark`, an open conflict is a choice between the inputs, and not base's text."""
        for parsed in filter(None, inputs):
            self._syntax = parsed.syntax
            if parsed.duplicate_keys:
                advice = "A merge would keep only the last. Make the keys differ, or merge by lines"
                raise ToolError("invalid_arguments", f"{parsed.duplicates_notice()}. {advice}.")
        inputs, self._line_end = with_one_convention(inputs)
        self._roots = [parsed and root_span(parsed) for parsed in inputs]
        has_comments = any(root and root.source.has_comments for root in self._roots)
        self._comments = Comments(has_comments, mark, effort)
        self._outcome = outcome
        self._effort = effort
        self._sources: list[Source] = [None, *outcome.sides]
        kinds = {rule.kind for rule in outcome.options.rules}
        self._counts = any(MERGING[kind].counts for kind in kinds & MERGING.keys())
        """Whether a rule may make something new of a change that the sides made alike."""
        self._opens_arrays = has_comments or not kinds.isdisjoint({"sequence", "ordered"})
        self._on_paths: dict[Hashable, dict[Hashable, Child]] = {}
        """The children of each container that was passed on the way to a moved element."""

    def result(self) -> Marked:
        comments, outcome = self._comments, self._outcome
        text = self._document()
        if not (comments.mark and (outcome.conflicts or comments.collisions)):
            text = self._with_stranded(as_string(text))
            if comments.exist and not outcome.conflicts:
                text = self._with_every_comment(text)
            self._check(text, outcome.value)
        else:
            for number, side in enumerate(outcome.sides, 1):
                self._check(as_string(text, number), value_of(outcome.tree, partial(_keep, side)))
        return Marked(text, self._line_end, comments.collisions, comments.notice)

    def _with_every_comment(self, text: str) -> str:
        """Checks the comments of a whole result, and adds any that a side wrote and that it lacks.

        One of base's that no side removed may be missing too, if a resolution replaced its value.
        """
        texts = [root and root.source.text for root in self._roots]
        if dropped := reduce(and_, map(count_lines, texts)).keys() - count_lines(text):
            self._comments.notice = f"The merge dropped the comment {quote(min(dropped))}"
        self._comments.strand(texts, text)
        return self._with_stranded(text)

    def _with_stranded(self, text: str) -> str:
        """Puts at the end of a text the comments that have found no other place in it."""
        below = as_string(self._comments.take_stranded(self._line_end, self._line_end))
        return text.rstrip() + self._line_end + below if below else text

    def _check(self, text: str, expected: MaybeJson) -> None:
        try:
            value = read_text(text, "The merged text", MAX_DEPTH, self._syntax).value
        except ToolError:
            raise AssertionError("the layout is not valid") from None
        if not identical(value, expected):
            raise AssertionError("the layout changed the merged value")

    def _document(self) -> Text:
        roots, tree = self._roots, self._outcome.tree
        if not isinstance(tree, Undecided):
            body = self._value(tree, roots, lambda: self._line_end)
        elif self._is_marked(tree):
            body = Choice(*_texts_of(roots))
        else:
            body = self._settled(tree, tree.standing()[0][1], roots)
        # An empty text of JSON Lines does not show whether a text with lines should end in a line
        # end. So an input shapes the text around the result only if both are empty, or neither is.
        edges = [r if r and (r.start == r.end) == (body == "") else None for r in roots]
        before = self._comments.merge([r and r.source.text[: r.start] for r in edges])
        above = self._comments.take_stranded(self._line_end, self._line_end)
        after = self._comments.merge([r and r.source.text[r.end :] for r in edges])
        return [before, above, body, after]

    def _value(
        self, node: Taken | Built | Computed, spans: PerInput[Span], new_line: Callable[[], str]
    ) -> Text:
        """The text of one value. `new_line` gives the line end and indentation before its line."""
        if not isinstance(node, Computed) and (text := self._of_one_side(node, spans)) is not None:
            return text
        if isinstance(node, Taken):
            node = self._opened(node, spans) or node
        if isinstance(node, Built):
            return self._container(node, spans, new_line())
        text = self._whole(node, spans)
        self._comments.strand(_texts_of(spans), text, collides=isinstance(node, Taken))
        return text

    def _of_one_side(self, node: Taken | Built, spans: PerInput[Span]) -> str | None:
        """The merged text of a value, unless the sides changed its text differently."""
        if not all(spans) or (isinstance(node, Built) and node.matched.holds_moves):
            return None
        was, *sides = _texts_of(spans)
        changed = [text for text in sides if text != was]
        if not changed:
            return was
        if len(changed) > 1 and (self._counts or len(set(changed)) > 1):
            return None
        span = spans[1 + sides.index(changed[0])]
        is_result = isinstance(node, Built) or (span and identical(span.value, node.value))
        return changed[0] if is_result else None

    def _opened(self, node: Taken, spans: PerInput[Span]) -> Built | None:
        """Splits a value taken from one side into its children, to keep other sides' formatting."""
        if all(spans[1:]) and (self._opens_arrays or (spans[0] and isinstance(node.value, dict))):
            values = {s: span.value for s, span in zip(self._sources, spans, strict=True) if span}
            return child_by_child(node, values, self._outcome.effort)
        return None

    def _whole(self, node: Taken | Computed, spans: PerInput[Span]) -> str:
        """The text of an input that has this very value, or else the value written anew."""
        texts = [s.text() if s and identical(s.value, node.value) else None for s in spans]
        if texts.count(None) < len(texts):
            return choose(*texts)
        if _are_lines(spans) and isinstance(node.value, list):
            return self._line_end.join(map(write_text, node.value))
        given = node.given if isinstance(node, Computed) else None
        if given and not (given.duplicate_keys or (self._syntax == "jsonl" and "\n" in given.text)):
            return root_span(given).text()
        return write_text(node.value)

    def _settled(self, conflict: Undecided, node: Taken | Computed, spans: PerInput[Span]) -> str:
        """A value that stands at a conflict. The comments in the values that lost are kept."""
        text = self._whole(node, spans)
        if conflict.settlement is not None:
            self._comments.strand(_texts_of(spans), text)
        return text

    def _container(self, node: Built, spans: PerInput[Span], new_line: str) -> Text:
        inputs, nodes = self._read(node, spans)
        for key, paths in node.matched.moved.items():
            if key in nodes and _stays(nodes[key]):
                self._bring(key, [paths[source] for source in self._sources], inputs)
        brackets = "" if _are_lines(spans) else "[]" if node.matched.is_array else "{}"
        writer = Writer(inputs, dict(self._who_stays(nodes)), brackets, new_line, self._comments)
        for key, child in nodes.items():
            if isinstance(child, Undecided):
                self._conflict(child, writer)
            elif _stays(child):
                found = writer.children(key)
                new_line_of_child = partial(writer.new_line_for, found)
                writer.add(key, self._value(child, _spans_of(found), new_line_of_child))
            elif key not in node.matched.moved:
                writer.drop([key], [], collides=True)
        return writer.text()

    def _read(self, node: Built, spans: PerInput[Span]) -> tuple[list[Container], dict[Key, Node]]:
        """Each input's text of a container, and the node of each child in the result's order.

        Neighbours that are written alike in every input count as one child, under the first one's
        key. So what nobody touched is copied in one piece.
        """
        self._effort.spend(
            costs.LAYOUT + costs.LAID_OUT_CHILD * (len(node.matched.keys) * len(spans) // 3)
        )
        kind = list if node.matched.is_array else dict
        # An element may have moved into a container that some input lacks, or has as another type.
        scans = [
            _Scan(span, node.matched.version(source))
            if span and isinstance(span.value, kind)
            else None
            for source, span in zip(self._sources, spans, strict=True)
        ]
        nodes = dict(node.children())
        lengths = _run_lengths(nodes, scans) if len(nodes) >= _WIDE else {}
        nodes = {key: child for key, child in nodes.items() if lengths.get(key, 1)}
        if self._comments.exist:  # A child with comments takes longer, unless it is in a run.
            self._effort.spend(costs.LAID_OUT_CHILD * len(nodes))
        inputs = [scan.container(scan.runs(lengths)) if scan else Container({}) for scan in scans]
        return inputs, nodes

    def _bring(self, key: Key, paths: Sequence[Path], inputs: list[Container]) -> None:
        """Puts an element that a side moved here into the inputs that have it elsewhere.

        The element's edits and comments then merge as if it had stood here all along.
        """
        here = next(each.children[key] for each in inputs if key in each.children)
        for root, path, container in zip(self._roots, paths, inputs, strict=True):
            if root and key not in container.children:
                child, old = self._find(root, path)
                shift = Shift(old, new_line_in(here.before, old), self._effort)
                before = here.before._replace(comments=shift.comments(child.before.leading))
                span = span_of(shift.text(child.span.text()), child.span.value)
                container.children[key] = Child(before, "", span, child.after)

    def _find(self, root: Span, path: Path) -> tuple[Child, str]:
        """The child at a path, and the line end and indentation that start its line."""
        span, new_line = root, self._line_end
        for step in path:
            where = span.source, span.start, span.is_lines
            if where not in self._on_paths:
                self._on_paths[where] = _Scan(span, count()).runs({})
            child = self._on_paths[where][step]
            span, new_line = child.span, new_line_in(child.before, new_line)
        return child, new_line

    def _conflict(self, conflict: Undecided, writer: Writer) -> None:
        runs = [[key for key, _ in conflict.taking(source)] for source in self._sources]
        if not self._is_marked(conflict):
            standing = conflict.standing()
            if conflict.settlement is not None:
                involved = dict.fromkeys(key for run in runs for key in run)
                writer.drop([*involved], [key for key, _ in standing], collides=False)
            for key, node in standing:
                value = self._settled(conflict, node, _spans_of(writer.children(key)))
                winner = self._sources.index(node.source) if isinstance(node, Taken) else 0
                writer.add(
                    key, value, partial(self._comments.of_winner, winner) if winner else None
                )
        elif _stays(conflict):
            values = Choice(*_texts_of(_spans_of(writer.children(conflict.key))))
            writer.add(conflict.key, values, self._comments.of_each_side)
        else:
            writer.add_choice(runs)

    def _who_stays(self, nodes: Mapping[Key, Node]) -> Iterator[tuple[Key, bool]]:
        """Each child's key in order, and whether the child is sure to be in the result."""
        for key, child in nodes.items():
            if isinstance(child, Undecided) and not self._is_marked(child):
                yield from ((standing, True) for standing, _ in child.standing())
            else:
                yield key, _stays(child)

    def _is_marked(self, conflict: Undecided) -> bool:
        return self._comments.mark and conflict.settlement is None


class _Scan(Contents):
    """A container's text, with the key that the merge has for each child."""

    def __init__(self, span: Span, element_keys: Iterable[Key]) -> None:
        super().__init__(span)
        keys = span.value if isinstance(span.value, dict) else element_keys
        self._values = dict(zip(keys, children(span.value), strict=False))

    def links(self) -> dict[Key, tuple[Key, str]]:
        """For each child, the key of the one before it, and its text with both of its gaps."""
        texts = map(self.source.text.__getitem__, map(slice, self.gaps, self.labels[1:]))
        links = zip([_FIRST, *self._values], texts, strict=False)
        return dict(zip(self._values, links, strict=True))

    def runs(self, lengths: Mapping[Key, int]) -> dict[Key, Child]:
        """The children. One that starts a run stands for as many as `lengths` says."""
        found, gap = {}, None
        for number, (key, value) in enumerate(self._values.items()):
            if length := lengths.get(key, 1):
                found[key] = self.child(number, length, value, gap)
                gap = found[key].after
        return found


def _run_lengths(nodes: Mapping[Key, Node], scans: PerInput[_Scan]) -> dict[Key, int]:
    """For the first child of each untouched run, the run's length. For its other children, 0."""
    alike = dict(reduce(and_, [(scan.links() if scan else {}).items() for scan in scans]))
    lengths: dict[Key, int] = {}
    for previous, key in pairwise([_FIRST, *nodes]):
        if key in alike and isinstance(node := nodes[key], Taken) and node.value is not ABSENT:
            if previous not in lengths or alike[key][0] != previous:
                first = key
            lengths[key] = 0
            lengths[first] += 1
    return lengths


def _keep(side: str, conflict: Undecided) -> Run:
    return conflict.taking(side) if conflict.settlement is None else conflict.settlement


def _are_lines(spans: PerInput[Span]) -> bool:
    return any(span and span.is_lines for span in spans)


def _stays(node: Node) -> bool:
    """Whether a child is in the result. For a conflict, that is whichever side is kept."""
    if isinstance(node, Undecided):
        return not node.stretch and ABSENT not in node.sides.values()
    return isinstance(node, Built) or node.value is not ABSENT


def _spans_of(found: PerInput[Child]) -> PerInput[Span]:
    return [child and child.span for child in found]


def _texts_of(spans: PerInput[Span]) -> list[str]:
    return [span.text() if span else "" for span in spans]
