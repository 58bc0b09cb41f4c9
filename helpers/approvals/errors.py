"""The errors of this package. No message holds a password, a token or a key."""


class Refused(ValueError):
    """A request was turned down. The message says why."""


class TokenRefused(Refused):
    """A token does not prove who its holder is."""


class StoreError(RuntimeError):
    """The store cannot be opened, read or written."""


class Busy(StoreError):
    """Another caller held a lock for longer than this one would wait."""


class EffectUnknown(RuntimeError):
    """An effect was started, and nothing records how it ended. A person must find out."""
