"""The limits on a call, and the budget that stops an oversized result while it is being built."""

import sys
from typing import Final, NamedTuple

from agent_tools.core.errors import ToolError

MAX_REQUEST_BYTES: Final = 3_000_000
MAX_DEPTH: Final = 200


class Limits(NamedTuple):
    reply_bytes: int = sys.maxsize
    pointers: int = sys.maxsize
    resolutions: int = sys.maxsize
    operations: int = sys.maxsize
    rules: int = sys.maxsize
    versions: int = sys.maxsize
    merge_steps: int = 100_000_000
    """A step is about a microsecond. Even a local merge must end, so this is never unlimited."""


NO_LIMITS: Final = Limits()
SERVICE_LIMITS: Final = Limits(
    reply_bytes=6_000_000,
    pointers=10_000,
    resolutions=10_000,
    operations=1_000,
    rules=100,
    versions=1_000,
    merge_steps=3_000_000,
)


class OverBudgetError(Exception):
    """The result cannot fit in a reply."""


class OutOfEffortError(Exception):
    """The merge's allowance of work is spent."""


class Effort:
    """The work that a request may still do. It is counted, not timed, so results repeat."""

    def __init__(
        self, search_steps: int = 1_500_000, merge_steps: int = SERVICE_LIMITS.merge_steps
    ) -> None:
        self.search_steps = search_steps
        """Past these, a diff pairs the elements of arrays by position."""
        self.differing_arrays = 50_000
        """Past these, a diff replaces an array that differs whole."""
        self.merge_steps = merge_steps
        """Past these, a rule that matches elements or lines gives a conflict."""
        self.container_steps = merge_steps * 2 // 3
        """For merging containers and laying them out. Past these, they are written compactly."""

    def spend(self, merge_steps: int) -> None:
        self.merge_steps -= merge_steps
        if self.merge_steps < 0:
            raise OutOfEffortError


class Budget:
    """What one request may spend, however many calls it holds."""

    def __init__(self, limits: Limits) -> None:
        self.effort = Effort(merge_steps=limits.merge_steps)
        self._left = limits.reply_bytes

    def spend(self, size: int) -> None:
        """Count the bytes of something that can make a result far larger than its request."""
        if size > self._left:
            raise OverBudgetError
        self._left -= size


def too_deep(subject: str) -> ToolError:
    return ToolError(
        "too_deep", f"{subject} nests over {MAX_DEPTH} levels deep. Use a flatter part of it."
    )
