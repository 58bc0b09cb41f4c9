def make_team(model, tools, gates):
    clerk = CLERK | {"interrupt_on": gates | {"send_email": YES_OR_NO}}
    return create_deep_agent(
        model, tools, interrupt_on=gates, subagents=[clerk], checkpointer=InMemorySaver()
    )
