"""The sequence rule, sentence by sentence. test_records.py has its generated cases."""

import pytest

from tests.support.handlers import call, faulted_paths

SEQUENCE = [{"path": "/**", "merge": "sequence"}]
STEPS = {"base": ["z", "b", "c"], "left": ["y", "z", "b", "l", "c"], "right": ["z", "b", "r", "c"]}


def merge(base, left, right):
    return call("merge_json", base=base, left=left, right=right, rules=SEQUENCE)


def named(*names, member="id"):
    return [{member: name} for name in names]


CLEAN = {
    "one insertion by both": ("cab", "caxb", "zcaxb", "zcaxb"),
    "one delete by both": ("cab", "cb", "cbz", "cbz"),
    "a delete beside a move": ("cabd", "abdc", "abd", "abd"),
    "one reorder by both": ("cabd", "acbd", "acbdz", "acbdz"),
    "edits of neighbours": ("cab", "xab", "cyb", "xyb"),
    "sorted strings": ("acx", "acmx", "acdx", "acdmx"),
    "sorted ids": (named(1, 9), named(1, 5, 9), named(1, 3, 9), named(1, 3, 5, 9)),
    "unsorted ids": (named(9, 1), named(9, 5, 1), named(9, 3, 1), named(9, 5, 3, 1)),
    "an id outweighs the content": (
        [{"id": 1, "a": 0, "b": 0, "c": 0, "d": 0}],
        [{"id": 1, "a": 1, "b": 1, "c": 1, "d": 0}],
        [{"id": 1, "a": 0, "b": 0, "c": 0, "d": 2}],
        [{"id": 1, "a": 1, "b": 1, "c": 1, "d": 2}],
    ),
    "both ends of an array in an array": (
        [[1, 2], []],
        [[0, 1, 2], []],
        [[1, 2, 3], []],
        [[0, 1, 2, 3], []],
    ),
    "a record moved to where the other side inserts": tuple(
        named(*names, member="to") for names in ("abc", "bca", "abcx", "bcax")
    ),
    "moves of different records": tuple(
        named(*names, member="to") for names in ("abcde", "bacde", "abced", "baced")
    ),
    "arrays in an array": ([[1, 2, 3]], [[0, 2, 3]], [[1, 2, 4]], [[0, 2, 4]]),
}

CONFLICTS = {
    "insertions at one place": ("cab", "caxb", "cayb", {"/2:2": "add_add"}),
    "too few sorted strings": ("az", "abz", "acz", {"/1:1": "add_add"}),
    "sorted numbers": ([1, 2, 9], [1, 2, 3, 9], [1, 2, 4, 9], {"/2:2": "add_add"}),
    "replacements in sorted strings": ("abz", "acz", "adz", {"/1:2": "edit_edit"}),
    "a delete beside a replacement": ("cab", "cb", "cxb", {"/1:2": "edit_edit"}),
    "replacements with ids": (named(1, 2), named(1, 3), named(1, 4), {"/1:2": "edit_edit"}),
    "insertions of a repeat at one place": ("cab", "cabx", "cabyc", {"/3:3": "add_add"}),
    "one string added here and put in place there": ("cc", "cca", "ac", {"/0:2": "edit_edit"}),
    "one string in place of another, and after it": ("a", "ay", "y", {"/0:1": "edit_edit"}),
    "numbers whose place is their meaning": (
        [1, 2, 3],
        [1, 3, 0],
        [1, 2, 4],
        {"/1:3": "edit_edit"},
    ),
    "a rename to a name that the other side adds": (
        [{"name": "a", "v": 1}],
        [{"name": "b", "v": 1}],
        [{"name": "a", "v": 1}, {"name": "b", "v": 2}],
        {"/1/name": "invalid"},
    ),
    "another id beside an edit": (
        [{"id": "a", "n": 1}],
        [{"id": "z", "n": 1}],
        [{"id": "a", "n": 2}],
        {"/0:1": "edit_edit"},
    ),
    "one number inserted in two places": ([5, 9], [4, 5, 9], [5, 9, 4], {"/0:2": "edit_edit"}),
    "one separator inserted in two places": (
        named(1, 2, 3),
        [*named(1), {"line": True}, *named(2, 3)],
        [*named(1, 2), {"line": True}, *named(3)],
        {"/1:2": "edit_edit"},
    ),
    "different reorders": ("abc", "bac", "acb", {"/0:3": "edit_edit"}),
    "different reorders with ids": (named(*"abc"), named(*"bac"), named(*"acb"), {"": "edit_edit"}),
    "one move by both, beside an insertion": ("cab", "bca", "bcaz", {"/0:3": "edit_edit"}),
    "a move to where the other side inserts": (
        [[1], [2]],
        [[2], [1]],
        [[1], [2], [3]],
        {"/0:2": "edit_edit"},
    ),
    "moves that no order can make together": (
        *(named(*names, member="to") for names in ("abc", "bac", "acb")),
        {"/0:3": "edit_edit"},
    ),
    "an insertion between two records that the other side swapped": (
        *(named(*names, member="to") for names in ("ab", "ba", "axb")),
        {"": "invalid"},
    ),
    "an insertion beside a record that may have moved, or been replaced": (
        [{"to": "a", "n": 0}, {"to": "b", "n": 0}],
        [{"to": "b", "n": 0}, {"to": "c", "n": 0}],
        [{"to": "a", "n": 0}, {"to": "a", "n": 1}, {"to": "b", "n": 0}],
        {"/0:2": "edit_edit"},
    ),
    "one record without an id, inserted in two places": (
        named(*"ab", member="to"),
        named(*"xab", member="to"),
        named(*"abx", member="to"),
        {"/0:2": "edit_edit"},
    ),
    "a viewer in the place of one whom the other side promoted": (
        [{"user": "alice", "role": "viewer"}],
        [{"user": "bob", "role": "viewer"}],
        [{"user": "alice", "role": "admin"}],
        {"/0:1": "edit_edit"},
    ),
    "the same, where the name is a usual id": (
        [{"name": "alice", "role": "viewer"}],
        [{"name": "bob", "role": "viewer"}],
        [{"name": "alice", "role": "admin"}],
        {"/0:1": "edit_edit"},
    ),
    "the same, where the name is further in": (
        [{"who": {"login": "alice"}, "level": 1}],
        [{"who": {"login": "bob"}, "level": 1}],
        [{"who": {"login": "alice"}, "level": 9}],
        {"/0:1": "edit_edit"},
    ),
    "the same, as a row": (
        [["alice", "viewer"]],
        [["bob", "viewer"]],
        [["alice", "admin"]],
        {"/0:1": "edit_edit"},
    ),
    "a ledger to which one side adds a coffee, and the other a coffee and a pie": (
        named("rent", member="for"),
        named("rent", "coffee", member="for"),
        named("rent", "coffee", "pie", member="for"),
        {"/1:1": "add_add"},
    ),
    "ids that are not integers": (named(1.5), named(1.5, 2), named(1.5, 3), {"/1:1": "add_add"}),
    "ids that repeat": (named(1, 1), named(1, 1, 2), named(1, 1, 3), {"/2:2": "add_add"}),
    "a delete beside an edit": (
        named(1, 2),
        named(1),
        [{"id": 1}, {"id": 2, "v": 0}],
        {"/1": "delete_edit"},
    ),
}


@pytest.mark.parametrize("name", CLEAN)
def test_clean(name):
    *versions, expected = map(list, CLEAN[name])
    assert merge(*versions)["merged"] == expected


@pytest.mark.parametrize("name", CONFLICTS)
def test_conflict(name):
    *versions, expected = CONFLICTS[name]
    result = merge(*map(list, versions))
    assert {conflict["path"]: conflict["kind"] for conflict in result["conflicts"]} == expected
    assert result["preview"] == list(versions[0])


@pytest.mark.parametrize("member", ["id", "_id", "uuid", "key", "name", "title"])
def test_only_five_members_are_evident_ids(member):
    versions = (named(*names, member=member) for names in ("a", "ab", "ac"))
    assert merge(*versions)["clean"] == (member != "title")


NUMBERINGS = {
    "an id": lambda n: {"id": n},
    "an id and a position": lambda n: {"id": n + 1, "position": n},
    "an id and that of the step before": lambda n: {"id": f"s{n}", "after": [f"s{n - 1}"]},
    "no id": lambda n: {"step": n, "start": 5 * n},
}


@pytest.mark.parametrize("size", [3, 50])
@pytest.mark.parametrize("name", NUMBERINGS)
def test_an_edit_never_stays_with_the_number_of_a_renumbered_record(name, size):
    def plan(titles, done=None):
        steps = ({"title": title, "done": title == done} for title in titles)
        return [NUMBERINGS[name](n) | step for n, step in enumerate(steps)]

    titles = [f"task {n}" for n in range(size)]
    for changed in (["new", *titles], titles[1:], titles[::-1]):
        merged = merge(plan(titles), plan(changed), plan(titles, done="task 2"))["merged"]
        assert merged in (None, plan(changed, done="task 2"))


@pytest.mark.parametrize("changed", ["bb", "xabb", "bba"])
def test_a_number_that_counts_the_place_does_not_tell_repeats_apart(changed):
    def plan(titles, done=None):
        return [{"step": n, "do": title, "done": title == done} for n, title in enumerate(titles)]

    assert not merge(plan("abb"), plan(changed), plan("abb", done="a"))["clean"]


@pytest.mark.parametrize("member", ["name", "title"])
def test_a_record_with_another_name_and_place_takes_no_edit(member):
    def scores(**points):
        return [{member: name, "score": score} for name, score in points.items()]

    result = merge(scores(a=0, b=3, c=5), scores(b=4, c=7, d=0), scores(a=2, b=3, c=5))
    assert not result["clean"]


def test_records_that_trade_one_string_and_keep_another_keep_their_ids():
    def tasks(*owners, done=False):
        titled = enumerate(zip("ab", owners, strict=True))
        return [{"id": n, "title": title, "by": by, "done": done} for n, (title, by) in titled]

    result = merge(tasks("x", "y"), tasks("y", "x"), tasks("x", "y", done=True))
    assert result["merged"] == tasks("y", "x", done=True)


def test_a_matched_element_has_its_index_in_base_and_each_side_a_pointer():
    def tasks(*before, state):
        return [*named(*before), {"id": 1, "state": state}]

    (conflict,) = merge(tasks(0, state=0), tasks(state=1), tasks(5, 0, state=2))["conflicts"]
    pointers = [conflict[side]["pointer"] for side in ("base", "left", "right")]
    assert (conflict["path"], pointers) == ("/1/state", ["/1/state", "/0/state", "/2/state"])


def test_a_stretch_has_three_arrays_and_the_rest_is_merged():
    result = merge(**STEPS)
    assert [result["conflicts"][0][side]["value"] for side in STEPS] == [[], ["l"], ["r"]]
    assert result["preview"] == ["y", "z", "b", "c"]


@pytest.mark.parametrize(
    ("choice", "stands"),
    [
        ({"take": "both"}, "lr"),
        ({"take": "right"}, "r"),
        ({"value": ["p", "q"]}, "pq"),
        ({"value": []}, ""),
    ],
)
def test_settling_a_stretch(choice, stands):
    result = call("merge_json", **STEPS, rules=SEQUENCE, resolutions=[{"path": "/2:2", **choice}])
    assert result["merged"] == list(f"yzb{stands}c")


def test_a_stretch_needs_an_array_and_both_needs_a_stretch():
    scalar = [{"path": "/2:2", "value": "p"}]
    faults = faulted_paths("merge_json", **STEPS, rules=SEQUENCE, resolutions=scalar)
    assert faults == ["/resolutions/0/value"]
    faults = faulted_paths("merge_json", **STEPS, resolutions=[{"path": "", "take": "both"}])
    assert faults == ["/resolutions/0/take"]
