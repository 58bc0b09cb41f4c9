import pytest

from helpers import open_store
from helpers.approvals.stores import locks


@pytest.fixture(params=["none", "sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def any_store(request, tmp_path):
    """No store at all, then each database."""
    if request.param == "none":
        yield None
        return
    is_file = request.param == "sqlite"
    location = tmp_path / "store.sqlite" if is_file else request.getfixturevalue("postgres_url")
    with open_store(location) as store:
        yield store


@pytest.fixture(autouse=True)
def no_grace(monkeypatch):
    """Recover at once. The tests of a holder that comes back for its lock set their own time."""
    monkeypatch.setattr(locks, "GRACE_SECONDS", 0)


@pytest.fixture
def impatient(monkeypatch):
    """Give up on a held lock almost at once."""
    monkeypatch.setattr(locks, "WAIT_SECONDS", 0.05)


@pytest.fixture(params=[False, True], ids=["sync", "async"])
def is_async(request):
    return request.param
