"""Limits on connections. Each is an open file, and with no files left a payment cannot be saved.

uvicorn itself waits for ever for the rest of a request, and accepts any number of connections.
"""

import asyncio
import sys
from contextlib import suppress
from functools import cache
from typing import ClassVar

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

SECONDS_TO_SEND = 10  # for a whole request, with its body
FILES_WANTED = 8192


@cache
def most_connections() -> int:
    """Ask the system for enough open files, and give connections a quarter of what it allows."""
    if sys.platform == "win32":
        return 256  # with several workers, each can wait on only 512 sockets
    import resource

    allowed, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = FILES_WANTED if ceiling == resource.RLIM_INFINITY else min(FILES_WANTED, ceiling)
    if allowed == resource.RLIM_INFINITY or allowed >= wanted:
        return wanted // 4
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, ceiling))
        allowed = wanted
    return allowed // 4


class LimitedConnection(H11Protocol):
    """Drops a request that is not sent in time. When the server is full, the slowest goes first."""

    # The connections whose request has not fully arrived, oldest first, each with its timer.
    unfinished: ClassVar[dict["LimitedConnection", asyncio.TimerHandle]] = {}

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.start_timer()
        if len(self.connections) > most_connections():
            next(iter(self.unfinished)).drop()

    def handle_events(self) -> None:
        super().handle_events()
        if self.conn.their_state in (h11.IDLE, h11.SEND_BODY):
            self.start_timer()
        else:
            self.stop_timer()

    def connection_lost(self, exc: Exception | None) -> None:
        self.stop_timer()
        super().connection_lost(exc)

    def start_timer(self) -> None:
        if self not in self.unfinished:
            self.unfinished[self] = self.loop.call_later(SECONDS_TO_SEND, self.drop)

    def stop_timer(self) -> None:
        if timer := self.unfinished.pop(self, None):
            timer.cancel()

    def drop(self) -> None:
        self.stop_timer()
        self.connections.discard(self)
        self.transport.abort()
