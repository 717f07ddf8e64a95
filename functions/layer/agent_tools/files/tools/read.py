"""The tool read_json_file."""

from functools import cache, partial
from typing import Annotated, NotRequired, Self, cast

from pydantic import Field, model_validator

from agent_tools.core import pointers
from agent_tools.core.errors import invalid_argument
from agent_tools.core.limits import Effort, OutOfEffortError
from agent_tools.files.outline import outline
from agent_tools.files.query import MOST_MATCHES, find
from agent_tools.files.reading import parse_files
from agent_tools.files.tools.root import FileName, FileSyntax, Root, budget_for
from agent_tools.tools.resolve_json_pointers import Lookup, ResolveArguments, look_up
from agent_tools.tools.shared.arguments import Arguments, AtMost, InvalidPartsError
from agent_tools.tools.shared.call import Call, Result
from agent_tools.tools.shared.tool import BaseTool

_VALUES_ALWAYS_OUTLINED = 5_000_000


class ReadArguments(Arguments):
    file: FileName
    pointers: Annotated[list[str], AtMost("pointers")] = Field(
        default_factory=list, description=ResolveArguments.model_fields["pointers"].description
    )
    query: str | None = Field(
        None, description="In place of pointers: a JSONPath, like $.tasks[?@.status=='open'].id"
    )
    outline: bool = Field(
        False, description="Give each value's shape instead. Alone, it gives the whole file's."
    )
    syntax: FileSyntax = None

    @model_validator(mode="after")
    def _asks_for_one_thing(self) -> Self:
        if self.pointers and self.query is not None:
            raise InvalidPartsError(("/query", "Send pointers or query, and not both."))
        if "pointers" not in self.model_fields_set and self.query is None and not self.outline:
            raise InvalidPartsError(("/pointers", "Missing. Send pointers, query or outline."))
        return self


class Reading(Lookup):
    outline: NotRequired[str]


class ReadResult(Result):
    results: Annotated[
        list[Reading], Field(description=f"One per pointer, or the first {MOST_MATCHES} matches.")
    ]
    total: NotRequired[Annotated[int, Field(description="How many values the query matches.")]]


def _run(root: Root, arguments: ReadArguments, call: Call) -> ReadResult:
    file = root.read(arguments.file)
    document = parse_files([file], arguments.syntax)[0]
    call.warn_of_repeated_keys(document)
    result: ReadResult = {"results": []}
    places = arguments.pointers
    if arguments.query is not None:
        places, result["total"] = find(arguments.query, document.value)
    elif arguments.outline:
        places = places or [""]

    ids = pointers.IdIndex(budget_for([file]).effort)
    # Enough for the whole file twice. Only values that hold each other can add up to more.
    effort = Effort(_VALUES_ALWAYS_OUTLINED + len(file.data))

    @cache
    def read(pointer: str) -> Reading:
        lookup = cast(Reading, look_up(document.value, pointer, ids))
        if arguments.outline and lookup["found"]:
            lookup["outline"] = outline(lookup.pop("value"), effort)
        return lookup

    try:
        result["results"] = [call.pay_for(read(pointer)) for pointer in places]
    except OutOfEffortError:
        advice = "These large values hold each other. Outline only the outermost."
        raise invalid_argument("/outline", advice) from None
    return result


def tool(root: Root) -> BaseTool[ReadArguments]:
    return BaseTool(
        name="read_json_file",
        title="Read from a JSON file",
        description=(
            "Read parts of a JSON file, without loading all of it: its outline first, if it is "
            "large, then values by JSON Pointer (RFC 6901) or a JSONPath query (RFC 9535). The "
            "file may have comments. A .jsonl file is an array of its lines."
        ),
        arguments=ReadArguments,
        result=ReadResult,
        run=partial(_run, root),
        ask_for_less="Ask for fewer or smaller values, or for their outline.",
    )
