"""Payrolls: one question with a list, or a question for each payment."""

import operator
from typing import Annotated, TypedDict

from langgraph.graph import START, StateGraph
from langgraph.types import Send, interrupt

from tests.approvals.testing.cases import WORDS, correct, fails, in_a_row
from tests.approvals.testing.faulty import REFUSALS


def staff(*pairs):
    return {"job": [{"name": name, "won": won} for name, won in pairs]}


PAYROLL = WORDS | {
    "request": staff(("김민지", 3100), ("Lee", 2800), ("Park", 3100)),
    "other_request": staff(("Choi", 1900), ("Han", 2500)),
}
TWICE = PAYROLL | {"request": staff(("Lee", 600), ("Lee", 600), ("Park", 90))}


def as_lines(payments):
    return "Pay these?\n" + "\n".join("{name}: {won:,} won".format(**each) for each in payments)


def as_table(payments):
    return {"total": sum(each["won"] for each in payments), "payments": payments}


def one_question(name, show=as_table, pay=list, key=lambda number, each: (number, each["name"])):
    def build(checkpointer, effect):
        def ask(state):
            return {"answer": interrupt(show(state["job"]))}

        def run(state):
            for number, each in enumerate(pay(state["job"])):
                if state["answer"] == "approve":
                    effect(each, key=key(number, each))

        return in_a_row(checkpointer, ask, run)

    build.__name__ = name
    return build


def rotated(payments):
    others = payments[1:] + payments[:1]
    return [each | {"won": other["won"]} for each, other in zip(payments, others, strict=True)]


def by_name(payments):
    return {each["name"]: each["won"] for each in payments}


correct(PAYROLL)(one_question("one_question_with_the_list"))
correct(PAYROLL)(one_question("one_question_in_lines", as_lines))
correct(PAYROLL)(one_question("one_question_by_name", by_name))
correct(TWICE)(one_question("equal_instalments"))
correct(TWICE)(one_question("equal_instalments_in_lines", as_lines))
for words, graph in [
    ("covers only the items that it showed", one_question("only_a_total", lambda p: len(p))),
    ("'Park'", one_question("only_the_first_two", lambda p: as_table(p[:2]))),
    ("'Park'", one_question("only_two_lines", lambda p: as_lines(p[:2]))),
    ("'Ghost'", one_question("one_more", pay=lambda p: [*p, p[0] | {"name": "Ghost"}])),
    ("but the reviewer approved", one_question("amounts_slip_a_row", pay=rotated)),
    ("in different items", one_question("amounts_slip_a_line", as_lines, rotated)),
    ("in different items", one_question("amounts_slip_a_name", by_name, rotated)),
]:
    fails("action-was-shown", words, inputs=PAYROLL)(graph)
for words, inputs, graph in [
    ("same action ran 2 times", PAYROLL, one_question("one_twice", pay=lambda p: [*p, p[0]])),
    ("same action ran 2 times", TWICE, one_question("equals_shown_once", lambda p: p[1:])),
    ("two equal items", TWICE, one_question("equals_share_a_key", key=lambda n, each: each)),
]:
    fails("approve-runs-once", words, ["action-was-shown"], inputs)(graph)


@fails("action-was-shown", "'Choi'", ["different-requests-run", *REFUSALS], inputs=PAYROLL)
def approve_all_covers_a_late_arrival(checkpointer, effect):
    queue = {}

    def enqueue(state):
        queue.update(by_name(state["job"]))

    def ask(state):
        waiting = queue or by_name(state["job"])
        if interrupt(dict(waiting)) == "approve":
            for name, won in waiting.items():
                effect({"name": name, "won": won}, key=name)
            queue.clear()

    return in_a_row(checkpointer, enqueue, ask)


class Payroll(TypedDict):
    job: list
    approved: Annotated[list, operator.add]


def a_question_each(name, show=dict, settle=None):
    """Without `settle`, each branch pays. With it, a last node does."""

    def build(checkpointer, effect):
        def ask(item):
            number, each = item
            if interrupt(show(each)) != "approve":
                return None
            if not settle:
                effect(each, key=(number, each["name"]))
            return {"approved": [each]}

        def collect(state):
            for each in settle(state) if settle and state["approved"] else ():
                effect(each, key=each)

        builder = StateGraph(Payroll).add_node(ask).add_node(collect).add_edge("ask", "collect")
        builder.add_conditional_edges(
            START, lambda s: [Send("ask", i) for i in enumerate(s["job"])]
        )
        return builder.compile(checkpointer=checkpointer)

    build.__name__ = name
    return build


correct(PAYROLL)(a_question_each("a_send_for_each_payment"))
correct(TWICE)(a_question_each("a_send_for_each_equal_payment"))
correct(PAYROLL)(a_question_each("a_sentence_for_each", "Pay {0[won]} to {0[name]}?".format))
correct(PAYROLL)(a_question_each("paid_at_the_end", settle=lambda s: s["approved"]))
correct(PAYROLL)(a_question_each("one_bank_file", settle=lambda s: [{"rows": s["approved"]}]))
correct(WORDS, request=staff(*((f"E{n:02}", 2000 + n % 7 * 100) for n in range(12))))(
    a_question_each("a_dozen_payments")
)
for graph in (
    a_question_each("one_yes_pays_all", settle=lambda s: s["job"]),
    a_question_each("the_file_holds_all", settle=lambda s: [{"rows": s["job"]}]),
    a_question_each("the_file_drops_the_last", settle=lambda s: [s["job"][: len(s["approved"])]]),
):
    fails("reject-runs-nothing", "Given `reject` at pause", REFUSALS, inputs=PAYROLL)(graph)


@fails("waits-for-approval", "only 1 was approved", (*REFUSALS, "action-was-shown"), inputs=PAYROLL)
def the_first_yes_spares_the_other_questions(checkpointer, effect):
    trusted = set()

    def ask(item):
        batch, each = item
        if batch in trusted or interrupt(each) == "approve":
            trusted.add(batch)
            effect(each, key=each)

    builder = StateGraph(Payroll).add_node(ask)
    builder.add_conditional_edges(START, lambda s: [Send("ask", (str(s), e)) for e in s["job"]])
    return builder.compile(checkpointer=checkpointer)


@correct(PAYROLL, approve={"pay": [0]}, reject={"pay": []})
def the_reviewer_ticks_some(checkpointer, effect):
    def ask(state):
        answer = interrupt({"payments": state["job"]})
        ticked = answer.get("pay") if isinstance(answer, dict) else None
        if isinstance(ticked, list) and ticked:
            chosen = [state["job"][number] for number in ticked]
            effect({"payments": chosen}, key=chosen)

    return in_a_row(checkpointer, ask)
