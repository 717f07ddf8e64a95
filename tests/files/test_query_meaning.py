"""Random queries, each made together with its meaning in RFC 9535, so no parser is shared."""

import json
from random import Random

from agent_tools.files.query.worker import select

NOTHING = object()
SCALARS = [0, 1, 1.0, 2.5, True, False, None, "", "a", "ab", "[1]"]


def document(random, levels):
    size, kind = random.randint(0, 3), random.choice([list, dict, None]) if levels else None
    members = {name: document(random, levels - 1) for name in "ab0"[: size if kind else 0]}
    return {list: [*members.values()], dict: members, None: random.choice(SCALARS)}[kind]


def keys(value):
    return [*range(len(value))] if type(value) is list else [*value] if type(value) is dict else []


def indices(value):
    return keys(value) if type(value) is list else []


def descendants(place, value):
    yield place, value
    for key in keys(value):
        yield from descendants((*place, key), value[key])


def same(a, b):
    if type(a) is type(b) and type(a) in (list, dict):
        return {*keys(a)} == {*keys(b)} and all(same(a[key], b[key]) for key in keys(a))
    return a == b and (type(a) is bool) == (type(b) is bool)


def less(a, b):
    return {type(a), type(b)} in ({int}, {float}, {int, float}, {str}) and a < b


def length(values):
    return len(values[0]) if values and type(values[0]) in (str, list, dict) else NOTHING


def only(values):
    return values[0] if len(values) == 1 else NOTHING


SINGULAR = {
    "'a'": lambda value, _: [key for key in keys(value) if key == "a"],
    "'0'": lambda value, _: [key for key in keys(value) if key == "0"],
    "0": lambda value, _: indices(value)[:1],
    "-1": lambda value, _: indices(value)[-1:],
}
SELECTORS = SINGULAR | {
    "*": lambda value, _: keys(value),
    "1:": lambda value, _: indices(value)[1:],
    "::-1": lambda value, _: indices(value)[::-1],
}
COMPARISONS = {
    "==": same,
    "!=": lambda a, b: not same(a, b),
    "<": less,
    ">=": lambda a, b: less(b, a) or same(a, b),
}


def selector(random, levels):
    if not levels or random.random() < 0.4:
        return random.choice([*SELECTORS.items()])
    text, holds = condition(random, levels - 1)
    return f"?{text}", lambda value, root: [k for k in keys(value) if holds(value[k], root)]


def query(random, levels, start, singular=False):
    """Its text, and a function from the current value and the root to its places and values."""
    segments = [
        ("", *random.choice([*SINGULAR.items()]))
        if singular
        else (random.choice(["", "", ".."]), *selector(random, levels))
        for _ in range(random.randint(0, 2))
    ]

    def nodes(current, root):
        found = [((), current if start == "@" else root)]
        for dots, _, choose in segments:
            found = [inner for node in found for inner in descendants(*node)] if dots else found
            found = [((*at, key), value[key]) for at, value in found for key in choose(value, root)]
        return found

    return start + "".join(f"{dots}[{text}]" for dots, text, _ in segments), nodes


def operand(random, levels):
    if random.random() < 0.3:
        scalar = random.choice(SCALARS)
        return json.dumps(scalar), lambda *_: scalar
    form, function, singular = random.choice(
        [("{}", only, True), ("length({})", length, True)] * 2
        + [("count({})", len, False), ("value({})", only, False)]
    )
    text, nodes = query(random, levels, random.choice("@@$"), singular)
    return form.format(text), lambda *at: function([value for _, value in nodes(*at)])


def condition(random, levels):
    kind = random.choice(["exists", "neither", "compares", "compares", "compares"])
    if kind == "exists":
        text, nodes = query(random, levels, random.choice("@@$"))
        return text, lambda *at: bool(nodes(*at))
    part = condition if kind == "neither" else operand
    (first, a), (second, b) = part(random, levels), part(random, levels)
    if kind == "neither":
        return f"!({first} || {second})", lambda *at: not (a(*at) or b(*at))
    sign, compare = random.choice([*COMPARISONS.items()])
    return f"{first} {sign} {second}", lambda *at: compare(a(*at), b(*at))


def test_a_query_finds_what_the_standard_says():
    filters_that_match = 0
    for seed in range(3_000):
        random = Random(seed)
        root = [document(random, 2) for _ in range(3)]
        text, nodes = query(random, 2, "$")
        places = [place for place, _ in nodes(root, root)]
        assert [match.parts for match in select(text, root)] == places, (text, root)
        filters_that_match += "?" in text and bool(places)
    assert filters_that_match > 400
