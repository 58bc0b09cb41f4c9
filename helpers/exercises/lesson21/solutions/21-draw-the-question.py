def draw_question(graph, config):
    def click(question, decision):
        graph.invoke(Command(resume={question.id: decision}), config)

    for question in graph.get_state(config).interrupts:
        st.text(question.value["reason"])
        for decision in ["approve", "reject"]:
            args = (question, decision)
            st.button(decision.title(), key=decision + question.id, on_click=click, args=args)
