"""A copy of the folder that lesson 18 wrote, under uvicorn, and the people who call it."""

import json
import shutil
import time
from collections import Counter

import httpx

from helpers import LocalIssuer, LocalServer

YES, NO = {"decision": "approve"}, {"decision": "reject"}
REFUND = {"approver": "sora", "dollars": 40, "reason": "주전자 has a dent"}


class Desk:
    def __init__(self, written, folder, application="app:app", *, workers=1, database=""):
        self.folder = shutil.copytree(written, folder / "환불 service")
        self.issuer = LocalIssuer("tests")
        login = {"keys": self.issuer.keys, "issuer": "tests", "audience": "refunds"}
        (self.folder / "login.json").write_text(json.dumps(login), encoding="utf-8")
        (self.folder / "helpers.py").write_text("raise ImportError('the course is not here')")
        (self.folder / "payments.jsonl").touch()
        self.closed = self.folder / "bank-closed"
        self.location = database or self.folder / ".hitl" / "approvals.sqlite"
        command = ["uvicorn", application, "--host", "{host}", "--port", "{port}"]
        command += ["--workers", str(workers), "--timeout-worker-healthcheck", "120"]
        settings = {"HITL_DATABASE_URL": database}
        self.server = LocalServer(str(folder), command, folder=self.folder, env=settings)
        fresh = httpx.Limits(max_keepalive_connections=0)  # so that either worker may get each
        self.web = httpx.Client(
            base_url=self.server.url, trust_env=False, timeout=120, limits=fresh
        )

    def __enter__(self):
        self.server.start()
        return self

    def __exit__(self, *_):
        self.web.close()
        self.server.kill()

    def token(self, name, **options):
        return self.issuer.token(name, **{"audience": "refunds", "roles": ["manager"]} | options)

    def headers(self, name, **options):
        token = self.token(name, **options)
        return {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def send(self, name, method, path, body=None):
        return self.web.request(method, path, json=body, headers=self.headers(name))

    def submit(self, author="minji", **changes):
        """Return a new refund's id, and the address that answers it."""
        made = self.send(author, "POST", "/refunds", REFUND | changes).raise_for_status().json()
        return made["id"], f"/refunds/{made['id']}/answers/{made['question']}"

    def waiting(self, name="sora"):
        return [row["id"] for row in self.send(name, "GET", "/refunds").json()]

    def events(self, refund, name="sora", **options):
        headers = self.headers(name, **options)
        with self.web.stream("GET", f"/refunds/{refund}/events", headers=headers) as reply:
            deadline = time.monotonic() + 120
            for line in reply.raise_for_status().iter_lines():
                assert time.monotonic() < deadline, self.server.log
                if line.startswith("data:"):
                    yield json.loads(line.removeprefix("data:"))

    def watch_until(self, refund, **wanted):
        assert any(wanted.items() <= event.items() for event in self.events(refund))

    def payments(self):
        lines = (self.folder / "payments.jsonl").read_text(encoding="utf-8").splitlines()
        return Counter(json.loads(line)["id"] for line in lines)


def eventually(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)
