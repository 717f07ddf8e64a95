"""Generated merges beside the last release: a clean result stays, or becomes a conflict."""

import pytest

from tests.core.merge import arrays, records, task_boards
from tests.core.merge.everyday import cases as everyday
from tests.real_data.attempts import by_generic

GENERATORS = {
    "arrays": lambda: [c.documents for kind in arrays.KINDS for c in arrays.cases(kind, 1_000)],
    "look-alike records": lambda: [records.generate(seed).documents() for seed in range(20_000)],
    "task boards": lambda: [task_boards.generate(seed).documents() for seed in range(6_000)],
    "everyday documents": lambda: [everyday.generate(seed).documents for seed in range(3_900)],
}


@pytest.mark.parametrize("generator", GENERATORS)
def test_no_clean_result_becomes_another(generator, last_release):
    inputs = GENERATORS[generator]()
    released = last_release.map(by_generic, inputs, chunksize=100)
    results = zip(inputs, released, map(by_generic, inputs), strict=True)
    changed = [
        f"{each}: {was} is {now}" for each, was, now in results if was and now and was != now
    ]
    assert not changed, "\n".join([f"{len(changed)} changed.", *sorted(changed, key=len)[:5]])
