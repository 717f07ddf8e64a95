"""Documents and their edited versions, chosen by bytes. Mutated text is seldom JSON at all."""

import json
from copy import deepcopy

_START = {
    "a": [{"id": 1, "v": [1, 2]}, {"id": 2, "v": {"x": "p"}}, {"id": 3}],
    "b": ["p", "q", "r"],
    "c": [],
    "d": {"x": {"y": "p"}, "z": "s", "e": {}},
    "k": [{"i": 1}, {"i": 2, "b": ["t"]}],
    # A count, references and a table, for the checks.
    "n": 3,
    "r": [{"to": 1}, {"to": 2}],
    "t": [["p", 0], ["q", 1]],
}
_NAMES = ["a", "b", "x", "y", "id", "i", "v", "k", "to"]
_VALUES = [0, 1, None, "p", "t", "u\n", [], {}, ["p"], {"id": 1}, {"id": 4}, {"x": "p"}]
_VALUES += [2, 3, 4, {"to": 3}, ["t", 2], "#/d/z"]
_MOST_EDITS = 24


def versions(data, count):
    """Base and its sides, as texts. Each four bytes are an edit: of a side, or of all alike."""
    documents = [deepcopy(_START) for _ in range(count)]
    edits = list(zip(*[iter(data)] * 4, strict=False))[:_MOST_EDITS]
    for choice, *operands in sorted(edits, key=lambda edit: edit[0] % count):
        action, who = divmod(choice, count)
        for document in [documents[who]] if who else documents:
            _edit(document, action % 4, *operands)
    return [json.dumps(document, indent=1) for document in documents]


def _edit(document, action, source, target, detail):
    """Removes a value, adds one, replaces one, or moves one."""
    places = [(each, key) for each in _containers(document) for key in _keys(each)]
    value = deepcopy(_VALUES[source % len(_VALUES)])
    if action == 0 or not places:
        _insert(document, target, detail, None, value)
        return
    container, key = places[(target if action == 1 else source) % len(places)]
    if action == 1:
        container[key] = value
    elif action == 2:
        del container[key]
    else:
        _insert(document, target, detail, key, container.pop(key))


def _insert(document, target, detail, old_key, value):
    containers = list(_containers(document))
    container = containers[target % len(containers)]
    if isinstance(container, list):
        container.insert(detail % (len(container) + 1), value)
    elif isinstance(old_key, str) and old_key not in container and detail % 3:
        container[old_key] = value
    else:
        container[_NAMES[detail % len(_NAMES)]] = value


def _containers(value):
    if isinstance(value, dict | list):
        yield value
        for key in _keys(value):
            yield from _containers(value[key])


def _keys(container):
    return list(container) if isinstance(container, dict) else range(len(container))
