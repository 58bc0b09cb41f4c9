"""The addresses that the page calls. Each needs a token."""

import asyncio
import logging
from collections.abc import AsyncIterator
from datetime import UTC, datetime
from typing import Annotated
from uuid import UUID, uuid4

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from hitl_guard import Reviewer, aresume_once
from langchain_core.messages import HumanMessage
from sse_starlette import EventSourceResponse

from .agent import Json, ModelFailed
from .board import Board
from .connections import most_connections
from .reports import PREFIX, read_report, thread
from .rules import sees_everything
from .schemas import Answer, NewRequest
from .sign_in import User, who

CODES = {
    "accepted": 200,
    "run_failed": 202,
    "needs_another": 202,
    "forbidden": 403,
    "already_answered": 409,
    "not_pending": 409,
    "changed": 409,
    "expired": 410,
    "invalid": 422,
    "unsupported": 500,
    "unavailable": 503,
}

router = APIRouter(dependencies=[Depends(who)])  # so a route that you add needs a token too


async def get_board(request: Request) -> Board:
    return request.app.state.board


TheBoard = Annotated[Board, Depends(get_board)]


async def find(board: Board, request_id: UUID, user: Reviewer) -> Json:
    report = await asyncio.to_thread(read_report, board.graph, board.store, str(request_id))
    if report is None or not (sees_everything(user) or report["author"] == user.subject):
        raise HTTPException(404, "You have no request with this id.")
    return report


@router.get("/me")
async def me(user: User) -> Json:
    return {"name": user.subject, "roles": user.roles}


@router.post("/requests", status_code=201)
async def submit(body: NewRequest, user: User, board: TheBoard) -> Json:
    request_id = uuid4()
    request = {
        "id": str(request_id),
        "author": user.subject,
        "messages": [HumanMessage(body.message)],
        "reason": body.reason,
        "submitted_at": datetime.now(UTC).isoformat(),
        "results": [],
    }
    try:
        await board.graph.ainvoke(request, thread(str(request_id)), durability="sync")
    except ModelFailed:
        await board.store.adelete_thread(PREFIX + str(request_id))
        raise
    return await find(board, request_id, user)


@router.get("/requests")
async def list_requests(user: User, board: TheBoard) -> Response:
    await board.refresh()
    return Response(board.list_for(user), media_type="application/json")


@router.get("/requests/{request_id}")
async def read(request_id: UUID, user: User, board: TheBoard) -> Json:
    return await find(board, request_id, user)


@router.post("/requests/{request_id}/answers/{question}")
async def answer(
    request_id: UUID, question: str, body: Answer, user: User, board: TheBoard
) -> Response:
    await find(board, request_id, user)
    config, decision = thread(str(request_id)), body.model_dump(exclude_defaults=True)
    # The page shows the call that `pay` will use, which never changes. So a payload that changed
    # with the code may count as seen. If your page shows the payload, have it send that back.
    asked = (await board.graph.aget_state(config)).interrupts
    seen = next((one for one in asked if one.id == question), None)
    outcome = await aresume_once(board.graph, config, question, decision, reviewer=user, shown=seen)
    code, detail = CODES.get(outcome.status, 500), outcome.reason
    if outcome.error or code >= 500:  # an error's own words could hold a secret
        logging.error("%s%s: %s", PREFIX, request_id, outcome.reason)
        detail = "The answer could not be taken. Check the list, and try again later."
        if outcome.accepted:
            detail = "Your answer stands, but a later step failed. The service will try it again."
    return JSONResponse({"status": outcome.status, "detail": detail}, code)


async def place_for_a_watcher(board: TheBoard) -> AsyncIterator[None]:
    """Watchers may have half of the connections, so that answers can always get in."""
    if board.watchers >= most_connections() // 2:
        headers = {"Retry-After": "10", "Connection": "close"}
        raise HTTPException(503, "Too many pages are open. Try again later.", headers)
    board.watchers += 1
    try:
        yield
    finally:
        board.watchers -= 1


@router.get("/events", dependencies=[Depends(place_for_a_watcher)])
async def watch(user: User, board: TheBoard) -> Response:
    await board.refresh(unless_fresh=True)
    return EventSourceResponse(board.watch(user), send_timeout=30)
