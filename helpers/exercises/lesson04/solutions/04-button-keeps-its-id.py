def make_handler(graph, config):
    question = graph.get_state(config).interrupts[0]

    def on_click(answer):
        graph.invoke(Command(resume={question.id: answer}), config)

    return on_click
