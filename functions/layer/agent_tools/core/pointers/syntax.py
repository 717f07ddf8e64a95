"""A pointer's text and its tokens, and the error for one that cannot be followed."""

import re
from collections.abc import Iterable, Sequence
from typing import Final, Literal, TypeAlias

from agent_tools.core.errors import MAX_MESSAGE
from agent_tools.core.phrases import clip, quote

PointerCode: TypeAlias = Literal[
    "invalid_syntax",
    "missing_key",
    "invalid_index",
    "index_out_of_range",
    "append_position",
    "not_a_container",
]
Key: TypeAlias = str | int
"""What a token means in one document: a member's name, or an element's index."""
Keys: TypeAlias = list[Key]

INDEX: Final = re.compile("0|[1-9][0-9]*")
LONGEST_PLACE: Final = 120  # characters, in a message

_BAD_ESCAPE = re.compile("~(?![01])")


class PointerError(ValueError):
    def __init__(self, code: PointerCode, token_index: int | None, message: str) -> None:
        super().__init__(code)  # not the message, so that no traceback can show the caller's text
        self.code = code
        self.token_index = token_index
        self.message = clip(message, MAX_MESSAGE)


def split(pointer: str) -> list[str]:
    """A pointer's tokens, unescaped."""
    if pointer and not pointer.startswith("/"):
        advice = 'drop the "#"' if pointer.startswith("#") else 'write it like "/items/0/name"'
        message = f'A pointer is "" or starts with "/", unlike {quote(pointer)}: {advice}'
        raise PointerError("invalid_syntax", None, message)
    tokens = pointer.split("/")[1:]
    if "~" not in pointer:
        return tokens
    if bad := _BAD_ESCAPE.search(pointer):
        index = pointer.count("/", 0, bad.start()) - 1
        message = f'{quote(tokens[index])} has a bad escape: write "~" as "~0" and "/" as "~1"'
        raise PointerError("invalid_syntax", index, message)
    return [token.replace("~1", "/").replace("~0", "~") for token in tokens]


def join(tokens: Iterable[str]) -> str:
    return "/".join(["", *map(escape, tokens)])


def name_place(tokens: Sequence[Key]) -> str:
    """A place as a message names it."""
    shortened = (str(token)[:LONGEST_PLACE] for token in tokens[:LONGEST_PLACE])
    return clip(join(shortened), LONGEST_PLACE) or "The document"


def escape(token: str) -> str:
    return token.replace("~", "~0").replace("/", "~1")
