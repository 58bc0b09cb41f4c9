import pytest

from tests.cli.processes import own_jupyter


@pytest.fixture(autouse=True)
def _away_from_the_users_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, value in own_jupyter(tmp_path / "home").items():
        monkeypatch.setenv(name, value)
