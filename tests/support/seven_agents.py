"""A project on which seven agents work at once, each on a branch that starts from `main`.

An agent's work is a function that edits the project's values. So the right merge of any branches
is known without merging: it is what their agents make when they work one after another.
"""

import json
import shutil
from pathlib import Path

from tests.support.repositories import git, write

EXAMPLES = Path(__file__).parents[2] / "examples"
FEATURES = ["search", "export", "invoices", "refunds", "avatars", "themes", "quotas"]
BRANCHES = [f"agent/{feature}" for feature in FEATURES]
COLLIDING, CYCLIC = BRANCHES[5:]
MERGEABLE = BRANCHES[:5]


def cell(name, source):
    members = {"execution_count": None, "id": name, "metadata": {}, "outputs": []}
    return {"cell_type": "code", **members, "source": [source]}


def hook(matcher, command):
    return {"matcher": matcher, "hooks": [{"type": "command", "command": command}]}


def task(name, title, *deps):
    return {"id": name, "title": title, "status": "open", "deps": [*deps]}


def operation(name):
    return {"operationId": name, "responses": {"200": {"description": "OK"}}}


def project():
    tasks = [task("setup", "Set up the project"), task("docs", "Write the manual", "setup")]
    tasks += [task("launch", "Launch", "setup")]
    tasks += [task(feature, f"Build {feature}", "setup") for feature in FEATURES]
    user = {"required": ["name", "id"], "properties": {"name": {}, "id": {}}}
    return {
        "package.json": {
            "name": "shop",
            "version": "1.0.0",
            "keywords": ["shop", "demo"],
            "scripts": {"test": "vitest", "build": "vite build"},
            "dependencies": {"express": "^4.18.0", "zod": "^3.22.0"},
        },
        "tasks.json": {"updatedAt": "2026-03-01T09:00:00Z", "count": len(tasks), "tasks": tasks},
        "locales/en.json": {"common": {"title": "Shop", "save": "Save"}},
        "locales/de.json": {"common": {"title": "Laden", "save": "Speichern"}},
        "activity.jsonl": [{"at": "2026-03-01T09:00:00Z", "agent": "planner", "did": "planned"}],
        ".agent/settings.json": {
            "permissions": {"allow": ["Read(**)", "Bash(npm test)"], "deny": ["Read(.env)"]},
            "hooks": {"PostToolUse": [hook("Edit", "npm run format")]},
        },
        "openapi.json": {
            "openapi": "3.1.0",
            "paths": {"/users": {"get": operation("listUsers")}},
            "components": {"schemas": {"User": user}},
        },
        "reports/usage.ipynb": {
            "cells": [cell("load", "usage = load()"), cell("plot", "usage.plot()")],
            "metadata": {},
            "nbformat": 4,
            "nbformat_minor": 5,
        },
    }


def work(files, branch):
    """Makes one agent's everyday edits."""
    number = BRANCHES.index(branch)
    feature, now = FEATURES[number], f"2026-03-02T1{number}:00:00Z"
    is_billing = feature in ("invoices", "refunds")

    package = files["package.json"]
    package["dependencies"][f"{feature}-kit"] = "^1.0.0"
    package["dependencies"] = dict(sorted(package["dependencies"].items()))
    package["scripts"][f"test:{feature}"] = f"vitest {feature}"
    package["keywords"].append(feature)

    board = files["tasks.json"]
    tasks = {each["id"]: each for each in board["tasks"]}
    tasks[feature] |= {"status": "done", "owner": f"agent-{number}"}
    board["tasks"].append(task(f"{feature}-review", f"Review {feature}", feature))
    board |= {"updatedAt": now, "count": len(board["tasks"])}

    for language in "en", "de":
        namespace = "billing" if is_billing else "common"
        texts = files[f"locales/{language}.json"].setdefault(namespace, {})
        texts[feature] = f"{feature.title()} ({language})"

    files["activity.jsonl"].append({"at": now, "agent": f"agent-{number}", "did": feature})

    settings = files[".agent/settings.json"]
    settings["permissions"]["allow"].append(f"Bash(npm run test:{feature})")
    if number % 2:
        settings["hooks"]["PostToolUse"].append(hook(f"Write({feature}/**)", f"lint {feature}"))

    api = files["openapi.json"]
    methods = api["paths"].setdefault("/billing" if is_billing else f"/{feature}", {})
    methods["post" if feature == "refunds" else "get"] = operation(feature)
    if number % 3 == 1:
        api["components"]["schemas"]["User"]["properties"][feature] = {"type": "boolean"}
        api["components"]["schemas"]["User"]["required"].append(feature)

    if number % 2 == 0:
        files["reports/usage.ipynb"]["cells"].append(cell(feature, f"usage.{feature}.sum()"))


def plant(files, branch):
    """The first agent makes two edits that two others contradict."""
    tasks = {each["id"]: each for each in files["tasks.json"]["tasks"]}
    texts = files["locales/en.json"]["common"]
    if branch == BRANCHES[0]:
        texts["title"] = "Store"
        tasks["launch"]["deps"].append("docs")
    if branch == COLLIDING:
        texts["title"] = "Market"
    if branch == CYCLIC:
        tasks["docs"]["deps"].append("launch")


def after(branches):
    """The project once these branches are merged, with the first agent's side of each plant."""
    files = project()
    plant(files, BRANCHES[0])
    for branch in branches:
        work(files, branch)
    return in_any_order(files)


def committed(commit):
    """The project as a commit of the current folder's repository has it."""
    texts = {name: git("show", f"{commit}:{name}") for name in project()}
    texts["activity.jsonl"] = f"[{','.join(texts['activity.jsonl'].splitlines())}]"
    return in_any_order({name: json.loads(text) for name, text in texts.items()})


def in_any_order(value):
    """Which of two new elements comes first depends on who merges whom, so arrays are sorted."""
    if isinstance(value, dict):
        return {name: in_any_order(value[name]) for name in sorted(value)}
    return sorted(map(in_any_order, value), key=str) if isinstance(value, list) else value


def commit(files, message):
    texts = {name: json.dumps(value, indent=2) + "\n" for name, value in files.items()}
    texts["activity.jsonl"] = "".join(json.dumps(line) + "\n" for line in files["activity.jsonl"])
    write(texts)
    git("add", "--all")
    git("commit", "-qm", message)


def make_repository():
    """Makes it in the current folder, and leaves `main` checked out."""
    git("config", "--global", "user.name", "tester")
    git("config", "--global", "user.email", "tester@example.test")
    git("init", "-q", "--initial-branch=main")
    commit(project(), "Start")
    for branch in BRANCHES:
        files = project()
        work(files, branch)
        plant(files, branch)
        git("switch", "-qc", branch, "main")
        commit(files, f"Work on {branch}")
    git("switch", "-q", "main")


def adopt_the_example():
    shutil.copy(EXAMPLES / ".agent-tools.json", ".")
    shutil.copytree(EXAMPLES / "schemas", "schemas")
    git("add", "--all")
    git("commit", "-qm", "Say how JSON files merge")
