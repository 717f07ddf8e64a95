"""Histories that are shaped to cost the most. Each is a tool's name, and a function of a size."""

from functools import cache
from random import Random

from tests.benchmarks.costly_requests import arguments, array, compact, members, names, nest

MOST_VERSIONS = 1_000


@cache
def gossip(actors, count=MOST_VERSIONS):
    """Each version is one actor's merge with another's latest."""
    random, everyone = Random(1), names(actors)
    latest, clocks = {actor: {} for actor in everyone}, [{}]
    while len(clocks) < count:
        actor, other = random.sample(everyone, 2)
        mine, theirs = latest[actor], latest[other]
        clock = {name: max(mine.get(name, 0), theirs.get(name, 0)) for name in mine | theirs}
        latest[actor] = clock | {actor: mine.get(actor, 0) + 1}
        clocks.append(latest[actor])
    return clocks


def ladder(actors, count=MOST_VERSIONS):
    """Every version merges all those of the round before, so each ancestor stands on another."""
    everyone = names(actors)
    return [{}] + [
        {name: level + (name == actor) for name in everyone}
        for level in range((count - 1) // actors)
        for actor in everyone
    ]


def subsets(actors, heads):
    """Each head has seen a random half of the first edits, so no two ancestors are alike."""
    random, everyone = Random(1), names(actors)
    seen = [dict.fromkeys(random.sample(everyone, actors // 2), 1) for _ in range(heads)]
    firsts = [{actor: 1} for actor in everyone]
    return [{}, *firsts, *(clock | {f"_{n}": 1} for n, clock in enumerate(seen))]


def all_but_one(actors):
    """Each head lacks one edit, so each is a step of its own."""
    everyone = names(actors)
    heads = [{name: 1 for name in everyone if name != left_out} for left_out in everyone]
    return [{}, *({actor: 1} for actor in everyone), *heads]


def fan(count=MOST_VERSIONS):
    return [{}, *({actor: 1} for actor in names(count - 1))]


def history(clocks, document, **options):
    """`document` is a function of a size and a version's number."""

    def request(size):
        versions = (
            arguments(id=f'"{n}"', clock=compact(clock), document=document(size, n))
            for n, clock in enumerate(clocks())
        )
        more = {name: compact(value) for name, value in options.items()}
        return arguments(versions=array(versions), **more)

    return "reconcile_versions", request


def clocks_alone(clock):
    def request(size):
        versions = [{"id": str(n), "clock": clock(size, n)} for n in range(MOST_VERSIONS)]
        return compact({"versions": versions})

    return "reconcile_versions", request


def one_edit(size, n):
    return compact(dict.fromkeys(names(size), 0) | {"last": n})


def all_edited(size, n):
    return members(names(size), n)


def respelled(size, n):
    return array([f"1.{'0' * (n % 3 + 1)}"] * size)


def records(size, n):
    return array(f'{{"id":{number},"v":{n}}}' for number in range(size))


def own_members(size, n):
    return members((f"{n}{name}" for name in names(size if n else 0)), 0)


def own_strings(size, n):
    return compact([*(f"{n}{name}" for name in names(size)), "z"] if n else [])


def commented(document):
    return lambda size, n: compact(f"// version {n}\n{document(size, n)}")


def rule(merge, path="/**", **more):
    return [{"path": path, "merge": merge, **more}]


CASES = {
    "history: 1,000 versions of 30 actors": history(lambda: gossip(30), one_edit),
    "history: 1,000 versions of 30 actors, all counters": history(
        lambda: gossip(30), all_edited, rules=rule("counter")
    ),
    "history: 1,000 versions of 200 actors": history(lambda: gossip(200), one_edit),
    "history: ladder, all in conflict": history(lambda: ladder(2), all_edited),
    "history: ladder, all settled by max": history(
        lambda: ladder(2), all_edited, rules=rule("max")
    ),
    "history: wide ladder of keyed records": history(
        lambda: ladder(30), records, rules=rule("keyed", key="id")
    ),
    "history: random halves": history(lambda: subsets(200, 799), one_edit),
    "history: twenty steps": history(lambda: all_but_one(20), all_edited),
    "history: twenty steps, counters": history(
        lambda: all_but_one(20), all_edited, rules=rule("counter")
    ),
    "history: twenty steps, respelled numbers": history(lambda: all_but_one(20), respelled),
    "history: twenty steps, sequences": history(
        lambda: all_but_one(20), records, rules=rule("sequence")
    ),
    "history: twenty steps, long strings": history(
        lambda: all_but_one(20), lambda size, n: members(names(9), f'"{"x" * size}{n}"')
    ),
    "history: three tangled heads, all in conflict": history(lambda: all_but_one(3), all_edited),
    "history: three tangled heads, deep conflicts": history(
        lambda: all_but_one(3), lambda size, n: nest(all_edited(size, n), 190)
    ),
    "history: 999 heads, all in conflict": history(fan, all_edited),
    "history: 999 heads add members": history(fan, own_members),
    "history: 999 heads add members before a shared one": history(
        fan, lambda size, n: own_members(size, n)[:-1] + ',"z":0}' if n else "{}"
    ),
    "history: 999 heads, all but one delete all": history(
        fan, lambda size, n: "{}" if n > 1 else all_edited(size, n)
    ),
    "history: 999 heads add to a set": history(fan, own_strings, rules=rule("set")),
    "history: 999 heads add to a sequence": history(fan, own_strings, rules=rule("sequence")),
    "history: 999 heads edit a sequence": history(fan, records, rules=rule("sequence")),
    "history: 999 heads edit a text": history(
        fan, lambda size, n: compact(f"{n}\n" * size), rules=rule("text")
    ),
    "history: 999 heads move an element among repeats": history(
        fan,
        lambda size, n: compact([0, 2, 0, 1, 0] if n else [*names(size), 0, 1, 0, 2, 0]),
        rules=rule("sequence"),
    ),
    "history: texts of 999 heads that add members": history(
        fan, commented(own_members), syntax="jsonc"
    ),
    "history: texts of 999 heads with one edit": history(fan, commented(one_edit), syntax="jsonc"),
    "history: texts of a ladder": history(lambda: ladder(2), commented(one_edit), syntax="jsonc"),
    "history: texts of twenty steps": history(
        lambda: all_but_one(20), commented(own_members), syntax="jsonc"
    ),
    "history: clocks alone, no actor twice": clocks_alone(
        lambda size, n: {f"{n}{name}_": 1 for name in names(size if n else 0)}
    ),
    "history: clocks alone, every actor in all": clocks_alone(
        lambda size, n: dict(zip(names(size), Random(n).choices(range(1, 10), k=size), strict=True))
    ),
}
