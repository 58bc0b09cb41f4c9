import pytest

from tests.service.desk import Desk


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    with Desk(tmp_path_factory.mktemp("desk")) as running:
        yield running
