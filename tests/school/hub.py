"""A real JupyterHub on loopback, with Linux accounts that last as long as the test."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory

import httpx2
import psutil
import websocket

from tests.cli.processes import wait_for


@dataclass
class Account:
    name: str
    password: str
    home: Path


@contextmanager
def accounts(group, *in_group):
    """An account for each of `in_group`, which says whether it is a student's."""
    assert os.geteuid() == 0, "This test adds accounts. Run .ci/school.sh as root."
    with ExitStack() as stack:
        homes = Path(stack.enter_context(TemporaryDirectory(prefix="hitl-homes-")))
        homes.chmod(0o711)
        subprocess.run(["groupadd", group], check=True)
        stack.callback(subprocess.run, ["groupdel", group], check=True)
        made = []
        for is_student in in_group:
            name, password = f"hitl-{token_hex(4)}", token_hex(16)
            options = ["--create-home", "--key", "HOME_MODE=0700", "--base-dir", homes]
            subprocess.run(
                ["useradd", *options, *["--groups", group] * is_student, name], check=True
            )
            stack.callback(subprocess.run, ["userdel", "--force", name], check=True)
            subprocess.run(["chpasswd"], input=f"{name}:{password}".encode(), check=True)
            made.append(Account(name, password, homes / name))
        yield made


@contextmanager
def running(config, group, folder):
    """Yield the hub's URL. Only its addresses and the group differ from `config`."""
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(3)]
        url, inner, proxy = (f"http://127.0.0.1:{one.getsockname()[1]}" for one in sockets)
    (folder / "jupyterhub_config.py").write_text(config, encoding="utf-8")
    command = [
        *(sys.executable, "-m", "jupyterhub"),
        f"--JupyterHub.bind_url={url}",
        f"--JupyterHub.hub_bind_url={inner}",
        f"--ConfigurableHTTPProxy.api_url={proxy}",
        f"--Authenticator.allowed_groups={group}",
    ]
    with (folder / "hub.log").open("wb") as log:
        hub = psutil.Popen(command, cwd=folder, stdout=log, stderr=log)

    def answering():
        assert hub.poll() is None
        with suppress(httpx2.TransportError):
            return httpx2.get(f"{url}/hub/health", trust_env=False).is_success

    try:
        wait_for(answering, "JupyterHub to start")
        yield url
    finally:
        family = hub.children(recursive=True) if hub.poll() is None else []
        for member in [hub, *family]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        hub.wait()
        print((folder / "hub.log").read_text(encoding="utf-8"))


class Browser:
    """One person's cookies."""

    def __init__(self, url, account):
        self.account, self._base = account, f"/user/{account.name}/"
        self.http = httpx2.Client(base_url=url, trust_env=False, follow_redirects=True, timeout=180)

    def sign_in(self):
        """Signing in also starts the person's server."""
        self.http.get("/hub/login")
        form = {"username": self.account.name, "password": self.account.password}
        return self.http.post("/hub/login", data=form | {"_xsrf": self._xsrf("/hub/")})

    def open_notebook(self, name):
        wait_for(
            lambda: self.http.get(f"{self._base}lab").url.path == f"{self._base}lab", "Lab", 180
        )
        session = self.api("POST", "sessions", json={"path": name, "type": "notebook"})
        self._kernel = session.json()["kernel"]["id"]

    def api(self, method, path, **options):
        headers = {"X-XSRFToken": self._xsrf(self._base)}
        return self.http.request(method, f"{self._base}api/{path}", headers=headers, **options)

    def evaluate(self, code, expression):
        """Run `code` in the kernel, through the hub's proxy, and return `expression`'s value."""
        path = f"{self._base}api/kernels/{self._kernel}/channels?_xsrf={self._xsrf(self._base)}"
        request = self.http.build_request("GET", path)
        source = f"{code}\nprint(__import__('json').dumps({expression}))"
        header = {"msg_id": token_hex(8), "msg_type": "execute_request", "version": "5.3"}
        message = {"header": header, "parent_header": {}, "metadata": {}, "channel": "shell"}
        line = websocket.create_connection(
            str(request.url.copy_with(scheme="ws")),
            cookie=request.headers["cookie"],
            timeout=180,
            http_no_proxy=["127.0.0.1"],
        )
        try:
            line.send(json.dumps(message | {"content": {"code": source, "silent": False}}))
            printed = ""
            while True:
                reply = json.loads(line.recv())
                content = reply["content"]
                if reply["parent_header"].get("msg_id") != header["msg_id"]:
                    continue
                assert reply["msg_type"] != "error", content["traceback"]
                if content.get("name") == "stdout":
                    printed += content["text"]
                if content.get("execution_state") == "idle":
                    return json.loads(printed)
        finally:
            line.close()

    def _xsrf(self, path):
        return next(c.value for c in self.http.cookies.jar if (c.name, c.path) == ("_xsrf", path))
