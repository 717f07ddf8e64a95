"""The tool resolve_json_pointers."""

from typing import Annotated, NotRequired, cast

from pydantic import Field
from typing_extensions import TypedDict

from agent_tools.core import pointers
from agent_tools.core.values import Json
from agent_tools.tools.shared.arguments import Arguments, Document, JsonText, at_most
from agent_tools.tools.shared.call import Call, Result
from agent_tools.tools.shared.documents import SyntaxArgument, read_document
from agent_tools.tools.shared.tool import Tool


class ResolveArguments(Arguments):
    document: Document = Field(description="The JSON value to read from.")
    pointers: Annotated[list[str], at_most("pointers")] = Field(
        description='Like "/items/0/name" or "/items/id=7/name". "" is the root. In a key, write '
        "~ as ~0 and / as ~1."
    )
    json_text: JsonText = False
    syntax: SyntaxArgument = None


class LookupFailure(TypedDict):
    code: pointers.PointerCode
    token_index: Annotated[int | None, Field(description="The first failing token, from 0.")]
    message: str


class Lookup(TypedDict):
    pointer: str
    found: bool
    value: NotRequired[Document]
    error: NotRequired[LookupFailure]


class ResolveResult(Result):
    results: Annotated[list[Lookup], Field(description="One per pointer, in order.")]


def run(arguments: ResolveArguments, call: Call) -> ResolveResult:
    document = read_document(arguments.document, "/document", call)
    ids = pointers.IdIndex(call.budget.effort)
    results = []
    for pointer in arguments.pointers:
        lookup = look_up(document.value, pointer, ids)
        if lookup["found"]:
            lookup["value"] = call.write(lookup["value"])
        results.append(call.pay_for(lookup))
    return {"results": results}


def look_up(document: Json, pointer: str, ids: pointers.IdIndex) -> Lookup:
    try:
        value = pointers.resolve(document, pointers.split(pointer), ids)
    except pointers.PointerError as error:
        return {"pointer": pointer, "found": False, "error": cast(LookupFailure, vars(error))}
    return {"pointer": pointer, "found": True, "value": value}


TOOL = Tool(
    name="resolve_json_pointers",
    site="agent-json-pointer",
    title="Batch JSON Pointer lookup",
    description=(
        "Read values from a JSON document by JSON Pointer (RFC 6901). Gives one result per "
        "pointer: found with its value (which may be null), or an error that says what is there "
        "instead. No wildcards."
    ),
    notes=(
        'The pointer "" is the whole document. Inside a key, write ~ as ~0 and / as ~1. The URL '
        "form, with # and %xx, is not understood.",
        'Keys match exactly. An index is written in digits, with no leading zero. "-" means the '
        "place after an array's last element, so there is nothing to read there.",
        "In an array, id=7 means the one element whose id is 7. Any member can serve.",
        "Each pointer gets its own result, in the order sent. A null that is there is found; a "
        "member that is not there is an error, and the other pointers are still read.",
        "It only reads: there are no writes, wildcards, expressions or fetches.",
        "If your client's parser dropped duplicate keys before sending, they cannot be recovered.",
        "The standard: https://www.rfc-editor.org/rfc/rfc6901",
    ),
    example="""{
  "document": {"jobs": [{"name": "lint", "output": null}], "src/app.py": {"coverage": 97.50}},
  "pointers": ["/jobs/0/name", "/jobs/0/output", "/jobs/1", "/src~1app.py/coverage"]
}""",
    example_result="""{"results": [
  {"pointer": "/jobs/0/name", "found": true, "value": "lint"},
  {"pointer": "/jobs/0/output", "found": true, "value": null},
  {"pointer": "/jobs/1", "found": false,
   "error": {"code": "index_out_of_range", "token_index": 1, "message": "/jobs has 1 element"}},
  {"pointer": "/src~1app.py/coverage", "found": true, "value": 97.50}
]}""",
    arguments=ResolveArguments,
    result=ResolveResult,
    run=run,
    ask_for_less="Send fewer pointers, or point at smaller values.",
)
