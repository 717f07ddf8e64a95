"""Hypothesis strategies."""

from random import Random

from hypothesis import strategies as st

from tests.support.random_values import KEYS, SCALARS, edited, random_board

documents = st.recursive(
    st.sampled_from(SCALARS),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=20,
)


@st.composite
def edited_pairs(draw):
    """A document and an edit of it."""
    random = Random(draw(st.integers(0, 2**32)))
    base = random_board(random) if draw(st.booleans()) else draw(documents)
    rate = draw(st.sampled_from([0.03, 0.1, 0.25]))
    return base, edited(random, base, rate)
