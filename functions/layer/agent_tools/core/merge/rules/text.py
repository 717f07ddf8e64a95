"""The rule text, which merges a string as an array of its lines."""

from collections.abc import Sequence

from agent_tools.core import costs
from agent_tools.core.limits import Effort
from agent_tools.core.merge.matching.alignment import Version, align
from agent_tools.core.merge.matching.diff3 import Diff3, Style
from agent_tools.core.merge.rule import CollisionError, Rule
from agent_tools.core.merge.tree import Computed, Run, Stretch, Suited
from agent_tools.core.values import MaybeJson

_MOST_PLACES_NAMED = 5


def merge_text(rule: Rule, base: MaybeJson, sides: Suited, effort: Effort) -> Computed:
    if not isinstance(base, str):
        raise CollisionError("base has no text, so the edits collide from line 1")
    return Computed(merge_lines(base, sides, effort))


def merge_lines(base: str, sides: Suited, effort: Effort) -> str:
    """Merges texts by lines, or raises CollisionError with the lines where their edits collide.

    Every line is first given a line end, so that the last one is like the others.
    """
    texts = [[f"{line}\n" for line in text.split("\n")] for text in (base, *sides.values())]
    effort.spend(costs.TEXT + sum(map(len, texts)))
    old, *news = versions = [Version(lines, lines) for lines in texts]
    for new in news:
        align(old, new, effort)
    keys = Diff3(versions, sides, Style.LINES, Rule("", "text")).merge(effort)
    if places := [_name_lines(key.indices[None]) for key in keys if isinstance(key, Stretch)]:
        more = " and elsewhere" if len(places) > _MOST_PLACES_NAMED else ""
        named = ", ".join(places[:_MOST_PLACES_NAMED])
        raise CollisionError(f"the edits collide {named}{more} of base")
    line_of = {
        key: line for each in versions for key, line in zip(each.keys, each.elements, strict=True)
    }
    removed = set(old.keys) - set(old.keys).intersection(*(new.keys for new in news))
    return "".join(str(line_of[key]) for key in keys if key not in removed).removesuffix("\n")


def _name_lines(lines: range) -> str:
    if not lines:
        return f"after line {lines.start}" if lines.start else "before line 1"
    if len(lines) == 1:
        return f"at line {lines.stop}"
    return f"at lines {lines.start + 1} to {lines.stop}"


def one_after_another(runs: Sequence[Run], line_end: str) -> Run:
    """The sides' lines in turn, for `take: both`. No two lines join, and none stands twice."""
    lines = list(dict(child for run in runs for child in run).items())
    if any(str(line.value).endswith("\r\n") for _, line in lines):
        line_end = "\r\n"
    return [
        (key, line if str(line.value).endswith("\n") else Computed(f"{line.value!s}{line_end}"))
        for key, line in lines[:-1]
    ] + lines[-1:]
