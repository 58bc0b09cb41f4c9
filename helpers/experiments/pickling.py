"""Copying a notebook's functions and classes to another process."""

import io
from typing import Any

from helpers.approvals.testing.pickling import ClassPickler


def dumps(value: Any) -> bytes:
    """Like `pickle.dumps`, but what was defined in a cell is copied whole."""
    with io.BytesIO() as copy:
        ClassPickler(copy).dump(value)
        return copy.getvalue()
