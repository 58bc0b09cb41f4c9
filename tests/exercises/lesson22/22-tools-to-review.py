# %% right
def tools_to_review(reviewed, now):
    names = []
    for name in now:
        if reviewed.get(name) != now[name]:
            names.append(name)
    return names


# %% right: sorted
def tools_to_review(reviewed, now):
    return sorted(name for name, mark in now.items() if (name, mark) not in reviewed.items())


# %% wrong: ship has a new description. It returned []
def tools_to_review(reviewed, now):
    return [name for name in now if name not in reviewed]


# %% wrong: refund has a new schema. It returned []
def tools_to_review(reviewed, now):
    return [name for name in now if reviewed.get(name, [None])[0] != now[name][0]]


# %% wrong: It looked up 'send'
def tools_to_review(reviewed, now):
    return [name for name in now if reviewed[name] != now[name]]


# %% wrong: looks like ship. It returned []
def tools_to_review(reviewed, now):
    return [name for name in now if now[name] not in reviewed.values()]


# %% wrong: ship was removed. It returned ['ship']
def tools_to_review(reviewed, now):
    return [name for name in reviewed | now if reviewed.get(name) != now.get(name)]


# %% wrong: It returned ['pay'], expected ['pay', 'go']
def tools_to_review(reviewed, now):
    return [name for name in now if reviewed.get(name) != now[name]][:1]


# %% wrong: It changed a dictionary
def tools_to_review(reviewed, now):
    return [name for name in now if reviewed.pop(name, None) != now[name]]
