"""What a waiting thread does when it is told to go on, with no answer."""

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt


def test_01_going_on_with_no_answer_asks_the_same_question_again():
    answers, job = [], {"configurable": {"thread_id": "job"}}
    builder = StateGraph(dict)
    builder.add_node("review", lambda state: answers.append(interrupt("Send it?")))
    builder.add_edge(START, "review")
    graph = builder.compile(checkpointer=InMemorySaver())

    first = graph.invoke({"to": "minji"}, job, version="v2")
    again = graph.invoke(None, job, version="v2")

    assert [question.value for question in again.interrupts] == ["Send it?"]
    assert again.interrupts[0].id == first.interrupts[0].id
    assert answers == []
