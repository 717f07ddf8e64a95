"""Runs the merge for a tool, and puts its outcome in the shape that callers get."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from agent_tools.core.errors import invalid_argument, invalid_arguments
from agent_tools.core.merge.advice import Adviser
from agent_tools.core.merge.entry import Outcome
from agent_tools.core.merge.notices import find_notices
from agent_tools.core.merge.paths import TangledPathsError
from agent_tools.core.merge.settling import ResolutionError
from agent_tools.core.merge.tree import Conflict, Source
from agent_tools.core.text.writing import write_text
from agent_tools.core.values import ABSENT
from agent_tools.tools.arguments import Document
from agent_tools.tools.documents import Form
from agent_tools.tools.results import ResultWarning, warning
from agent_tools.tools.rule_arguments import SuggestedRule, as_suggestion


class Side(TypedDict):
    present: bool
    value: NotRequired[Document]
    pointer: NotRequired[
        Annotated[str, Field(description="Inside a merged array: the plain pointer in this side.")]
    ]


class Advice(TypedDict):
    hint: NotRequired[str]
    suggested_rule: NotRequired[
        Annotated[SuggestedRule, Field(description="Add it to rules to merge or narrow this.")]
    ]


ConflictPath = Annotated[str, Field(description="Send this back in a resolution.")]
Clean = Annotated[bool, Field(description="Whether no conflict is left. Always check this.")]
MergedDocument = Annotated[Document, Field(description="The result if clean, else null.")]
Preview = Annotated[Document, Field(description="The merge so far, with base at each conflict.")]
Resolved = Annotated[list[str], Field(description="The paths of the conflicts that were settled.")]


@contextmanager
def blaming_arguments() -> Iterator[None]:
    """Turns what the merge refuses into an error that points at the argument."""
    try:
        yield
    except ResolutionError as error:
        problems = [(f"/resolutions/{m.number}/{m.part}", m.message) for m in error.misfits]
        raise invalid_arguments(problems) from None
    except TangledPathsError:
        advice = "Their paths take too much work to match. Send fewer, or with fewer wildcards."
        raise invalid_argument("/rules", advice) from None


def report_side(conflict: Conflict, source: Source, form: Form) -> Side:
    value = conflict.version(source)
    if value is ABSENT:
        return {"present": False}
    side: Side = {"present": True, "value": form.write(value)}
    if conflict.place.is_inside_array:
        side["pointer"] = conflict.place.pointer(source)
    return side


def advise(conflict: Conflict, adviser: Adviser) -> Advice:
    sentences = [adviser.explain(conflict)]
    if conflict.is_obstacle:
        sentences.append("Settle this with resolutions.")
    if rule := adviser.suggest(conflict):
        suggestion = as_suggestion(rule)
        sentences.append(f"To merge it in parts, add to rules: {write_text(suggestion)}.")
    if adviser.may_be_log(conflict):
        sentences.append("If this is a log, the append rule would keep every side's entries.")
    advice: Advice = {}
    if hint := " ".join(filter(None, sentences)):
        advice["hint"] = hint
    if rule:
        advice["suggested_rule"] = suggestion
    return advice


def merge_warnings(outcome: Outcome) -> list[ResultWarning]:
    return [warning(code, f"{message}.") for code, message in find_notices(outcome)]
