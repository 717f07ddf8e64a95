"""The rule version, against npm's semver package."""

import json
from collections import Counter
from random import Random

import agent_tools
from tests.e2e.node import run_node

RULES = [{"path": "", "merge": "version"}]


def generate(seed):
    """Base and two different sides, which are often near each other. Base may be partial."""
    random = Random(seed)
    usual = [random.choice(["^", "^", "~", ">="]), random.choice("0012"), random.choice("012")]

    def version(parts):
        prefix, major, minor = usual
        prefix = prefix if random.random() < 0.9 else random.choice(["^", "~", ">="])
        numbers = [major, minor, random.choice(["0", "1", "2", "9", "10"])]
        if random.random() < 0.4:
            numbers[random.randrange(2)] = random.choice(["0", "1", "2", "10"])
        suffix = random.choice(["", "", "", "-rc.2", "-rc.10"]) if parts == 3 else ""
        return prefix + ".".join(numbers[:parts]) + suffix

    while len(set(ranges := [version(random.choice([1, 2, 3, 3])), version(3), version(3)])) < 3:
        pass
    return ranges


def test_version_takes_only_the_higher_of_two_upgrades_that_meet():
    cases = [generate(seed) for seed in range(5000)]
    oracle = run_node("semver_oracle.js", input=json.dumps(cases))
    assert oracle.returncode == 0, oracle.stderr
    reached = Counter()
    for ranges, facts in zip(cases, json.loads(oracle.stdout), strict=True):
        taken = agent_tools.merge_json(*ranges, rules=RULES)["merged"]
        may_merge = facts["meet"] and facts["upgrades"]
        assert taken in (None, facts["higher"] if may_merge else None), ranges
        if may_merge and {ranges[1][0], ranges[2][0]} == {"^"}:
            assert taken is not None, ranges
        reached[taken is not None, facts["meet"], facts["upgrades"]] += 1
    assert (len(reached), min(reached.values()) >= 50) == (5, True), reached
