import os
import shutil
import sys

import pytest
from filelock import FileLock, Timeout

from helpers.approvals.stores.file_locks import LockFile


def test_it_and_the_lock_of_an_earlier_release_keep_each_other_out(tmp_path):
    path = str(tmp_path / "잠금" / "one")
    mine, earlier = LockFile(path), FileLock(path, blocking=False)
    assert mine.try_lock() and not LockFile(path).try_lock()
    with pytest.raises(Timeout):
        earlier.acquire()
    mine.unlock()
    with earlier:
        assert not mine.try_lock()
    shutil.rmtree(tmp_path / "잠금")
    assert mine.try_lock()
    mine.unlock()


@pytest.mark.skipif(sys.platform == "win32", reason="It has no fork.")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_neither_keeps_nor_frees_its_parents_lock(tmp_path):
    path = str(tmp_path / "one")
    lock = LockFile(path)
    assert lock.try_lock()
    if not (child := os.fork()):
        lock.unlock()
        os._exit(0 if lock._file.closed else 1)
    assert os.waitpid(child, 0)[1] == 0 and not LockFile(path).try_lock()
    lock.unlock()
