"""The function itself: its arguments going in, and its result coming out."""

from collections.abc import Mapping
from typing import Any, Generic, Literal, NotRequired, TypeVar, cast

from pydantic import BaseModel

from agent_tools.core import pointers
from agent_tools.core.errors import invalid_argument
from agent_tools.core.limits import NO_LIMITS, Budget
from agent_tools.core.merge import rule_paths
from agent_tools.core.merge.conflicts import Conflict
from agent_tools.core.merge.entry import Options, Outcome
from agent_tools.core.merge.places import Place
from agent_tools.core.merge.rule import Rule
from agent_tools.core.merge.tree import Run, Source
from agent_tools.core.presets import Preset, preset_rules
from agent_tools.core.report import merge_documents
from agent_tools.core.values import fingerprint
from agent_tools.python.errors import refusals
from agent_tools.python.functions import Objects
from agent_tools.python.models.declared import Annotation, DeclaredRules, declares_moves
from agent_tools.python.models.documents import Documents, Version
from agent_tools.python.models.objects import copied
from agent_tools.python.models.rebuilding import Rebuilder, Site
from agent_tools.tools.merge_json import MergeArguments
from agent_tools.tools.shared.arguments import validate
from agent_tools.tools.shared.call import Call, Result
from agent_tools.tools.shared.documents import Form
from agent_tools.tools.shared.merging import (
    Advice,
    ConflictKind,
    Side,
    as_result,
    blaming_arguments,
    report_side,
)
from agent_tools.tools.shared.options import read_resolutions

Model = TypeVar("Model", bound=BaseModel)


class ModelConflict(Advice):
    path: str
    kind: ConflictKind | Literal["invalid"]
    base: Side
    left: Side
    right: Side


class ModelResult(Result, Generic[Model]):
    clean: bool
    merged: Model | None
    conflicts: list[ModelConflict]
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
    with refusals(), blaming_arguments():
        _check_one_model(instances)
        return cast(ModelResult[Model], _merge(instances | options))


def _check_one_model(instances: Mapping[str, object]) -> None:
    model = type(instances["base"])
    for name, instance in instances.items():
        got = f"Got a value of type {type(instance).__name__}"
        if not isinstance(instance, BaseModel):
            raise invalid_argument(f"/{name}", f"{got}. Send an instance of a pydantic model.")
        if type(instance) is not model:
            raise invalid_argument(f"/{name}", f"{got}. Send a {model.__name__}, as base is.")


def _merge(given: Mapping[str, Any]) -> dict[str, Any]:
    documents = Documents()
    as_json = {name: documents.json(value, (name,)) for name, value in given.items()}
    arguments = validate(MergeArguments, as_json, NO_LIMITS)
    base, left, right = (Version(given[n], as_json[n]) for n in ("base", "left", "right"))
    call = Call(limits=NO_LIMITS, budget=Budget(NO_LIMITS, len(fingerprint(as_json))))

    callers, presets = arguments.rules, preset_rules(arguments.preset)
    states = rule_paths.start(callers), rule_paths.start(presets)
    start = DeclaredRules(Annotation(type(base.value)), [base, left, right], *states, documents)
    resolutions = read_resolutions(arguments.resolutions, Form(), call)
    # The merge looks for moves only if it knows beforehand of such a rule.
    rules = [
        *callers,
        *presets,
        *([Rule("", "moves")] if declares_moves(type(base.value), []) else []),
    ]
    options = Options(rules, resolutions, arguments.prefer, start=start, finds_more_conflicts=True)
    sides = {"left": left.json, "right": right.json}
    report = merge_documents(base.json, sides, options, call.budget, "value")

    root = Site({None: base, "left": left, "right": right}, Place(start))
    values = {each["path"]: each.get("value") for each in given["resolutions"] or ()}
    merged, invalid = _rebuild(report.outcome, root, values)

    result: dict[str, Any] = {**as_result(report, Form(), call, include_preview=False)}
    conflicts = result["conflicts"]
    conflicts += [{"path": c.place.path(), "kind": "invalid", "hint": c.reason} for c in invalid]
    for described, conflict in zip(conflicts, report.outcome.conflicts + invalid, strict=True):
        for source in root.versions:
            described[source or "base"] = _side(conflict, source, root)
    return call.finish(result | {"clean": not conflicts, "merged": None if conflicts else merged})


def _rebuild(outcome: Outcome, root: Site, values: Mapping[str, Any]) -> tuple[Any, list[Conflict]]:
    """A model is validated only once the conflicts in it are settled, so this may take rounds."""
    settled: dict[str, Run] = {}
    while True:
        rebuilder = Rebuilder(outcome, root, settled, values)
        merged = rebuilder.rebuild()
        invalid = {conflict.place.path(): conflict for conflict in rebuilder.invalid}
        runs = {path: outcome.resolutions.settle(each, path) for path, each in invalid.items()}
        if all(run is None for run in runs.values()):
            break
        settled |= {path: run for path, run in runs.items() if run is not None}
    outcome.resolutions.check_all_used()
    outcome.resolved = [path for path in (*outcome.resolved, *settled) if path not in invalid]
    return merged, rebuilder.invalid


def _side(conflict: Conflict, source: Source, root: Site) -> Side:
    """With the input's own object in place of its JSON."""
    side = report_side(conflict, source, Form())
    if side["present"]:
        tokens = pointers.split(side.get("pointer") or conflict.place.path())
        if stretch := conflict.stretch:
            elements = (root[source].at([*tokens[:-1], i]) for i in stretch.indices[source])
            side["value"] = [copied(element.value) for element in elements]
        else:
            side["value"] = copied(root[source].at(tokens).value)
    return side
