"""The checks `shape` and `order`: how the parts of a collection fit together."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import combinations, compress, islice, pairwise, starmap
from operator import ge, le, ne
from typing import Any

from agent_tools.core.ids import FIXED_IDS
from agent_tools.core.merge.checks.scopes import Breach, Scope
from agent_tools.core.merge.tree import Stretch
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
    inputs = scope.versions[1:] if scope.children else [[]]
    base, *sides = ([each for each in children(v) if type(each) is dict] for v in inputs)
    for side in filter(None, sides) if base else ():
        for member in sorted(base[0].keys() ^ side[0].keys()):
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
    return all((member in record) == has for record in records)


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
    rule = (scope.alignment or scope.is_assembled) and scope.rules.rule_for(scope.result)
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


def _against_a_side(scope: Scope) -> Iterator[tuple[Any, Any]]:
    """The indices of two elements that the result has the other way round than some side.

    That is in order only if they stand on that side as in base, and another side turned them.
    """
    if not scope.alignment or Stretch in map(type, scope.alignment[0].keys):
        return  # whoever settles a stretch decides against one side's order
    matched, keys = scope.alignment
    at, was, *sides = (
        dict(zip(each, range(len(each)), strict=True))
        for each in (keys, matched.base, *matched.sides.values())
    )
    for side in sides:
        order = list(filter(at.__contains__, side))
        displaced = [*compress(order, map(ne, order, sorted(order, key=at.__getitem__)))]
        # A side that turned none of these chose only where its new ones stand by their neighbours.
        has_turned = any(_precedes(b, a, was) for a, b in pairwise(displaced))
        pairs = combinations(displaced, 2) if has_turned else pairwise(order if displaced else ())
        for first, second in pairs:
            scope.effort.spend(1 / 2)
            if at[first] > at[second] and not (
                _precedes(first, second, was) and any(_precedes(second, first, s) for s in sides)
            ):
                yield at[second], at[first]


def _precedes(first: Hashable, second: Hashable, indices: dict[Any, int]) -> bool:
    return first in indices and indices[first] < indices.get(second, -1)
