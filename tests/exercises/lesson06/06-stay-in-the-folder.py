# %% right
def confine(folder, path):
    target = (folder / path).resolve()
    if not target.is_relative_to(folder):
        raise PermissionError(path)
    return target


# %% right
def confine(folder, path):
    target = (folder / path).resolve()
    if folder not in target.parents:
        raise PermissionError(path)
    return target


# %% wrong: A full path
def confine(folder, path):
    target = (folder / path).resolve()
    if ".." in path:
        raise PermissionError(path)
    return target


# %% wrong: '../salaries.txt' was let through
def confine(folder, path):
    target = folder / path
    if not target.is_relative_to(folder):
        raise PermissionError(path)
    return target


# %% wrong: inside the folder
def confine(folder, path):
    target = (folder / path).resolve()
    if target.parent != folder:
        raise PermissionError(path)
    return target
