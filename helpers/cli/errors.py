"""The error that every command reports without a traceback."""


class CommandError(Exception):
    """A problem that the user can fix. The message says how."""
