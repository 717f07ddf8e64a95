"""Comments and layout through a merge, on generated files."""

import re
from collections import Counter
from functools import cache, partial

import pytest

import agent_tools
from tests.core.render.commented import generate, read_comments, right_comments
from tests.support.exact import load_with_comments
from tests.support.handlers import call, refusal
from tests.support.hunks import every_way_to_settle

AUTO = [{"path": "/**", "merge": "sequence"}, {"path": "/**", "merge": "members"}]
SEEDS = range(800)


def merge(*texts):
    return agent_tools.merge_json(*texts, syntax="jsonc", rules=AUTO)


@cache
def clean_merges():
    """The three texts, the merged text, and whether a warning about comments came with it."""
    merges = []
    for seed in SEEDS:
        texts = generate(seed)
        if (result := merge(*texts))["clean"]:
            codes = [warning["code"] for warning in result.get("warnings", ())]
            merges.append((texts, result["merged"], "comment_conflict" in codes))
    assert len(merges) > 0.8 * len(SEEDS)
    return merges


def test_no_comment_is_lost_doubled_or_given_to_another_member_without_a_warning():
    for texts, merged, warned in clean_merges():
        comments, collisions = right_comments(texts, merged)
        assert warned or (sorted(read_comments(merged)), collisions) == (comments, set()), texts


def test_a_warning_is_seldom_needless():
    """Two new comments at one place count as needless here, though their lines do collide."""
    needed = Counter(
        bool(right_comments(texts, merged)[1]) for texts, merged, warned in clean_merges() if warned
    )
    assert needed[True] >= 20
    assert needed[False] <= 0.03 * len(clean_merges())


def test_a_warning_still_doubles_no_comment():
    for texts, merged, _ in clean_merges():
        found = [words for words, _ in read_comments(merged)]
        assert len(found) == len(set(found)), texts


def written_by_a_side(texts):
    base, *sides = ({words for words, _ in read_comments(text)} for text in texts)
    return set.union(*sides) - base


def settlements(conflicts):
    """Options that settle every conflict, in each way that there is."""
    yield from ({"prefer": side} for side in ("left", "right"))
    for way in [{"take": "base"}, {"take": "delete"}, {"value": "[]"}]:
        yield {"resolutions": [{"path": c["path"], **way} for c in conflicts if c["path"]]}


@pytest.mark.parametrize("rules", [AUTO, []], ids=["sequences", "whole arrays"])
def test_every_comment_that_a_side_wrote_is_in_the_merged_text(rules):
    merges = Counter()
    for seed in range(300):
        texts = generate(seed, most_edits=10)
        merge_with = partial(agent_tools.merge_json, *texts, syntax="jsonc", rules=rules)
        conflicts = merge_with()["conflicts"]
        for options in settlements(conflicts) if conflicts else [{}]:
            result = merge_with(**options)
            if result["clean"]:
                found = [words for words, _ in read_comments(result["merged"])]
                assert written_by_a_side(texts) <= set(found), (seed, options)
                assert len(found) == len(set(found)), (seed, options)
                merges[bool(conflicts)] += 1
    assert min(merges[True], merges[False]) > 100


def test_copying_untouched_neighbours_in_one_piece_changes_no_text(monkeypatch):
    child_by_child = clean_merges()
    monkeypatch.setattr("agent_tools.core.render.layout._WIDE", 0)
    for texts, merged, _ in child_by_child:
        assert merge(*texts)["merged"] == merged, texts


def test_comments_change_no_value():
    for texts, merged, _ in clean_merges():
        bare = [re.sub(r"//.*|/\*.*?\*/", "", text) for text in texts]
        assert load_with_comments(merged) == load_with_comments(merge(*bare)["merged"]), texts


def test_a_line_that_neither_side_touched_keeps_every_byte():
    """It may gain or lose a comma, and the two ends of an emptied container are joined."""
    for texts, merged, warned in clean_merges():
        base, left, right = (set(text.replace(",", "").split("\n")) for text in texts)
        untouched = [line for line in base & left & right if re.search(r"[cn]\d", line)]
        kept = merged.replace(",", "")
        for line in untouched:
            may_be_joined = re.search(r"^\s*[]}]|[{[]\s*$", line)
            is_kept = line.strip() in kept if may_be_joined else line in kept.split("\n")
            assert warned or is_kept, texts


def test_line_ends_are_never_mixed():
    for texts, merged, _ in clean_merges():
        assert merged.count("\r\n") == ("\r" in texts[0]) * merged.count("\n"), texts


def test_an_unchanged_side_gives_the_others_text():
    for seed in SEEDS[:100]:
        base, changed, _ = generate(seed)
        for sides in [(base, changed), (changed, base), (changed, changed)]:
            assert merge(base, *sides)["merged"] == changed


def lines(*rows):
    return "\n".join(rows) + "\n"


EXAMPLES = {
    "a comment moves with its member": (
        lines("{", "// on a", '"a": 0,', '"b": 0 // on b', "}"),
        lines("{", '"b": 0, // on b', "// on a", '"a": 0', "}"),
        lines("{", "// on a!", '"a": 0,', '"b": 1 // on b', "}"),
        lines("{", '"b": 1, // on b', "// on a!", '"a": 0', "}"),
    ),
    "a comment goes with its member": (
        lines("{", "// on a", '"a": 0, // also', '"b": 0', "}"),
        lines("{", '"b": 0', "}"),
        lines("{", "// on a", '"a": 0, // also', '"b": 1', "}"),
        lines("{", '"b": 1', "}"),
    ),
    "a heading outlives the member below it": (
        lines("{", "// all", "", '"a": 0,', '"b": 0', "}"),
        lines("{", "// all", "", '"b": 0', "}"),
        lines("{", "// all of it", "", '"a": 0,', '"b": 1', "}"),
        lines("{", "// all of it", "", '"b": 1', "}"),
    ),
    "a comma goes before a line comment": (
        lines("{", '"a": 0 // on a', "}"),
        lines("{", '"a": 0, // on a', '"l": 0 // on l', "}"),
        lines("{", '"a": 0, // on a', '"r": 0 // on r', "}"),
        lines("{", '"a": 0, // on a', '"l": 0, // on l', '"r": 0 // on r', "}"),
    ),
    "each side edits its own line of one comment": (
        lines("/* one", "two", "three */", "{}"),
        lines("/* ONE", "two", "three */", "{}"),
        lines("/* one", "two", "THREE */", "{}"),
        lines("/* ONE", "two", "THREE */", "{}"),
    ),
    "a string is no comment": (
        '{"a": "//", "b": "/*", /* " */ "c": "*/",}',
        '{"a": "//l", "b": "/*", /* " */ "c": "*/",}',
        '{"a": "//", "b": "/*", /* " */ "c": "*/,]",}',
        '{"a": "//l", "b": "/*", /* " */ "c": "*/,]",}',
    ),
    "a member is commented out": (
        lines("{", '"a": 0,', '"b": 0,', '"c": 0', "}"),
        lines("{", '"a": 0,', '// "b": 0,', '"c": 0', "}"),
        lines("{", '"a": 1,', '"b": 0,', '"c": 1', "}"),
        lines("{", '"a": 1,', '// "b": 0,', '"c": 1', "}"),
    ),
    "a heading above a comment on the member's line": (
        lines("[", '  "a"', "]"),
        lines("[", '  /* x */ "a"', "]"),
        lines("[", "  // all", "", '  "a"', "]"),
        lines("[", "  // all", "", '  /* x */ "a"', "]"),
    ),
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_example_in_either_order(name):
    base, left, right, expected = EXAMPLES[name]
    result = merge(base, left, right)
    assert (result["merged"], result.get("warnings")) == (expected, None)
    assert sorted(read_comments(merge(base, right, left)["merged"])) == sorted(
        read_comments(expected)
    )


KEPT = {
    "both add a comment above one member": (
        lines("{", '  "a": 0', "}"),
        lines("{", "  // left", '  "a": 0', "}"),
        lines("{", "  // right", '  "a": 0', "}"),
        lines("{", "  // left", "  // right", '  "a": 0', "}"),
    ),
    "both edit the comment behind a member": (
        lines("{", '  "a": 0 // base', "}"),
        lines("{", '  "a": 0 // left', "}"),
        lines("{", '  "a": 0 // right', "}"),
        lines("{", "  // right", '  "a": 0 // left', "}"),
    ),
    "both add a comment below the last member": (
        lines("{", '  "a": 0', "}"),
        lines("{", '  "a": 0', "  // left", "}"),
        lines("{", '  "a": 0', "  // right", "}"),
        lines("{", '  "a": 0', "  // left", "  // right", "}"),
    ),
    "both add a comment above the root": (
        lines("{}"),
        lines("// left", "{}"),
        lines("// right", "{}"),
        lines("// left", "// right", "{}"),
    ),
    "one deletes the comment that the other edits": (
        lines("{}", "// base"),
        lines("{}"),
        lines("{}", "// right"),
        lines("{}", "// right"),
    ),
    "one comments on a member that the other removes": (
        lines("{", '  "a": 0,', '  "b": 0', "}"),
        lines("{", '  "b": 0', "}"),
        lines("{", '  "a": 0, // right', '  "b": 0', "}"),
        lines("{", "  // right", '  "b": 0', "}"),
    ),
    "one comments inside the last member, which the other removes": (
        lines("{", '  "a": 0,', '  "b": [0]', "}"),
        lines("{", '  "a": 0', "}"),
        lines("{", '  "a": 0,', '  "b": [0 /* right */]', "}"),
        lines("{", '  "a": 0', "  /* right */", "}"),
    ),
    "one comments on the only member, which the other removes": (
        lines("{", '  "a": 0', "}"),
        lines("{}"),
        lines("{", '  "a": 0 // right', "}"),
        lines("{", "  // right", "}"),
    ),
    "one comments inside a value that the other replaces": (
        lines("{", '  "a": [0]', "}"),
        lines("{", '  "a": null', "}"),
        lines("{", '  "a": [0 /* right */]', "}"),
        lines("{", "  /* right */", '  "a": null', "}"),
    ),
}


@pytest.mark.parametrize("name", KEPT)
def test_comments_that_collide_both_stay_with_a_warning_but_git_marks_them(name, drive):
    *texts, expected = KEPT[name]
    result = merge(*texts)
    assert result["merged"] == expected
    [warning] = result["warnings"]
    assert (warning["code"], "right" in warning["message"]) == ("comment_conflict", True)
    status, marked, _ = drive(*texts)
    ours, theirs = every_way_to_settle(marked)
    assert (status, ours, "right" in theirs) == (1, texts[1], True)
    assert load_with_comments(theirs) == load_with_comments(expected)
    assert drive(*texts, "--prefer", "theirs")[:2] == (0, expected)


def test_a_computed_value_keeps_both_sides_comments():
    text = '{{\n  "runs": {} // {}\n}}'.format
    texts = text(5, "base"), text(6, "left"), text(6, "right")
    rules = [{"path": "/runs", "merge": "counter"}]
    result = agent_tools.merge_json(*texts, syntax="jsonc", rules=rules)
    assert result["merged"] == '{\n  // right\n  "runs": 7 // left\n}'


def test_a_resolution_that_drops_one_of_bases_comments_gives_a_warning():
    texts = map('{{"a": [{} /* why */]}}'.format, range(3))
    result = agent_tools.merge_json(
        *texts, syntax="jsonc", resolutions=[{"path": "/a", "value": "7"}]
    )
    [warning] = result["warnings"]
    assert (result["merged"], warning["code"]) == ('{"a": 7}', "comment_conflict")
    assert "dropped" in warning["message"]


def test_a_large_commented_object_keeps_its_layout_within_the_services_limits():
    members = [f'"{n}":0,' + "\n// note" * (n % 1_000 == 0) + "\n" for n in range(45_000)]
    base = "{\n" + "".join(members) + "}"
    left, right = base.replace('"7":0', '"7":1'), base.replace('"44000":0', '"44000":2')
    result = call("merge_json", base=base, left=left, right=right, syntax="jsonc")
    assert result["merged"] == left.replace('"44000":0', '"44000":2')


def test_too_much_work_for_the_layout_is_an_error():
    deep = "\n" + " " * 100_000
    base, left, right = (
        f'{{{deep}"a": {value}}}' for value in ("[]", "0", "[" + "//\n" * 100 + "]")
    )
    error = refusal("merge_json", base=base, left=left, right=right, syntax="jsonc")
    assert (error["code"], "too much work" in error["message"]) == ("invalid_arguments", True)


PLACES = [
    '{{\n  "v": "{}", // {}\n  "z": 0\n}}\n',
    '{{\n  "z": 0,\n  "v": "{}" // {}\n}}\n',
    '{{\n  // {1}\n  "v": "{0}"\n}}\n',
    '{{"v": /* {1} */ "{0}"}}\n',
]
REMARKS = [("old", "for b", "for c"), ("old", "for b", "old"), ("old", "old", "for c")]


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("remarks", REMARKS)
def test_the_side_that_wins_a_conflict_brings_its_comments_and_the_others_stay(
    place, remarks, drive
):
    _, left, right = texts = list(map(place.format, "abc", remarks))

    def check(merged, winner, losers_remark):
        if losers_remark != "old":
            merged, found = re.subn(rf"(//|/\*) {losers_remark}( \*/)?\s*", "", merged)
            assert found == 1
        assert merged == winner

    for winner, losers_remark, options in [
        (right, remarks[1], {"resolutions": [{"path": "/v", "take": "right"}]}),
        (left, remarks[2], {"prefer": "left"}),
        (right, remarks[1], {"rules": [{"path": "/v", "merge": "max"}]}),
    ]:
        result = agent_tools.merge_json(*texts, syntax="jsonc", **options)
        check(result["merged"], winner, losers_remark)
        assert ("warnings" in result) == (losers_remark != "old")
    check(drive(*texts, "--prefer", "theirs")[1], right, remarks[1])
    assert set(every_way_to_settle(drive(*texts)[1])) >= {left, right}


def test_a_comment_on_the_container_merges_whoever_wins():
    text = '{{\n  // {}\n\n  "v": "{}"\n}}'.format
    texts = text("old", "a"), text("new", "b"), text("old", "c")
    result = agent_tools.merge_json(*texts, syntax="jsonc", prefer="right")
    assert result["merged"] == text("new", "c")
