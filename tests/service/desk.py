"""An exported service with real settings, its model, bank and issuer, and people who call it."""

import json
import threading
import time
from collections import Counter
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

import httpx

from helpers import LocalIssuer, LocalServer, export_service
from helpers.projects.bank import Bank
from helpers.projects.server import PracticeServer

YES, NO = {"decision": "approve"}, {"decision": "reject"}
MANAGERS = ("sora", "dana", "소라")
START = ["python", "-m", "refund_service", "--port", "{port}"]
# The service, in a process that may never open more than so many files.
WITH_FEW_FILES = (
    "import resource, runpy; resource.setrlimit(resource.RLIMIT_NOFILE, ({0}, {0}));"
    "runpy.run_module('refund_service', run_name='__main__')"
)


def exported(parent):
    folder = parent / "환불 service"
    export_service(folder)
    (folder / "helpers.py").write_text("raise ImportError('the course is not here')")
    return folder


class _Keys(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class _Practice(PracticeServer):
    request_queue_size = 128


class Desk:
    def __init__(self, parent, *, workers=1, database="", files=None):
        self.folder, self.issuer, self.bank = exported(parent), LocalIssuer("tests"), Bank()
        self._orders, self._running = count(1), ExitStack()
        (parent / "keys.json").write_text(json.dumps(self.issuer.keys), encoding="utf-8")
        self._keys = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Keys, directory=parent))
        self.practice = _Practice(self.bank)
        settings = self.practice.settings | {
            "TOKEN_KEYS_URL": f"http://127.0.0.1:{self._keys.server_port}/keys.json",
            "TOKEN_ISSUER": "tests",
            "TOKEN_AUDIENCE": "refunds",
            "HITL_DATABASE_URL": database,
        }
        command = ["python", "-c", WITH_FEW_FILES.format(files), *START[3:]] if files else START
        command = [*command, "--workers", str(workers)]
        self.server = LocalServer(str(parent), command, folder=self.folder, env=settings)
        fresh = httpx.Limits(max_keepalive_connections=0)  # so that either worker may get each
        self.web = httpx.Client(
            base_url=self.server.url, trust_env=False, timeout=120, limits=fresh
        )

    def __enter__(self):
        with ExitStack() as running:
            for part in self.practice, self._keys, self.web:
                running.enter_context(part)
            threading.Thread(target=self._keys.serve_forever, args=[0.05], daemon=True).start()
            running.callback(self._keys.shutdown)
            running.callback(self.server.kill)
            self.server.start()
            self._running = running.pop_all()
        return self

    def __exit__(self, *_):
        self._running.close()

    def token(self, name, **options):
        roles = ["manager"] if name in MANAGERS else []
        return self.issuer.token(name, **{"audience": "refunds", "roles": roles} | options)

    def headers(self, name, **options):
        token = self.token(name, **options)
        return {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def send(self, name, method, path, body=None):
        return self.web.request(method, path, json=body, headers=self.headers(name))

    def submit(self, author="minji", order=None, **body):
        """Return a new refund, with its `order`, its request's `path` and its `answer` address."""
        order = order or f"A-{next(self._orders)}"
        body = {"message": f"Refund order {order}, 40 dollars."} | body
        return Submitted(self.send(author, "POST", "/requests", body).raise_for_status().json())

    def read(self, refund, name="sora"):
        return self.send(name, "GET", refund.path).raise_for_status().json()

    def state(self, refund):
        return self.read(refund)["refunds"][0]["state"]

    def listed(self, name="sora"):
        """Return the state of each order in the person's list."""
        return states_in(self.send(name, "GET", "/requests").raise_for_status().json())

    def events(self, name="sora", **options):
        with self.web.stream("GET", "/events", headers=self.headers(name, **options)) as reply:
            deadline = time.monotonic() + 120
            for line in reply.raise_for_status().iter_lines():
                assert time.monotonic() < deadline, self.server.log
                if line.startswith("data:"):
                    yield states_in(json.loads(line.removeprefix("data:")))

    def payments(self):
        return Counter(payment.order for payment in self.bank.paid)


class Submitted:
    def __init__(self, report):
        self.id, self.path = report["id"], f"/requests/{report['id']}"
        self.order, self.question = (report["refunds"][0][key] for key in ("order", "question"))
        self.answer = f"{self.path}/answers/{self.question}"


def states_in(reports):
    return {refund["order"]: refund["state"] for one in reports for refund in one["refunds"]}


def eventually(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)
