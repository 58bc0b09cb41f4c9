def may_answer(reviewer, gate, roles, author, earlier):
    if roles.get(gate) not in reviewer.roles:
        return False
    if reviewer.subject == author:
        return False
    for earlier_gate, who in earlier:
        if who == reviewer.subject and earlier_gate != gate:
            return False
    return True
