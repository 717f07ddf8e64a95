"""The checks `shape` and `order`: how the parts of a collection fit together."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import islice, pairwise, starmap
from operator import ge, le, ne
from typing import Any

from agent_tools.core.ids import FIXED_IDS
from agent_tools.core.merge.checks.scopes import Breach, Scope
from agent_tools.core.phrases import count, quote
from agent_tools.core.values import Number, children

_FEWEST_IN_ORDER = 3  # any two values either rise or fall


def uneven_rows(scope: Scope) -> Iterator[Breach]:
    """One side adds a column, and the other adds a row, which then lacks that column.

    Rows are as long as each other, and as a header beside them if they were in every input.
    """
    for table in (scope, *(child for child in scope.children if not child.is_assembled)):
        if table.has_names or any(set(map(type, each)) - {list} for each in table.versions):
            continue
        widths, *were = ({*map(len, version)} for version in table.versions)
        if not widths or max(map(len, were)) > 1:
            continue
        beside = table.parent.children if table.parent and not table.parent.is_array else ()
        table.effort.spend(len(beside))
        headers = (h for h in beside if h.has_names and [{len(v)} for v in h.versions[1:]] == were)
        # A new row has the width that base has, so any other width is that of a changed table.
        model = next(headers, None)
        width = len(model.result) if model else min(widths, key=were[0].__contains__)
        if widths != {width} and (model or max(map(len, table.versions[1:])) > 1):
            odd = next(index for index, row in enumerate(table.result) if len(row) != width)
            hint = (
                f"The row {table.at(odd)} has {count(len(table.result[odd]), 'cell')}, "
                f"but {model.at() if model else f'the other rows of {table.at()}'} "
                f"{'has' if model else 'have'} {width}."
            )
            rows = [each.path for each in (*table.children, *filter(None, [model]))]
            yield table.breach("shape", (odd,), hint, companions=rows)


def unpaired_arrays(scope: Scope) -> Iterator[Breach]:
    """One side edits the value of the third key. The other changes which key is the third."""
    by_lengths = defaultdict(list)
    for child in () if scope.is_array else scope.children:
        if child.names is child.versions and child.is_array:  # it holds only scalars
            by_lengths[tuple(map(len, child.versions[1:]))].append(child)

    for lengths, arrays in by_lengths.items():
        result, base, *sides = zip(*(array.versions for array in arrays), strict=True)
        # Arrays of one length are common. Only a side that changed several shows that they pair up.
        are_paired = any(sum(map(list.__ne__, side, base)) > 1 for side in sides)
        if not are_paired or max(lengths) < 2:
            continue
        known = {row for version in (base, *sides) for row in zip(*version, strict=True)}
        if len(set(map(len, result))) > 1 or not known.issuperset(zip(*result, strict=True)):
            first, *_, last = arrays
            hint = (
                f"{first.at()} and {last.at()} pair up by place in every input, "
                "but the result pairs values that no input pairs."
            )
            yield last.breach("shape", (), hint, "pairs")


def records_left_out(scope: Scope) -> Iterator[Breach]:
    """One side gives every record an id, and the other adds a record without one."""
    if any(not isinstance(next(iter(children(each)), None), dict) for each in scope.versions[:2]):
        return
    _, base, *sides = (list(children(version)) for version in scope.versions)
    for side in filter(None, sides):
        suspects = base[0].keys() ^ side[0].keys() if isinstance(side[0], dict) else ()
        for member in sorted(suspects):
            is_added = member in side[0]
            # A change to the only record is no change to all of them, unless it gives an id.
            is_general = min(len(base), len(side)) > 1 or member in FIXED_IDS
            if not (is_general and _all_have(side, member, is_added, scope)):
                continue
            if not _all_have(base, member, not is_added, scope):
                continue
            for name, record in scope.changed.items():
                if isinstance(record, dict) and (member in record) != is_added:
                    yield _left_out(scope, scope.step(name), member, is_added)
                    break


def _all_have(records: list[Any], member: str, has: bool, scope: Scope) -> bool:
    scope.effort.spend(len(records) / 16)
    return all(isinstance(record, dict) and (member in record) == has for record in records)


def _left_out(scope: Scope, step: str | int, member: str, is_added: bool) -> Breach:
    did, does = ("added", "lacks") if is_added else ("removed", "still has")
    hint = (
        f"One side {did} {quote(member)} in every record of {scope.at()}, "
        f"but {scope.at(step)} {does} it."
    )
    # A format's version number often stands beside the records, and changes with their shape.
    beside = scope.parent.changed.items() if scope.parent else ()
    numbers = [(*scope.path[:-1], name) for name, value in beside if isinstance(value, Number)]
    return scope.breach("shape", (step,), hint, member, companions=numbers)


def misordered(scope: Scope) -> Iterator[Breach]:
    """One side swaps two steps, and the other puts a new step between them."""
    rule = scope.rules.rule_for(scope.result)
    if not rule or rule.kind not in ("sequence", "ordered") or rule.unordered:
        return
    for why, pairs in (
        ("the values rise or fall in every input", _against_direction(scope)),
        ("a side has them the other way round", _against_a_side(scope)),
    ):
        for first, second in islice(pairs, 1):
            hint = f"The result has {scope.at(first)} before {scope.at(second)}, but {why}."
            yield scope.breach("order", (), hint)


def _against_direction(scope: Scope) -> Iterator[tuple[int, int]]:
    """The indices of neighbours that break the direction in which every input's scalars run."""
    kinds = {kind for version in scope.versions for kind in map(type, version)}
    if kinds in ({str}, {Number}) and len(scope.versions[1]) >= _FEWEST_IN_ORDER:
        result, *inputs = (list(map(float, v)) if Number in kinds else v for v in scope.versions)
        for follows in (le, ge):
            if all(all(starmap(follows, pairwise(version))) for version in inputs):
                yield from (
                    (index, index + 1)
                    for index, pair in enumerate(pairwise(result))
                    if not follows(*pair)
                )
                return


def _against_a_side(scope: Scope) -> Iterator[tuple[str | int, str | int]]:
    """The indices of two neighbours on one side that the result has the other way round.

    That is in order only if they stand on that side as in base, and another side turned them.
    """
    has_repeats = any(map(ne, map(len, scope.tables), map(len, scope.versions)))
    result, base, *sides = scope.tables
    for side in () if has_repeats else sides:
        names = list(filter(result.__contains__, side))
        if names != list(filter(side.__contains__, result)):
            was, *now = ({name: index for index, name in enumerate(t)} for t in (base, *sides))
            scope.effort.spend(len(result) * len(sides))
            for first, second in pairwise(names):
                if scope.step(first) > scope.step(second) and not (  # type: ignore[operator]
                    _precedes(first, second, was) and any(_precedes(second, first, t) for t in now)
                ):
                    yield scope.step(second), scope.step(first)


def _precedes(first: Hashable, second: Hashable, indices: dict[Any, int]) -> bool:
    return first in indices and indices[first] < indices.get(second, -1)
