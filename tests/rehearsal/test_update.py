"""A stack that a released commit deployed is updated to this checkout."""

import json
import os
import subprocess
import sys

import pytest

from tests.infra.make import ROOT
from tests.rehearsal.emulator import names, send

RELEASES = ["da5fdcc", "bf141b0"]
"""The release that first stored keys, and the latest. Neither retains anything by default."""


@pytest.fixture
def checkout(tmp_path, release):
    archive = subprocess.run(["git", "archive", release], cwd=ROOT, capture_output=True)
    if archive.returncode:
        advice = "Use a git clone with its whole history: `git fetch --unshallow`."
        pytest.skip(f"The update was NOT rehearsed: commit {release} is missing. {advice}")
    subprocess.run(["tar", "-x"], cwd=tmp_path, input=archive.stdout, check=True)
    return tmp_path


def layers(emulator, stack_name):
    """The layer versions that the stack's functions run."""
    functions = emulator.client("lambda").list_functions()["Functions"]
    own = names(emulator.resources(stack_name), "Lambda::Function")
    return {each["Layers"][0]["Arn"] for each in functions if each["FunctionName"] in own}


@pytest.mark.parametrize("release", RELEASES)
def test_the_url_and_the_keys_stay_and_nothing_is_replaced(
    emulator, settings, release, checkout, smoke
):
    name = f"From-{release}"
    settings = settings | {"stack_name": name}
    emulator.cdk(
        checkout,
        *("deploy", "--require-approval=never", f"--context=agent_tools={json.dumps(settings)}"),
        *("--build=true", f"--app='{sys.executable}' -m infra.app"),
        PYTHONPATH=os.pathsep.join(str(checkout / each) for each in ("functions/layer", "infra")),
    )
    url, outputs, before = emulator.api_url(name), emulator.outputs(name), emulator.resources(name)
    old_code = layers(emulator, name)

    keys = emulator.keys(outputs["KeysSecret"]) | {"added": "aKeyAddedByHand"}
    emulator.put_keys(outputs["KeysSecret"], keys)

    updated = emulator.deploy(settings)
    assert layers(emulator, name).isdisjoint(old_code)
    assert (updated.url, updated.outputs) == (url, outputs)
    replaced = before - emulator.resources(name)
    assert [each.kind for each in replaced] == ["AWS::Lambda::LayerVersion"], "the new code"
    assert smoke(url, key=keys["default"])
    assert send("POST", f"{url}/sites/agent-json-diff/call", keys["added"], {}).status_code == 422

    # The update turned retention on, so from now on a change of settings deletes nothing.
    emulator.deploy(settings | {"auth": "iam", "tools": ["diff_json"]})
    after = emulator.resources(name)
    assert not names(after, "SecretsManager::Secret")
    assert emulator.keys(outputs["KeysSecret"]) == keys
    assert names(after, "Logs::LogGroup") < names(before, "Logs::LogGroup") <= emulator.log_groups()
