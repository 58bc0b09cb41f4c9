# %% right
def waiting_threads(client):
    found = []
    for status in ["interrupted", "error"]:
        # With more than 100 threads, ask for the next ones with offset=.
        for thread in client.threads.search(status=status, limit=100):
            if client.threads.get_state(thread["thread_id"])["interrupts"]:
                found.append(thread["thread_id"])
    return found


# %% right
def waiting_threads(client):
    found = []
    for status in ["interrupted", "error"]:
        # With more than 100 threads, ask for the next ones with offset=.
        for thread in client.threads.search(status=status, limit=100):
            if client.threads.get_state(thread["thread_id"])["interrupts"]:
                found.append(thread["thread_id"])
    return set(found)


# %% right
def waiting_threads(client):
    found = []
    for status in ["interrupted", "error"]:
        # With more than 100 threads, ask for the next ones with offset=.
        for thread in client.threads.search(status=status, limit=100):
            if (
                status == "interrupted"
                or client.threads.get_state(thread["thread_id"])["interrupts"]
            ):
                found.append(thread["thread_id"])
    return found


# %% right
def waiting_threads(client):
    found = []
    for status in ["interrupted", "error"]:
        # With more than 100 threads, ask for the next ones with offset=.
        for thread in client.threads.search(status=status, limit=1000):
            if client.threads.get_state(thread["thread_id"])["interrupts"]:
                found.append(thread["thread_id"])
    return found


# %% wrong: was sent an invalid answer still has an open question
def waiting_threads(client):
    found = []
    for status in ["interrupted"]:
        # With more than 100 threads, ask for the next ones with offset=.
        for thread in client.threads.search(status=status, limit=100):
            if client.threads.get_state(thread["thread_id"])["interrupts"]:
                found.append(thread["thread_id"])
    return found


# %% wrong: waiting for its first answer still has
def waiting_threads(client):
    found = []
    for status in ["error"]:
        # With more than 100 threads, ask for the next ones with offset=.
        for thread in client.threads.search(status=status, limit=100):
            if client.threads.get_state(thread["thread_id"])["interrupts"]:
                found.append(thread["thread_id"])
    return found


# %% wrong: failed in its payment was listed
def waiting_threads(client):
    found = []
    for status in ["interrupted", "error"]:
        # With more than 100 threads, ask for the next ones with offset=.
        for thread in client.threads.search(status=status, limit=100):
            if True:
                found.append(thread["thread_id"])
    return found


# %% wrong: Of 100 threads with a question, you found 10
def waiting_threads(client):
    found = []
    for status in ["interrupted", "error"]:
        # With more than 100 threads, ask for the next ones with offset=.
        for thread in client.threads.search(status=status):
            if client.threads.get_state(thread["thread_id"])["interrupts"]:
                found.append(thread["thread_id"])
    return found


# %% wrong: was listed 2 times
def waiting_threads(client):
    found = []
    for status in ["interrupted", "error", "error"]:
        # With more than 100 threads, ask for the next ones with offset=.
        for thread in client.threads.search(status=status, limit=100):
            if client.threads.get_state(thread["thread_id"])["interrupts"]:
                found.append(thread["thread_id"])
    return found


# %% wrong: a list of thread ids
def waiting_threads(client):
    found = []
    for status in ["interrupted", "error"]:
        # With more than 100 threads, ask for the next ones with offset=.
        for thread in client.threads.search(status=status, limit=100):
            if client.threads.get_state(thread["thread_id"])["interrupts"]:
                found.append(thread)
    return found


# %% wrong: and not 'failed'
def waiting_threads(client):
    found = []
    for status in ["interrupted", "failed"]:
        # With more than 100 threads, ask for the next ones with offset=.
        for thread in client.threads.search(status=status, limit=100):
            if client.threads.get_state(thread["thread_id"])["interrupts"]:
                found.append(thread["thread_id"])
    return found
