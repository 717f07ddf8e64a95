"""Large documents whose parts depend on each other, with edits that the checks must look into.

Each function takes a number of records. Each side edits about 1% of them, and breaks nothing.
"""

from random import Random

from tests.benchmarks.documents import Versions


def _every_hundredth(count, offset):
    return range(offset, count, 100)


def _versions(build):
    """From a function of whether left's edits are made, and whether right's are."""
    return Versions(build(False, False), build(True, False), build(False, True), build(True, True))


def project(count, dangling=False):
    """Tasks with a count, ports and dependencies. Nothing in base depends on an odd task.

    Left deletes odd tasks and adds new ones. Right changes ports and adds dependencies, which with
    `dangling` are on the tasks that left deletes.
    """
    random = Random(count)
    needs = [[2 * random.randrange(n // 2)] if n > 1 else [] for n in range(count)]

    def task(n):
        deps = needs[n % count]
        return {
            "id": n,
            "title": f"Task {n}",
            "port": 10**6 + n,
            "owner": f"a{n % 9}",
            "deps": deps,
        }

    def build(left, right):
        tasks = {n: task(n) for n in range(count)}
        if right:
            for n in _every_hundredth(count, 50):
                needed = n - 39 if dangling else n - 37
                tasks[n] |= {"port": 2 * 10**6 + n, "deps": [*needs[n], needed]}
        if left:
            for n in _every_hundredth(count, 11):
                del tasks[n]
                tasks |= {count + new: task(count + new) for new in (n, n + 1)}
        owners = {f"a{n}": {"level": n} for n in range(9)}
        return {"count": len(tasks), "owners": owners, "tasks": list(tasks.values())}

    return _versions(build)


def table(count):
    """Left changes cells, and right inserts rows."""

    def build(left, right):
        rows = []
        for n in range(count):
            rows.append([f"row {n}", n % 7, n % 11, n % 13, int(left and n % 100 == 10)])
            if right and n % 100 == 60:
                rows.append([f"new {n}", 0, 0, 0, 0])
        return {"columns": ["name", "a", "b", "c", "d"], "rows": rows}

    return _versions(build)


def translations(count):
    """Left adds keys to each of five languages, and right removes others from each."""

    def build(left, right):
        removed = set(_every_hundredth(count, 60)) if right else ()
        keys = [f"key{n}" for n in range(count) if n not in removed]
        keys += [f"new{n}" for n in _every_hundredth(count, 0) if left]
        return {
            name: {key: f"{key} in {name}" for key in keys} for name in "de en es fr it".split()
        }

    return _versions(build)


def schema(count):
    """Left adds required properties with references, and right removes unused definitions."""

    def build(left, right):
        names = {f"p{n}": n for n in range(0, count, 2)}
        names |= {f"new{n}": n for n in _every_hundredth(count, 0) if left}
        removed = set(_every_hundredth(count, 61)) if right else ()
        return {
            "properties": {name: {"$ref": f"#/$defs/d{n}"} for name, n in names.items()},
            "required": list(names),
            "$defs": {f"d{n}": {"title": f"Type {n}"} for n in range(count) if n not in removed},
        }

    return _versions(build)


DOCUMENTS = {
    "Tasks with dependencies, ports and a count": project,
    "A table": table,
    "Translations": translations,
    "A schema with references": schema,
}
