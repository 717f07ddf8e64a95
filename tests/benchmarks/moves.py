"""What following moves costs, where there are none and where there are many."""

from functools import partial

from tests.benchmarks import workloads
from tests.benchmarks.documents import OTHER_SHAPES
from tests.benchmarks.invocations import over_http
from tests.benchmarks.report import duration, judged, section
from tests.benchmarks.timing import best_of, warm

_MOST_FOR_THE_PRESET = 1.3
_MOST_GROWTH = 13
_ONLY_SEQUENCE = {"rules": [{"path": "/**", "merge": "sequence"}]}
_GENERIC = {"rules": [], "preset": "generic"}
_WORKLOADS = {
    "Records in an object": workloads.merge,
    "The same, as text": workloads.text_merge,
    "Records in an array, with ids": partial(workloads.sequence_merge, with_ids=True),
    "The same, without ids": partial(workloads.sequence_merge, with_ids=False),
    **{title: partial(workloads.merge, shape=shape) for title, shape in OTHER_SHAPES.items()},
}


def generic_beside_sequence():
    rows = []
    for title, workload in _WORKLOADS.items():
        work = workloads.sized(workload, 1_000_000)
        works = (work.with_options(options) for options in (_ONLY_SEQUENCE, _GENERIC))
        rows.append(_row(title, works, _MOST_FOR_THE_PRESET))
    return section(
        "The preset `generic` beside `sequence` alone",
        "Over HTTP, on 1 MB. Each side edits 1% of the values, and moves none.",
        ["Document", "`sequence`", "`generic`", "Ratio"],
        rows,
    )


def many_moved_cards():
    works = map(workloads.moved_cards, (1_000, 10_000))
    return section(
        "Ten times the moves",
        "Over HTTP. One side moves every card to another list, and the other edits every card.",
        ["Preset", "1,000 cards", "10,000 cards", "Growth"],
        [_row("`generic`", works, _MOST_GROWTH)],
    )


def _row(title, works, most):
    first, second = best_of(*(warm(over_http(work)) for work in works))
    return [title, duration(first), duration(second), judged(second / first, most)]
