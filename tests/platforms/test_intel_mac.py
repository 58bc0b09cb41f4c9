"""What the course says on an Intel Mac, which has requirements of its own."""

from importlib.metadata import requires

import pytest
from packaging import markers

from helpers import LocalServer
from helpers.experiments import electives


@pytest.fixture(autouse=True)
def intel_mac_with_no_extra(monkeypatch, tmp_path):
    mac = markers.default_environment() | {"sys_platform": "darwin", "platform_machine": "x86_64"}
    evaluate = markers.Marker.evaluate
    monkeypatch.setattr(markers.Marker, "evaluate", lambda self, env: evaluate(self, mac | env))
    monkeypatch.setattr(electives, "find_spec", lambda name: None)
    monkeypatch.setattr("sys.prefix", str(tmp_path / ".venv"))
    assert any("darwin" in line for line in requires("hitl-course")), "Run `uv sync`."


def test_an_extras_command_names_only_that_extras_packages():
    with pytest.raises(RuntimeError, match=r'pip install "fastapi\S+ "sse\S+ "uvicorn\S+$'):
        LocalServer.require("service")


def test_an_extra_that_is_not_offered_gets_no_command_that_would_do_nothing(tmp_path):
    (tmp_path / "uv.lock").touch()
    with pytest.raises(RuntimeError, match="'server' is not offered on this kind of computer"):
        LocalServer.require("server")
