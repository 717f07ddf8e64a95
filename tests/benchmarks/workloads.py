"""Calls of each tool, made from a count of items, with answers known by construction."""

import json
from collections.abc import Callable
from random import Random
from typing import NamedTuple

import jsonpatch

from tests.benchmarks import linked
from tests.benchmarks.documents import RECORDS, Versions, compact
from tests.benchmarks.peers import plain_merge
from tests.support.handlers import TOOL

SIZES = (100_000, 1_000_000, 2_000_000)
AUTO = [{"path": "/**", "merge": "sequence"}, {"path": "/**", "merge": "members"}]


class Work(NamedTuple):
    tool: str
    arguments: dict
    check: Callable[[dict], None]
    """Raises if the result is wrong."""

    def size(self):
        return len(compact(self.arguments).encode())

    def with_options(self, options):
        return self._replace(arguments=self.arguments | options)


def sized(workload, size):
    """The workload at about `size` bytes of request."""
    count = 100
    for _ in range(2):
        count = round(count * size / workload(count).size())
    return workload(count)


def example():
    arguments = json.loads(TOOL["merge_json"].example)
    return Work("merge_json", arguments, _expect(**plain_merge.merge(**arguments)))


def merge(count, shape=RECORDS):
    return _merge(shape.versions(count))


def sequence_merge(count, with_ids):
    def as_array(records):
        return [{k: v for k, v in r.items() if with_ids or k != "id"} for r in records.values()]

    return _merge(Versions(*map(as_array, RECORDS.versions(count))), rules=AUTO)


def linked_merge(build, count):
    return _merge(build(count), preset="generic")


def failing_merge(count):
    """One side deletes 1% of the tasks, and the other adds a dependency on each of those."""

    def check(result):
        assert {conflict["check"] for conflict in result["conflicts"]} == {"reference"}

    return _merge(linked.project(count, dangling=True), preset="generic")._replace(check=check)


def moved_cards(count):
    """One side moves every card to another list, and the other edits every card."""
    cards, edited = ([{"id": index, "v": v} for index in range(count)] for v in (0, 1))
    lists = Versions((cards, []), ([], cards), (edited, []), ([], edited))
    return _merge(Versions(*({"a": a, "b": b} for a, b in lists)), preset="generic")


def unnamed_merge(count, edit_every, shuffle=False):
    """Elements without ids. One side edits some, and the other adds one, or shuffles them."""
    base = [{"n": index, "v": 0} for index in range(count)]
    edited = [{"n": index, "v": int(index % edit_every == 0)} for index in range(count)]
    if not shuffle:
        return _merge_or_conflict(Versions(base, [*base, 0], edited, [*edited, 0]))
    order = Random(count).sample(range(count), count)
    versions = Versions(base, [base[i] for i in order], edited, [edited[i] for i in order])
    return _merge_or_conflict(versions)


def repetitive_merge(count):
    """A cycle of seven numbers, in which each side overwrites 1%."""

    def version(*offsets):
        return [-1 - n % 100 if n % 100 in offsets else n % 7 for n in range(count)]

    return _merge_or_conflict(Versions(version(), version(10), version(60), version(10, 60)))


def ledger_merge(count):
    """No one member is unique. Left adds a member to every line, and right edits one line."""
    random = Random(0)
    base = [
        {
            "day": n * 365 // count,
            "sum": random.randrange(1, 500),
            "payee": f"p{random.randrange(60)}",
            "kind": random.choice("abcdef"),
        }
        for n in range(count)
    ]
    right = [line | {"kind": "z"} if n == count // 2 else line for n, line in enumerate(base)]
    left, merged = ([line | {"ok": 1} for line in lines] for lines in (base, right))
    return _merge_or_conflict(Versions(base, left, right, merged))


def ratings_merge(count):
    """Rows of ten ratings. Left changes a column in half of them, and right appends a row."""
    random = Random(0)
    base = [random.choices(range(1, 6), k=10) for _ in range(count)]
    left = [[row[0] % 5 + 1, *row[1:]] if n % 2 == 0 else row for n, row in enumerate(base)]
    row = [3] * 10
    return _merge_or_conflict(Versions(base, left, [*base, row], [*left, row]))


def tiles_merge(count):
    """Left repaints the first tenth of a map, and right one far tile."""
    random = Random(0)
    base = random.choices(range(8), k=count)
    left = random.choices(range(8), k=count // 10) + base[count // 10 :]
    right, merged = ([*tiles[:-9], 8, *tiles[-8:]] for tiles in (base, left))
    return _merge_or_conflict(Versions(base, left, right, merged))


def lines_merge(count):
    def version(*offsets):
        return "".join(f"line {n}{'.' * (n % 100 in offsets)}\n" for n in range(count))

    versions = Versions(version(), version(10), version(60), version(10, 60))
    return _merge(versions, rules=[{"path": "", "merge": "text"}])


def merge_under_wildcards(count):
    rules = [{"path": f"/**/a/**/*/**/{n}", "merge": "counter"} for n in range(100)]
    return _merge(RECORDS.versions(count), rules=rules)


def text_merge(count):
    texts = (json.dumps(version, indent=2) + "\n" for version in RECORDS.versions(count))
    return _merge(Versions(*texts), json_text=True)


def keyed_merge(count, edit_every):
    """One side shuffles the elements, and the other edits them."""
    order = Random(count).sample(range(count), count)
    base = [{"id": index, "v": 0} for index in range(count)]
    edited = [{"id": index, "v": int(index % edit_every == 0)} for index in range(count)]
    versions = Versions(base, [base[i] for i in order], edited, [edited[i] for i in order])
    return _merge(versions, rules=[{"path": "", "merge": "keyed", "key": "id"}])


def pointers(count):
    """Reads a value of every other record."""
    document = RECORDS.versions(count).base
    results = [
        {"pointer": f"/{name}/labels/1", "found": True, "value": document[name]["labels"][1]}
        for name in list(document)[::2]
    ]
    arguments = {"document": document, "pointers": [result["pointer"] for result in results]}
    return Work("resolve_json_pointers", arguments, _expect(results=results))


def clocks(count):
    actors = [f"agent-{index}" for index in Random(count).sample(range(count), count)]
    left, right = (dict.fromkeys(actors, 7) | dict.fromkeys(actors[i::3], 8) for i in (0, 1))
    check = _expect(
        relation="concurrent",
        witnesses={"left_ahead": sorted(actors[0::3]), "right_ahead": sorted(actors[1::3])},
        merged=left | dict.fromkeys(actors[1::3], 8),
    )
    return Work("compare_vector_clocks", {"left": left, "right": right}, check)


def diff(count):
    versions = RECORDS.versions(count)
    return diff_of(versions.base, versions.left)


def diff_of(source, target):
    def check(result):
        _assert_same(jsonpatch.apply_patch(source, result["patch"]), target)

    return Work("diff_json", {"source": source, "target": target}, check)


def diff_by_id(count):
    """One record is edited, and another moves to the front."""
    source = [{"id": index, "v": 0} for index in range(count)]
    target = [source[-1], {"id": 0, "v": 1}, *source[1:-1]]
    operations = [
        {"op": "replace", "path": "/id=0/v", "value": 1},
        {"op": "move", "from": f"/id={count - 1}", "path": "/id=0"},
    ]
    arguments = {"source": source, "target": target, "by_id": True}
    return Work("diff_json", arguments, _expect(patch=operations))


def diff_in_any_order(count):
    """The records are shuffled, and one is new."""
    source = [{"n": index, "v": 0} for index in range(count)]
    target = Random(count).sample([*source, "new"], count + 1)
    arguments = {"source": source, "target": target, "ignore_order": True}
    return Work(
        "diff_json", arguments, _expect(patch=[{"op": "add", "path": "/-", "value": "new"}])
    )


def patch_of_records(count, operation_count, op, by_id):
    """Each operation is on a record of its own, anywhere in one array."""
    document = [{"id": index, "v": 0} for index in range(count)]
    order, operations = list(range(count)), []
    chosen = Random(count).sample(order, operation_count)
    for name in chosen:
        token = f"id={name}" if by_id else order.index(name)
        if op == "replace":
            operations.append({"op": op, "path": f"/{token}/v", "value": 1})
        elif op == "remove":
            operations.append({"op": op, "path": f"/{token}"})
            order.remove(name)
        else:
            operations.append({"op": op, "from": f"/{token}", "path": "/0"})
            order.insert(0, order.pop(order.index(name)))
    edited = set(chosen if op == "replace" else ())
    check = _expect(document=[{"id": name, "v": int(name in edited)} for name in order])
    return Work("apply_json_patch", {"document": document, "patch": operations}, check)


def patch(count):
    base, edited, *_ = RECORDS.versions(count)
    operations = [
        {"op": "replace", "path": f"/{name}/status", "value": record["status"]}
        for name, record in edited.items()
        if record != base[name]
    ]
    arguments = {"document": base, "patch": operations}
    return Work("apply_json_patch", arguments, _expect(applied=True, document=edited))


def reconcile(count):
    """Three heads: two edit records, and the third adds one."""
    base, left, right, merged = RECORDS.versions(count)
    added = {"new": {"status": "open"}}
    heads = {"a": left, "b": right, "c": base | added}
    versions = [{"id": "base", "clock": {}, "document": base}]
    versions += [{"id": name, "clock": {name: 1}, "document": heads[name]} for name in heads]
    check = _expect(heads=list(heads), clean=True, merged=merged | added)
    return Work("reconcile_versions", {"versions": versions}, check)


def _merge(versions, **options):
    base, left, right, merged = versions
    check = _expect(clean=True, merged=merged, preview=merged, conflicts=[])
    return Work("merge_json", {"base": base, "left": left, "right": right, **options}, check)


def _merge_or_conflict(versions):
    """For arrays in which nothing shows which element is which, so that a conflict is fair too."""
    work = _merge(versions, rules=AUTO)
    return work._replace(check=lambda result: result["conflicts"] or work.check(result))


def _expect(**fields):
    return lambda result: _assert_same({name: result[name] for name in fields}, fields)


def _assert_same(got, wanted):
    """As text, since Python's own comparison takes true for 1."""
    assert json.dumps(got, sort_keys=True) == json.dumps(wanted, sort_keys=True), "a wrong answer"
