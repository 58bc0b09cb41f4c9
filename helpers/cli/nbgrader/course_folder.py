"""Writing nbgrader's course folder. A list of digests tells our files from the instructor's."""

import json
import os
from hashlib import sha256
from pathlib import Path, PurePosixPath

from helpers.cli.errors import CommandError
from helpers.cli.files import write_atomically
from helpers.language import tr

LIST = ".hitl-export.json"


def write(out: Path, files: dict[str, bytes]) -> list[Path]:
    """Write each file, unless someone else made or edited it. Return those that were kept."""
    digests, kept = _listed(out / LIST), []
    assignments = {PurePosixPath(name).parts[:2] for name in files}
    # A renamed lesson must not stay in its assignment, where it would count twice.
    for name in sorted(set(digests) - set(files)):
        parts = PurePosixPath(name).parts
        if parts[:2] in assignments and ".." not in parts:
            if _digest(out / name) == digests[name]:
                (out / name).unlink()
            elif os.path.lexists(out / name):
                kept.append(out / name)
                continue
            del digests[name]
    try:
        for name, content in files.items():
            path, new = out / name, sha256(content).hexdigest()
            if os.path.lexists(path) and _digest(path) not in (new, digests.get(name, new)):
                kept.append(path)
            else:
                write_atomically(path, content)
                digests[name] = new
    finally:
        write_atomically(out / LIST, json.dumps({"written": digests}, indent=1).encode())
    return kept


def _listed(path: Path) -> dict[str, str]:
    if not os.path.lexists(path):
        return {}
    try:
        return dict(json.loads(path.read_bytes())["written"])
    except (ValueError, KeyError, TypeError):
        raise CommandError(
            tr("{path} is damaged. Delete it, and run this command again.", path=path)
        ) from None


def _digest(path: Path) -> str | None:
    is_plain = path.is_file() and not path.is_symlink()
    return sha256(path.read_bytes()).hexdigest() if is_plain else None
