"""The preset notebook, on generated edits and reruns. nbformat says what is valid."""

from collections import Counter
from copy import deepcopy
from random import Random

import nbformat
import pytest

import agent_tools


def outputs_of(random, count):
    """What one run printed. Each output says which result it shows."""
    result = str(random.randrange(3))
    shown = {"data": {"text/plain": [result]}, "metadata": {}}
    kinds = [
        {"output_type": "stream", "name": "stdout", "text": [f"{result}\n"]},
        {"output_type": "display_data", **shown},
        {"output_type": "execute_result", "execution_count": count, **shown},
        {"output_type": "error", "ename": "Error", "evalue": result, "traceback": [result]},
    ]
    return [kind for kind in kinds if random.random() < 0.4]


def run(random, cell):
    if cell["cell_type"] == "code":
        cell["execution_count"] = count = random.randint(1, 9)
        if random.random() < 0.6:
            cell["outputs"] = outputs_of(random, count)
        for output in cell["outputs"]:
            if "execution_count" in output:
                output["execution_count"] = count


def clear(random, cell):
    if cell["cell_type"] == "code":
        cell |= {"execution_count": None, "outputs": []}


def convert(random, cell):
    was = cell["cell_type"]
    for member in "attachments", "execution_count", "outputs":
        cell.pop(member, None)
    cell["cell_type"] = random.choice([kind for kind in ("code", "markdown", "raw") if kind != was])
    clear(random, cell)


def attach(random, cell):
    if cell["cell_type"] != "code":
        cell["attachments"] = {"plot.png": {"image/png": "AAAA"}}


def edit(random, cell):
    cell["source"][random.randrange(2)] = f"x = {random.random()}\n"


def new_cell(random, has_id):
    name = f"c{random.getrandbits(40)}"
    cell = {"cell_type": "raw", "metadata": {}, "source": [f"# {name}\n", f"{name}()\n", "\n"]}
    convert(random, cell)
    run(random, cell)
    return cell | ({"id": name} if has_id else {})


def generate(seed, has_ids):
    """Base and two sides, of format 4.5 or, without ids, 4.4."""
    random = Random(seed)
    base = [new_cell(random, has_ids) for _ in range(random.randint(1, 3))]
    sides = [deepcopy(base), deepcopy(base)]
    for cells in sides:
        for action in random.choices([run, run, run, clear, convert, attach, edit], k=2):
            action(random, random.choice(cells))
        if random.random() < 0.2:
            cells.insert(random.randint(0, len(cells)), new_cell(random, has_ids))
    header = {"metadata": {}, "nbformat": 4, "nbformat_minor": 4 + has_ids}
    return [{"cells": cells, **header} for cells in (base, *sides)]


def without_counts(cell):
    return [output | {"execution_count": 0} for output in cell.get("outputs", [])]


@pytest.mark.parametrize("has_ids", [True, False])
def test_a_clean_notebook_is_valid_and_each_cells_outputs_come_from_one_run(has_ids):
    reached = Counter()
    for seed in range(700):
        notebooks = generate(seed, has_ids)
        merged = agent_tools.merge_json(*notebooks, preset="notebook")["merged"]
        reached[merged is not None] += 1
        if merged is not None:
            assert list(nbformat.validator.iter_validate(merged)) == [], seed
            runs = [without_counts(cell) for notebook in notebooks for cell in notebook["cells"]]
            assert all(without_counts(cell) in runs for cell in merged["cells"]), seed
    assert min(reached[True], reached[False]) >= 150, reached


def test_the_generator_makes_valid_notebooks_that_generic_would_break():
    broken = 0
    for seed in range(300):
        notebooks = generate(seed, has_ids=True)
        assert not any(list(nbformat.validator.iter_validate(each)) for each in notebooks)
        merged = agent_tools.merge_json(*notebooks, preset="generic")["merged"]
        broken += merged is not None and bool(list(nbformat.validator.iter_validate(merged)))
    assert broken > 0


def test_reruns_that_print_the_same_merge_with_the_higher_count():
    def notebook(count):
        output = {"output_type": "execute_result", "data": {"text/plain": ["7"]}, "metadata": {}}
        outputs = [output | {"execution_count": count}]
        return {"cells": [{"cell_type": "code", "execution_count": count, "outputs": outputs}]}

    result = agent_tools.merge_json(*map(notebook, (1, 5, 3)), preset="notebook")
    assert result["merged"] == notebook(5)


def test_a_rerun_that_prints_the_same_gives_way_to_a_new_result():
    def notebook(count, result):
        output = {"output_type": "execute_result", "data": {"text/plain": [result]}, "metadata": {}}
        outputs = [output | {"execution_count": count}]
        return {"cells": [{"cell_type": "code", "execution_count": count, "outputs": outputs}]}

    versions = notebook(1, "7"), notebook(3, "8"), notebook(5, "7")
    assert agent_tools.merge_json(*versions, preset="notebook")["merged"] == notebook(5, "8")


@pytest.mark.parametrize(("kind", "is_clean"), [("a", True), ("b", False)])
def test_atomic_with_keys_acts_only_if_the_sides_differ_there(kind, is_clean):
    versions = {"kind": "a", "x": 0, "y": 0}, {"kind": kind, "x": 1, "y": 0}
    rules = [{"path": "", "merge": "atomic", "keys": ["/kind"]}]
    result = agent_tools.merge_json(*versions, {"kind": "a", "x": 0, "y": 1}, rules=rules)
    assert result["clean"] == is_clean


def test_cells_whose_types_differ_by_chance_need_not_go_on_differing():
    def notebook(*kinds):
        return {"cells": [{"id": name, "cell_type": kind} for name, kind in kinds]}

    base, raw = [("b", "markdown"), ("c", "code")], [("a", "raw"), ("d", "raw")]
    versions = notebook(*base), notebook(raw[0], *base), notebook(*base, raw[1])
    assert agent_tools.merge_json(*versions, preset="notebook")["clean"]
