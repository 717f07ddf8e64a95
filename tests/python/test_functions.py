"""The Python functions give what HTTP gives, on Python's own values."""

import json
import pickle
from collections import OrderedDict, defaultdict
from copy import deepcopy
from datetime import date
from decimal import Decimal
from enum import Enum, IntEnum
from fractions import Fraction
from inspect import signature
from random import Random
from typing import get_args

import pytest
from pydantic import ConfigDict, TypeAdapter

import agent_tools
from agent_tools import ToolError, apply_json_patch, diff_json, merge_json, resolve_json_pointers
from tests.release.calls import tool_calls
from tests.release.documents import board, edited, text
from tests.support.handlers import TOOL, call, post


def round_trip(value):
    return apply_json_patch(value, [])["document"]


def refusal(function, *args, **kwargs):
    with pytest.raises(ToolError) as raised:
        function(*args, **kwargs)
    return raised.value


def nested(levels, leaf):
    for _ in range(levels):
        leaf = {"a": leaf}
    return leaf


def containers(value):
    if isinstance(value, dict | list):
        yield id(value)
        for child in value.values() if isinstance(value, dict) else value:
            yield from containers(child)


def number(spelling):
    fits_a_float = Fraction(repr(float(spelling))) == Fraction(spelling)
    return float(spelling) if fits_a_float else Decimal(spelling)


def calls_with_rules_and_syntaxes(random):
    kinds = ["sequence", "append", "counter", "text", "members", "max", "left"]
    for _ in range(20):
        base = board(random)
        base, left, right = json.loads(text([base, edited(random, base), edited(random, base)]))
        rules = [{"path": "/**", "merge": kind} for kind in random.sample(kinds, 3)]
        sides = {"base": base, "left": left, "right": right}
        yield "merge_json", sides | {"rules": rules, "preset": "generic"}

        patches = {
            n: call("diff_json", source=base, target=sides[n])["patch"] for n in ("left", "right")
        }
        yield "merge_json", sides | patches | {"rules": rules, "as_patches": True}

        flags = dict.fromkeys(["by_id", "include_old", "ignore_order"], True) | {"ignore": ["/cfg"]}
        yield "diff_json", {"source": base, "target": left} | flags
        added = [{"op": "add", "path": "/new/inner", "value": 1}]
        yield "apply_json_patch", {"document": base, "patch": added, "create_parents": True}

        syntax = random.choice(["jsonc", "jsonl"])
        texts = {
            name: f"// {name}\n{text(side)}"
            if syntax == "jsonc"
            else "\n".join(map(text, side["tasks"]))
            for name, side in sides.items()
        }
        options = {"syntax": syntax}
        yield "merge_json", texts | options | {"rules": rules}
        yield "diff_json", options | {"source": texts["base"], "target": texts["left"]}
        yield (
            "resolve_json_pointers",
            options | {"document": texts["base"], "pointers": ["/0", "/cfg"]},
        )
        yield "apply_json_patch", options | {"document": texts["base"], "patch": patches["left"]}

        clocks = {"base": {}, "left": {"l": 1}, "right": {"r": 1}}
        versions = [{"id": n, "clock": clocks[n], "document": sides[n]} for n in sides]
        yield "reconcile_versions", {"versions": versions, "rules": rules, "preset": "generic"}
        edits = [{"id": n, "document": sides[n]} for n in ("left", "right")]
        yield "reconcile_versions", {"versions": edits, "base": base, "rules": rules}
        edits = [{"id": n, "document": texts[n]} for n in ("left", "right")]
        yield "reconcile_versions", options | {"versions": edits, "base": texts["base"]}


@pytest.fixture(scope="module")
def generated():
    """The calls that have their required arguments, and that `json.loads` reads faithfully."""
    calls = defaultdict(list)
    for name, body in tool_calls(Random(2), scale=1):
        required = signature(getattr(agent_tools, name)).parameters.keys() - {"options"}
        if body.endswith("}") and "1e400" not in body and required <= json.loads(body).keys():
            calls[name].append(json.loads(body))
    for name, arguments in calls_with_rules_and_syntaxes(Random(2)):
        calls[name].append(arguments)
    return calls


@pytest.mark.parametrize("name", TOOL)
def test_it_agrees_with_http_and_with_its_return_type(name, generated):
    function = getattr(agent_tools, name)
    returns = TypeAdapter(
        list[signature(function).return_annotation], config=ConfigDict(strict=True)
    )
    assert len(generated[name]) >= 10
    answered = set()
    for arguments in generated[name]:
        untouched = deepcopy(arguments)
        try:
            result = function(**arguments)
        except ToolError as error:
            result = {"error": {"code": error.code, "message": error.message, **error.fields}}
        else:
            assert returns.validate_python([result]) == [result]
            answered |= arguments.keys()
        # As text, which tells True from 1 and 1.0, and shows the order of members.
        assert repr(result) == repr(json.loads(post(name, arguments)["body"], parse_float=number))
        assert repr(arguments) == repr(untouched)
        assert set(containers(result)).isdisjoint(containers(arguments))
    assert answered == TOOL[name].arguments.model_fields.keys()


@pytest.mark.parametrize("name", TOOL)
def test_its_signature_names_the_tools_arguments(name):
    parameters = dict(signature(getattr(agent_tools, name)).parameters)
    options = parameters.pop("options", None)
    optional = get_args(options.annotation)[0].__optional_keys__ if options else set()
    fields = TOOL[name].arguments.model_fields
    assert list(parameters) == [name for name, field in fields.items() if field.is_required()]
    assert optional == {"parse_float", *fields} - parameters.keys()


@pytest.mark.parametrize(
    ("given", "returned"),
    [
        *((same, same) for same in (True, 1, 1.0, -0.0, 0.1, 5e-324, 1e22, 2**64 + 1, "\ud800")),
        (Decimal("5"), 5),
        (Decimal("19.90"), 19.9),
        (Decimal("1E+400"), Decimal("1E+400")),
        (Decimal("1E-400"), Decimal("1E-400")),
        (Decimal("9007199254740993.0"), Decimal("9007199254740993.0")),
        (Decimal("0." + "1" * 50), Decimal("0." + "1" * 50)),
    ],
    ids=ascii,
)
def test_a_scalar_comes_back_exactly(given, returned):
    assert repr(round_trip(given)) == repr(returned)


def test_an_integer_may_have_more_digits_than_python_prints():
    assert round_trip(-(10**5000) - 1) + 10**5000 == -1


def test_equality_is_that_of_json():
    assert not diff_json([True], [1])["equal"]
    assert diff_json([1, 0.1], [1.0, Decimal("0.10")])["equal"]
    assert merge_json(1, True, 1)["merged"] is True


def test_a_subclass_counts_as_its_plain_value():
    word, level = Enum("Word", {"A": "a"}, type=str).A, IntEnum("Level", "LOW").LOW
    ratio = type("Ratio", (float,), {"__repr__": lambda self: "half"})(0.5)
    given = OrderedDict({word: defaultdict(list, b=[word, level, ratio])})
    assert repr(round_trip(given)) == "{'a': {'b': ['a', 1, 0.5]}}"


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (float("nan"), "nan"),
        (float("-inf"), "finite number"),
        (Decimal("sNaN"), "sNaN"),
        ({1: "a"}, "keys are strings"),
        (b"1", "type bytes"),
        ((1, 2), "type tuple"),
        ({1}, "type set"),
        (date(2000, 1, 1), "type date"),
    ],
)
def test_outside_a_merge_what_json_cannot_hold_is_refused_where_it_stands(value, cause):
    error = refusal(diff_json, 1, {"a/b": [0, value]})
    [detail] = error.fields["details"]
    assert (error.code, detail["path"]) == ("invalid_arguments", "/target/a~1b/1")
    assert cause in detail["message"]


def test_an_argument_that_is_a_list_may_be_a_tuple():
    assert resolve_json_pointers([7], ("/0",))["results"][0]["value"] == 7
    assert apply_json_patch([], ({"op": "add", "path": "/0", "value": 1},))["document"] == [1]
    assert merge_json([], [1], [2], rules=({"path": "", "merge": "set"},))["merged"] == [1, 2]


def test_a_document_may_nest_200_levels():
    base, left, right = (nested(199, leaf) for leaf in ({}, {"l": 1}, {"r": 2}))
    merged = nested(199, {"l": 1, "r": 2})
    assert merge_json(base, left, right)["merged"] == merged
    assert apply_json_patch(base, diff_json(base, left)["patch"])["document"] == left
    versions = [
        {"id": name, "clock": clock, "document": document}
        for name, clock, document in [
            ("o", {}, base),
            ("l", {"l": 1}, left),
            ("r", {"r": 1}, right),
        ]
    ]
    assert agent_tools.reconcile_versions(versions)["merged"] == merged


@pytest.mark.parametrize("kind", ["sequence", "counter", "members"])
@pytest.mark.parametrize("as_text", [False, True])
def test_so_it_may_under_a_rule(kind, as_text):
    def document(leaf):
        for _ in range(99):
            leaf = [{"id": 1, "in": leaf}]
        return json.dumps([leaf]) if as_text else [leaf]

    sides = map(document, ({"n": 0}, {"n": 0, "l": 1}, {"n": 2}))
    rules = [{"path": "/**", "merge": each} for each in (kind, "sequence")]
    merged = merge_json(*sides, rules=rules, json_text=as_text)["merged"]
    assert merged == document({"n": 2, "l": 1})


@pytest.mark.parametrize("levels", [201, 210, 5000])
def test_a_deeper_one_is_refused(levels):
    error = refusal(diff_json, 1, nested(levels, 0))
    assert (error.code, error.message.split()[0]) == ("too_deep", "/target")


def test_a_cycle_is_refused_but_a_shared_part_is_not():
    part = []
    first, second = round_trip([part, part])
    assert first is not second
    part.extend([part, part])
    assert "contains itself" in refusal(round_trip, part).message


def test_no_other_limit_applies():
    found = resolve_json_pointers("x" * 700, [""] * 10_001)["results"]
    assert len(found) == 10_001
    assert len(round_trip("x" * 7_000_000)) == 7_000_000


def test_an_error_explains_itself_and_crosses_to_another_process():
    versions = [{"id": actor, "clock": {"p": 1, actor: 1}, "document": 0} for actor in "ab"]
    error = pickle.loads(pickle.dumps(refusal(agent_tools.reconcile_versions, versions)))
    assert (error.code, error.fields["clock"]) == ("missing_ancestor", {"p": 1})
    assert str(error) == f"missing_ancestor: {error.message}"
