"""The steps of the example workflow, run against a local bare remote.

A few lines of git stand in for `actions/checkout`, and a script for each of `gh` and `pipx`.
"""

import json
import os
import subprocess
from contextlib import chdir
from pathlib import Path

import pytest
import yaml

from tests.support import seven_agents
from tests.support.repositories import branches, git, indented, isolate_git, write
from tests.support.server import COMMAND
from tests.support.seven_agents import BRANCHES, COLLIDING, CYCLIC, EXAMPLES, after, committed

WORKFLOW = yaml.safe_load((EXAMPLES / "update-pull-requests.yml").read_text())

# It lists the pull requests in $PULLS through the caller's own filter, and then runs $MEANWHILE.
GH = """#!/bin/bash -e
[ "$*" = "pr list --base main --limit 1000 --json headRefName,isCrossRepository --jq ${!#}" ]
jq -r "${!#}" <<< "$PULLS"
sh -c "$MEANWHILE" >&2
"""


@pytest.fixture(autouse=True)
def machine(tmp_path, monkeypatch):
    isolate_git(monkeypatch, tmp_path)
    for name, script in {"gh": GH, "pipx": "#!/bin/sh\n"}.items():
        write({tmp_path / "bin" / name: script})
        (tmp_path / "bin" / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}:{COMMAND.parent}", prepend=":")
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")


@pytest.fixture
def remote(tmp_path):
    """The host's repository, in which the first agent's pull request has just been merged."""
    seven_agents.make_repository()
    seven_agents.adopt_the_example()
    git("merge", "-q", "--no-edit", BRANCHES[0])
    git("clone", "-q", "--bare", ".", tmp_path / "remote")
    return tmp_path / "remote"


@pytest.fixture
def run_job(tmp_path_factory):
    def run(name, remote, commit="main", **variables):
        """Returns the status of the last step that ran, and the job's output and summary."""
        runner = tmp_path_factory.mktemp("runner")
        (runner / "summary").touch()
        environment = os.environ | WORKFLOW["env"] | variables
        environment |= {"GITHUB_REF": "refs/heads/main", "GITHUB_REF_NAME": "main"}
        environment |= {"RUNNER_TEMP": str(runner), "GITHUB_STEP_SUMMARY": str(runner / "summary")}
        environment["HOME"] = str(runner)  # A runner has no name or address for commits.
        checkout, *steps = WORKFLOW["jobs"][name]["steps"]
        assert checkout["with"]["fetch-depth"] == 0
        git("clone", "-q", f"--branch={commit}", remote, runner / "work")
        for step in steps:
            ran = subprocess.run(
                ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
                cwd=runner / "work",
                env=environment | step.get("env", {}),
                capture_output=True,
                text=True,
            )
            if ran.returncode:
                break
        return ran.returncode, ran.stdout + ran.stderr + (runner / "summary").read_text()

    return run


def pulls(own, forks=()):
    listed = [{"headRefName": name, "isCrossRepository": name in forks} for name in [*own, *forks]]
    return json.dumps(listed)


def tips(remote):
    listed = git("-C", remote, "for-each-ref", "--format=%(refname:lstrip=2) %(objectname)")
    return dict(line.split() for line in listed.splitlines())


def moved(remote, before):
    return {name for name, tip in tips(remote).items() if before.get(name) != tip}


def test_a_push_updates_the_repositorys_own_pull_requests(remote, run_job):
    odd = "--write$(touch${IFS}pwned)'\";é"
    git("-C", remote, "update-ref", f"refs/heads/{odd}", BRANCHES[3])
    before = tips(remote)
    own = [BRANCHES[1], BRANCHES[2], COLLIDING, CYCLIC, odd, "pushed-after-the-checkout"]

    status, printed = run_job("update", remote, PULLS=pulls(own, forks=[BRANCHES[4]]))
    assert status == 0, printed
    assert moved(remote, before) == {BRANCHES[1], BRANCHES[2], odd}
    assert f"    {COLLIDING}: conflict" in printed
    assert f"    {CYCLIC}: conflict" in printed
    assert not list(remote.parent.parent.glob("runner*/**/pwned"))
    with chdir(remote):
        assert committed(BRANCHES[2]) == after([BRANCHES[0], BRANCHES[2]])

    before = tips(remote)
    assert run_job("update", remote, PULLS=pulls(own))[0] == 0
    assert tips(remote) == before


def test_without_pull_requests_there_is_nothing_to_do(remote, run_job):
    assert run_job("update", remote, PULLS="[]") == (0, "")


def test_a_branch_that_is_reset_or_deleted_meanwhile_stays_so(remote, run_job):
    reset, deleted, untouched = BRANCHES[1:4]
    before = tips(remote)
    meanwhile = f"cd {remote} && git branch -f {reset} {reset}~ && git branch -D {deleted}"
    status, _ = run_job("update", remote, PULLS=pulls(BRANCHES[1:4]), MEANWHILE=meanwhile)
    assert status == 1
    assert tips(remote)[reset] == git("rev-parse", f"{reset}~")
    assert deleted not in tips(remote)
    assert untouched in moved(remote, before)


def test_a_mistake_in_the_projects_file_fails_the_job(remote, run_job):
    write({".agent-tools.json": '[{"path": "/a", "merge": "maximum"}]'})
    git("commit", "-qam", "Make a mistake")
    git("push", "-q", remote, "main")
    status, printed = run_job("update", remote, PULLS=pulls(BRANCHES[1:2]))
    assert status != 0
    assert ".agent-tools.json" in printed


@pytest.mark.parametrize(("key", "status"), [("save", 1), ("quit", 0)])
def test_a_pull_request_fails_if_the_hosts_merge_repeats_a_key(run_job, key, status):
    base = {"a": "1", "b": "2", "c": "3", "d": "4"}
    ours, theirs = {"save": "Save", **base}, {**base, key: "Store"}
    branches({"en.json": [indented(**each) for each in (base, ours, theirs)]})
    git("merge", "-q", "--no-edit", "topic")
    assert run_job("check", Path.cwd())[0] == status
