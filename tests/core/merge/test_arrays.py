"""Arrays without ids: the arrays that once merged wrongly, and generated ones."""

from collections import Counter
from random import Random

import pytest

import agent_tools
from tests.core.merge.arrays import KINDS, LEAST_SHARE_MERGED, cases, judge, share_merged

SEQUENCE = [{"path": "/**", "merge": "sequence"}]


def merge(base, left, right, **options):
    return agent_tools.merge_json(base, left, right, rules=SEQUENCE, **options)


def paths(result):
    return [conflict["path"] for conflict in result["conflicts"]]


def days(*hours):
    return [{"open": start, "close": end} for start, end in hours]


# Base, left, right, and the result. None stands for a conflict.
RIGHT = {
    "a command": (
        ["deno", "main.ts"],
        ["node", "main.ts"],
        ["deno", "app.ts"],
        ["node", "app.ts"],
    ),
    "words that are sorted by chance": (
        ["--to", "web"],
        ["--to", "www"],
        ["--to", "web", "a.ts"],
        None,
    ),
    "a size that one side turned": ([640, 480], [480, 640], [800, 480], None),
    "a mask": ([0, 0, 0, 1, 0], [0, 1, 0, 0, 1], [0, 0, 0, 0, 0], None),
    "rows": ([[2, 8], [2, 0]], [[2, 0], [5, 0]], [[2, 8], [2, 6]], None),
    "a rota": (list("abcd"), list("abce"), list("dbce"), list("dbce")),
    "a name that one side moved to a slot, and the other overwrote": (
        ["bob", "cy", "bob", "di"],
        ["bob", "di", "bob", "bob"],
        ["di", "cy", "bob", "bob"],
        None,
    ),
    "a value whose flag went": (["--in", "a", "-v"], ["-v"], ["--in", "a", "b", "-v"], None),
    "a line before an edited last line": (
        ["go()"],
        ["wait()\n", "go()"],
        ["run()"],
        ["wait()\n", "run()"],
    ),
    "a line after a last line that became a comment": (
        ["a = 1\n", "show(a)\n"],
        ["a = 1\n", "show(a)\n", "keep(a)"],
        ["a = 1\n", "# show(a)"],
        None,
    ),
    "a day that gets another's old hours": (
        days((9, 17), (9, 18), (10, 18)),
        days((9, 18), (10, 18), (10, 18)),
        days((9, 17), (9, 20), (10, 18)),
        None,
    ),
    "one name in two slots": (["a", "b"], ["c", "b"], ["a", "c"], None),
    "one name, shifted and in a slot": (["a", "b"], ["b", "c"], ["a", "c"], None),
    "a record in the place of one with which it shares only a default": (
        [{"for": "bus", "sum": 3, "paid": False}],
        [{"for": "rent", "sum": 900, "paid": False}],
        [{"for": "bus", "sum": 3, "paid": True}],
        None,
    ),
    "steps that were swapped and renumbered": (
        [{"step": 1, "do": "a", "done": False}, {"step": 2, "do": "b", "done": False}],
        [{"step": 1, "do": "b", "done": False}, {"step": 2, "do": "a", "done": False}],
        [{"step": 1, "do": "a", "done": True}, {"step": 2, "do": "b", "done": False}],
        None,
    ),
    "a record that was renamed and edited, and removed": (
        [{"name": "lint", "run": "ruff"}, {"name": "test", "run": "pytest"}],
        [{"name": "check", "run": "ruff", "on": "push"}, {"name": "test", "run": "pytest"}],
        [{"name": "test", "run": "pytest"}],
        None,
    ),
    "one new record, in two slots": (
        days((1, 1), (0, 1), (0, 0)),
        days((1, 1), (0, 1), (0, 0), (1, 2)),
        days((0, 1), (1, 2), (1, 1)),
        None,
    ),
    "numbers that fall": ([90, 70, 50], [90, 55, 50], [90, 70, 60, 50], None),
    "a repeat of which each side removed another": (list("afa"), list("fa"), list("af"), ["f"]),
    "records that share no value": (
        [{"run": "x"}],
        [{"host": "h"}],
        [{"run": "x", "with": ["y"]}],
        None,
    ),
}


@pytest.mark.parametrize("name", RIGHT)
def test_it_merges_rightly_or_not_at_all(name):
    base, left, right, expected = RIGHT[name]
    assert merge(base, left, right).get("merged") == expected
    assert merge(base, right, left).get("merged") == expected


@pytest.mark.parametrize("name", ["a", "b"])
def test_a_counter_in_a_slot_never_counts_two_changes_as_one(name):
    rules = [{"path": "/1", "merge": "counter"}, *SEQUENCE]
    assert not agent_tools.merge_json(["a", 5], [name, 6], ["a", 6], rules=rules)["clean"]


def test_taking_both_joins_no_lines():
    versions = ["a\n", "b"], ["a\n", "b\n", "c"], ["a\n", "b\n", "d"]
    both = [{"path": path, "take": "both"} for path in paths(merge(*versions))]
    assert merge(*versions, resolutions=both)["merged"] == ["a\n", "b\n", "c\n", "d"]


def test_a_doubt_about_one_cell_of_many_is_narrow():
    def cell(*lines):
        return {"cell_type": "code", "metadata": {}, "source": [f"{line}\n" for line in lines]}

    base = [cell(f"a{n} = {n}", f"b{n} = a{n}", f"show(b{n})") for n in range(100)]
    left, right = list(base), list(base)
    right[40] = cell("a40 = -1", "b40 = a40", "show(b40)")
    left[10] = cell("a10 = -1", "b10 = a10", "show(b10)")
    right[90] = cell("a90 = -1", "b90 = a90", "show(b90)")
    del left[40]
    left.insert(43, cell("other = 0", "more = other", "show(b40)"))

    result = merge(base, left, right)
    assert paths(result) == ["/40:44"]
    assert (result["preview"][10], result["preview"][90]) == (left[10], right[90])


def test_no_generated_case_is_wrong_and_most_merge():
    verdicts = {kind: Counter(map(judge, cases(kind, 100))) for kind in KINDS}
    assert [kind for kind in KINDS if verdicts[kind]["wrong"]] == []
    assert share_merged(sum(verdicts.values(), Counter())) >= LEAST_SHARE_MERGED


POOLS = [[0, 1, 2], list("abcdef"), ["a\n", "b\n", "c\n"], days((1, 2), (1, 3), (2, 3), (4, 5))]


@pytest.mark.parametrize("pool", POOLS, ids=["numbers", "words", "lines", "records"])
def test_any_arrays_merge_alike_from_either_side_and_can_be_settled(pool):
    random = Random(0)
    for _ in range(300):
        base, left, right = (random.choices(pool, k=random.randint(0, 5)) for _ in range(3))
        result = merge(base, left, right)
        assert paths(merge(base, right, left)) == paths(result), (base, left, right)
        preferred = merge(base, left, right, prefer="left")
        assert all("check" in conflict for conflict in preferred["conflicts"])
