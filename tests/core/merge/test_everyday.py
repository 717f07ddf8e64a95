"""`generic` on everyday documents, whose generator knows what each side meant."""

from collections import Counter

import pytest

from tests.core.merge.everyday import task_lists
from tests.core.merge.everyday.cases import (
    LEAST_GAIN_OVER_GIT,
    MOST_SHARE_WRONG,
    by_generic,
    by_git,
    generate,
    judge,
    right_results,
)


@pytest.fixture(scope="module")
def cases():
    return [generate(seed) for seed in range(1300)]


@pytest.fixture(scope="module")
def ours(cases):
    return Counter(judge(case, by_generic(case.documents)) for case in cases)


def test_the_judge_accepts_the_replayed_edits_and_refuses_a_lost_edit(cases):
    for case in cases[:390]:
        results = right_results(case)
        assert all(judge(case, result) == "right" for result in results)
        assert judge(case, case.documents[0]) == "wrong"


def test_few_results_are_clean_and_wrong(ours):
    assert ours["wrong"] <= MOST_SHARE_WRONG * ours.total()


def test_the_gain_over_git_does_not_fall(cases, ours):
    gits = Counter(judge(case, by_git(case.documents)) for case in cases)
    assert ours["right"] >= LEAST_GAIN_OVER_GIT * gits["right"]


def test_facts_that_hold_by_chance_rarely_stop_independent_edits():
    verdicts = Counter(task_lists.judge(seed, by_generic) for seed in range(1000))
    assert verdicts["wrong"] == 0
    assert verdicts["right"] >= task_lists.LEAST_SHARE_MERGED * verdicts.total()
