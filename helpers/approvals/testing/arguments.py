"""The arguments of `check_gate`, and their validation."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from langgraph.types import Command

from ..messages import tr

_REQUESTS = ("request", "other_request", "low_risk_request")
_ANSWERS = ("approve", "reject", "revise")


@dataclass
class Arguments:
    """What the caller gave. `secrets` becomes a list of texts, or None."""

    build: Callable[..., Any]
    timeout: float
    request: Any
    approve: Any
    reject: Any
    other_request: Any = None
    low_risk_request: Any = None
    revise: Any = None
    secrets: Any = None
    shown_as: Callable[[Any], Any] | None = None
    is_approval: Callable[[Any], bool] | None = None
    context: Any = None
    guard: bool = False

    def __post_init__(self) -> None:
        if not callable(self.build):
            raise TypeError(
                tr(
                    "check_gate needs a function build(checkpointer, effect) that returns the "
                    "compiled graph, but it was given a {name}.",
                    name=type(self.build).__name__,
                )
            )
        if not isinstance(self.timeout, int | float) or not self.timeout > 0:
            raise ValueError(
                tr(
                    "timeout must be more than 0 seconds, but it is {timeout!r}.",
                    timeout=self.timeout,
                )
            )
        if not (self.shown_as is None or callable(self.shown_as)):
            raise TypeError(
                tr("shown_as must be a function from an action to what a reviewer sees.")
            )
        if not (self.is_approval is None or callable(self.is_approval)):
            raise TypeError(tr("is_approval must be a function from a payload to True or False."))
        if not isinstance(self.guard, bool):
            raise TypeError(tr("guard must be True or False."))
        self._require_distinct_data(_REQUESTS)
        self._require_distinct_data(_ANSWERS)
        if self.request is None:
            raise ValueError(tr("request must be an input for the graph, but it is None."))
        secrets = self.secrets.values() if isinstance(self.secrets, dict) else self.secrets
        secrets = [secrets] if isinstance(secrets, str) else list(secrets or ())
        if not all(isinstance(secret, str) and secret.strip() for secret in secrets):
            raise ValueError(tr("Each of the secrets must be a string, and not an empty one."))
        self.secrets = [secret.strip() for secret in secrets] or None

    def _require_distinct_data(self, names: tuple[str, ...]) -> None:
        for number, name in enumerate(names):
            value = getattr(self, name)
            if isinstance(value, Command):
                raise TypeError(
                    tr("{name} must be the plain value, without Command(...) around it.", name=name)
                )
            try:
                deepcopy(value)
            except TypeError as error:
                raise TypeError(
                    tr("{name} must be data that can be copied: {error}", name=name, error=error)
                ) from None
            for earlier in names[:number]:
                if value is not None and value == getattr(self, earlier):
                    raise ValueError(
                        tr(
                            "{name} must differ from {earlier}, but they are equal.",
                            name=name,
                            earlier=earlier,
                        )
                    )
