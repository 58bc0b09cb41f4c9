def gates_for(tools, safe):
    names = [tool.name for tool in tools]
    for name in safe:
        if name not in names:
            raise ValueError(f"No such tool: {name}")
    gates = {}
    for name in names:
        if name not in safe:
            gates[name] = {"allowed_decisions": ["approve", "reject"]}
    return gates
