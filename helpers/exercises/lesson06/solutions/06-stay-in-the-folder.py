def confine(folder, path):
    target = (folder / path).resolve()
    if not target.is_relative_to(folder):
        raise PermissionError(path)
    return target
