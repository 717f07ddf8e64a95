"""Seeded values, edits of them and layouts. Alphabets are small, so that edits often collide."""

import json
from random import Random

from tests.support.exact import Num

KEYS = ["a", "b", "c", "d", "", "a/b", "~1", "0", "*", "é", '"', "\ud800"]
NUMBERS = ["0", "-0", "1", "1.0", "10e-1", "2", "19.90", "1e400", "9007199254740993"]
SCALARS = [None, True, False, "", "x", "1", "é\n", '{"[\\', "\udfff", *map(Num, NUMBERS)]


def random_value(random, levels=2):
    roll = random.random()
    if not levels or roll < 0.4:
        return random.choice(SCALARS)
    if roll < 0.6:
        return [random_value(random, levels - 1) for _ in range(random.randint(0, 3))]
    keys = random.sample(KEYS, random.choice([0, 1, 2, 3, 10]))
    return {key: random_value(random, levels - 1) for key in keys}


def random_task(random, number):
    labels = random.sample(["x", "y", Num("1"), True, None], random.randint(0, 3))
    return {"id": Num(str(number)), "a": random_value(random, 1), "labels": labels}


def random_board(random):
    tasks = [random_task(random, number) for number in range(random.choice([0, 2, 4, 9]))]
    return {"a": random_value(random, 3), "tasks": tasks, "b": random_value(random)}


def edited(random, value, rate=0.12):
    """A copy with some values replaced, respelled, reordered, removed and added."""
    if random.random() < rate / 4:
        return random_value(random)
    if isinstance(value, Num) and random.random() < rate:
        return random.choice([value, *(Num(n) for n in NUMBERS if Num(n) == value)])
    if not isinstance(value, list | dict):
        return random.choice(SCALARS) if random.random() < rate else value
    pairs = value.items() if isinstance(value, dict) else enumerate(value)
    pairs = [
        (key, item if key == "id" else edited(random, item, rate))
        for key, item in pairs
        if key == "id" or random.random() > rate / 2
    ]
    while random.random() < 2 * rate:
        is_task_list = any(isinstance(item, dict) and "id" in item for _, item in pairs)
        new = (
            random_task(random, random.randint(9, 11)) if is_task_list else random_value(random, 1)
        )
        pairs.insert(random.randint(0, len(pairs)), (random.choice(KEYS), new))
    if random.random() < rate:
        random.shuffle(pairs)
    return dict(pairs) if isinstance(value, dict) else [item for _, item in pairs]


def styled(value, style, place=""):
    """JSON text with irregular whitespace and escapes, which stay put from version to version."""
    random = Random(f"{style}{place!a}")

    def space():
        return random.choice(["", "", " ", "\n", "\n\t", "\r\n  " if style % 4 == 0 else "\n  "])

    if isinstance(value, Num):
        text = value.spelling
    elif isinstance(value, list):
        items = [styled(item, style, f"{place}/") for item in value]
        text = f"[{','.join(items) or space()}]"
    elif isinstance(value, dict):
        members = [
            f"{styled(key, style, place + key)}:{styled(item, style, f'{place}/{key}')}"
            for key, item in value.items()
        ]
        text = f"{{{','.join(members) or space()}}}"
    else:
        text = json.dumps(value, ensure_ascii=random.random() < 0.5)
        text = text.encode("utf-8", "backslashreplace").decode()
    return space() + text + space()
