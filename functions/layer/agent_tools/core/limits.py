"""The limits on a call, and the budget that stops an oversized result while it is being built."""

import math
import sys
from collections.abc import Callable, Hashable
from typing import Any, Final, NamedTuple, TypeVar, cast

from agent_tools.core.errors import ToolError

MAX_REQUEST_BYTES: Final = 3_000_000
MAX_DEPTH: Final = 200

_Result = TypeVar("_Result")


class Limits(NamedTuple):
    reply_bytes: int = sys.maxsize
    pointers: int = sys.maxsize
    resolutions: int = sys.maxsize
    operations: int = sys.maxsize
    rules: int = sys.maxsize
    versions: int = sys.maxsize
    steps: int = 5_000_000
    """For matching, in the steps of `costs`. Even locally, a search must end within seconds."""
    steps_per_byte: int = 2
    """More for each byte of the inputs, so that ordinary edits merge in a file of any size."""
    history_steps: int = 100_000_000
    """More for a history, which uses each byte many times and has no conflict to fall back on."""
    layout_steps: float = math.inf
    """A layout searches for nothing, so the size of its text bounds it."""


NO_LIMITS: Final = Limits()
SERVICE_LIMITS: Final = Limits(
    reply_bytes=6_000_000,
    pointers=10_000,
    resolutions=10_000,
    operations=1_000,
    rules=100,
    versions=1_000,
    steps=3_000_000,
    steps_per_byte=0,
    history_steps=0,
    layout_steps=2_000_000,
)


class OverBudgetError(Exception):
    """The result cannot fit in a reply."""


class OutOfEffortError(Exception):
    """An allowance of work is spent."""


class Effort:
    """An allowance of work, in the steps of `costs`: counted, not timed, so results repeat."""

    def __init__(self, steps: float = math.inf) -> None:
        self.left = steps

    def charge(self, steps: float) -> None:
        """Pays for work that must be done even if the allowance is spent. It never raises."""
        self.left -= steps

    def spend(self, steps: float) -> None:
        """Pays for work, and raises OutOfEffortError if the allowance does not cover it."""
        self.left -= steps
        self.raise_if_exhausted()

    def affords(self, steps: float) -> bool:
        """Pays for work, and returns whether the allowance covered it.

        The steps are deducted either way. This is for callers with a cheaper way to fall back on.
        """
        self.left -= steps
        return self.left >= 0

    def raise_if_exhausted(self) -> None:
        if self.left < 0:
            raise OutOfEffortError


class Memo:
    """Calls a function once for each set of arguments. `functools.cache` is slower to set up."""

    def __init__(self) -> None:
        self._results: dict[Hashable, Any] = {}

    def __call__(self, function: Callable[..., _Result], *arguments: Hashable) -> _Result:
        if (function, arguments) not in self._results:
            self._results[function, arguments] = function(*arguments)
        return cast(_Result, self._results[function, arguments])


class Budget:
    """What one request may spend, however many calls it holds.

    Merging, diffing and layout have separate allowances, so that none can use up another's.
    """

    def __init__(self, limits: Limits, input_bytes: int = 0) -> None:
        steps = limits.steps + limits.steps_per_byte * input_bytes
        self.effort = Effort(steps)
        """For deciding values. Past it, a rule gives a conflict."""
        self.diffing = Effort(steps * 2 // 3)
        """For finding differences. Past it, a diff gives a coarser patch."""
        self.layout = Effort(limits.layout_steps)
        """For keeping a text's layout. Past it, the merge or the patch of a text is refused."""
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
