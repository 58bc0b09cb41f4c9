from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt

from helpers import ReviewPanel, new_thread
from tests.views.review.examples import Review
from tests.views.screen import click, fill, html


def test_a_folded_edit_keeps_its_difference_inside_the_fold():
    def review(state):
        interrupt({"draft": "An old text"}, response_schema=Review)
        interrupt("Publish?")

    builder = StateGraph(dict).add_node(review).add_edge(START, "review")
    graph, job = builder.compile(checkpointer=InMemorySaver()), new_thread()
    graph.invoke({}, job)
    panel = ReviewPanel(graph, job)
    fill(panel, "edited_text", "A text")
    click(panel, "edit")
    line = repr(panel).splitlines()[0]
    assert line.startswith("Question 1: answered.") and line.endswith('"edited_text": "A text"}')
    assert "What you changed" in html(panel)
