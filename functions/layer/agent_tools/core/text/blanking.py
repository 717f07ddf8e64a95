"""Making strict JSON of a text with comments. Spaces take their place, so every offset holds."""

import re

from agent_tools.core.text.mistakes import not_json
from agent_tools.core.text.tokens import COMMENT, STRING

# A string may lack its closing quote here, or the search would start again at each quote in it.
_STRING_OR_COMMENT = re.compile(rf"{STRING}?|({COMMENT})|(/\*)")
_STRING_OR_TRAILING_COMMA = re.compile(rf"{STRING}?|[\[{{]\s*,|(,)(?=\s*[\]}}])")
_ALL_BUT_LINE_ENDS = re.compile(r"[^\r\n]+")


def blank_comments(text: str, subject: str) -> str:
    def blank(token: re.Match[str]) -> str:
        if token[2]:
            raise not_json(subject, "a comment that never ends", text, token.start())
        return _ALL_BUT_LINE_ENDS.sub(_spaces, token[1]) if token[1] else token[0]

    return _STRING_OR_COMMENT.sub(blank, text)


def blank_trailing_commas(code: str) -> str:
    return _STRING_OR_TRAILING_COMMA.sub(lambda token: " " if token[1] else token[0], code)


def _spaces(found: re.Match[str]) -> str:
    return " " * len(found[0])
