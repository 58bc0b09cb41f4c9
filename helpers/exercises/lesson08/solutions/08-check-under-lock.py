def answer_once(graph, config, question_id, answer, lock):
    with lock:
        open_ids = [question.id for question in graph.get_state(config).interrupts]
        if question_id not in open_ids:
            return "too late"
        graph.invoke(Command(resume={question_id: answer}), config, durability="sync")
    return "accepted"
