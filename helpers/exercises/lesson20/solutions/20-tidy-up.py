def tidy_up(graph, jobs):
    for job in jobs:
        state = graph.get_state(job)
        if not state.tasks:
            graph.checkpointer.delete_thread(job["configurable"]["thread_id"])
