"""The git driver on files near the limit of their size."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import orjson

from tests.benchmarks.documents import RECORDS
from tests.benchmarks.report import duration, judged, section, size

_RECORDS = 265_000
_MOST_TIMES_LOADS, _MOST_BYTES = 8, 2e9

# Linux carries a parent's peak memory into getrusage across exec, but not into VmHWM.
_MEASURE = """
import json, re, sys, time
from pathlib import Path
from agent_tools.cli.program import run
if sys.argv[1] == "loads":
    texts = [Path(name).read_text() for name in sys.argv[2:]]
    started = time.process_time()
    values = [json.loads(text) for text in texts]
else:
    started = 0
    assert run() == 0
peak = int(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1]) * 1000
print(time.process_time() - started, peak)
"""

_ARRANGEMENTS = {
    "In an object": lambda records: records,
    "In an array, with ids": lambda records: list(records.values()),
    "In an array, without": lambda records: [
        {"no" if name == "id" else name: value for name, value in record.items()}
        for record in records.values()
    ],
}


def driver_beside_json_loads():
    versions = RECORDS.versions(_RECORDS)
    rows = []
    for title, arrange in _ARRANGEMENTS.items():
        *texts, expected = (_indented(arrange(version)) for version in versions)
        with TemporaryDirectory() as folder:
            files = [Path(folder, name) for name in ("base", "ours", "theirs")]
            for file, text in zip(files, texts, strict=True):
                file.write_text(text)
            loads, _ = _measure("loads", *files)
            seconds, peak = _measure("git-merge", *files)
            assert files[1].read_text() == expected, "a wrong answer"
        figures = judged(seconds / loads, _MOST_TIMES_LOADS), judged(peak, _MOST_BYTES, size)
        rows.append([title, size(len(expected)), duration(seconds), duration(loads), *figures])
    return section(
        "The driver on large files",
        "Indented records, 1% edited by each side, in one run each. The driver is timed as a whole "
        "process, and json.loads on the three texts in memory.",
        ["Records", "Each file", "Driver", "json.loads", "Driver ÷ json.loads", "Peak memory"],
        rows,
    )


def _indented(value):
    return orjson.dumps(value, option=orjson.OPT_INDENT_2).decode()


def _measure(*arguments):
    return map(float, subprocess.check_output([sys.executable, "-c", _MEASURE, *arguments]).split())
