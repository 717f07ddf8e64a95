"""The calls to record that use rules, syntaxes, patches for sides, or the Python functions."""

import json
from copy import deepcopy

from tests.release.calls import some_resolutions, values_or_texts
from tests.release.documents import text
from tests.release.running import call_tool

_STATE = {
    "tokens": 5,
    "log": ["start"],
    "plan": "read\ncode\ntest\nship\n",
    "tags": ["api"],
    "ports": [{"port": 53, "protocol": "UDP"}, {"port": 53, "protocol": "TCP"}],
    "tasks": [{"id": 1, "s": "todo"}, {"id": 2, "s": "todo"}],
    "lease": {"owner": "a", "until": 1},
    "seen": "2026-01-01T00:00:00Z",
    "price": 9,
    "first": 0,
    "last": 0,
    "needs": "^1.2.0",
}


def _inserted(random, elements, new):
    place = random.randint(0, len(elements))
    return [*elements[:place], new, *elements[place:]]


def _one_changed(random, records, **members):
    chosen = random.choice(records)
    return [each | members if each is chosen else each for each in records]


def _edit_tasks(random, tasks):
    return random.choice(
        [
            _inserted(random, tasks, {"id": random.randint(3, 6), "s": "new"}),
            _one_changed(random, tasks, s=random.choice(["doing", "done"])),
            tasks[1:],
            tasks[::-1],
        ]
    )


def _any_number(random, _old):
    return random.randint(1, 8)


_FIELDS = {
    "tokens": ({"merge": "counter"}, lambda random, _: random.choice([6, 6, 2, "#5.10", 2**64])),
    "log": ({"merge": "append"}, lambda random, old: [*old, random.choice("ab")]),
    "plan": (
        {"merge": "text"},
        lambda random, old: old.replace(random.choice(old.split()), random.choice(["x", "y\nz"])),
    ),
    "tags": ({"merge": "set"}, lambda random, _: random.sample(["api", "bug", "ui", 7], 2)),
    "ports": (
        {"merge": "keyed", "keys": ["/port", "/protocol"]},
        lambda random, old: _one_changed(random, old, to=random.randint(1, 3)),
    ),
    "tasks": ({"merge": "sequence"}, _edit_tasks),
    "lease": ({"merge": "atomic"}, lambda random, old: old | {random.choice(list(old)): 2}),
    "new": ({"merge": "members"}, lambda random, _: {random.choice("abc"): random.randint(1, 2)}),
    "seen": ({"merge": "max"}, lambda random, _: f"2026-01-0{random.randint(2, 9)}T00:00:00Z"),
    "price": ({"merge": "min"}, _any_number),
    "first": ({"merge": "left"}, _any_number),
    "last": ({"merge": "right"}, _any_number),
    "needs": ({"merge": "version"}, lambda random, _: f"^1.{random.randint(3, 9)}.0"),
}
"""Each field's rule, and how an agent edits it."""

_SEQUENCES = [
    ('["pytest","-n","2"]', '["pytest","-x","-n","4"]', '["pytest","-n","8"]'),
    ('["bun","server.js"]', '["node","server.js"]', '["bun","index.js"]'),
    ('["a","c","e","g","i"]', '["a","b","c","e","g","i"]', '["a","c","e","f","g"]'),
    ('["a","c","e","g","i"]', '["a","c","d2","e","g","i"]', '["a","c","d1","e","g","i"]'),
    ('["lint","test"]', '["lint","test","ship"]', '["lint","test","docs"]'),
    ('["lint","test","ship"]', '["setup","lint","test","ship"]', '["lint","test","ship","tell"]'),
    ('["x","b","m","a"]', '["b","x","m","a"]', '["x","b","a","m"]'),
    ('["x","b","m"]', '["m","x","b"]', '["b","x","m"]'),
    ("[1,2,3]", "[9,2,3]", "[1,2,8]"),
    ("[[1,2],[3,4]]", "[[1,5],[3,4]]", "[[1,2],[6,4]]"),
    ("[]", '["a"]', '["b"]'),
    ('["a\\n","b\\n","c\\n"]', '["A\\n","b\\n","c\\n"]', '["a\\n","b\\n","c\\n","d\\n"]'),
    (
        '[{"url":"/a","to":1},{"url":"/b","to":2}]',
        '[{"url":"/b","to":2},{"url":"/a","to":1}]',
        '[{"url":"/a","to":1,"cache":true},{"url":"/b","to":2}]',
    ),
    (
        '[{"url":"/a","to":1},{"url":"/b","to":2}]',
        '[{"url":"/b","to":2}]',
        '[{"url":"/a","to":1,"cache":true},{"url":"/b","to":2}]',
    ),
]

_UNSUITED = [
    ("counter", '"a"', "1", "2"),
    ("counter", "1e200", "1", "2"),
    ("append", "[1]", "[2]", "[1,3]"),
    ("max", '"1.8"', '"1.9"', '"1.10"'),
    ("max", "0", '"a"', "2"),
    ("max", "0", '"2026-01-01T12:00:00+09:00"', '"2026-01-01T08:00:00+00:00"'),
    ("keyed", "[]", "[1]", "[2]"),
    ("newest", "0", "1", "2"),
]

_CARD = '{"id":1,"s":"todo"}'
_EVERYWHERE = [
    ("delete", '{"a":1}', "{}", '{"a":2}'),
    ("sorted", '{"a":1,"m":1,"z":1}', '{"a":1,"d":1,"m":1,"z":1}', '{"a":1,"b":1,"m":1,"z":1}'),
    *(
        ("moves", f'{{"a":[{_CARD}],"b":[],"c":[]}}', f'{{"a":[],"b":[{_CARD}],"c":[]}}', right)
        for right in [
            '{"a":[{"id":1,"s":"done"}],"b":[],"c":[]}',
            f'{{"a":[],"b":[],"c":[{_CARD}]}}',
            '{"a":[],"b":[],"c":[]}',
        ]
    ),
]
"""A rule for every path, which is followed by `sequence`, and texts on which it decides."""

_SETTINGS = '// Settings\n{\n  // How many\n  "n": 1, // at most\n  "list": [1, 2,],\n  "z": 0\n}\n'
COMMENTED = [
    [_SETTINGS, _SETTINGS.replace(*left), _SETTINGS.replace(*right)]
    for left, right in [
        (('"n": 1', '"n": 2'), ("How many", "The count")),
        (("at most", "or fewer"), ("at most", "no more")),
        (('"z": 0', '"z": 0,\n  /* new */ "y": 1'), ("[1, 2,]", "[1, 2, 3,]")),
        (('  // How many\n  "n": 1, // at most\n', ""), ("at most", "no more")),
        (("\n", "\r\n"), ('"z": 0', '"z": 0,\n  "y": 1 // new')),
        (("1, // at most", "2, // two"), ("1, // at most", "3, // three")),
    ]
]
LOGS = [
    ['{"id": 1}\n', '{"id": 1}\n{"id": 2}\n', '{"id": 1}\n{"id": 2}\n'],
    ['{"id":1}\n{"id":2}\n', '{"id":1,"a":1}\n{"id":2}\n', '{"id":1}\n\n{"id":2}\n{"id":3}'],
]

FUNCTION_CALLS = [
    "merge_json({'a': 1, 'b': 1}, {'a': 2, 'b': 1}, {'a': 1, 'b': 2.0})",
    "merge_json(base=1, left=True, right=None, prefer=None, include_preview=False)",
    "merge_json(1, 2, 3, resolutions=({'path': '', 'value': Decimal('1.50')},))",
    "merge_json(1, 2, 3, prefer='right')",
    "merge_json(1, 2, 3, rules=[{'path': '', 'merge': 'counter'}])",
    "merge_json(0.1, 0.2, 0.3, rules=[{'path': '', 'merge': 'counter'}])",
    "merge_json(0, 0.1 + 0.2, 100.5, rules=[{'path': '', 'merge': 'counter'}])",
    "merge_json(0, Decimal('1e-20'), 1, rules=[{'path': '', 'merge': 'counter'}])",
    "merge_json([], [1], [2], rules=[{'path': '', 'merge': 'set'}])",
    "merge_json({}, [{'op': 'add', 'path': '/a', 'value': 1}], [], as_patches=True)",
    "merge_json('[1] // a', '[1.0] // a', '[1] // b', syntax='jsonc')",
    "merge_json(1, 2, 3, theirs=4)",
    "merge_json({1: 2}, (), {3})",
    "resolve_json_pointers({'a': [10**20]}, ('/a/0', '/b'))",
    "resolve_json_pointers('[1.50]', ['/0'], json_text=True)",
    "compare_vector_clocks({'a': 1}, {'b': 2})",
    "compare_vector_clocks({'a': -1}, {})",
    "diff_json([0.1, 1], [Decimal('0.1'), True])",
    "diff_json({'a': [1.5]}, {'a': [float('nan')]})",
    "apply_json_patch([10**20, Decimal('19.90'), Decimal('0.10000000000000000001'), 1e22], [])",
    "apply_json_patch({}, ({'op': 'remove', 'path': '/a'},))",
    "reconcile_versions([{'id': 'a', 'document': [1]}, {'id': 'b', 'document': 0.5}], base=[])",
    "reconcile_versions([{'id': 'a', 'clock': {'a': 1}, 'document': 1.0}], actor='b')",
    "reconcile_versions([{'id': n, 'clock': {'p': 1, n: 1}, 'document': n} for n in 'ab'])",
]


def rule_calls(random, scale):
    """Pairs of a tool and a request's body."""
    for _ in range(90 * scale):
        yield "merge_json", text(_merge(random))
    for _ in range(30 * scale):
        yield "reconcile_versions", text(_reconcile(random))
    for tool, arguments in [*_at_the_root(), *_in_syntaxes()]:
        yield tool, json.dumps(arguments)


def _edits(random, count):
    """A base, that many edits of the same few fields, and the rules for most of those."""
    names = random.sample(list(_FIELDS), 3)
    base = {name: deepcopy(_STATE[name]) for name in names if name in _STATE}
    sides = [
        base | {name: _FIELDS[name][1](random, base.get(name)) for name in names}
        for _ in range(count)
    ]
    rules = [{"path": f"/{name}"} | _FIELDS[name][0] for name in names if random.random() < 0.9]
    return base, sides, rules


def _merge(random):
    base, (left, right), rules = _edits(random, 2)
    if random.random() < 0.15:
        documents = {"base": base, "left": _patch(base, left), "right": _patch(base, right)}
        return documents | {"rules": rules, "as_patches": True}
    arguments = values_or_texts(random, base=base, left=left, right=right) | {"rules": rules}
    if random.random() < 0.3:
        choices = [{"take": side} for side in ("left", "right", "base")]
        arguments |= some_resolutions(random, "merge_json", arguments, choices)
    return arguments


def _patch(source, target):
    reply = call_tool("diff_json", text({"source": source, "target": target}))["reply"]
    return json.loads(reply)["patch"]


def _reconcile(random):
    base, sides, rules = _edits(random, random.randint(2, 3))
    heads = [{"id": name, "document": side} for name, side in zip("abc", sides, strict=False)]
    if random.random() < 0.4:
        return {"versions": heads, "base": base, "rules": rules}
    versions = [{"id": "base", "clock": {}, "document": base}]
    versions += [head | {"clock": {head["id"]: 1}} for head in heads]
    # Two later versions that saw both a and b, whose ancestor has to be built.
    if random.random() < 0.5:
        versions += [
            {"id": name, "clock": {"a": 1, "b": 1, name: 1}, "document": side | {name: 1}}
            for name, side in zip("xy", sides, strict=False)
        ]
    return {"versions": versions, "rules": rules, "actor": "z"}


def _sides(texts):
    return dict(zip(("base", "left", "right"), texts, strict=True))


def _at_the_root():
    for kind, *texts in [*(("sequence", *each) for each in _SEQUENCES), *_UNSUITED]:
        rules = [{"path": "", "merge": kind}]
        yield "merge_json", _sides(texts) | {"json_text": True, "rules": rules}
    for kind, *texts in _EVERYWHERE:
        rules = [{"path": "/**", "merge": each} for each in (kind, "sequence")]
        yield "merge_json", _sides(texts) | {"json_text": True, "rules": rules}
    both = {"resolutions": [{"path": "/2:2", "take": "both"}], "json_text": True}
    everywhere = {"rules": [{"path": "/**", "merge": "sequence"}]}
    yield "merge_json", _sides(_SEQUENCES[4]) | everywhere | both


def _in_syntaxes():
    for texts in COMMENTED:
        yield "merge_json", _sides(texts) | {"syntax": "jsonc", "prefer": "right"}
    yield "merge_json", _sides(COMMENTED[0]) | {"syntax": "json"}
    for texts, kind in zip(LOGS, ("append", "sequence"), strict=True):
        rules = [{"path": "", "merge": kind}]
        yield "merge_json", _sides(texts) | {"syntax": "jsonl", "rules": rules}
    for syntax, (source, target, _), path in [
        ("jsonc", COMMENTED[2], "/n"),
        ("jsonl", LOGS[1], "/0"),
    ]:
        yield "diff_json", {"source": source, "target": target, "syntax": syntax}
        given = {"document": source, "syntax": syntax}
        yield "resolve_json_pointers", given | {"pointers": ["", path]}
        for op in "add", "replace", "remove":
            yield "apply_json_patch", given | {"patch": [{"op": op, "path": path, "value": [1]}]}
