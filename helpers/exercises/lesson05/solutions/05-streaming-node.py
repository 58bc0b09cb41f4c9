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
