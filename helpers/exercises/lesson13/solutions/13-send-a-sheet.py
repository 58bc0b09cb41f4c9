def send_sheet(graph, config, sheet):
    answers = {}
    for question in graph.get_state(config).interrupts:
        number = question.value["number"]
        if number in sheet:
            answers[question.id] = {"decision": sheet[number]}
    if answers:
        graph.invoke(Command(resume=answers), config)
