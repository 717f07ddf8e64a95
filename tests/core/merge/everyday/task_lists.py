"""Task lists whose sides edit or delete different tasks, so that every one of them should merge.

In a short list, owners or priorities are often all different by chance, or dates happen to rise.
A check that takes such a coincidence for a rule stops a good merge.
"""

from copy import deepcopy
from random import Random

from tests.core.merge.everyday.kinds import PEOPLE

LEAST_SHARE_MERGED = 0.99

_FIELDS = {
    "status": lambda random: random.choice(["todo", "doing", "review", "done"]),
    "owner": lambda random: random.choice(PEOPLE[:8]),
    "priority": lambda random: random.randint(1, 5),
    "due": lambda random: f"2025-{random.randint(1, 12):02}-{random.randint(1, 28):02}",
}


def generate(seed):
    """Base, left and right, and then the right merge."""
    random = Random(seed)
    base = {
        number: {"id": number, "title": f"Task {number}"}
        | {name: draw(random) for name, draw in _FIELDS.items()}
        for number in range(1, random.randint(3, 30) + 1)
    }
    left, right, merged = deepcopy(base), deepcopy(base), deepcopy(base)
    touched = random.sample(list(base), min(len(base), random.randint(2, 4)))
    for turn, number in enumerate(touched):
        side = right if turn % 2 else left
        if random.random() < 0.25:
            del side[number], merged[number]
            continue
        name = random.choice(list(_FIELDS))
        while side[number] == base[number]:
            side[number][name] = merged[number][name] = _FIELDS[name](random)
    *documents, merged = ({"tasks": list(tasks.values())} for tasks in (base, left, right, merged))
    return documents, merged


def judge(seed, merge):
    documents, expected = generate(seed)
    merged = merge(documents)
    return "needless conflict" if merged is None else "right" if merged == expected else "wrong"
