"""The recorded cases of the last release, and the marks that let a result differ."""

import json
from dataclasses import dataclass
from pathlib import Path

from tests.release import running
from tests.release.comparison import load, result_breaks

RELEASES = ["da5fdcc", "b505be3", "bf141b0"]
"""The commits of all releases, oldest first. Only the last is recorded."""
RECORDED = Path(__file__).with_name("recorded")
CORRECTED = Path(__file__).with_name("corrected")
HOW_TO_MARK = 'If that is meant: python -m tests.release.correct "The reason." {}'

RUNNERS = {
    "calls": running.call_tool,
    "functions": running.call_function,
    "commands": running.run_command,
    "file_tools": running.call_file_tool,
    "git_setups": running.set_up_git,
}


@dataclass(frozen=True)
class Case:
    kind: str
    line: int
    given: dict
    released: dict

    @property
    def name(self):
        return f"{self.kind}-{self.line}"

    @property
    def correction_file(self):
        return CORRECTED / f"{self.name}.json"

    @property
    def correction(self):
        path = self.correction_file
        return json.loads(path.read_text()) if path.exists() else None

    @property
    def expected(self):
        return self.correction["result"] if self.correction else self.released

    def run(self):
        return RUNNERS[self.kind](**self.given)

    def breaks(self, old, new):
        """What differs between two results of this case, and may not."""
        for field, was in old.items():
            now = new[field]
            if was and now and self._holds_a_result(field):
                yield from result_breaks(load(was), load(now))
            elif was != now:
                yield f"{field} was {was!r}, and is {now!r}"

    def _holds_a_result(self, field):
        """A tool's result may gain fields. A merged file must keep every byte."""
        if field == "stdout":
            return self.given["command"][0] != "merge" or "--json" in self.given["command"]
        return field == "reply"


def problems(case, now, correction):
    differences = list(case.breaks(case.released, now))
    if not correction:
        yield from differences
    elif not differences:
        yield f"It answers as released, so delete corrected/{case.correction_file.name}"
    elif not correction["reason"]:
        yield "Its correction gives no reason"
    else:
        yield from (f"As corrected, {each}" for each in case.breaks(correction["result"], now))


def _read_cases():
    for path in sorted(RECORDED.glob("*.jsonl")):
        for line, record in enumerate(map(json.loads, path.read_text().splitlines()), 1):
            given = record.pop("given")
            yield Case(path.stem, line, given, record)


CASES = {case.name: case for case in _read_cases()}
