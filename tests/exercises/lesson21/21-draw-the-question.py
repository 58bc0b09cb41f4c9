# %% right
def draw_question(graph, config):
    def click(question, decision):
        graph.invoke(Command(resume={question.id: decision}), config)

    for question in graph.get_state(config).interrupts:
        st.text(question.value["reason"])
        for decision in ["approve", "reject"]:
            args = (question, decision)
            st.button(decision.title(), key=decision + question.id, on_click=click, args=args)


# %% right: keys and no callback
def draw_question(graph, config):
    for question in graph.get_state(config).interrupts:
        st.code(question.value["reason"], language=None)
        for decision in ["approve", "reject"]:
            if st.button(decision.title(), key=decision + question.id):
                graph.invoke(Command(resume={question.id: decision}), config)
                st.rerun()


# %% wrong: clicked Approve in a stale tab
def click(question, decision):
    graph.invoke(Command(resume=decision), config)


# %% wrong: clicked Reject in a stale tab
def draw_question(graph, config):
    for question in graph.get_state(config).interrupts:
        st.text(question.value["reason"])
        if st.button("Approve", key=question.id):
            graph.invoke(Command(resume={question.id: "approve"}), config)
        if st.button("Reject"):
            graph.invoke(Command(resume={question.id: "reject"}), config)


# %% wrong: She clicked Reject once
def click(question, decision):
    graph.invoke(Command(resume={question.id: "approve"}), config)


# %% wrong: was drawn as Markdown
def draw_question(graph, config):
    def click(question, decision): ...

    for question in graph.get_state(config).interrupts:
        st.markdown(question.value["reason"])
        for decision in ["approve", "reject"]:
            st.button(decision.title(), on_click=click, args=(question, decision))


# %% wrong: does not show the reason
def draw_question(graph, config):
    def click(question, decision): ...

    for question in graph.get_state(config).interrupts:
        st.text(question.value["reason"].replace("$", ""))
        for decision in ["approve", "reject"]:
            st.button(decision.title(), on_click=click, args=(question, decision))


# %% wrong: no button with the label 'Reject'
def draw_question(graph, config):
    def click(question, decision): ...

    for question in graph.get_state(config).interrupts:
        st.text(question.value["reason"])
        st.button("Approve", on_click=click, args=(question, "approve"))


# %% wrong: Your code raised TypeError
def click(decision):
    graph.invoke(Command(resume={question.id: decision}), config)
