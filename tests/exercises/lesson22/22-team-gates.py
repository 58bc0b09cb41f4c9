# %% right
def make_team(model, tools, gates):
    clerk = CLERK | {"interrupt_on": gates | {"send_email": YES_OR_NO}}
    return create_deep_agent(
        model, tools, interrupt_on=gates, subagents=[clerk], checkpointer=InMemorySaver()
    )


# %% right: a compiled graph with a gate inside
def make_team(model, tools, gates):
    gate = HumanInTheLoopMiddleware({**gates, "send_email": YES_OR_NO}, interrupt_mode="per_call")
    clerk = CLERK | {"runnable": create_agent(model, tools, middleware=[gate])}
    return create_deep_agent(
        model, tools, interrupt_on=gates, subagents=[clerk], checkpointer=InMemorySaver()
    )


# %% wrong: the clerk called send_email. It ran unasked
def make_team(model, tools, gates):
    clerk = CLERK
    return create_deep_agent(
        model, tools, interrupt_on=gates, subagents=[clerk], checkpointer=InMemorySaver()
    )


# %% wrong: the main agent called send_email. It waited
def make_team(model, tools, gates):
    gates["send_email"] = YES_OR_NO
    clerk = CLERK
    return create_deep_agent(
        model, tools, interrupt_on=gates, subagents=[clerk], checkpointer=InMemorySaver()
    )


# %% wrong: the clerk called refund. It waited
def make_team(model, tools, gates):
    clerk = CLERK | {"interrupt_on": {"refund": YES_OR_NO, "send_email": YES_OR_NO}}
    return create_deep_agent(
        model, tools, interrupt_on=gates, subagents=[clerk], checkpointer=InMemorySaver()
    )


# %% wrong: the clerk called refund. Nothing ran
def make_team(model, tools, gates):
    clerk = CLERK | {"tools": [], "interrupt_on": {"send_email": YES_OR_NO}}
    return create_deep_agent(
        model, tools, interrupt_on=gates, subagents=[clerk], checkpointer=InMemorySaver()
    )


# %% wrong: the main agent called refund. It ran unasked
def make_team(model, tools, gates):
    clerk = CLERK | {"interrupt_on": gates | {"send_email": YES_OR_NO}}
    return create_deep_agent(model, tools, subagents=[clerk], checkpointer=InMemorySaver())


# %% wrong: A gate needs a checkpointer
def make_team(model, tools, gates):
    clerk = CLERK | {"interrupt_on": gates | {"send_email": YES_OR_NO}}
    return create_deep_agent(model, tools, interrupt_on=gates, subagents=[clerk])
