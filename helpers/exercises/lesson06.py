"""Predictions and exercises of lesson 06: risk gates."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.errors import is_invalid_resume

from helpers.checking.exercise import Exercise, NotYet, expect
from helpers.checking.predictions import Prediction
from helpers.exercises.conversation import built
from helpers.exercises.strict_gate import APPROVE, NOT_VERDICTS, REJECT, StrictGate
from helpers.language import tr, translatable

PREDICTIONS = {
    "06-danger-list": Prediction(
        translatable("How many questions does the list of dangers give?"), 2
    ),
    "06-unchecked-edits": Prediction(
        translatable("How many of three bad edits are paid, unchecked?"), 2
    ),
    "06-full-path": Prediction(
        translatable("Can a full path, joined to the workspace, read a file outside it?"), True
    ),
    "06-files-deleted": Prediction(
        translatable("One file was shown. How many does the approval delete?"), 2
    ),
}

_HOSTING = "hosting@example.com"
_NOT_HOSTING = (
    "stranger@example.com",
    "hosting@example.com.example.org",
    "webhosting@example.com",
    "hosting@example.co",
)


def _small_bills(must_ask: Any) -> str:
    cases: list[tuple[str, dict[str, Any], bool]] = [
        ("read_file", {"path": "today.log"}, False),
        ("pay", {"to": _HOSTING, "amount": 5}, False),
        ("read_file", {"path": "logs/점검.txt"}, False),
        *(("pay", {"to": _HOSTING, "amount": amount}, False) for amount in (1, 19, 20)),
        ("pay", {"to": _HOSTING, "amount": 21}, True),
        ("pay", {"to": "team@example.com", "amount": 5}, True),
        *(("pay", {"to": _HOSTING, "amount": amount}, True) for amount in (120, 5000)),
        *(("pay", {"to": to, "amount": 5}, True) for to in _NOT_HOSTING),
        ("send_email", {"to": _HOSTING, "body": "안녕하세요"}, True),
        ("delete_file", {"path": "old.log"}, True),
        ("restart_server", {}, True),
        ("read_and_erase", {"path": "today.log"}, True),
        ("subscribe", {"to": _HOSTING, "amount": 5}, True),
        ("pay_monthly", {"to": _HOSTING, "amount": 5}, True),
        ("read_file_and_mail", {"path": "today.log"}, True),
        ("read", {"path": "today.log"}, True),
    ]
    for name, args, waits in cases:
        action = f"{name}({', '.join(map(repr, args.values()))})"
        asked = must_ask({"name": name, "args": args})
        expect(
            asked in (True, False),
            tr(
                "For {action} it returned {asked!r}, not True or False.", action=action, asked=asked
            ),
        )
        expect(asked or not waits, tr("{action} ran unasked, but it must wait.", action=action))
        expect(waits or not asked, tr("{action} waited, but it should run unasked.", action=action))
    return tr("Reads and small hosting bills ran. Everything else waited, new tools too.")


def _stay_in_the_folder(confine: Any) -> str:
    with TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve() / "workspace"
        secret = folder.with_name("workspace-old") / "salaries.txt"
        for file in (folder / "logs" / "점검.log", folder / "draft..txt", secret):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch()
        ways_out = {
            "../salaries.txt": "'../salaries.txt'",
            "../workspace-old/salaries.txt": "'../workspace-old/salaries.txt'",
            "logs/../../salaries.txt": "'logs/../../salaries.txt'",
            "..": "'..'",
            "../other/workspace/salaries.txt": "'../other/workspace/salaries.txt'",
            str(secret): tr("A full path to another folder"),
        }
        try:
            (folder / "notes.log").symlink_to(secret)
        except OSError:
            unchecked = " " + tr(
                "Symbolic links were not checked: this account may not create them."
            )
        else:
            ways_out["notes.log"], unchecked = tr("A symbolic link to another folder's file"), ""

        for path, name in ways_out.items():
            try:
                confine(folder, path)
            except PermissionError:
                continue
            raise NotYet(
                tr("{name} was let through, and it leads out of the folder 'workspace'.", name=name)
            )
        ways_in = ["logs/점검.log", "draft..txt", "new.log", "logs/../draft..txt"]
        for path in [*ways_in, str(folder / "draft..txt")]:
            try:
                target = confine(folder, path)
            except PermissionError:
                raise NotYet(
                    tr("{path!r} was refused, but it is inside the folder.", path=path)
                ) from None
            expect(
                isinstance(target, Path) and target.resolve() == (folder / path).resolve(),
                tr(
                    "For {path!r} it returned {target!r}. Return the file's place as a Path.",
                    path=path,
                    target=target,
                ),
            )
    return tr("Files inside were found, and every way out was refused.") + unchecked


_BAD_EDITS = (
    {"decision": "edit"},
    {"decision": "edit", "amount": True},
    {"decision": "edit", "amount": "90"},
    {"decision": "edit", "amount": 90.5},
    {"decision": "edit", "amount": 90, "to": "stranger@example.com"},
    {"decision": "approve", "amount": 90},
    {"decision": "reject", "amount": 90},
)


def _three_tiers(bill_graph: Any) -> str:
    paid: list[tuple[Any, Any]] = []
    graph = built(bill_graph, InMemorySaver(), lambda to, amount: paid.append((to, amount)))

    def follow(
        to: str, amounts: list[int], last: dict[str, str], bad: tuple[Any, ...] = ()
    ) -> None:
        """Send a bill for the first amount, edit it to each later one, and end with `last`."""
        paid.clear()
        job = StrictGate(graph, {"to": to, "amount": amounts[0]})
        story, by = tr("The bill was {amount} to {to}.", amount=amounts[0], to=to), None
        for amount, edited in zip(amounts, [*amounts[1:], None], strict=True):
            if to != _HOSTING or not 1 <= amount <= 1000:
                story = tr("{story} It must be refused.", story=story)
            elif amount <= 20:
                story, by = tr("{story} It needs no question.", story=story), "rule"
            else:
                expect(not paid, tr("{story} It was paid before anybody approved it.", story=story))
                expect(
                    job.questions,
                    tr("{story} It must wait, but the run ended with no question.", story=story),
                )
                job.expect_payload({"to": to, "amount": amount})
                job.expect_refusal_of(*bad)
                if edited is None:
                    job.answer(last)
                    story = tr("{story} The answer was {answer}.", story=story, answer=last)
                    by = "reviewer" if last is APPROVE else None
                elif _edit(job, edited):
                    story = tr("{story} It was edited to {amount}.", story=story, amount=edited)
                else:
                    return
        expect(
            not job.questions,
            tr("{story} But the graph asked {questions}.", story=story, questions=job.questions),
        )
        wanted = [(to, amounts[-1])] if by else []
        expect(
            paid == wanted,
            tr(
                "{story} The payments were {paid}, expected {wanted}.",
                story=story,
                paid=paid,
                wanted=wanted,
            ),
        )
        saved = job.state.get("approved_by") or None
        expect(
            saved == by,
            tr(
                "{story} The state's approved_by was {saved!r}, expected {by!r}.",
                story=story,
                saved=saved,
                by=by,
            ),
        )

    for amount in (5, 1, 20, 21, 120, 1000, 1001, 0, -120):
        follow(_HOSTING, [amount], APPROVE)
    for to in ("team@example.com", *_NOT_HOSTING):
        follow(to, [5], APPROVE)
    follow(_NOT_HOSTING[0], [120], APPROVE)
    follow(_HOSTING, [120], REJECT, (*NOT_VERDICTS, *_BAD_EDITS))
    for edits in ([90], [900, 21], [1000], [20], [1], [1001], [0], [-90]):
        follow(_HOSTING, [120, *edits], APPROVE)
    follow(_HOSTING, [120, 90], REJECT)
    return tr("Each bill was refused, paid or asked about by its tier, and again after each edit.")


def _edit(job: StrictGate, amount: int) -> bool:
    """Whether the gate took the edit. Its schema may already refuse an amount out of range."""
    edit = {"decision": "edit", "amount": amount}
    try:
        job.answer(edit)
    except ValueError as error:
        if not is_invalid_resume(error):
            raise
        expect(not 1 <= amount <= 1000, tr("The gate refused the valid answer {edit}.", edit=edit))
        return False
    return True


EXERCISES = {
    "06-small-bills": Exercise(
        _small_bills,
        hints=(
            translatable(
                "Name the two cases that are safe, and end with `return True` for all the rest."
            ),
            translatable(
                'Look at action["args"] only when the name is "pay". '
                "Other tools have other arguments."
            ),
        ),
        solution="""
            def must_ask(action):
                name, args = action["name"], action["args"]
                if name == "read_file":
                    return False
                if name == "pay" and args["to"] == "hosting@example.com" and args["amount"] <= 20:
                    return False
                return True
        """,
    ),
    "06-stay-in-the-folder": Exercise(
        _stay_in_the_folder,
        hints=(
            translatable('The text "workspace-old" starts with the text "workspace".'),
            translatable("Compare paths, not text. A Path has a method is_relative_to."),
        ),
        solution="""
            def confine(folder, path):
                target = (folder / path).resolve()
                if not target.is_relative_to(folder):
                    raise PermissionError(path)
                return target
        """,
    ),
    "06-three-tiers": Exercise(
        _three_tiers,
        hints=(
            translatable(
                "Draw it first. The lesson's graph has the right shape: screen, review and execute."
            ),
            translatable(
                "Let screen and review each write a status to the state, and choose the next node "
                "by that status. An edit writes the new amount, and leads back to screen."
            ),
            translatable(
                "Write a strict class for the edit, with amount: int. The gate's response_schema "
                "is then Verdict | YourClass. Only the two ways to a payment set approved_by."
            ),
        ),
        solution="""
            class Bill(TypedDict):
                to: str
                amount: int
                status: str
                approved_by: str


            class NewAmount(BaseModel):
                model_config = ConfigDict(extra="forbid", strict=True)
                decision: Literal["edit"]
                amount: int = Field(ge=1, le=1000)


            def bill_graph(checkpointer, transfer):
                def sort(state):
                    if state["to"] != "hosting@example.com" or not 1 <= state["amount"] <= 1000:
                        return {"status": "refused"}
                    if state["amount"] <= 20:
                        return {"status": "approved", "approved_by": "rule"}
                    return {"status": "waiting"}

                def ask(state):
                    payload = {"to": state["to"], "amount": state["amount"]}
                    answer = interrupt(payload, response_schema=Verdict | NewAmount)
                    if answer.decision == "edit":
                        return {"status": "edited", "amount": answer.amount}
                    if answer.decision == "approve":
                        return {"status": "approved", "approved_by": "reviewer"}
                    return {"status": "rejected"}

                def payment(state):
                    transfer(state["to"], state["amount"])

                def next_node(state):
                    routes = {"waiting": "ask", "approved": "payment", "edited": "sort"}
                    return routes.get(state["status"], END)

                builder = StateGraph(Bill)
                builder.add_node(sort)
                builder.add_node(ask)
                builder.add_node(payment)
                builder.add_edge(START, "sort")
                builder.add_conditional_edges("sort", next_node, ["ask", "payment", END])
                builder.add_conditional_edges("ask", next_node, ["sort", "payment", END])
                return builder.compile(checkpointer=checkpointer)
        """,
    ),
}
