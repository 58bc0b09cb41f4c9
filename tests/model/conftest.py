import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

FAMILIES = ("OPENAI_", "LANGSMITH_", "LANGCHAIN_", "HITL_MODEL")


@pytest.fixture(autouse=True)
def no_settings(monkeypatch, tmp_path):
    """Each test starts in an empty folder, with none of the developer's own settings."""
    for name in list(os.environ):
        if name.startswith(FAMILIES) or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)


class Server(ThreadingHTTPServer):
    """Notes every request, and gives each the reply that the test has set."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.closing = [], threading.Event()
        self.reply(404, {})

    def reply(self, status, body, kind="application/json", missing=0, silent=False):
        """`missing` bytes are promised and never sent. A `silent` server then stays on the line."""
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.planned = status, kind, data, missing, silent

    def keys(self):
        return [request.headers["Authorization"] for request in self.requests]


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(self)
        status, kind, data, missing, silent = self.server.planned
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(data) + missing))
        self.end_headers()
        self.wfile.write(data)
        if silent:
            self.server.closing.wait()

    do_GET = do_POST = do_PATCH = do_CONNECT = answer

    def log_message(self, *args):
        pass


@pytest.fixture
def server():
    with Server() as running:
        threading.Thread(target=running.serve_forever, args=[0.005], daemon=True).start()
        yield running
        running.closing.set()
        running.shutdown()
