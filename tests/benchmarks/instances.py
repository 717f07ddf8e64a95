"""A handler in a process of its own, so that no contender shares another's heap or imports."""

import atexit
import json
import os
import re
import resource
import subprocess
import sys
from functools import cache
from pathlib import Path

_RUNTIME = Path(__file__).with_name("runtime.py")

# Little is inherited: no AWS account, no proxy, and nothing that stops bytecode being written.
ENVIRONMENT = {
    "PYTHONPATH": str(_RUNTIME.parents[2]),
    **{name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ},
}


class InstanceDiedError(Exception):
    """The process ended without an answer. Any traceback is on standard error."""


class Instance:
    def __init__(self, handler, variables=None):
        """`handler` is `module` or `module:function`."""
        self._process = subprocess.Popen(
            [sys.executable, "-P", _RUNTIME, handler],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=ENVIRONMENT | (variables or {}),
        )

    def limit(self, cpu_seconds, memory_bytes):
        resource.prlimit(self._process.pid, resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))
        resource.prlimit(self._process.pid, resource.RLIMIT_AS, (memory_bytes, memory_bytes))

    def timed(self, event, calls=1):
        return self._ask("timed", event, calls)

    def peak_allocated(self, event):
        return self._ask("peak_allocated", event)

    def peak_resident(self):
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) * 1024

    def close(self):
        self._process.communicate()

    def _ask(self, *question):
        print(json.dumps(question), file=self._process.stdin, flush=True)
        answer = self._process.stdout.readline()
        if not answer:
            raise InstanceDiedError
        return json.loads(answer)


@cache
def warm_instance(handler):
    instance = Instance(handler)
    atexit.register(instance.close)
    return instance
