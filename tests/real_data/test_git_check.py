"""`git-check` on the real merges that git gets right, where every alarm is a false one."""

import json
from pathlib import Path, PurePosixPath

from agent_tools.cli.main import main
from tests.real_data.merges import SIDES
from tests.support.repositories import NEIGHBOURS, branches, git, isolate_git


def test_at_most_two_alarms_are_false(merges, tmp_path, monkeypatch, capfd):
    isolate_git(monkeypatch, tmp_path)
    right = {
        f"{number}/{PurePosixPath(merge.case['path']).name}": merge.case
        for number, merge in enumerate(merges)
        if merge.git.right
    }
    assert len(right) > 700
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")

    # One merge commit holds them all, with what people committed as its result.
    # A planted fault among them shows that the commit is really audited.
    files = {name: [case[side] for side in SIDES] for name, case in right.items()}
    branches(files | {"planted.json": NEIGHBOURS})
    git("merge", "--strategy=ours", "--no-commit", "topic")
    for name, case in right.items():
        Path(name).write_bytes(case["committed"].encode())
    Path("planted.json").write_text('{"a": 1, "b": 2, "a": 0}')
    git("commit", "-qam", "Merge")

    main(["git-check", "--json"])
    problems = json.loads(capfd.readouterr().out)["problems"]
    alarms = {problem["file"]: problem["hint"] for problem in problems}
    assert alarms.pop("planted.json")
    with capfd.disabled():
        print(f"\ngit-check: {len(alarms)} alarms on the {len(right)} that git gets right {alarms}")
    assert len(alarms) <= 2
