import jsonpointer
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_tools.core.pointers.dead_ends import near_key
from tests.support.exact import dump
from tests.support.handlers import call, exact_call
from tests.support.random_values import KEYS
from tests.support.strategies import documents

DOCUMENT = {"x~1": 1, "x/": 2, "": {"": 3}, "a b": 4, "n": None, "s": "hey", "l": [5, 6]}


def look_up(*pointers, document=DOCUMENT, **options):
    return call("resolve_json_pointers", document=document, pointers=pointers, **options)["results"]


@pytest.mark.parametrize(
    ("pointer", "value"),
    [("", DOCUMENT), ("/x~01", 1), ("/x~1", 2), ("//", 3), ("/n", None), ("/l/1", 6)],
)
def test_found(pointer, value):
    assert look_up(pointer) == [{"pointer": pointer, "found": True, "value": value}]


@pytest.mark.parametrize(
    ("pointer", "code", "token_index", "words"),
    [
        ("l/0", "invalid_syntax", None, 'starts with "/"'),
        ("#/l", "invalid_syntax", None, 'drop the "#"'),
        ("/missing/~2", "invalid_syntax", 1, "~0"),
        ("/l~", "invalid_syntax", 0, "~0"),
        ("/a%20b", "missing_key", 0, '"a b"'),
        ("/l/01", "invalid_index", 1, "array of 2 elements"),
        ("/l/-1", "invalid_index", 1, "not an index"),
        ("/l/1\n", "invalid_index", 1, "not an index"),
        ("/l/\u0661", "invalid_index", 1, "not an index"),
        ("/l/", "invalid_index", 1, "not an index"),
        ("/l/2", "index_out_of_range", 1, "/l has 2 elements"),
        pytest.param("/l/" + "1" * 5000, "index_out_of_range", 1, "2 elements", id="huge index"),
        ("/l/-", "append_position", 1, "2 elements"),
        ("/s/0", "not_a_container", 1, 'the string "hey"'),
        ("/n/a", "not_a_container", 1, "/n is null"),
    ],
)
def test_a_failure_says_what_is_there_and_stops_nothing(pointer, code, token_index, words):
    failed, later = look_up(pointer, "/n")
    assert (failed["found"], later["found"]) == (False, True)
    assert (failed["error"]["code"], failed["error"]["token_index"]) == (code, token_index)
    assert words in failed["error"]["message"]


def message(pointer, document):
    return look_up(pointer, document=document)[0]["error"]["message"]


def among_others(key, others=20):
    return {**{f"other{n}": 0 for n in range(others)}, key: {}}


@pytest.mark.parametrize(
    ("token", "key"),
    [
        ("script", "scripts"),
        ("SCRIPTS", "scripts"),
        ("scripts ", "scripts"),
        ("scirpts", "scripts"),
        ("scrpts", "scripts"),
        ("xscripts", "scripts"),
        ("skripts", "scripts"),
        ("user_id", "userId"),
        ("USERNAME", "userName"),
        ("id", "ID"),
    ],
)
def test_a_missed_key_names_a_near_match(token, key):
    assert f'(did you mean "{key}"?)' in message(f"/{token}", among_others(key))


def test_a_usual_slip_is_found_in_an_object_of_any_size():
    assert 'did you mean "scripts"' in message("/script", among_others("scripts", 50_000))


def test_a_near_match_is_spelled_for_a_pointer():
    assert 'did you mean "@types~1node"' in message("/@types~1nod", among_others("@types/node"))


@pytest.mark.parametrize(("token", "key"), [("x", "y"), ("task12", "task13"), ("start", "status")])
def test_another_word_is_no_near_match(token, key):
    assert "did you mean" not in message(f"/{token}", among_others(key))


@pytest.mark.parametrize(
    ("pointer", "document", "spelling"),
    [
        ("/src/app.py/lines", among_others("src/app.py", 50_000), "src~1app.py"),
        ("/a/b/c", {"a/b": 0, "a/b/c": 0}, "a~1b~1c"),
        ("//users/get", {"/users": {"get": 0}}, "~1users"),
        ("/users/{id}/get", {"/users/{id}": {"get": 0}}, "~1users~1{id}"),
        ("/./cli", {"./cli": "cli.js"}, ".~1cli"),
    ],
)
def test_a_key_with_a_slash_is_spelled_out(pointer, document, spelling):
    assert f'mean "{spelling}"?)' in message(pointer, document)


def test_the_search_for_a_near_match_does_not_grow_with_the_object():
    class Endless:
        def __contains__(self, key):
            return False

        def __iter__(self):
            yield from (f"key{n}" for n in range(1000))
            pytest.fail("The search read on.")

    assert near_key(Endless(), "keys") is None


def test_a_leading_zero_at_the_root():
    error = look_up("/01", document=[5, 6])[0]["error"]
    assert (error["code"], error["token_index"]) == ("invalid_index", 0)


def test_a_string_is_never_parsed():
    result = call("resolve_json_pointers", document="[1]", pointers=["", ""])
    assert [lookup["value"] for lookup in result["results"]] == ["[1]", "[1]"]
    assert [warning["code"] for warning in result["warnings"]] == ["looks_like_json_text"]
    assert "warnings" not in call("resolve_json_pointers", document="[draft] a", pointers=[])


def test_json_text():
    results = look_up("/a", "/b", document='{"a": 1e400, "b": "x"}', json_text=True)
    assert [lookup["value"] for lookup in results] == ["1e400", '"x"']


@given(documents, st.lists(st.lists(st.sampled_from([*KEYS, "1", "01", "-"]), max_size=3)))
def test_agrees_with_the_jsonpointer_package(document, token_lists):
    pointers = [jsonpointer.JsonPointer.from_parts(tokens).path for tokens in token_lists]
    results = exact_call("resolve_json_pointers", document=document, pointers=pointers)["results"]
    for pointer, result in zip(pointers, results, strict=True):
        expected = jsonpointer.resolve_pointer(document, pointer, default=...)
        found = expected is not ... and not isinstance(expected, jsonpointer.EndOfList)
        assert result["found"] == found
        if found:
            assert dump(result["value"]) == dump(expected)
