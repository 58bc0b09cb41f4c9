import pytest

from helpers.cli import folders, main
from tests.cli.update.small_course import FIRST, publish


@pytest.fixture(autouse=True)
def _small_course(tmp_path, monkeypatch):
    """Use a course of one lesson, and copy its first version to my-lessons."""
    monkeypatch.setattr(folders, "PACKAGE", tmp_path / "helpers")
    publish(FIRST)
    assert main(["copy"]) == 0
