"""The panel with a `context`, a `policy` and a `reviewer`."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime

from helpers import InboxPanel, Policy, ReviewPanel, hand_over
from tests.approvals.graphs import Job, State, YesOrNo, asks, fails, mail_job, person
from tests.views.screen import buttons, cards, click


@dataclass
class Tenant:
    name: str


def test_the_context_reaches_the_answer_and_the_retry():
    seen, outage = [], fails(1)

    def pay(state, runtime: Runtime[Tenant]):
        seen.append(runtime.context.name)
        outage()

    builder = StateGraph(State, context_schema=Tenant).add_edge(START, "gate")
    builder.add_sequence([("gate", asks("pay?", YesOrNo)), pay])
    job = Job(builder.compile(InMemorySaver())).start()
    panel = ReviewPanel(job.graph, job.config, context=Tenant("acme"))
    click(panel, "approve")
    click(panel, "retry")
    assert seen == ["acme", "acme"]


def test_the_first_of_two_people_is_told_to_wait(store):
    job, policy = mail_job(store), Policy(roles={"review": "boss"}, people=2)
    first, second = (
        ReviewPanel(job.graph, job.config, policy=policy, reviewer=person(name, "boss"))
        for name in ("민지", "sora")
    )
    click(first, "approve")
    assert "waiting for a second person" in repr(first) and len(cards(first)) == 1
    assert job.sent == []
    click(second, "approve")
    click(first, "look again")
    assert job.sent == ["job"] and "The run has ended." in repr(first)


def test_an_expired_question_says_so_and_opens_again_after_a_hand_over(store):
    job, ahead = mail_job(store), [timedelta()]
    policy = Policy(expires_after=timedelta(hours=1), clock=lambda: datetime.now(UTC) + ahead[0])
    options = {"policy": policy, "reviewer": person("sora", "boss")}
    early = ReviewPanel(job.graph, job.config, **options)
    ahead[0] = timedelta(hours=2)
    click(early, "approve")
    for panel in (early, ReviewPanel(job.graph, job.config, **options)):
        assert "Question 1: expired" in repr(panel) and "This request has expired" in repr(panel)
        assert buttons(panel)["approve"].disabled
    assert "expired at review, on" in repr(InboxPanel(job.graph, store, **options))
    click(early, "look again")
    assert "Question 1: expired" in repr(early) and job.sent == []

    assert hand_over(job.graph, job.config, job.id_of(), "boss", policy=policy)
    assert "waiting for you" in repr(ReviewPanel(job.graph, job.config, **options))
    click(early, "look again")
    click(early, "approve")
    assert job.sent == ["job"]


def test_an_expired_tokens_click_is_in_the_trail_with_what_it_tried(store):
    job, late = mail_job(store), person("sora")
    late = replace(late, expires_at=late.expires_at - timedelta(days=1))
    panel = ReviewPanel(job.graph, job.config, reviewer=late)
    click(panel, "approve")
    [line] = store.audit(job.config, refused=True)
    assert (line.reviewer, line.answer) == ("sora", "approve") and line.refusal in repr(panel)
