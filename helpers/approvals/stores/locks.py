"""What every kind of lock shares: how long to wait, and what to say afterwards."""

from hashlib import sha256

from ..errors import Busy

WAIT_SECONDS = 60.0
POLL_SECONDS = 0.01


def digest(name: str) -> bytes:
    """Return a fixed-size stand-in for `name`, which may be no valid file name."""
    return sha256(name.encode()).digest()


def busy(name: str) -> Busy:
    return Busy(f"Another caller is still working on {name}. Nothing was done; try again later.")
