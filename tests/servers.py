"""The electives' real servers, for tests. A missing one fails the test."""

import json
import shutil
from pathlib import Path

from helpers import LocalServer

GRAPHS = Path(__file__).parent / "approvals" / "served_graphs.py"
GUARDED = GRAPHS.with_name("served_guarded.py")
NAMES = "one_gate two_gates nested parallel one_node validating with_breakpoint agent_inbox"
QUIET = {"LANGGRAPH_CLI_NO_ANALYTICS": "1", "LANGGRAPH_NO_VERSION_CHECK": "true"}


def langgraph_server(folder, *, is_guarded=False):
    shutil.copy(GRAPHS, folder)
    graphs = {name: f"./{GRAPHS.name}:{name}" for name in NAMES.split()}
    settings = {"dependencies": ["."], "graphs": graphs}
    if is_guarded:
        shutil.copy(GUARDED, folder)
        settings["graphs"] = {n: f"./{GUARDED.name}:{n}" for n in ("with_store", "without_store")}
        settings["auth"] = {"path": f"./{GUARDED.name}:auth"}
    (folder / "langgraph.json").write_text(json.dumps(settings))
    options = "dev --no-browser --no-reload --n-jobs-per-worker 4 --host {host} --port {port}"
    command = [LocalServer.require("server"), *options.split()]
    return LocalServer(folder.name, command, folder=folder, env=QUIET, patience=300)


def redis_server(folder, *options):
    command = [LocalServer.require("redis"), "--bind", "{host}", "--port", "{port}", *options]
    return LocalServer(folder.name, command, folder=folder, ready="Ready to accept connections")
