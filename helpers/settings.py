"""Settings, from the environment or from a `.env` file in the lesson folder."""

import os
import re
from io import StringIO
from pathlib import Path

from dotenv import dotenv_values
from dotenv.parser import Binding, parse_stream

NAMES = ("HITL_MODEL", "OPENAI_API_KEY", "OPENAI_BASE_URL", "HITL_DATABASE_URL", "HITL_PACE")


def setting(name: str, folder: Path | None = None) -> str | None:
    """Return a setting, or None when it is unset or blank. The environment wins over `.env`.

    The file is read on each call, so an edit takes effect with no kernel restart.
    """
    value = os.environ.get(name)
    if value is None:
        value = env_file(folder or Path.cwd()).get(name)
    return (value or "").strip() or None


def env_file(folder: Path) -> dict[str, str | None]:
    """What the folder's `.env` holds, with each name in capitals. Errors never quote the file."""
    path = folder / ".env"
    if not path.is_file():  # a virtual environment often has this name
        return {}
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(
            f"{path} is not UTF-8 text. In your editor, choose Save As with encoding UTF-8."
        ) from None
    for line in parse_stream(StringIO(text)):
        _check(line, path)
    return {name.upper(): value for name, value in dotenv_values(stream=StringIO(text)).items()}


def _check(line: Binding, path: Path) -> None:
    """dotenv skips a broken line. Without OPENAI_BASE_URL, prompts would go to another server."""
    key = (line.original.string if line.error else line.key or "").upper()
    found = re.search(rf"\b({'|'.join(NAMES)})\b", key)
    if found and (key != found[0] or line.value is None or line.value.startswith(("“", "‘"))):
        raise ValueError(
            f"The {found[0]} line of {path} cannot be read. "
            f"Write it as {found[0]}=value. Any quotes must be straight, and closed."
        )


def silence_tracing() -> None:
    """Keep runs off LangSmith, here and in child processes, unless a real model was chosen."""
    if setting("HITL_MODEL"):
        return
    import langsmith

    langsmith.configure(enabled=False)
    for prefix in ("LANGSMITH", "LANGCHAIN"):
        os.environ.pop(f"{prefix}_TRACING", None)
        os.environ.pop(f"{prefix}_TRACING_V2", None)
