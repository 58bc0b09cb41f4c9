def notes_and_state(graph, request, config):
    parts = graph.stream(request, config, stream_mode="custom", version="v2")
    notes = [part["data"] for part in parts]
    state = graph.get_state(config).values
    return notes, state
