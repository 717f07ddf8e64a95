"""Loads a local server with good and bad calls, and checks its answers, memory and logs.

python -m tests.benchmarks.load [CALLS]
"""

import json
import re
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from urllib.parse import urlsplit

from agent_tools.transport.routes import call_path
from tests.benchmarks.mixed_calls import bad_calls, check_answer, good_calls, oversized_calls
from tests.support.handlers import TOOL
from tests.support.server import serving

MARKER = "m4rk3r"
CLIENTS, STAGES = 4, 10
MOST_GROWTH_MB = 10


class Client:
    def __init__(self, url, seed):
        self.statuses = Counter()
        self._address = urlsplit(url).netloc
        self._random = Random(seed)

    def run(self, calls):
        self._connection = HTTPConnection(self._address, timeout=30)
        for _ in range(calls):
            n = self._random.randrange(10**6, 10**7)
            text, roll = f"{MARKER}{n}", self._random.random()
            if roll < 0.65:
                name, arguments, expected = self._random.choice(good_calls(text, n))
                check_answer(self._call(name, json.dumps(arguments), text), expected)
            elif roll < 0.9:
                refused = oversized_calls(text) if roll > 0.898 else bad_calls(text)
                name, arguments, code = self._random.choice(refused)
                assert self._call(name, arguments, text)["error"]["code"] == code
            else:
                self._stray(text)
        self._connection.close()

    def _call(self, name, arguments, text):
        if self._random.random() < 0.5:
            return self._send("POST", call_path(TOOL[name]), arguments, text)[1]
        params = f'{{"name":"{name}","_meta":{{"{text}":"{text}"}},"arguments":{arguments}}}'
        body = f'{{"jsonrpc":"2.0","id":"{text}","method":"tools/call","params":{params}}}'
        _, answer = self._send("POST", "/mcp", body, text)
        if "error" in answer:
            return answer["error"]["data"]
        assert answer["id"] == text
        return json.loads(answer["result"]["content"][0]["text"])

    def _stray(self, text):
        message = {"jsonrpc": "2.0", "id": text, "method": "tools/call", "params": {"name": text}}
        method, path, body, headers, status = self._random.choice(
            [
                ("GET", f"/sites/{text}", message, {}, 404),
                ("PUT", "/mcp", message, {}, 405),
                ("POST", "/mcp", message, {}, 200),
                ("POST", "/mcp", {**message, "method": text}, {}, 200),
                ("POST", "/mcp", message, {"MCP-Protocol-Version": text, "Mcp-Name": text}, 400),
                ("POST", "/mcp", message, {"Origin": f"http://{text}"}, 403),
                ("POST", "/mcp", message, {"Host": text}, 403),
            ]
        )
        got, answer = self._send(method, path, json.dumps(body), text, headers)
        assert (got, "result" in answer) == (status, False)

    def _send(self, method, path, body, text, extra_headers=None):
        headers = dict.fromkeys(("Authorization", "Content-Type", "User-Agent", text), text)
        self._connection.request(method, f"{path}?{text}", body, headers | (extra_headers or {}))
        response = self._connection.getresponse()
        self.statuses[response.status] += 1
        assert response.status < 500
        return response.status, json.load(response)


def resident_megabytes(pid):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1000


def main(calls="20000"):
    with serving() as server, ThreadPoolExecutor(CLIENTS) as pool:
        clients = [Client(server.url, seed) for seed in range(CLIENTS)]
        started, memory = time.monotonic(), []
        for _ in range(STAGES):
            list(pool.map(lambda client: client.run(int(calls) // STAGES // CLIENTS), clients))
            memory.append(resident_megabytes(server.pid))
        seconds, output = time.monotonic() - started, server.output.read_text()
    statuses = sum((client.statuses for client in clients), Counter())
    print(f"{statuses.total():,} calls in {seconds:.0f} s, every answer as expected")
    print("Statuses:", dict(sorted(statuses.items())))
    print("Resident MB after each tenth:", *(f"{megabytes:.0f}" for megabytes in memory))
    print(
        f"The marker is in {output.count(MARKER)} of {len(output.splitlines()):,} lines of output"
    )
    assert output.count('"message":"call"') == statuses.total() - statuses[403]
    assert MARKER not in output
    assert min(memory[-3:]) - min(memory[:3]) < MOST_GROWTH_MB


if __name__ == "__main__":
    main(*sys.argv[1:])
