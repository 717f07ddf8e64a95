"""Lists of look-alike records, edited by a generator that knows which record is which.

`python -m tests.core.merge.records [CASES]` merges them and prints the figures.
"""

import json
import sys
from itertools import combinations, permutations, product
from random import Random
from typing import NamedTuple

import agent_tools
from tests.support.hunks import merge_file, pretty

FIELDS = {"public": [False, True], "size": [1, 2, 3], "tier": ["free", "paid"], "zone": "abc"}
NAMES = range(12)
IDENTITIES = {
    "nested": lambda name: {"meta": {"name": f"service-{name}"}},
    "in two members": lambda name: {
        "port": 50 + name // 3,
        "via": ["tcp", "udp", "quic"][name % 3],
    },
    "evident": lambda name: {"id": name},
}
WITHOUT_IDS = ("nested", "in two members")
ACTIONS_A_SIDE = (1, 2)
LEAST_SHARE_MERGED = 0.80
VERDICTS = ("merged", "true conflict", "needless conflict", "wrong")


class Case(NamedTuple):
    """Each version maps a record's name to its fields. The merge sees only `documents()`."""

    identity: str
    base: dict
    left: dict
    right: dict

    def documents(self):
        identify = IDENTITIES[self.identity]
        return [
            [identify(name) | fields for name, fields in version.items()]
            for version in (self.base, self.left, self.right)
        ]

    def named(self, records):
        """The reverse: pairs of a name and its fields. A made-up identity has the name None."""
        known = {str(IDENTITIES[self.identity](name)): name for name in NAMES}
        return [
            (
                known.get(str({key: record[key] for key in record if key not in FIELDS})),
                {key: record[key] for key in record if key in FIELDS},
            )
            for record in records
        ]


def generate(seed, identities=WITHOUT_IDS, may_replace=False):
    random = Random(seed)
    usual = {f: random.choice(FIELDS[f]) for f in random.sample([*FIELDS], random.randint(2, 4))}
    records = [
        (name, _edit(random, usual) if random.random() < 0.3 else usual)
        for name in random.sample(NAMES, len(NAMES))
    ]
    size = random.randint(2, 8)
    base, spare = records[:size], records[size:]
    sides = [_side(random, base, spare, may_replace) for _ in range(2)]
    return Case(random.choice(identities), dict(base), *map(dict, sides))


def _edit(random, fields):
    field = random.choice([*fields])
    return fields | {field: random.choice([v for v in FIELDS[field] if v != fields[field]])}


def _side(random, base, spare, may_replace):
    """To replace is to both delete and insert, which cannot always be told from an edit."""
    records, spare = list(base), random.sample(spare, len(spare))
    actions = ["edit", "edit", "move"]
    actions += ["insert", "delete"] if may_replace else [random.choice(["insert", "delete"])]
    for action in random.choices(actions, k=random.choice(ACTIONS_A_SIDE)):
        if action == "insert":
            records.insert(random.randint(0, len(records)), spare.pop())
        elif records:
            index = random.randrange(len(records))
            name, fields = records.pop(index)
            if action == "edit":
                records.insert(index, (name, _edit(random, fields)))
            elif action == "move":
                records.insert(random.randint(0, len(records)), (name, fields))
    return records


def right_content(case):
    """The records that a merge must hold, or None if the edits collide."""
    merged = {}
    for name in case.base | case.left | case.right:
        was = case.base.get(name)
        changed = [side.get(name) for side in (case.left, case.right) if side.get(name) != was]
        if len(changed) < 2 or changed[0] == changed[1]:
            merged[name] = changed[0] if changed else was
        elif was is None or None in changed:
            return None
        else:
            edits = {f: {side[f] for side in changed} - {was[f]} for f in was}
            if any(len(values) > 1 for values in edits.values()):
                return None
            merged[name] = {f: next(iter(edits[f]), was[f]) for f in was}
    return {name: fields for name, fields in merged.items() if fields is not None}


def _pairs(names):
    return set(combinations(names, 2))


def _turned(base, side):
    """The pairs of records that a side put the other way round."""
    return _pairs(side) & _pairs(reversed(base))


def is_in_right_order(case, order):
    base, *sides = case.base, case.left, case.right
    turned = _turned(base, case.left) | _turned(base, case.right)
    turns_the_same_pairs = _turned(base, order) == {pair for pair in turned if {*pair} <= {*order}}
    return (turns_the_same_pairs or _makes_every_move(base, sides, order)) and all(
        _keeps_its_place(name, side, other, base, _pairs(order))
        for side, other in permutations(sides)
        for name in side
        if name not in base and name not in other
    )


def _makes_every_move(base, sides, order):
    """Two records that swapped do not show which of them moved, so every reading must hold."""
    for readings in product(*(_fewest_moves(base, side) for side in sides)):
        for side, (moved, moved_by_other) in zip(sides, permutations(readings), strict=True):
            for pair in _turned(side, order):
                if {*pair} <= {*base} and {*pair} & moved_by_other <= moved:
                    return False
    return True


def _fewest_moves(base, side):
    """Each smallest set of records whose moves explain the side's order."""
    turned = _turned(base, side)
    for size in range(len(base)):
        sets = map(set, combinations(base, size))
        if enough := [moved for moved in sets if all(moved & {*pair} for pair in turned)]:
            break
    return enough


def _keeps_its_place(new, side, other, base, pairs):
    """A new record stays on its side of every record that the other side did not shuffle."""
    shuffled = {name for pair in _turned(base, other) for name in pair}
    settled = {name for name in side if name in base and name not in shuffled}
    broken = {pair for pair in _pairs(side) if new in pair and pair[::-1] in pairs}
    return not any(settled & set(pair) for pair in broken)


def _holds_only_own_edits(case, records):
    """Even beside a conflict, no record is made up, doubled, or given another's edit."""
    versions = case.base, case.left, case.right
    return len(dict(records)) == len(records) and all(
        value in [version[name][field] for version in versions if name in version]
        for name, fields in records
        for field, value in fields.items()
    )


def by_sequence(documents):
    """Whether the merge is clean, and the records that it gives."""
    result = agent_tools.merge_json(*documents, rules=[{"path": "/**", "merge": "sequence"}])
    return result["clean"], result["preview"]


def by_git(documents):
    status, text = merge_file(*map(pretty, documents))
    try:
        return status == 0, json.loads(text) if status == 0 else []
    except ValueError:
        return True, [{}]


def judge(case, merge=by_sequence):
    """One of the VERDICTS. A conflict is needless if the contents of the edits do not collide."""
    is_clean, merged = merge(case.documents())
    records, content = case.named(merged), right_content(case)
    if not _holds_only_own_edits(case, records):
        return "wrong"
    if not is_clean:
        return "true conflict" if content is None else "needless conflict"
    is_right = dict(records) == content and is_in_right_order(case, [*dict(records)])
    return "merged" if is_right else "wrong"


def _measure(cases, may_replace):
    generated = [generate(seed, may_replace=may_replace) for seed in range(cases)]
    ours = [judge(case) for case in generated]
    gits = [judge(case, by_git) for case in generated[: cases // 10]]
    for name, verdicts in {"sequence": ours, "git merge-file": gits}.items():
        shares = (
            f"{verdicts.count(verdict) / len(verdicts):.2%} {verdict}" for verdict in VERDICTS
        )
        print(f"{name}, {len(verdicts):,} cases: {', '.join(shares)}")
    return ours


def main(cases=20_000):
    ours = _measure(cases, may_replace=False)
    print("If a side may both delete and insert, so that values alone cannot always decide:")
    _measure(cases, may_replace=True)
    if wrong := [seed for seed, verdict in enumerate(ours) if verdict == "wrong"]:
        sys.exit(f"Wrong results, for the seeds {wrong[:20]}.")
    if ours.count("merged") < LEAST_SHARE_MERGED * cases:
        sys.exit(f"Under {LEAST_SHARE_MERGED:.0%} of the cases merged.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
