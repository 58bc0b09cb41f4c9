"""What `ValkeySaver` and its async twin do not list: all threads, and a thread's subgraphs.

Their `list(None)` yields nothing, without an error. Both are read from the names of their keys.
"""

import asyncio
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..errors import Refused, StoreError
from ..outcome import Status

Loop = asyncio.AbstractEventLoop | None


def is_valkey(saver: Any) -> bool:
    return any(kind.__name__ == "BaseValkeySaver" for kind in type(saver).__mro__)


def threads(saver: Any, prefix: str, loop: Loop) -> set[str]:
    return _between(saver, "thread:{" + prefix, "}:", loop, prefix)


def namespaces(saver: Any, thread_id: str, loop: Loop) -> set[str]:
    return _between(saver, "thread:{" + thread_id + "}:", "", loop)


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if type(error).__module__ not in ("valkey.exceptions", "redis.exceptions"):
            raise
        raise StoreError(f"The checkpointer's server cannot be used: {error}") from error


def _between(saver: Any, start: str, end: str, loop: Loop, lead: str = "") -> set[str]:
    """Return `lead` plus the middle part of each key that has this start and this end."""
    pattern = re.sub(r"[\\*?\[\]]", r"\\\g<0>", start) + "*" + end
    scan = saver.client.scan_iter(match=pattern, count=1000)

    async def gathered() -> list[bytes]:
        return [key async for key in scan]

    with explained():
        if isinstance(scan, Iterator):
            keys = list(scan)
        elif loop:
            keys = asyncio.run_coroutine_threadsafe(gathered(), loop).result()
        else:
            raise Refused("This graph's checkpointer is async. Use ainbox.", Status.UNSUPPORTED)
    return {lead + key.decode().removeprefix(start).removesuffix(end) for key in keys}
