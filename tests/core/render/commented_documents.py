"""Documents that know whose each comment is, random patches of them, and their texts."""

import copy
import itertools
import json
import random
from dataclasses import dataclass, field


@dataclass
class Item:
    value: object
    """A scalar, or a list or dict of items."""
    lead: list = field(default_factory=list)
    trail: list = field(default_factory=list)

    def children(self):
        if isinstance(self.value, dict):
            return list(self.value.items())
        return list(enumerate(self.value)) if isinstance(self.value, list) else []

    def plain(self):
        if isinstance(self.value, dict):
            return {key: child.plain() for key, child in self.children()}
        return [c.plain() for c in self.value] if isinstance(self.value, list) else self.value

    def places(self, path=""):
        yield path, self
        for key, child in self.children():
            yield from child.places(f"{path}/{key}")


class Generator:
    def __init__(self, seed, removes_commented=False):
        """Unless `removes_commented`, it never removes an item that has a comment above it."""
        self.removes_commented = removes_commented
        self.left_behind = []
        """The comments above the items that were removed."""
        self.random = random.Random(seed)
        self._numbers = itertools.count()

    def item(self, depth, commented=True):
        def comments():
            if not commented or self.random.random() < 0.5:
                return []
            return [self.random.choice(['// c%d, "]', "/* c%d */"]) % next(self._numbers)]

        value = self.random.choice([1, None, "// x", '\\",'])
        if depth and self.random.random() < 0.7:
            value = [self.item(depth - 1, commented) for _ in range(self.random.randrange(4))]
            if self.random.random() < 0.5:
                value = {f"k{next(self._numbers)}": child for child in value}
        return Item(value, comments() + comments(), comments())

    def document(self):
        return Item({name: self.item(3) for name in "abc"})

    def edit(self, root):
        """Makes one random edit, and returns the operation that means it."""
        op = self.random.choice(["add", "remove", "replace", "move", "move", "copy"])
        path, item = self.random.choice(list(root.places())[1:] or [("", root)])
        new = self.item(2, commented=False)
        if op == "replace" and path:
            item.value = new.value
            return {"op": op, "path": path, "value": new.plain()}
        if op == "remove" and item.lead and not self.removes_commented:
            op = "move"
        if op in ("remove", "move") and path:
            above, _, key = path.rpartition("/")
            holder = dict(root.places())[above].value
            del holder[key if isinstance(holder, dict) else int(key)]
            if op == "remove":
                self.left_behind += item.lead
                return {"op": op, "path": path}
            return {"op": op, "from": path, "path": self._put(root, item, outside=path)}
        if op == "copy":
            twin = Item(copy.deepcopy(item.value))
            return {"op": op, "from": path, "path": self._put(root, twin)}
        return {"op": "add", "value": new.plain(), "path": self._put(root, new)}

    def _put(self, root, item, outside="-"):
        holders = [
            (path, holder.value)
            for path, holder in root.places()
            if isinstance(holder.value, dict | list) and not f"{path}/".startswith(f"{outside}/")
        ]
        path, holder = self.random.choice(holders)
        if isinstance(holder, dict):
            holder[key := f"k{next(self._numbers)}"] = item
        else:
            holder.insert(key := self.random.randint(0, len(holder)), item)
        return f"{path}/{key}"


def tidy(item, step, indent=""):
    if not (children := item.children()):
        return json.dumps(item.value)
    inner, lines, is_object = indent + step, [], isinstance(item.value, dict)
    for key, child in children:
        label = f'"{key}": ' if is_object else ""
        comma = "" if child is children[-1][1] else ","
        lines += [*child.lead, " ".join([label + tidy(child, step, inner) + comma, *child.trail])]
    return (
        "[{"[is_object] + "".join(f"\n{inner}{x}" for x in lines) + f"\n{indent}" + "]}"[is_object]
    )


def untidy(item, choice):
    """Any spacing in which each comment is still its item's."""

    def space():
        return choice(["", " ", "\n", "\r\n\t", "\n\n  "])

    if not isinstance(item.value, dict | list):
        return json.dumps(item.value)
    children, is_object = item.children(), isinstance(item.value, dict)
    text = "[{"[is_object]
    for key, child in children:
        comma = choice(["", ","]) if child is children[-1][1] else choice([",", " ,"])
        lead = [f"\n{comment}\n" for comment in child.lead[-1:]]
        trail = "".join(f" {comment}\n" for comment in child.trail)
        label = f'"{key}"{space()}:{space()}' if is_object else ""
        text += space() + "".join(f"\n{comment}" for comment in child.lead[:-1]) + "".join(lead)
        text += label + untidy(child, choice) + choice([comma + trail, trail + comma])
    return text + space() + "]}"[is_object]
