"""What people and the model may send. Anything else is refused, with the reason."""

import unicodedata
from typing import Annotated, Literal, Self

from fastapi.exceptions import RequestValidationError
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

OVERRIDES = "\u202d\u202e"  # they reverse the text after them, so that 19 looks like 91


def readable(text: str) -> str:
    """Accept any language, emoji and line breaks. Refuse control characters."""
    for character in text:
        is_control = unicodedata.category(character) == "Cc" and character not in "\t\r\n"
        if is_control or character in OVERRIDES:
            code = f"U+{ord(character):04X}"
            raise ValueError(f"It holds the invisible character {code}. Type the text again.")
    return text


def printable(text: str) -> str:
    """An order must read as what it is, or two that look alike would both be refunded."""
    if not text.isprintable():
        raise ValueError("It holds a line break or an invisible character.")
    return text


Text = Annotated[str, Field(max_length=1000), AfterValidator(readable)]
Dollars = Annotated[int, Field(ge=1, le=10_000)]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, str_strip_whitespace=True)


class NewRequest(Strict):
    message: Annotated[str, Field(min_length=1, max_length=1000), AfterValidator(readable)]
    reason: Text = ""  # for the reviewer; the model does not get it


class Refund(Strict):
    """Refund an order. The amount is in dollars."""

    model_config = ConfigDict(title="refund")  # the tool's name
    order: Annotated[str, Field(min_length=1, max_length=100), AfterValidator(printable)]
    amount: Annotated[Dollars, Field(strict=False)]  # some models write 40 as 40.0


class Answer(Strict):
    decision: Literal["approve", "edit", "reject"]
    amount: Dollars | None = None  # an edit approves this amount instead
    reason: Text = ""  # for a rejection; the model gets it

    @model_validator(mode="after")
    def fields_fit_the_decision(self) -> Self:
        if (self.decision == "edit") != (self.amount is not None):
            raise ValueError("An edit needs an amount, and no other decision takes one.")
        if self.reason and self.decision != "reject":
            raise ValueError("Only a rejection takes a reason.")
        return self


def describe(error: ValidationError | RequestValidationError) -> str:
    """Name each field and its fault, without repeating the input."""
    faults = []
    for fault in error.errors():
        field = fault["loc"][-1] if fault["loc"] else "body"
        faults.append(f"{field}: {fault['msg'].removeprefix('Value error, ')}")
    return "; ".join(faults)
