"""The costliest requests that fit the limits, each in a process of its own.

    python -m tests.benchmarks.worst_cases [WORD]...

Words select cases by name. Each is timed once, between two runs of a fixed piece of work, so a slow
or busy machine moves the bound along with the time. It goes over MCP, whose reply holds the result
twice, and over HTTP too if it used over half of a bound. The exit status is 1 if any is at fault.
"""

import gc
import json
import re
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from typing import NamedTuple

from agent_tools.core.limits import MAX_REQUEST_BYTES
from agent_tools.transport.routes import MCP_FUNCTION, MCP_PATH, call_path
from tests.benchmarks import (
    costly_checks,
    costly_histories,
    costly_ids,
    costly_moves,
    costly_requests,
    costly_rules,
)
from tests.benchmarks.instances import Instance, InstanceDiedError
from tests.support.handlers import TOOL, event, mcp_call

CASES = (
    costly_requests.CASES
    | costly_rules.CASES
    | costly_histories.CASES
    | costly_moves.CASES
    | costly_ids.CASES
    | costly_checks.CASES
)
MOST_YARDSTICKS = 44  # about 7 s on the machine of docs/performance.md
MOST_MEGABYTES = 400
STOP_AT_SECONDS, STOP_AT_BYTES = 29, 2 * 10**9  # so that a runaway request ends
ROOM = MAX_REQUEST_BYTES - 100  # leaves space for the MCP envelope


class Run(NamedTuple):
    yardsticks: float
    seconds: float
    megabytes: float
    outcome: str

    def share_of_bounds(self):
        return max(self.yardsticks / MOST_YARDSTICKS, self.megabytes / MOST_MEGABYTES)

    def is_within_bounds(self):
        return self.share_of_bounds() <= 1 and self.outcome not in ("internal_error", "stopped")


def largest(request):
    """The request at nearly the largest size that fits."""
    size = 1
    while len(request(size * 4)) < ROOM // 4:
        size *= 4
    for _ in range(2):
        size = size * ROOM // len(request(size))
    while len(body := request(size)) > ROOM:
        size = min(size - 1, size * ROOM // len(body))
    return body


def yardstick():
    """The CPU seconds of work like a merge's, which runs none of our code."""
    started = time.process_time()
    for _ in range(2):
        records = [{"id": n, "name": str(n), "tags": [n % 7, n % 11]} for n in range(40_000)]
        by_name = {record["name"]: record for record in json.loads(json.dumps(records))}
        sorted((name, tag) for name, record in by_name.items() for tag in record["tags"])
    return time.process_time() - started


def invocations(tool, body):
    """Each function that can be sent this request, with its event."""
    if tool == "batch":
        return [(MCP_FUNCTION, event(MCP_PATH, body))]
    over_http = tool, event(call_path(TOOL[tool]), body)
    return [(MCP_FUNCTION, event(MCP_PATH, mcp_call(tool, body))), over_http]


def outcome_of(reply):
    """The code of an error, or else "ok". Over MCP, a tool's error comes with status 200."""
    if reply["statusCode"] >= 500 or "internal_error" in reply["body"]:
        return "internal_error"
    error = re.search(r'\{\\?"error\\?":\{\\?"code\\?":\\?"(\w+)', reply["body"][:200])
    return error[1] if error else "ok"


def measure(name):
    tool, request = CASES[name]
    calls, runs = invocations(tool, largest(request)), []
    before = yardstick()
    for function, invocation in calls:
        with closing(Instance(f"functions.{function}.handler")) as instance:
            instance.limit(STOP_AT_SECONDS, STOP_AT_BYTES)
            try:
                call = instance.timed(invocation)
            except InstanceDiedError:
                return [Run(STOP_AT_SECONDS / before, STOP_AT_SECONDS, 0, "stopped")]
            megabytes = instance.peak_resident() / 1e6
        after = yardstick()
        yardsticks = call["seconds"] / ((before + after) / 2)
        runs.append(Run(yardsticks, call["seconds"], megabytes, outcome_of(call["reply"])))
        if not 0.5 < runs[-1].share_of_bounds() <= 1:
            break
        before = after
    return runs


def as_row(name, runs):
    yardsticks, seconds, megabytes, _ = map(max, zip(*runs, strict=True))
    verdict = "met" if all(run.is_within_bounds() for run in runs) else "**missed**"
    figures = f"{yardsticks:.1f} | {seconds:.2f} | {megabytes:.0f}"
    return f"| {name} | {runs[0].outcome} | {figures} | {verdict} |"


def main(words):
    names = [name for name in CASES if all(word in name for word in words)]
    if not names:
        return "No case has all of those words in its name."
    print(f"Bounds: {MOST_YARDSTICKS} yardsticks, {MOST_MEGABYTES} MB, and no internal error.\n")
    print("| Request | Outcome | Yardsticks | CPU, s | Peak memory, MB | Bounds |")
    print("|---|---|--:|--:|--:|---|")
    missed, all_runs = [], []
    # Without the collector, the yardstick does not depend on what else its process holds.
    with ProcessPoolExecutor(initializer=gc.disable) as pool:
        for name, runs in zip(names, pool.map(measure, names), strict=True):
            print(as_row(name, runs), flush=True)
            all_runs += runs
            if not all(run.is_within_bounds() for run in runs):
                missed.append(as_row(name, runs))
    yardsticks, seconds, megabytes, _ = map(max, zip(*all_runs, strict=True))
    print(
        f"\n{len(names) - len(missed)} of {len(names)} requests are within the bounds. The most "
        f"was {yardsticks:.1f} yardsticks, {seconds:.1f} s and {megabytes:.0f} MB."
    )
    return "\n".join(missed) or 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
