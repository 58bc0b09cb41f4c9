"""A pytest plugin that starts nbval's kernel a second time if it dies before it is ready.

Jupyter picks free ports and releases them before the kernel binds them, so another process can take
one in between. No cell has run by then, and a second failure is reported.
"""

from typing import Any

from nbval import kernel

_start_once = kernel.start_new_kernel


def start_new_kernel(**options: Any) -> Any:
    try:
        return _start_once(**options)
    except RuntimeError:
        return _start_once(**options)


def pytest_configure() -> None:
    kernel.start_new_kernel = start_new_kernel
