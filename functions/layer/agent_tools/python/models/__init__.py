"""`merge_models`: the one merge, on pydantic models.

    instances --objects--> JSON --the merge--> tree --rebuilding--> instance

The JSON only decides which input each part comes from. The result is put together from copies of
the inputs' own objects, so no serializer or validator can alter them on the way. `declared` gives
the merge the rules in annotations, and `validation` checks each model that mixes both sides.
"""

from collections.abc import Mapping
from typing import Any, Generic, Literal, NotRequired, TypeVar, cast

from pydantic import BaseModel

from agent_tools.core import pointers
from agent_tools.core.limits import NO_LIMITS, Budget
from agent_tools.core.merge import rule_paths
from agent_tools.core.merge.conflicts import Conflict
from agent_tools.core.merge.tree import Source
from agent_tools.core.presets import Preset, preset_rules
from agent_tools.core.report import merge_documents
from agent_tools.core.values import fingerprint
from agent_tools.python import Objects
from agent_tools.python.models.declared import DeclaredRules, types_in
from agent_tools.python.models.objects import Encoder, Original, copied
from agent_tools.python.models.rebuilding import Rebuilder
from agent_tools.python.values import refusal, refusals
from agent_tools.tools.merge_json import MergeArguments
from agent_tools.tools.shared.arguments import validate
from agent_tools.tools.shared.call import Call, Fields, Result
from agent_tools.tools.shared.merging import (
    SOURCES,
    MergeConflict,
    Side,
    as_result,
    report_side,
)

Model = TypeVar("Model", bound=BaseModel)


class ModelResult(Result, Generic[Model]):
    clean: bool
    merged: Model | None
    conflicts: list[MergeConflict]
    resolved: NotRequired[list[str]]


def merge_models(
    base: Model,
    left: Model,
    right: Model,
    *,
    rules: Objects | None = None,
    preset: Preset | None = None,
    resolutions: Objects | None = None,
    prefer: Literal["left", "right"] | None = None,
) -> ModelResult[Model]:
    """Merge two edited instances of one pydantic model. `merged` is None unless it is `clean`."""
    instances = {"base": base, "left": left, "right": right}
    options = {"rules": rules, "preset": preset, "resolutions": resolutions, "prefer": prefer}
    with refusals():
        for name, instance in instances.items():
            got = f"Got a value of type {type(instance).__name__}"
            if not isinstance(instance, BaseModel):
                raise refusal((name,), f"{got}. Send an instance of a pydantic model.")
            if type(instance) is not type(base):
                raise refusal((name,), f"{got}. Send a {type(base).__name__}, as base is.")
        return cast(ModelResult[Model], _merge(instances | options))


def _merge(given: Mapping[str, Any]) -> Fields:
    encoder = Encoder()
    as_json = {name: encoder.json(value, (name,)) for name, value in given.items()}
    arguments = validate(MergeArguments, as_json, NO_LIMITS)
    inputs = {source: Original(given[name], as_json[name]) for name, source in SOURCES.items()}
    call = Call(limits=NO_LIMITS, budget=Budget(NO_LIMITS, len(fingerprint(as_json))))

    model = types_in(type(given["base"]))
    callers, presets = map(rule_paths.start, (arguments.rules, preset_rules(arguments.preset)))
    start = DeclaredRules(model, [*inputs.values()], callers, presets, encoder.classes)
    options = arguments.read(call)
    # A resolution carries the caller's own object to the tree, in place of a text.
    pairs = zip(options.resolutions, given["resolutions"] or (), strict=True)
    resolutions = [each._replace(given=original.get("value")) for each, original in pairs]
    options = options._replace(resolutions=resolutions, start=start, finds_more_conflicts=True)
    sides = {"left": arguments.left, "right": arguments.right}
    report = merge_documents(arguments.base, sides, options, call.budget, "value")

    merged, invalid = Rebuilder(inputs, report.outcome).rebuild()

    result = as_result(report, call, include_preview=False)
    conflicts = result["conflicts"]
    conflicts += [{"path": c.path, "kind": "invalid", "hint": c.reason} for c in invalid]
    for described, conflict in zip(conflicts, report.outcome.conflicts + invalid, strict=True):
        for name, source in SOURCES.items():
            described[name] = _side(conflict, source, inputs[source], call)
    return call.finish(result | {"clean": not conflicts, "merged": None if conflicts else merged})


def _side(conflict: Conflict, source: Source, document: Original, call: Call) -> Side:
    """One side of a conflict, with the input's own object in place of its JSON."""
    side = report_side(conflict, source, call)
    if side["present"]:
        tokens = pointers.split(side.get("pointer", conflict.path))
        if stretch := conflict.stretch:
            value = [document.at([*tokens[:-1], i]).value for i in stretch.indices[source]]
        else:
            value = document.at(tokens).value
        side["value"] = copied(value)
    return side
