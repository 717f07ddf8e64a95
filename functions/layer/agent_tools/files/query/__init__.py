"""Finding places by JSONPath (RFC 9535).

A short query can take any time and memory, even within one step, such as compiling a regular
expression. So each runs in a process that can be ended, and the server never loads the library.
"""

import json
import subprocess
import sys
from typing import Final

from agent_tools.core import pointers
from agent_tools.core.errors import invalid_argument
from agent_tools.core.text.writing import write
from agent_tools.core.values import Json

MOST_MATCHES: Final = 100

_SECONDS = 5
_BYTES_FOR_ANOTHER_SECOND = 3_000_000
# Without -P, a regex.py in the current folder would be run in place of the library.
_WORKER = (sys.executable, "-P", "-m", f"{__name__}.worker")


def find(query: str, document: Json, offset: int) -> tuple[list[str], int]:
    """The pointers of up to MOST_MATCHES matches from `offset` on, and how many there are."""
    text = write(document)
    seconds = _SECONDS + len(text) // _BYTES_FOR_ANOTHER_SECOND
    job = write({"query": query, "page": [offset, offset + MOST_MATCHES], "seconds": seconds})
    try:
        worker = subprocess.run(
            _WORKER, input=job + b"\n" + text, capture_output=True, timeout=seconds, check=True
        )
    except subprocess.TimeoutExpired:
        advice = 'Use fewer ".." and a simpler regular expression, or start further in.'
        raise invalid_argument(
            "/query", f"It was stopped after {seconds} seconds. {advice}"
        ) from None
    reply = json.loads(worker.stdout)
    if "problem" in reply:
        raise invalid_argument("/query", reply["problem"])
    return [pointers.join(map(str, place)) for place in reply["places"]], reply["total"]
