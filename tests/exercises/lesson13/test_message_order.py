"""The checker of lesson 13's bug hunt, whose gates run side by side."""

import pytest
from langgraph.types import Command

from helpers import check


@pytest.mark.usefixtures("scratch_folder")
def test_the_message_lists_payments_in_their_own_order_whichever_gate_finished_first():
    def last_first(graph, config, sheet):
        for question in reversed(graph.get_state(config).interrupts[:3]):
            graph.invoke(Command(resume={question.id: "yes"}), config)

    told = check("13-send-a-sheet", last_first).text
    assert "The gates received {1: 'yes', 2: 'yes', 3: 'yes'}," in told
