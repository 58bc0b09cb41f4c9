"""What grading finds out about one student and one exercise."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Mark:
    """The result is "absent" when there is no answer, and "open" when the instructor must look."""

    result: Literal["passed", "missed", "absent", "open"]
    message: str

    @property
    def passed(self) -> bool:
        return self.result == "passed"


@dataclass(frozen=True)
class Row:
    student: str
    exercise: str
    mark: Mark
