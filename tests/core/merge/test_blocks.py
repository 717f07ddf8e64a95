"""Texts made of blocks, such as functions, whose lines repeat. A line must stay in its block."""

from collections import Counter
from random import Random

import pytest

import agent_tools


def as_text(*versions):
    texts = ["\n".join(lines) for lines in versions]
    merged = agent_tools.merge_json(*texts, rules=[{"path": "", "merge": "text"}])["merged"]
    return merged and merged.split("\n")


def as_strings(*versions):
    return agent_tools.merge_json(*versions, rules=[{"path": "", "merge": "sequence"}])["merged"]


def as_notebook_cell(*versions):
    merged = as_strings(*([f"{line}\n" for line in lines] for lines in versions))
    return merged and [line.removesuffix("\n") for line in merged]


def generate(seed):
    """Left reorders the blocks, and right replaces a line in one. The last is the right result."""
    random = Random(seed)
    names = "ABCD"[: random.randint(2, 4)]
    bodies = {name: random.choices(["p", "q", name.lower()], k=2) for name in names}
    edited, name = dict(bodies), random.choice(names)
    edited[name] = random.choice([["new", bodies[name][1]], [bodies[name][0], "new"]])
    order = random.sample(names, len(names))
    versions = [(names, bodies), (order, bodies), (names, edited), (order, edited)]
    return [[line for n in order for line in (n, *body[n], "end")] for order, body in versions]


@pytest.mark.parametrize("merge", [as_text, as_strings, as_notebook_cell])
def test_an_edit_stays_in_its_block_when_the_blocks_move(merge):
    reached = Counter()
    for seed in range(600):
        base, left, right, expected = generate(seed)
        if left != base:
            merged = merge(base, left, right)
            assert merged in (expected, None), (base, left, right)
            assert merge(base, right, left) == merged
            reached[merged is None] += 1
    assert min(reached[True], reached[False]) >= 30, reached


DOUBTS = {
    "removals that overlap": ("A a B b c C", "A a C", "A a B c C"),
    "a line that both removed, and one wrote elsewhere": ("A q B b c", "B b c", "B b q c"),
    "a line at the end of a removed block": ("A a B b", "A a", "A a B b z"),
    "a line at the end of a moved block": ("A a B b", "B b A a", "A a B b z"),
}


@pytest.mark.parametrize("merge", [as_text, as_notebook_cell])
@pytest.mark.parametrize("name", DOUBTS)
def test_a_line_whose_block_is_in_doubt_is_a_conflict(name, merge):
    base, left, right = map(str.split, DOUBTS[name])
    assert merge(base, left, right) is merge(base, right, left) is None


@pytest.mark.parametrize("merge", [as_text, as_notebook_cell])
@pytest.mark.parametrize(
    "versions",
    [
        ("B a A", "B a", "B a A z", "B a z"),
        ("A q } B q } C c", "B q } A q } C c", "B q } A q } C z", "B q } A q } C z"),
    ],
    ids=["beside one removed line", "one move by both"],
)
def test_what_is_in_no_doubt_merges(versions, merge):
    base, left, right, expected = map(str.split, versions)
    assert merge(base, left, right) == merge(base, right, left) == expected


def test_one_line_that_each_side_adds_to_another_block_is_not_taken_once():
    versions = [text.split() for text in ("B } A }", "B q } A }", "B } A q }")]
    assert as_text(*versions) == as_notebook_cell(*versions) == ["B", "q", "}", "A", "q", "}"]
    assert as_strings(*versions) is None
