"""The calls of `load`, with their right answers. Each holds a text and a number of its own."""

import json


def good_calls(text, n):
    """Each tool's arguments, and what its result must have."""
    groups = _basic_calls, _calls_with_rules, _calls_with_presets, _calls_by_id
    return [call for group in groups for call in group(text, n)]


def check_answer(answer, expected):
    """Fields must be equal. Conflicts go by their paths, and warnings by their codes."""
    summary = {
        "paths": [conflict["path"] for conflict in answer.get("conflicts", ())],
        "codes": [warning["code"] for warning in answer.get("warnings", ())],
    }
    assert (answer | summary).items() >= expected.items(), answer


def _merge(base, left, right, **options):
    return {"base": base, "left": left, "right": right, **options}


def _basic_calls(text, n):
    versions = [
        {
            "id": f"{text}{side}",
            "clock": {text: 1} | ({side: 1} if side else {}),
            "document": document,
        }
        for side, document in {"": {}, "a": {text: n}, "b": {"b": text}}.items()
    ]
    addition = [{"op": "add", "path": f"/{text}", "value": n}]
    texts = {"base": "[]", "left": f'[ "{text}" ]', "right": f"[ {n} ]", "json_text": True}
    return [
        (
            "merge_json",
            {"base": {}, "left": {text: n}, "right": {"b": text}},
            {"merged": {text: n, "b": text}},
        ),
        (
            "merge_json",
            {**texts, "rules": [{"path": "", "merge": "set"}]},
            {"merged": f'[ "{text}", {n} ]'},
        ),
        (
            "merge_json",
            {
                "base": {text: n, "log": [], "list": [n, text], "plan": f"{text}\n"},
                "left": {text: n + 1, "log": [text], "list": [0, n, text], "plan": f"a\n{text}\n"},
                "right": {text: n + 1, "log": [text], "list": [n], "plan": f"{text}\nb"},
                "rules": [
                    {"path": f"/**/{text}", "merge": "counter"},
                    {"path": "/log", "merge": "append"},
                    {"path": "/**", "merge": "sequence"},
                    {"path": "/**", "merge": "text"},
                ],
            },
            {"merged": {text: n + 2, "log": [text] * 2, "list": [0, n], "plan": f"a\n{text}\nb"}},
        ),
        (
            "merge_json",
            {"base": "{}", "left": f'{{"a":{n} // {text}\n}}', "right": "{} ", "syntax": "jsonc"},
            {"merged": f'{{"a":{n} // {text}\n}} '},
        ),
        (
            "merge_json",
            {"base": {}, "left": addition, "right": [], "as_patches": True, "prefer": None},
            {"merged": addition},
        ),
        (
            "resolve_json_pointers",
            {"document": f'{n}\n"{text}"\n', "pointers": ["/0"], "syntax": "jsonl"},
            {"results": [{"pointer": "/0", "found": True, "value": str(n)}]},
        ),
        (
            "reconcile_versions",
            {
                "base": {text: 0},
                "versions": [{"id": f"{text}{k}", "document": {text: n}} for k in range(3)],
                "rules": [{"path": "/*", "merge": "counter"}],
            },
            {"merged": {text: 3 * n}},
        ),
        ("merge_json", {"base": {text: 0}, "left": {}, "right": {text: text}}, {"clean": False}),
        (
            "resolve_json_pointers",
            {"document": {text: [n]}, "pointers": [f"/{text}/0"]},
            {"results": [{"pointer": f"/{text}/0", "found": True, "value": n}]},
        ),
        (
            "compare_vector_clocks",
            {"left": {text: n}, "right": {text: n + 1}},
            {"relation": "before"},
        ),
        (
            "diff_json",
            {"source": {}, "target": {text: n}},
            {"patch": addition},
        ),
        (
            "apply_json_patch",
            {"document": [n], "patch": [{"op": "add", "path": "/0", "value": text}]},
            {"document": [text, n]},
        ),
        (
            "reconcile_versions",
            {"versions": versions, "actor": text},
            {"merged": {text: n, "b": text}},
        ),
    ]


def _calls_with_rules(text, n):
    def under(merge, *values, **more):
        rules = [{"path": f"/{text}", "merge": merge, **more}]
        return _merge(*({text: value} for value in values), rules=rules)

    a, b, c = ({"id": name} for name in (text, n, "c"))
    times = [f"2030-01-01T{time}" for time in ("00:00:00Z", "12:00:00+02:00", "09:00:00-05:00")]
    commented = [f'{{"a":{n + k} // {text}{k}\n}}' for k in range(3)]
    both_comments = f"{{// {text}1\n{commented[2][1:]}"
    cases = [
        (
            under("keyed", [a, b, c], [b, a, c], [a, c, b | {"v": text}], key="id", unordered=True),
            {"merged": {text: [b | {"v": text}, a, c]}, "codes": ["order_conflict"]},
        ),
        (
            _merge("{}", f'{{"{text}":{n}}}', '{"a":0}', json_text=True)
            | {"rules": [{"path": "", "merge": "sorted"}]},
            {"merged": f'{{"a":0,"{text}":{n}}}'},
        ),
        (under("version", "^1.0.0", f"^1.{n}.0", "^1.9.0"), {"merged": {text: f"^1.{n}.0"}}),
        (under("version", "1.0.0", f"{n}.0.0", "1.9.0"), {"paths": [f"/{text}"]}),
        (under("max", *times), {"merged": {text: times[2]}}),
        (under("min", *times), {"merged": {text: times[1]}}),
        (
            _merge({text: 0}, {text: n}, {}, rules=[{"path": "/*", "merge": "delete"}]),
            {"merged": {}},
        ),
        (under("counter", "", text, text), {"merged": {text: text}, "codes": ["unused_rule"]}),
        (
            under("sequence", [], [text], [n])
            | {"resolutions": [{"path": f"/{text}/0:0", "take": "both"}]},
            {"merged": {text: [text, n]}},
        ),
        (_merge(*commented, syntax="jsonc", prefer="right"), {"merged": both_comments}),
    ]
    return [("merge_json", arguments, expected) for arguments, expected in cases]


def _calls_with_presets(text, n):
    def board(**lists):
        return {"todo": [], "doing": [], "done": []} | lists

    def package(version, **dependencies):
        return {"name": text, "version": version, "dependencies": dependencies}

    def notebook(count, *source):
        return {"cells": [{"id": text, "execution_count": count, "source": list(source)}]}

    card, edited = {"id": n, "title": ""}, {"id": n, "title": text}
    packages = package("1.0.0"), package(f"1.0.{n}", a=text), package("1.0.1", b=text)
    notebooks = notebook(1, "a\n"), notebook(2, "a\n", text), notebook(n, "a\n")
    moves = board(todo=[card]), board(doing=[card]), board(done=[card])
    additions = [], [{"id": 1, "title": text}], [{"id": 2, "title": "b"}]
    cases = [
        (
            _merge([text, "b", "a"], [text, "b"], ["c", text, "b", "a"], preset="generic"),
            {"merged": ["c", text, "b"]},
        ),
        (_merge(*packages, preset="npm"), {"merged": package(f"1.0.{n}", a=text, b=text)}),
        (_merge(*notebooks, preset="notebook"), {"merged": notebook(n, "a\n", text)}),
        (
            _merge(*moves[:2], board(todo=[edited]), preset="generic"),
            {"merged": board(doing=[edited]), "codes": ["move_followed"]},
        ),
        (_merge(*moves, preset="generic"), {"paths": ["/todo/0"], "preview": moves[0]}),
        (
            _merge(*moves, preset="generic", resolutions=[{"path": "/todo/0", "take": "right"}]),
            {"merged": moves[2]},
        ),
        (
            _merge({"db": card}, {text: card}, {"db": edited}, preset="generic"),
            {"paths": ["/db"]},
        ),
        (
            _merge(
                *({"n": 1 + len(new), text: [card, *new]} for new in additions), preset="generic"
            ),
            {"paths": ["/n"]},
        ),
    ]
    edits = [{"id": f"{text}{k}", "document": package(f"1.{n + k}.0")} for k in range(3)]
    reconcile = (
        "reconcile_versions",
        {"base": packages[0], "versions": edits, "preset": "npm"},
        {"merged": edits[2]["document"]},
    )
    return [reconcile, *(("merge_json", arguments, expected) for arguments, expected in cases)]


def _calls_by_id(text, n):
    before, after = ([{"id": "a"}, {"id": text, "v": value}] for value in (0, n))
    pointer = f'/id="{text}"/v'
    replacement = {"op": "replace", "path": pointer, "value": n}
    addition = {"op": "add", "path": f"/{text}/log/-", "value": n}
    return [
        (
            "resolve_json_pointers",
            {"document": after, "pointers": [pointer]},
            {"results": [{"pointer": pointer, "found": True, "value": n}]},
        ),
        ("apply_json_patch", {"document": before, "patch": [replacement]}, {"document": after}),
        (
            "apply_json_patch",
            {"document": {}, "patch": [addition], "create_parents": True},
            {"document": {text: {"log": [n]}}},
        ),
        (
            "diff_json",
            {"source": before, "target": after, "by_id": True, "include_old": True},
            {"patch": [replacement | {"old": 0}]},
        ),
        (
            "diff_json",
            {"source": after, "target": after[::-1], "ignore_order": True},
            {"equal": True},
        ),
    ]


def bad_calls(text):
    """Each tool's arguments as text, and the code of its error."""
    stale = [{"path": text, "take": "left"}]
    return [
        ("merge_json", f'{{"base": {text}}}', "invalid_json"),
        ("merge_json", json.dumps({text: text}), "invalid_arguments"),
        ("merge_json", json.dumps(_merge(0, 0, 0, preset=text)), "invalid_arguments"),
        (
            "merge_json",
            json.dumps({"base": 0, "left": 0, "right": 0, "resolutions": stale}),
            "invalid_arguments",
        ),
        (
            "diff_json",
            json.dumps({"source": text, "target": text, "json_text": True}),
            "invalid_json",
        ),
        (
            "merge_json",
            json.dumps(
                {"base": 0, "left": 0, "right": 0, "rules": [{"path": text, "merge": text}]}
            ),
            "invalid_arguments",
        ),
        (
            "diff_json",
            json.dumps({"source": f"/* {text}", "target": "0", "syntax": "jsonc"}),
            "invalid_json",
        ),
        ("diff_json", f'{{"{text}":' + "[" * 300 + "]" * 300 + "}", "too_deep"),
        (
            "compare_vector_clocks",
            json.dumps({"left": {text: text}, "right": {}}),
            "invalid_arguments",
        ),
    ]


def oversized_calls(text):
    return [
        ("diff_json", json.dumps({"source": text * 300_000}), "request_too_large"),
        (
            "resolve_json_pointers",
            json.dumps({"document": text * 9000, "pointers": [""] * 99}),
            "result_too_large",
        ),
    ]
