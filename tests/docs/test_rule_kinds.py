"""A kind of rule is accepted as soon as it has a name, so the rest must not be forgotten."""

import re
from pathlib import Path
from typing import get_args

import pytest

from agent_tools.core.merge.rule import Kind
from agent_tools.core.merge.rules import suited_type
from agent_tools.tools.merge_json import MergeArguments

MANUAL = Path(__file__).parents[2] / "docs" / "rules.md"


@pytest.mark.parametrize("kind", get_args(Kind))
def test_a_kind_has_a_row_and_is_described(kind):
    assert suited_type(kind)
    assert kind in re.findall(r"\w+", MergeArguments.model_fields["rules"].description)
    assert re.search(rf"^\| [^|]*`{kind}`", MANUAL.read_text(), re.M)
