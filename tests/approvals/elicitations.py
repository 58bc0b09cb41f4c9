"""Elicitations in the shape of `langchain.mcp`, and a graph that asks one with no MCP package."""

from langgraph.checkpoint.memory import InMemorySaver

from tests.approvals.graphs import Job, asks, chain

DELETION = {
    "type": "object",
    "properties": {
        "confirm": {"type": "boolean", "description": "This cannot be undone."},
        "table": {"type": "string", "pattern": "^[a-z]+$"},
        "rows": {"type": "integer", "maximum": 100, "default": 10},
        "notify": {"type": "string", "format": "email", "title": "Who is told"},
        "copy": {"$ref": "#/$defs/Copy"},
        "tags": {"type": "array", "items": {"enum": ["old", "test"]}},
    },
    "required": ["confirm", "table"],
    "$defs": {"Copy": {"oneOf": [{"const": "s", "title": "Short"}, {"const": "f"}]}},
}
FILLED = {"confirm": True, "table": "users"}
DECLINE, CANCEL = {"action": "decline"}, {"action": "cancel"}
VISIT = {"key": "login", "message": "Sign in.", "mode": "url", "url": "https://example.com/in"}


def form(schema=DELETION, key="sure", message="Delete 10 rows?"):
    return {"key": key, "message": message, "mode": "form", "requested_schema": schema}


def one_field(field):
    return form({"type": "object", "properties": {"x": field}})


def accept(**content):
    return {"action": "accept", "content": content}


def responses(**by_key):
    return {"responses": by_key}


def eliciting(*requests, store=None):
    payload = {"type": "mcp_elicitation", "tool_name": "delete_rows", "requests": list(requests)}
    saver = store.checkpointer if store else InMemorySaver()
    return Job(chain(saver, tools=asks(payload)), store).start()
