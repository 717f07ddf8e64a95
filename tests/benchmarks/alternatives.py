"""The tools beside what people use today to read, diff and patch JSON in Python."""

from tests.benchmarks import workloads
from tests.benchmarks.invocations import over_http, peer
from tests.benchmarks.report import duration, ratio, section, size
from tests.benchmarks.timing import best_of, warm
from tests.benchmarks.workloads import SIZES, sized

_LIBRARY_RACES = [
    ("Pointers into half of the records, beside jsonpointer", workloads.pointers),
    ("Diff of records, 1% edited, beside jsonpatch", workloads.diff),
    ("Patch of 1% of the records, beside jsonpatch", workloads.patch),
]


def beside_libraries():
    rows = []
    for title, workload in _LIBRARY_RACES:
        for amount in SIZES:
            work = sized(workload, amount)
            library = over_http(work, peer(f"libraries:{work.tool}"))
            times = ours, theirs = best_of(warm(over_http(work)), warm(library))
            rows.append([title, size(amount), *map(duration, times), ratio(ours / theirs)])
    return section(
        "Beside jsonpointer and jsonpatch",
        "Each library runs in a bare handler that reads and writes with the standard library. It "
        "does not validate, log or keep numbers exact.",
        ["Work", "Size", "Our HTTP", "Library", "Ours ÷ library"],
        rows,
    )
