import subprocess
import sys

import pytest
from langchain.agents import create_agent
from langchain_core.runnables import RunnableLambda
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.func import entrypoint
from langgraph.graph import END, START, StateGraph

from helpers import chat_model, resume_once
from helpers.approvals.answering.thread_status import look
from helpers.approvals.configs import latest
from helpers.approvals.errors import Refused
from tests.approvals.graphs import Job, State, asks, chain, mail_job, side_by_side

CONFIG = {"configurable": {"thread_id": "job"}}


def refusal(graph, config=CONFIG):
    """`look` raises what `resume_once` returns."""
    with pytest.raises(Refused) as caught:
        look(graph, config)
    outcome = resume_once(graph, config, "0" * 32, "approve")
    assert (outcome.accepted, outcome.reason) == (False, str(caught.value))
    return outcome.reason


def test_the_latest_config_has_a_text_thread_id_and_the_caller_s_other_settings():
    config = {"tags": ["a"], "configurable": {"thread_id": 7, "checkpoint_id": "old", "shop": 1}}
    assert latest(config) == {"tags": ["a"], "configurable": {"thread_id": "7", "shop": 1}}


def test_look_lists_each_open_question_until_it_is_answered():
    job = Job(side_by_side(InMemorySaver(), a=asks("A"), b=chain(c=asks("C")))).start()
    assert tuple(q.interrupt for q in look(job.graph, job.config).questions) == job.state.interrupts
    job.answer("yes", job.id_of("A"))
    assert [question.value for question in look(job.graph, job.config).questions] == ["C"]
    job.answer("yes")
    assert look(job.graph, job.config).questions == ()


@pytest.mark.parametrize("checkpointer", [None, False, True])
def test_a_graph_needs_a_checkpointer(checkpointer):
    assert "has no checkpointer" in refusal(chain(checkpointer, review=asks("?")))


def test_a_builder_is_not_a_graph():
    assert "a compiled graph, but got StateGraph" in refusal(StateGraph(State))


def test_an_unknown_thread_is_named_and_not_created():
    graph, config = mail_job().graph, {"configurable": {"thread_id": "없는 것"}}
    assert "The thread '없는 것' is unknown" in refusal(graph, config)
    assert list(graph.get_state_history(config)) == []


@pytest.mark.parametrize(
    "config",
    [None, "job", {}, {"thread_id": "job"}, {"configurable": {"thread_id": None}}],
)
def test_a_config_needs_a_thread_id(config):
    assert "needs a thread id" in refusal(mail_job().graph, config)


@pytest.mark.parametrize("thread_id", ["a\0b", "\ud800"], ids=["NUL", "surrogate"])
def test_a_thread_id_must_be_text(thread_id):
    assert "not text" in refusal(mail_job().graph, {"configurable": {"thread_id": thread_id}})


async def later(state):
    """Needs an event loop."""
    return END


def async_router(saver):
    builder = StateGraph(State).add_node("slow", asks("?")).add_edge(START, "slow")
    return builder.add_conditional_edges("slow", later).compile(saver)


ASYNC = {
    "node": (lambda saver: chain(saver, review=asks("?"), slow=later, last=later), "slow, last"),
    "lambda": (lambda saver: chain(saver, slow=RunnableLambda(later)), "slow"),
    "sequence": (lambda saver: chain(saver, slow=RunnableLambda(dict) | later), "slow"),
    "subgraph": (lambda saver: chain(saver, inner=chain(slow=later)), "inner"),
    "router": (async_router, "slow"),
    "entrypoint": (lambda saver: entrypoint(checkpointer=saver)(later), "later"),
    "tool": (
        lambda saver: create_agent(chat_model(faults=[]), [tool(later)], checkpointer=saver),
        "tools",
    ),
}


@pytest.mark.parametrize("kind", ASYNC)
def test_a_graph_that_needs_ainvoke_is_refused(kind):
    build, names = ASYNC[kind]
    outcome = resume_once(build(InMemorySaver()), CONFIG, "0" * 32, "approve")
    assert f"needs ainvoke, because of async code in: {names}." in outcome.reason


def test_an_async_subgraph_called_from_a_node_is_found():
    inner = chain(slow=later)

    def call(state):
        return inner.invoke(state)

    outcome = resume_once(chain(InMemorySaver(), call=call), CONFIG, "0" * 32, "approve")
    assert "async code in: call." in outcome.reason


def test_a_node_with_both_forms_is_fine():
    job = Job(chain(InMemorySaver(), review=RunnableLambda(asks("?"), afunc=later))).start()
    assert job.answer("yes").accepted


@pytest.mark.slow
def test_the_package_imports_no_jupyter_code():
    code = (
        "import sys, helpers as h; h.resume_once, h.open_store, h.inbox, h.verify_token; "
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert "helpers.approvals.stores.store" in loaded
    assert not {"IPython", "ipywidgets", "ipykernel", "helpers.views", "psycopg"} & set(loaded)
