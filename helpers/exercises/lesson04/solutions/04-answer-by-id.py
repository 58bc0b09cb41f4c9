def answer_if_open(graph, config, interrupt_id, answer):
    open_ids = [question.id for question in graph.get_state(config).interrupts]
    if interrupt_id not in open_ids:
        return False
    graph.invoke(Command(resume={interrupt_id: answer}), config)
    return True
