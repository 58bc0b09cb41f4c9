"""Reading an instructor's `exercises/lessonNN.py`, again whenever its text has changed."""

import re
import sys
import traceback
from functools import lru_cache
from hashlib import sha256
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import decode_source, module_from_spec
from pathlib import Path
from types import ModuleType

from helpers.language import tr

FOLDER = "exercises"


class OwnModuleError(LookupError):
    """An instructor's module cannot be used. The message names the file and the cause."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(path, cause)

    def __str__(self) -> str:
        path, cause = self.args
        return tr("{path} cannot be used. {cause}", path=path, cause=cause)


def files(folder: Path) -> dict[str, list[Path]]:
    """The modules of a lesson folder, by lesson. More than one for a lesson is an error."""
    found: dict[str, list[Path]] = {}
    for path in sorted((folder / FOLDER).glob("*")):
        if named := re.fullmatch(r"lesson([0-9]+)\.py", path.name.lower()):
            found.setdefault(named[1].zfill(2), []).append(path)
    return found


def load(path: Path) -> ModuleType:
    try:
        source = path.read_bytes()
    except OSError as error:
        raise OwnModuleError(path, f"{error.strerror}.") from None
    return _run(path, source)


@lru_cache(maxsize=256)
def _run(path: Path, source: bytes) -> ModuleType:
    """Run the source. With `import`, cached bytecode could hide an edit made in the same second."""
    import cloudpickle

    try:
        text = decode_source(source)
    except (SyntaxError, UnicodeError):
        cause = tr("It is not UTF-8 text. In your editor, choose Save As with encoding UTF-8.")
        raise OwnModuleError(path, cause) from None
    # Under `helpers`, so that a line of the checker's is never reported as the student's.
    name = f"{__name__}_{sha256(bytes(path) + source).hexdigest()[:12]}"
    module = module_from_spec(ModuleSpec(name, SourceFileLoader(name, str(path))))
    module.__file__, module.__package__ = str(path), ""
    sys.modules[module.__name__] = module  # dataclasses and type hints look there
    try:
        exec(compile(text, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[module.__name__]
        raise OwnModuleError(path, _explained(error, path)) from None
    cloudpickle.register_pickle_by_value(module)  # a worker process cannot import it
    return module


def _explained(error: BaseException, path: Path) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines, said = [frame.lineno for frame in frames if frame.filename == str(path)], str(error)
    if isinstance(error, SyntaxError) and not lines:
        lines, said = [error.lineno or 1], error.msg
    what = f"{type(error).__name__}: {said}"
    return tr("Line {line} raised {error}", line=lines[-1], error=what) if lines else what
