"""How much open pages slow an answer to lesson 18's service. It needs the extra `service`."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from itertools import count
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import httpx

from helpers import LocalServer, export_service
from tools.benchmarks.ratios import Ratio

WATCHERS, WAITING, SECONDS, ROUNDS = 900, 20, 5, 3
WATCH = b"GET /events HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer dana\r\n\r\n"
MINJI, SORA = ({"Authorization": f"Bearer {name}"} for name in ("minji", "sora"))
_orders = count(1)


class _Watcher(asyncio.Protocol):
    """A manager's page, which is sent every change."""

    start, received = b"", 0

    def data_received(self, data: bytes) -> None:
        self.start, self.received = self.start or data[:12], self.received + len(data)


@asynccontextmanager
async def _watching(port: int) -> AsyncIterator[None]:
    loop, pages = asyncio.get_running_loop(), []
    for _ in range(WATCHERS):
        pages.append(page := await loop.create_connection(_Watcher, "127.0.0.1", port))
        page[0].write(WATCH)
    while not all(watcher.received > 1000 for _, watcher in pages):
        assert all(watcher.start in (b"", b"HTTP/1.1 200") for _, watcher in pages), "refused"
        await asyncio.sleep(0.1)
    before = [watcher.received for _, watcher in pages]
    yield
    for (transport, watcher), earlier in zip(pages, before, strict=True):
        assert watcher.received > 2 * earlier and not transport.is_closing()
        transport.close()
    await asyncio.sleep(1)


def _submit(web: httpx.Client) -> str:
    body = {"message": f"Refund order A-{next(_orders)}, 40 dollars."}
    report = web.post("/requests", json=body, headers=MINJI).json()
    return f"/requests/{report['id']}/answers/{report['refunds'][0]['question']}"


def _answer_times(web: httpx.Client) -> list[float]:
    times, end = [], time.monotonic() + SECONDS
    while time.monotonic() < end:
        path, began = _submit(web), time.perf_counter()
        assert web.post(path, json={"decision": "approve"}, headers=SORA).status_code == 200
        times.append(1000 * (time.perf_counter() - began))
    return times


async def _compare(server: LocalServer) -> tuple[float, float]:
    watched, alone = [], []
    with httpx.Client(base_url=server.url, trust_env=False, timeout=120) as web:
        for _ in range(WAITING):
            _submit(web)
        for _ in range(ROUNDS):
            alone += await asyncio.to_thread(_answer_times, web)
            async with _watching(server.port):
                watched += await asyncio.to_thread(_answer_times, web)
    return mean(watched), mean(alone)  # a median would hide the answers that meet a broadcast


def watchers() -> Iterator[Ratio]:
    import resource  # not on Windows, where the other benchmarks can still run

    allowed, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, 2 * WATCHERS), ceiling))
    command = ["python", "-m", "refund_service", "--dev", "--port", "{port}"]
    with TemporaryDirectory() as parent:
        export_service(folder := Path(parent, "service"))
        with LocalServer("watched", command, folder=folder, env={"MODEL_NAME": ""}) as server:
            watched, alone = asyncio.run(_compare(server))
    yield Ratio(f"An answer with {WATCHERS} watchers, against none", watched, alone, "ms", 3)
