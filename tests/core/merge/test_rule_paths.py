"""The paths of rules, against the reference's slow matcher."""

from functools import reduce
from random import Random

import pytest

from agent_tools.core.errors import ToolError
from agent_tools.core.merge import rule_paths
from agent_tools.core.merge.rule import Rule
from tests.core.merge.reference import _matches

KINDS = ["max", "min", "left", "right"]


def test_a_state_has_the_rules_that_match_its_path_in_order():
    matched = 0
    for random in map(Random, range(300)):
        globs = [random.choices(["a", "b", "*", "**"], k=random.randint(0, 4)) for _ in KINDS]
        rules = [
            Rule("".join(f"/{token}" for token in glob), kind)
            for glob, kind in zip(globs, KINDS, strict=True)
        ]
        root = rule_paths.start(rules)
        for _ in range(5):
            state, path = root, random.choices(["a", "b", "c", "*"], k=random.randint(0, 5))
            for token in path:
                state = state.enter(token)
            expected = [r for r, glob in zip(rules, globs, strict=True) if _matches(glob, path)]
            assert list(state.matching) == expected, (globs, path)
            matched += len(expected)
    assert matched >= 1000


def test_thousands_of_plain_paths_are_no_burden():
    root = rule_paths.start([Rule(f"/{n}/runs", "counter") for n in range(5000)])
    assert all(root.enter(str(n)).enter("runs").has("counter") for n in range(5000))


def test_wildcards_that_tell_every_place_apart_are_refused():
    state = rule_paths.start([Rule(f"/**/a{'/*' * n}/b", "atomic") for n in range(100)])
    with pytest.raises(ToolError) as refusal:
        reduce(rule_paths.State.enter, Random(0).choices("ac", k=100_000), state)
    assert "too much work to match" in str(refusal.value.fields)
