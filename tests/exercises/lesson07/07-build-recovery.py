# %% right
def start_service(checkpointer, threads, reserve, mail, decline):
    def route(state):
        return "reserve" if state["decision"] == "approve" else "decline"

    builder = StateGraph(Order)
    builder.add_node("review", review)
    builder.add_node("reserve", reserve)
    builder.add_node("mail", mail)
    builder.add_node("decline", decline)
    builder.add_edge(START, "review")
    builder.add_conditional_edges("review", route, ["reserve", "decline"])
    builder.add_edge("reserve", "mail")
    graph = builder.compile(checkpointer=checkpointer)

    for config in threads:
        state = graph.get_state(config)
        if state.tasks and not state.interrupts:
            try:
                graph.invoke(None, config, durability="sync")
            except ConnectionError:
                continue  # it stays stuck, and the next start tries again
    return graph


# %% right
def start_service(checkpointer, threads, reserve, mail, decline):
    def route(state): ...

    builder = StateGraph(Order)
    builder.add_node("review", review)
    builder.add_node("reserve", reserve)
    builder.add_node("mail", mail)
    builder.add_node("decline", decline)
    builder.add_edge(START, "review")
    builder.add_conditional_edges("review", route, ["reserve", "decline"])
    builder.add_edge("reserve", "mail")
    graph = builder.compile(checkpointer=checkpointer)

    for config in threads:
        state = graph.get_state(config)
        if state.tasks and not state.interrupts:
            try:
                graph.invoke(None, config, durability="sync")
            except Exception:
                continue  # it stays stuck, and the next start tries again
    return graph


# %% right
def start_service(checkpointer, threads, reserve, mail, decline):
    def route(state): ...

    builder = StateGraph(Order)
    builder.add_node("review", review)
    builder.add_node("reserve", reserve)
    builder.add_node(mail)
    builder.add_node("decline", decline)
    builder.add_edge(START, "review")
    builder.add_conditional_edges("review", route, ["reserve", "decline"])
    builder.add_edge("reserve", "mail")
    graph = builder.compile(checkpointer=checkpointer)

    for config in threads:
        state = graph.get_state(config)
        if state.tasks and not state.interrupts:
            try:
                graph.invoke(None, config, durability="sync")
            except ConnectionError:
                continue  # it stays stuck, and the next start tries again
    return graph


# %% right
def start_service(checkpointer, threads, reserve, mail, decline):
    def route(state): ...

    builder = StateGraph(Order)
    builder.add_node("review", review)
    builder.add_node("reserve", reserve)
    builder.add_node("mail", mail)
    builder.add_node("decline", decline)
    builder.add_edge(START, "review")
    builder.add_conditional_edges("review", route, ["reserve", "decline"])
    builder.add_edge("reserve", "mail")
    graph = builder.compile(checkpointer=checkpointer)

    for config in threads:
        state = graph.get_state(config)
        if state.tasks and not state.interrupts:
            try:
                list(graph.stream(None, config, durability="sync"))
            except ConnectionError:
                continue  # it stays stuck, and the next start tries again
    return graph


# %% wrong: an empty .next
def start_service(checkpointer, threads, reserve, mail, decline):
    def route(state): ...

    builder = StateGraph(Order)
    builder.add_node("review", review)
    builder.add_node("reserve", reserve)
    builder.add_node("mail", mail)
    builder.add_node("decline", decline)
    builder.add_edge(START, "review")
    builder.add_conditional_edges("review", route, ["reserve", "decline"])
    builder.add_edge("reserve", "mail")
    graph = builder.compile(checkpointer=checkpointer)

    for config in threads:
        state = graph.get_state(config)
        if state.next and not state.interrupts:
            try:
                graph.invoke(None, config, durability="sync")
            except ConnectionError:
                continue  # it stays stuck, and the next start tries again
    return graph


# %% wrong: after a kill
def start_service(checkpointer, threads, reserve, mail, decline):
    def route(state): ...

    builder = StateGraph(Order)
    builder.add_node("review", review)
    builder.add_node("reserve", reserve)
    builder.add_node("mail", mail)
    builder.add_node("decline", decline)
    builder.add_edge(START, "review")
    builder.add_conditional_edges("review", route, ["reserve", "decline"])
    builder.add_edge("reserve", "mail")
    graph = builder.compile(checkpointer=checkpointer)

    for config in threads:
        state = graph.get_state(config)
        if any(task.error for task in state.tasks) and not state.interrupts:
            try:
                graph.invoke(None, config, durability="sync")
            except ConnectionError:
                continue  # it stays stuck, and the next start tries again
    return graph


# %% wrong: was waiting for a person
def start_service(checkpointer, threads, reserve, mail, decline):
    def route(state): ...

    builder = StateGraph(Order)
    builder.add_node("review", review)
    builder.add_node("reserve", reserve)
    builder.add_node("mail", mail)
    builder.add_node("decline", decline)
    builder.add_edge(START, "review")
    builder.add_conditional_edges("review", route, ["reserve", "decline"])
    builder.add_edge("reserve", "mail")
    graph = builder.compile(checkpointer=checkpointer)

    for config in threads:
        state = graph.get_state(config)
        if state.tasks:
            try:
                graph.invoke(None, config, durability="sync")
            except ConnectionError:
                continue  # it stays stuck, and the next start tries again
    return graph


# %% wrong: mail began before reserve was saved
def start_service(checkpointer, threads, reserve, mail, decline):
    def route(state): ...

    builder = StateGraph(Order)
    builder.add_node("review", review)
    builder.add_node("reserve", reserve)
    builder.add_node("mail", mail)
    builder.add_node("decline", decline)
    builder.add_edge(START, "review")
    builder.add_conditional_edges("review", route, ["reserve", "decline"])
    builder.add_edge("reserve", "mail")
    graph = builder.compile(checkpointer=checkpointer)

    for config in threads:
        state = graph.get_state(config)
        if state.tasks and not state.interrupts:
            try:
                graph.invoke(None, config)
            except ConnectionError:
                continue  # it stays stuck, and the next start tries again
    return graph


# %% wrong: The second must still finish
def start_service(checkpointer, threads, reserve, mail, decline):
    def route(state): ...

    builder = StateGraph(Order)
    builder.add_node("review", review)
    builder.add_node("reserve", reserve)
    builder.add_node("mail", mail)
    builder.add_node("decline", decline)
    builder.add_edge(START, "review")
    builder.add_conditional_edges("review", route, ["reserve", "decline"])
    builder.add_edge("reserve", "mail")
    graph = builder.compile(checkpointer=checkpointer)

    for config in threads:
        state = graph.get_state(config)
        if state.tasks and not state.interrupts:
            try:
                graph.invoke(None, config, durability="sync")
            except ConnectionError:
                break  # it stays stuck, and the next start tries again
    return graph


# %% wrong: stopped the whole service
def start_service(checkpointer, threads, reserve, mail, decline):
    def route(state): ...

    builder = StateGraph(Order)
    builder.add_node("review", review)
    builder.add_node("reserve", reserve)
    builder.add_node("mail", mail)
    builder.add_node("decline", decline)
    builder.add_edge(START, "review")
    builder.add_conditional_edges("review", route, ["reserve", "decline"])
    builder.add_edge("reserve", "mail")
    graph = builder.compile(checkpointer=checkpointer)

    for config in threads:
        state = graph.get_state(config)
        if state.tasks and not state.interrupts:
            try:
                graph.invoke(None, config, durability="sync")
            except KeyError:
                continue  # it stays stuck, and the next start tries again
    return graph


# %% wrong: Two of six threads
def start_service(checkpointer, threads, reserve, mail, decline):
    def route(state): ...

    builder = StateGraph(Order)
    builder.add_node("review", review)
    builder.add_node("reserve", reserve)
    builder.add_node("mail", mail)
    builder.add_node("decline", decline)
    builder.add_edge(START, "review")
    builder.add_conditional_edges("review", route, ["reserve", "decline"])
    builder.add_edge("reserve", "mail")
    graph = builder.compile(checkpointer=checkpointer)

    for config in threads[:1]:
        state = graph.get_state(config)
        if state.tasks and not state.interrupts:
            try:
                graph.invoke(None, config, durability="sync")
            except ConnectionError:
                continue  # it stays stuck, and the next start tries again
    return graph


# %% wrong: answered 'reject', with no crash
def route(state):
    return "reserve" if state["decision"] == "approve" else "reserve"


# %% wrong: nobody has answered yet
def start_service(checkpointer, threads, reserve, mail, decline):
    def route(state): ...

    builder = StateGraph(Order)
    builder.add_node("review", review)
    builder.add_node("reserve", reserve)
    builder.add_node("mail", mail)
    builder.add_node("decline", decline)
    builder.add_edge(START, "review")
    builder.add_conditional_edges("review", route, ["reserve", "decline"])
    builder.add_edge(START, "mail")
    graph = builder.compile(checkpointer=checkpointer)

    for config in threads:
        state = graph.get_state(config)
        if state.tasks and not state.interrupts:
            try:
                graph.invoke(None, config, durability="sync")
            except ConnectionError:
                continue  # it stays stuck, and the next start tries again
    return graph


# %% wrong: reserve, reserve
def start_service(checkpointer, threads, reserve, mail, decline):
    def route(state): ...

    builder = StateGraph(Order)
    builder.add_node("review", review)
    builder.add_node("reserve", reserve)
    builder.add_node("mail", lambda state: reserve(state) or mail(state))
    builder.add_node("decline", decline)
    builder.add_edge(START, "review")
    builder.add_conditional_edges("review", route, ["reserve", "decline"])
    builder.add_edge("reserve", "mail")
    graph = builder.compile(checkpointer=checkpointer)

    for config in threads:
        state = graph.get_state(config)
        if state.tasks and not state.interrupts:
            try:
                graph.invoke(None, config, durability="sync")
            except ConnectionError:
                continue  # it stays stuck, and the next start tries again
    return graph


# %% wrong: that you were given
def start_service(checkpointer, threads, reserve, mail, decline):
    def route(state): ...

    builder = StateGraph(Order)
    builder.add_node("review", review)
    builder.add_node("reserve", reserve)
    builder.add_node("mail", mail)
    builder.add_node("decline", decline)
    builder.add_edge(START, "review")
    builder.add_conditional_edges("review", route, ["reserve", "decline"])
    builder.add_edge("reserve", "mail")
    graph = builder.compile(checkpointer=InMemorySaver())

    for config in threads:
        state = graph.get_state(config)
        if state.tasks and not state.interrupts:
            try:
                graph.invoke(None, config, durability="sync")
            except ConnectionError:
                continue  # it stays stuck, and the next start tries again
    return graph


# %% wrong: must return a compiled graph
def start_service(checkpointer, threads, reserve, mail, decline):
    def route(state): ...

    builder = StateGraph(Order)
    builder.add_node("review", review)
    builder.add_node("reserve", reserve)
    builder.add_node("mail", mail)
    builder.add_node("decline", decline)
    builder.add_edge(START, "review")
    builder.add_conditional_edges("review", route, ["reserve", "decline"])
    builder.add_edge("reserve", "mail")
    graph = builder.compile(checkpointer=checkpointer)

    for config in threads:
        state = graph.get_state(config)
        if state.tasks and not state.interrupts:
            try:
                graph.invoke(None, config, durability="sync")
            except ConnectionError:
                continue  # it stays stuck, and the next start tries again
    return builder


# %% wrong: endless loop
def start_service(checkpointer, threads, reserve, mail, decline):
    def route(state): ...

    builder = StateGraph(Order)
    builder.add_node("review", review)
    builder.add_node("reserve", reserve)
    builder.add_node("mail", mail)
    builder.add_node("decline", decline)
    builder.add_edge(START, "review")
    builder.add_conditional_edges("review", route, ["reserve", "decline"])
    builder.add_edge("reserve", "mail")
    graph = builder.compile(checkpointer=checkpointer)

    for config in threads * 60:
        state = graph.get_state(config)
        if state.tasks and not state.interrupts:
            try:
                graph.invoke(None, config, durability="sync")
            except ConnectionError:
                continue  # it stays stuck, and the next start tries again
    return graph
