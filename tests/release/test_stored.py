"""What any release has stored still works: the key secret, files of rules, and git's settings.

The files in `stored/` are never recorded again. A new version of a format adds a file beside them.
"""

import json
from pathlib import Path
from runpy import run_path

import boto3
import pytest
from moto import mock_aws

from agent_tools.transport.keys import SECRET_VARIABLE
from tests.release.running import CHECKOUT, merge_branches, run_command, set_up_git, synthesize

STORED = Path(__file__).with_name("stored")
SECRET = json.loads((STORED / "key_secret.json").read_text())
"""As da5fdcc made it."""
RULES = (STORED / "rules.jsonc").read_text()
SETUPS = json.loads((STORED / "git_setups.json").read_text())
"""What `git-setup` wrote, by its release and its flags."""

UDP = {"port": 53, "protocol": "UDP"}
DECIDED_BY_THE_RULES = {
    # A member's value in base, in left, in right and in the merge.
    "n": (1, 2, 2, 3),
    "at": (1, 3, 5, 5),
    "low": (9, 3, 5, 3),
    "tasks": (
        [{"id": 1, "tags": ["a"]}],
        [{"id": 1, "tags": ["a", "b"]}],
        [{"id": 1, "tags": []}],
        [{"id": 1, "tags": ["b"]}],
    ),
    "ports": ([UDP], [UDP | {"to": 1}], [UDP | {"on": True}], [UDP | {"to": 1, "on": True}]),
    "steps": (["b", "a"], ["x", "b", "a"], ["b", "a", "y"], ["x", "b", "a", "y"]),
    "plan": ("a\nb\nc", "A\nb\nc", "a\nb\nC", "A\nb\nC"),
    "new": (None, {"a": 1}, {"b": 2}, {"a": 1, "b": 2}),
    "lease": ({"by": 0, "to": 0}, {"by": 1, "to": 0}, {"by": 0, "to": 2}, {"by": 0, "to": 2}),
    "first": (0, 1, 2, 1),
}
*STATES, MERGED_STATE = (
    json.dumps({name: row[n] for name, row in DECIDED_BY_THE_RULES.items() if row[n] is not None})
    for n in range(4)
)

# Each file in base, ours, theirs and the merge. Git alone would merge none of them.
ANY_SETUP = {
    "b.json": [
        '{"a": 0, "b": 0}\n',
        '{"a": 1, "b": 0}\n',
        '{"a": 0, "b": 2}\n',
        '{"a": 1, "b": 2}\n',
    ],
    "c.jsonc": ["[0, 0] // a\n", "[1, 0] // a\n", "[0, 0] // b\n", "[1, 0] // b\n"],
}
BY_FLAG = {
    "--rules": {"b.jsonl": ["1\n2\n", "1\n2\n3\n", "1\n2\n3\n4\n", "1\n2\n3\n3\n4\n"]},
    "--preset": {"package.json": [f'{{"version": "1.{minor}.0"}}\n' for minor in (0, 2, 1, 2)]},
}


def test_an_update_keeps_the_key_secret():
    _, template = synthesize({})
    properties = template["Resources"][SECRET["logical_id"]]["Properties"]
    assert properties["GenerateSecretString"] == SECRET["generated_by"]
    assert not {"Name", "SecretString"} & properties.keys()


def test_the_keys_in_the_secret_are_accepted(monkeypatch):
    with mock_aws():
        # moto intercepts only AWS's own addresses; the dummy keys still stand.
        monkeypatch.delenv("AWS_ENDPOINT_URL")
        secrets = boto3.client("secretsmanager")
        secret = secrets.create_secret(Name="stored", SecretString=json.dumps(SECRET["value"]))
        monkeypatch.setenv(SECRET_VARIABLE, secret["ARN"])
        handler = run_path(str(CHECKOUT / "functions/authorizer/handler.py"))["handler"]
        for name, key in SECRET["value"].items():
            header = f"Bearer {key}"
            event = {"identitySource": [header], "headers": {"authorization": header}}
            assert handler(event, None) == {"isAuthorized": True, "context": {"keyName": name}}


def test_a_file_of_rules_still_decides_a_merge():
    files = dict(zip(("base.json", "a.json", "right.json"), STATES, strict=True))
    outcome = run_command(["merge", *files, "--rules", "rules"], files | {"rules": RULES})
    assert outcome["status"] == 0
    assert json.loads(outcome["stdout"]) == json.loads(MERGED_STATE)


@pytest.mark.parametrize("name", SETUPS)
def test_a_repository_that_a_release_set_up_still_merges(name):
    setup = SETUPS[name]
    texts = ANY_SETUP | BY_FLAG.get(next(iter(setup["flags"]), None), {})
    files = {".gitattributes": setup["attributes"], "rules": RULES}
    outcome = merge_branches(setup["config"], files, texts)
    assert outcome == {"status": 0, "merged": {file: each[3] for file, each in texts.items()}}


@pytest.mark.parametrize("name", SETUPS)
def test_setting_such_a_repository_up_again_is_like_a_first_setup(name):
    flags, config, attributes = (SETUPS[name][part] for part in ("flags", "config", "attributes"))
    again = set_up_git(flags, {".gitattributes": attributes, "rules": RULES}, config)
    first = set_up_git(flags, {"rules": RULES})
    assert again["config"] == first["config"]
    assert sorted(again["attributes"].splitlines()) == sorted(first["attributes"].splitlines())
