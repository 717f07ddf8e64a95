"""The calls of the tools to record on task boards. rule_calls.py has those of each rule."""

import json

from tests.release.documents import KEYED, SETS, board, edited, saved, text, value
from tests.release.running import call_tool

_POINTERS = ["", "/tasks/0/id", "/cfg/a~1~0", "/cfg/n", "/tags/1", "/tasks/0/tags", "/cfg/new"]
_POINTERS += ["/tasks/id=2/s"]
_BAD_POINTERS = ["tasks", "/cfg/~2", "/tasks/01", "/tasks/9", "/tags/-", "/cfg/n/x", "/none/x"]
_DEEP = "[" * 201 + "]" * 201
TWO_HEADS = (
    '{"id":"a","clock":{"p":1,"a":1},"document":1},{"id":"b","clock":{"p":1,"b":1},"document":2}'
)

_EDGES = {
    "merge_json": [
        '{"base":1,"left":null,"right":1}',
        '{"base":1,"left":true,"right":1.0}',
        '{"base":1,"left":2,"right":3,"resolutions":[{"path":"","value":null}]}',
        '{"base":{"a":1,"a":2},"left":{"a":2,"b":"\\ud800"},"right":{"a":1e400}}',
        '{"base":"{}","left":"{\\"a\\":1}","right":"{}"}',
        '{"base":{"a":1,"b":2,"c":3},"left":{"b":2,"a":1,"c":3},"right":{"a":1,"c":3,"b":2}}',
        '{"base":{},"left":{"a":{"x":1}},"right":{"a":{"y":1}}}',
        '{"base":{},"left":{"a":[1]},"right":{"a":[2]},"rules":[{"path":"/*","merge":"set"}]}',
        '{"base":[],"left":[1,1],"right":[2],"rules":[{"path":"","merge":"set"}],"prefer":"left"}',
        '{"base":0,"left":[1],"right":[2],"rules":[{"path":"","merge":"set"}]}',
        '{"base":[],"left":[{}],"right":[2],"rules":[{"path":"","merge":"keyed","key":"id"}]}',
        '{"base":{"a":[]},"left":{"a":[1]},"right":{"a":[2]},"rules":[{"path":"/**","merge":"set"}]}',
        '{"base":1,"left":2,"right":3,"resolutions":[{"path":"","take":"delete"}]}',
        '{"base":1,"left":2,"right":3,"resolutions":[{"path":"/x","take":"left"}]}',
        '{"base":1,"left":2,"right":3,"resolutions":[{"path":""}]}',
        '{"base":1,"left":2,"right":3,"resolutions":[{"path":"","take":"left","value":1}]}',
        '{"base":1,"left":2,"right":3,"resolutions":[{"path":"","value":1},{"path":"","value":1}]}',
        '{"base":1,"left":2,"right":3,"rules":[{"path":"/a","merge":"keyed"}]}',
        '{"base":1,"left":2,"right":3,"rules":[{"path":"a","merge":"set"}]}',
        '{"base":1,"left":2,"right":3,"prefer":"mine","include_preview":1}',
        '{"base":1,"left":2,"theirs":3}',
        '{"base":[],"left":[1],"right":[2],"arrays":[{"path":"","merge":"set"}]}',
        '{"base":"{","left":"1","right":"1","json_text":true}',
        '{"base":{},"left":"1","right":"1","json_text":true}',
        f'{{"base":{_DEEP},"left":1,"right":1}}',
        '{"base":',
        "[]",
    ],
    "resolve_json_pointers": [
        '{"document":null,"pointers":[""]}',
        '{"document":"{\\"a\\":1,\\"a\\":2}","pointers":["/a"],"json_text":true}',
        '{"document":1,"pointers":null}',
        '{"document":1,"pointers":[1]}',
    ],
    "compare_vector_clocks": [
        '{"left":{"a":9007199254740993},"right":{"a":9007199254740992}}',
        '{"left":{"a":1},"right":{"a":1,"b":0}}',
        '{"left":{"a":-1,"b":1.0},"right":[]}',
    ],
    "diff_json": ['{"source":{"a":1,"b":2},"target":{"b":2.0,"a":1}}', '{"source":null}'],
    "apply_json_patch": [
        '{"document":{},"patch":[{"op":"add","path":"/a","value":null,"from":5,"why":"x"}]}',
        '{"document":{"a":{}},"patch":[{"op":"move","from":"/a","path":"/a/b"}]}',
        '{"document":{},"patch":[{"op":"add","path":"/a"},{"op":"remove","path":""}]}',
        '{"document":{},"patch":"[]"}',
    ],
    "reconcile_versions": [
        f'{{"versions":[{TWO_HEADS}]}}',
        '{"versions":[{"id":"a","clock":{},"document":null},{"id":"b","clock":{},"document":null}]}',
        '{"versions":[{"id":"a","clock":{},"document":1},{"id":"b","clock":{},"document":2}]}',
        '{"versions":[{"id":"a","clock":{},"document":1},{"id":"b","clock":{"b":1}}]}',
        '{"versions":[{"id":"a","clock":{}},{"id":"a","clock":{"b":1}}]}',
        '{"versions":[]}',
        '{"versions":[{"id":"a","document":1}],"base":0,"arrays":[]}',
    ],
}


def tool_calls(random, scale):
    """Pairs of a tool and a request's body."""
    for tool, (make, count) in _MAKERS.items():
        yield from ((tool, text(make(random))) for _ in range(count * scale))
        yield from ((tool, body) for body in _EDGES[tool])


def values_or_texts(random, **documents):
    """The arguments for these documents, which may be texts."""
    if random.random() < 0.5:
        return documents
    texts = saved(random, list(documents.values()))
    return dict(zip(documents, texts, strict=True)) | {"json_text": True}


def _merge_options(random):
    options = {}
    if rules := random.choice([[], [], [KEYED], SETS, *[[KEYED, *SETS]] * 4]):
        options["rules"] = rules
    if random.random() < 0.25:
        options["preset"] = "generic"
    if random.random() < 0.4:
        options["include_preview"] = False
    return options


def _conflicts(tool, arguments):
    return json.loads(call_tool(tool, text(arguments))["reply"]).get("conflicts", [])


def some_resolutions(random, tool, arguments, choices):
    """Settles most of the conflicts that these arguments give."""
    resolutions = []
    for conflict in _conflicts(tool, arguments):
        new = value(random)
        new = text(new, {"indent": 1}) if arguments.get("json_text") else new
        if random.random() < 0.85:
            resolutions.append(
                {"path": conflict["path"]} | random.choice([*choices, {"value": new}])
            )
    return {"resolutions": resolutions} if resolutions else {}


def _merge(random):
    base = board(random)
    left, right = edited(random, base, 4), edited(random, base, 4)
    arguments = values_or_texts(random, base=base, left=left, right=right) | _merge_options(random)
    if random.random() < 0.45:
        choices = [{"take": side} for side in ("left", "right", "base", "delete")]
        arguments |= some_resolutions(random, "merge_json", arguments, choices)
    if random.random() < 0.25:
        arguments["prefer"] = random.choice(["left", "right"])
    return arguments


def history(random):
    base, actors = board(random), random.sample("abcde", random.randint(1, 5))
    clocks = {"old": {}, "base": {"p": 1}} | {actor: {"p": 1, actor: 2} for actor in actors}
    documents = {"old": {}, "base": base} | {actor: edited(random, base, 2) for actor in actors}
    given = values_or_texts(random, **documents) if random.random() < 0.9 else {}
    versions = [
        {"id": name, "clock": clock} | ({"document": given[name]} if given else {})
        for name, clock in random.sample(list(clocks.items()), len(clocks))
    ]
    arguments = {"versions": versions, "json_text": "json_text" in given} | _merge_options(random)
    if random.random() < 0.6:
        arguments["actor"] = random.choice("az")
    if random.random() < 0.5:
        choices = [{"take": "base"}, {"take": "delete"}, *({"version": a} for a in actors[:2])]
        arguments |= some_resolutions(random, "reconcile_versions", arguments, choices)
    return arguments


def _resolve(random):
    pointers = random.sample(_POINTERS, 2) + random.sample(_BAD_POINTERS, 3)
    return values_or_texts(random, document=board(random)) | {"pointers": pointers}


def _compare(random):
    return {
        side: {actor: random.randint(0, 2) for actor in random.sample("abZ", random.randint(0, 3))}
        for side in ("left", "right")
    }


def _diff(random):
    source = board(random)
    options = dict.fromkeys(random.sample(["by_id", "include_old", "ignore_order"], 2), True)
    documents = values_or_texts(random, source=source, target=edited(random, source, 4))
    return documents | random.choice([{}, options])


def _operations(random):
    return [
        {
            "op": random.choice(["add", "remove", "replace", "move", "copy", "test"]),
            "path": random.choice(_POINTERS[1:] * 6 + _BAD_POINTERS),
            "from": random.choice(_POINTERS[1:]),
            "value": value(random),
        }
        for _ in range(2)
    ]


def _patch(random):
    arguments = values_or_texts(random, document=board(random), patch=_operations(random))
    return arguments | random.choice([{}, {}, {"create_parents": True}])


_MAKERS = {
    "merge_json": (_merge, 150),
    "resolve_json_pointers": (_resolve, 8),
    "compare_vector_clocks": (_compare, 10),
    "diff_json": (_diff, 24),
    "apply_json_patch": (_patch, 40),
    "reconcile_versions": (history, 45),
}
