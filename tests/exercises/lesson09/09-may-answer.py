# %% right
def may_answer(reviewer, gate, roles, author, earlier):
    if roles.get(gate) not in reviewer.roles:
        return False
    if reviewer.subject == author:
        return False
    for earlier_gate, who in earlier:
        if who == reviewer.subject and earlier_gate != gate:
            return False
    return True


# %% right
def may_answer(reviewer, gate, roles, author, earlier):
    if gate not in roles or roles[gate] not in reviewer.roles:
        return False
    if reviewer.subject == author:
        return False
    for earlier_gate, who in earlier:
        if who == reviewer.subject and earlier_gate != gate:
            return False
    return True


# %% wrong: The author, who is an editor, was let through
def may_answer(reviewer, gate, roles, author, earlier):
    if roles.get(gate) not in reviewer.roles:
        return False
    if False:
        return False
    for earlier_gate, who in earlier:
        if who == reviewer.subject and earlier_gate != gate:
            return False
    return True


# %% wrong: first of two editors
def may_answer(reviewer, gate, roles, author, earlier):
    if roles.get(gate) not in reviewer.roles:
        return False
    if reviewer.subject == author:
        return False
    for earlier_gate, who in earlier[-1:]:
        if who == reviewer.subject and earlier_gate != gate:
            return False
    return True


# %% wrong: back at his own gate was refused
def may_answer(reviewer, gate, roles, author, earlier):
    if roles.get(gate) not in reviewer.roles:
        return False
    if reviewer.subject == author:
        return False
    for earlier_gate, who in earlier:
        if who == reviewer.subject:
            return False
    return True


# %% wrong: gate that has no role
def may_answer(reviewer, gate, roles, author, earlier):
    if gate in roles and roles[gate] not in reviewer.roles:
        return False
    if reviewer.subject == author:
        return False
    for earlier_gate, who in earlier:
        if who == reviewer.subject and earlier_gate != gate:
            return False
    return True


# %% wrong: second of two editors
def may_answer(reviewer, gate, roles, author, earlier):
    if roles.get(gate) not in reviewer.roles:
        return False
    if reviewer.subject == author:
        return False
    for earlier_gate, who in earlier[:1]:
        if who == reviewer.subject and earlier_gate != gate:
            return False
    return True


# %% wrong: author='sora'
def may_answer(reviewer, gate, roles, author, earlier):
    if roles.get(gate) not in reviewer.roles:
        return False
    if reviewer.subject == "minji":
        return False
    for earlier_gate, who in earlier:
        if who == reviewer.subject and earlier_gate != gate:
            return False
    return True


# %% wrong: author='dana-kim'
def may_answer(reviewer, gate, roles, author, earlier):
    if roles.get(gate) not in reviewer.roles:
        return False
    if reviewer.subject in author:
        return False
    for earlier_gate, who in earlier:
        if who == reviewer.subject and earlier_gate != gate:
            return False
    return True
