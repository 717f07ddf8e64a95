"""What checking a merged result costs, and how that grows."""

from functools import partial

from tests.benchmarks import linked, workloads
from tests.benchmarks.invocations import over_http
from tests.benchmarks.report import duration, judged, section
from tests.benchmarks.timing import best_of, warm
from tests.benchmarks.workloads import sized

_MOST_FOR_CHECKS = 1.3
_MOST_GROWTH = 13
_CHECKED = {"preset": "generic", "rules": []}
_UNCHECKED = {"preset": "generic", "rules": [{"path": "", "merge": "unchecked"}]}
_WORKLOADS = {
    "Records in an object": workloads.merge,
    "The same, as text": workloads.text_merge,
    "Records in an array, with ids": partial(workloads.sequence_merge, with_ids=True),
    "The same, without ids": partial(workloads.sequence_merge, with_ids=False),
    **{title: partial(workloads.linked_merge, build) for title, build in linked.DOCUMENTS.items()},
}


def cost_of_checks():
    rows = []
    for title, workload in _WORKLOADS.items():
        small, large = (sized(workload, size).with_options(_CHECKED) for size in (10**5, 10**6))
        tenth, checked, unchecked = _times(small, large, large.with_options(_UNCHECKED))
        ratios = (
            judged(checked / unchecked, _MOST_FOR_CHECKS),
            judged(checked / tenth, _MOST_GROWTH),
        )
        rows.append([title, duration(checked), *ratios])
    tenth, checked = _times(*(sized(workloads.failing_merge, size) for size in (10**5, 10**6)))
    growth = judged(checked / tenth, _MOST_GROWTH)
    rows.append(["Tasks, of which 1% get a dangling dependency", duration(checked), "", growth])
    return section(
        "Checks",
        "A merge under `generic` over HTTP, in which each side edits 1% of the records. It is "
        "compared with the same merge under an `unchecked` rule at the root, and with one a tenth "
        "of its size.",
        ["Document", "1 MB", "÷ unchecked", "÷ 100 KB"],
        rows,
    )


def _times(*works):
    return best_of(*(warm(over_http(work)) for work in works))
