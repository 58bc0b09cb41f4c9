"""The guard's `open_store`, with the course's settings for its default."""

import os

from helpers.approvals.stores import store
from helpers.settings import setting


def open_store(location: str | os.PathLike[str] | None = None) -> store.Store:
    """Open the store at a file path or a postgresql:// URL, making its tables if need be.

    The default is `HITL_DATABASE_URL`, from the environment or from `.env`, or else
    `.hitl/approvals.sqlite` in the current folder.
    """
    if location is None:
        location = store.default_location(setting("HITL_DATABASE_URL"))
    return store.open_store(location)
