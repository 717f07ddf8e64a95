"""Applying a JSON Patch (RFC 6902), all or nothing."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, NamedTuple, TypeAlias

from agent_tools.core.diff import PLAIN, diff
from agent_tools.core.ids import read_id_token
from agent_tools.core.limits import MAX_DEPTH, Budget, Effort, too_deep
from agent_tools.core.phrases import describe
from agent_tools.core.pointers import (
    IdIndex,
    Keys,
    PointerCode,
    PointerError,
    locate,
    name_place,
    split,
    value_at,
)
from agent_tools.core.text.writing import write, write_text
from agent_tools.core.values import (
    ABSENT,
    Json,
    MaybeJson,
    canonical_number,
    children,
    depth,
    equal,
)

Op: TypeAlias = Literal["add", "remove", "replace", "move", "copy", "test"]
PatchCode: TypeAlias = Literal[PointerCode, "test_failed", "invalid_move"]

_BUILT = "The document that the patch builds"
_SHIFTED = "; a removal shifts the indices after it, so name elements like id=7"
_NO_PARENTS = 'no parent is made for an index, an id, or a "-" that is not last'
_MOST_DIFFERENCES = 1_000  # with more, a failed test names the container and not its first one


class Operation(NamedTuple):
    op: Op
    path: str
    source: str = ""
    value: Any = None
    """For a remove, any value but null is the one that the target must equal."""


class Edit(NamedTuple):
    """What an operation did, with its pointers located in the document as it then stood."""

    op: Op
    path: Keys
    source: Keys
    value: Json = None
    """The value that came to `path`."""
    old: MaybeJson = ABSENT
    """The value that was removed or overwritten there, if any."""


class Patched(NamedTuple):
    document: Json
    edits: list[Edit]
    """There is one edit for each operation. A move that went nowhere counts as a test."""
    originals: dict[int, Json]
    """For each container that the patch changed, by its `id()`, the container as it first was."""


@dataclass(eq=False)
class PatchError(Exception):
    code: PatchCode
    message: str
    operation_index: int = 0


def apply_patch(
    document: Json, operations: Sequence[Operation], budget: Budget, create_parents: bool = False
) -> Patched:
    """Applies a patch. The given document is left as it is, and copies are paid from `budget`."""
    editor = _Editor(document, budget, create_parents)
    edits: list[Edit] = []
    for operation in operations:
        try:
            edits.append(editor.apply(operation))
        except (PointerError, PatchError) as error:
            has_shifted = any(edit.op in ("remove", "move") for edit in edits)
            note = _SHIFTED if has_shifted and error.code == "index_out_of_range" else ""
            raise PatchError(error.code, error.message + note, len(edits)) from None
    _check_depth(editor.document)
    return Patched(editor.document, edits, editor.originals)


def _check_depth(value: Json) -> None:
    if depth(value) > MAX_DEPTH:
        raise too_deep(_BUILT)


class _Editor:
    """Applies operations. It copies a container when it first changes it, and shares the rest."""

    def __init__(self, document: Json, budget: Budget, create_parents: bool) -> None:
        self.document = document
        self.originals: dict[int, Json] = {}
        self._budget = budget
        self._create_parents = create_parents
        self._ids = IdIndex(budget.effort)
        self._owned: dict[int, Json] = {}  # by id; holding each keeps its id from being reused
        self._canonical = cache(canonical_number)  # one huge number may be tested many times

    def apply(self, operation: Operation) -> Edit:
        path = split(operation.path)
        match operation.op:
            case "add":
                keys, value = self._locate_addition(path, operation.value)
                return Edit("add", keys, [], value, self._add(keys, value))
            case "replace":
                keys = self._locate(path)
                return Edit("replace", keys, [], operation.value, self._set(keys, operation.value))
            case "remove":
                keys = self._locate(path)
                # A client's strict mode sends null for each member that it has no use for.
                if operation.value not in (None, ABSENT):
                    self._expect(path, keys, operation)
                return Edit("remove", keys, [], old=self._remove(keys))
            case "copy":
                source = self._locate(split(operation.source))
                value = value_at(self.document, source)
                _check_depth(value)
                self._budget.spend(len(write(value)))
                self._disown(value)
                keys = self._locate(path, adding=True)
                return Edit("copy", keys, source, value, self._add(keys, value))
            case "move":
                return self._move(split(operation.source), path)
            case "test":
                self._expect(path, keys := self._locate(path), operation)
                return Edit("test", keys, [])

    def _locate(self, path: list[str], adding: bool = False) -> Keys:
        return locate(self.document, path, self._ids, adding)

    def _locate_addition(self, path: list[str], value: Json) -> tuple[Keys, Json]:
        """Returns where to add, and what. Missing parents are added as one nested value."""
        try:
            return self._locate(path, adding=True), value
        except PointerError as error:
            if error.code != "missing_key" or not self._create_parents:
                raise
            cut = (error.token_index or 0) + 1
            inside = path[cut:]
            # Digits or a "=" could need an array or an object, so there no parent is guessed.
            if "-" in inside[:-1] or any("=" in token or token.isdecimal() for token in inside):
                error.message += f". Add it first: {_NO_PARENTS}"
                raise
        if len(inside) > MAX_DEPTH:
            raise too_deep(_BUILT)
        for token in reversed(inside):
            value = [value] if token == "-" else {token: value}
        return self._locate(path[:cut], adding=True), value

    def _move(self, source: list[str], path: list[str]) -> Edit:
        taken = self._locate(source)
        # One pointer may use an index and the other an id, so their keys are compared.
        with suppress(PointerError):
            if self._locate(path[: len(taken)], adding=True) == taken:
                if len(path) == len(taken):
                    return Edit("test", taken, [])
                raise PatchError("invalid_move", f"{name_place(source)} cannot move into itself")
        value = self._remove(taken)
        keys = self._locate(path, adding=True)
        return Edit("move", keys, taken, value, self._add(keys, value))

    def _expect(self, path: list[str], keys: Keys, operation: Operation) -> None:
        found, wanted = value_at(self.document, keys), operation.value
        if not equal(found, wanted, self._canonical):
            _check_depth(found)
            message = _explain_mismatch(path, found, wanted, self._budget.diffing)
            advice = _advise_removal(path, found, wanted) if operation.op == "remove" else ""
            raise PatchError("test_failed", message + advice)

    def _add(self, keys: Keys, value: Json) -> MaybeJson:
        """Adds a value. Like `_set` and `_remove`, it returns any value that it displaced."""
        if not keys or not isinstance(index := keys[-1], int):
            return self._set(keys, value)
        array = self._open(keys[:-1])
        array.insert(index, value)
        for column in self._ids.columns(array):
            column.insert(index, value)
        return ABSENT

    def _set(self, keys: Keys, value: Json) -> MaybeJson:
        if not keys:
            old, self.document = self.document, value
            return old
        parent, key = self._open(keys[:-1]), keys[-1]
        overwritten: MaybeJson = parent[key] if isinstance(key, int) else parent.get(key, ABSENT)
        parent[key] = value
        self._update_ids(keys if isinstance(key, int) else keys[:-1])
        return overwritten

    def _remove(self, keys: Keys) -> Json:
        parent, key = self._open(keys[:-1]), keys[-1]
        old: Json = parent.pop(key)
        if isinstance(key, int):
            for column in self._ids.columns(parent):
                column.remove(key)
        else:
            self._update_ids(keys[:-1])
        return old

    def _update_ids(self, changed: Keys) -> None:
        """Updates the index of ids after a change, since a changed element may have another id."""
        if changed and isinstance(index := changed[-1], int):
            array = value_at(self.document, changed[:-1])
            for column in self._ids.columns(array):
                column.update(index, array[index])

    def _open(self, keys: Keys) -> Any:
        """Returns the container at these keys, after making it safe to change."""
        self.document = self._own(self.document)
        container: Any = self.document
        for key in keys:
            container[key] = self._own(container[key])
            container = container[key]
        return container

    def _own(self, value: Json) -> Json:
        if not isinstance(value, dict | list) or id(value) in self._owned:
            return value
        copy = value.copy()
        self._owned[id(copy)] = copy
        self.originals[id(copy)] = self.originals.get(id(value), value)
        self._ids.hand_over(value, copy)
        return copy

    def _disown(self, value: Json) -> None:
        """Stops changing a value in place, since it will stand in two places."""
        # Only an owned container can hold owned ones, so the rest need no visit.
        if id(value) in self._owned:
            del self._owned[id(value)]
            for item in children(value):
                self._disown(item)


def _advise_removal(path: list[str], found: Json, wanted: Json) -> str:
    """Advice for a caller who took `value` to name the element that is to go."""
    advice = ". To remove one scalar from an array, end the path with the token =VALUE"
    if not isinstance(found, list) or isinstance(wanted, dict | list):
        return advice
    token = f"={write_text(wanted)}"
    if isinstance(wanted, str) and read_id_token(f"={wanted}")[1] == wanted:
        token = f"={wanted}"  # the string needs no quotes
    return f"{advice}: {name_place([*path, token])}"


def _explain_mismatch(path: list[str], found: Json, expected: Json, effort: Effort) -> str:
    """Why a test failed, with the first place where the two values differ."""
    message = f"{name_place(path)} is {describe(found)}, not equal to the value tested"
    first, *_ = diff(found, expected, PLAIN, _MOST_DIFFERENCES, effort)
    here, there = (
        "absent" if side is ABSENT else describe(side) for side in (first.old, first.new)
    )
    if not first.tokens:
        return f"{message}, which is {there}"
    place = name_place([*path, *first.tokens])
    return f"{message}; they first differ at {place}, which is {here}, not {there}"
