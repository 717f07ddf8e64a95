"""Requests that are shaped to cost the most. Each is a tool's name, and a function of a size."""

import json
from itertools import count, islice, product
from random import Random
from string import ascii_letters, digits


def names(size):
    """The shortest distinct strings."""
    words = (map("".join, product(ascii_letters + digits, repeat=n)) for n in count(1))
    return list(islice((word for group in words for word in group), size))


def array(items):
    return f"[{','.join(items)}]"


def members(keys, value):
    return "{" + ",".join(f'"{key}":{value}' for key in keys) + "}"


def nest(inner, levels=198, opening='{"":', closing="}"):
    return opening * levels + inner + closing * levels


def arguments(**texts):
    return "{" + ",".join(f'"{name}":{text}' for name, text in texts.items()) + "}"


def compact(value):
    return json.dumps(value, separators=(",", ":"))


def merge(build, spellings="012", as_text=False, **options):
    """A request from a function of a size and one side's scalar."""

    def request(size):
        texts = [build(size, scalar) for scalar in spellings]
        base, left, right = map(compact, texts) if as_text else texts
        more = {name: compact(value) for name, value in {**options, "json_text": as_text}.items()}
        return arguments(base=base, left=left, right=right, **more)

    return "merge_json", request


def reconcile(base, head, clock=lambda size, n: {str(n): 1}, **options):
    def request(size):
        versions = [arguments(id='"base"', clock="{}", document=base(size))] + [
            arguments(id=f'"{n}"', clock=compact(clock(size, n)), document=head(size, n))
            for n in range(19)
        ]
        more = {name: compact(value) for name, value in options.items()}
        return arguments(versions=array(versions), **more)

    return "reconcile_versions", request


def diff(source, target, **more):
    return "diff_json", lambda size: arguments(source=source(size), target=target(size), **more)


def patch(document, *operations):
    steps = array(islice((step for _ in count() for step in operations), 1000))
    return "apply_json_patch", lambda size: arguments(document=document(size), patch=steps)


def pointers(document, *given):
    listed = compact(given)
    return "resolve_json_pointers", lambda size: arguments(document=document(size), pointers=listed)


def shuffled(items, seed):
    items = list(items)
    Random(seed).shuffle(items)
    return items


def bits(size, seed):
    return array(Random(seed).choices("01", k=size))


def zeros(size):
    return array("0" * size)


def chains(size, scalar):
    return members(names(size), nest(scalar))


def branching(size, scalar):
    if size < 2:
        return nest(scalar, 187)
    return arguments(a=branching(size // 2, scalar), b=branching(size - size // 2, scalar))


def array_chains(size, scalar):
    return array([nest(scalar, 198, "[", "]")] * size)


def wide_at_every_level(size, scalar):
    return nest(scalar, opening=members(names(size), 0)[:-1] + ',"":')


def keyed(size, scalar):
    order = shuffled(range(size), 0) if scalar == "1" else range(size)
    return array(f'{{"":{n},"v":{scalar}}}' for n in order)


def large_set(size, scalar):
    return array(map(str, shuffled(range(int(scalar), size + int(scalar)), scalar)))


def crowd(size, value):
    """Many members, in groups so that nearly every key is one letter."""
    return members(names(size), members(names(62), value) if value else "{}")


def small_arrays(size, scalar):
    return crowd(size, f"[{scalar}]")


def in_groups(opening, scalar):
    """Chains in groups that each need too many operations, so that no group ends the search."""
    chain = nest(scalar, 190, opening, "]")
    per_group = 1001 if opening == "[" else 6

    def document(size):
        return array(array([chain] * min(per_group, size - n)) for n in range(0, size, per_group))

    return document


RESPELLED = ("1", "1.0", "1e0")
SET = [{"path": "", "merge": "set"}]
SETS = [{"path": "/*/*", "merge": "set"}]
KEYED = [{"path": "", "merge": "keyed", "key": ""}]
IDLE_RULES = [{"path": "/*" * 197 + f"/{n}", "merge": "set"} for n in range(100)]
FORKING_RULES = [
    *({"path": "/*" * n + "/a" + "/*" * (198 - n), "merge": "set"} for n in range(10)),
    *IDLE_RULES[:90],
]
SURROGATE = '"\\ud800"'

MERGES = {
    "deep chains, all in conflict": (chains, "012", {"prefer": "left"}),
    "deep chains, respelled": (chains, RESPELLED, {}),
    "deep chains under 100 wildcard rules": (chains, RESPELLED, {"rules": IDLE_RULES}),
    "deep chains under rules that tell them apart": (branching, "012", {"rules": FORKING_RULES}),
    "deep arrays, respelled": (array_chains, RESPELLED, {}),
    "arrays and objects in turn, respelled": (
        lambda n, s: array([nest(s, 99, '[{"":', "}]")] * n),
        RESPELLED,
        {},
    ),
    "small objects in an array, respelled": (
        lambda n, s: array([f'{{"":{s}}}'] * n),
        RESPELLED,
        {},
    ),
    "deep and wide": (wide_at_every_level, "012", {}),
    "bulk at the bottom": (lambda n, s: nest(f'{{"":{zeros(n)},"s":{s}}}'), "012", {}),
    "every number respelled": (lambda n, s: array([s] * n), RESPELLED, {}),
    "one of many numbers respelled": (lambda n, s: array([*"0" * n, s]), RESPELLED, {}),
    "every member in conflict": (crowd, "012", {}),
    "every member settled": (crowd, "012", {"prefer": "left"}),
    "many arrays in conflict": (small_arrays, "012", {}),
    "many small sets": (small_arrays, "012", {"rules": SETS}),
    "many new sets": (
        lambda n, s: crowd(n, "") if s == "0" else small_arrays(n, s),
        "012",
        {"rules": SETS},
    ),
    "many small objects": (
        lambda n, s: crowd(n, "{}" if s == "0" else f'{{"{s}":0}}'),
        "012",
        {},
    ),
    "many possible keys": (lambda n, s: array([members(names(n), s), "0"]), "012", {}),
    "a large set": (large_set, "012", {"rules": SET}),
    "keyed, shuffled and in conflict": (keyed, "012", {"rules": KEYED, "prefer": "left"}),
    "a huge exponent": (lambda n, s: f"1e{'9' * n}{s}", "012", {}),
}

CASES = {
    **{
        f"merge{' text' * as_text}: {name}": merge(build, spellings, as_text, **options)
        for name, (build, spellings, options) in MERGES.items()
        for as_text in (False, True)
    },
    "merge: unknown members": (
        "merge_json",
        lambda n: arguments(
            base=0, left=0, right=0, resolutions=array([members(names(n), 0)] * 9999)
        ),
    ),
    "reconcile: all heads add members": reconcile(
        lambda size: "{}", lambda size, n: members((f"{k}{n}" for k in names(size)), 0)
    ),
    "reconcile: all heads but one delete all": reconcile(
        lambda size: members(names(size), 0),
        lambda size, n: "{}" if n else members(names(size), "0.0"),
    ),
    "reconcile: all heads reorder a set": reconcile(
        lambda size: large_set(size, "0"), lambda size, n: large_set(size, str(n)), rules=SET
    ),
    "reconcile: large clocks": reconcile(
        lambda size: "0",
        lambda size, n: "0",
        lambda size, n: dict.fromkeys([*names(size), f"_{n}"], 1),
    ),
    "clocks: many actors": (
        "compare_vector_clocks",
        lambda n: arguments(left=members(names(n), 1), right=members(names(n), 2)),
    ),
    "pointers: the root many times": pointers(zeros, *[""] * 10_000),
    "pointers: nested arrays": pointers(lambda n: array_chains(n, ""), "", ""),
    "pointers: a lone surrogate": pointers(
        lambda n: array([array_chains(n, ""), SURROGATE]), "", "", ""
    ),
    "pointers: a duplicate key": pointers(lambda n: f'{{"":0,"":{array(["{}"] * n)}}}', ""),
    "pointers: many misses": pointers(lambda n: members(names(n), 0), *["/?"] * 10_000),
    "diff: shuffled": diff(lambda n: large_set(n, "0"), lambda n: large_set(n, "1")),
    "diff: repetitive": diff(lambda n: bits(n, 0), lambda n: bits(n, 1)),
    "diff: deep arrays, respelled": diff(
        lambda n: array_chains(n, "1"), lambda n: array_chains(n, "1.0")
    ),
    "diff: distinct deep arrays": diff(
        lambda n: array(nest(str(i), 198, "[", "]") for i in range(n)), lambda n: "[0,0]"
    ),
    "diff: deep arrays, all different": diff(*map(in_groups, ("[", "["), "01")),
    "diff: deep pairs, all different": diff(*map(in_groups, ("[0,", "[0,"), "01")),
    "diff: different at every level": diff(*map(in_groups, ("[0,", "[1,"), "01")),
    "diff: bulk at the bottom": diff(
        lambda n: nest(array([*"1" * n, "7"]), 190, "[0,", "]"),
        lambda n: nest(array([*["1.0"] * n, '"7"']), 190, "[0,", "]"),
    ),
    "diff: deep chains, respelled": diff(lambda n: chains(n, "1"), lambda n: chains(n, "1.0")),
    "diff: deep arrays under a wildcard to ignore": diff(
        lambda n: array_chains(n, "1"), lambda n: array_chains(n, "2"), ignore='["/**/x"]'
    ),
    "patch: strings that are nearly JSON": (
        "apply_json_patch",
        lambda n: arguments(
            document="[{}]", patch=compact([{"op": "replace", "path": "", "value": ["[x"] * n}])
        ),
    ),
    "patch: a failed test of deep arrays": (
        "apply_json_patch",
        lambda n: arguments(
            document=array_chains(n, "1"),
            patch=f'[{{"op":"test","path":"","value":{array_chains(n, "2")}}}]',
        ),
    ),
    "patch: removals from the front": patch(zeros, '{"op":"remove","path":"/0"}'),
    "patch: copies into itself": patch(
        lambda n: zeros(min(n, 1)) + " " * n, '{"op":"copy","from":"","path":"/-"}'
    ),
    "patch: copies of deep arrays": patch(
        lambda n: array([array([array_chains(n, "")[1:-1], SURROGATE])]),
        '{"op":"copy","from":"/0","path":"/-"}',
        '{"op":"copy","from":"/0","path":"/-"}',
        *['{"op":"move","from":"/0","path":"/-"}'] * 998,
    ),
    "patch: copies of numbers and a lone surrogate": patch(
        lambda n: array([array([zeros(n), SURROGATE, '"\\ud83d\\ude00"'])]),
        *['{"op":"copy","from":"/0","path":"/-"}'] * 2,
        *['{"op":"move","from":"/0","path":"/-"}'] * 998,
    ),
    "patch: tests of a huge number": patch(
        lambda n: f"1e{'0' * (n + 1)}", '{"op":"test","path":"","value":1}'
    ),
}


def batch(tool, request):
    def messages(size):
        params = arguments(name=f'"{tool}"', arguments=request(size))
        return array([arguments(jsonrpc='"2.0"', id=1, method='"tools/call"', params=params)] * 20)

    return "batch", messages


CASES |= {
    f"MCP batch of 20, {name}": batch(*CASES[name])
    for name in (
        "diff: shuffled",
        "diff: different at every level",
        "patch: copies into itself",
        "merge: every member in conflict",
    )
}
