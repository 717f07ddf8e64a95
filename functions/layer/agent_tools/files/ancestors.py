"""Several ancestors. Git merges those first, and keeps the result in a file that must be JSON.

So a placeholder is written where they conflict, and is read back as `Unknown`.
"""

import os
import re
from collections.abc import Sequence

from agent_tools.core.history import AncestorMerger
from agent_tools.core.limits import Budget
from agent_tools.core.merge.rule import Rule
from agent_tools.core.merge.tree import Computed
from agent_tools.core.render.layout import lay_out
from agent_tools.core.text.reading import Parsed
from agent_tools.core.values import ABSENT, Json, Unknown

_PREFIX = "agent-tools: the ancestors conflict here, "
_PLACEHOLDER = re.compile(f"{_PREFIX}[0-9a-f]{{32}}")


def merge_into_ancestor(
    inputs: Sequence[Parsed | None], rules: Sequence[Rule], budget: Budget
) -> str:
    base, ours, theirs = (parsed.value if parsed else ABSENT for parsed in inputs)
    merger = AncestorMerger(rules, budget.effort, whole_sequences=False)
    outcome = merger.merge(base, {"ours": ours, "theirs": theirs})
    is_lines = any(parsed and parsed.syntax == "jsonl" for parsed in inputs)
    edits = [edit for conflict in outcome.conflicts for edit in conflict.edits]
    for conflict in (*outcome.conflicts, *edits):
        if conflict.settlement is None:
            text = _PREFIX + os.urandom(16).hex()
            placeholder: Json = [text] if is_lines and conflict is outcome.tree else text
            conflict.settlement = [(conflict.key, Computed(placeholder))]
    return lay_out(outcome, inputs, budget.layout).text


def with_unknowns(base: Parsed) -> Parsed:
    return base._replace(value=_read(base.value)) if _PREFIX in base.text else base


def _read(value: Json) -> Json:
    if isinstance(value, str) and _PLACEHOLDER.search(value):
        return Unknown()
    if isinstance(value, dict):
        return {name: _read(member) for name, member in value.items()}
    if not isinstance(value, list):
        return value
    elements = [_read(element) for element in value]
    # An unknown element stands for its whole array, or it would pass for a removed one.
    return Unknown() if Unknown in map(type, elements) else elements
