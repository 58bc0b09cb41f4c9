"""The replies for what can go wrong in any route. An error's own words go only to the log."""

import logging
import sqlite3
from contextlib import suppress

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from hitl_guard import AnswerRefused, StoreError

from .agent import ModelFailed
from .schemas import describe

# A new request on a new thread is refused only when the store cannot lock that thread.
STORE_ERRORS: list[type[Exception]] = [StoreError, AnswerRefused, sqlite3.DatabaseError]
with suppress(ImportError):  # only PostgreSQL needs it
    import psycopg

    STORE_ERRORS.append(psycopg.DatabaseError)


def explain_errors(app: FastAPI) -> None:
    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> JSONResponse:
        return JSONResponse({"detail": describe(error)}, 422)

    @app.exception_handler(ModelFailed)
    async def model_failed(request: Request, error: ModelFailed) -> JSONResponse:
        logging.error("%s", error)
        detail = "The model did not reply, so the request was not saved. Send it again."
        return JSONResponse({"detail": detail}, 502)

    async def store_failed(request: Request, error: Exception) -> JSONResponse:
        logging.error("The store failed: %r", error)
        detail = "The database cannot be reached. Try again in a moment."
        return JSONResponse({"detail": detail}, 503, {"Retry-After": "5"})

    for kind in STORE_ERRORS:
        app.add_exception_handler(kind, store_failed)
