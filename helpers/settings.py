"""Settings, from the environment or from a `.env` file in the lesson folder."""

import os
import re
import sys
from contextlib import suppress
from difflib import get_close_matches
from io import StringIO
from pathlib import Path

from dotenv.parser import Binding, parse_stream

from helpers.language import tr

NAMES = (
    "HITL_MODEL",
    "OPENAI_API_KEY",
    "OPENAI_BASE_URL",
    "OPENAI_API_BASE",
    "HITL_TIMEOUT",
    "HITL_DATABASE_URL",
    "HITL_PACE",
)
# Names that JupyterLab, Notepad and TextEdit give a new ".env", with and without the dot.
_MISNAMED = (".env.txt", ".env.rtf", "env.txt", "env")
_OTHER_ADDRESSES = re.compile(r"LANG(SMITH|CHAIN)_|\w*_PROXY=", re.IGNORECASE)
# Packages that only lessons import. A student's own project may import the others.
_LESSON_ONLY = ("model", "experiments", "checking")


def setting(name: str, folder: Path | None = None) -> str | None:
    """Return a setting, or None when it is unset or blank. The environment wins over `.env`.

    The file is read on each call, so an edit takes effect with no kernel restart.
    """
    value = os.environ.get(name)
    if value is None:
        value = file_setting(name, folder or Path.cwd())
    return (value or "").strip() or None


def file_setting(name: str, folder: Path) -> str | None:
    """Return a setting from `.env`. Raise ValueError if it is in a misnamed file instead."""
    # Ignore a file that has no HITL_ setting and lacks this one: it belongs to another program.
    ours = _mentions(folder / ".env", f"HITL_|{name}")
    value = env_file(folder).get(name) if ours else None
    if value is None:
        for path in (folder / wrong for wrong in _MISNAMED):
            if _mentions(path, "HITL_") and _mentions(path, rf"^[^#\n]*{name}[ \t]*="):
                raise ValueError(
                    tr(
                        "{name} is set in {path}, but only a file named .env is read. Rename it "
                        "to .env, or move its lines there and delete it. To see it in JupyterLab, "
                        "choose View > Show Hidden Files. Then run the lesson again from the top.",
                        name=name,
                        path=path,
                    )
                )
    return value


def _mentions(path: Path, pattern: str) -> bool:
    """Search a file of any encoding for ASCII text, which UTF-16 only pads with zeros."""
    if not path.is_file():
        return False
    content = path.read_bytes().replace(b"\0", b"")
    return bool(re.search(pattern.encode(), content, re.IGNORECASE | re.MULTILINE))


def env_file(folder: Path) -> dict[str, str | None]:
    """Return the values in `.env`, with each name in capitals. Errors never quote the file."""
    path, values = folder / ".env", dict[str, str | None]()
    for line in _lines(path):
        _check(line, path)
        name = (line.key or "").upper()
        if name in NAMES and values.get(name, line.value) != line.value:
            raise ValueError(
                tr(
                    "{name} is set twice in {path}, to different values. Delete one of the lines.",
                    name=name,
                    path=path,
                )
            )
        if name:
            values[name] = line.value
    for name in values:
        # Only the right name is shown, since a wrong one may be a pasted key.
        if (meant := misspelling_of(name)) and not values.get(meant):
            raise ValueError(
                tr(
                    "A name in {path} looks like a misspelling of {name}. Correct it, or delete "
                    "its line.",
                    name=meant,
                    path=path,
                )
            )
    return values


def misspelling_of(name: str) -> str | None:
    """Return the setting that `name` nearly is, if any."""
    close = [] if name in NAMES else get_close_matches(name, NAMES, n=1, cutoff=0.88)
    return close[0] if close else None


def line_with_an_address(folder: Path) -> int | None:
    """Return the number of a line in `.env` whose web address may be meant for the model."""
    path = folder / ".env"
    for line in _lines(path) if _mentions(path, "HITL_|OPENAI_API_KEY") else ():
        whole = line.original.string
        text = whole if line.error else f"{line.key}={line.value}"
        if re.search("https?://", text, re.IGNORECASE) and not _OTHER_ADDRESSES.match(text):
            blank = whole.removesuffix(whole.lstrip())  # dotenv counts from the blank lines above
            return line.original.line + blank.count("\n")
    return None


def _lines(path: Path) -> list[Binding]:
    """Parse the file, and expand no ${NAME}."""
    if not path.is_file():  # a virtual environment often has this name
        return []
    text = "\0"
    with suppress(UnicodeDecodeError):
        text = path.read_text(encoding="utf-8-sig")
    if "\0" in text:
        raise ValueError(
            tr(
                "{path} is not UTF-8 text. In your editor, choose Save As with encoding UTF-8.",
                path=path,
            )
        )
    return list(parse_stream(StringIO(text)))


def _check(line: Binding, path: Path) -> None:
    """Reject a broken line. dotenv would skip it, and prompts could go to the wrong server."""
    key = (line.original.string if line.error else line.key or "").upper()
    found = re.search(rf"\b({'|'.join(NAMES)})\b", key)
    if found and (key != found[0] or line.value is None or line.value.startswith(("“", "‘"))):
        raise ValueError(
            tr(
                "The {name} line of {path} cannot be read. Write it as {name}=value. Any quotes "
                "must be straight, and closed.",
                name=found[0],
                path=path,
            )
        )
    # Expansion would let a shared .env send any environment variable to the server that it names.
    if found and "${" in (line.value or ""):
        raise ValueError(
            tr(
                "The {name} line of {path} refers to a variable, and variables are not filled in "
                "there. Write the value itself, or delete the line and set {name} in the "
                "environment.",
                name=found[0],
                path=path,
            )
        )


def on_import(home: str) -> None:
    """Turn tracing off if a lesson imports `home`, a module such as "model.chat".

    A lesson cannot be recognised by its name or folder: copies get renamed, and Colab has no file.
    So any notebook that imports from a lesson-only package counts as a lesson.
    """
    ipython = sys.modules.get("IPython")
    in_notebook = ipython is not None and hasattr(ipython.get_ipython(), "kernel")
    if in_notebook and home.partition(".")[0] in _LESSON_ONLY:
        silence_tracing()


def silence_tracing() -> None:
    """Keep runs off LangSmith, here and in child processes, unless a real model was chosen."""
    with suppress(ValueError, OSError):  # whatever needs the setting will report the bad file
        if setting("HITL_MODEL"):
            return
    import langsmith

    langsmith.configure(enabled=False)
    for prefix in ("LANGSMITH", "LANGCHAIN"):
        os.environ.pop(f"{prefix}_TRACING", None)
        os.environ.pop(f"{prefix}_TRACING_V2", None)
