"""The checks `shape` and `order`: how the parts of a collection fit together."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Any

from agent_tools.core.ids import FIXED_IDS
from agent_tools.core.merge.checks.scopes import Breach, Scope
from agent_tools.core.phrases import count, describe, quote
from agent_tools.core.values import Number, children

_FEWEST_IN_ORDER = 3  # any two values either rise or fall


def uneven_rows(scope: Scope) -> Iterator[Breach]:
    """One side adds a column, and the other adds a row, which then lacks that column."""
    widths = _widths(scope)
    if widths and len(widths[0]) > 1 and max(map(len, scope.versions[1:])) > 1:
        lengths = list(map(len, scope.result))
        # The odd row is the one that a side added, so it has the length that base's rows have.
        odd = min(range(len(lengths)), key=lambda row: lengths[row] not in widths[1])
        other = next(row for row, length in enumerate(lengths) if length != lengths[odd])
        hint = (
            f"The row {scope.at(odd)} has {count(lengths[odd], 'cell')}, "
            f"but {scope.at(other)} has {lengths[other]}."
        )
        yield scope.breach("shape", (odd,), hint)


def rows_unlike_header(scope: Scope) -> Iterator[Breach]:
    """The same fault, where the row is the only one, or all the rows lack the new column."""
    arrays = [child for child in scope.children if child.is_array and not scope.is_array]
    headers = {tuple(map(len, a.versions[1:])): a for a in arrays if a.has_names}
    for rows in arrays if headers else ():
        now, *were = _widths(rows) or [set()]
        header = headers.get(tuple(width for each in were for width in each))
        if header and len(now) == 1 and len(header.result) not in now:
            hint = f"The rows of {rows.at()} have {count(*now, 'cell')}, unlike {header.at()}."
            yield rows.breach("shape", (0,), hint)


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
    return scope.breach("shape", (step,), hint, member)._replace(companions=numbers)


def _widths(scope: Scope) -> list[set[int]]:
    """The lengths of the rows in each version. Empty unless each input has rows of one length."""
    if not scope.is_array or scope.has_names:
        return []
    if any(set(map(type, version)) - {list} for version in scope.versions):
        return []
    widths = [set(map(len, version)) for version in scope.versions]
    return widths if all(len(each) <= 1 for each in widths[1:]) else []


def misordered(scope: Scope) -> Iterator[Breach]:
    """One side swaps two steps, and the other puts a new step between them."""
    rule = scope.rules.rule_for(scope.result)
    if not (
        scope.has_names and rule and rule.kind in ("sequence", "ordered") and not rule.unordered
    ):
        return
    if pair := _against_direction(scope):
        why = "though the values rise or fall in every input"
    elif pair := _against_a_side(scope):
        why = "but one side chose the opposite order"
    else:
        return
    first, second = (f"{describe(name)} at {scope.at(scope.step(name))}" for name in pair)
    yield scope.breach("order", (), f"The result has {first} before {second}, {why}.")


def _against_direction(scope: Scope) -> tuple[Any, Any] | None:
    """Two neighbours that break the direction in which the scalars of every input run."""
    kinds = {kind for version in scope.versions for kind in map(type, version)}
    if kinds not in ({str}, {Number}) or len(scope.versions[1]) < _FEWEST_IN_ORDER:
        return None
    result, *inputs = (list(map(float, v)) if Number in kinds else v for v in scope.versions)
    for falls in (False, True):
        if all(version == sorted(version, reverse=falls) for version in inputs):
            for index, (first, second) in enumerate(pairwise(result)):
                if first < second if falls else first > second:
                    return scope.result[index], scope.result[index + 1]
            break
    return None


def _against_a_side(scope: Scope) -> tuple[Any, Any] | None:
    """Two elements whose order a side chose, by adding one or swapping them, and now is not so."""
    if any(len(table) < len(names) for table, names in zip(scope.tables, scope.names, strict=True)):
        return None  # a name that repeats does not say which element it is
    result, base, *sides = scope.tables
    for side in sides:
        names = [name for name in side if name in result]
        if names == [name for name in result if name in side]:
            continue
        was = {name: index for index, name in enumerate(base)}
        latest = accumulate(names, lambda a, b: max(a, b, key=scope.step))
        earliest = accumulate(reversed(names), lambda a, b: min(a, b, key=scope.step))
        for name, before, after in zip(names, latest, [*earliest][::-1], strict=True):
            for first, second in ((before, name), (name, after)):
                is_chosen = first not in was or second not in was or was[first] > was[second]
                if first != second and is_chosen:
                    return second, first
    return None
