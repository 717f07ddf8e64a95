"""The commands that run a tool on files and print its result."""

from argparse import Namespace
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from agent_tools.cli.printing import notify, show
from agent_tools.core.errors import ToolError
from agent_tools.core.limits import NO_LIMITS
from agent_tools.core.text.reading import Parsed
from agent_tools.core.text.writing import write_text
from agent_tools.core.values import Json
from agent_tools.files import FileError
from agent_tools.files.reading import (
    STANDARD_STREAM,
    parse_files,
    read_files,
)
from agent_tools.files.tools.patch import project_options
from agent_tools.files.writing import rewriting
from agent_tools.tools import (
    compare_vector_clocks,
    diff_json,
    reconcile_versions,
    resolve_json_pointers,
)
from agent_tools.tools.apply_json_patch import patch_document
from agent_tools.tools.shared.call import Call, Fields
from agent_tools.tools.shared.documents import Given
from agent_tools.tools.shared.patches import LEVELS_AROUND_VALUES, read_patch
from agent_tools.tools.shared.tool import Tool

_FAILED = "operation {operation_index} failed, so nothing was written: {message}"
_DIFF_FLAGS = ("by_id", "include_old", "ignore_order", "ignore")
_LEVELS_AROUND_VERSIONS = 3  # the arguments, their list, and the version


def pointer(options: Namespace) -> int:
    (document,) = parse_files(read_files(options.file), options.syntax)
    result = _run(resolve_json_pointers.TOOL, {"document": document}, pointers=options.pointers)
    return 0 if all(lookup["found"] for lookup in result["results"]) else 1


def clocks(options: Namespace) -> int:
    left, right = parse_files(read_files(options.left, options.right), "jsonc")
    _run(compare_vector_clocks.TOOL, {"left": left, "right": right})
    return 0


def diff(options: Namespace) -> int:
    source, target = parse_files(read_files(options.source, options.target), options.syntax)
    flags = {name: getattr(options, name) for name in _DIFF_FLAGS}
    result = _run(diff_json.TOOL, {"source": source, "target": target}, **flags)
    return 0 if result["equal"] else 1


def patch(options: Namespace) -> int:
    output = STANDARD_STREAM if options.output is None else options.output
    with rewriting([options.file, options.patch], output) as ((file, patch_file), write_output):
        (document,) = parse_files([file], options.syntax)
        given = patch_file.parse("jsonc", LEVELS_AROUND_VALUES + 1)
        if isinstance(given.value, dict) and given.value.keys() >= {"equal", "patch"}:
            given = given._replace(value=given.value["patch"])  # as `diff` prints it
        call = Call(document, given, limits=NO_LIMITS)
        # Standard input has no name, so it is known by the name of the output.
        project = project_options(Path(output if options.file == STANDARD_STREAM else options.file))
        writes = options.output is not None
        with _naming_files({"/patch": given}):
            steps = read_patch(given.value, "/patch", call)
            subject = Given(document.value, document if writes else None)
            result = patch_document(subject, steps, options.create_parents, call, project, writes)
        if not writes:
            show(write_text(call.finish(result)))
        elif result["applied"]:
            write_output(file.encoding.encode(result["document"]))
            for warning in call.warnings.values():
                notify(warning["message"])
        else:
            notify(_FAILED.format_map(result["error"]))
    return 0 if result["applied"] else 1


def reconcile(options: Namespace) -> int:
    (file,) = read_files(options.file)
    parsed = file.parse("jsonc", _LEVELS_AROUND_VERSIONS)
    arguments = {"versions": parsed.value} if type(parsed.value) is list else parsed.value
    result = _print_result(reconcile_versions.TOOL, arguments, {"": parsed})
    return 0 if result.get("clean", True) else 1


def _run(tool: Tool, files: Mapping[str, Parsed], **arguments: Json) -> Fields:
    """Prints and returns the result of a tool, some of whose arguments were read from files."""
    arguments |= {name: parsed.value for name, parsed in files.items()}
    return _print_result(tool, arguments, {f"/{name}": parsed for name, parsed in files.items()})


def _print_result(tool: Tool, arguments: object, origins: Mapping[str, Parsed]) -> Fields:
    with _naming_files(origins):
        result = tool.call(arguments, Call(*origins.values(), limits=NO_LIMITS))
    show(write_text(result))
    return result


@contextmanager
def _naming_files(origins: Mapping[str, Parsed]) -> Iterator[None]:
    """Rewords a bad argument by the file that it came from. `origins` has each file by pointer."""
    try:
        yield
    except ToolError as error:
        for detail in error.fields.get("details", ()):
            for argument, origin in origins.items():
                if detail["path"].startswith(argument):
                    parts = origin.subject, detail["path"].removeprefix(argument), detail["message"]
                    raise FileError(": ".join(filter(None, parts))) from None
        raise
