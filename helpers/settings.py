"""Settings, from the environment or from a `.env` file in the lesson folder."""

import os
from pathlib import Path

from dotenv import dotenv_values


def setting(name: str, folder: Path | None = None) -> str | None:
    """Return a setting, or None when it is unset or blank. The environment wins over `.env`.

    The file is read on each call, so an edit takes effect with no kernel restart.
    """
    value = os.environ.get(name)
    if value is None:
        path = (folder or Path.cwd()) / ".env"
        try:
            value = dotenv_values(path, encoding="utf-8-sig").get(name)
        except UnicodeDecodeError:
            raise ValueError(
                f"{path} is not UTF-8 text. In your editor, choose Save As with encoding UTF-8."
            ) from None
    return (value or "").strip() or None


def silence_tracing() -> None:
    """Keep runs off LangSmith, here and in child processes, unless a real model was chosen."""
    if setting("HITL_MODEL"):
        return
    import langsmith

    langsmith.configure(enabled=False)
    for prefix in ("LANGSMITH", "LANGCHAIN"):
        os.environ.pop(f"{prefix}_TRACING", None)
        os.environ.pop(f"{prefix}_TRACING_V2", None)
