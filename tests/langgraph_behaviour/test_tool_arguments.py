"""How much a tool's own schema checks."""

from typing import Annotated

import pytest
from langchain_core.tools import tool
from pydantic import Field, ValidationError


@tool
def pay(amount: Annotated[int, Field(ge=1)]):
    """Pay."""
    return f"paid {amount}"


@pytest.mark.parametrize("args", [{"amount": True}, {"amount": 1, "currency": "KRW"}])
def test_06_a_tool_converts_and_drops_what_a_strict_check_refuses(args):
    assert pay.invoke(args) == "paid 1"
    with pytest.raises(ValidationError):
        pay.args_schema.model_validate(args, strict=True, extra="forbid")


def test_06_a_tool_checks_its_limits():
    with pytest.raises(ValidationError):
        pay.invoke({"amount": -120})
