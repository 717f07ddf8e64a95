"""The process of one query. It reads a line with the job, then the document, and prints a reply.

The query runs on python-jsonpath in its strict mode. The subclasses here correct that library
wherever it would give a wrong answer in silence.
"""

import faulthandler
import gc
import json
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import Any, cast

from jsonpath import JSONPath, JSONPathEnvironment, JSONPathError, JSONPathMatch, NodeList, Parser
from jsonpath.filter import BaseExpression, FloatLiteral, RelativeFilterQuery
from jsonpath.function_extensions import Match, Search
from jsonpath.function_extensions._pattern import AbstractRegexFilterFunction
from jsonpath.segments import JSONPathSegment
from jsonpath.selectors import FilterContext, SliceSelector
from jsonpath.stream import TokenStream

from agent_tools.core.limits import MAX_DEPTH
from agent_tools.core.phrases import clip, quote

if sys.platform == "linux":
    import resource

_MOST_MEMORY = 2 * 1024**3
_EXAMPLE = "A query is RFC 9535, like $.tasks[?@.status=='open'].id."


def main() -> None:
    job = json.loads(sys.stdin.buffer.readline())
    # The server ends this process sooner, unless the server itself was killed.
    faulthandler.dump_traceback_later(2 * job["seconds"], exit=True)
    if sys.platform == "linux":
        with suppress(ValueError):  # it has a lower limit already
            resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
    sys.set_int_max_str_digits(0)  # time is bounded anyway
    gc.disable()
    print(_reply(job["query"], range(*job["page"])))


def _reply(query: str, page: range) -> str:
    try:
        matches = select(query, json.load(sys.stdin.buffer, parse_float=Decimal))
        places, total = [], 0
        for total, match in enumerate(matches, 1):
            if total - 1 in page:
                places.append(match.parts)
        return json.dumps({"places": places, "total": total})
    except (MemoryError, RecursionError, OverflowError):
        problem = "It nests too deeply, or takes too much memory. Make it simpler."
    except InvalidOperation:
        problem = "The file has a number whose exponent is too large for a query. Use pointers."
    except JSONPathError as error:
        problem = f"{_place(error, query)}{clip(str(error.message), 200)}. {_EXAMPLE}"
    return json.dumps({"problem": problem})


def _place(error: JSONPathError, query: str) -> str:
    if error.token is None:
        return ""
    index = error.token.index
    if not 0 <= index < len(query):
        return "At its end: "
    return f"At character {index + 1}, {quote(query[index:])}: "


def select(query: str, document: Any) -> Iterator[JSONPathMatch]:
    path = _Environment(strict=True).compile(query)
    if not isinstance(path, JSONPath):
        raise JSONPathError("it joins several queries, so send each alone")
    return iter(_follow(path, document, document))


def _follow(path: JSONPath, start: Any, root: Any) -> Iterable[JSONPathMatch]:
    """The library's `finditer` would parse a string as JSON, and lose `$` in nested filters."""
    nodes: Iterable[JSONPathMatch] = [_Node(start, (), root)]
    for segment in path.segments:
        nodes = segment.resolve(nodes)
    return nodes


class _Node(JSONPathMatch):
    """A match without its parent, children and spelled path, which cost most of the time."""

    def __init__(self, obj: object, parts: tuple[int | str, ...], root: Any) -> None:
        self.obj, self.parts, self.root = obj, parts, root

    def new_child(self, obj: object, key: int | str) -> JSONPathMatch:
        return _Node(obj, (*self.parts, key), self.root)

    def add_child(self, *children: JSONPathMatch) -> None:
        pass

    def filter_context(self) -> dict[str, Any]:
        return {}


class _RelativeQuery(RelativeFilterQuery):
    """`@` is a node even if it is a scalar, so `[?@]` finds 0 and false too."""

    def evaluate(self, context: FilterContext) -> NodeList:
        return NodeList(_follow(self.path, context.current, context.root))


class _Slice(SliceSelector):
    """A slice of a string selects nothing, since a string has no elements."""

    def resolve(self, node: JSONPathMatch) -> Iterable[JSONPathMatch]:
        return () if isinstance(node.obj, str) else super().resolve(node)


class _Parser(Parser):
    def parse(self, stream: TokenStream) -> Iterator[JSONPathSegment]:
        try:
            yield from super().parse(stream)
        except (ValueError, ArithmeticError):  # such as from int("1e2")
            raise JSONPathError("it cannot use this number", token=stream.current()) from None

    def parse_slice(self, stream: TokenStream) -> SliceSelector:
        parsed = super().parse_slice(stream)
        selector = _Slice(env=self.env, token=parsed.token)
        selector.slice = parsed.slice
        return selector

    def parse_relative_query(self, stream: TokenStream) -> BaseExpression:
        return _RelativeQuery(cast(RelativeFilterQuery, super().parse_relative_query(stream)).path)

    def parse_float_literal(self, stream: TokenStream) -> BaseExpression:
        """A float would round a long number to its neighbour, so every literal is a Decimal."""
        token = stream.next()
        if re.match("-?0[0-9]", token.value):
            raise JSONPathError("a number has no leading zero", token=token)
        return FloatLiteral(value=cast(float, Decimal(token.value)))

    parse_integer_literal = parse_float_literal


class _RefusingBadPatterns(AbstractRegexFilterFunction):
    """By the standard a bad pattern matches nothing, which a caller would take for an answer."""

    def check_cache(self, pattern: str) -> Any:
        if compiled := super().check_cache(pattern):
            return compiled
        advice = r"write [0-9] for \d, and use no flags or lazy repeats"
        raise JSONPathError(f"{quote(pattern)} is not an I-Regexp (RFC 9485): {advice}")


class _Match(_RefusingBadPatterns, Match):
    pass


class _Search(_RefusingBadPatterns, Search):
    pass


class _Environment(JSONPathEnvironment):
    parser_class = _Parser
    max_recursion_depth = MAX_DEPTH + 1  # it counts a string as a level

    def setup_function_extensions(self) -> None:
        super().setup_function_extensions()
        self.function_extensions |= {"match": _Match(), "search": _Search()}

    def _eq(self, left: object, right: object) -> bool:
        """Python's own == would take [true] for [1]."""
        if not super()._eq(left, right):
            return False
        if type(left) is dict and type(right) is dict:
            return all(self._eq(member, right[name]) for name, member in left.items())
        if type(left) is list and type(right) is list:
            return all(map(self._eq, left, right))
        return True


if __name__ == "__main__":
    main()
