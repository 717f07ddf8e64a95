"""How cost grows with the input."""

from functools import partial
from random import Random

from tests.benchmarks import workloads
from tests.benchmarks.instances import warm_instance
from tests.benchmarks.invocations import over_http
from tests.benchmarks.report import duration, judged, section, size
from tests.benchmarks.timing import best_of, warm

_MOST_GROWTH = 15
_MOST_GROWTH_OF_A_SEQUENCE = 13
_LONG = 40_000
_MOST_DIFF_SECONDS = 2
_MOST_FOR_IDS = 5

# With the smaller count of each; ten times as many still fit in a request.
_SCALED = {
    "merge_json": (workloads.merge, 500),
    "merge_json, json_text": (workloads.text_merge, 300),
    "merge_json, keyed, 1% edited": (partial(workloads.keyed_merge, edit_every=100), _LONG // 10),
    "merge_json, keyed, all edited": (partial(workloads.keyed_merge, edit_every=1), _LONG // 10),
    "sequence, 1% edited": (partial(workloads.unnamed_merge, edit_every=100), _LONG // 10),
    "sequence, all edited": (partial(workloads.unnamed_merge, edit_every=1), 2_000),
    "sequence, shuffled": (
        partial(workloads.unnamed_merge, edit_every=100, shuffle=True),
        _LONG // 10,
    ),
    "sequence, repetitive": (workloads.repetitive_merge, _LONG // 10),
    "sequence, a ledger, all edited": (workloads.ledger_merge, 1_800),
    "sequence, rows of ratings, half edited": (workloads.ratings_merge, 400),
    "sequence, a map of tiles": (workloads.tiles_merge, 6_554),
    "text": (workloads.lines_merge, 5_600),
    "merge_json, 100 rules full of **": (workloads.merge_under_wildcards, 500),
    "resolve_json_pointers": (workloads.pointers, 1_200),
    "compare_vector_clocks": (workloads.clocks, 6_000),
    "diff_json": (workloads.diff, 700),
    "diff_json, by_id": (workloads.diff_by_id, _LONG // 10),
    "diff_json, ignore_order": (workloads.diff_in_any_order, _LONG // 10),
    "apply_json_patch": (workloads.patch, 1_400),
    "reconcile_versions": (workloads.reconcile, 400),
}


def tenfold():
    rows = []
    for title, (workload, count) in _SCALED.items():
        works = workload(count), workload(10 * count)
        calls = [over_http(work) for work in works]
        times = best_of(*map(warm, calls))
        peaks = [warm_instance(call.handler).peak_allocated(call.event) for call in calls]
        sizes = " → ".join(size(work.size()) for work in works)
        items = f"{count:,} → {10 * count:,}"
        most = _MOST_GROWTH_OF_A_SEQUENCE if title.startswith("sequence") else _MOST_GROWTH
        figures = *_growth(times, duration, most), *_growth(peaks, size, _MOST_GROWTH)
        rows.append([title, items, sizes, *figures])
    return section(
        "Ten times the input",
        "Over HTTP. Memory is the most that one call has allocated at once, by tracemalloc. In the "
        "keyed merges one side shuffles the elements, and the other edits them. The sequences "
        "have no ids.",
        ["Work", "Items", "Size", "Time", "Growth", "Memory", "Growth"],
        rows,
    )


def _growth(figures, show, most):
    small, large = figures
    return f"{show(small)} → {show(large)}", judged(large / small, most)


def ids_beside_indices():
    rows = []
    for op in ("replace", "remove", "move"):
        works = (workloads.patch_of_records(10_000, 1_000, op, by_id) for by_id in (False, True))
        by_index, by_id = best_of(*(warm(over_http(work)) for work in works))
        times = duration(by_index), duration(by_id)
        rows.append([f"`{op}`", *times, judged(by_id / by_index, _MOST_FOR_IDS)])
    return section(
        "1,000 operations on an array of 10,000 records",
        "Over HTTP. Each operation is on another record, chosen at random.",
        ["Operation", "By index", "By id", "Ratio"],
        rows,
    )


def long_diffs():
    random = Random(0)
    numbers = list(range(_LONG))
    objects = [{"id": number} for number in numbers]
    pairs = {
        "Numbers, shuffled": (numbers, random.sample(numbers, _LONG)),
        "Objects, shuffled": (objects, random.sample(objects, _LONG)),
        "Random zeros and ones": [random.choices((0, 1), k=_LONG) for _ in range(2)],
        "Zeros, with a one in 100 at random": [
            random.choices((0, 1), (99, 1), k=_LONG) for _ in range(2)
        ],
        "A cycle of 7, against a cycle of 8": [[n % cycle for n in numbers] for cycle in (7, 8)],
        "A cycle of 7, shifted by one": [[(n + shift) % 7 for n in numbers] for shift in (0, 1)],
    }
    times = best_of(*(warm(over_http(workloads.diff_of(*pair))) for pair in pairs.values()))
    return section(
        f"Diffs of two arrays of {_LONG:,} elements",
        "Over HTTP. Each patch is checked by applying it with jsonpatch.",
        ["Arrays", "Time"],
        [
            [title, judged(seconds, _MOST_DIFF_SECONDS, duration)]
            for title, seconds in zip(pairs, times, strict=True)
        ],
    )
