"""However histories cross, a clean result keeps what was true of every version."""

from collections import Counter
from copy import deepcopy
from random import Random

from agent_tools import reconcile_versions
from tests.core.history.gossip import covers

START = {
    "node_count": 4,
    "nodes": [{"id": f"n{n}", "port": 80 + n} for n in range(4)],
    "edges": [{"id": f"e{n}", "to": f"n{n}"} for n in range(2)],
    "notes": {},
}


def is_sound(document):
    nodes = document["nodes"]
    return document["node_count"] == len(nodes) == len({node["port"] for node in nodes}) and {
        edge["to"] for edge in document["edges"]
    } <= {node["id"] for node in nodes}


def edited(document, name, random):
    """The first two edges and their nodes stay, so that every version shows what `to` means."""
    document = deepcopy(document)
    nodes, edges = document["nodes"], document["edges"]
    free_port = random.choice(sorted({*range(80, 110)} - {node["port"] for node in nodes})[:3])
    unused = [node for node in nodes if node["id"] not in {edge["to"] for edge in edges}]
    match random.randrange(6):
        case 0:
            nodes.append({"id": f"n-{name}", "port": free_port})
        case 1 if unused and len(nodes) > 3:
            nodes.remove(random.choice(unused))
        case 2:
            edges.append({"id": f"e-{name}", "to": random.choice(nodes)["id"]})
        case 3:
            random.choice(nodes)["port"] = free_port
        case _:
            document["notes"][name] = True
    return document | {"node_count": len(nodes)}


def play(seed, tally):
    random = Random(seed)
    versions = [{"id": "start", "clock": {}, "document": START}]
    latest = dict.fromkeys("abcd", versions[0])
    for step in range(20):
        peer, *others = random.sample("abcd", random.choice([1, 1, 1, 2, 3, 4]))
        tips = [latest[each] for each in (peer, *others)]
        known = [v for v in versions if any(covers(tip["clock"], v["clock"]) for tip in tips)]
        choices = []
        while True:
            result = reconcile_versions(known, preset="generic", actor=peer, resolutions=choices)
            if result["clean"]:
                break
            for conflict in result["conflicts"]:
                tally[len(result["heads"]) > 2, conflict.get("check")] += 1
                head = random.choice(conflict["versions"])["id"]
                choices.append({"path": conflict["path"], "version": head})
        if not is_sound(result["merged"]):
            assert choices, (seed, step)
            assert "check_failed" in [each["code"] for each in result.get("warnings", ())], (
                seed,
                step,
            )
            continue
        name = f"{peer}{step}"
        document = edited(result["merged"], name, random)
        latest[peer] = {"id": name, "clock": result["next_clock"], "document": document}
        versions.append(latest[peer])


def test_no_result_is_broken_in_silence():
    tally = Counter()
    for seed in range(30):
        play(seed, tally)
    assert min(tally[True, check] for check in ("count", "unique", "reference")) >= 2, tally


def test_a_built_ancestor_that_is_broken_hides_no_failure():
    def ports(**added):
        return [
            {"id": name, "port": port} for name, port in ({"a": 1, "b": 2, "c": 3} | added).items()
        ]

    history = [
        ({}, ports()),
        ({"p": 1}, ports(p=4)),
        ({"q": 1}, ports(q=4)),
        ({"p": 2, "q": 1}, ports(p=4, q=5, r=6)),
        ({"p": 1, "q": 2}, ports(p=4, q=5, s=6)),
    ]
    versions = [{"id": str(n), "clock": c, "document": d} for n, (c, d) in enumerate(history)]
    result = reconcile_versions(versions, preset="generic")
    assert [each["code"] for each in result["warnings"]] == ["check_failed"]
