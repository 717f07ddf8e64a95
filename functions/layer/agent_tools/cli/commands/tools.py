"""The commands that run a tool on files and print its result."""

from argparse import Namespace
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from agent_tools.cli.printing import notify
from agent_tools.core.errors import ToolError
from agent_tools.core.limits import NO_LIMITS
from agent_tools.core.text.reading import Parsed
from agent_tools.core.text.writing import write
from agent_tools.core.values import Json
from agent_tools.files import FileError
from agent_tools.files.reading import (
    STANDARD_STREAM,
    File,
    parse_files,
    read_files,
)
from agent_tools.files.writing import Write, rewriting, write_file
from agent_tools.tools import (
    apply_json_patch,
    compare_vector_clocks,
    diff_json,
    reconcile_versions,
    resolve_json_pointers,
)
from agent_tools.tools.shared.call import Call
from agent_tools.tools.shared.documents import Form
from agent_tools.tools.shared.patches import LEVELS_AROUND_VALUES, read_patch
from agent_tools.tools.shared.tool import Tool

_LEVELS_AROUND_VERSIONS = 3  # the arguments, their list, and the version


def pointer(options: Namespace) -> int:
    (document,) = parse_files(read_files(options.file), options.syntax)
    documents = {"document": document}
    result = _print_result(resolve_json_pointers.TOOL, documents, pointers=options.pointers)
    return 0 if all(lookup["found"] for lookup in result["results"]) else 1


def clocks(options: Namespace) -> int:
    left, right = read_files(options.left, options.right)
    _print_result(
        compare_vector_clocks.TOOL, {"left": left.parse("jsonc"), "right": right.parse("jsonc")}
    )
    return 0


def diff(options: Namespace) -> int:
    source, target = parse_files(read_files(options.source, options.target), options.syntax)
    result = _print_result(
        diff_json.TOOL,
        {"source": source, "target": target},
        by_id=options.by_id,
        include_old=options.include_old,
        ignore_order=options.ignore_order,
    )
    return 0 if result["equal"] else 1


def patch(options: Namespace) -> int:
    output = STANDARD_STREAM if options.output is None else options.output
    with rewriting([options.file, options.patch], output) as ((file, operations), write_output):
        (document,) = parse_files([file], options.syntax)
        given = _read_patch_file(operations)
        if options.output is not None:
            return _write_patched(file, document, given, options, write_output)
    files = {"document": document, "patch": given}
    result = _print_result(apply_json_patch.TOOL, files, create_parents=options.create_parents)
    return 0 if result["applied"] else 1


def _read_patch_file(file: File) -> Parsed:
    """The operations, which may stand alone or in what `diff` printed."""
    parsed = file.parse("jsonc", LEVELS_AROUND_VALUES + 1)
    if isinstance(parsed.value, dict) and parsed.value.keys() >= {"equal", "patch"}:
        return parsed._replace(value=parsed.value["patch"])
    return parsed


def _write_patched(
    file: File, document: Parsed, patch: Parsed, options: Namespace, write_output: Write
) -> int:
    call = Call(document, patch, limits=NO_LIMITS)
    with in_users_terms({"/patch": patch.subject}):
        operations = read_patch(patch.value, "patch", Form(), call)
        result = apply_json_patch.patch_text(
            document, operations, call.budget, options.create_parents
        )
    if result["applied"]:
        write_output(file.encoding.encode(result["document"]))
    for warning in call.warnings.values():
        notify(warning["message"])
    if failure := result.get("error"):
        number, cause = failure["operation_index"], failure["message"]
        notify(f"operation {number} failed, so nothing was written: {cause}")
    return 0 if result["applied"] else 1


def reconcile(options: Namespace) -> int:
    (file,) = read_files(options.file)
    parsed = file.parse("jsonc", _LEVELS_AROUND_VERSIONS)
    arguments = {"versions": parsed.value} if type(parsed.value) is list else parsed.value
    with in_users_terms({"": file.name}):
        result = reconcile_versions.TOOL.call(arguments, Call(parsed, limits=NO_LIMITS))
    _print(result)
    return 0 if result.get("clean", True) else 1


def _print_result(
    tool: Tool[Any], files: Mapping[str, Parsed], **arguments: Json
) -> dict[str, Any]:
    """Call a tool with some of its arguments read from files."""
    arguments |= {name: parsed.value for name, parsed in files.items()}
    with in_users_terms({f"/{name}": parsed.subject for name, parsed in files.items()}):
        result = tool.call(arguments, Call(*files.values(), limits=NO_LIMITS))
    _print(result)
    return result


def _print(result: object) -> None:
    write_file(STANDARD_STREAM, write(result) + b"\n")


@contextmanager
def in_users_terms(origins: Mapping[str, str]) -> Iterator[None]:
    """Rewords a tool's bad argument by the file, in `origins`, that it came from."""
    try:
        yield
    except ToolError as error:
        for detail in error.fields.get("details", ()):
            for argument, origin in origins.items():
                if f"{detail['path']}/".startswith(f"{argument}/"):
                    inner = detail["path"].removeprefix(argument)
                    parts = filter(None, (origin, inner, detail["message"]))
                    raise FileError(": ".join(parts)) from None
        raise
