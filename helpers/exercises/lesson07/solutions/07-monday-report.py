def status_of(graph, config):
    state = graph.get_state(config)
    if state.interrupts:
        return "waiting"
    if state.tasks:
        return "stuck"
    return "finished" if state.values else "unknown"
