import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver

from helpers import LocalIssuer
from tests.approvals.graphs import Job, asks, chain


def open_question(payload="?", schema=None):
    return Job(chain(InMemorySaver(), review=asks(payload, schema))).start()


def nested(depth, wrap):
    value = "core"
    for _ in range(depth):
        value = wrap(value)
    return value


def endless():
    value = []
    value.append(value)
    return value


UNSTORABLE = {
    "tuple": (("a",), "this tuple is not"),
    "object inside": ({"a": [object()]}, "this object is not"),
    "number as key": ({1: "a", "b": 2}, "dicts with text keys"),
    "nan": ([float("nan")], "holds nan"),
    "infinity": (float("inf"), "holds inf"),
    "huge number": (2**63, "too large"),
    "NUL": ("a\0b", "not text"),
    "NUL in a key": ({"\0": 1}, "not text"),
    "surrogate": ("\ud800", "not text"),
    "long": ("가" * 999_999, "limit of 1,000,000 characters"),
    "deep list": (nested(51, lambda value: [value]), "more than 50 levels"),
    "deep dict": (nested(51, lambda value: {"a": value}), "more than 50 levels"),
    "endless": (endless(), "more than 50 levels"),
}


@pytest.mark.parametrize("kind", UNSTORABLE)
def test_an_answer_that_cannot_be_stored_leaves_the_question_open(kind):
    answer, words = UNSTORABLE[kind]
    job = open_question()
    outcome = job.answer(answer)
    assert not outcome.accepted and words in outcome.reason
    assert job.answer("yes").accepted and job.log == ["yes"]


@pytest.mark.parametrize(
    "answer",
    ["가" * 999_998, 2**63 - 1, -(2**63) + 1, nested(50, lambda value: {"a": value})],
    ids=["long", "large", "small", "deep"],
)
def test_an_answer_at_a_limit_works(answer):
    job = open_question()
    assert job.answer(answer).error is None and job.log == [answer]


def test_a_long_standing_answer_is_cut_short_in_a_refusal():
    for length, ending in ((298, '가".'), (299, "가… (cut short).")):
        job = open_question()
        question = job.id_of()
        job.answer("가" * length)
        reason = job.answer("no", question).reason
        assert reason.endswith(ending) and reason.count("가") == length


def test_a_token_in_an_answer_is_refused():
    token = LocalIssuer().token("minji", audience="app")
    for answer in (token, {"action": "approve", "auth": f"Bearer\n{token}"}):
        reason = open_question().answer(answer).reason
        assert "holds a signed token" in reason and token not in reason
    assert open_question().answer("see notes.eyJ.txt").accepted


def agent_job(mode="batched"):
    paid = []

    def pay(amount: int):
        """Pay."""
        paid.append(amount)

    def wipe():
        """Wipe."""
        paid.append("wiped")

    class Model(GenericFakeChatModel):
        def bind_tools(self, tools, **options):
            return self

    calls = [{"name": "pay", "args": {"amount": n}, "id": f"call-{n}"} for n in (1, 2)]
    gates = {"pay": True} if mode != "narrow" else {"pay": {"allowed_decisions": ["reject"]}}
    gate = HumanInTheLoopMiddleware(gates, interrupt_mode=mode.replace("narrow", "batched"))
    model = Model(messages=iter([AIMessage("", tool_calls=calls), "Done."]))
    agent = create_agent(model, [pay, wipe], middleware=[gate], checkpointer=InMemorySaver())
    return Job(agent, sent=paid).start(messages="Pay both.")


YES = {"type": "approve"}


def edit(name, args):
    return {"type": "edit", "edited_action": {"name": name, "args": args}}


def test_a_bad_batch_does_not_jam_the_thread():
    job = agent_job()
    for answer, words in [
        ("approve", 'takes {"decisions": [...]}'),
        ({"decisions": "approve"}, 'takes {"decisions": [...]}'),
        ({"decisions": [YES]}, "Expected 2 decision(s), one a call, but got 1."),
        ({"decisions": [YES] * 3}, "but got 3."),
        ({"decisions": ["approve", YES]}, 'Decision 1, for pay, needs a "type" from ["approve", '),
        ({"decisions": [YES, {"type": "aprove"}]}, 'but is {"type": "aprove"}.'),
        ({"decisions": [YES, {"type": "edit"}]}, 'Decision 2, for pay, needs "edited_action"'),
        ({"decisions": [YES, edit("pay", "5")]}, 'needs "edited_action"'),
        ({"decisions": [YES, edit("wipe", {})]}, "but not change the tool"),
        ({"decisions": [YES, {"type": "respond"}]}, 'needs text as its "message"'),
        ({"decisions": [YES, {"type": "reject", "message": 5}]}, 'needs text as its "message"'),
    ]:
        outcome = job.answer(answer)
        assert not outcome.accepted and words in outcome.reason
    assert job.sent == []
    assert job.answer({"decisions": [YES, edit("pay", {"amount": 5})]}).reason == "Accepted."
    assert sorted(job.sent) == [1, 5]


@pytest.mark.parametrize(
    "decision",
    [
        {"type": "reject"},
        {"type": "reject", "message": None},
        {"type": "respond", "message": "이미 냈어요"},
    ],
)
def test_a_good_batch_passes(decision):
    job = agent_job()
    assert job.answer({"decisions": [decision, YES]}).reason == "Accepted." and job.sent == [2]


def test_a_batch_keeps_to_the_allowed_decisions():
    assert 'from ["reject"]' in agent_job("narrow").answer({"decisions": [YES, YES]}).reason


def test_a_per_call_request_is_checked_by_its_own_schema():
    job = agent_job("per_call")
    first, second = (question.id for question in job.state.interrupts)
    assert "not valid" in job.answer({"type": "aprove"}, first).reason
    assert job.answer(YES, first).accepted and job.answer({"type": "reject"}, second).accepted
    assert job.sent == [1]


def test_a_look_alike_payload_with_a_schema_of_its_own_is_left_alone():
    assert open_question({"action_requests": [], "review_configs": []}, str).answer("ok").accepted


KINDS = st.sampled_from(["approve", "edit", "reject", "respond", "", None, []])
JUNK = st.sampled_from(["pay", "wipe", None, 5, {}, {"amount": 3}, []])
ACTIONS = JUNK | st.fixed_dictionaries({}, optional={"name": JUNK, "args": JUNK})
DECISIONS = st.fixed_dictionaries(
    {"type": KINDS}, optional={"message": JUNK, "edited_action": ACTIONS}
)


@pytest.mark.slow
@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(DECISIONS)
def test_whatever_batch_is_accepted_the_middleware_can_use(decision):
    job = agent_job()
    outcome = job.answer({"decisions": [YES, decision]})
    assert outcome.error is None and (1 in job.sent) == outcome.accepted
    assert "wiped" not in job.sent
