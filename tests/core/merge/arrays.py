"""Ordinary arrays without ids, edited by generators that know what each edit means.

`python -m tests.core.merge.arrays [CASES]` merges that many of each kind, with the sequence rule
and with git, and prints the figures.
"""

import json
import sys
from collections import Counter
from copy import deepcopy
from functools import partial
from itertools import count, product, zip_longest
from random import Random
from typing import NamedTuple

from tests.core.merge.records import by_git, by_sequence

LEAST_SHARE_MERGED = 0.74
DIGITS = range(10)
NAMES = ["ann", "bob", "cy", "di"]
WORDS = ["api", "build", "cache", "db", "env", "fmt", "git", "http", "init", "job", "key", "lint"]
WORDS += ["make", "net", "out", "pack", "queue", "run", "sync", "test", "up", "vet", "web", "zip"]


class Case(NamedTuple):
    documents: list
    """Base, left and right."""
    accepted: list
    """The results that are right."""
    collides: bool


class CollisionError(Exception):
    pass


def three_way(base, left, right):
    """Every array in here keeps its length, so its slots merge like members."""
    if base in (left, right) or left == right:
        return right if left == base else left
    if all(isinstance(value, dict) for value in (base, left, right)):
        return {name: three_way(base[name], left[name], right[name]) for name in base}
    if all(isinstance(value, list) for value in (base, left, right)):
        return [three_way(*slot) for slot in zip(base, left, right, strict=True)]
    raise CollisionError


# Arrays in which position is the meaning.


def by_position(random, base, *actions):
    """Each side makes one or two of the actions. One time in ten, they share the first."""
    shared = deepcopy(base)
    if random.random() < 0.1:
        actions[0](random, shared)
    sides = [deepcopy(shared), deepcopy(shared)]
    for side in sides:
        for action in random.choices(actions, k=random.randint(1, 2)):
            action(random, side)
    try:
        return Case([base, *sides], [three_way(base, *sides)], collides=False)
    except CollisionError:
        return Case([base, *sides], [], collides=True)


def overwrite(values, random, array):
    slot = random.randrange(len(array))
    array[slot] = random.choice([value for value in values if value != array[slot]])


def overwrite_cell(values, random, rows):
    overwrite(values, random, random.choice(rows))


def swap(random, array):
    one, other = random.sample(range(len(array)), 2)
    array[one], array[other] = array[other], array[one]


def vector(values, shortest, longest, *more_actions):
    def generate(random):
        base = random.choices(values, k=random.randint(shortest, longest))
        return by_position(random, base, partial(overwrite, values), *more_actions)

    return generate


def table(values, rows, columns):
    def generate(random):
        width = random.randint(*columns)
        base = [random.choices(values, k=width) for _ in range(random.randint(*rows))]
        return by_position(random, base, partial(overwrite_cell, values))

    return generate


def week(random):
    hours = {"open": ["08:00", "09:00", "10:00"], "close": ["16:00", "17:00", "18:00"]}

    def change(random, days):
        day, end = random.choice(days), random.choice([*hours])
        day[end] = random.choice([time for time in hours[end] if time != day[end]])

    base = [{end: random.choice(times) for end, times in hours.items()} for _ in range(7)]
    return by_position(random, base, change)


def command(random):
    """A few words that happen to be sorted."""
    base = sorted(random.sample(WORDS, random.randint(2, 4)))
    unused = [word for word in WORDS if word not in base]
    return by_position(random, base, partial(overwrite, unused))


def growing_table(random):
    """One side also appends a row."""
    case = table(DIGITS, rows=(2, 6), columns=(2, 4))(random)
    base, *sides = case.documents
    row = random.choices(DIGITS, k=len(base[0]))
    grower = random.randrange(2)
    sides[grower] = [*sides[grower], row]
    return Case([base, *sides], [[*rows, row] for rows in case.accepted], case.collides)


# Lists, whose items keep their meaning wherever they stand. An item is a tuple of elements.


class Edited(NamedTuple):
    items: list
    """What became of each item of base. A removed one is empty."""
    inserted: list
    """The elements that were put before each item, and after the last."""

    def elements(self):
        pairs = zip(self.inserted, [*self.items, ()], strict=True)
        return [element for before, item in pairs for element in (*before, *item)]


def edit_list(random, base, new_item, change):
    side = Edited(list(base), [()] * (len(base) + 1))
    for action in random.choices(["change", "insert", "remove"], k=random.randint(1, 2)):
        index = random.randrange(len(base))
        if action == "insert":
            side.inserted[random.randint(0, len(base))] += new_item()
        elif side.items[index]:
            side.items[index] = change(side.items[index]) if action == "change" else ()
    return side


def by_identity(random, base, new_item, change, spell=list):
    """Two insertions with nothing left between them collide, though either order is right."""
    left, right = (edit_list(random, base, new_item, change) for _ in range(2))
    documents = [[element for item in base for element in item], left.elements(), right.elements()]
    documents = [spell(elements) for elements in documents]
    try:
        items = [_merge_item(*item) for item in zip(base, left.items, right.items, strict=True)]
    except CollisionError:
        return Case(documents, [], collides=True)

    parts, ours, theirs = [], (), ()
    for index, item in enumerate([*items, ()]):
        ours, theirs = ours + left.inserted[index], theirs + right.inserted[index]
        if item or index == len(items):
            parts += [set(_interleavings(ours, theirs)), {item}]
            ours = theirs = ()
    accepted = [spell([e for part in choice for e in part]) for choice in product(*parts)]
    return Case(documents, accepted, collides=len(accepted) > 1)


def _merge_item(base, left, right):
    """One side may change a flag's value while the other gives it a second one."""
    if not left or not right:
        return three_way(base, left, right)
    merged = (three_way(*slot) for slot in zip_longest(base, left, right))
    return tuple(element for element in merged if element is not None)


def _interleavings(ours, theirs):
    """An inserted flag stays with its value, which is the element that has no dash."""
    if not ours or not theirs:
        yield ours + theirs
        return
    for first, second in ((ours, theirs), (theirs, ours)):
        size = 2 if first[0].startswith("--") and first[1:2] and first[1][0] != "-" else 1
        yield from (first[:size] + rest for rest in _interleavings(first[size:], second))


def words(shortest, longest, arrange):
    def generate(random):
        unused = random.sample(WORDS, len(WORDS))
        base = arrange([(unused.pop(),) for _ in range(random.randint(shortest, longest))])
        return by_identity(random, base, lambda: (unused.pop(),), lambda _: (unused.pop(),))

    return generate


def flags(random, values_of=lambda flag: [f"{flag[2:]}-{n}" for n in range(4)]):
    """A change gives a flag that takes a value another one, or a second one."""
    names = random.sample(WORDS, len(WORDS))

    def new_flag():
        flag = f"--{names.pop()}"
        return (flag, random.choice(values_of(flag))) if random.random() < 0.7 else (flag,)

    def change(flag):
        value = random.choice([value for value in values_of(flag[0]) if value not in flag])
        return (*flag, value) if random.random() < 0.3 else (flag[0], value, *flag[2:])

    base = [new_flag() for _ in range(random.randint(2, 5))]
    return by_identity(random, base, new_flag, lambda flag: change(flag) if flag[1:] else flag)


def lines(random):
    """As in a notebook's cell: some are blank, and the last has no line end."""
    numbers = count()

    def new_line(_=None):
        return (f"{random.choice(WORDS)}({next(numbers)})",)

    def spell(lines):
        return [f"{line}\n" for line in lines[:-1]] + lines[-1:]

    base = [new_line()]
    for _ in range(random.randint(0, 6)):
        base += [("",), new_line()] if random.random() < 0.25 else [new_line()]
    return by_identity(random, base, new_line, new_line, spell)


def sorted_set(random):
    base = set(random.sample(WORDS, random.randint(5, 10)))
    toggled = [set(random.sample(WORDS, random.randint(1, 2))) for _ in range(2)]
    documents = [sorted(base ^ words) for words in (set(), *toggled)]
    return Case(documents, [sorted(base ^ set.union(*toggled))], collides=False)


KINDS = {
    "vectors of digits": vector(DIGITS, 3, 10),
    "sizes": vector([480, 600, 768, 800, 1024], 2, 4, swap),
    "masks": vector([0, 1], 4, 12),
    "switches": vector([False, True], 3, 8),
    "rotas": vector(NAMES, 4, 7, swap),
    "grids": table([0, 1, 2], rows=(2, 4), columns=(2, 4)),
    "rows of numbers": table(DIGITS, rows=(2, 8), columns=(2, 5)),
    "rows, and one more": growing_table,
    "weeks of hours": week,
    "commands, sorted by chance": command,
    "lists, sorted by chance": words(2, 4, sorted),
    "lists of steps": words(3, 8, list),
    "flags with values": flags,
    "lines": lines,
    "sorted sets": sorted_set,
}

UNDECIDABLE = {
    "flags that share values": partial(
        flags, values_of=lambda _: ["1", "2", "4", "dev", "prod", "true"]
    ),
}
"""Removing a flag and giving its value to the one before looks like removing other neighbours."""


def cases(kind, number):
    """Only those in which the three documents differ."""
    generated = ((KINDS | UNDECIDABLE)[kind](Random(seed)) for seed in count())
    distinct = (c for c in generated if len({json.dumps(d) for d in c.documents}) == 3)
    return [next(distinct) for _ in range(number)]


def judge(case, merge=by_sequence):
    is_clean, merged = merge(case.documents)
    if is_clean and merged not in case.accepted:
        return "wrong"
    if case.collides:
        return "true conflict"
    return "merged" if is_clean else "needless conflict"


def share_merged(verdicts):
    """Of the cases whose edits do not collide. A wrong result counts against it either way."""
    return verdicts["merged"] / (verdicts.total() - verdicts["true conflict"])


def main(number=1_000):
    print(f"{f'Of {number:,} cases each':28}   sequence: merged wrong   git: merged wrong")
    rows = [_measure(kind, number) for kind in KINDS]
    ours, gits = (sum(column, Counter()) for column in zip(*rows, strict=True))
    _print_row("all", ours, gits)
    print("Where values alone cannot always decide:")
    for kind in UNDECIDABLE:
        _measure(kind, number)
    if ours["wrong"]:
        sys.exit("Some clean results are wrong.")
    if share_merged(ours) < LEAST_SHARE_MERGED:
        sys.exit(f"Under {LEAST_SHARE_MERGED:.0%} of the cases that do not collide merged.")


def _measure(kind, number):
    generated = cases(kind, number)
    tallies = [Counter(judge(c, merge) for c in generated) for merge in (by_sequence, by_git)]
    _print_row(kind, *tallies)
    return tallies


def _print_row(title, ours, gits):
    figures = f"{share_merged(ours):19.1%}{ours['wrong']:6}{share_merged(gits):14.1%}"
    print(f"{title:28}{figures}{gits['wrong']:6}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
