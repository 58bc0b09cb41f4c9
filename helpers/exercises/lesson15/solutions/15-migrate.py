def migrate(old_graph, new_graph, jobs):
    moved = 0
    for job in jobs:
        saved = old_graph.get_state(job)
        if saved.interrupts:
            department = saved.values.get("department", "general")
            new_graph.update_state(job, {"department": department}, as_node="quote")
            new_graph.invoke(None, job)
            moved += 1
    return moved
