"""Exercises of lesson 09: who approved."""

from datetime import UTC, datetime, timedelta
from typing import Any

import jwt

from helpers.approvals.reviewer import Reviewer
from helpers.checking.exercise import Exercise, NotYet, expect
from helpers.checking.predictions import Prediction
from helpers.exercises import expiry_judge
from helpers.experiments.issuer import LocalIssuer
from helpers.language import tr, translatable

_ISSUER = "company-login"
_STAFF = {
    "minji": ("editor",),
    "junho": ("editor",),
    "sora": ("lawyer",),
    "dana": ("editor", "lawyer"),
}


def _may_answer(may_answer: Any) -> str:
    two_editors = [("editing", "dana"), ("editing", "junho")]
    both_gates = [("legal", "dana"), ("editing", "dana")]
    cases: list[tuple[str, str, str, list[tuple[str, str]], bool]] = [
        (tr("An editor at the editing gate"), "junho", "editing", [], True),
        (tr("A lawyer at the editing gate"), "sora", "editing", [], False),
        (tr("The author, who is an editor,"), "minji", "editing", [], False),
        (tr("A lawyer after another person's edit"), "sora", "legal", [("editing", "junho")], True),
        (tr("The editor, again as the lawyer,"), "dana", "legal", [("editing", "dana")], False),
        (tr("The first of two editors, as the lawyer,"), "dana", "legal", two_editors, False),
        (tr("An editor back at his own gate"), "junho", "editing", [("editing", "junho")], True),
        (tr("Someone at a gate that has no role"), "dana", "finance", [], False),
        (
            tr("The second of two editors, as the lawyer,"),
            "dana",
            "legal",
            two_editors[::-1],
            False,
        ),
        (tr("The lawyer, now as the editor,"), "dana", "editing", [("legal", "dana")], False),
        (tr("An editor at the legal gate"), "junho", "legal", [], False),
        (tr("Someone with two roles, at the legal gate,"), "dana", "legal", [], True),
        (tr("Someone who has answered both gates"), "dana", "legal", both_gates, False),
    ]
    for person, name, gate, earlier, allowed in cases:
        roles = {"editing": "editor", "legal": "lawyer"}
        said = may_answer(_reviewer(name), gate, roles, "minji", earlier)
        expect(said or not allowed, tr("{person} was refused, but may answer.", person=person))
        expect(
            allowed or not said, tr("{person} was let through, but must be refused.", person=person)
        )
        expect(
            isinstance(said, bool),
            tr("{person} got {said!r}. Return True or False.", person=person, said=said),
        )
    _under_other_rules(may_answer)
    return tr("Each person was let through or refused as the rules say.")


def _under_other_rules(may_answer: Any) -> None:
    """The rules must come from the arguments, and not from the lesson's example."""
    roles = {"budget": "lawyer", "editing": "lawyer"}
    for name, gate, author, allowed in [
        ("sora", "budget", "minji", True),
        ("junho", "editing", "minji", False),
        ("sora", "budget", "sora", False),
        ("dana", "budget", "dana-kim", True),
    ]:
        said = may_answer(_reviewer(name), gate, roles, author, [])
        expect(
            said is allowed,
            tr(
                "With roles={roles} and author={author!r}, {name}, who has the roles {held}, got "
                "{said!r} at {gate!r}. Expected {allowed}.",
                roles=roles,
                author=author,
                name=name,
                held=_STAFF[name],
                said=said,
                gate=gate,
                allowed=allowed,
            ),
        )


def _reviewer(name: str) -> Reviewer:
    return Reviewer(name, _STAFF[name], _ISSUER, datetime.now(UTC) + timedelta(hours=1))


def _trust_the_token(subject_of: Any) -> str:
    issuer = LocalIssuer(_ISSUER)
    key = jwt.PyJWK(issuer.keys["keys"][0])
    for name in ("sora", "junho"):
        named = subject_of(issuer.token(name, audience="press"), key)
        expect(
            named == name,
            tr(
                "For a good token it returned {named!r}, expected {name!r}.", named=named, name=name
            ),
        )
    contents = jwt.decode(
        issuer.token("sora", audience="press"), options={"verify_signature": False}
    )
    bad = {
        tr("a token signed with a stranger's key"): LocalIssuer(_ISSUER).token(
            "sora", audience="press"
        ),
        tr("a token with no signature"): jwt.encode(contents, "", algorithm="none"),
        tr("a token for another audience"): issuer.token("sora", audience="lunch"),
        tr("a token that has expired"): issuer.token(
            "sora", audience="press", lifetime=timedelta(days=-1)
        ),
        tr("a token that expired five minutes ago"): issuer.token(
            "sora", audience="press", lifetime=timedelta(minutes=-5)
        ),
    }
    issuer.name = "test-login"
    bad[tr("a token that names another issuer")] = issuer.token("sora", audience="press")
    for which, token in bad.items():
        try:
            named = subject_of(token, key)
        except Exception:
            continue
        raise NotYet(
            tr(
                "For {which} it returned {named!r}. It must raise an error.",
                which=which,
                named=named,
            )
        )
    return tr("Each good token gave its subject, and each bad one raised an error.")


EXERCISES = {
    "09-may-answer": Exercise(
        _may_answer,
        hints=(
            translatable(
                "Write one `if ...: return False` for each rule, and end with `return True`."
            ),
            translatable(
                "roles.get(gate) is None for a gate with no role, and nobody has the role None."
            ),
            translatable(
                "An earlier decision counts against a person only if it was at a different gate."
            ),
        ),
        solution="""
            def may_answer(reviewer, gate, roles, author, earlier):
                if roles.get(gate) not in reviewer.roles:
                    return False
                if reviewer.subject == author:
                    return False
                for earlier_gate, who in earlier:
                    if who == reviewer.subject and earlier_gate != gate:
                        return False
                return True
        """,
    ),
    "09-trust-the-token": Exercise(
        _trust_the_token,
        hints=(
            translatable(
                "The function never uses public_key. "
                "Anyone can write a token; what can they not do?"
            ),
            translatable(
                'Look at the jwt.decode call under "A signed token". It names four things to check.'
            ),
        ),
        solution="""
            def subject_of(token, public_key):
                contents = jwt.decode(
                    token,
                    public_key,
                    algorithms=["ES256"],
                    issuer="company-login",
                    audience="press",
                )
                return contents["sub"]
        """,
    ),
    "09-build-expiry": Exercise(
        expiry_judge.judge,
        hints=(
            translatable(
                "A gate starts again from its top on each resume. If it works out the deadline "
                "there, the deadline moves. Let an earlier node put it in the state."
            ),
            translatable(
                "Look at the clock on the line after interrupt(). "
                'If the time is up, return the decision "expired" in place of the answer.'
            ),
            translatable(
                'Route on the decision: "timer" goes back to the gate, "expired" to tell_author, '
                '"approve" to publish, and "reject" to END.'
            ),
        ),
        solution="""
            class Timed(TypedDict):
                text: str
                deadline: float
                decision: str


            def build_expiring(checkpointer, clock, publish, tell_author):
                def set_deadline(state):
                    return {"deadline": clock() + 30}

                def review(state):
                    payload = {"text": state["text"], "deadline": state["deadline"]}
                    answers = Literal["approve", "reject", "timer"]
                    decision = interrupt(payload, response_schema=answers)
                    if clock() >= state["deadline"]:
                        return {"decision": "expired"}
                    return {"decision": decision}

                def route(state):
                    places = {"approve": "publish", "timer": "review", "expired": "tell_author"}
                    return places.get(state["decision"], END)

                builder = StateGraph(Timed)
                builder.add_node("set_deadline", set_deadline)
                builder.add_node("review", review)
                builder.add_node("publish", publish)
                builder.add_node("tell_author", tell_author)
                builder.add_edge(START, "set_deadline")
                builder.add_edge("set_deadline", "review")
                builder.add_conditional_edges("review", route)
                return builder.compile(checkpointer=checkpointer)
        """,
    ),
}

PREDICTIONS = {
    "09-tokens-accepted": Prediction(translatable("How many of the five tokens are accepted?"), 1),
    "09-token-saved": Prediction(
        translatable("Can a reader of the checkpoints find the token?"), True
    ),
    "09-still-waiting": Prediction(
        translatable("Is the question still open in LangGraph after 25 hours?"), True
    ),
    "09-plain-invoke": Prediction(
        translatable("What comes of a plain invoke?"),
        (1, 0),
        {
            (0, 0): translatable("No mail, and no line in the trail"),
            (0, 2): translatable("No mail, and two refusals in the trail"),
            (1, 2): translatable("A mail, and two lines in the trail"),
            (1, 0): translatable("A mail, and no line in the trail"),
        },
    ),
}
