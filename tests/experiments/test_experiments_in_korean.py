"""The experiments speak the cell's language, in other processes too."""

import threading

import pytest

from helpers import LocalServer, Workers, run_pytest

pytestmark = pytest.mark.korean


def test_a_worker_that_started_in_english_speaks_the_language_of_its_job(monkeypatch):
    with Workers(1) as workers:
        monkeypatch.setenv("HITL_LANG", "ko")
        with pytest.raises(RuntimeError, match="결과를 복사해 올 수 없습니다"):
            workers.run(threading.Lock)


def test_a_servers_log_ends_in_korean(monkeypatch):
    monkeypatch.setenv("HITL_LANG", "ko")
    server = LocalServer("brief", ["python", "-c", "raise SystemExit(3)", "{port}"])
    with pytest.raises(RuntimeError, match="종료 코드는 3입니다"):
        server.start()


def test_a_suite_has_korean_headings_and_the_same_results(monkeypatch):
    def test_fails():
        raise ValueError

    monkeypatch.setenv("HITL_LANG", "ko")
    run = run_pytest(test_fails)
    assert run.failed == ["test_fails"]
    assert "테스트 | 결과 | 이유\ntest_fails | FAILED" in run.text
