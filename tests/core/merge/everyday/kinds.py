"""Thirteen kinds of everyday document: how one looks, when it is valid, and how people edit it."""

import json
from graphlib import CycleError, TopologicalSorter

from tests.core.merge.everyday.edits import (
    add,
    drop,
    find,
    in_each,
    put,
    together,
    unset,
    values_of,
)

PEOPLE = "ann bob cy dee eli fay gus hal ida jo kim lee max nia oli pam".split()
SERVICES = "api db web cache queue auth mail search cron proxy admin docs files stats".split()
WORDS = "alpha bravo cedar delta ember fjord grove haven iris jade kelp lotus maple nova".split()
GOODS = "tea mug pen ink cap bag map jam soap rice lamp book sock comb".split()
VERBS = "fix write test plan ship review".split()


def unused(random, pool, used):
    return random.choice([name for name in pool if name not in used])


def column(records, name):
    return [record[name] for record in values_of(records)]


def are_distinct(values):
    return len(set(values)) == len(values)


def has_cycle(needs):
    try:
        TopologicalSorter(needs).prepare()
    except CycleError:
        return True
    return False


def without_order(value):
    if isinstance(value, dict):
        return {name: without_order(value[name]) for name in sorted(value)}
    if isinstance(value, list):
        return sorted(map(without_order, value), key=json.dumps)
    return value


class Kind:
    def new(self, random):
        """A base document."""
        raise NotImplementedError

    def edits(self, random, document):
        """Edits that someone might make next. One of them is drawn."""
        raise NotImplementedError

    def is_valid(self, document):
        raise NotImplementedError

    def recompute(self, document):
        """Brings counts and totals up to date, as an author does after an edit."""

    def meaning(self, document):
        """What is left of a valid document when the order that means nothing is taken out."""
        return without_order(document)


class Graph(Kind):
    def new(self, random):
        names = random.sample(SERVICES, random.randint(3, 7))
        pairs = sorted({tuple(random.sample(names, 2)) for _ in range(random.randint(1, 6))})
        return {
            "nodes": [self._node(random, name) for name in names],
            "edges": [{"from": source, "to": target} for source, target in pairs],
        }

    def _node(self, random, name):
        return {"id": name, "label": name.title(), "replicas": random.randint(1, 3)}

    def edits(self, random, document):
        names = column(document["nodes"], "id")
        one, other = random.sample(names, 2)
        new = unused(random, SERVICES, names)
        add_node = add(["nodes"], self._node(random, new))
        yield add_node
        yield together(add_node, add(["edges"], {"from": new, "to": one}))
        yield add(["edges"], {"from": one, "to": other})
        yield put(["nodes", {"id": one}], "label", f"{one.title()} {random.choice(WORDS)}")
        yield put(["nodes", {"id": one}], "replicas", random.randint(1, 6))
        yield together(
            drop(["nodes"], {"id": one}),
            drop(["edges"], {"from": one}),
            drop(["edges"], {"to": one}),
        )
        if document["edges"]:
            yield drop(["edges"], random.choice(document["edges"]))

    def is_valid(self, document):
        names = column(document["nodes"], "id")
        pairs = [(edge["from"], edge["to"]) for edge in document["edges"]]
        ends = {name for pair in pairs for name in pair}
        return are_distinct(names) and are_distinct(pairs) and ends <= set(names)


class Tasks(Kind):
    def new(self, random):
        tasks = []
        for number in range(1, random.randint(4, 8)):
            tasks.append(self._task(random, number, column(tasks, "id")))
        return {"tasks": tasks}

    def _task(self, random, number, others):
        return {
            "id": number,
            "title": f"{random.choice(VERBS)} {random.choice(SERVICES)} {random.choice(WORDS)}",
            "status": random.choice(["todo", "doing"]),
            "deps": sorted(random.sample(others, min(len(others), random.choice([0, 0, 1, 1, 2])))),
        }

    def edits(self, random, document):
        numbers = column(document["tasks"], "id")
        one, other = random.sample(numbers, 2)
        task = ["tasks", {"id": one}]
        yield add(["tasks"], self._task(random, max(numbers) + 1, numbers))
        yield put(task, "status", "done")
        yield put(task, "title", f"{random.choice(VERBS)} {random.choice(WORDS)} again")
        yield add([*task, "deps"], other)
        yield add([*task, "deps"], other)
        yield drop([*task, "deps"], other)
        yield together(drop(["tasks"], {"id": one}), in_each(["tasks"], drop(["deps"], one)))

    def is_valid(self, document):
        needs = {task["id"]: task["deps"] for task in document["tasks"]}
        return (
            len(needs) == len(document["tasks"])
            and all(are_distinct(deps) and set(deps) <= set(needs) for deps in needs.values())
            and not has_cycle(needs)
        )


class Manifest(Kind):
    def new(self, random):
        files = [self._file(random, word) for word in random.sample(WORDS, random.randint(2, 6))]
        return {"title": random.choice(SERVICES), "count": len(files), "files": files}

    def _file(self, random, word):
        member = {"name": f"{word}.csv", "bytes": random.randint(100, 9000)}
        return member | {"sha": f"{random.getrandbits(32):08x}"}

    def edits(self, random, document):
        names = column(document["files"], "name")
        word = unused(random, WORDS, [name.removesuffix(".csv") for name in names])
        new, file = self._file(random, word), {"name": random.choice(names)}
        yield add(["files"], new)
        yield drop(["files"], file)
        yield together(*(put(["files", file], name, new[name]) for name in ("bytes", "sha")))
        yield put([], "title", f"{document['title']} {word}")

    def recompute(self, document):
        document["count"] = len(document["files"])

    def is_valid(self, document):
        names = column(document["files"], "name")
        return are_distinct(names) and document["count"] == len(names)


class Cart(Kind):
    def new(self, random):
        items = [self._item(random, name) for name in random.sample(GOODS, random.randint(2, 5))]
        return {"customer": random.choice(PEOPLE), "items": items, "total": 0, "shipping": "post"}

    def _item(self, random, name):
        return {"name": name, "price": random.choice([5, 10, 10, 15, 20]), "quantity": 1}

    def edits(self, random, document):
        names = column(document["items"], "name")
        item = {"name": random.choice(names)}
        yield add(["items"], self._item(random, unused(random, GOODS, names)))
        yield drop(["items"], item)
        yield put(["items", item], "quantity", random.randint(2, 3))
        yield put(["items", item], "gift", True)
        yield put([], "shipping", random.choice(["express", "pickup"]))

    def _total(self, document):
        return sum(item["price"] * item["quantity"] for item in document["items"])

    def recompute(self, document):
        document["total"] = self._total(document)

    def is_valid(self, document):
        names = column(document["items"], "name")
        return are_distinct(names) and document["total"] == self._total(document)


class NextId(Kind):
    """Tickets in two lists, which take their ids from one counter."""

    def new(self, random):
        document = {"next_id": 1, "bugs": [], "features": []}
        for name in ["bugs", "features", *random.choices(["bugs", "features"], k=3)]:
            self._opening(random, document, name)(document)
            self.recompute(document)
        return document

    def _opening(self, random, document, name):
        title = f"{random.choice(VERBS)} {random.choice(SERVICES)} {random.choice(WORDS)}"
        return add([name], {"id": document["next_id"], "title": title, "open": True})

    def edits(self, random, document):
        name = random.choice([name for name in ("bugs", "features") if document[name]])
        ticket = {"id": random.choice(document[name])["id"]}
        yield self._opening(random, document, name)
        yield put([name, ticket], "open", False)
        yield put([name, ticket], "assignee", random.choice(PEOPLE))
        yield drop([name], ticket)

    def _ids(self, document):
        return column(document["bugs"] + document["features"], "id")

    def recompute(self, document):
        document["next_id"] = max(document["next_id"], max(self._ids(document)) + 1)

    def is_valid(self, document):
        return are_distinct(self._ids(document)) and max(self._ids(document)) < document["next_id"]


class Table(Kind):
    """A header, and rows whose first cell is a name."""

    COLUMNS = ("age", "score", "floor", "visits", "rank", "hours")

    def new(self, random):
        header = ["name", *random.sample(self.COLUMNS, random.randint(2, 3))]
        names = random.sample(PEOPLE, random.randint(2, 6))
        rows = [[name, *(random.randint(1, 99) for _ in header[1:])] for name in names]
        return {"columns": header, "rows": rows}

    def edits(self, random, document):
        names = [row[0] for row in document["rows"]]
        name, heading = random.choice(names), random.choice(document["columns"][1:])
        new_name = unused(random, PEOPLE, names)
        new_heading = unused(random, self.COLUMNS, document["columns"])
        cells = {heading: random.randint(1, 99) for heading in document["columns"][1:]}

        def set_cell(table):
            row = {row[0]: row for row in table["rows"]}[name]
            row[self._places(table)[heading]] = cells[heading]

        def add_row(table):
            add(["rows"], [new_name, *(cells.get(each, 0) for each in table["columns"][1:])])(table)

        def drop_row(table):
            table["rows"] = [row for row in table["rows"] if row[0] != name]

        def add_column(table):
            if new_heading not in table["columns"]:
                table["columns"].append(new_heading)
                table["rows"] = [[*row, 0] for row in table["rows"]]

        def drop_column(table):
            if (place := self._places(table).get(heading)) is not None:
                for row in [table["columns"], *table["rows"]]:
                    del row[place]

        return [set_cell, set_cell, set_cell, add_row, add_row, drop_row, add_column, drop_column]

    def _places(self, table):
        return {heading: place for place, heading in enumerate(table["columns"])}

    def is_valid(self, document):
        header, rows = document["columns"], document["rows"]
        names = [row[0] for row in rows]
        return are_distinct(header) and are_distinct(names) and {*map(len, rows)} <= {len(header)}

    def meaning(self, document):
        header = document["columns"]
        rows = [dict(zip(header, row, strict=True)) for row in document["rows"]]
        return without_order({"columns": header, "rows": rows})


class ParallelArrays(Kind):
    """A chart, whose labels and values pair up by place."""

    def new(self, random):
        labels = random.sample(GOODS, random.randint(3, 7))
        return {
            "title": "Sales",
            "labels": labels,
            "values": [random.randint(1, 40) for _ in labels],
        }

    def edits(self, random, document):
        label, value = random.choice(document["labels"]), random.randint(1, 40)
        new = unused(random, GOODS, document["labels"])

        def on_pairs(edit):
            def on_chart(chart):
                pairs = self.meaning(chart)["pairs"]
                edit(pairs)
                chart["labels"], chart["values"] = list(pairs), list(pairs.values())

            return on_chart

        set_value = on_pairs(together(lambda pairs: find(pairs, [label]), put([], label, value)))
        yield from (set_value, set_value)
        yield on_pairs(put([], new, value))
        yield on_pairs(unset([], label))
        yield put([], "title", f"Sales of {random.choice(PEOPLE)}")

    def is_valid(self, document):
        labels = document["labels"]
        return are_distinct(labels) and len(labels) == len(document["values"])

    def meaning(self, document):
        pairs = dict(zip(document["labels"], document["values"], strict=True))
        return {"title": document["title"], "pairs": pairs}


class Ports(Kind):
    """Services in an array or in an object, each on a port of its own."""

    def new(self, random):
        names = random.sample(SERVICES, random.randint(3, 6))
        services = {name: self._service(name, 8000 + n) for n, name in enumerate(names)}
        if random.random() < 0.5:
            return {"services": services}
        return {"services": [{"name": name, **service} for name, service in services.items()]}

    def _service(self, name, port):
        return {"image": f"{name}:1", "port": port, "restart": "always"}

    def edits(self, random, document):
        services = document["services"]
        is_object = isinstance(services, dict)
        names = list(services) if is_object else column(services, "name")
        name, new = random.choice(names), unused(random, SERVICES, names)
        free_port = max(column(services, "port")) + random.choice([1, 1, 2, 10])
        path = ["services", name if is_object else {"name": name}]
        yield put(path, "port", free_port)
        yield put(path, "image", f"{name}:{random.randint(2, 4)}")
        yield put(path, "restart", "never")
        if is_object:
            yield put(["services"], new, self._service(new, free_port))
            yield unset(["services"], name)
        else:
            yield add(["services"], {"name": new, **self._service(new, free_port)})
            yield drop(["services"], {"name": name})

    def is_valid(self, document):
        services = document["services"]
        names = list(services) if isinstance(services, dict) else column(services, "name")
        return are_distinct(names) and are_distinct(column(services, "port"))


class Permissions(Kind):
    """An agent's settings, in which each tool is allowed, denied or not listed."""

    TOOLS = "Bash Curl Deploy Edit Fetch Git Grep Kill Npm Pip Read Ssh Sudo Write".split()

    def new(self, random):
        tools = random.sample(self.TOOLS, random.randint(4, 9))
        cut = random.randint(2, len(tools) - 1)
        arrange = random.choice([sorted, list])
        lists = {"allow": arrange(tools[:cut]), "deny": arrange(tools[cut:])}
        return {"model": "small", "permissions": lists}

    def edits(self, random, document):
        lists = document["permissions"]
        here, there = random.sample(["allow", "deny"], 2)
        is_sorted = all(tools == sorted(tools) for tools in lists.values())
        new = unused(random, self.TOOLS, lists["allow"] + lists["deny"])
        yield add(["permissions", here], new, is_sorted)
        yield add(["permissions", "allow"], new, is_sorted)
        yield put([], "model", random.choice(["medium", "large"]))
        if lists[here]:
            tool = random.choice(lists[here])
            unlist = drop(["permissions", here], tool)
            yield unlist
            yield together(unlist, add(["permissions", there], tool, is_sorted))

    def is_valid(self, document):
        return are_distinct(document["permissions"]["allow"] + document["permissions"]["deny"])


class Users(Kind):
    """Users with or without ids. Each has an address of their own, and a role that is defined."""

    ROLES = ("viewer", "editor", "admin", "auditor", "owner", "guest")

    def new(self, random):
        roles = self.ROLES[: random.randint(3, 4)]
        names, has_ids = random.sample(PEOPLE, random.randint(3, 6)), random.random() < 0.5
        return {
            "roles": {role: {"level": level} for level, role in enumerate(roles)},
            "users": [self._user(random, name, roles, has_ids) for name in names],
        }

    def _user(self, random, name, roles, has_id):
        user = {"user": name, "email": f"{name}@example.test", "role": random.choice(roles)}
        return {"id": f"u{random.getrandbits(24):06x}", **user} if has_id else user

    def edits(self, random, document):
        users, roles = document["users"], list(document["roles"])
        names = column(users, "user")
        user, role = {"user": random.choice(names)}, random.choice(roles)
        new = self._user(random, unused(random, PEOPLE, names), roles, "id" in users[0])
        yield add(["users"], new)
        yield drop(["users"], user)
        yield together(drop(["users"], user), add(["users"], new))
        yield put(["users", user], "role", role)
        yield put(["users", user], "email", f"{user['user']}@{random.choice(WORDS)}.test")
        yield put(["roles"], unused(random, self.ROLES, roles), {"level": random.randint(0, 5)})
        yield unset(["roles"], role)

    def is_valid(self, document):
        users = document["users"]
        return (
            are_distinct(column(users, "user"))
            and are_distinct(column(users, "email"))
            and set(column(users, "role")) <= set(document["roles"])
        )


class Pipeline(Kind):
    """Steps that run in order, as strings or as records. Some must come before others."""

    STEPS = "checkout install lint audit build test docs sign package upload notify".split()
    MUST_PRECEDE = (
        *(("checkout", step) for step in STEPS[1:]),
        *(("install", step) for step in ("lint", "build", "test", "docs")),
        *(("build", step) for step in ("test", "sign", "package", "upload")),
        *((step, "upload") for step in ("test", "sign", "package")),
        ("package", "sign"),
        ("upload", "notify"),
    )

    def new(self, random):
        names = random.sample(self.STEPS, random.randint(3, 6))
        while not self.is_valid({"steps": names}):
            random.shuffle(names)
        as_records = random.random() < 0.5
        return {"timeout": 10, "steps": [self._step(name, as_records) for name in names]}

    def _step(self, name, as_record):
        return {"name": name, "run": f"make {name}"} if as_record else name

    def _names(self, document):
        return [step["name"] if isinstance(step, dict) else step for step in document["steps"]]

    def edits(self, random, document):
        names, as_records = self._names(document), isinstance(document["steps"][0], dict)
        name, new = random.choice(names), unused(random, self.STEPS, names)
        gap, pair = random.randint(0, len(names)), random.randrange(max(len(names) - 1, 1))
        insert = self._placing(self._step(new, as_records), new, names[:gap][-1:], names[gap:][:1])
        yield from (insert, insert, insert)
        yield drop(["steps"], {"name": name} if as_records else name)
        yield self._placing(None, names[pair], names[pair + 1 :][:1], [])
        yield put([], "timeout", random.choice([20, 30]))
        if as_records:
            yield put(["steps", {"name": name}], "run", f"make {name} {random.choice(WORDS)}")

    def _placing(self, new_step, name, after, before):
        """The step runs after the steps `after` and before the steps `before`, if those remain."""

        def edit(document):
            steps, names = document["steps"], self._names(document)
            earliest = max((names.index(n) + 1 for n in after if n in names), default=0)
            latest = min((names.index(n) for n in before if n in names), default=len(names))
            if name not in names:
                if new_step:
                    steps.insert(earliest if after else latest, new_step)
            elif names.index(name) < earliest:
                steps.insert(earliest - 1, steps.pop(names.index(name)))
            elif names.index(name) > latest:
                steps.insert(latest, steps.pop(names.index(name)))

        return edit

    def is_valid(self, document):
        names = self._names(document)
        return are_distinct(names) and all(
            names.index(first) < names.index(second)
            for first, second in self.MUST_PRECEDE
            if first in names and second in names
        )


class Translations(Kind):
    """Every language has every key."""

    KEYS = "save cancel open close delete edit help back next search share print".split()
    LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pt")

    def new(self, random):
        keys = random.choice([sorted, list])(random.sample(self.KEYS, random.randint(3, 7)))
        languages = self.LANGUAGES[: random.randint(2, 3)]
        return {language: {key: f"{key} ({language})" for key in keys} for language in languages}

    def edits(self, random, document):
        keys = list(document["en"])
        key, new_key = random.choice(keys), unused(random, self.KEYS, keys)
        language = random.choice(list(document))
        new_language = unused(random, self.LANGUAGES, document)

        def add_key(languages):
            for name, texts in languages.items():
                texts.setdefault(new_key, f"{new_key} ({name})")

        def add_language(languages):
            texts = {key: f"{key} ({new_language})" for key in languages["en"]}
            languages.setdefault(new_language, texts)

        reword = together(
            lambda languages: find(languages, [language, key]),
            put([language], key, f"{key} {random.choice(WORDS)} ({language})"),
        )
        return [reword, reword, reword, add_key, add_key, in_each([], unset([], key)), add_language]

    def is_valid(self, document):
        return all(texts.keys() == document["en"].keys() for texts in document.values())


class Schema(Kind):
    """A JSON Schema. A definition keeps its title when it is renamed, which tells the truth."""

    PROPERTIES = "id name email age address tags owner status created notes phone url".split()
    DEFINITIONS = "Address Person Money Link Period Tag Place Unit".split()

    def new(self, random):
        titles = random.sample(self.DEFINITIONS, random.randint(2, 3))
        names = random.sample(self.PROPERTIES, random.randint(3, 6))
        return {
            "type": "object",
            "properties": {name: self._property(random, titles) for name in names},
            "required": names[: random.randint(1, 2)],
            "$defs": {title: {"title": title, "type": "object"} for title in titles},
        }

    def _property(self, random, definitions):
        if definitions and random.random() < 0.4:
            return {"$ref": f"#/$defs/{random.choice(definitions)}"}
        return {"type": random.choice(["string", "string", "integer", "boolean"])}

    def edits(self, random, document):
        names, definitions = list(document["properties"]), list(document["$defs"])
        name, new_name = random.choice(names), unused(random, self.PROPERTIES, names)
        old = random.choice(definitions)
        titles = column(document["$defs"], "title")
        new = unused(random, self.DEFINITIONS, definitions + titles)
        add_property = put(["properties"], new_name, self._property(random, definitions))
        description = f"The {random.choice(WORDS)} of it."

        def rename_definition(schema):
            if new not in schema["$defs"]:
                find(schema, ["$defs", old])
                schema["$defs"] = {new if n == old else n: d for n, d in schema["$defs"].items()}
            for definition in schema["properties"].values():
                if definition.get("$ref") == f"#/$defs/{old}":
                    definition["$ref"] = f"#/$defs/{new}"

        yield add_property
        yield together(add_property, add(["required"], new_name))
        yield together(unset(["properties"], name), drop(["required"], name))
        yield add(["required"], name)
        yield put(["properties", name], "description", description)
        yield put(["$defs", {"title": document["$defs"][old]["title"]}], "description", description)
        yield rename_definition

    def is_valid(self, document):
        properties, required = document["properties"], document["required"]
        targets = {f"#/$defs/{name}" for name in document["$defs"]}
        return (
            are_distinct(required)
            and set(required) <= set(properties)
            and all(each["$ref"] in targets for each in properties.values() if "$ref" in each)
        )


KINDS = {
    "graphs": Graph(),
    "tasks": Tasks(),
    "manifests": Manifest(),
    "carts": Cart(),
    "next ids": NextId(),
    "tables": Table(),
    "parallel arrays": ParallelArrays(),
    "ports": Ports(),
    "permissions": Permissions(),
    "users": Users(),
    "pipelines": Pipeline(),
    "translations": Translations(),
    "schemas": Schema(),
}
