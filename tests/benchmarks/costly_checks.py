"""Requests that are shaped to cost the checks the most: many facts to test, or many that break.

Each builder takes a size and a side, which is "0" for base, "1" for left and "2" for right.
"""

from tests.benchmarks.costly_histories import fan, history
from tests.benchmarks.costly_moves import GENERIC, deep
from tests.benchmarks.costly_requests import batch, compact, merge, names

LEFT, RIGHT = "1", "2"


def dangling_edges(size, side):
    """Left deletes all nodes but one, and right adds an edge to each."""
    nodes = ["_", *([] if side == LEFT else names(size))]
    ends = ["_", *(names(size) if side == RIGHT else [])]
    return compact({"n": [{"id": name} for name in nodes], "e": [{"t": name} for name in ends]})


def dangling_pointers(size, side):
    """The same, with pointers that pass through 150 levels."""
    targets = dict.fromkeys(["_", *([] if side == LEFT else names(size))], 0)
    for _ in range(150):
        targets = {"a": targets}
    ends = ["_", *(names(size) if side == RIGHT else [])]
    return compact({"d": targets, "r": {name: f"#/d{'/a' * 150}/{name}" for name in ends}})


def anything_may_refer_to_anything(size, side):
    """Many lists hold the same strings, and many members name one that left then removes."""
    lists = {name: ["x", "y", *([] if side == LEFT else ["z"])] for name in names(size)}
    users = {name: {name: "z" if side == RIGHT else "x"} for name in names(size)}
    return compact({"l": lists, "u": users})


def cycles(length):
    """Each side links every other task to the next, so that together they close rings."""

    def build(size, side):
        ring = length or size + size % 2

        def needs(n):
            return [n - n % ring + (n + 1) % ring] if side != "0" and n % 2 != int(side) % 2 else []

        return compact([{"id": n, "d": needs(n)} for n in range(max(size // ring, 1) * ring)])

    return build


def long_chain_with_new_links(size, side):
    """There is no cycle, but a search from each new link runs down the whole chain."""

    def needs(n):
        is_linked = side != "0" and n > 1 and n % 2 == int(side) % 2
        return [*([n - 1] if n else []), *([n - 2] if is_linked else [])]

    return compact([{"id": n, "d": needs(n)} for n in range(size)])


def _items(side):
    return [{"id": 0}, *([{"id": int(side)}] if side != "0" else [])]


def stale_counts(size, side):
    return compact({name: {"n": len(_items(side)), "a": _items(side)} for name in names(size)})


def counts_beside_collections(size, side):
    """Each of many numbers is the length of each of many arrays."""
    arrays = {f"_{name}": _items(side) for name in names(size)}
    return compact(dict.fromkeys(names(size), len(_items(side))) | arrays)


def stale_at_every_level(size, side):
    inner = {name: {"id": name, "v": int(side == LEFT)} for name in names(size)}
    for _ in range(190):
        inner = {"n": len(_items(side)), "a": _items(side), "": inner}
    return compact(inner)


def shared_ports(size, side):
    """Left gives each service a new port, and right adds a service on each of those ports."""
    services = {name: {"p": n + size * (side == LEFT)} for n, name in enumerate(names(size))}
    added = {f"_{name}": {"p": n + size} for n, name in enumerate(names(size)) if side == RIGHT}
    return compact(services | added)


def wide_records(size, side):
    """Every member tells the three records apart, until each side writes 9 into one of them."""
    values = [9 if str(n) == side != "0" else n for n in range(3)]
    return compact([{"id": n} | dict.fromkeys(names(size), v) for n, v in enumerate(values)])


def sibling_lists(size, side):
    """The sides add the same strings, each to another of many lists."""

    def strings(n):
        return [
            f"_{n}",
            *([str((n + int(side)) // 2)] if side != "0" and n % 2 == int(side) % 2 else []),
        ]

    return compact({name: strings(n + 1) for n, name in enumerate(names(size))})


def parallel_arrays(size, side):
    """Left overwrites a value in each of many arrays, and right drops a place and adds one."""
    rows = {"0": [1, 15, 23], LEFT: [1, 15, 2], RIGHT: [1, 23, 23]}
    keys = ["a", "c", "d"] if side == RIGHT else ["a", "b", "c"]
    return compact({"_": keys} | dict.fromkeys(names(size), rows[side]))


def short_rows(size, side):
    """Left adds a column, and right doubles the rows."""
    more = [0] if side == LEFT else []
    rows = [[name, *more] for name in names(size * (2 if side == RIGHT else 1))]
    return compact({"h": ["a", "b"][: 1 + len(more)], "r": rows})


def records_without_the_new_members(size, side):
    """Left adds many members to every record, and right adds many records."""
    added = dict.fromkeys((f"_{name}" for name in names(size)), 0) if side == LEFT else {}
    return compact([{"id": n} | added for n in range(3 + size * (side == RIGHT))])


def against_the_order(size, side):
    """Left swaps each two steps, and right inserts a step between each two."""
    pairs = {"0": "ab", LEFT: "ba", RIGHT: "acb"}
    return compact([f"{letter}{n}" for n in range(size) for letter in pairs[side]])


def against_the_reversed_order(size, side):
    steps = [{"id": n} for n in range(0, 2 * size, 1 if side == RIGHT else 2)]
    return compact(steps[::-1] if side == LEFT else steps)


def no_longer_rising(size, side):
    """Left raises each even number nearly to the next, and right lowers each odd one."""
    pairs = {"0": (0, 5), LEFT: (4, 5), RIGHT: (0, 1)}
    return compact([10 * n + offset for n in range(size) for offset in pairs[side]])


def own_service_on_one_port(size, n):
    services = {name: {"p": port} for port, name in enumerate(names(size + 3))}
    return compact(services | ({f"_{n}": {"p": -1}} if n else {}))


MERGES = {
    "many dangling references": dangling_edges,
    "many dangling references, deep": deep(dangling_edges),
    "many long, dangling pointers": dangling_pointers,
    "anything may refer to anything": anything_may_refer_to_anything,
    "many short cycles": cycles(2),
    "one long cycle": cycles(None),
    "a long chain with many new links": long_chain_with_new_links,
    "many stale counts": stale_counts,
    "many counts beside many collections": counts_beside_collections,
    "a stale count at every level": stale_at_every_level,
    "many shared ports": shared_ports,
    "many shared ports, deep": deep(shared_ports),
    "wide records that repeat every member": wide_records,
    "many sibling lists that repeat strings": sibling_lists,
    "many parallel arrays": parallel_arrays,
    "many short rows": short_rows,
    "many records without many new members": records_without_the_new_members,
    "many insertions into swapped pairs": against_the_order,
    "many insertions into a reversed order": against_the_reversed_order,
    "numbers that no longer rise": no_longer_rising,
}

CASES = {
    **{
        f"checks{' text' * as_text}: {name}": merge(build, "012", as_text, **GENERIC)
        for name, build in MERGES.items()
        for as_text in (False, True)
    },
    "checks: many shared ports, without a preset": merge(shared_ports),
    "checks: 999 heads take one port": history(fan, own_service_on_one_port, **GENERIC),
}
CASES["checks: MCP batch of 20"] = batch(*CASES["checks: many dangling references"])
