"""Laws of merge_models over generated instances, and its agreement with merge_json."""

import json
from copy import deepcopy
from datetime import UTC, datetime, timedelta, timezone
from decimal import Decimal
from enum import Enum, IntEnum
from random import Random
from typing import Annotated, Any, Literal

import pytest
from pydantic import AfterValidator, BaseModel, Field, RootModel, SecretStr, TypeAdapter

from agent_tools import Merge, ToolError, merge_json, merge_models
from tests.core.merge import arrays, boards, task_boards
from tests.support.exact import dump

# The generator draws from so few values that they often seem to name one another.
UNCHECKED = [{"path": "", "merge": "unchecked"}]


class Colour(Enum):
    RED = "red"
    BLUE = "blue"


class Level(IntEnum):
    LOW = 0
    HIGH = 1


class Cat(BaseModel):
    kind: Literal["cat"] = "cat"
    lives: int


class Dog(BaseModel):
    kind: Literal["dog"] = "dog"
    lives: int


class Point(BaseModel, frozen=True):
    x: float


class Spot(BaseModel, frozen=True):
    x: float


class Node(BaseModel, extra="allow"):
    id: int = Field(alias="ID")
    name: Annotated[str, AfterValidator(lambda name: f"node:{name}")]
    note: str | None
    either: int | float | bool | str | Colour
    pet: Cat | Dog = Field(discriminator="kind")
    twin: Point | Spot
    level: Level
    tags: set[int | str]
    points: frozenset[Point]
    pair: tuple[Colour, bytes]
    row: tuple[int, ...]
    by_number: dict[int, list[Decimal]]
    when: datetime
    price: Annotated[Decimal, Merge("counter")]
    blob: bytes
    secret: SecretStr
    hidden: int = Field(exclude=True)
    anything: Any
    next: "Node | None"
    children: Annotated[list["Node"], Merge("keyed", key="id")]


def some(random, values):
    return random.sample(values, random.randint(0, len(values)))


def node(random, depth, number=0):
    pick = random.choice
    zone = pick([None, UTC, timezone(timedelta(hours=-5))])
    prices = [Decimal(text) for text in ("0", "19.90", "-1E+3", "0.10000000000000000001")]
    numbers = some(random, range(3)) if depth else []
    return Node(
        ID=number,
        name=pick(["", "a", "é\n/~"]),
        note=pick([None, "", "null"]),
        either=pick([2, 2.5, True, "2", "blue", Colour.RED]),
        pet=pick([Cat, Dog])(lives=pick([1, 9])),
        twin=pick([Point, Spot])(x=pick([0.1, 1e300])),
        level=pick([*Level]),
        tags=some(random, [1, "1", "a"]),
        points=some(random, [Point(x=0.5), Point(x=2)]),
        pair=(pick([*Colour]), pick([b"", b"\xff"])),
        row=some(random, [0, 1, 10**30]),
        by_number={key: some(random, prices) for key in some(random, [-1, 0, 7])},
        when=datetime(2030, 1, 1, microsecond=pick([0, 1]), tzinfo=zone),
        price=pick(prices),
        blob=random.randbytes(2),
        secret=pick("ab"),
        hidden=pick([0, 1]),
        anything=pick([None, (1, [2]), {3: {4}}, timedelta(1), Point(x=1)]),
        next=node(random, depth - 1) if depth and pick([True, False]) else None,
        children=[node(random, depth - 1, each) for each in numbers],
        **{name: pick([1, (2,), b"3"]) for name in some(random, ["extra", "a/b"])},
    )


def exactly(value):
    """Stricter than ==, which takes 1 for True and ignores an offset or a trailing zero."""
    if isinstance(value, BaseModel):
        return type(value), {name: exactly(member) for name, member in value}
    if isinstance(value, dict):
        return {repr(key): exactly(member) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return type(value), [*map(exactly, value)]
    if isinstance(value, set | frozenset):
        return type(value), sorted(map(repr, value))
    return value.get_secret_value() if isinstance(value, SecretStr) else repr(value)


def edit(random, left, right, both):
    """Gives each field to one side or neither, or goes into it so that both can edit there."""
    donor = node(random, 1)
    for name in [*Node.model_fields, *donor.model_extra][1:]:  # all but the id
        editor = random.choice([left, right, None, both])
        if editor is both and name == "next" and both.next:
            edit(random, left.next, right.next, both.next)
        elif editor is both and name == "children":
            for children in zip(left.children, right.children, both.children, strict=True):
                edit(random, *children)
        elif editor is left or editor is right:
            for each in (editor, both):
                setattr(each, name, deepcopy(getattr(donor, name)))


@pytest.mark.parametrize("preset", [None, "generic"])
@pytest.mark.parametrize("seed", range(30))
def test_laws(seed, preset):
    random = Random(seed)
    base, other = node(random, 2), node(random, 2)
    left, right, both = (deepcopy(base) for _ in range(3))
    edit(random, left, right, both)
    for *inputs, expected in [
        (base, deepcopy(base), deepcopy(base), base),
        (base, other, base, other),
        (base, base, other, other),
        (base, left, right, both),
        (base, right, left, both),
    ]:
        before = exactly(inputs)
        result = merge_models(*inputs, preset=preset, rules=UNCHECKED)
        assert exactly(result["merged"]) == exactly(expected)
        assert exactly(inputs) == before


def json_cases(seed):
    board = boards.generate(seed)
    yield board.documents, {"rules": board.rules}
    yield task_boards.generate(seed).documents(), {"preset": "generic"}
    kinds = [*arrays.KINDS.values()]
    yield kinds[seed % len(kinds)](Random(seed)).documents, {"preset": "generic"}


def both_results(documents, **options):
    """Those of merge_json and merge_models, or the messages with which they refuse."""
    models = [RootModel[Any](each) for each in documents]
    try:
        expected = merge_json(*documents, include_preview=False, parse_float=Decimal, **options)
    except ToolError as error:
        with pytest.raises(ToolError) as caught:
            merge_models(*models, **options)
        return {"refusal": error.message}, {"refusal": caught.value.message}
    result = merge_models(*models, **options)
    return expected, TypeAdapter(Any).dump_python(result)


@pytest.mark.parametrize("seed", range(150))
def test_a_model_that_holds_json_merges_as_that_json_does(seed):
    random = Random(seed)
    for documents, options in json_cases(seed):
        documents = json.loads(dump(documents), parse_float=Decimal)
        expected, result = both_results(documents, **options)
        assert result == expected
        choices = [{"take": word} for word in ("left", "right", "base", "delete", "both")]
        choices.append({"value": ["new"]})
        resolutions = [{"path": c["path"], **random.choice(choices)} for c in result["conflicts"]]
        expected, result = both_results(documents, resolutions=resolutions, **options)
        assert result == expected
