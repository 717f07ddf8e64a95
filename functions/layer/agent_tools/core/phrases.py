"""Short, bounded wording of callers' values for messages."""

from collections.abc import Collection
from itertools import islice

from agent_tools.core.text.writing import write_text
from agent_tools.core.values import Number


def clip(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."


def quote(text: str) -> str:
    # The text is shortened twice, because writing it as JSON adds escapes that lengthen it.
    return _without_middle(write_text(_without_middle(text, 80)), 100)


def _without_middle(text: str, length: int) -> str:
    """Shortens a text by cutting out its middle, since long names often differ only at the end."""
    kept = (length - len("...")) // 2
    return text if len(text) <= length else f"{text[:kept]}...{text[-kept:]}"


def quote_some(texts: Collection[str], most: int = 5) -> str:
    listed = ", ".join(map(quote, islice(texts, most)))
    return listed if len(texts) <= most else f"{listed} and {len(texts) - most:,} more"


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def describe(value: object) -> str:
    """A value as a message names it: `the number 1.0`, `an array of 3 elements`."""
    if isinstance(value, dict):
        return f"an object with {count(len(value), 'member')}"
    if isinstance(value, list):
        return f"an array of {count(len(value), 'element')}"
    if isinstance(value, str):
        return f"the string {quote(value)}"
    if isinstance(value, Number):
        return f"the number {clip(value[:100].decode())}"
    return write_text(value)
