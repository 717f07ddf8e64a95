"""The costliest requests that fit the limits, each in a process of its own.

    python -m tests.benchmarks.worst_cases [WORD]...

Words select cases by name. The exit status is 1 if any case passes a bound or gives a 5xx.
A slow case is timed up to three times, and its best time counts.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from agent_tools.core.limits import MAX_REQUEST_BYTES
from tests.benchmarks import costly_histories, costly_requests, costly_rules

CASES = costly_requests.CASES | costly_rules.CASES | costly_histories.CASES
MOST_SECONDS, MOST_MEGABYTES = 5, 400
SECONDS_WORTH_A_RETRY = 4
ROOM = MAX_REQUEST_BYTES - 100  # leaves space for the MCP envelope

# Linux carries a parent's peak memory into getrusage across exec, but not into VmHWM.
MEASURE = """
import json, re, sys, time
from pathlib import Path
from tests.support.handlers import invoke, post, post_mcp
body = Path(sys.argv[3]).read_text()
started = time.process_time()
if sys.argv[2] == "batch":
    reply = invoke("mcp_adapter", "/mcp", body)
else:
    reply = {"http": post, "mcp": post_mcp}[sys.argv[1]](sys.argv[2], body)
seconds = time.process_time() - started
peak = int(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1]) / 1000
print(json.dumps([reply["statusCode"], seconds, peak, len(reply["body"].encode())]))
"""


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


def measure(transport, tool, file, tries=3):
    command = [sys.executable, "-c", MEASURE, transport, tool, file]
    status, seconds, peak, size = json.loads(subprocess.check_output(command).splitlines()[-1])
    # The work is the same each time, and a busy host can only add to it.
    if seconds > SECONDS_WORTH_A_RETRY and tries > 1:
        seconds = min(seconds, measure(transport, tool, file, tries - 1)[1])
    return status, seconds, peak, size


def main(words):
    print("| Request | HTTP status | CPU, s | Peak memory, MB | Reply, MB |\n|---|---|---|---|---|")
    within_bounds = True
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "request.json")
        for name, (tool, request) in CASES.items():
            if not all(word in name for word in words):
                continue
            file.write_text(largest(request))
            runs = [measure(transport, tool, file) for transport in ("http", "mcp")]
            status, seconds, peak, size = map(max, zip(*runs, strict=True))
            within_bounds &= status < 500 and seconds <= MOST_SECONDS and peak <= MOST_MEGABYTES
            row = f"| {name} | {runs[0][0]} | {seconds:.2f} | {peak:.0f} | {size / 1e6:.1f} |"
            print(row, flush=True)
    return 0 if within_bounds else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
