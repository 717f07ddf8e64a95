"""The checks `shape` and `order`: how the parts of a collection fit together."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from decimal import Context, Decimal
from itertools import islice, pairwise, starmap
from operator import ge, le
from typing import Any

from agent_tools.core.ids import FIXED_IDS
from agent_tools.core.merge.checks.scopes import Breach, Scope
from agent_tools.core.merge.tree import Stretch
from agent_tools.core.phrases import quote
from agent_tools.core.values import Number, children, fingerprint

_WIDE = Context(prec=100, traps=[])  # a number too large for it becomes an infinity
_FEWEST_IN_ORDER = 3  # any two values either rise or fall


def uneven_rows(scope: Scope) -> Iterator[Breach]:
    """Finds a table whose rows no longer have one length.

    Example: one side adds a column, and the other adds a row, which then lacks that column.

    The rows must also be as long as a header beside them, if they were in every input.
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
        has_evidence = model or max(map(len, table.versions[1:])) > 1
        misplaced = _under_another_order(table, model) if model else set()
        for index, row in enumerate(table.result) if has_evidence else ():
            if len(row) != width or (misplaced and fingerprint(row) in misplaced):
                others = model.at() if model else "the other rows"
                hint = f"The row {table.at(index)} does not have the columns of {others}."
                rows = [each.path for each in (*table.children, *filter(None, [model]))]
                yield table.breach("shape", (index,), hint, None, rows)
                break


def _under_another_order(table: Scope, header: Scope) -> set[bytes]:
    """The rows that only those inputs have in which the result's columns are in another order."""
    rows: defaultdict[bool, set[bytes]] = defaultdict(set)
    turned = [names != header.names[0] and {*names} == {*header.names[0]} for names in header.names]
    for is_turned, version in (
        list(zip(turned, table.versions, strict=True))[1:] if any(turned) else ()
    ):
        rows[is_turned].update(map(fingerprint, version))
    return rows[True] - rows[False]


def unpaired_arrays(scope: Scope) -> Iterator[Breach]:
    """Finds parallel arrays, such as keys and values, whose elements no longer pair up by index.

    Example: one side edits the value of the third key, and the other changes which key is third.
    """
    by_lengths = defaultdict(list)
    for child in () if scope.is_array else scope.children:
        if child.names is child.versions and child.is_array:  # it holds only scalars
            by_lengths[tuple(map(len, child.versions[1:]))].append(child)

    for lengths, arrays in by_lengths.items():
        result, base, *sides = zip(*(array.versions for array in arrays), strict=True)
        # Arrays of one length are common. Only a side that changed several shows that they pair up,
        # and only one that shifted values can have parted a pair.
        changed_together = (side for side in sides if sum(map(list.__ne__, side, base)) > 1)
        if max(lengths) < 2 or not any(
            any(map(_is_shifted, side, base)) for side in changed_together
        ):
            continue
        known = {row for version in (base, *sides) for row in zip(*version, strict=True)}
        if len(set(map(len, result))) > 1 or not known.issuperset(zip(*result, strict=True)):
            first, *_, last = arrays
            hint = (
                f"{first.at()} and {last.at()} pair up by place in every input, "
                "but the result pairs values that no input pairs."
            )
            yield last.breach("shape", (), hint, "pairs")


def _is_shifted(array: list[Any], base: list[Any]) -> bool:
    """Whether a side did more to an array of scalars than write new values into its slots."""
    pairs = [(new, old) for new, old in zip(array, base, strict=False) if new != old]
    written, overwritten = {new for new, _ in pairs}, {old for _, old in pairs}
    return len(array) != len(base) or not written.isdisjoint(overwritten)


def records_left_out(scope: Scope) -> Iterator[Breach]:
    """Finds a record that missed a change which one side made to all the records.

    Example: one side gives every record an id, and the other adds a record without one.
    """
    versions = scope.versions if scope.children else [[], []]
    result, base, *sides = ([each for each in children(v) if type(each) is dict] for v in versions)
    for side in filter(None, sides) if base else ():
        for member in sorted(base[0].keys() ^ side[0].keys()):
            scope.effort.spend(len(result) / 4)
            was, now, merged = (
                {member in each for each in records} for records in (base, side, result)
            )
            # A change to the only record is no change to all of them, unless it gives an id.
            is_general = min(len(base), len(side)) > 1 or member in FIXED_IDS
            if is_general and len(was) == len(now) == 1 and len(merged) > 1:
                is_added = True in now
                records = (each for each in scope.children if not each.is_array)
                odd = (each for each in records if (member in each.result) != is_added)
                yield from (_left_out(scope, each, member, is_added) for each in islice(odd, 1))


def _left_out(scope: Scope, record: Scope, member: str, is_added: bool) -> Breach:
    did, does = ("added", "lacks") if is_added else ("removed", "still has")
    hint = (
        f"One side {did} {quote(member)} in every record of {scope.at()}, "
        f"but {record.at()} {does} it."
    )
    # A format's version number often stands beside the records, and changes with their shape.
    beside = scope.parent.changed.items() if scope.parent else ()
    numbers = [(*scope.path[:-1], name) for name, value in beside if isinstance(value, Number)]
    return scope.breach("shape", record.path[-1:], hint, member, numbers)


def misordered(scope: Scope) -> Iterator[Breach]:
    """Finds neighbouring elements whose order in the result goes against the inputs.

    Example: one side swaps two steps, and the other puts a new step between them.
    """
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
        read: Callable[[Any], Any] = _as_decimal if Number in kinds else str
        result, *inputs = scope.versions
        for follows in (le, ge):
            if all(all(starmap(follows, pairwise(map(read, each)))) for each in inputs):
                yield from (
                    (index, index + 1)
                    for index, pair in enumerate(pairwise(map(read, result)))
                    if not follows(*pair)
                )
                return


def _as_decimal(number: Number) -> Decimal:
    return _WIDE.create_decimal(number.decode())


def _against_a_side(scope: Scope) -> Iterator[tuple[int, int]]:
    """The indices of a new element and its neighbour, if the result has them the other way round.

    Matching itself keeps the order of the elements that base has. Records without names are left
    out, since their pairing is too uncertain to say who is whose neighbour.
    """
    if not (scope.has_names and scope.alignment) or Stretch in map(type, scope.alignment[0].keys):
        return  # whoever settles a stretch decides against one side's order
    matched, keys = scope.alignment
    at = dict(zip(keys, range(len(keys)), strict=True))
    for side in matched.sides.values():
        if new := side.keys() - matched.base.keys():
            for first, second in pairwise(filter(at.__contains__, side)):
                if at[first] > at[second] and (first in new or second in new):
                    yield at[second], at[first]
