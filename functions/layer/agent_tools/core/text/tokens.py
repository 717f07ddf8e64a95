"""The tokens that the reader and the scanner both recognise, and searches for comments."""

import re
from typing import Final

WHITESPACE: Final = " \t\r\n"
BOM: Final = "\ufeff"

STRING: Final = r'"[^"\\]*(?:\\.[^"\\]*)*"'
COMMENT: Final = r"//[^\r\n]*|/\*[^*]*\*+(?:[^/*][^*]*\*+)*/"

CODE_OR_COMMENT: Final = rf'(?:[^"/]+|{STRING}?){{1,100}}|({COMMENT})'
"""A stretch of code, or a comment as group 1.

Code is matched so that a search passes over whatever looks like a comment in a string. A stretch
holds many tokens, which saves steps, but not all, which would cost memory. A string may lack its
closing quote, or a search would start again at each quote in it.
"""


def comments_in(text: str) -> list[str]:
    return list(filter(None, re.findall(CODE_OR_COMMENT, text))) if "/" in text else []


def comment_lines(text: str) -> list[str]:
    """What a text's comments say, line by line and without indentation."""
    return [line.strip() for comment in comments_in(text) for line in comment.split("\n")]


def without_comments(text: str) -> str:
    return re.sub(CODE_OR_COMMENT, lambda token: "" if token[1] else token[0], text)


def ends_in_line_comment(text: str) -> bool:
    """Whether a `//` comment would swallow anything that followed the text on its line."""
    found = comments_in(text)
    return bool(found) and found[-1].startswith("//") and text.endswith(found[-1])
