"""What Streamlit's reruns do to a graph that waits. It needs the extra `chat`."""

import sys

import pytest
from langgraph.checkpoint.memory import InMemorySaver

from tests.langgraph_behaviour.graphs import JOB, asked, gate, line, ran, resume, send, started


@pytest.fixture
def open_tab(monkeypatch):
    """Opens a tab whose script calls `page(st)`."""
    from streamlit.testing.v1 import AppTest

    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # a run replaces it

    def opened(page, query=()):
        script = "import streamlit as st\nst.session_state['page'](st)"
        tab = AppTest.from_string(script, default_timeout=60)
        tab.session_state["page"] = page
        tab.query_params.update(query)
        return tab.run()

    return opened


def test_21_a_checkpointer_that_the_script_makes_is_empty_at_the_click(open_tab):
    def page(st):
        graph = line(gate, send).compile(InMemorySaver())
        if text := st.chat_input():
            graph.invoke({"text": text}, JOB)
        for question in asked(graph):
            if st.button("Approve"):
                resume(graph, {question.id: "approve"})

    tab = open_tab(page).chat_input[0].set_value("hello").run()
    tab.button[0].click().run()
    assert ran == ["before"] and not tab.exception


def test_21_a_reload_keeps_the_query_and_loses_the_session_state(open_tab):
    def page(st):
        if st.button("Start"):
            st.session_state["thread"] = st.query_params["thread"] = "job"
        st.text(f"{st.session_state.get('thread')} {st.query_params.get('thread')}")

    tab = open_tab(page).button[0].click().run().run()
    assert tab.text[0].value == "job job"
    assert open_tab(page, tab.query_params).text[0].value == "None job"


@pytest.mark.parametrize(("is_tied", "answered"), [(False, "unseen"), (True, "hello")])
def test_21_a_stale_click_answers_the_newest_question_unless_a_callback_holds_the_shown_one(
    open_tab, is_tied, answered
):
    graph, clicked = started(gate, send), []

    def page(st):
        [question] = asked(graph)
        if is_tied:
            st.button("Approve", key=question.id, on_click=clicked.append, args=(question,))
        elif st.button("Approve"):
            clicked.append(question)

    tab = open_tab(page)
    graph.invoke({"text": "unseen"}, JOB)
    tab.button[0].click().run()
    assert [question.value for question in clicked] == [answered]


def test_21_by_default_streamlit_names_no_address_to_listen_on_and_sends_statistics():
    from streamlit.config import get_config_options

    options = get_config_options()
    assert options["server.address"].default_val is None  # which means every interface
    assert options["browser.gatherUsageStats"].default_val is True
