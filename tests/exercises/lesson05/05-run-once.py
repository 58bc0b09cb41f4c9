# %% right
def notes_and_state(graph, request, config):
    parts = graph.stream(request, config, stream_mode="custom", version="v2")
    notes = [part["data"] for part in parts]
    state = graph.get_state(config).values
    return notes, state


# %% right
def notes_and_state(graph, request, config):
    parts = graph.stream(request, config, stream_mode="custom", version="v2")
    notes = [part["data"] for part in parts]
    state = graph.get_state(config).values
    return [notes, dict(state)]


# %% wrong: expected its values
def notes_and_state(graph, request, config):
    parts = graph.stream(request, config, stream_mode="custom", version="v2")
    notes = [part["data"] for part in parts]
    state = graph.get_state(config)
    return notes, state


# %% wrong: called 0 times
def notes_and_state(graph, request, config):
    parts = graph.stream(request, config, stream_mode="custom", version="v2")
    notes = (part["data"] for part in parts)
    state = graph.get_state(config).values
    return notes, state


# %% wrong: but the job sent
def notes_and_state(graph, request, config):
    parts = graph.stream(request, config, stream_mode="custom", version="v2")
    notes = [part["data"] for part in parts]
    state = graph.get_state(config).values
    return notes[:1], state


# %% wrong: expected {'facts': 'slow', 'draft'
def notes_and_state(graph, request, config):
    parts = graph.stream(request, config, stream_mode="custom", version="v2")
    notes = [part["data"] for part in parts]
    state = request
    return notes, state


# %% wrong: not waiting
def notes_and_state(graph, request, config):
    parts = graph.stream(request, config, stream_mode="custom", version="v2")
    notes = [part["data"] for part in parts]
    state = graph.invoke(Command(resume="ok"), config)
    return notes, state
