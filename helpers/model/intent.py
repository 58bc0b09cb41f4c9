"""Chooses the tools that a prompt asks for, by the words that it shares with each."""

import re
from typing import Any

QUOTED = re.compile(r'"([^"]*)"|“([^“”]*)”|(?<!\w)\'([^\']*)\'(?!\w)')
ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[A-Za-z0-9-]+)*")

_BREAK = re.compile(rf"{QUOTED.pattern}|(?P<end>[.!?;](?=\s|$)|\n|\bthen\b)", re.IGNORECASE)
_FILLER = frozenset(
    {"a", "an", "and", "by", "for", "from", "in", "is", "it", "of", "on", "the", "to", "up", "with"}
)


def requested_tools(prompt: str, tools: list[dict[str, Any]]) -> list[tuple[dict[str, Any], str]]:
    """Pair each clause of `prompt` with the tool that fits it best, if any does."""
    wanted = []
    for clause in _clauses(prompt):
        # Quoted text and mail addresses are arguments, not instructions.
        said = words(ADDRESS.sub(" ", QUOTED.sub(" ", clause)))
        fits = [_fit(tool, said) for tool in tools]
        in_name, _, in_description = best = max(fits)
        if in_name >= 1 or in_description >= 2:
            wanted.append((tools[fits.index(best)], clause))
    return wanted


def words(text: str) -> list[str]:
    """Split a sentence, or a snake_case or camelCase name, into lower-case words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    return re.findall(r"[^\W\d_]+", spaced.casefold())


def _clauses(prompt: str) -> list[str]:
    clauses, start = [], 0
    for found in _BREAK.finditer(prompt):
        if found["end"]:
            clauses.append(prompt[start : found.start()])
            start = found.end()
    return [clause.strip(" ,\r\t") for clause in (*clauses, prompt[start:])]


def _fit(tool: dict[str, Any], said: list[str]) -> tuple[int, int, int]:
    """Return a score. More shared words win, then earlier ones: a command starts with its verb."""
    in_name = _places(tool["name"], said)
    return len(in_name), -min(in_name, default=0), len(_places(tool.get("description", ""), said))


def _places(text: str, said: list[str]) -> list[int]:
    """Return where each word of `text` first occurs in `said`. Suffixes match, as in "emails"."""
    places = []
    for word in set(words(text)) - _FILLER:
        stem = word.removesuffix("s") if word.isascii() else word[:2]
        is_stem = len(stem) >= (4 if word.isascii() else 2)
        found = (i for i, w in enumerate(said) if w == word or (is_stem and w.startswith(stem)))
        if (place := next(found, None)) is not None:
            places.append(place)
    return places
