"""The checkers of lesson 05."""

from typing import Any

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.config import get_stream_writer
from langgraph.types import interrupt

from helpers.checking.exercise import expect, times
from helpers.exercises.shared.conversation import APPROVE, NOT_VERDICTS, REJECT, Conversation, built
from helpers.exercises.shared.small_graph import chain
from helpers.experiments.thread_ids import new_thread
from helpers.language import tr
from helpers.model.chat import chat_model


def check_draft_tokens(draft_text: Any) -> str:
    model = chat_model(faults=[])  # always the scripted one: a check must cost nothing

    def classify(state: Any) -> None:
        get_stream_writer()("classifying")
        model.invoke("Facts:\nthis customer is difficult")

    def write(state: Any) -> dict[str, str]:
        return {"draft": model.invoke("Write an email.\nFacts:\n환불 is on its way").text}

    def write_remark(state: Any) -> None:
        model.invoke("Facts:\nnever trust him")

    graph, job = chain(classify, write, write_remark), new_thread()
    modes = ["updates", "values", "messages", "custom"]
    parts = list(graph.stream({}, job, stream_mode=modes, version="v2"))
    text = draft_text(list(parts))
    draft = graph.get_state(job).values["draft"]
    expect(
        isinstance(text, str),
        tr("It returned a {kind}, expected one string.", kind=type(text).__name__),
    )
    for word, node in [("difficult", "classify"), ("trust", "write_remark")]:
        expect(
            word not in text,
            tr("The text includes the private notes from the node {node}.", node=node),
        )
    expect(
        text == draft,
        tr("It returned {text!r}, but the draft is {draft!r}.", text=text, draft=draft),
    )
    so_far = ""
    for count, part in enumerate(parts):
        early = draft_text(parts[:count])
        expect(
            early == so_far,
            tr(
                "When write had got as far as {so_far!r}, it returned {early!r}. Read the tokens.",
                so_far=so_far,
                early=early,
            ),
        )
        if part["type"] == "messages" and part["data"][1]["langgraph_node"] == "write":
            so_far += part["data"][0].text
    return tr("It returned the draft as it grew, and none of the private notes.")


def check_run_once(notes_and_state: Any) -> str:
    drafts: list[str] = []
    sent = ["asking the model", {"done": 1}, "asking the model"]

    def write(state: Any) -> dict[str, str]:
        for note in sent:
            get_stream_writer()(note)
        drafts.append(f"Draft {len(drafts) + 1}")
        return {"draft": drafts[-1]}

    def review(state: Any) -> None:
        interrupt(state["draft"])

    graph, job = chain(write, review), new_thread()
    result = notes_and_state(graph, {"facts": "slow"}, job)
    expect(
        len(drafts) == 1, tr("The model was called {times}, expected 1.", times=times(len(drafts)))
    )
    is_pair = isinstance(result, tuple | list) and len(result) == 2
    expect(
        is_pair,
        tr("It returned {result!r}, expected two things: the notes and the state.", result=result),
    )
    notes, state = result
    expect(
        notes == sent,
        tr("The notes are {notes!r}, but the job sent {sent!r}.", notes=notes, sent=sent),
    )
    expect(
        isinstance(state, dict),
        tr("The state is a {kind}, expected its values.", kind=type(state).__name__),
    )
    wanted = {"facts": "slow", "draft": drafts[0]}
    fields = {name: value for name, value in state.items() if name != "__interrupt__"}
    expect(
        fields == wanted,
        tr("The state is {state!r}, expected {wanted!r}.", state=state, wanted=wanted),
    )
    expect(graph.get_state(job).interrupts, tr("The job is not waiting at its question any more."))
    return tr("The model was called 1 time, and both results came from that run.")


class _Tested(str):
    """A server's name. The checker puts it in the stream, to see when a note was sent."""


class _WatchedJob(Conversation):
    """`heard` holds the custom stream of the latest call."""

    def _run(self, given: Any) -> None:
        parts = self._graph.stream(given, self._config, stream_mode="custom", version="v2")
        self.heard = [part["data"] for part in parts]
        snapshot = self._graph.get_state(self._config)
        self.state = snapshot.values
        self.questions = [question.value for question in snapshot.interrupts]


def check_streaming_node(outage_graph: Any) -> str:
    posted: list[Any] = []
    down: list[str] = []

    def is_up(server: str) -> bool:
        get_stream_writer()(_Tested(server))
        return server not in down

    graph = built(outage_graph, InMemorySaver(), is_up, posted.append)
    cases = [
        (["seoul", "busan", "jeju"], ["busan"], APPROVE),
        (["울산", "seoul", "busan", "daegu"], ["울산", "busan", "daegu"], APPROVE),
        (["seoul"], ["seoul"], REJECT),
        (["seoul", "busan"], [], None),
    ]
    for servers, down[:], answer in cases:
        posted.clear()
        job = _WatchedJob(graph, {"servers": list(servers)})
        _expect_a_note_after_each_test(job.heard, servers)
        expect(not posted, tr("It posted {posted} before anybody had approved.", posted=posted))
        if answer is None:
            expect(
                not job.questions,
                tr("Every server was up, but it asked {questions}.", questions=job.questions),
            )
            continue
        expect(
            len(job.questions) == 1,
            tr(
                "With {down} down, it asked {count} questions, expected 1.",
                down=down,
                count=len(job.questions),
            ),
        )
        job.expect_payload({"down": down})
        job.expect_refusal_of(*NOT_VERDICTS)
        job.answer(answer)
        expect(
            not any(isinstance(heard, _Tested) for heard in job.heard),
            tr("The resume tested the servers again. Test them in a node before the gate."),
        )
        expect(
            not job.heard, tr("The resume sent the notes {notes}, expected none.", notes=job.heard)
        )
        job.expect_ended()
        wanted = [down] if answer is APPROVE else []
        expect(
            posted == wanted,
            tr(
                "After {answer}, the posts were {posted}, expected {wanted}.",
                answer=answer,
                posted=posted,
                wanted=wanted,
            ),
        )
    return tr("Each test was followed by its note, once. Only an approval posted the outage.")


def _expect_a_note_after_each_test(heard: list[Any], servers: list[str]) -> None:
    tested = [str(item) for item in heard if isinstance(item, _Tested)]
    expect(
        tested == servers,
        tr("It tested the servers {tested}, expected {servers}.", tested=tested, servers=servers),
    )
    notes = [item for item in heard if not isinstance(item, _Tested)]
    wanted = [{"done": done, "of": len(servers)} for done in range(1, len(servers) + 1)]
    expect(
        notes == wanted,
        tr(
            "For {servers}, the notes were {notes}, expected {wanted}.",
            servers=servers,
            notes=notes,
            wanted=wanted,
        ),
    )
    expect(isinstance(heard[0], _Tested), tr("The first note came before its server was tested."))
    expect(
        heard[1::2] == wanted, tr("The notes came late. Send each one before the next test starts.")
    )
