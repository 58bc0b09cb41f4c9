"""Exercises of lesson 03: approve, edit, reject."""

from typing import Any

from langgraph.graph import END
from pydantic import TypeAdapter, ValidationError

from helpers.exercises.checking import Exercise, expect


def _window_schema(schema: Any) -> str:
    def checked(answer: dict[str, Any]) -> Any:
        try:
            return TypeAdapter(schema).validate_python(answer)
        except ValidationError:
            return None

    bad: list[dict[str, Any]] = [{"action": word, "minutes": 60} for word in ("aprove", "revise")]
    bad += [{"action": "approve", "minutes": minutes} for minutes in (4, 241, 7.5, "soon")]
    for answer in [*bad, {"minutes": 60}]:
        expect(checked(answer) is None, f"The schema accepted {answer}.")
    for answer in [{"action": "approve", "minutes": 5}, {"action": "reject", "minutes": 240}]:
        expect(checked(answer) is not None, f"The schema refused {answer}, which is valid.")
    short = checked({"action": "approve"})
    expect(short is not None, "The schema refused an answer that leaves out minutes.")
    expect(short.minutes == 120, f"Left out, minutes became {short.minutes!r}, expected 120.")
    return "The schema refused each bad answer, took 5 and 240, and filled in 120."


def _cap_is_not_approval(next_step: Any) -> str:
    names = {END: "END"}
    for revisions in range(5):
        wanted = {"approve": "publish", "reject": END, "revise": "revise" if revisions < 3 else END}
        for decision, node in (wanted | {"aprove": END}).items():
            chosen = next_step({"decision": decision, "revisions": revisions})
            expect(
                chosen == node,
                f"After {revisions} revisions, {decision!r} led to "
                f"{names.get(chosen, repr(chosen))}, expected {names.get(node, repr(node))}.",
            )
    return "Only 'approve' publishes, and a fourth request for revision ends the run."


EXERCISES = {
    "03-window-schema": Exercise(
        _window_schema,
        hints=(
            "Literal[...] lists the values that a field may have.",
            "Field(default, ge=..., le=...) gives a default, a lowest and a highest value.",
        ),
        solution="""
            class WindowReview(BaseModel):
                action: Literal["approve", "reject"]
                minutes: int = Field(120, ge=5, le=240)
        """,
    ),
    "03-cap-is-not-approval": Exercise(
        _cap_is_not_approval,
        hints=(
            "Follow a fourth request for revision through the function, line by line.",
            "The last line catches everything that you did not think of. Make it the safe choice.",
        ),
        solution="""
            def next_step(state):
                if state["decision"] == "approve":
                    return "publish"
                if state["decision"] == "revise" and state["revisions"] < 3:
                    return "revise"
                return END
        """,
    ),
}
