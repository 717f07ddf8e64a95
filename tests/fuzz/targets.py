"""What must hold of each parser and rule for any input. Each target takes NUL-separated fields."""

import json
import re
from collections import Counter
from contextlib import suppress
from datetime import datetime
from functools import reduce
from operator import getitem

import jsonpointer
from jsonpath import JSONPathError

from agent_tools.files.merging import DriverOptions, merge_as_driver
from agent_tools.files.query.worker import select
from agent_tools.files.reading import File
from tests.fuzz.edited import versions
from tests.support.exact import dump, load, load_with_comments, strip_comments
from tests.support.handlers import call, invoke, post

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*"|(//[^\r\n]*|/\*.*?\*/)', re.DOTALL)
_RULES = [
    {"path": "/k", "merge": "keyed", "key": "i"},
    {"path": "/s", "merge": "set"},
    {"path": "/l", "merge": "append"},
    {"path": "/n", "merge": "counter"},
    *({"path": "/**", "merge": kind} for kind in ("sequence", "members", "text")),
]
_BEFORE_PRESETS = [{"path": "/k", "merge": "keyed", "key": "i", "unordered": True}]
_INSTANT = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,6})?(Z|[+-]\d\d:\d\d)", re.ASCII)


def _fields(data, count):
    fields = data.decode("utf-8", "replace").split("\0")
    return [*fields, *[""] * count][:count]


def _call(name, **arguments):
    reply = post(name, {**arguments, "json_text": True})
    assert reply["statusCode"] < 500
    return json.loads(reply["body"])


def _is_json(text):
    try:
        json.loads(text.removeprefix("\ufeff"), parse_constant=int, parse_int=len)
    except (ValueError, RecursionError):
        return False
    return True


def _is_commented_json(text):
    bare = _STRING_OR_COMMENT.sub(lambda token: " " if token[1] else '""', text)
    return _is_json(strip_comments(text)) and not re.search(r"[{[,:]\s*,|^\ufeff{2}", bare)


def _repeats_a_key(text):
    objects = []
    json.loads(strip_comments(text), object_pairs_hook=objects.append, parse_int=len)
    return any(len(dict(members)) < len(members) for members in objects)


def _comment_words(text):
    return Counter(re.findall(r"\w+", " ".join(_STRING_OR_COMMENT.findall(text))))


def _child(value, token):
    if not (isinstance(value, list) and "=" in token):
        return jsonpointer.JsonPointer("").walk(value, token)
    name, _, wanted = token.partition("=")
    if _is_json(wanted) and not isinstance(load(wanted), list | dict):
        wanted = load(wanted)
    (element,) = [e for e in value if isinstance(e, dict) and name in e and e[name] == wanted]
    return element


def pointers(data):
    text, pointer = _fields(data, 2)
    result = _call("resolve_json_pointers", document=text, pointers=[pointer])
    if result.get("error", {}).get("code") != "too_deep":
        assert ("results" in result) == _is_json(text)
    for lookup in result.get("results", ()):
        if lookup["found"]:
            tokens = jsonpointer.JsonPointer(pointer).parts
            expected = reduce(_child, tokens, load(text.removeprefix("\ufeff")))
            assert dump(load(lookup["value"])) == dump(expected)


def _merge(texts, syntax, is_valid, rules=_RULES, preset=None):
    """A refusal must have its cause. Otherwise the text must hold what the values merge to."""
    documents = dict(zip(("base", "left", "right"), texts, strict=True))
    options = {"rules": rules, "preset": preset}
    result = _call("merge_json", **documents, **options, syntax=syntax)
    if "error" in result:
        code = result["error"]["code"]
        is_refused = is_valid and code == "invalid_arguments" and any(map(_repeats_a_key, texts))
        assert code == "too_deep" or (code == "invalid_json" and not is_valid) or is_refused, result
        return None
    assert is_valid
    body = ",".join(f'"{name}":{strip_comments(text)}' for name, text in documents.items())
    by_value = load(post("merge_json", f"{{{body},{json.dumps(options)[1:]}")["body"])
    assert dump(load_with_comments(result["preview"])) == dump(by_value["preview"])

    base, _, right = texts
    alone = _call("merge_json", base=base, left=base, right=right, **options, syntax=syntax)
    assert "warnings" in alone or alone["merged"] == right
    return result


def layout(data):
    texts = _fields(data, 3)
    _merge(texts, "json", all(map(_is_json, texts)))


def comments(data):
    """No word that a side wrote in a comment is lost, and without a warning none is repeated."""
    texts = _fields(data, 3)
    result = _merge(texts, "jsonc", all(map(_is_commented_json, texts)))
    if result:
        base, left, right, merged = map(_comment_words, (*texts, result["preview"]))
        assert "warnings" in result or not merged - (base + left + right)
        if result["clean"]:
            assert set(left + right) - set(base) <= set(merged)


def presets(data):
    name, *texts = _fields(data, 4)
    _merge_with_preset(texts, name if name in ("log", "notebook", "npm", "package") else "generic")


def edits(data):
    """Moves and edits of one document. The driver's markers check themselves by reading back."""
    base, *sides = versions(data, 4)
    _merge_with_preset([base, *sides[:2]], "generic")
    files = [File(str(n), text.encode()) for n, text in enumerate([base, *sides[:2]])]
    assert merge_as_driver(files, DriverOptions()).report
    heads = [{"id": str(n), "document": side} for n, side in enumerate(sides)]
    assert "clean" in _call("reconcile_versions", base=base, versions=heads, preset="generic")


def _merge_with_preset(texts, preset):
    """Neither side is favoured, and taking one side everywhere leaves a result that is sound."""
    result = _merge(texts, "jsonc", all(map(_is_commented_json, texts)), _BEFORE_PRESETS, preset)
    if result is None:
        return
    base, left, right = texts
    options = {"base": base, "syntax": "jsonc", "rules": _BEFORE_PRESETS, "preset": preset}
    paths = [conflict["path"] for conflict in result["conflicts"]]
    swapped = _call("merge_json", left=right, right=left, **options)
    assert sorted(conflict["path"] for conflict in swapped["conflicts"]) == sorted(paths)
    for side in ("left", "right"):
        resolutions = [{"path": path, "take": side} for path in paths]
        settled = _call("merge_json", left=left, right=right, resolutions=resolutions, **options)
        assert settled["clean"]
        assert "check_failed" not in [warning["code"] for warning in settled.get("warnings", ())]


def choices(data):
    """A rule that settles takes the same side in either order, and of two instants the later."""
    base, left, right = _fields(data, 3)

    def chosen(kind, left, right):
        rules = [{"path": "", "merge": kind}]
        return call("merge_json", base=base, left=left, right=right, rules=rules)["merged"]

    for kind in ("max", "min", "version"):
        assert chosen(kind, left, right) == chosen(kind, right, left) in (left, right, None)
    if base not in (left, right) and all(map(_INSTANT.fullmatch, (left, right))):
        with suppress(ValueError):  # such as a thirteenth month
            instants = {text: datetime.fromisoformat(text) for text in (left, right)}
            assert instants[chosen("max", left, right)] == max(instants.values())


def patches(data):
    document, patch, create_parents = _fields(data, 3)
    options = {"create_parents": bool(create_parents)}
    result = _call("apply_json_patch", document=document, patch=patch, **options)
    if result.get("applied"):
        undo = _call("diff_json", source=result["document"], target=document)["patch"]
        undone = _call("apply_json_patch", document=result["document"], patch=undo)["document"]
        assert _call("diff_json", source=undone, target=document)["equal"]


def _without_order(value):
    if isinstance(value, list):
        return frozenset(Counter(map(_without_order, value)).items())
    if isinstance(value, dict):
        return "object", frozenset((name, _without_order(each)) for name, each in value.items())
    return value


def diffs(data):
    """With any options, the patch gives the target, and is empty just if nothing differs."""
    source, target, letters = _fields(data, 3)
    options = {
        "by_id": "b" in letters,
        "include_old": "o" in letters,
        "ignore_order": "i" in letters,
    }
    result = _call("diff_json", source=source, target=target, **options)
    if "error" in result:
        assert result["error"]["code"] in ("invalid_json", "too_deep"), result
        return
    patched = _call("apply_json_patch", document=source, patch=result["patch"])["document"]
    before, after, wanted = map(load_with_comments, (source, patched, target))
    if options["ignore_order"]:
        before, after, wanted = map(_without_order, (before, after, wanted))
    assert after == wanted
    assert result["equal"] == (before == wanted)


def queries(data):
    """In this process, and so without the file tool's limits of time and memory."""
    text, query = _fields(data, 2)
    if _is_json(text) and len(text) < 1000:
        document = json.loads(text.removeprefix("\ufeff"))
        # The tool reports these as faults of the query.
        with suppress(JSONPathError, RecursionError, OverflowError):
            for match in select(query, document):
                assert reduce(getitem, match.parts, document) is match.obj


def jsonrpc(data):
    body, version, method, name = (data.split(b"\0") + [b""] * 3)[:4]
    given = {"mcp-protocol-version": version, "mcp-method": method, "mcp-name": name}
    headers = {header: value.decode("latin-1") for header, value in given.items() if value}
    reply = invoke("mcp_adapter", "/mcp", body, headers=headers)
    assert reply["statusCode"] < 500
    assert "internal_error" not in reply["body"]
    assert _is_json(reply["body"]) != (reply["statusCode"] == 202)


_META = (
    '"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",'
    '"io.modelcontextprotocol/clientCapabilities":{}}'
)
_CALL = '"method":"tools/call","params":{"name":"diff_json","arguments":{"source":1,"target":[2]}'

SEEDS = {
    pointers: [
        '{"a/~":[1.0,{"":"\\ud800"}],"b":null}\0/a~1~0/1/',
        '[{"i":7},{"i":"7","v":0}]\0/i="7"/v',
    ],
    layout: [
        '{"k":[{"i":1}],"s":[1],"a":[1,{"x":1,"y":2}]}\0'
        '{ "k": [{"i":1,"v":"]"}],\r\n "s":[1, 2],"a":[1.0,{"x":1,"y":2}]}\0'
        '{"s":[],"k":[{"i":2},{"i":1}],"a":[1,{"y":2,"x":1}],"n":{}}\n',
        "[1,[2]]\0[1.0,[2]]\0[1,[2e0]]",
    ],
    comments: [
        '// h\n{/*a*/"a"/*b*/:/*c*/1/*d*/,// e\n// f\n\n"q":[1,/*g*/2,],\n// z\n}// t\0'
        '// H\n{"q":[0,1,/*g*/2],\n/*a*/"a"/*b*/:/*c*/1/*d*/,// e\n// z\n}// t\0'
        '// h\n{/*a*/"a":/*c*/"//"/*d*/,// E\n// f\n\n"q":[1,/*g*/2,3// n\n],\n// z\n}',
        "[1,// a\r\n2]\0[0,1,// a\r\n2]\0[1,/* b\r\nc */\r\n2,3,]",
        '{"a":1}\0{"a":1,//l\n"l":[]}\0{/*r*/"a":2}',
    ],
    presets: [
        '\0{"a":[{"id":1,"v":0},{"id":2}],"b":["x"],"c":[]}'
        '\0{"a":[{"id":2}],"b":[{"id":1,"v":0}],"c":["x"]}'
        '\0{"a":[{"id":1,"v":1} // c\n],"b":[],"c":[{"id":2}]}',
        '\0{"d":{"p":1},"t":"j"}\0{"e":{"p":1},"u":"j"}\0{"d":{"p":2,"t":"j"}}',
        '\0{"k":[{"i":1},{"i":2},{"i":3}],"s":[8,6]}\0{"k":[{"i":2},{"i":1},{"i":3}],"s":[6,8]}'
        '\0{"k":[{"i":1},{"i":3},{"i":2,"v":0}],"s":[9,6]}',
        '\0{"n":1,"a":[{"id":1,"d":[]}]}\0{"n":2,"a":[{"id":1,"d":[2]},{"id":2,"d":[]}]}'
        '\0{"n":2,"a":[{"id":1,"d":[]},{"id":3,"d":[1]}]}',
        'package\0{"exports":{"a":"x"}}\0{"exports":{"a":"x","b":"y"}}\0{"exports":{"c":"z"}}',
        "log\0[1]\0[1,2]\0[1,3]",
        'npm\0{"version":"1.0.0"}\0{"version":"1.1.0","scripts":{"b":"x"}}'
        '\0{"version":"1.0.1","scripts":{"a":"x"}}',
        'notebook\0{"cells":[{"execution_count":1,"source":["a\\n","b"]}]}'
        '\0{"cells":[{"execution_count":2,"source":["c\\n","a\\n","b"]}]}'
        '\0{"cells":[{"execution_count":null,"source":["a\\n","d"]}]}',
    ],
    edits: ["moves and edits, four bytes each"],
    choices: [
        "^1.0.0\0^1.2.0-rc.1+b\0^1.10.0",
        "\0002030-01-01T12:00:00.5+02:00\0002030-01-01T09:00:00Z",
    ],
    diffs: [
        '[{"id":1,"v":[1,2]},{"id":"a/b"},{"id":3}]\0[{"id":3},{"id":4},{"id":1,"v":[2,1]}]\0bo',
        '{"a":[1,1,[2,3]],"b":[{"id":1}]}\0{"a":[[3,2],1,4],"b":[{"id":1.0,"c":0}]}\0bi',
    ],
    queries: [
        '{"t":[{"i":1,"s":"ab"},{"i":[2]}]}\0$.t[?@.i>=1 && match(@.s,"a.")]["s",\'i\']',
        '[[1,2],{"a":null}]\0$..[?length(@)==2 || !value($[1].a)==null][-1:0:-1,*]',
    ],
    patches: [
        '[{"i":1}]\0[{"op":"add","path":"/i=1/a/b/-","value":1},{"op":"remove","path":"/i=1/i"}]\0y',
        '{"a":[1,{"b":2}]}\0[{"op":"copy","from":"/a","path":"/a/0"},{"op":"remove","path":"/a/1"}]',
        '[1,[2]]\0[{"op":"move","from":"/0","path":"/0/-"},{"op":"test","path":"/0/0","value":2}]',
        '{"a":1}\0[{"op":"add","path":"/b","value":[]},{"op":"replace","path":"/a","value":0}]',
    ],
    jsonrpc: [
        f'{{"jsonrpc":"2.0","id":1,{_CALL},{_META}}}}}\0002026-07-28\0tools/call\0=?base64?ZGlmZl9qc29u?=',
        f'[{{"jsonrpc":"2.0","id":"a",{_CALL}}}}},{{"jsonrpc":"2.0","method":"n"}}]',
        '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}',
    ],
}
