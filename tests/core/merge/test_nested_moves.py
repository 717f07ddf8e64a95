"""The moves rule on nested documents, in which each string is unique and so can be counted."""

import json
import re
from collections import Counter
from copy import deepcopy
from itertools import count, repeat
from random import Random

import agent_tools
from tests.support.hunks import keeping, pretty

SEEDS = range(400)
ANY_STRING, ID = r'"([si]\d+)"', r'"(i\d+)"'


class Generator:
    def __init__(self, seed):
        self._random, self._numbers = Random(seed), count()

    def documents(self):
        base = {self._new("k"): self._value(3) for _ in range(3)}
        sides = [deepcopy(base), deepcopy(base)]
        for side in sides:
            self._placed = {"id"}  # what a side both moves and renames cannot be traced
            for _ in range(self._random.randint(2, 5)):
                self._edit(side)
        return base, *sides

    def _new(self, letter):
        return f"{letter}{next(self._numbers)}"

    def _value(self, levels):
        kind = self._random.choice(
            ["string", "object", "object", "records"] if levels else ["string"]
        )
        size = range(self._random.randint(1, 3))
        if kind == "object":
            return {self._new("k"): self._value(levels - 1) for _ in size}
        if kind == "records":
            return [{"id": self._new("i"), self._new("k"): self._value(levels - 1)} for _ in size]
        return self._new("s")

    def _edit(self, document):
        choice = self._random.choice
        home = choice(containers_in(document))
        is_object = type(home) is dict
        steps = [n for n in home if n not in self._placed] if is_object else range(len(home))
        if not steps:
            return
        action, step = (
            choice(["move"] * 4 + ["rename", "wrap", "add", "add", "delete"]),
            choice(steps),
        )
        if action == "add" and is_object:
            home[self._new("k")] = self._value(1)
            return
        value = home.pop(step)
        if action == "delete":
            return
        target = choice([c for c in containers_in(document) if type(c) is type(home)])
        if not is_object:
            target.insert(self._random.randint(0, len(target)), value)
        elif action == "move":
            target[step] = value
            self._placed.add(step)
        else:
            name = self._new("k")
            home[name] = value if action == "rename" else {step: value}
            self._placed |= {step, name}


def containers_in(value):
    if isinstance(value, str):
        return []
    children = value.values() if isinstance(value, dict) else value
    return [value, *(container for child in children for container in containers_in(child))]


def strings_in(document, pattern):
    return Counter(re.findall(pattern, json.dumps(document)))


def with_comments(document):
    return re.sub(ANY_STRING + ",?", r"\g<0> // on \1", pretty(document))


def test_a_clean_merge_has_each_string_that_no_side_deleted_once_and_with_its_comment():
    followed = 0
    for seed in SEEDS:
        documents = Generator(seed).documents()
        texts = map(with_comments, documents)
        result = agent_tools.merge_json(*texts, preset="generic", syntax="jsonc")
        if result["clean"]:
            base, left, right = (set(strings_in(each, ANY_STRING)) for each in documents)
            expected = sorted((left & right) | ((left | right) - base))
            assert sorted(re.findall(ANY_STRING, result["merged"])) == expected, seed
            assert sorted(re.findall(ANY_STRING + r",? // on \1\n", result["merged"])) == expected
            followed += any(each["code"] == "move_followed" for each in result.get("warnings", []))
    assert followed >= 15


def test_keeping_one_side_throughout_the_markers_leaves_each_record_once(drive):
    conflicts = 0
    for seed in SEEDS:
        documents = Generator(seed).documents()
        status, marked, _ = drive(*documents)
        conflicts += status
        in_all = set.intersection(*(set(strings_in(each, ID)) for each in documents))
        for side in ("ours", "theirs"):
            ids = strings_in(json.loads(keeping(marked, repeat(side))), ID)
            assert (in_all - set(ids), set(ids.values()) - {1}) == (set(), set()), seed
    assert conflicts >= 50
