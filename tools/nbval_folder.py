"""A pytest plugin that gives lesson 18 an empty folder under nbval.

nbval runs a lesson where its file is. Lesson 18 would leave its service among the course's
notebooks, and the next run would find that copy and start it.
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
    if not (isinstance(item, IPyNbCell) and item.path.name.startswith("18-")) or item.cell_num:
        return (yield)
    folder = TemporaryDirectory(ignore_cleanup_errors=True)
    item.config.add_cleanup(folder.cleanup)
    for mark in item.path.parent.glob(MARKER):  # the new folder keeps the language
        shutil.copy(mark, folder.name)
    client = item.parent.kernel.kc
    execute = client.execute

    def execute_there(code: str, **options: Any) -> str:
        return execute(f"__import__('os').chdir({folder.name!r})\n{code}", **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(client, "execute", execute_there)
        return (yield)
