def finish_after_restart(graph, config):
    state = graph.get_state(config)
    if state.tasks and not state.interrupts:
        graph.invoke(None, config, durability="sync")
