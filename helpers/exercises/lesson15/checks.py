"""The checkers of lesson 15."""

from typing import Any, TypedDict

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt

from helpers.checking.exercise import expect
from helpers.exercises.shared.conversation import APPROVE, NOT_VERDICTS, REJECT, Conversation, built
from helpers.experiments.thread_ids import new_thread
from helpers.language import tr


class _Purchase(TypedDict, total=False):
    item: str
    price: int
    department: str
    decision: str


def _release(saver: InMemorySaver, gate: str, price: int) -> Any:
    def quote(state: _Purchase) -> _Purchase:
        return {"price": price}

    def ask(state: _Purchase) -> _Purchase:
        return {"decision": interrupt(dict(state))}

    builder = StateGraph(_Purchase).add_node(quote).add_node(gate, ask)
    return builder.add_edge(START, "quote").add_edge("quote", gate).compile(checkpointer=saver)


def check_migrate(migrate: Any) -> str:
    saver = InMemorySaver()
    old, new = _release(saver, "review", 900), _release(saver, "manager", 1250)
    requests = [
        {"item": "approved desk"},
        {"item": "laptop"},
        {"item": "withdrawn lamp", "department": "sales"},
        {"item": "의자", "department": "연구소"},
        {"item": "monitor"},
    ]
    jobs = [new_thread() for _ in requests]
    for request, job in zip(requests, jobs, strict=True):
        old.invoke(request, job)
    old.invoke(Command(resume="approve"), jobs[0])
    old.update_state(jobs[2], {"decision": "withdrawn"}, as_node="review")
    earlier = [old.get_state(job) for job in jobs]

    moved = migrate(old, new, list(jobs))
    for before, job in zip(earlier, jobs, strict=True):
        after, item = new.get_state(job), before.values["item"]
        untouched = after.config == before.config
        if not before.next:
            expect(
                untouched,
                tr("The thread for the {item} had ended, but your code changed it.", item=item),
            )
            continue
        story = tr("The thread for the {item} was waiting at the old gate.", item=item)
        expect(
            not untouched,
            tr("{story} Your code left it there, where the new graph cannot see it.", story=story),
        )
        expect(
            after.next == ("manager",),
            tr("{story} Now its next step is not the new gate.", story=story),
        )
        expect(
            after.interrupts,
            tr("{story} Now the new gate is next, but has asked no question.", story=story),
        )
        shown, wanted = after.interrupts[0].value, {"department": "general", **before.values}
        expect(
            shown == wanted,
            tr(
                "{story} The new gate showed {shown}, expected {wanted}.",
                story=story,
                shown=shown,
                wanted=wanted,
            ),
        )
    expect(
        moved == 3,
        tr("Three of five threads were waiting, but your code returned {moved!r}.", moved=moved),
    )
    nothing = migrate(old, new, jobs[:1])
    expect(
        nothing == 0,
        tr("With no thread waiting, your code returned {nothing!r}, expected 0.", nothing=nothing),
    )
    return tr(
        "Each waiting thread was asked again with its own values, and the others were left alone."
    )


# The price at the start and then at each answer; the last answer; the result.
_HISTORIES: tuple[tuple[list[int | None], dict[str, str], str], ...] = (
    ([900, 900], APPROVE, "ordered"),
    ([900, 899], APPROVE, "ordered"),
    ([900, 0], APPROVE, "ordered"),
    ([0, 0], APPROVE, "ordered"),
    ([900, 900], REJECT, "rejected"),
    ([900, 1250], REJECT, "rejected"),
    ([900, None], REJECT, "rejected"),
    ([900, 901, 901], APPROVE, "ordered"),
    ([900, 1250, 1000], APPROVE, "ordered"),
    ([900, 1250, 1250], REJECT, "rejected"),
    ([900, 950, 990, 990], APPROVE, "ordered"),
    ([900, 950, 990, 999], APPROVE, "gave up"),
    ([None], APPROVE, "sold out"),
    ([900, None], APPROVE, "sold out"),
    ([900, 950, 990, None], APPROVE, "sold out"),
)


def check_fresh_order(build: Any) -> str:
    prices: dict[str, int | None] = {}
    orders: list[tuple[Any, Any]] = []

    def price_of(item: str) -> int | None:
        expect(item in prices, tr("price_of was given {item!r}, which is not the item.", item=item))
        return prices[item]

    def order(item: Any, price: Any) -> None:
        orders.append((item, price))

    saver = InMemorySaver()
    graph = built(build, saver, price_of, order)
    for number, (history, last_answer, result) in enumerate(_HISTORIES):
        item = ("laptop", "모니터")[number % 2]
        story = tr(
            "The price, at the start and then at each answer, was {history}.", history=history
        )
        orders.clear()
        prices.clear()
        prices[item] = history[0]
        job = Conversation(graph, {"item": item})
        for asked, price in enumerate(history[1:], 1):
            expect(
                not orders,
                tr(
                    "{story} It ordered {orders} before she had approved that price.",
                    story=story,
                    orders=orders,
                ),
            )
            expect(
                job.questions,
                tr("{story} The run ended without question {asked}.", story=story, asked=asked),
            )
            job.expect_payload({"item": item, "price": prices[item]})
            if number == 0:
                job.expect_refusal_of(*NOT_VERDICTS)
            prices[item] = price
            job.answer(last_answer if asked == len(history) - 1 else APPROVE)
        if history[1:]:
            story += " " + tr("Her last answer was {decision}.", decision=last_answer["decision"])
        job.expect_no_question(story)
        wanted = [(item, history[-1])] if result == "ordered" else []
        expect(
            orders == wanted,
            tr(
                "{story} The orders were {orders}, expected {wanted}.",
                story=story,
                orders=orders,
                wanted=wanted,
            ),
        )
        found = job.state.get("result")
        expect(
            found == result,
            tr(
                "{story} The result was {found!r}, expected {result!r}.",
                story=story,
                found=found,
                result=result,
            ),
        )
    return tr("It never paid more than she had approved, and each way to end had its own result.")
