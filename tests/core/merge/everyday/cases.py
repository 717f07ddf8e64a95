"""Merges of everyday documents, and the truth about a merged result.

Each side makes one or two edits and stays valid. A result is right if it is valid, if every edit
of both sides holds in it, and if it means the same as making one side's edits after the other's.
Where the edits collide, no result is right, and only a conflict is a good answer.
"""

import json
from copy import deepcopy
from random import Random
from typing import NamedTuple

import agent_tools
from tests.core.merge.everyday.kinds import KINDS
from tests.support.hunks import merge_file, pretty

VERDICTS = ("right", "wrong", "needless conflict", "true conflict")
MOST_SHARE_WRONG = 0.01
TARGET_GAIN_OVER_GIT = 1.5
"""This target is missed, mostly because edits of neighbouring scalars are a conflict."""
LEAST_GAIN_OVER_GIT = 1.44
"""The gain that was measured. It is no target, and only keeps the gain from falling."""


class Case(NamedTuple):
    seed: int
    kind: str
    documents: list
    """Base, left and right."""
    edits: list
    """Left's edits, and right's."""


def generate(seed):
    random = Random(seed)
    name = list(KINDS)[seed % len(KINDS)]
    kind = KINDS[name]
    base = kind.new(random)
    kind.recompute(base)
    (left, left_edits), (right, right_edits) = (_side(random, kind, base) for _ in range(2))
    assert all(map(kind.is_valid, (base, left, right)))
    return Case(seed, name, [base, left, right], [left_edits, right_edits])


def _side(random, kind, base):
    """Draws edits until each changes the document, leaves it valid and undoes no earlier one."""
    side, edits, wanted = base, [], random.randint(1, 2)
    while len(edits) < wanted:
        edit = random.choice(list(kind.edits(random, side)))
        edited = _replayed(kind, side, [edit])
        if edited != side and _is_valid_and_keeps(kind, edited, [*edits, edit]):
            side, edits = edited, [*edits, edit]
    return side, edits


def _replayed(kind, document, edits):
    """The document after the edits, or None if the subject of one is gone."""
    document = deepcopy(document)
    try:
        for edit in edits:
            edit(document)
            kind.recompute(document)
    except LookupError:
        return None
    return document


def _is_valid_and_keeps(kind, document, edits):
    try:
        is_valid = isinstance(document, dict) and kind.is_valid(document)
    except (LookupError, TypeError):  # It has not even the shape of its kind.
        return False
    return is_valid and all(_replayed(kind, document, [edit]) == document for edit in edits)


def right_results(case):
    """What the edits give in either order, where that is valid and keeps them all."""
    kind, (left, right) = KINDS[case.kind], case.edits
    replays = (_replayed(kind, case.documents[0], edits) for edits in (left + right, right + left))
    return [replay for replay in replays if _is_valid_and_keeps(kind, replay, left + right)]


def judge(case, merged):
    """The verdict on a merged document, or on None, which stands for a conflict."""
    kind, (left, right), results = KINDS[case.kind], case.edits, right_results(case)
    if merged is None:
        return "needless conflict" if results else "true conflict"
    is_sound = _is_valid_and_keeps(kind, merged, left + right)
    return "right" if is_sound and kind.meaning(merged) in map(kind.meaning, results) else "wrong"


def by_generic(documents):
    return agent_tools.merge_json(*documents, preset="generic")["merged"]


def by_git(documents):
    """Merges indented files by lines. Text that is not JSON or repeats a key is a wrong result."""
    status, text = merge_file(*map(pretty, documents))
    try:
        return json.loads(text, object_pairs_hook=_without_repeats) if status == 0 else None
    except ValueError:
        return text


def _without_repeats(members):
    if len(dict(members)) < len(members):
        raise ValueError("A key is repeated.")
    return dict(members)
