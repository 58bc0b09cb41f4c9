"""A pytest plugin that lets nbval run lesson 18, which writes its own cells to a folder.

Jupyter keeps each cell in the list `In`, and nbval switches that off. It also runs a lesson where
the file is, so the folder would be left among the course's notebooks.
"""

import shutil
from collections.abc import Generator
from tempfile import TemporaryDirectory
from typing import Any

import pytest
from nbval.plugin import IPyNbCell

from helpers.language import MARKER


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    if not (isinstance(item, IPyNbCell) and item.path.name.startswith("18-")):
        return (yield)
    client = item.parent.kernel.kc
    execute = client.execute

    def execute_and_keep(code: str, **options: Any) -> str:
        if item.cell_num == 0:
            folder = TemporaryDirectory(ignore_cleanup_errors=True)
            item.config.add_cleanup(folder.cleanup)
            for mark in item.path.parent.glob(MARKER):  # the new folder keeps the language
                shutil.copy(mark, folder.name)
            code = f"__import__('os').chdir({folder.name!r})\n{code}"
        return execute(code, **options | {"store_history": True})

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(client, "execute", execute_and_keep)
        return (yield)
