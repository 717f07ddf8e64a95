"""The tools as Python functions. Each only names the arguments, which its tool then checks."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict, Unpack, cast, get_origin

from agent_tools.core.limits import NO_LIMITS, Budget
from agent_tools.core.merge.rules.counting import recording_sums
from agent_tools.core.presets import Preset
from agent_tools.core.text.reading import Syntax
from agent_tools.core.text.writing import write
from agent_tools.core.values import fingerprint
from agent_tools.python.values import Codec, ParseFloat, refusals
from agent_tools.tools.apply_json_patch import TOOL as PATCH
from agent_tools.tools.apply_json_patch import PatchResult
from agent_tools.tools.compare_vector_clocks import TOOL as COMPARE
from agent_tools.tools.compare_vector_clocks import CompareResult
from agent_tools.tools.diff_json import TOOL as DIFF
from agent_tools.tools.diff_json import DiffResult
from agent_tools.tools.merge_json import TOOL as MERGE
from agent_tools.tools.reconcile_versions import TOOL as RECONCILE
from agent_tools.tools.reconcile_versions import ReconcileResult
from agent_tools.tools.resolve_json_pointers import TOOL as RESOLVE
from agent_tools.tools.resolve_json_pointers import ResolveResult
from agent_tools.tools.shared.call import Call
from agent_tools.tools.shared.merging import MergeResult
from agent_tools.tools.shared.tool import Tool

Objects: TypeAlias = Sequence[Mapping[str, object]]


class NumberOptions(TypedDict, total=False):
    parse_float: ParseFloat | None


class TextOptions(NumberOptions, total=False):
    json_text: bool | None
    syntax: Syntax | None


class DiffOptions(TextOptions, total=False):
    by_id: bool | None
    include_old: bool | None
    ignore_order: bool | None
    ignore: Sequence[str] | None


class PatchOptions(TextOptions, total=False):
    create_parents: bool | None


class _MergingOptions(TextOptions, total=False):
    preset: Preset | None
    rules: Objects | None
    resolutions: Objects | None
    include_preview: bool | None


class MergeOptions(_MergingOptions, total=False):
    prefer: Literal["left", "right"] | None
    as_patches: bool | None


class ReconcileOptions(_MergingOptions, total=False):
    base: object
    actor: str | None


def merge_json(
    base: object, left: object, right: object, **options: Unpack[MergeOptions]
) -> MergeResult:
    """Merge two edited versions of `base`. Check `clean` before you use `merged`."""
    return cast(MergeResult, _call(MERGE, base=base, left=left, right=right, **options))


def resolve_json_pointers(
    document: object, pointers: Sequence[str], **options: Unpack[TextOptions]
) -> ResolveResult:
    """Read values by JSON Pointer. Each pointer gets a result, in order."""
    return cast(ResolveResult, _call(RESOLVE, document=document, pointers=pointers, **options))


def compare_vector_clocks(
    left: Mapping[str, int], right: Mapping[str, int], **options: Unpack[NumberOptions]
) -> CompareResult:
    """Tell whether `left` is equal to, before, after or concurrent with `right`."""
    return cast(CompareResult, _call(COMPARE, left=left, right=right, **options))


def diff_json(source: object, target: object, **options: Unpack[DiffOptions]) -> DiffResult:
    """Make the JSON Patch that turns `source` into `target`."""
    return cast(DiffResult, _call(DIFF, source=source, target=target, **options))


def apply_json_patch(
    document: object, patch: Objects | str, **options: Unpack[PatchOptions]
) -> PatchResult:
    """Apply a JSON Patch to a copy of `document`, all or nothing. Check `applied`."""
    return cast(PatchResult, _call(PATCH, document=document, patch=patch, **options))


def reconcile_versions(versions: Objects, **options: Unpack[ReconcileOptions]) -> ReconcileResult:
    """Merge many versions of one document. Check `clean` before you use `merged`."""
    return cast(ReconcileResult, _call(RECONCILE, versions=versions, **options))


def _call(tool: Tool, /, parse_float: ParseFloat | None = None, **arguments: object) -> Any:
    """The tool sees the values that it would read from a request, and its result comes as text."""
    # An argument that is a list may be a tuple. In a document, a tuple is no list.
    for name, field in tool.arguments.model_fields.items():
        is_list = get_origin(field.annotation) is list or name == "patch"
        if is_list and isinstance(given := arguments.get(name), tuple):
            arguments[name] = list(given)
    # A path can name an element by the label of a value that is not JSON. Labels are numbered in
    # order, so resolutions come last and the documents' labels stay as in the first call.
    if "resolutions" in arguments:
        arguments["resolutions"] = arguments.pop("resolutions")
    with refusals():
        codec = Codec(parse_float, merges=tool in (MERGE, RECONCILE))
        values = codec.encode(arguments)
        call = Call(limits=NO_LIMITS, budget=Budget(NO_LIMITS, len(fingerprint(values))))
        call.may_be_too_deep = True
        with recording_sums() as sums:
            result = tool.call(values, call)
    return codec.decode(write(result), sums)
