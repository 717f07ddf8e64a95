"""The tool read_json_file."""

from bisect import bisect_right
from functools import partial
from itertools import accumulate
from typing import Annotated, NotRequired, Self, TypeAlias, cast

from pydantic import BeforeValidator, Field, model_validator

from agent_tools.core import pointers
from agent_tools.core.errors import invalid_argument
from agent_tools.core.limits import Effort, OutOfEffortError
from agent_tools.core.phrases import describe
from agent_tools.core.text.writing import write_text
from agent_tools.core.values import Number, canonical_number
from agent_tools.files.outline import outline
from agent_tools.files.query import MOST_MATCHES, find
from agent_tools.files.reading import parse_files
from agent_tools.files.tools.root import FileName, FileSyntax, Root, budget_for
from agent_tools.tools.resolve_json_pointers import Lookup, ResolveArguments, look_up
from agent_tools.tools.shared.arguments import Arguments, InvalidPartsError, at_most
from agent_tools.tools.shared.call import Call, Result
from agent_tools.tools.shared.tool import BaseTool

_VALUES_ALWAYS_OUTLINED = 5_000_000
_CHARACTERS_IN_A_STEP = 8
_ENVELOPE = 60  # the most characters that a reply has besides its results and warnings
_OUTLINED = (
    "The reply would pass max_chars, so outlines stand in for its largest values, and a query may "
    "give fewer matches. Read smaller parts, or raise max_chars."
)


def _as_int(given: object) -> object:
    """Some clients write 100 as 100.0."""
    digits = canonical_number(given) if isinstance(given, Number) else b""
    if not digits.isdigit() or len(digits) > 15:
        raise ValueError(f"Got {describe(given)}. Send a whole number, from 0 up.")
    return int(digits)


_Count: TypeAlias = Annotated[int, BeforeValidator(_as_int)]


class ReadArguments(Arguments):
    file: FileName
    pointers: Annotated[list[str], at_most("pointers")] = Field(
        [], description=ResolveArguments.model_fields["pointers"].description
    )
    query: str | None = Field(
        None, description="In place of pointers: a JSONPath, like $.tasks[?@.status=='open'].id"
    )
    outline: bool = Field(
        False, description="Give each value's shape instead. Alone, it gives the whole file's."
    )
    offset: _Count = Field(0, description="How many of the query's matches to skip.")
    max_chars: _Count = Field(
        40_000, description="A longer reply has outlines for its largest values."
    )
    syntax: FileSyntax = None

    @model_validator(mode="after")
    def _asks_for_one_thing(self) -> Self:
        if self.pointers and self.query is not None:
            raise InvalidPartsError(("/query", "Send pointers or query, and not both."))
        if "pointers" not in self.model_fields_set and self.query is None and not self.outline:
            raise InvalidPartsError(("/pointers", "Missing. Send pointers, query or outline."))
        if self.offset and self.query is None:
            raise InvalidPartsError(("/offset", "Only a query has matches to skip."))
        return self


class Reading(Lookup):
    outline: NotRequired[str]


class ReadResult(Result):
    results: Annotated[
        list[Reading], Field(description=f"One per pointer, or up to {MOST_MATCHES} matches.")
    ]
    total: NotRequired[Annotated[int, Field(description="How many values the query matches.")]]
    next_offset: NotRequired[Annotated[int, Field(description="Send as offset for more matches.")]]


def _run(root: Root, arguments: ReadArguments, call: Call) -> ReadResult:
    file = root.read(arguments.file)
    document = parse_files([file], arguments.syntax)[0]
    call.warn_of_repeated_keys(document)
    if arguments.query is None:
        places = arguments.pointers or ([""] if arguments.outline else [])
    else:
        places, total = find(arguments.query, document.value, arguments.offset)

    ids = pointers.IdIndex(budget_for([file]).effort)
    results = [cast(Reading, look_up(document.value, place, ids)) for place in places]
    # This covers the whole file twice. Only values that hold each other can add up to more.
    effort = Effort(_VALUES_ALWAYS_OUTLINED + len(file.data))
    try:
        room = _outline_largest(results, arguments, effort, call)
    except OutOfEffortError:
        advice = "These large values hold each other. Ask for only the outermost."
        raise invalid_argument("", advice) from None
    if arguments.query is None:
        return {"results": results}

    fitting = max(bisect_right([*accumulate(map(_length, results))], room), 1)
    result: ReadResult = {"results": results[:fitting], "total": total}
    if arguments.offset + fitting < total:
        result["next_offset"] = arguments.offset + fitting
    return result


def _outline_largest(
    results: list[Reading], arguments: ReadArguments, effort: Effort, call: Call
) -> int:
    """Puts outlines in place of values, largest first. Returns the room that the results have."""
    lengths = []
    for reading in results:
        lengths.append(_length(reading))
        effort.spend(lengths[-1] / _CHARACTERS_IN_A_STEP)
    size, room = sum(lengths), arguments.max_chars - _ENVELOPE
    if size > room and not arguments.outline:
        call.warn("outlined", _OUTLINED)
    room -= len(write_text(call.finish({})))
    for index in sorted(range(len(results)), key=lengths.__getitem__, reverse=True):
        reading = results[index].copy()
        if reading["found"] and (arguments.outline or size > room):
            reading["outline"] = outline(reading.pop("value"), effort, room // len(results) // 2)
            saved = lengths[index] - _length(reading)
            if arguments.outline or saved > 0:
                results[index], size = reading, size - saved
    return room


def _length(reading: Reading) -> int:
    """The characters that a reading takes in a reply, with its comma."""
    return len(write_text(reading)) + 1


def tool(root: Root) -> BaseTool[ReadArguments]:
    return BaseTool(
        name="read_json_file",
        title="Read from a JSON file",
        description=(
            "Read parts of a JSON file, without loading all of it: its outline first, if it is "
            "large, then values by JSON Pointer (RFC 6901) or a JSONPath query (RFC 9535). A "
            "query gives up to 100 matches: send next_offset as offset for more. The "
            "file may have comments. A .jsonl file is an array of its lines."
        ),
        arguments=ReadArguments,
        result=ReadResult,
        run=partial(_run, root),
        ask_for_less="Ask for fewer or smaller values, or for their outline.",
    )
