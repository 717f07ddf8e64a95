"""Tokens like id=7, checked against a search that reads the whole array each time."""

import json
from collections import Counter
from random import Random

import pytest

from agent_tools.core.errors import ToolError
from agent_tools.core.limits import Effort
from agent_tools.core.pointers import IdIndex, locate
from tests.support.awkward_ids import IDS, SCALARS, by_index, escape, records, token_for
from tests.support.exact import dump, load
from tests.support.handlers import call, exact_call
from tests.tools.patch_calls import op, patch

BOARD = {"tasks": [{"id": 7, "n": 0}, {"id": "7", "n": 1}, {"id": "T=3", "n": 2}], "id=7": 3}


def read(document, *pointers):
    results = exact_call("resolve_json_pointers", document=document, pointers=[*pointers])
    return [result.get("value", ...) for result in results["results"]]


def applied(document, operations):
    """The patched document, or None."""
    return exact_call("apply_json_patch", document=document, patch=operations).get("document")


@pytest.mark.parametrize(
    ("pointer", "value"),
    [
        ("/tasks/id=7/n", 0),
        ("/tasks/id=7.0/n", 0),
        ('/tasks/id="7"/n', 1),
        ('/tasks/id="\\u0037"/n', 1),
        ("/tasks/id=T=3/n", 2),
        ('/tasks/id="T=3"/n', 2),
        ("/tasks/n=1/id", "7"),
        ("/id=7", 3),
    ],
)
def test_a_token_names_an_element_in_an_array_and_a_member_in_an_object(pointer, value):
    assert read(BOARD, pointer) == [load(json.dumps(value))]


def test_every_scalar_names_its_own_element():
    array = [{"a/~": value} for value in SCALARS]
    assert read(array, *(f"/{token_for(value, 'a/~')}" for value in SCALARS)) == array


def test_an_add_inserts_before_the_element():
    result = patch([{"id": 1}, {"id": 2}], op("add", "/id=2", 0), op("copy", "/id=1", source="/1"))
    assert result["document"] == [0, {"id": 1}, 0, {"id": 2}]


@pytest.mark.parametrize("token", ["id=2", "id=3"], ids=["several", "none"])
def test_a_token_without_exactly_one_match_fails_the_whole_patch(token):
    result = patch([{"id": 1}, {"id": 2}], op("replace", "/0/id", 2), op("remove", f"/{token}"))
    assert result.keys() == {"applied", "error"}
    assert (result["error"]["code"], result["error"]["operation_index"]) == ("invalid_index", 1)


@pytest.mark.parametrize(("source", "path"), [("/0", "/id=1/x"), ("/id=1", "/0/x")])
def test_an_element_cannot_move_into_itself_under_another_name(source, path):
    result = patch([{"id": 1}, {"id": 2}], op("move", path, source=source))
    assert result["error"]["code"] == "invalid_move"


def test_a_patch_edits_the_same_element_after_a_shuffle():
    for seed in range(100):
        random = Random(seed)
        array = [{"id": name} for name in random.sample(IDS, len(IDS))]
        edited, removed = random.sample(IDS, 2)
        edits = [op("remove", f"/{token_for(removed)}"), op("add", f"/{token_for(edited)}/x", "")]
        assert applied(array, edits) == [
            {"id": edited, "x": ""} if record["id"] == edited else record
            for record in array
            if record["id"] != removed
        ]


def random_operation(random, ids):
    """Among few ids, so that operations repeat, change and remove the ids that later ones use."""

    def element():
        return random.choice(["0", "1", "-", *map(token_for, ids), *map(token_for, ids)])

    def pointer():
        inside = ["", "", "", "", "/id", "/value", "/parts", f"/parts/{element()}"]
        array = f"/{random.choice('ab')}"
        return array if random.random() < 0.02 else f"{array}/{element()}{random.choice(inside)}"

    name, path = random.choice(["add", "add", "remove", "replace", "move", "copy"]), pointer()
    value = random.choice(ids) if path.endswith("/id") else {"id": random.choice(ids)}
    return op(name, path, None if name == "remove" else value, pointer())


def in_plain_terms(document, operation):
    """The operation by index, or None if an id in it does not name one element."""
    source = by_index(document, operation["from"]) if operation["op"] in ("move", "copy") else ""
    if operation["op"] == "move" and source and by_index(document, operation["path"]) != source:
        document = applied(document, [op("remove", source)])  # which comes first
    path = by_index(document, operation["path"])
    return None if None in (source, path) else operation | {"from": source, "path": path}


def test_a_long_patch_does_what_its_operations_do_by_index_on_values_and_on_text():
    reached = Counter()
    for seed in range(40):
        random = Random(seed)
        ids = random.sample(IDS, 6)
        start = document = {"a": records(random, ids), "b": records(random, ids)}
        named, plain = [], []
        for operation in (random_operation(random, ids) for _ in range(60)):
            same = in_plain_terms(document, operation)
            if same is None:
                assert applied(start, [*named, operation]) is None, seed
                reached["refused"] += 1
            elif after := applied(document, [same]):
                document, named, plain = after, [*named, operation], [*plain, same]
                reached[operation["op"]] += "=" in operation["path"]
        assert applied(start, named) == document, seed
        text = dump(start).replace("},", "}, // note\n")
        by_id, expected = (
            call("apply_json_patch", document=text, patch=dump(operations), syntax="jsonc")
            for operations in (named, plain)
        )
        assert by_id == expected, seed
    assert (len(reached), min(reached.values()) >= 10) == (6, True), reached


def test_the_sides_of_a_merge_may_be_patches_by_id():
    left = [op("remove", "/tasks/id=7"), op("replace", "/tasks/id=T=3/n", 5)]
    rules = [{"path": "/tasks", "merge": "keyed", "key": "id"}]
    right = [op("replace", '/tasks/id="7"/n', 6)]
    result = call("merge_json", base=BOARD, left=left, right=right, rules=rules, as_patches=True)
    merged = patch(BOARD, *result["merged"])["document"]
    assert merged["tasks"] == [{"id": "7", "n": 6}, {"id": "T=3", "n": 5}]


@pytest.mark.parametrize("key", ["id", "", "a/~", "keys"])
def test_a_keyed_conflicts_path_resolves_in_each_side_that_has_the_value(key):
    rules = [{"path": path, "merge": "keyed", "key": key} for path in ("", "/*/parts")]
    rules.append({"path": "", "merge": "unchecked"})  # a failed check shows edits at other paths
    reached = Counter()
    for seed in range(20):
        random = Random(seed)
        ids = random.sample(SCALARS, 5)

        def version(side, levels=1, random=random, ids=ids):
            parts = (lambda: {"parts": version(side, 0)}) if levels else dict
            return [{key: name, "v": side, **parts()} for name in ids if random.random() < 0.8]

        sides = {side: version(side) for side in ("base", "left", "right")}
        for conflict in exact_call("merge_json", **sides, rules=rules)["conflicts"]:
            for side, document in sides.items():
                assert read(document, conflict["path"]) == [conflict[side].get("value", ...)]
            reached[conflict["path"].count(f"/{escape(key)}=")] += 1
    assert min(reached[1], reached[2]) > 25


def test_a_member_is_searched_once_and_ever_more_members_are_refused():
    array, ids = [dict.fromkeys("abc", "x"), *[None] * 1000], IdIndex(Effort(1500))
    assert [locate(array, [f"{member}=x"], ids) for member in "ab" * 50] == [[0]] * 100
    with pytest.raises(ToolError, match="invalid_arguments"):
        locate(array, ["c=x"], ids)
