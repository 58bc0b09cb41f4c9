"""What every benchmark shares."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Ratio:
    """One measurement, beside the baseline that was taken in turn with it."""

    name: str
    measured: float
    baseline: float
    unit: str
    limit: float

    @property
    def holds(self) -> bool:
        return self.measured <= self.limit * self.baseline

    def __str__(self) -> str:
        figures = f"{self.measured:8.2f} / {self.baseline:6.2f} {self.unit:<3}"
        verdict = f"limit {self.limit:g}" if self.holds else f"OVER THE LIMIT of {self.limit:g}"
        return f"{self.name:<48}{figures} = {self.measured / self.baseline:5.2f}  {verdict}"


def seconds(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began
