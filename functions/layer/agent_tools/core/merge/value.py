"""The first renderer of a merge's tree: its value. Advice needs it, so it lives with the merge."""

from collections.abc import Callable

from agent_tools.core.merge.tree import Built, Conflict, Key, Node, Run
from agent_tools.core.values import ABSENT, Json, MaybeJson


def value_of(node: Node, standing: Callable[[Conflict], Run] = Conflict.standing) -> MaybeJson:
    """`standing` says what to put at a conflict: by default its settlement, or else base."""
    if isinstance(node, Conflict):
        return next((child.value for _, child in standing(node)), ABSENT)
    if not isinstance(node, Built):
        return node.value
    base, decided = node.matched.base, node.decided
    children: list[tuple[Key, Json]] = []
    for key in node.matched.keys:
        child = decided.get(key)
        if child is None:
            children.append((key, base[key]))
        elif isinstance(child, Conflict):
            children += [
                (key, part.value) for _, part in standing(child) if part.value is not ABSENT
            ]
        elif (value := value_of(child, standing)) is not ABSENT:
            children.append((key, value))
    return [value for _, value in children] if node.matched.is_array else dict(children)
