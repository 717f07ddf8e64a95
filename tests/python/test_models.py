"""merge_models: rules in annotations, the types that a model holds, and refusals."""

from collections import Counter, OrderedDict, deque
from copy import deepcopy
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal
from enum import Enum
from functools import cached_property
from threading import Lock
from typing import Annotated, Any, Generic, NamedTuple, NewType, NotRequired, TypeVar
from zoneinfo import ZoneInfo

import pytest
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PrivateAttr,
    RootModel,
    SecretStr,
    computed_field,
    create_model,
    field_serializer,
)
from typing_extensions import TypeAliasType, TypedDict

from agent_tools import Merge, ToolError, merge_models

Count = Annotated[int, Merge("counter")]
T = TypeVar("T")


class Task(BaseModel):
    id: int
    owner: str | None = Field(None, alias="assignee")
    tokens: Count = 0
    parts: Annotated[list["Task"], Merge("keyed", key="id")] = []


class Board(BaseModel):
    tasks: Annotated[list[Task], Merge("keyed", key="id")] = []
    tags: set[str] = set()
    notes: list[str] = []
    title: str = ""


def holding(annotation, *values):
    """Instances of a model with the one field `x`."""
    config = ConfigDict(arbitrary_types_allowed=True)
    model = create_model("Holder", x=(annotation, ...), __config__=config)
    return [model(x=value) for value in values]


def merged(*instances, **options):
    before = deepcopy(instances)
    result = merge_models(*instances, **options)
    assert result["conflicts"] == []
    assert instances == before
    return result["merged"]


def conflicts(*instances, **options):
    result = merge_models(*instances, **options)
    assert (result["clean"], result["merged"]) == (False, None)
    return [(each["path"], each["kind"]) for each in result["conflicts"]]


def refusal(*instances, **options):
    with pytest.raises(ToolError) as caught:
        merge_models(*instances, **options)
    assert caught.value.code == "invalid_arguments"
    return caught.value.message


def test_rules_act_in_nested_and_recursive_models():
    def board(tokens, *new, **rest):
        deepest = Task(id=3, tokens=tokens)
        return Board(tasks=[Task(id=1, parts=[Task(id=2, parts=[deepest, *new])])], **rest)

    base, left = board(5, tags={"a", "b"}), board(6, Task(id=4), tags={"a"})
    right = board(6, Task(id=5), tags={"a", "b", "c"})
    expected = board(7, Task(id=4), Task(id=5), tags={"a", "c"})
    assert merge_models(base, left, right) == {"clean": True, "merged": expected, "conflicts": []}


def test_the_result_shares_nothing_with_the_inputs():
    base = Board(tasks=[Task(id=1)])
    for left in (base, Board(tasks=base.tasks, title="new")):
        merged(base, left, base).tasks[0].parts.append(Task(id=2))
        assert base == Board(tasks=[Task(id=1)])


def test_a_conflict_has_the_fields_name_and_the_inputs_objects():
    base, left, right = (Board(tasks=[Task(id=1, assignee=name)]) for name in (None, "a", "b"))
    pointer = "/tasks/0/owner"
    assert merge_models(base, left, right)["conflicts"] == [
        {
            "path": "/tasks/id=1/owner",
            "kind": "edit_edit",
            "base": {"present": True, "value": None, "pointer": pointer},
            "left": {"present": True, "value": "a", "pointer": pointer},
            "right": {"present": True, "value": "b", "pointer": pointer},
        }
    ]
    (conflict,) = merge_models(base, left, Board())["conflicts"]
    assert (conflict["left"]["value"], conflict["right"]) == (left.tasks[0], {"present": False})


@pytest.mark.parametrize(
    ("options", "owner"),
    [
        ({"prefer": "right"}, "b"),
        ({"rules": [{"path": "/tasks/id=1/owner", "merge": "left"}]}, "a"),
        ({"resolutions": [{"path": "/tasks/id=1/owner", "take": "base"}]}, None),
        ({"resolutions": ({"path": "/tasks/id=1/owner", "value": "c"},)}, "c"),
    ],
)
def test_settling(options, owner):
    *inputs, expected = (Board(tasks=[Task(id=1, assignee=n)]) for n in (None, "a", "b", owner))
    settled = {
        "clean": True,
        "merged": expected,
        "conflicts": [],
        "resolved": ["/tasks/id=1/owner"],
    }
    assert merge_models(*inputs, **options) == settled


def test_the_order_in_which_a_set_iterates_is_no_edit():
    class HashedLikeOne(str):
        def __hash__(self):
            return hash(1)

    text = HashedLikeOne("1")
    base, left = {1, text}, {text, 1}
    assert [*base] != [*left]
    assert merged(*holding(Any, {"tags": base}, {"tags": left}, {})).x == {}


def test_the_callers_rules_come_first_and_the_presets_last():
    inputs = holding(Annotated[list[int], Merge("append")], [], [1], [1])
    assert merged(*inputs, preset="generic").x == [1, 1]
    assert merged(*inputs, rules=[{"path": "/x", "merge": "set"}]).x == [1]
    result = merge_models(*inputs, rules=[{"path": "/y", "merge": "set"}])
    assert [each["code"] for each in result["warnings"]] == ["unused_rule"]


@pytest.mark.parametrize(
    ("choice", "days"),
    [({"take": "both"}, [1, 3, 4]), ({"take": "delete"}, [1]), ({"value": ["2030-01-09"]}, [1, 9])],
)
def test_a_stretch(choice, days):
    *inputs, expected = holding(
        list[date], *([date(2030, 1, d) for d in each] for each in ([1, 2], [1, 3], [1, 4], days))
    )
    (conflict,) = merge_models(*inputs, preset="generic")["conflicts"]
    assert conflict["right"]["value"] == [date(2030, 1, 4)]
    resolutions = [{"path": conflict["path"], **choice}]
    assert merged(*inputs, preset="generic", resolutions=resolutions) == expected


class Usage(TypedDict):
    calls: NotRequired[Count]


@dataclass(frozen=True, slots=True)
class Meter:
    calls: Count


class Pair(NamedTuple):
    name: str
    calls: Count


class Box(BaseModel, Generic[T]):
    item: T


@pytest.mark.parametrize(
    ("annotation", "wrap"),
    [
        (Count | None, int),
        (Annotated[int | None, Field(ge=0), Merge("counter")], int),
        (NewType("Calls", Count), int),
        (TypeAliasType("Calls", Count), int),
        (TypeAliasType("Named", dict[str, T], type_params=(T,))[Count], lambda n: {"a": n}),
        (dict[int, Count], lambda n: {1: n}),
        (OrderedDict[str, Count], lambda n: {"a": n}),
        (Usage, lambda n: {"calls": n}),
        (Meter, Meter),
        (Box[Count], lambda n: {"item": n}),
        (Any, Meter),
        (RootModel[Count], int),
        (Annotated[RootModel[int], Merge("counter")], int),
        (RootModel[dict[str, Count]] | None, lambda n: {"a": n}),
        (Annotated[list[Task], Merge("sequence")], lambda n: [{"id": 1, "tokens": n}]),
    ],
)
def test_a_rule_is_found_wherever_its_annotation_stands(annotation, wrap):
    *inputs, expected = holding(annotation, *map(wrap, (5, 6, 6, 7)))
    assert repr(merged(*inputs)) == repr(expected)


@pytest.mark.parametrize("annotation", [Pair, tuple[str, Count], list[str | Count]])
@pytest.mark.parametrize("preset", [None, "generic"])
def test_a_count_that_cannot_be_added_is_not_lost(annotation, preset):
    assert conflicts(*holding(annotation, ("a", 5), ("a", 6), ("a", 6)), preset=preset)


def test_a_declared_move_is_followed():
    lists = dict[str, Annotated[list[Annotated[Task, Merge("moves")]], Merge("sequence")]]
    card, edited = Task(id=1), Task(id=1, tokens=5)
    boards = [([card], []), ([], [card]), ([edited], []), ([], [edited])]
    *inputs, expected = holding(lists, *({"todo": todo, "done": done} for todo, done in boards))
    assert merged(*inputs) == expected


def test_lines_are_never_joined():
    inputs = holding(list[str], ["a\n", "b"], ["a\n", "b\n", "c"], ["a\n", "b\n", "d"])
    (conflict,) = merge_models(*inputs, preset="generic")["conflicts"]
    both = [{"path": conflict["path"], "take": "both"}]
    assert merged(*inputs, preset="generic", resolutions=both).x == ["a\n", "b\n", "c\n", "d"]


class Colour(Enum):
    RED = "r"
    BLUE = "b"


NOON = datetime(2030, 1, 1, 12, tzinfo=timezone(timedelta(hours=2)))
LATER = datetime(2030, 1, 1, 11, tzinfo=UTC)
TINY = "0." + "0" * 40


@pytest.mark.parametrize(
    ("annotation", "values"),
    [
        (Annotated[Decimal, Merge("counter")], ["19.90", "20.00", "20.00", "20.10"]),
        (Annotated[Decimal, Merge("counter")], ["0", "1", f"{TINY}1", f"1{TINY[1:]}1"]),
        (Annotated[float, Merge("counter")], [0.1, 0.1 + 0.2, 1.1, 1.3]),
        (Annotated[timedelta, Merge("counter")], [1, 2.5, 3, 4.5]),
        (Annotated[datetime, Merge("max")], [NOON - timedelta(1), NOON, LATER, LATER]),
        (Annotated[str, Merge("text")], ["a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n"]),
        (Annotated[deque[bytes], Merge("append")], [[], [b"\xff"], [b""], [b"\xff", b""]]),
        (frozenset[tuple[int, Colour]], [[(1, "r")], [], [(1, "r"), (1, "b")], [(1, "b")]]),
        (set[int | str], [{0}, {0, 1}, {0, "1"}, {0, 1, "1"}]),
        (dict[Colour, int], [{}, {"r": 1}, {"b": 2}, {"r": 1, "b": 2}]),
        (Counter[str], [{"a": 1}, {"a": 2}, {"a": 1, "b": 3}, {"a": 2, "b": 3}]),
        (float, [0, float("inf"), 0, float("inf")]),
        (date | str, [date(2030, 1, 1), "2030-01-01", date(2030, 1, 1), "2030-01-01"]),
        (Any, [[1], [1], (1,), (1,)]),
    ],
)
def test_values_keep_their_types(annotation, values):
    *inputs, expected = holding(annotation, *values)
    result = merged(*inputs)
    assert (result, type(result.x), result.model_dump()) == (
        expected,
        type(expected.x),
        expected.model_dump(),
    )
    assert isinstance(result.x, set | frozenset) or repr(result.x) == repr(expected.x)


class Cat(BaseModel):
    name: str = "a"
    meals: Count = 0


class Dog(BaseModel):
    name: str = "a"
    meals: int = 0


def test_a_union_of_different_models_is_one_value():
    assert conflicts(*holding(Cat | Dog, Cat(), Dog(), Cat(name="b"))) == [("/x", "edit_edit")]
    inputs = holding(Cat | Dog, Cat(), Dog(meals=1), Dog(name="b"))
    assert conflicts(*inputs) == [("/x", "edit_edit")]
    assert merged(*inputs, prefer="left").x == Dog(meals=1)


def test_each_model_of_a_union_has_its_own_rules():
    pets = ([Cat(meals=n), Dog(name="b", meals=n)] for n in (1, 2, 2))
    inputs = holding(Annotated[list[Cat | Dog], Merge("keyed", key="name")], *pets)
    assert merged(*inputs).x == [Cat(meals=3), Dog(name="b", meals=2)]


def test_a_change_of_model_counts_in_a_sequence():
    new = Cat(name="new")
    inputs = holding(list[Cat | Dog], [Cat()], [new, Dog()], [Cat(meals=1)])
    assert conflicts(*inputs, preset="generic") == [("/x/0", "edit_edit")]
    inputs = holding(list[Cat | Dog], [Cat()], [Dog()], [new, Cat()])
    assert merged(*inputs, preset="generic").x == [new, Dog()]


class Account(BaseModel, frozen=True, extra="allow", strict=True):
    token: SecretStr = SecretStr("first")
    hidden: int = Field(0, exclude=True)
    masked: str = "plain"
    unset: int = 0
    _cursor: int = PrivateAttr(0)

    @field_serializer("masked")
    def mask(self, value):
        return "***"

    @computed_field
    @cached_property
    def twice(self) -> int:
        return 2 * self.hidden


def test_what_a_dump_would_lose_is_merged():
    base, left = Account(), Account(token=SecretStr("second"), more=(1,))
    right = Account(hidden=2)
    right._cursor = 3
    assert base.twice == left.twice == 0
    result = merged(base, left, right)
    assert (result.token.get_secret_value(), result.masked) == ("second", "plain")
    assert (result.twice, result.more, result._cursor) == (4, (1,), 3)
    assert result.model_fields_set == {"token", "more", "hidden"}


def test_secrets_conflict_without_showing():
    result = merge_models(*(Account(token=SecretStr(f"hunter{n}")) for n in range(3)))
    assert result["conflicts"][0]["path"] == "/token"
    assert "hunter" not in repr(result)


@pytest.mark.parametrize(
    ("values", "start"),
    [
        ((0, [float("nan")], 0), "/left/x/0: Got nan"),
        ((0, 0, Lock()), "/right/x: Got a lock"),
        ((object(), 0, 0), "/base/x: Got a"),
        (({1: 0, "1": 0}, {}, {}), "/base/x: Two of its keys"),
        (({}, {1: 0}, {"1": 0}), "/base/x: The versions hold"),
        (({}, {1: 0}, {1.0: 1}), "/base/x: The versions hold"),
        ((date(2030, 1, 1), "2030-01-01", 5), "/base/x: The versions hold"),
    ],
)
def test_what_cannot_be_merged_is_refused_by_name(values, start):
    assert refusal(*holding(Any, *values)).startswith(start)


def test_depth():
    def nested(levels, inner):
        for _ in range(levels):
            inner = Box[Any](item=inner)
        return inner

    inputs = [nested(199, Cat(meals=n)) for n in (1, 2, 2)]
    result = merge_models(*inputs)["merged"]
    for _ in range(199):
        result = result.item
    assert result == Cat(meals=3)
    inputs[1].item = inputs[1]
    with pytest.raises(ToolError, match="too_deep: /left contains itself"):
        merge_models(*inputs)


def test_wrong_arguments():
    class Kitten(Cat):
        pass

    cat = Cat()
    assert refusal(cat, Dog(), cat) == "/left: Got a value of type Dog. Send a Cat, as base is."
    assert refusal(cat, cat, Kitten()).startswith("/right: Got a value of type Kitten")
    assert refusal({}, {}, {}).endswith("Send an instance of a pydantic model.")
    assert refusal(cat, cat, cat, prefer="mine").startswith("/prefer")
    assert refusal(cat, cat, cat, rules=[{"path": "x", "merge": "set"}]).startswith("/rules/0/path")
    stale = [{"path": "/name", "take": "left"}]
    assert "No conflict has the path" in refusal(cat, cat, cat, resolutions=stale)


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("count", {}, 'kind: Got the string "count". Send "keyed", '),
        ("keyed", {}, "key: Missing"),
        ("counter", {"key": "id"}, "key: counter has no key"),
        ("keyed", {"keys": "id"}, "keys: Got"),
    ],
)
def test_a_wrong_rule_fails_at_once(kind, options, message):
    with pytest.raises(ValueError, match=message):
        Merge(kind, **options)


def test_a_change_of_zone_alone_is_kept_and_max_still_compares_instants():
    class Meeting(BaseModel):
        at: Annotated[datetime, Merge("max")]

    def at(hour, zone):
        return Meeting(at=datetime(2030, 1, 1, hour, tzinfo=ZoneInfo(zone)))

    base = at(12, "Europe/Paris")
    assert (
        merge_models(base, base, at(12, "Africa/Lagos"))["merged"].at.tzinfo.key == "Africa/Lagos"
    )
    later = at(9, "America/Lima")
    assert merge_models(base, at(13, "Europe/Paris"), later)["merged"] == later
