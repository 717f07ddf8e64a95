"""Edits as intents: functions that make something true of a document, in place.

An edit changes nothing where its intent already holds, and raises LookupError where its subject is
gone. So it can be replayed after another side's edits, and asked whether a merge kept it.

A path is a list of steps. A step is a member's name, or a dict like `{"id": 3}`, which finds the
record that has those members, in an array or among an object's values.
"""

from copy import deepcopy


def values_of(collection):
    return list(collection.values()) if isinstance(collection, dict) else collection


def has_members(record, members):
    return all(record.get(name) == value for name, value in members.items())


def find(document, path):
    for step in path:
        if isinstance(step, dict):
            document = [record for record in values_of(document) if has_members(record, step)].pop()
        else:
            document = document[step]
    return document


def put(path, name, value):
    """The object at `path` has this member."""

    def edit(document):
        find(document, path)[name] = deepcopy(value)

    return edit


def unset(path, name):
    """The object at `path` has no such member."""
    return lambda document: find(document, path).pop(name, None)


def add(path, element, keep_sorted=False):
    """The array at `path` holds this element."""

    def edit(document):
        array = find(document, path)
        if element not in array:
            array.append(deepcopy(element))
            if keep_sorted:
                array.sort()

    return edit


def drop(path, unwanted):
    """The array at `path` lacks this scalar, or any record with these members."""

    def is_unwanted(element):
        return has_members(element, unwanted) if isinstance(unwanted, dict) else element == unwanted

    def edit(document):
        array = find(document, path)
        array[:] = [element for element in array if not is_unwanted(element)]

    return edit


def in_each(path, inner):
    """The edit `inner` holds for every record of the collection at `path`."""

    def edit(document):
        for record in values_of(find(document, path)):
            inner(record)

    return edit


def together(*parts):
    def edit(document):
        for part in parts:
            part(document)

    return edit
