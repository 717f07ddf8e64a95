"""Bad input gets the same clear error over HTTP and MCP, and never a 5xx."""

import json

import pytest

from tests.support.handlers import TOOL, as_lambda_sends, call, invoke, post, post_mcp, refusal

POINTERS = "resolve_json_pointers"


def nested(levels, inner="0", opening='{"a":', closing="}"):
    return opening * levels + inner + closing * levels


def mcp_error(reply):
    answer = json.loads(reply["body"])
    if "error" in answer:
        return answer["error"]["data"]["error"]
    assert answer["result"]["isError"]
    return json.loads(answer["result"]["content"][0]["text"])["error"]


def merge_of(base, left, right, **options):
    return {"base": base, "left": left, "right": right, **options}


LONG_KEY = "k" * 100_000
REFUSALS = {
    "not JSON": (POINTERS, '{"document": NaN}', 400, "invalid_json"),
    "text that is not JSON": (
        POINTERS,
        {"document": "{", "pointers": [], "json_text": True},
        400,
        "invalid_json",
    ),
    "a value for text": (
        POINTERS,
        {"document": {}, "pointers": [], "json_text": True},
        422,
        "invalid_arguments",
    ),
    "wrong types": (
        POINTERS,
        {"document": 1, "pointers": [1], "json_text": "yes"},
        422,
        "invalid_arguments",
    ),
    "a level too deep": (POINTERS, f'{{"pointers":[],"document":{nested(201)}}}', 422, "too_deep"),
    "text a level too deep": (
        POINTERS,
        {"document": nested(201), "pointers": [], "json_text": True},
        422,
        "too_deep",
    ),
    "far too deep": (POINTERS, f'{{"document":{nested(100_000)}}}', 422, "too_deep"),
    "too large": (
        POINTERS,
        {"document": "x" * 3_000_000, "pointers": []},
        413,
        "request_too_large",
    ),
    "too many pointers": (
        POINTERS,
        {"document": 0, "pointers": [""] * 10_001},
        422,
        "invalid_arguments",
    ),
    "too many rules": (
        "merge_json",
        merge_of(0, 0, 0, rules=[{"path": "", "merge": "set"}] * 101),
        422,
        "invalid_arguments",
    ),
    "too many resolutions": (
        "merge_json",
        merge_of(0, 0, 0, resolutions=[0] * 10_001),
        422,
        "invalid_arguments",
    ),
    "too many operations": (
        "apply_json_patch",
        {"document": 0, "patch": [{"op": "test", "path": "", "value": 0}] * 1001},
        422,
        "invalid_arguments",
    ),
    "too many versions": (
        "reconcile_versions",
        {"versions": [{"id": str(n), "clock": {}} for n in range(1001)]},
        422,
        "invalid_arguments",
    ),
    "many bad counters": (
        "compare_vector_clocks",
        {"left": dict.fromkeys(map(str, range(99))), "right": {"\\" * 9999: -1}},
        422,
        "invalid_arguments",
    ),
    "the root many times": (
        POINTERS,
        {"document": "x" * 1_000_000, "pointers": [""] * 10_000},
        422,
        "result_too_large",
    ),
    "a result that escaping doubles": (
        POINTERS,
        {"document": '"' * 1_000_000, "pointers": [""] * 2},
        422,
        "result_too_large",
    ),
    "conflicts under a long key": (
        "merge_json",
        merge_of(*({LONG_KEY: dict.fromkeys(map(str, range(9999)), n)} for n in range(3))),
        422,
        "result_too_large",
    ),
    "settled under a long key": (
        "merge_json",
        merge_of(
            *({LONG_KEY: dict.fromkeys(map(str, range(9999)), n)} for n in range(3)), prefer="left"
        ),
        422,
        "result_too_large",
    ),
    "changes under a long key": (
        "diff_json",
        {"source": {LONG_KEY: []}, "target": {LONG_KEY: [0] * 999}},
        422,
        "result_too_large",
    ),
    "a patch that doubles": (
        "apply_json_patch",
        {"document": ["x" * 99], "patch": [{"op": "copy", "from": "", "path": "/-"}] * 40},
        422,
        "result_too_large",
    ),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_both_transports_refuse_alike_and_the_next_call_works(case):
    name, arguments, status, code = REFUSALS[case]
    over_http, over_mcp = post(name, arguments), post_mcp(name, arguments)
    assert over_http["statusCode"] == status
    assert over_mcp["statusCode"] < 500
    for error in (json.loads(over_http["body"])["error"], mcp_error(over_mcp)):
        assert error["code"] == code
        assert 0 < len(error["message"]) <= 500
        assert ("details" in error) == (code == "invalid_arguments")
        assert len(error.get("details", [])) <= 20
    assert "error" not in call(name, TOOL[name].example)


@pytest.mark.parametrize("json_text", [False, True])
@pytest.mark.parametrize("shape", [('{"a":', "}"), ("[", "]"), ('[{"id":1,"a":', "}]")])
def test_every_tool_takes_the_deepest_documents(shape, json_text):
    levels = 199 // len(shape[1])
    texts = [nested(levels, inner, *shape) for inner in ("1", "1.0", "1e0", "2", "3")]
    texts = [
        f'{{"a":{text}}}' if len(shape[1]) == 1 else f'{{"a":{{"a":{text}}}}}' for text in texts
    ]
    base, *others = texts if json_text else map(json.loads, texts)
    rules = [{"path": "/a/a" + "/*/a" * n, "merge": "keyed", "key": "id"} for n in range(100)]
    versions = [
        {"id": str(n), "clock": {str(n): min(n, 1)}, "document": document}
        for n, document in enumerate([base, *others])
    ]
    patch = [{"op": "test", "path": "", "value": json.loads(texts[1])}]
    for name, arguments in [
        ("merge_json", merge_of(base, *others[:2], rules=rules)),
        ("merge_json", merge_of(base, *others[2:], rules=rules, prefer="right")),
        ("reconcile_versions", {"versions": versions, "rules": rules}),
        ("diff_json", {"source": base, "target": others[2]}),
        (
            "apply_json_patch",
            {"document": base, "patch": json.dumps(patch) if json_text else patch},
        ),
        (POINTERS, {"document": base, "pointers": [""]}),
    ]:
        arguments["json_text"] = json_text
        result = json.loads(post_mcp(name, arguments)["body"])["result"]
        assert result["structuredContent"] == call(name, arguments)


def test_the_request_limit_is_exact_and_in_bytes():
    def body(size):
        frame = '{"pointers":[],"document":"é%s"}'
        return frame % ("x" * (size - len((frame % "").encode())))

    assert post(POINTERS, body(3_000_000))["statusCode"] == 200
    assert post(POINTERS, body(3_000_001))["statusCode"] == 413


@pytest.mark.parametrize(("send", "copies"), [(post, 4), (post_mcp, 12)])
def test_the_largest_reply_fits_in_lambdas_envelope(send, copies):
    def reply(size):
        return send(POINTERS, {"document": '"' * (size // copies // 4), "pointers": [""] * 4})

    assert 5_990_000 < len(as_lambda_sends(reply(5_998_000))) <= 6_000_000
    assert "result_too_large" in reply(6_000_000)["body"]


def test_an_error_says_what_arrived_and_what_to_send():
    assert refusal(POINTERS, document=1, pointers="/a")["details"] == [
        {"path": "/pointers", "message": 'Got the string "/a". Send an array.'}
    ]
    unknown, missing = refusal(POINTERS, document=1, pointer=["/a"])["details"]
    assert (
        unknown["message"]
        == '"pointer" is unknown. Use only: document, pointers, json_text, syntax.'
    )
    assert missing["path"] == "/pointers"
    assert refusal(POINTERS, [])["details"][0]["path"] == ""
    assert "/left" in refusal("merge_json", merge_of("1", "[1,]", "1", json_text=True))["message"]


def test_a_body_may_be_absent_base64_or_marked_with_a_bom():
    assert "it is empty" in invoke(POINTERS, "/sites/agent-json-pointer/call")["body"]
    assert call(POINTERS, b"\xef\xbb\xbf \r\n" + TOOL[POINTERS].example.encode())["results"]


def test_a_lone_surrogate_comes_back_escaped():
    arguments = {"document": {"\ud800": "\udc00é"}, "pointers": ["", "/\udfff"]}
    assert call(POINTERS, arguments)["results"][0]["value"] == arguments["document"]
    assert b"ud800" in as_lambda_sends(post_mcp(POINTERS, arguments))


def test_a_duplicate_key_warns_and_the_last_wins():
    result = call(POINTERS, '{"document":{"a":1,"a":2},"pointers":["/a"]}')
    assert result["results"][0]["value"] == 2
    assert result["warnings"][0]["code"] == "duplicate_key"
    assert '"a"' in result["warnings"][0]["message"]
