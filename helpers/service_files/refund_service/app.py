"""Putting the service together: the store, the guarded agent, the routes and the page."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, HTTPException, Response
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from hitl_guard import Reviewer, Store, guarded, open_store

from . import settings
from .agent import Bank, Model, build_graph
from .board import Board
from .clients import real_bank, real_model
from .errors import explain_errors
from .recovery import keep_recovering
from .routes import router
from .rules import POLICY
from .sign_in import DEV_PEOPLE, dev_sign_in, real_sign_in
from .stand_ins import stand_in_bank, stand_in_model

PAGE_FILES = {"index.html": "text/html", "page.css": "text/css", "page.js": "text/javascript"}
# The browser runs only our script, never turns text into HTML, and lets no other site frame us.
PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'"
}


def create_app() -> FastAPI:
    return assemble(open_store(), real_model(), real_bank(), real_sign_in)


def create_dev_app() -> FastAPI:
    """It has a store of its own, so that the real bank never pays what was approved here."""
    folder = Path(settings.get("DEV_FOLDER") or "dev-data")
    folder.mkdir(parents=True, exist_ok=True)
    model = real_model() if settings.get("MODEL_NAME") else stand_in_model
    app = assemble(open_store(folder / "store.sqlite"), model, stand_in_bank(folder), dev_sign_in)
    app.state.dev_people = DEV_PEOPLE
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])
    return app


def assemble(store: Store, model: Model, bank: Bank, sign_in: Callable[[str], Reviewer]) -> FastAPI:
    graph = guarded(build_graph(store.checkpointer, model, bank), policy=POLICY)
    board = Board(graph, store)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        tasks = [asyncio.create_task(job) for job in (keep_recovering(graph), board.keep_fresh())]
        yield
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        store.close()

    app = FastAPI(lifespan=lifespan, max_body_size=30_000, openapi_url=None)
    app.state.board, app.state.sign_in, app.state.dev_people = board, sign_in, {}
    app.include_router(router)
    explain_errors(app)

    # These need no token, and hold no data about refunds.
    @app.get("/dev-people")
    async def dev_people() -> dict[str, str]:
        return app.state.dev_people

    @app.get("/")
    def page() -> Response:
        return page_file("index.html")

    @app.get("/page/{name}")
    def page_file(name: str) -> Response:
        if name not in PAGE_FILES:
            raise HTTPException(404)
        content = (Path(__file__).with_name("page") / name).read_bytes()
        return Response(content, headers=PAGE_HEADERS, media_type=PAGE_FILES[name])

    return app
