import pytest

from tests.langgraph_behaviour.graphs import ran


@pytest.fixture(autouse=True)
def nothing_has_run():
    ran.clear()
