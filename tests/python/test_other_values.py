"""Values that are not JSON pass through a merge, each as one value."""

from copy import deepcopy
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal
from enum import Enum
from random import Random
from threading import Lock
from uuid import UUID

import pytest
from pydantic import BaseModel

from agent_tools import ToolError, merge_json, reconcile_versions

RULE_KINDS = ["sequence", "set", "append", "counter", "text", "members", "max", "min", "version"]


class Message(BaseModel):
    text: str


@dataclass
class Reading:
    value: list
    note: str = field(default="", compare=False)


class Word:
    """It has no hash, and an equality of its own."""

    __hash__ = None

    def __init__(self, text):
        self.text = text

    def __eq__(self, other):
        return isinstance(other, Word) and self.text.lower() == other.text.lower()


class Grid:
    """It compares cell by cell, as an array of numbers does."""

    __hash__ = None

    def __eq__(self, other):
        raise ValueError("the truth of many cells is ambiguous")


Colour = Enum("Colour", "RED GREEN BLUE")
KINDS = {
    "datetime": lambda n: datetime(2030, 1, 1, n),
    "bytes": lambda n: b"%d" % n,
    "bytearray": lambda n: bytearray([n]),
    "set": lambda n: {0, n},
    "tuple": lambda n: (0, [n]),
    "dict of numbers": lambda n: {0: "a", n: "b"},
    "enum": Colour,
    "message": lambda n: Message(text=f"line\n{n}\n"),
    "dataclass": lambda n: Reading([n]),
    "word": lambda n: Word("abcd"[n]),
    "a stand-in's likeness": lambda n: {"agent_tools_value": f"dict {n}"},
}


@pytest.mark.parametrize("make", KINDS.values(), ids=KINDS)
def test_it_is_one_value_that_compares_by_equality(make):
    base = {"kept": make(1), "left": make(1), "both": make(1), "gone": make(1)}
    left = deepcopy(base) | {"left": make(2), "both": make(3)}
    right = deepcopy(base) | {"both": make(3)}
    del right["gone"]
    expected = {"kept": make(1), "left": make(2), "both": make(3)}
    merged = merge_json(base, left, right, preset="generic")["merged"]
    assert (merged, merged["left"] is left["left"]) == (expected, True)
    versions = [{"id": str(n), "document": each} for n, each in enumerate([left, right, base])]
    assert reconcile_versions(versions, base=base)["merged"] == expected


@pytest.mark.parametrize("make", KINDS.values(), ids=KINDS)
@pytest.mark.parametrize("kind", RULE_KINDS)
def test_no_rule_merges_two_of_them_and_a_resolution_can_give_one(make, kind):
    inputs = [{"v": make(n)} for n in (1, 3, 2)]
    rules = [{"path": "/v", "merge": kind}]
    (conflict,) = merge_json(*inputs, rules=rules)["conflicts"]
    assert [{"v": conflict[name]["value"]} for name in ("base", "left", "right")] == inputs
    choice = {"path": "/v", "value": date(2030, 1, 1)}
    assert merge_json(*inputs, rules=rules, resolutions=[choice])["merged"] == {
        "v": choice["value"]
    }


def test_values_that_are_equal_each_come_back_as_they_were():
    noon = datetime(2030, 1, 1, 12, tzinfo=UTC)
    values = [noon, noon.astimezone(timezone(timedelta(hours=2))), (1,), (1.0,), set(), set()]
    values += [frozenset(), float("inf"), Decimal("Infinity"), Lock(), object(), Grid(), "\ud800"]
    merged = merge_json({"v": values}, {"v": values, "a": 1}, {"v": values, "b": 2})["merged"]
    assert list(map(id, merged["v"][:-1])) == list(map(id, values[:-1]))


@pytest.mark.parametrize(
    ("first", "equal"), [(Word("a"), Word("A")), (Reading([1], "a"), Reading([1], "b"))]
)
def test_an_equal_value_is_no_edit(first, equal):
    assert merge_json([first], [equal], [5])["merged"] == [5]


def test_values_that_cannot_be_compared_count_as_edited():
    assert not merge_json([Grid()], [Grid()], [5])["clean"]


def test_they_can_be_the_entries_of_a_log_and_the_keys_of_records():
    def board(messages, status):
        return {
            "log": [Message(text=t) for t in messages],
            "tasks": [{"id": UUID(int=7), **status}],
        }

    rules = [{"path": "/log", "merge": "append"}, {"path": "/tasks", "merge": "keyed", "key": "id"}]
    versions = [{"id": n, "document": board(["hi", "ok"], {"by": n})} for n in "ab"]
    options = {"base": board(["hi"], {}), "rules": rules}
    (conflict,) = reconcile_versions(versions, **options)["conflicts"]
    choice = {"path": conflict["path"], "value": b"c"}
    merged = reconcile_versions(versions, resolutions=[choice], **options)["merged"]
    assert merged == board(["hi", "ok", "ok"], {"by": b"c"})


@pytest.mark.parametrize("preset", [None, "generic", "npm", "notebook"])
def test_any_mixture_merges_or_conflicts_and_invents_nothing(preset):
    random = Random(1)

    def value(levels):
        if levels and random.random() < 0.7:
            parts = [value(levels - 1) for _ in range(random.randrange(4))]
            return random.choice([parts, dict(zip(["id", "count", "to"], parts, strict=False))])
        return random.choice([*KINDS.values(), str, int])(random.randint(1, 3))

    def edited(old):
        if isinstance(old, dict) and "id" in old:
            return {name: edited(each) for name, each in old.items()}
        if isinstance(old, list):
            kept = [edited(each) for each in old if random.random() < 0.9]
            return kept + [value(1)] * (random.random() < 0.3)
        return value(1) if random.random() < 0.15 else deepcopy(old)

    for _ in range(200):
        base = value(4)
        left, right = edited(base), edited(base)
        assert merge_json(base, left, deepcopy(base), preset=preset)["merged"] == left
        result = merge_json(base, left, right, preset=preset)
        choices = [{"path": each["path"], "take": "left"} for each in result["conflicts"]]
        assert merge_json(base, left, right, preset=preset, resolutions=choices)["clean"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"left": [float("nan")]}, "/left/0: Got nan"),
        ({"right": {"a": Decimal("sNaN")}}, "/right/a: Got sNaN"),
        ({"rules": {1}}, "/rules: Got a value of type set"),
    ],
)
def test_what_is_still_refused(arguments, message):
    with pytest.raises(ToolError, match=message):
        merge_json(**{"base": 0, "left": 0, "right": 0, **arguments})
