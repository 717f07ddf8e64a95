"""An edited container as text. Children that are still neighbours keep all that is between them."""

from agent_tools.core.limits import Budget
from agent_tools.core.render.editing.as_written import AsWritten
from agent_tools.core.render.editing.containers import Child, Container
from agent_tools.core.render.indenting import shift
from agent_tools.core.text.comments import ends_in_line_comment
from agent_tools.core.text.spans import Span


def text_of(value: Span | Container, budget: Budget) -> str:
    if isinstance(value, Span):
        return value.text()
    written, children = value.written, list(value.runs())
    kept = [child.numbers for child in children if child.numbers]
    opening = _gap_before(written, kept[0].start, 0) if kept else _opening(written)
    pieces: list[str] = []
    previous: Child | None = None
    passed = 0  # how many of the children, as written, are behind us
    for child in children:
        pieces.append(_joint(written, previous, child, passed) if previous else opening)
        pieces.append(_child_text(written, child, budget))
        previous, passed = child, child.numbers.stop if child.numbers else passed
    pieces.append(_ending(written, previous, passed))
    span = written.span
    text, (start, end) = span.source.text, span.inside()
    return "".join([text[span.start : start], *pieces, text[end : span.end]])


def _child_text(written: AsWritten, child: Child, budget: Budget) -> str:
    text = child.lead + child.label + text_of(child.value, budget)
    if child.numbers:
        return text
    return shift(text, child.indent, written.indent_at(child.gap), budget)


def _opening(written: AsWritten) -> str:
    """The whitespace before the first child, when none is left of those that were written."""
    if written.span.is_lines:
        return ""
    if "\n" in (separator := written.separator(0)):
        return separator
    return written.divider(0).gap if written.count else ""


def _joint(written: AsWritten, previous: Child, following: Child, passed: int) -> str:
    """From one child's value to the next one's lead, so that no comment changes hands."""
    if not following.numbers:
        gap = following.gap
    elif not passed:  # a newcomer came first, and took this child's gap
        gap = written.separator(0)
    elif previous.numbers and following.numbers.start == passed:
        return "".join(written.divider(passed)[:-1])
    else:
        gap = _gap_before(written, following.numbers.start, passed)
    comma = "" if written.span.is_lines else ","
    if "\n" not in gap and (ends_in_line_comment(previous.trail) or "\n" in following.lead):
        gap = written.style.line_end + following.indent
    if "\n" not in gap:
        return previous.before_comma + previous.trail + comma + gap
    return previous.before_comma + comma + previous.trail + gap


def _ending(written: AsWritten, last: Child | None, passed: int) -> str:
    count = written.count
    divider = written.divider(count)
    if (last.numbers and passed == count) if last else not count:
        return "".join(divider)
    ending = _gap_before(written, count, passed)
    has_comments = bool(ending.strip())
    if last is None:
        return ending if has_comments else ""
    if not count and not has_comments and not written.span.is_lines:
        ending = written.style.line_end + written.indent if last.starts_line() else ""
    before_comma = last.before_comma if divider.comma or last.before_comma.strip() else ""
    if has_comments or ends_in_line_comment(last.trail):
        ending = _on_a_new_line(written, ending)
    return before_comma + divider.comma + last.trail + ending


def _gap_before(written: AsWritten, number: int, first_gone: int) -> str:
    """The gap before a child, or the ending, once the children from `first_gone` are gone."""
    gap = written.divider(number).gap
    for gone in reversed(range(first_gone, number)):
        *_, theirs, lead = written.divider(gone)
        if theirs.strip():  # the container's comments, which stay
            gap = theirs.rpartition("\n")[0].removesuffix("\r") + _on_a_new_line(written, gap)
        elif number == written.count or gap.strip():
            continue
        elif (gone == 0 and "\n" not in lead) or theirs.count("\n") > gap.count("\n"):
            gap = theirs
    return gap


def _on_a_new_line(written: AsWritten, gap: str) -> str:
    rest = gap.lstrip(" \t")
    return gap if rest.startswith(("\r", "\n")) else written.style.line_end + written.indent + rest
