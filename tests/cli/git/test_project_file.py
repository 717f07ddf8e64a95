"""`.agent-tools.json`: the file of rules that is found without a flag."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.repositories import (
    branches,
    git,
    indented,
    set_up_the_driver,
    stopped_merge,
    write,
)

pytestmark = pytest.mark.usefixtures("clone")

NAME = ".agent-tools.json"
COUNTS = indented(n=5), indented(n=6), indented(n=8)


def rule(merge, **more):
    return json.dumps([{"path": "/n", "merge": merge, **more}])


def merge(cli, folder=".", *flags):
    """Merges COUNTS with the command, and gives the number, or None for a conflict."""
    files = {f"{folder}/{name}.json": text for name, text in zip("blr", COUNTS, strict=True)}
    write(files)
    status, out, err = cli("merge", *files, *flags)
    assert status < 2, err
    return None if status else json.loads(out)["n"]


def test_the_nearest_one_counts_and_its_globs_start_at_its_folder(cli):
    write({NAME: rule("counter", files="a/*.json"), "b/" + NAME: rule("min", files="c/*.json")})
    assert [merge(cli, folder) for folder in (".", "a", "b/c", "b/a")] == [None, 9, 6, None]


def test_none_above_the_work_tree_counts(cli):
    write({"../" + NAME: rule("counter")})
    assert merge(cli) == 9
    git("init", "-q")
    assert merge(cli) is None


def test_it_comes_after_the_flags(cli):
    write({NAME: rule("min"), "rules": rule("max")})
    assert (merge(cli), merge(cli, ".", "--rules", "rules")) == (6, 8)


@pytest.mark.parametrize("has_driver", [True, False])
def test_it_travels_with_the_repository(cli, has_driver):
    entries = [
        {"files": "state/*.json", "path": "/n", "merge": "counter"},
        {"files": "package.json", "preset": "npm"},
    ]
    versions = [indented(version=f"1.{n}.0") for n in (1, 2, 4)]
    files = {"state/a.json": COUNTS, "app/package.json": versions}
    branches({NAME: [json.dumps(entries)] * 3, **files})
    if has_driver:
        set_up_the_driver()
    git("merge", "topic", status=0 if has_driver else 1)
    assert cli("resolve").status == 0
    assert [Path(name).read_text() for name in files] == [indented(n=9), versions[2]]


@pytest.mark.parametrize("ours", [rule("min"), None], ids=["edited", "deleted"])
def test_ours_counts_while_it_is_unmerged(cli, ours):
    stopped_merge({NAME: [rule("left"), ours, rule("max")], "a.json": COUNTS})
    status, _, err = cli("resolve")
    assert (status, f"{NAME} is itself unmerged" in err) == (1, True)
    assert (Path("a.json").read_text() == COUNTS[1]) == bool(ours)
    assert Path("a.json").read_text() != COUNTS[2]
    if ours:
        assert merge(cli) == 6


@pytest.mark.parametrize(
    ("entry", "named"),
    [
        ({"files": "*", "preset": "node"}, "/1/preset"),
        ({"files": "*", "presets": "npm"}, "/1/presets"),
        ({"files": ["a", "b"], "preset": "npm"}, "/1/files"),
        ({"files": "*"}, "/1/path"),
        ({"path": "n", "merge": "max"}, "/1/path"),
        ({"path": "/n", "merge": "sum"}, "/1/merge"),
        ({"schema": {"type": "object"}}, "/1/schema"),
        ("npm", "/1"),
    ],
)
def test_a_mistake_is_named_with_its_entry(cli, entry, named):
    stopped_merge({NAME: [json.dumps([{"preset": "log"}, entry])] * 3, "a.json": COUNTS})
    status, _, err = cli("resolve")
    assert (status, err.count("\n"), f"{NAME}: {named}: " in err) == (2, 1, True)
    assert json.dumps(entry, separators=(",", ":")) in err


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        ("none.json", "does not exist"),
        ("https://example.test/schema.json", "never fetched"),
        ("../outside.json", "outside the project"),
        ("broken.json", "not valid JSON"),
    ],
)
def test_a_schema_that_cannot_be_used_is_named_with_its_entry(cli, schema, cause):
    stopped_merge({NAME: [json.dumps([{"schema": schema}])] * 3, "a.json": COUNTS})
    write({"../outside.json": "{}", "broken.json": "{"})
    status, _, err = cli("resolve")
    assert (status, f"{NAME}: /0/schema: " in err, cause in err) == (2, True, True)


@pytest.mark.parametrize("flags", [[], ["--rules", "app/rules"]])
def test_a_schema_is_found_beside_its_file_of_rules(cli, flags):
    rules = json.dumps([{"files": "*.json", "schema": "schemas/few.json"}])
    files = {
        "app/b.json": '{"a": 0}',
        "app/l.json": '{"l": 0, "a": 0}',
        "app/r.json": '{"a": 0, "r": 0}',
    }
    write({**files, "app/schemas/few.json": '{"maxProperties": 2}'})
    assert cli("merge", *files).status == 0
    write({flags[-1] if flags else f"app/{NAME}": rules})
    status, _, err = cli("merge", *files, *flags)
    assert (status, "schema" in err) == (1, True)


@pytest.mark.parametrize("entries", [[], [{"preset": "generic"}]])
def test_logs_and_packages_have_presets_of_their_own(drive, entries):
    write({NAME: json.dumps(entries)})
    status, text, _ = drive('"m"\n', '"m"\n"z"\n', '"m"\n"b"\n', "--path=log.ndjson")
    assert (status, text) == (0, '"m"\n"z"\n"b"\n')
    packages = [
        {"exports": {"import": "a", **new}} for new in ({}, {"default": "d"}, {"require": "r"})
    ]
    assert drive(*packages, "--path=app/package.json")[0] == 1
    assert drive(*packages, "--path=app/other.json")[0] == 0


def test_a_driver_without_the_path_says_what_it_misses(drive):
    write({NAME: rule("counter", files="a.json")})
    assert "need --path" in drive(*COUNTS)[2]


def test_the_driver_reads_it_without_pydantic_or_the_library_for_schemas():
    entries = [*json.loads(rule("counter")), {"files": "other.json", "schema": "s.json"}]
    write({NAME: json.dumps(entries), **dict(zip("bot", COUNTS, strict=True))})
    script = "import sys, agent_tools.cli.program as p; assert p.run() == 0; print(*sys.modules)"
    command = [sys.executable, "-c", script, "git-merge", *"bot", "--path=a.json"]
    imported = set(subprocess.check_output(command, text=True).split())
    assert Path("o").read_text() == indented(n=9)
    assert not imported & {"pydantic", "jsonschema_rs", "subprocess"}
