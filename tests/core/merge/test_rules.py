"""Where each rule acts, what it gives, and when it cannot apply."""

import pytest

from tests.support.exact import dump, load
from tests.support.handlers import call, exact_call, faulted_paths


def rule(path, merge, **more):
    return {"path": path, "merge": merge, **more}


def merge(base, left, right, *rules, **options):
    return call("merge_json", base=base, left=left, right=right, rules=rules, **options)


def paths(result):
    return [conflict["path"] for conflict in result["conflicts"]]


def counts(n):
    return {"n": n, "a": {"n": n, "b": {"n": n}}, "**": {"m": n}}


@pytest.mark.parametrize(
    ("path", "unmatched"),
    [
        ("/**", []),
        ("/**/**/*", []),
        ("/**/n", ["/**/m"]),
        ("/a/**", ["/n", "/**/m"]),
        ("/a/**/n", ["/n", "/**/m"]),
        ("/n/**", ["/a/n", "/a/b/n", "/**/m"]),
        ("/*/*", ["/n", "/a/b/n"]),
        ("/**/b/*", ["/n", "/a/n", "/**/m"]),
    ],
)
def test_a_star_is_one_token_and_two_are_any_number(path, unmatched):
    assert paths(merge(*map(counts, range(3)), rule(path, "counter"))) == unmatched


def test_two_stars_include_the_root():
    assert merge(5, 6, 6, rule("/**", "counter"))["merged"] == 7


def test_a_place_takes_the_first_rule_that_suits_it():
    rules = [rule("/**", kind) for kind in ("text", "counter", "append", "set")]
    versions = [0, "a\nb", []], [1, "A\nb", [1]], [1, "a\nB", [1]]
    result = merge(*(dict(zip("ntl", version, strict=True)) for version in versions), *rules)
    assert result["merged"] == {"n": 2, "t": "A\nB", "l": [1, 1]}


@pytest.mark.parametrize(("kind", "value"), [("counter", 1), ("append", []), ("set", [1, 1])])
def test_a_rule_is_idle_where_one_side_changed(kind, value):
    assert merge(["old"], value, ["old"], rule("", kind))["merged"] == value


@pytest.mark.parametrize(
    ("rules", "path"),
    [
        ([rule("n", "counter")], "/rules/0/path"),
        ([rule("", "sum")], "/rules/0/merge"),
        ([rule("", "counter", key="id")], "/rules/0/key"),
        ([rule("", "keyed")], "/rules/0/key"),
        ([rule("", "keyed", keys=[])], "/rules/0/keys"),
        ([rule("", "keyed", keys=["id"])], "/rules/0/keys/0"),
        ([rule("", "keyed", key="id", keys=["/id"])], "/rules/0/keys"),
        ([rule("", "max", files="*")], "/rules/0/files"),
        ([rule("", "max")] * 101, "/rules"),
    ],
)
def test_a_bad_rule_is_pointed_at(rules, path):
    assert faulted_paths("merge_json", base=0, left=1, right=2, rules=rules) == [path]


def test_keys_name_an_element_by_their_values():
    def ports(to):
        return [
            {"port": 53, "meta": {"via": via}, "to": to * (via == "UDP")} for via in ("TCP", "UDP")
        ]

    (conflict,) = merge(*map(ports, range(3)), rule("", "keyed", keys=["/port", "/meta/via"]))[
        "conflicts"
    ]
    assert (conflict["path"], conflict["left"]["pointer"]) == ('/keys=[53,"UDP"]/to', "/1/to")


@pytest.mark.parametrize(
    ("numbers", "total"),
    [
        ("[0.1, 0.2, 0.3]", "0.4"),
        ("[5, 4, 6]", "5"),
        ("[9007199254740992, 9007199254740993, 9007199254740993]", "9007199254740994"),
        ("[0, 1e98, 1]", f"1{'0' * 97}1"),
    ],
)
def test_a_counter_is_exact(numbers, total):
    documents = dict(zip(("base", "left", "right"), load(numbers), strict=True))
    assert exact_call("merge_json", **documents, rules=[rule("", "counter")])["merged"] == load(
        total
    )


def test_a_log_keeps_lefts_order_and_then_what_right_added():
    result = merge([1, 2, 2], [2, "l", 2, 1], ["r", 2, 1, 2, 2], rule("", "append"))
    assert result["merged"] == [2, "l", 2, 1, "r", 2]


def test_an_absent_base_is_zero_or_an_empty_log():
    side = {"n": 2, "log": ["x"]}
    result = merge({}, side, side, rule("/n", "counter"), rule("/log", "append"))
    assert result["merged"] == {"n": 4, "log": ["x", "x"]}


@pytest.mark.parametrize(
    ("versions", "rules"),
    [
        ((None, 1, 1), [rule("/s", "counter")]),
        ((True, 2, 3), [rule("/s", "counter")]),
        ((0, 1e100, 1), [rule("/s", "counter")]),
        (([1, 1], [1, 2], [1, 1, 3]), [rule("/s", "append")]),
        (([1], [], []), [rule("/s", "append")]),
        (([{"n": 0}], [{"n": 1}], [{"n": 1}]), [rule("/s/*/n", "counter")]),
        (([[0]], [[0, 1]], [[0, 1]]), [rule("/s/*", "append")]),
        (([], [{"a": 1}], [{}]), [rule("/s", "keyed", keys=["/a"])]),
    ],
    ids=[
        "a counter from null",
        "a counter from true",
        "a sum of 101 digits",
        "a log that lost an entry",
        "a log that both emptied",
        "a counter in an atomic array",
        "a log in an atomic array",
        "a missing key",
    ],
)
def test_only_a_resolution_settles_a_rule_that_cannot_apply(versions, rules):
    documents = [{"s": version} for version in versions]
    (conflict,) = merge(*documents, *rules, rule("/**", "left"), prefer="left")["conflicts"]
    assert (conflict["path"], rules[0]["merge"] in conflict["hint"]) == ("/s", True)
    resolutions = [{"path": "/s", "take": "left"}]
    assert merge(*documents, *rules, resolutions=resolutions)["merged"] == documents[1]


def test_a_counter_counts_twice_deep_inside_equal_values():
    base, side = ({"a": {"tasks": [{"id": 1, "n": n}]}} for n in (5, 6))
    for matching in (rule("/a/tasks", "keyed", key="id"), rule("/**", "sequence")):
        merged = merge(base, side, side, matching, rule("/**/n", "counter"))["merged"]
        assert merged == {"a": {"tasks": [{"id": 1, "n": 7}]}}


def test_a_counter_in_an_object_that_both_added_needs_members():
    versions = {}, {"s": {"n": 1}}, {"s": {"n": 1}}, rule("/s/n", "counter")
    assert paths(merge(*versions)) == ["/s"]
    assert merge(*versions, rule("/s", "members"))["merged"] == {"s": {"n": 2}}


@pytest.mark.parametrize("matching", [rule("", "keyed", key="id"), rule("", "sequence")])
def test_new_elements_never_merge_by_members(matching):
    versions = [], [{"id": 1, "a": 1}], [{"id": 1, "b": 1}]
    assert not merge(*versions, matching, rule("/**", "members"))["clean"]


@pytest.mark.parametrize(
    ("base", "left", "right", "expected"),
    [("az", "apz", "amz", "ampz"), ("aZ", "aPZ", "amZ", "amPZ"), ("za", "zpa", "zma", "zpma")],
    ids=["by code point", "ignoring case", "unsorted"],
)
def test_members_keeps_sorted_keys_sorted(base, left, right, expected):
    merged = merge(*map(dict.fromkeys, (base, left, right)), rule("", "members"))["merged"]
    assert "".join(merged) == expected


def test_no_rule_acts_inside_an_atomic_value():
    rules = rule("", "atomic"), rule("/n", "counter"), rule("/n", "max")
    assert merge({"n": 0}, {"n": 1}, {"n": 1}, *rules)["merged"] == {"n": 1}
    assert paths(merge({"n": 0}, {"n": 1}, {"n": 2}, *rules)) == [""]


@pytest.mark.parametrize(
    ("kind", "left", "right", "expected"),
    [
        ("max", 9, 10, 10),
        ("min", 9, 10, 9),
        ("max", "B", "a", "a"),
        ("max", "\uffff", "\U0001f600", "\U0001f600"),
        ("left", [1], 2, [1]),
        ("right", [1], 2, 2),
        ("max", "1.9", "1.10", None),
        ("max", 1, "2", None),
        ("max", True, 2, None),
    ],
)
def test_a_rule_that_settles(kind, left, right, expected):
    result = merge(None, left, right, rule("", kind))
    assert (result["merged"], result.get("resolved")) == (expected, [""] if expected else None)


def test_a_rule_that_settles_never_stops_a_merge():
    result = merge({"n": 0}, {"n": 1}, {"n": 2, "r": 0}, rule("/**", "left"), rule("/n", "counter"))
    assert (result["merged"], "resolved" in result) == ({"n": 3, "r": 0}, False)


def test_resolutions_come_before_rules_that_settle_and_prefer_after():
    options = {"resolutions": [{"path": "/a", "take": "base"}], "prefer": "left"}
    versions = (dict.fromkeys("abc", n) for n in range(3))
    result = merge(*versions, rule("/a", "max"), rule("/b", "max"), **options)
    assert dump(result["merged"]) == '{"a":0,"b":2,"c":1}'


def test_past_its_allowance_of_work_a_rule_gives_a_conflict_and_no_guess():
    """Thousands of equal elements, edited all over, can be matched in very many ways."""
    base = [number * number % 11 % 3 for number in range(30_000)]
    left, right = ([n for at, n in enumerate(base) if at % step] for step in (7, 9))
    result = merge(base, left, right, rule("", "sequence"), prefer="left", include_preview=False)
    (conflict,) = result["conflicts"]
    assert (conflict["path"], "work" in conflict["hint"]) == ("", True)


@pytest.mark.parametrize("others", [[], [{"path": "", "merge": "sequence"}]])
@pytest.mark.parametrize(
    ("base", "changed"),
    [
        ([{"k": "a", "n": 1}, {"k": "b", "n": 0}], [{"k": "b", "n": 1}]),
        ([{"n": 1}], [{"n": 0}]),
    ],
    ids=["in an array that shifted", "to zero"],
)
def test_an_equal_count_in_an_element_that_was_not_followed_is_a_conflict(base, changed, others):
    rules = [{"path": "/*/n", "merge": "counter"}, *others]
    assert not call("merge_json", base=base, left=changed, right=changed, rules=rules)["clean"]


@pytest.mark.parametrize(
    ("base", "left", "right", "expected"),
    [("az", "amz", "abz", "abmz"), ("aZ", "amZ", "aBZ", "aBmZ"), ("za", "zam", "zab", "zamb")],
)
def test_sorted_keeps_keys_sorted_only_if_every_input_is(base, left, right, expected):
    result = merge(*(dict.fromkeys(keys) for keys in (base, left, right)), rule("", "sorted"))
    assert "".join(result["merged"]) == expected


def test_sorted_unites_nothing_and_hides_no_later_rule():
    added, everywhere = ({}, {"o": {"b": 1}}, {"o": {"a": 1}}), rule("/**", "sorted")
    (conflict,) = merge(*added, everywhere)["conflicts"]
    united = merge(*added, everywhere, conflict["suggested_rule"])
    assert dump(united["merged"]) == '{"o":{"a":1,"b":1}}'
    assert paths(merge({}, {"b": 1}, {"a": 1}, everywhere, rule("", "atomic"))) == [""]
