"""The reducer in docs/python.md, in a real graph whose nodes need no model."""

import logging
from datetime import datetime
from threading import Barrier

import pytest
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Overwrite

from tests.support import python_page

HEADING = "A reducer for LangGraph"
THREAD = {"configurable": {"thread_id": "1"}}

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def example(monkeypatch, capsys, caplog):
    for name in ("LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING_V2"):
        monkeypatch.setenv(name, "false")
    caplog.set_level(logging.WARNING)
    return python_page.run(HEADING)


def run(example, editors=None, nodes=None):
    """The board after these nodes ran in one step, which must also be what the thread stored."""
    graph = example["StateGraph"](example["State"])
    for name, edit in (editors or {}).items():
        example["add_editor"](graph, name, edit)
    for name, node in (nodes or {}).items():
        graph.add_node(name, node).add_edge(example["START"], name)
    app = graph.compile(checkpointer=InMemorySaver())
    board = app.invoke({"board": example["start"]}, THREAD)["board"]
    assert repr(app.get_state(THREAD).values["board"]) == repr(board)
    return board


def test_it_prints_what_the_page_says(example, capsys, caplog):
    assert capsys.readouterr().out == python_page.block(HEADING, "text")
    assert caplog.get_records("setup") == []


def test_nodes_that_run_at_once_edit_different_tasks(example, caplog):
    names = [f"agent{number}" for number in range(4)]
    example["start"] = {"tasks": [{"id": name} for name in names], "messages": [], "tokens": 0}
    together = Barrier(len(names))

    def editor(index, name):
        def edit(board):
            together.wait(timeout=60)
            example["claim"](name, index)(board)

        return edit

    board = run(example, {name: editor(index, name) for index, name in enumerate(names)})
    assert [(task["owner"], type(task["claimed_at"])) for task in board["tasks"]] == [
        (name, datetime) for name in names
    ]
    assert board["messages"] == [AIMessage(f"The {name} has started.") for name in names]
    assert (board["tokens"], "rejected" in board, caplog.records) == (400, False, [])


def test_a_thread_can_be_run_again_and_replaced(example):
    app = example["app"]
    board = app.invoke({}, THREAD)["board"]
    assert (board["tokens"], len(board["messages"]), "rejected" in board) == (400, 4, False)
    app.update_state(THREAD, {"board": Overwrite(example["start"])}, as_node="coder")
    assert app.get_state(THREAD).values == {"board": example["start"]}
    assert app.invoke({"board": Overwrite(board)}, THREAD)["board"]["tokens"] == 600
    assert len(list(app.get_state_history(THREAD))) > 4


def test_an_edit_that_collides_is_left_out_whole_and_kept(example, caplog):
    claim = example["claim"]
    board = run(example, {"a": claim("a", 0), "b": claim("b", 0), "c": claim("c", 1)})
    (rejected,) = board["rejected"]
    assert "/tasks/0/owner" in [conflict["path"] for conflict in rejected["why"]]
    assert rejected["update"]["after"]["tasks"][0]["owner"] == "b"
    assert ([task["owner"] for task in board["tasks"]], board["tokens"]) == (["a", "c"], 200)
    assert "not applied" in caplog.text


def test_the_updates_of_nodes_that_are_not_wrapped_are_kept(example, caplog):
    def ordinary(name):
        return lambda state: {"board": state["board"] | {name: True}}

    board = run(example, nodes={name: ordinary(name) for name in "ab"})
    assert [each["update"] for each in board["rejected"]] == [
        example["start"] | {name: True} for name in "ab"
    ]
    assert "not applied" in caplog.text


def test_an_update_that_the_merge_refuses_leaves_the_thread_readable(example):
    board = run(example, {"a": lambda board: board.update(score=float("nan"))})
    assert "nan" in board["rejected"][0]["why"]
