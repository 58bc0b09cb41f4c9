# %% right
class Outage(TypedDict):
    servers: list[str]
    down: list[str]
    decision: str


class Verdict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)
    decision: Literal["approve", "reject"]


def outage_graph(checkpointer, is_up, post):
    def probe(state):
        writer = get_stream_writer()
        down, done = [], 0
        for server in state["servers"]:
            if not is_up(server):
                down.append(server)
            done += 1
            writer({"done": done, "of": len(state["servers"])})
        return {"down": down}

    def after_probe(state):
        return "ask" if state["down"] else END

    def ask(state):
        answer = interrupt({"down": state["down"]}, response_schema=Verdict)
        return {"decision": answer.decision}

    def after_ask(state):
        return "announce" if state["decision"] == "approve" else END

    def announce(state):
        post(state["down"])

    builder = StateGraph(Outage)
    builder.add_node(probe)
    builder.add_node(ask)
    builder.add_node(announce)
    builder.add_edge(START, "probe")
    builder.add_conditional_edges("probe", after_probe, ["ask", END])
    builder.add_conditional_edges("ask", after_ask, ["announce", END])
    return builder.compile(checkpointer=checkpointer)


# %% right
def probe(state):
    writer = get_stream_writer()
    down, done = [], 0
    for server in state["servers"]:
        if not is_up(server):
            down.append(server)
        done += 1
        get_stream_writer()(dict(of=len(state["servers"]), done=done))
    return {"down": down}


# %% right
def ask(state):
    answer = interrupt({"question": "Post it?", "down": state["down"]}, response_schema=Verdict)
    return {"decision": answer.decision}


# %% wrong: the notes were [{'done': 0
def probe(state):
    writer = get_stream_writer()
    down, done = [], -1
    for server in state["servers"]:
        if not is_up(server):
            down.append(server)
        done += 1
        writer({"done": done, "of": len(state["servers"])})
    return {"down": down}


# %% wrong: The notes came late
def probe(state):
    writer = get_stream_writer()
    down, done = [], 0
    for server in state["servers"]:
        if not is_up(server):
            down.append(server)
        done += 1
        if done == len(state["servers"]):
            [writer({"done": n + 1, "of": done}) for n in range(done)]
    return {"down": down}


# %% wrong: It tested the
def probe(state):
    writer = get_stream_writer()
    down, done = [], 0
    for server in state["servers"]:
        if not is_up(server) and not is_up(server):
            down.append(server)
        done += 1
        writer({"done": done, "of": len(state["servers"])})
    return {"down": down}


# %% wrong: The gate showed
def probe(state):
    writer = get_stream_writer()
    down, done = [], 0
    for server in state["servers"]:
        if is_up(server):
            down.append(server)
        done += 1
        writer({"done": done, "of": len(state["servers"])})
    return {"down": down}


# %% wrong: Every server was up
def after_probe(state):
    return "ask"


# %% wrong: 'revise'
class Verdict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)
    decision: Literal["approve", "revise", "reject"]


# %% wrong: only half of it
class Verdict(BaseModel):
    model_config = ConfigDict(strict=True)
    decision: Literal["approve", "reject"]


# %% wrong: After {'decision': 'reject'}
def after_ask(state):
    return "announce" if state["decision"] else END


# %% wrong: the posts were [['seoul'
def announce(state):
    post(state["servers"])


# %% wrong: tested the servers again
def announce(state):
    post(probe(state)["down"])
