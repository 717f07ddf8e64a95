"""A patch keeps the layout. The generator's documents know whose each comment is."""

import json
import re
from collections import Counter
from itertools import permutations

import pytest

from agent_tools.core.limits import NO_LIMITS, Budget
from agent_tools.core.patch import Operation, apply_patch
from agent_tools.core.render.patched import patched_text
from agent_tools.core.text.reading import read_text
from tests.core.render import commented
from tests.core.render.commented_documents import Generator, Item, tidy, untidy
from tests.support.handlers import call, post


def patched(text, patch, syntax="jsonc"):
    return call("apply_json_patch", document=text, patch=patch, syntax=syntax)["document"]


def patched_with_notice(text, patch):
    document, budget = read_text(text, "text", syntax="jsonc"), Budget(NO_LIMITS)
    steps = [
        Operation(step["op"], step["path"], step.get("from", ""), step.get("value"))
        for step in read_text(json.dumps(patch), "patch").value
    ]
    return patched_text(document, apply_patch(document.value, steps, budget), budget)


def operations(script):
    """From steps like `add /a 1; move /a /b; remove /b`."""
    patch = []
    for op, path, *rest in (step.strip().split(" ", 2) for step in script.split(";")):
        step = {"op": op, "path": path.strip("'")}
        if op in ("move", "copy"):
            step |= {"from": step["path"], "path": rest[0].strip("'")}
        elif rest:
            step["value"] = json.loads(rest[0])
        patch.append(step)
    return patch


@pytest.mark.parametrize(
    ("before", "script", "after"),
    [
        ('{ "a" :1.50 , "b":"\\u00e9" }', "replace /a 2", '{ "a" :2 , "b":"\\u00e9" }'),
        ("[1, 2, 3]", "remove /0", "[2, 3]"),
        ("[ 1, 2 ]", "add /0 0; add /- 3", "[ 0, 1, 2, 3 ]"),
        ("[1, 2,\n 3, 4]", "remove /2", "[1, 2,\n 4]"),
        ('{"a":1}', 'add /b {"c":[1,2]}', '{"a":1,"b":{"c":[1,2]}}'),
        ("{}", "add /a [1,2]", '{"a": [1, 2]}'),
        ('{\n\t"a": []\n}', "add /a/- 1", '{\n\t"a": [\n\t\t1\n\t]\n}'),
        ('{\n\t"a": [1]\n}', "replace /a [2,3]", '{\n\t"a": [2, 3]\n}'),
        ('[\n { "a": 1 }\n]', 'add /- {"a":2,"b":3}', '[\n { "a": 1 },\n { "a": 2, "b": 3 }\n]'),
        ("[\r\n  1,\r\n]\r\n", "add /- 2", "[\r\n  1,\r\n  2,\r\n]\r\n"),
        ("[\n  1,\n\n  2,\n  3\n]", "remove /1", "[\n  1,\n\n  3\n]"),
        ("[\n  1 // one\n]", "add /- 2", "[\n  1, // one\n  2\n]"),
        ("[1 /* one */]", "add /- 2", "[1 /* one */, 2]"),
        ("[\n  // all\n\n  1, // one\n  2\n]", "remove /0", "[\n  // all\n\n  2\n]"),
        ("[\n  // all\n\n  1\n]", "add /0 0", "[\n  // all\n\n  0,\n  1\n]"),
        ("[\n  1, 2\n]", "add /0 0", "[\n  0, 1, 2\n]"),
        ("[ 1\n, 2\n]", "add /0 0; add /- 3", "[ 0\n, 1\n, 2\n, 3\n]"),
        ("[\n  1,\n  // 2,\n]", "add /- 3", "[\n  1,\n  3,\n  // 2,\n]"),
        ("[\n  1\n  // end\n]", "remove /0", "[\n  // end\n]"),
        ("[ // none\n]", "add /- 1", "[\n  1\n// none\n]"),
        ("[\n  [2],\n  1 // one\n]", "move /1 /0/-", "[\n  [2, 1 // one\n  ]\n]"),
        ("// top\n1 // end", "replace '' [2]", "// top\n[2] // end"),
        ('{\n  "a": [\n    1 // one\n  ]\n}', "move /a ''", "[\n  1 // one\n]"),
        ("\ufeff[1]", "add /- 2", "\ufeff[1, 2]"),
        ('{"//": 1, "a": 2, "//": 3}', "replace /a 4", '{"//": 1, "a": 4, "//": 3}'),
        ('{"//": 1, "a": 2, "//": 3}', "replace /~1~1 4", '{"//": 1, "a": 2, "//": 4}'),
        ('{"//": 1, "a": 2, "//": 3}', "remove /~1~1", '{"a": 2}'),
        ('{"\ud83d\\ude00": 1, "a:" : 2}', "remove /😀; replace /a: 3", '{"a:" : 3}'),
    ],
)
def test_an_edit_changes_only_what_it_must(before, script, after):
    assert patched(before, operations(script)) == after


@pytest.mark.parametrize(
    ("before", "script", "after"),
    [
        ('{"a":1}\n\n{"a": 2}\n', 'add /1 {"b":[1,2]}', '{"a":1}\n{"b":[1,2]}\n\n{"a": 2}\n'),
        ("1\r\n2\r\n", "remove /0; add /- []; add /1/- 3", "2\r\n[3]\r\n"),
        ("[1]\n[2]", "move /1 /0", "[2]\n[1]"),
        ("", "add /- 1; add /- 2", "1\n2\n"),
        ("1\n", "remove /0", ""),
        ("[\t]\n", "add /0/- 1", "[1]\n"),
        ("1\n", "replace '' [2,[3,4]]", "2\n[3, 4]\n"),
        ("1\n2\n", "copy '' /-", "1\n2\n[1, 2]\n"),
    ],
)
def test_json_lines_stay_one_value_a_line(before, script, after):
    assert patched(before, operations(script), "jsonl") == after


def test_a_tidy_document_comes_out_as_if_it_had_been_written_so():
    reached = Counter()
    for seed in range(400):
        generator, step = Generator(seed), ["  ", "\t", "    "][seed % 3]
        root = generator.document()
        before = tidy(root, step)
        patch = [generator.edit(root) for _ in range(1 + seed % 6)]
        assert patched(before, patch) == tidy(root, step), seed
        reached.update(operation["op"] for operation in patch)
    assert (len(reached), min(reached.values()) > 50) == (5, True)


def comments(text):
    return sorted(re.findall(r"c\d+", text))


def test_in_any_layout_a_patch_drops_just_the_comments_on_the_lines_that_it_removes():
    dropped = left_behind = 0
    for seed in range(600):
        generator = Generator(seed, removes_commented=True)
        root = generator.document()
        before = untidy(root, generator.random.choice)
        operation = generator.edit(root)
        after, notice = patched_with_notice(before, [operation])
        assert comments(after) == comments(tidy(root, "") + str(generator.left_behind)), seed
        lost = set(comments(before)) - set(comments(after))
        assert bool(notice) == bool(lost or generator.left_behind), seed
        dropped += bool(lost)
        left_behind += bool(generator.left_behind)
    assert min(dropped, left_behind) > 50


def test_in_any_layout_a_comment_stays_with_its_item():
    checked = 0
    for seed in range(400):
        generator = Generator(seed)
        root = generator.document()
        before = untidy(root, generator.random.choice)
        after = patched(before, [generator.edit(root) for _ in range(1 + seed % 6)])
        assert comments(after) == comments(tidy(root, "")), seed
        # A comment is still its item's if moving that item takes it along.
        path, item = generator.random.choice(list(root.places()))
        if path:
            patch = operations(f"add /bin []; move {path} /bin/-; remove /bin")
            own = comments(tidy(Item([item]), ""))
            assert sorted(comments(patched(after, patch)) + own) == comments(after), seed
            checked += bool(own)
    assert checked > 200


def paths_in(parent, path=""):
    for index, child in enumerate(parent.children):
        inner = f"{path}/{child.name if parent.brackets == '{}' else index}"
        yield inner, child
        yield from paths_in(child, inner)


def lines_of(child, text):
    """The lines from a child's name to the end of its value."""
    start = end = text.index(f'"{child.name}"')
    depth = 0
    for bracket in re.finditer(r"[][{}]", text[start:]) if child.brackets else ():
        depth += 1 if bracket[0] in "[{" else -1
        if depth == 0:
            end = start + bracket.start()
            break
    return text[text.rfind("\n", 0, start) + 1 : text.index("\n", end)]


def test_a_patch_removes_no_comment_outside_the_lines_of_what_it_removes():
    """These files have comments in every position, and several children on one line."""
    dropped = 0
    for seed in range(200):
        generator = commented.Generator(seed)
        root = generator.base()
        before = commented.write(root, generator.style)
        for path, child in paths_in(root):
            for script in (f"remove {path}", f"replace {path} 7"):
                after, notice = patched_with_notice(before, operations(script))
                lost = set(comments(before)) - set(comments(after))
                assert lost <= set(comments(lines_of(child, before))), (seed, script)
                assert notice or not lost, (seed, script)
                dropped += len(lost)
    assert dropped > 500


TSCONFIG = """{
  "compilerOptions": {
    "target": "es2016", /* Set the language version. */

    /* Interop Constraints */
    // "isolatedModules": true, /* Transpile each file alone. */
    // "verbatimModuleSyntax": true,
    "esModuleInterop": true, /* Emit additional JavaScript. */
    // "preserveSymlinks": true,
    "strict": true
  }
}
"""


def test_a_removal_takes_only_its_own_line():
    after, notice = patched_with_notice(
        TSCONFIG, operations("remove /compilerOptions/esModuleInterop")
    )
    assert after == re.sub('.*"esModuleInterop".*\n', "", TSCONFIG)
    assert "Emit additional JavaScript" in notice


@pytest.mark.parametrize(
    ("before", "script", "after"),
    [
        ("[\n  // c\n  1,\n  2\n]", "remove /0", "[\n  // c\n  2\n]"),
        ("[\n  1,\n  // c\n  2\n]", "remove /1", "[\n  1\n  // c\n]"),
        ("[\n  // c\n  1\n]", "remove /0", "[\n  // c\n]"),
        ("[\n  /* c\n  */ 1,\n  2\n]", "remove /0", "[\n  /* c\n  */ 2\n]"),
        ("[ 1\n// c\n, 2\n]", "remove /0", "[ // c\n2\n]"),
        ('{\n  // c\n  "a": 1,\n  "b": 2\n}', "move /b /a", '{\n  // c\n  "a": 2\n}'),
        ("[\n  // c\n  1,\n  2\n]", "move /0 /-; remove /1", "[\n  2\n  // c\n]"),
    ],
)
def test_a_comment_that_is_left_behind_is_reported(before, script, after):
    text, notice = patched_with_notice(before, operations(script))
    assert (text, "left the comment" in notice) == (after, True)


@pytest.mark.parametrize("values", [['"a"', '"b"', '"c"', '"d"', '"e"'], ['"a"', '"b"']])
def test_strings_that_a_diff_reorders_keep_their_comments(values):
    def text(order):
        return tidy(
            Item([Item(json.loads(v), [f"// above {v}"], [f"// on {v}"]) for v in order]), " "
        )

    for order in permutations(values):
        patch = call("diff_json", source=text(values), target=text(order), syntax="jsonc")["patch"]
        assert patched_with_notice(text(values), json.loads(patch)) == (text(order), None), patch


def test_a_replaced_value_leaves_its_comment_in_place():
    before = "[\n  10, // width\n  20 // height\n]"
    after, notice = patched_with_notice(before, operations("replace /0 20; replace /1 10"))
    assert (after, notice) == ("[\n  20, // width\n  10 // height\n]", None)


def test_without_syntax_text_is_compact():
    result = call("apply_json_patch", document="[ 1 ]", patch="[]", json_text=True)
    assert result["document"] == "[1]"


def test_indentation_cannot_make_a_small_call_huge():
    text, patch = f"[\n{' ' * 100_000}1]", operations("add /- 1") * 1_000
    reply = post("apply_json_patch", {"document": text, "patch": patch, "syntax": "json"})
    assert json.loads(reply["body"])["error"]["code"] == "result_too_large"
