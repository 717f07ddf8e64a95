"""From the merge's tree to the merged instance, and the conflicts that only its model sees."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Literal, Self

from pydantic import BaseModel

from agent_tools.core.errors import ToolError
from agent_tools.core.merge.conflicts import Conflict
from agent_tools.core.merge.entry import Outcome
from agent_tools.core.merge.places import Place
from agent_tools.core.merge.rule import Rule
from agent_tools.core.merge.rule_paths import NO_RULES
from agent_tools.core.merge.tree import Built, Computed, Key, Node, Source, Taken, Undecided
from agent_tools.core.phrases import quote
from agent_tools.core.values import ABSENT, equal
from agent_tools.python.models.objects import (
    NOTHING,
    SETS,
    Original,
    assembled,
    class_of,
    computed,
    copied,
    field_names,
    is_record,
    is_root_model,
    members,
    name_of,
)
from agent_tools.python.models.validation import BY_NAME, Fault, Validator, faults_in, new_faults
from agent_tools.python.values import refusal

Origin = Literal["taken", "mixed", "given", "holds given", "open"]
"""Where a value comes from: one input, several, a resolution, or partly a resolution. At and above
a conflict that is still open there is no value."""

_ANY_ARRAY_RULE = Rule("", "sequence")
"""A place here serves only for its path and pointers, which are the same under any rule."""


@dataclass(eq=False, slots=True)
class _Piece:
    """One place in the document: what each input holds there, and what the merge made of it."""

    inputs: Mapping[Source, Original]
    place: Place
    value: Any = ABSENT
    origin: Origin = "taken"
    children: Any = ()
    """The pieces that a path can lead to from here, by their steps in pydantic's errors."""

    def __getitem__(self, source: Source) -> Original:
        return self.inputs.get(source, NOTHING)

    def objects(self) -> list[Any]:
        return [each.value for each in self.inputs.values()]

    def becomes(self, value: Any, origin: Origin = "taken") -> Self:
        self.value, self.origin = value, origin
        return self

    def is_given(self, value: Any) -> Self:
        """A value that an input holds has been validated once already."""
        is_held = any(type(each) is type(value) and each == value for each in self.objects())
        return self.becomes(copied(value), "taken" if is_held else "given")

    def unseen_change(self) -> ToolError:
        message = "The versions hold values or keys here that look alike but differ in type or form"
        return refusal(("base", *self.place.tokens()), f"{message}, so they cannot be merged.")


class Rebuilder:
    def __init__(self, inputs: Mapping[Source, Original], outcome: Outcome) -> None:
        self._inputs = inputs
        self._outcome = outcome
        self._given: Any = {each.path: each.given for each in outcome.options.resolutions}
        self._validator = cache(partial(Validator, {}))
        self._invalid: dict[str, Conflict] = {}
        """The conflicts where a class rejects what this round made, by path."""
        self._settled: dict[str, Node] = {}
        """Those of earlier rounds that the caller settled."""

    def rebuild(self) -> tuple[Any, list[Conflict]]:
        """The merged instance, and the conflicts where a class rejects a part of it.

        A record is validated only once the conflicts in it are settled, so this may take rounds.
        """
        outcome = self._outcome
        root = self._make(outcome.tree, _Piece(self._inputs, Place(NO_RULES)))
        if root.origin == "given":
            try:
                root.value = root[None].value.model_validate(root.value, **BY_NAME)
            except Exception as error:
                self._reject(root, faults_in(error))
        invalid, self._invalid = self._invalid, {}
        settled = {p: c for p, c in invalid.items() if outcome.resolutions.settle(c, outcome.draft)}
        if settled:
            self._settled |= settled
            return self.rebuild()
        outcome.resolutions.check_all_used()
        outcome.resolved = [p for p in (*outcome.resolved, *self._settled) if p not in invalid]
        return root.value, [*invalid.values()]

    def _make(self, node: Node, piece: _Piece) -> _Piece:
        if self._settled:
            node = self._settled.get(piece.place.path(), node)
        if isinstance(node, Undecided):
            if not node.settlement:
                return piece.becomes(None, "open") if node.settlement is None else piece
            ((_, node),) = node.settlement
            if isinstance(node, Taken):
                return piece.becomes(copied(piece[node.source].value))
        if isinstance(node, Taken):
            return piece if node.value is ABSENT else piece.becomes(_taken(node.source, piece))
        if isinstance(node, Computed) and (node.given is not None or node.value is None):
            return piece.is_given(node.given)
        if wrappers := [*filter(is_root_model, piece.objects())]:
            roots = {
                source: Original(getattr(each.value, "root", each.value), each.json)
                for source, each in piece.inputs.items()
            }
            root = self._make(node, _Piece(roots, piece.place))
            return self._join(wrappers[0], {"root": root}, piece)
        if isinstance(node, Computed):
            return piece.becomes(computed(node.value, piece.objects()), "mixed")
        return self._container(node, piece)

    def _container(self, node: Built, piece: _Piece) -> _Piece:
        matched = node.matched
        json_type = list if matched.is_array else dict
        objects, by_key = [], {}
        for source, each in piece.inputs.items():
            if isinstance(each.json, json_type):
                objects.append(each.value)
                keys = matched.version(source) if matched.is_array else each.children
                by_key[source] = dict(zip(keys, each.children.values(), strict=True))
        if len({*map(class_of, objects)}) > 1:
            raise piece.unseen_change()

        def piece_at(key: Key) -> _Piece:
            held = {source: each[key] for source, each in by_key.items() if key in each}
            for source, path in matched.moved.get(key, {}).items():
                held[source] = self._inputs[source].at(path)
            return _Piece(held, piece.place.enter(matched, key, _ANY_ARRAY_RULE))

        children = self._children(node, piece_at)
        if not matched.is_array:
            real = _real_keys(objects, piece)
            return self._join(objects[0], {real.get(k, k): child for k, child in children}, piece)
        kept = [*enumerate((key, child) for key, child in children if child.value is not ABSENT)]
        self._join(objects[0], {index: child for index, (_, child) in kept}, piece)
        # No path leads to a new element, nor to an element of a set.
        known = () if isinstance(objects[0], SETS) else matched.base
        piece.children = {index: child for index, (key, child) in kept if key in known}
        return piece

    def _children(
        self, node: Built, piece_at: Callable[[Key], _Piece]
    ) -> Iterator[tuple[Key, _Piece]]:
        for key, child in node.children():
            if not (isinstance(child, Undecided) and child.stretch and child.settlement):
                yield key, self._make(child, piece_at(key))
            elif child.settlement[0][0] is key:  # a resolution gave the stretch's elements
                for element in self._given[piece_at(key).place.path()]:
                    yield key, piece_at(key).is_given(element)
            else:
                for own_key, element in child.settlement:
                    yield key, self._make(element, piece_at(own_key))

    def _join(self, like: Any, children: Mapping[Any, _Piece], piece: _Piece) -> _Piece:
        piece.children = children
        if any(child.origin == "open" for child in children.values()):
            return piece.becomes(None, "open")
        values = {step: each.value for step, each in children.items() if each.value is not ABSENT}
        raw = {step for step, each in children.items() if each.origin in ("given", "holds given")}
        if is_record(like):
            return self._validated(like, values, raw, piece)
        value = assembled(like, values if isinstance(like, dict) else [*values.values()])
        return piece.becomes(value, "holds given" if raw else "mixed")

    def _validated(self, like: Any, values: dict[str, Any], raw: set[str], piece: _Piece) -> _Piece:
        """Makes a record of these values, if its class accepts them. Those in `raw` are input."""
        kind: Any = type(like)
        inputs = [each for each in piece.objects() if type(each) is kind]
        validator = self._validator(kind)
        passed, faults = validator.fields(values, raw)
        if faults:
            of_inputs = [validator.fields(members(each))[1] for each in inputs]
            faults = new_faults(faults, of_inputs, raw)
        for name in field_names(kind) or ():
            if name not in values and all(name in members(each) for each in inputs):
                faults.append(Fault((name,), f"The field {name} cannot be deleted"))

        for name, value in passed.items():
            child = piece.children[name]
            if child.origin == "taken" or (name not in raw and value == values[name]):
                continue
            # A validator that leaves the inputs as they are, as sorting does, is safe to repeat.
            if child.origin == "given" or all(
                validator.fields(each)[0].get(name, ABSENT) == each.get(name, ABSENT)
                for each in map(members, inputs)
            ):
                values[name] = value
            elif name in raw:
                path = quote(child.place.path())
                message = f"To validate a value for a part of {path} would change the rest."
                raise refusal(("resolutions",), f"{message} Take a side.")
        record = assembled(like, values)
        if isinstance(record, BaseModel):
            set_by_any = raw.union(*(each.model_fields_set for each in inputs))
            record.model_fields_set.update(set_by_any & values.keys())
        faults = faults or validator.whole(record, inputs)
        return self._reject(piece, faults) if faults else piece.becomes(record, "mixed")

    def _reject(self, record: _Piece, faults: Sequence[Fault]) -> _Piece:
        """Each fault is a conflict at the place that pydantic names, as far as the merge went."""
        reasons: dict[_Piece, list[str]] = {}
        for fault in faults:
            piece = record
            for step in fault.steps:
                if step not in piece.children:
                    break
                piece = piece.children[step]
            reasons.setdefault(piece, []).append(f"{fault.reason.rstrip('.')}.")
        for piece, found in reasons.items():
            sides = {name: piece[name].json for name in ("left", "right")}
            conflict = Conflict(
                piece.place, piece[None].json, sides, None, " ".join(dict.fromkeys(found))
            )
            self._invalid[conflict.path] = conflict
        return record.becomes(None, "open")


def _taken(source: Source, piece: _Piece) -> Any:
    """A copy of what an input holds, or of a change that JSON hides, as from list to tuple."""
    base, taken = piece[None], piece[source]
    unseen = [
        side.value
        for side in piece.inputs.values()
        if side.value not in (taken.value, base.value)
        and (equal(side.json, base.json) or equal(side.json, taken.json))
    ]
    if len(unseen) > 1 or (unseen and taken.value != base.value):
        raise piece.unseen_change()
    return copied(unseen[0] if unseen else taken.value)


def _real_keys(objects: list[Any], piece: _Piece) -> dict[str, Any]:
    """The keys of dicts, by their names. The two may disagree, as with 1 and "1", or 1 and 1.0."""
    named = {(name_of(key), key) for each in objects if isinstance(each, dict) for key in each}
    keys = dict(named)
    if not len(named) == len(keys) == len({*keys.values()}):
        raise piece.unseen_change()
    return keys
