"""Task boards that know which card is which, so that the right merge is known.

    python -m tests.core.merge.task_boards [BOARDS]

A board is a table of facts: each list's name, and each card's list and fields. The right merge
takes each fact from the side that changed it. Edits collide if two sides change one fact
differently, or if one deletes a card of which another changes a fact.
"""

import json
import sys
from collections import Counter
from copy import deepcopy
from random import Random
from typing import NamedTuple

import agent_tools
from tests.support.hunks import merge_file, pretty

STYLES = ("records", "members", "strings")
VERDICTS = ("merged", "needless conflict", "true conflict", "wrong")
LEAST_SHARE_MERGED = 0.62
"""Of the boards whose edits do not collide."""

WITHOUT_MOVES = [{"path": "/**", "merge": "sequence"}]
RULES = [*WITHOUT_MOVES, {"path": "/**", "merge": "moves"}]
WITHOUT_CHECKS = [*WITHOUT_MOVES, {"path": "", "merge": "unchecked"}]

_LISTS = ["todo", "doing", "review", "done"]
_NEW_NAMES = ["backlog", "later", "active", "shipped"]
_VERBS = ["fix", "write", "test", "plan", "ship", "read"]
_OWNERS = ["ann", "bob", "cy"]
_ACTIONS = {"move": 4, "edit": 3, "add": 1, "delete": 1, "rename": 1}


class Board(NamedTuple):
    names: dict
    """Each list's name, by the name that it has in base."""
    lists: dict
    """The numbers of each list's cards, in order."""
    fields: dict

    def list_of(self, card):
        return next(name for name, cards in self.lists.items() if card in cards)

    def facts(self, card):
        return {"list": self.list_of(card), **self.fields[card]} if card in self.fields else None


class Case(NamedTuple):
    style: str
    base: Board
    sides: list

    def documents(self):
        return [written(board, self.style) for board in (self.base, *self.sides)]


def generate(seed, sides=2):
    random = Random(seed)
    style = STYLES[seed % len(STYLES)]
    names = _LISTS[: random.randint(3, 4)]
    base = Board({name: name for name in names}, {name: [] for name in names}, {})
    for card in random.sample(range(1, 30), random.randint(5, 12)):
        base.lists[random.choice(names)].append(card)
        base.fields[card] = _new_fields(random, card, style)
    return Case(style, base, [edited(random, base, style, 100 * (n + 1)) for n in range(sides)])


def edited(random, base, style, first_new_card):
    """The board after one or two actions."""
    while True:
        side = deepcopy(base)
        for card in range(first_new_card, first_new_card + random.randint(1, 2)):
            _act(random, side, style, card)
        if _leaves_a_trace(base, side, style):
            return side


def _new_fields(random, card, style):
    title = {"title": f"{random.choice(_VERBS)} #{card}"}
    if style == "strings":
        return title
    return title | {"owner": random.choice(_OWNERS), "points": random.randint(1, 5)}


def _act(random, board, style, new_card):
    (action,) = random.choices([*_ACTIONS], [*_ACTIONS.values()])
    card = random.choice([*board.fields])
    home = board.list_of(card)
    if action in ("move", "delete"):
        board.lists[home].remove(card)
    if action == "delete":
        del board.fields[card]
    elif action == "edit":
        name, value = random.choice([*_new_fields(random, card, style).items()])
        board.fields[card][name] = value + (1 if name == "points" else "!")
    elif action == "rename":
        unused = [name for name in _NEW_NAMES if name not in board.names.values()]
        board.names[home] = random.choice(unused or [board.names[home]])
    else:
        if action == "add":
            card, home = new_card, None
            board.fields[card] = _new_fields(random, card, style)
        cards = board.lists[random.choice([name for name in board.lists if name != home])]
        cards.insert(random.choice([len(cards), random.randint(0, len(cards))]), card)


def _leaves_a_trace(base, side, style):
    """No document shows that a string was both moved and rewritten, nor an emptied list renamed."""
    for name, cards in base.lists.items():
        if side.names[name] != base.names[name] and not set(cards) & set(side.lists[name]):
            return False
    return style != "strings" or all(
        side.names[side.list_of(card)] == base.names[base.list_of(card)]
        for card in base.fields.keys() & side.fields.keys()
        if side.fields[card] != base.fields[card]
    )


def written(board, style):
    def cards_of(numbers):
        if style == "members":
            return {f"card-{card}": board.fields[card] for card in numbers}
        if style == "records":
            return [{"id": card, **board.fields[card]} for card in numbers]
        return [board.fields[card]["title"] for card in numbers]

    return {board.names[name]: cards_of(cards) for name, cards in board.lists.items()}


def board_in(document):
    """Whatever the style."""
    board = Board({name: name for name in document}, {name: [] for name in document}, {})
    for number, name, fields in _cards_in_order(document):
        board.lists[name].append(number)
        board.fields[number] = fields
    return board


def cards_in(document):
    """Each card's number, the name of its list and its fields."""
    return sorted(_cards_in_order(document), key=lambda card: card[:2])


def _cards_in_order(document):
    for name, cards in document.items():
        for card in cards.values() if isinstance(cards, dict) else cards:
            fields = {"title": card} if isinstance(card, str) else dict(card)
            fields.pop("id", None)
            yield int(fields["title"].split("#")[1].rstrip("!")), name, fields


class _CollisionError(Exception):
    pass


def _merged(base, sides):
    changed = [side for side in sides if side != base]
    if all(side == changed[0] for side in changed):
        return changed[0] if changed else base
    if not all(isinstance(version, dict) for version in (base, *changed)):
        raise _CollisionError
    return {fact: _merged(base[fact], [side[fact] for side in changed]) for fact in base}


def right_content(case):
    """The names of the lists and the cards of the right merge, or None if edits collide."""
    numbers = sorted({card for board in (case.base, *case.sides) for card in board.fields})
    try:
        names = _merged(case.base.names, [side.names for side in case.sides])
        facts = [_merged(case.base.facts(n), [s.facts(n) for s in case.sides]) for n in numbers]
    except _CollisionError:
        return None
    if len(set(names.values())) < len(names):
        return None
    cards = [(n, names[f.pop("list")], f) for n, f in zip(numbers, facts, strict=True) if f]
    return sorted(names.values()), cards


def miscounted(case, document):
    """The cards that stand twice, and those of base that are gone though no side deleted them."""
    counts = Counter(card for card, _, _ in cards_in(document))
    kept = set(case.base.fields).intersection(*(side.fields for side in case.sides))
    return sorted({card for card in counts if counts[card] > 1} | (kept - set(counts)))


def by_rules(documents, rules=RULES):
    """The merged board, or None if there is a conflict."""
    return agent_tools.merge_json(*documents, rules=rules)["merged"]


def by_reconciling(documents):
    base, *sides = documents
    versions = [{"id": f"v{n}", "clock": {f"v{n}": 1}, "document": d} for n, d in enumerate(sides)]
    versions.append({"id": "base", "clock": {}, "document": base})
    return agent_tools.reconcile_versions(versions, rules=RULES)["merged"]


def by_git(documents):
    status, text = merge_file(*map(pretty, documents))
    try:
        return json.loads(text) if status == 0 else None
    except ValueError:
        return {}


def judge(case, merge=by_rules):
    merged, content = merge(case.documents()), right_content(case)
    if merged is None:
        return "true conflict" if content is None else "needless conflict"
    return "merged" if (sorted(merged), cards_in(merged)) == content else "wrong"


def share_merged(verdicts):
    """Of those that did not collide. A wrong result counts against it, whether they did or not."""
    return verdicts.count("merged") / (len(verdicts) - verdicts.count("true conflict"))


def main(boards=6000):
    cases = [generate(seed) for seed in range(boards)]
    ours = [judge(case) for case in cases]
    reconciled = [judge(generate(seed, 3 + seed % 2), by_reconciling) for seed in range(boards)]
    for name, verdicts in {
        "with moves": ours,
        "without": [judge(case, lambda d: by_rules(d, WITHOUT_MOVES)) for case in cases],
        "without checks too": [judge(c, lambda d: by_rules(d, WITHOUT_CHECKS)) for c in cases],
        "git merge-file": [judge(case, by_git) for case in cases[:2000]],
        "three or four sides, with moves": reconciled,
    }.items():
        counts = ", ".join(f"{verdicts.count(verdict):,} {verdict}" for verdict in VERDICTS)
        print(f"{name}, {len(verdicts):,} boards: {counts}; {share_merged(verdicts):.1%} merge")
    for verdicts in (ours, reconciled):
        if wrong := [seed for seed, verdict in enumerate(verdicts) if verdict == "wrong"]:
            sys.exit(f"Wrong results, for the seeds {wrong[:20]}.")
    if share_merged(ours) < LEAST_SHARE_MERGED:
        sys.exit(f"Under {LEAST_SHARE_MERGED:.0%} of the boards that could merge did.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
