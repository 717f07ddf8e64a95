"""What holds of any history, whatever its versions contain."""

from collections import Counter
from copy import deepcopy
from random import Random

from tests.core.history.gossip import covers
from tests.support.handlers import call

RULES = [
    {"path": "/tasks", "merge": "keyed", "key": "id"},
    {"path": "/tasks/*/n", "merge": "counter"},
    {"path": "/**/at", "merge": "max"},
    {"path": "/**/owner", "merge": "left"},
    {"path": "/steps", "merge": "sequence"},
    {"path": "/log", "merge": "append"},
]
START = {
    "tasks": [{"id": number, "n": 0, "at": 0} for number in range(3)],
    "steps": [{"id": number, "at": 0} for number in range(3)],
    "list": [1, 2, 3, 4],
    "text": "a\nb\nc\nd\n",
    "log": [],
    "more": {},
}


def edit(document, random):
    holder = random.choice([*document["tasks"], *document["steps"], document["more"], document])
    array = document[random.choice(["tasks", "steps"])]
    match random.randrange(8):
        case 0 | 1:
            holder[random.choice(["n", "at", "owner", "status"])] = random.randrange(4)
        case 2:
            holder["part"] = {random.choice("abc"): random.randrange(2)}
        case 3 if array:
            array.pop(random.randrange(len(array)))
        case 4 if (name := random.randrange(6)) not in [each["id"] for each in array]:
            array.insert(random.randint(0, len(array)), {"id": name})
        case 5:
            document["list"][random.randrange(4)] = random.randrange(10, 99)
        case 6:
            lines = document["text"].splitlines(keepends=True)
            lines[random.randrange(4)] = f"{random.randrange(99)}\n"
            document["text"] = "".join(lines)
        case _:
            document["log"].append(random.randrange(3))


def settle(versions, rules, conflicts, random, earlier=()):
    choices = [
        {"path": conflict["path"], "version": random.choice(conflict["versions"])["id"]}
        for conflict in conflicts
    ]
    choices += earlier
    result = call("reconcile_versions", versions=versions, rules=rules, resolutions=choices)
    if result["clean"]:
        return result
    assert any("check" in conflict for conflict in conflicts), "only a check brings a second round"
    return settle(versions, rules, result["conflicts"], random, choices)


def resolve(document, pointer):
    for token in pointer.split("/")[1:]:
        document = document[int(token) if isinstance(document, list) else token]
    return document


def check(versions, random, tally):
    """Returns the merge, with its conflicts settled at random."""
    result = call("reconcile_versions", versions=versions, rules=RULES)
    shuffled = random.sample(versions, len(versions))
    again = call("reconcile_versions", versions=shuffled, rules=RULES)
    for field in ("preview", "conflicts", "resolved", "warnings"):
        assert repr(again.get(field)) == repr(result.get(field))

    documents = {version["id"]: version["document"] for version in versions}
    for conflict in result["conflicts"]:
        tally["unknown" if "unknown" in conflict["base"] else "known"] += 1
        tally["many heads"] += len(conflict["versions"]) > 2
        for side in (side for side in conflict["versions"] if side["present"]):
            pointer = side.get("pointer", conflict["path"])
            is_stretch = ":" in conflict["path"]
            ties_edits = "check" in conflict or "may have moved" in conflict.get("hint", "")
            is_check_in_a_step = ties_edits and "pointer" not in side
            assert (
                is_stretch
                or is_check_in_a_step
                or resolve(documents[side["id"]], pointer) == side["value"]
            )
        if rule := conflict.get("suggested_rule"):
            tally["suggested"] += 1
            advised = call("reconcile_versions", versions=versions, rules=[*RULES, rule])
            assert conflict["path"] not in [each["path"] for each in advised["conflicts"]]

    settled = settle(versions, RULES, result["conflicts"], random)
    if not any("check" in conflict for conflict in result["conflicts"]):
        assert {each["path"] for each in result["conflicts"]} <= {*settled.get("resolved", ())}
    return settled


def play(seed, tally):
    random = Random(seed)
    versions = [{"id": "start", "clock": {}, "document": START}]
    latest = dict.fromkeys("abcde", versions[0])
    for _ in range(30):
        actor = random.choice("abcde")
        tips = [latest[actor], *random.sample(list(latest.values()), random.choice([0, 0, 1, 3]))]
        known = [v for v in versions if any(covers(tip["clock"], v["clock"]) for tip in tips)]
        result = check(known, random, tally)
        clock = {**result["clock"], actor: result["clock"].get(actor, 0) + 1}
        document = deepcopy(result["merged"])
        for _ in range(2):
            edit(document, random)
        latest[actor] = {"id": f"{actor}{clock[actor]}", "clock": clock, "document": document}
        versions.append(latest[actor])


def test_order_is_nothing_sides_are_true_advice_helps_and_settling_ends():
    tally = Counter()
    for seed in range(12):
        play(seed, tally)
    assert min(tally[kind] for kind in ("unknown", "known", "many heads", "suggested")) >= 10, tally
