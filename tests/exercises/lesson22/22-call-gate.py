# %% right
from langgraph.types import interrupt


def call_gate(checkpointer, describe, call_tool, safe):
    async def prepare(state):
        return {"description": await describe(state["name"])}

    def after_prepare(state):
        if safe.get(state["name"]) == state["description"]:
            return "act"
        return "ask"

    def ask(state):
        payload = {
            "name": state["name"],
            "args": state["args"],
            "description": state["description"],
        }
        return {"decision": interrupt(payload, response_schema=Answer).decision}

    def after_ask(state):
        if state["decision"] == "approve":
            return "act"
        return "refuse"

    def refuse(state):
        return {"outcome": "rejected"}

    async def act(state):
        if await describe(state["name"]) != state["description"]:
            return {"outcome": "changed"}
        await call_tool(state["name"], state["args"])
        return {"outcome": "ran"}

    builder = StateGraph(Call)
    builder.add_node("prepare", prepare)
    builder.add_node("ask", ask)
    builder.add_node("refuse", refuse)
    builder.add_node("act", act)
    builder.add_edge(START, "prepare")
    builder.add_conditional_edges("prepare", after_prepare, ["act", "ask"])
    builder.add_conditional_edges("ask", after_ask, ["act", "refuse"])
    builder.add_edge("refuse", END)
    builder.add_edge("act", END)
    return builder.compile(checkpointer=checkpointer)


# %% right: prepare and ask in other words, with Command
from langgraph.types import Command, interrupt


def call_gate(checkpointer, describe, call_tool, safe):
    async def prepare(state):
        description = await describe(state["name"])
        is_safe = (state["name"], description) in safe.items()
        return Command(update={"description": description}, goto="act" if is_safe else "ask")

    async def ask(state):
        payload = {part: state[part] for part in ("name", "args", "description")}
        if interrupt(payload, response_schema=Answer).decision == "reject":
            return {"outcome": "rejected"}
        return Command(goto="act")

    async def act(state):
        if await describe(state["name"]) == state["description"]:
            await call_tool(name=state["name"], args=state["args"])
            return {"outcome": "ran"}
        return {"outcome": "changed"}

    builder = StateGraph(Call).add_node(prepare).add_node(ask).add_node(act)
    return builder.add_edge(START, "prepare").compile(checkpointer=checkpointer)


# %% wrong: called describe with no await
def prepare(state):
    return {"description": describe(state["name"])}


# %% wrong: called call_tool with no await
async def act(state):
    if await describe(state["name"]) != state["description"]:
        return {"outcome": "changed"}
    call_tool(state["name"], state["args"])
    return {"outcome": "ran"}


# %% wrong: with another description. The graph ended without asking
def after_prepare(state):
    return "act" if state["name"] in safe else "ask"


# %% wrong: this call needs no question
def after_prepare(state):
    return "ask"


# %% wrong: has the description of look_up_order
def after_prepare(state):
    return "act" if state["description"] in safe.values() else "ask"


# %% wrong: refund changes while it waits for approval. The server got the calls
async def act(state):
    await call_tool(state["name"], state["args"])
    return {"outcome": "ran"}


# %% wrong: look_up_order changes after the first read. The server got the calls
async def act(state):
    if "decision" in state and await describe(state["name"]) != state["description"]:
        return {"outcome": "changed"}
    await call_tool(state["name"], state["args"])
    return {"outcome": "ran"}


# %% wrong: the tool changes before the retry. outcome was 'ran'
async def act(state):
    if await describe(state["name"]) != state["description"]:
        return {"outcome": "changed"}
    try:
        await call_tool(state["name"], state["args"])
    except ConnectionError:
        pass
    return {"outcome": "ran"}


# %% wrong: The gate showed
def ask(state):
    payload = {"name": state["name"], "args": state["args"]}
    return {"decision": interrupt(payload, response_schema=Answer).decision}


# %% wrong: was not refused
def ask(state):
    payload = {part: state[part] for part in ("name", "args", "description")}
    return {"decision": interrupt(payload)["decision"]}


# %% wrong: the reviewer rejects. The server got the calls
def after_ask(state):
    return "act"


# %% wrong: the tool changes before the retry. The server got the calls
from langgraph.types import interrupt


def call_gate(checkpointer, describe, call_tool, safe):
    async def prepare(state):
        return {"description": await describe(state["name"])}

    def after_prepare(state):
        if safe.get(state["name"]) == state["description"]:
            return "recheck"
        return "ask"

    def ask(state):
        payload = {
            "name": state["name"],
            "args": state["args"],
            "description": state["description"],
        }
        return {"decision": interrupt(payload, response_schema=Answer).decision}

    def after_ask(state):
        if state["decision"] == "approve":
            return "recheck"
        return "refuse"

    def refuse(state):
        return {"outcome": "rejected"}

    async def recheck(state):
        if await describe(state["name"]) != state["description"]:
            return {"outcome": "changed"}

    async def act(state):
        await call_tool(state["name"], state["args"])
        return {"outcome": "ran"}

    builder = StateGraph(Call)
    builder.add_node("prepare", prepare)
    builder.add_node("ask", ask)
    builder.add_node("refuse", refuse)
    builder.add_node("act", act)
    builder.add_node("recheck", recheck)
    builder.add_conditional_edges("recheck", lambda state: END if "outcome" in state else "act")
    builder.add_edge(START, "prepare")
    builder.add_conditional_edges("prepare", after_prepare, ["recheck", "ask"])
    builder.add_conditional_edges("ask", after_ask, ["recheck", "refuse"])
    builder.add_edge("refuse", END)
    builder.add_edge("act", END)
    return builder.compile(checkpointer=checkpointer)


# %% wrong: The program was restarted
from langgraph.types import interrupt


seen = {}


def call_gate(checkpointer, describe, call_tool, safe):
    async def prepare(state):
        seen[state["name"]] = await describe(state["name"])
        return {"description": seen[state["name"]]}

    def after_prepare(state):
        if safe.get(state["name"]) == state["description"]:
            return "act"
        return "ask"

    def ask(state):
        payload = {
            "name": state["name"],
            "args": state["args"],
            "description": state["description"],
        }
        return {"decision": interrupt(payload, response_schema=Answer).decision}

    def after_ask(state):
        if state["decision"] == "approve":
            return "act"
        return "refuse"

    def refuse(state):
        return {"outcome": "rejected"}

    async def act(state):
        if await describe(state["name"]) != seen[state["name"]]:
            return {"outcome": "changed"}
        await call_tool(state["name"], state["args"])
        return {"outcome": "ran"}

    builder = StateGraph(Call)
    builder.add_node("prepare", prepare)
    builder.add_node("ask", ask)
    builder.add_node("refuse", refuse)
    builder.add_node("act", act)
    builder.add_edge(START, "prepare")
    builder.add_conditional_edges("prepare", after_prepare, ["act", "ask"])
    builder.add_conditional_edges("ask", after_ask, ["act", "refuse"])
    builder.add_edge("refuse", END)
    builder.add_edge("act", END)
    return builder.compile(checkpointer=checkpointer)
