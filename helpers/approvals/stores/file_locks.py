"""A lock on a file, which the system lets go of when its process dies."""

import os
import sys
from contextlib import suppress

from ..errors import StoreError
from .locks import Lock

if sys.platform == "win32":
    from filelock import FileLock, Timeout

    class LockFile:
        def __init__(self, path: str) -> None:
            # A soft lock would outlive a killed process.
            self._lock = FileLock(path, fallback_to_soft=False, thread_local=False)

        def try_lock(self) -> bool:
            with suppress(Timeout):
                self._lock.acquire(blocking=False)
            return self._lock.is_locked

        def unlock(self) -> None:
            self._lock.release()

else:
    import fcntl

    _open: set["LockFile"] = set()

    class LockFile:
        """A file locked with `flock`.

        The filelock package would add a third to the guard's cost.
        """

        def __init__(self, path: str) -> None:
            self._path = path

        def try_lock(self) -> bool:
            try:
                self._file = open(self._path, "ab", buffering=0)  # noqa: SIM115
            except FileNotFoundError:
                with suppress(FileExistsError):
                    os.mkdir(os.path.dirname(self._path))
                self._file = open(self._path, "ab", buffering=0)  # noqa: SIM115
            _open.add(self)
            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                self.unlock()
            return self in _open

        def unlock(self) -> None:
            if self in _open:
                _open.remove(self)
                with self._file:  # a child that is just starting may have a copy of it
                    fcntl.flock(self._file, fcntl.LOCK_UN)

    def _close_copies() -> None:
        """Close the lock files in a forked child, which would hold them after its parent died."""
        while _open:
            _open.pop()._file.close()

    os.register_at_fork(after_in_child=_close_copies)


class FileBackedLock(Lock):
    """A lock whose file is in a folder beside a SQLite database."""

    _file: LockFile | None = None

    def database_path(self) -> str:
        """Return the database's file, or "" for one in memory."""
        raise NotImplementedError

    def acquire_across_processes(self) -> bool:
        if not (path := self.database_path()):
            return True
        self._file = self._file or LockFile(f"{path}.locks/{self.digest.hex()[:32]}")
        try:
            return self._file.try_lock()
        except OSError as error:
            raise StoreError(f"The store at {path} cannot be used: {error}") from None

    def release_across_processes(self) -> None:
        if self._file:
            self._file.unlock()
