def waiting_threads(client):
    found = []
    for status in ["interrupted", "error"]:
        # With more than 100 threads, ask for the next ones with offset=.
        for thread in client.threads.search(status=status, limit=100):
            if client.threads.get_state(thread["thread_id"])["interrupts"]:
                found.append(thread["thread_id"])
    return found
