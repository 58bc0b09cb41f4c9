"""The reviewer and the decision, in the metadata of the run that they resume."""

from collections.abc import Iterator
from typing import Any

from langchain_core.runnables import RunnableConfig

from ..configs import DECISION, REVIEWER
from ..decisions import Decision
from .answer_meaning import is_rejection, reads_as_approval


def traced(config: RunnableConfig, decisions: list[Decision]) -> RunnableConfig:
    """Add metadata that a trace can be filtered by.

    Tracers do not mask metadata, so it has the decision's word alone: no edit and no free text.
    """
    if not decisions:
        return config
    reviewers = dict.fromkeys(line.reviewer for line in decisions if line.reviewer)
    words = [word for line in decisions for word in list(_words(line.answer)) or ["other"]]
    added = {REVIEWER: ", ".join(reviewers), DECISION: ", ".join(words)}
    return {**config, "metadata": {**config.get("metadata", {}), **added}}


def _words(answer: Any) -> Iterator[str]:
    """Yield the outermost words of an answer that say yes or no."""
    parts = list(answer.values()) if isinstance(answer, dict) else answer
    parts = parts if isinstance(parts, list) else [parts]
    plain = [part for part in parts if isinstance(part, str | bool)]
    found = [part for part in plain if reads_as_approval(part) or is_rejection(part)]
    yield from (str(word).strip().casefold() for word in found)
    for part in () if found else parts:
        if isinstance(part, dict | list):
            yield from _words(part)
