"""The check `count`: a number that counts a collection in every input must still count it."""

from collections.abc import Iterator
from typing import Any

from agent_tools.core.merge.checks.scopes import Breach, Scope
from agent_tools.core.phrases import count, describe
from agent_tools.core.values import Number


def stale_numbers(scope: Scope) -> Iterator[Breach]:
    """Finds the numbers that no longer agree with a collection.

    Example: each side adds an item and writes the count 2, but the result has three items.

    A number is a length if it equals that of a collection nearby in every input. Any other number,
    such as a total or a next id, is stale if the sides changed it alike while they changed a
    collection beside it differently.
    """
    if scope.is_array or not scope.children:
        return
    objects = [scope, *(child for child in scope.children if not child.is_array)]
    collections = {
        tuple(b"%d" % len(version) for version in collection.versions[1:]): collection
        for holder in reversed(objects)
        for collection in holder.children
        if len(set(map(len, collection.versions))) > 1
    }
    assembled = next((child for child in scope.children if child.is_assembled), None)

    for holder in objects if collections else [scope]:
        for name, number in [each for each in holder.result.items() if type(each[1]) is Number]:
            was = [version.get(name) for version in holder.versions[1:]]
            counted = collections.get(tuple(n for n in was if isinstance(n, Number)))
            if counted and number != b"%d" % len(counted.result):
                size, base, *sides = map(len, counted.versions)
                held = count(size, "element" if counted.is_array else "member")
                hint = f"{holder.at(name)} is {describe(number)}, but {counted.at()} has {held}."
                breach = holder.breach("count", (name,), hint, name, [counted.path])
                yield breach._replace(counter_mends=size - base == sum(sides) - base * len(sides))
            elif not counted and assembled and holder is scope and _changed_alike(number, *was):
                hint = (
                    f"The sides each made {holder.at(name)} {describe(number)} while they changed "
                    f"{assembled.at()} differently, so that number may count only one change."
                )
                yield holder.breach("count", (name,), hint, name)._replace(counter_mends=True)


def _changed_alike(number: Number, base: Any, *sides: Any) -> bool:
    changes = [side for side in sides if side != base]
    return isinstance(base, Number) and changes.count(number) == len(changes) > 1
