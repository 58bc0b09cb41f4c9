import contextlib

import pytest


@pytest.fixture(scope="module")
def scratch_folder(tmp_path_factory):
    """One folder for a whole module, since a lesson's setup runs once and may write files."""
    with contextlib.chdir(tmp_path_factory.mktemp("exercises")):
        yield
