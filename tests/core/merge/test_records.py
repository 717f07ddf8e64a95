"""The sequence rule, on lists of records that look alike."""

from collections import Counter

import pytest

from tests.core.merge.records import LEAST_SHARE_MERGED, WITHOUT_IDS, generate, judge


@pytest.mark.parametrize("identities", [WITHOUT_IDS, ["evident"]], ids=["no ids", "evident ids"])
def test_no_result_is_wrong_and_most_cases_merge(identities):
    verdicts = [judge(generate(seed, identities)) for seed in range(600)]
    assert [seed for seed, verdict in enumerate(verdicts) if verdict == "wrong"] == []
    counts = Counter(verdicts)
    # So few cases can be four points off. `make stress` has enough of them for the bound itself.
    assert counts["merged"] >= (LEAST_SHARE_MERGED - 0.04) * len(verdicts)
    assert counts["true conflict"] >= 30
