"""A pytest plugin that makes nbval compare the last frame of each `display_id` area.

nbval ignores `update_display_data`, so alone it would compare the first frame with the stored last.
"""

from collections.abc import Generator
from typing import Any

import pytest
from nbformat import NotebookNode
from nbval.plugin import IPyNbCell


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    if not isinstance(item, IPyNbCell):
        return (yield)
    receive = item.parent.get_kernel_message
    frames: dict[str, list[dict[str, Any]]] = {}

    def receive_and_fold(*args: Any, **kwargs: Any) -> dict[str, Any]:
        while True:
            message = receive(*args, **kwargs)
            content = message["content"]
            display_id = (content.get("transient") or {}).get("display_id")
            if display_id is None:
                return message
            for frame in frames.get(display_id, []):
                frame.clear()
                frame.update(content["data"])
            if message["msg_type"] != "update_display_data":
                # nbval keeps a NotebookNode as it is, and would copy a plain dict.
                content["data"] = NotebookNode(content["data"])
                frames.setdefault(display_id, []).append(content["data"])
                return message

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(item.parent, "get_kernel_message", receive_and_fold)
        return (yield)
