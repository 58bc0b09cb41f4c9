"""The checkers of lesson 18."""

import asyncio
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from datetime import UTC, datetime
from types import SimpleNamespace
from typing import Any

from langgraph.types import Command, Interrupt

from helpers.approvals import Question
from helpers.checking import limits
from helpers.checking.exercise import NotYet, expect, times
from helpers.exercises.shared.awaiting import expecting_awaits
from helpers.exercises.shared.conversation import APPROVE, REJECT
from helpers.exercises.shared.trials import Outside, Story, run_trials
from helpers.language import tr

_REFUNDS = {
    "r1": {"author": "minji", "approver": "sora", "dollars": 40},
    "r2": {"author": "sora", "approver": "junho", "dollars": 75},
    "r3": {"author": "junho", "approver": "junho", "dollars": 9},
}
_BAD_ANSWERS = ({"decision": "aprove"}, {"decision": "approve", "dollars": 1}, "approve")


def check_two_managers(people_needed: Any) -> str:
    cases: list[tuple[int, dict[str, Any], int]] = [
        (900, APPROVE, 2),
        (40, APPROVE, 1),
        (500, APPROVE, 1),
        (501, APPROVE, 2),
        (900, REJECT, 1),
        (40, REJECT | {"reason": "No receipt."}, 1),
        (40, {"decision": "edit", "amount": 501}, 2),
        (900, {"decision": "edit", "amount": 500}, 1),
        (900, {"decision": "edit", "amount": 800}, 2),
        (40, {"decision": "edit", "amount": 25}, 1),
    ]
    for amount, answer, wanted in cases:
        payload = {"tool": "refund", "args": {"order": "A-17", "amount": amount}}
        question = Question(Interrupt(payload), "review", datetime.now(UTC), dict(answer))
        got = people_needed(question)
        expect(
            type(got) is int and got == wanted,
            tr(
                "The agent proposed {amount} dollars, and the answer was {answer}. "
                "people_needed returned {got!r}, but should return {wanted}.",
                amount=amount,
                answer=answer,
                got=got,
                wanted=wanted,
            ),
        )
    return tr("Paying more than 500 dollars needs two managers, even after an edit.")


def check_open_door(make_desk: Any) -> str:
    # FastAPI is an extra, so only this checker imports it.
    from fastapi import FastAPI, Header, HTTPException
    from fastapi.testclient import TestClient

    def who(authorization: str = Header("")) -> SimpleNamespace:
        if not authorization:
            raise HTTPException(401)
        return SimpleNamespace(subject=authorization.removeprefix("Bearer "))

    approved: list[str] = []
    desk = make_desk(who, {key: dict(row) for key, row in _REFUNDS.items()}, approved.append)
    expect(isinstance(desk, FastAPI), tr("make_desk must return its FastAPI application."))
    client = TestClient(desk, raise_server_exceptions=False)

    def send(name: str, method: str, path: str, code: int | None, calls: list[str]) -> Any:
        approved.clear()
        reply = client.request(method, path, headers={"Authorization": name and f"Bearer {name}"})
        if name:
            story = tr("{name} sent {method} {path}.", name=name, method=method, path=path)
        else:
            story = tr("Somebody with no token sent {method} {path}.", method=method, path=path)
        expect(
            approved == calls,
            tr(
                "{story} That approved {approved}, but should approve {calls}.",
                story=story,
                approved=approved,
                calls=calls,
            ),
        )
        got = reply.status_code
        is_right = code in (None, got) or (code == 200 and reply.is_success)
        expect(
            is_right,
            tr(
                "{story} The status code was {got}, but should be {code}.",
                story=story,
                got=got,
                code=code,
            ),
        )
        return reply

    for key, refund in _REFUNDS.items():
        read, answer = f"/refunds/{key}", f"/refunds/{key}/approve"
        send(str(refund["approver"]), "GET", answer, None, [])
        for method, path in ("GET", read), ("POST", answer):
            send("", method, path, 401, [])
            for name in "minji", "sora", "junho", "so":
                if name not in (refund["author"], refund["approver"]):
                    hidden = send(name, method, path, 404, [])
                    absent = send(name, method, path.replace(key, "r9"), 404, [])
                    expect(
                        hidden.text.replace(key, "r9") == absent.text,
                        tr(
                            "{name} sent {method} {path} and got {hidden}, but an unknown id "
                            "gives {absent}. The difference shows that the refund exists.",
                            name=name,
                            method=method,
                            path=path,
                            hidden=hidden.text,
                            absent=absent.text,
                        ),
                    )
                elif method == "GET":
                    shown = send(name, method, path, 200, []).json()
                    expect(
                        shown == refund,
                        tr(
                            "{name} read {path} and got {shown}, not {refund}.",
                            name=name,
                            path=path,
                            shown=shown,
                            refund=refund,
                        ),
                    )
                elif name == refund["author"]:
                    send(name, method, path, 403, [])
                else:
                    send(name, method, path, 200, [key])
    return tr(
        "Only the approver's POST approved, and strangers could not tell that a refund exists."
    )


async def _try_booking(build: Any, trip: str, price: int, decision: str) -> None:
    from langgraph.checkpoint.memory import InMemorySaver
    from pydantic import ValidationError

    quotes: list[str] = []
    booked: list[tuple[str, int]] = []
    stages: list[Any] = []
    saver, config = InMemorySaver(), {"configurable": {"thread_id": "trip"}}

    async def saved_stage() -> Any:
        return (await build(saver, quote, book).aget_state(config)).values.get("stage")

    async def quote(trip: str) -> int:
        quotes.append(trip)
        return price + len(quotes) - 1

    async def book(trip: str, dollars: int) -> None:
        booked.append((trip, dollars))
        stages.append(await saved_stage())

    async def run(given: Any) -> Any:  # on a new graph each time, as another worker would
        with expecting_awaits() as watched:
            graph = build(saver, watched(quote), watched(book))
            expect(hasattr(graph, "ainvoke"), tr("build_booking must return a compiled graph."))
            expect(
                graph.checkpointer is saver,
                tr("Compile the graph with the checkpointer it is given."),
            )
            return await graph.ainvoke(given, config, version="v2", durability="sync")

    shown = [question.value for question in (await run({"trip": trip})).interrupts]
    wanted = {"trip": trip, "dollars": price}
    expect(not booked, tr("The trip {trip!r} was booked before anybody had answered.", trip=trip))
    expect(
        len(shown) == 1 and isinstance(shown[0], dict) and wanted.items() <= shown[0].items(),
        tr(
            "The graph must pause once with {wanted}, but it asked {shown}.",
            wanted=wanted,
            shown=shown,
        ),
    )
    stage = await saved_stage()
    expect(
        stage == "waiting",
        tr("During the pause, the saved stage was {stage!r}, not 'waiting'.", stage=stage),
    )
    for bad in _BAD_ANSWERS if decision == "reject" else ():
        try:
            is_refused = bool((await run(Command(resume=bad))).interrupts)
        except ValidationError:
            is_refused = True
        expect(
            is_refused and not booked,
            tr("The answer {bad!r} was taken. It must be refused.", bad=bad),
        )

    ended = await run(Command(resume={"decision": decision}))
    story = tr(
        "The trip {trip!r} was shown at {price} dollars, and the answer was {decision}.",
        trip=trip,
        price=price,
        decision=decision,
    )
    expect(
        not ended.interrupts, tr("{story} The graph asked again, but it should end.", story=story)
    )
    expect(
        len(quotes) == 1,
        tr("{story} quote was called {times}, not once.", story=story, times=times(len(quotes))),
    )
    expect(
        quotes == [trip],
        tr("{story} quote was given {given!r}, not the trip.", story=story, given=quotes[0]),
    )
    tickets = [(trip, price)] if decision == "approve" else []
    expect(
        booked == tickets,
        tr(
            "{story} It booked {booked}, but should book {tickets}.",
            story=story,
            booked=booked,
            tickets=tickets,
        ),
    )
    for stage in stages:
        expect(
            stage == "approved",
            tr(
                "{story} While book worked, the saved stage was {stage!r}.",
                story=story,
                stage=stage,
            ),
        )
    stage, last = await saved_stage(), "booked" if tickets else "rejected"
    expect(
        stage == last,
        tr(
            "{story} At the end the stage was {stage!r}, not {last!r}.",
            story=story,
            stage=stage,
            last=last,
        ),
    )


def _on_its_own_loop(work: Coroutine[Any, Any, None]) -> None:
    """Run `work` in a new thread, since the kernel's event loop is busy with the calling cell."""
    with ThreadPoolExecutor(1) as pool:
        try:
            limited = asyncio.wait_for(work, limits.SECONDS / 2)
            pool.submit(copy_context().run, asyncio.run, limited).result()
        except TimeoutError:
            raise NotYet(tr("Your graph awaited something that never ended.")) from None


def check_build_booking(build: Any) -> str:
    for case in ("Seoul to Busan", 320, "approve"), ("제주", 85, "reject"), ("Oslo", 9, "approve"):
        _on_its_own_loop(_try_booking(build, *case))

    def tools(outside: Outside) -> list[Any]:
        @outside.value(lambda price: price + 1)
        def quote(trip: str) -> int:
            return 10 * len(trip)

        @outside.action
        def book(trip: str, dollars: int) -> None: ...

        return [watched(outside.asynchronous(tool)) for tool in (quote, book)]

    stories = [Story({"trip": "Seoul to Busan"}, [APPROVE]), Story({"trip": "Oslo"}, [REJECT])]
    with expecting_awaits() as watched:
        run_trials(build, tools, stories, fields=["stage"])
    return tr("It booked once at the price shown, and a watcher could read each stage.")
