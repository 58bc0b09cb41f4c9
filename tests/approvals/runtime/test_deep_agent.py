"""A deep agent's ordinary approvals, its subagent's too, are not refused."""

import pytest

from helpers import inbox
from tests.approvals.agents import APPROVE, Payer, calling, pay_tool
from tests.approvals.graphs import Job, fails

pytestmark = pytest.mark.elective


class Manager(Payer):
    """Hands each number to the subagent in a task of its own."""

    def calls_for(self, request):
        work = ({"description": won, "subagent_type": "clerk"} for won in request.split())
        return calling("task", *work)


def deep_agent(store, pay, gated):
    from deepagents import create_deep_agent

    clerk = {"name": "clerk", "description": "Pays.", "system_prompt": "Pay.", "model": Payer()}
    return create_deep_agent(
        Manager(),
        subagents=[clerk | {"tools": [pay_tool(pay)]}],
        interrupt_on=dict.fromkeys(gated, True),
        checkpointer=store.checkpointer,
    )


def test_a_subagent_s_tool_that_fails_leaves_the_thread_listed_and_recoverable(store):
    paid, trouble = [], fails(1)
    job = Job(deep_agent(store, lambda n: trouble() or paid.append(n), ["pay"])).start(messages="5")
    assert job.answer(APPROVE["batched"]).status == "run_failed"
    assert len(inbox(job.graph, stalled=True)) == 1
    assert job.recover().status == "accepted" and paid == [5]


@pytest.mark.parametrize("gated", [["pay"], ["pay", "task"]], ids=" and ".join)
@pytest.mark.parametrize("amounts", ["5", "5 7"])
def test_each_approval_is_accepted_and_pays_once(store, gated, amounts, is_async):
    paid = []
    graph = deep_agent(store, paid.append, gated)
    job = Job(graph, is_async=is_async).start(messages=amounts)
    while rows := inbox(graph):
        question = rows[0].interrupts[0]
        decisions = APPROVE["batched"]["decisions"] * len(question.value["action_requests"])
        assert (
            job.answer({"decisions": decisions}, question.id, shown=question).status == "accepted"
        )
    assert sorted(paid) == [int(won) for won in amounts.split()] and job.state.next == ()
