def tools_to_review(reviewed, now):
    names = []
    for name in now:
        if reviewed.get(name) != now[name]:
            names.append(name)
    return names
