"""Exercises of lesson 09: who approved."""

from datetime import UTC, datetime, timedelta
from typing import Any

import jwt

from helpers.approvals.reviewer import Reviewer
from helpers.exercises.checking import Exercise, NotYet, expect
from helpers.experiments.issuer import LocalIssuer

_ISSUER = "company-login"
_STAFF = {
    "minji": ("editor",),
    "junho": ("editor",),
    "sora": ("lawyer",),
    "dana": ("editor", "lawyer"),
}


def _may_answer(may_answer: Any) -> str:
    two_editors = [("editing", "dana"), ("editing", "junho")]
    cases: list[tuple[str, str, str, list[tuple[str, str]], bool]] = [
        ("An editor at the editing gate", "junho", "editing", [], True),
        ("A lawyer at the editing gate", "sora", "editing", [], False),
        ("The author, who is an editor,", "minji", "editing", [], False),
        ("A lawyer after another person's edit", "sora", "legal", [("editing", "junho")], True),
        ("The editor, again as the lawyer,", "dana", "legal", [("editing", "dana")], False),
        ("The first of two editors, as the lawyer,", "dana", "legal", two_editors, False),
        ("An editor back at his own gate", "junho", "editing", [("editing", "junho")], True),
        ("Someone at a gate that has no role", "dana", "finance", [], False),
    ]
    for story, name, gate, earlier, allowed in cases:
        reviewer = Reviewer(name, _STAFF[name], _ISSUER, datetime.now(UTC) + timedelta(hours=1))
        roles = {"editing": "editor", "legal": "lawyer"}
        said = may_answer(reviewer, gate, roles, "minji", earlier)
        expect(said or not allowed, f"{story} was refused, but may answer.")
        expect(allowed or not said, f"{story} was let through, but must be refused.")
    return "Three people were let through and five were refused, as the rules say."


def _trust_the_token(subject_of: Any) -> str:
    issuer = LocalIssuer(_ISSUER)
    key = jwt.PyJWK(issuer.keys["keys"][0])
    named = subject_of(issuer.token("sora", audience="press"), key)
    expect(named == "sora", f"For Sora's good token it returned {named!r}, expected 'sora'.")
    bad = {
        "signed with a stranger's key": LocalIssuer(_ISSUER).token("sora", audience="press"),
        "for another audience": issuer.token("sora", audience="lunch"),
        "that has expired": issuer.token("sora", audience="press", lifetime=timedelta(days=-1)),
    }
    issuer.name = "test-login"
    bad["that names another issuer"] = issuer.token("sora", audience="press")
    for story, token in bad.items():
        try:
            named = subject_of(token, key)
        except Exception:
            continue
        raise NotYet(f"For a token {story} it returned {named!r}. It must raise an error.")
    return "The good token gave its subject, and four bad ones raised an error."


EXERCISES = {
    "09-may-answer": Exercise(
        _may_answer,
        hints=(
            "Write one `if ...: return False` for each rule, and end with `return True`.",
            "roles.get(gate) is None for a gate with no role, and nobody has the role None.",
            "An earlier decision counts against a person only if it was at a different gate.",
        ),
        solution="""
            def may_answer(reviewer, gate, roles, author, earlier):
                if roles.get(gate) not in reviewer.roles:
                    return False
                if reviewer.subject == author:
                    return False
                return not any(who == reviewer.subject and at != gate for at, who in earlier)
        """,
    ),
    "09-trust-the-token": Exercise(
        _trust_the_token,
        hints=(
            "The function never uses public_key. Anyone can write a token; what can they not do?",
            'Look at the jwt.decode call under "A signed token". It names four things to check.',
        ),
        solution="""
            def subject_of(token, public_key):
                expected = {"issuer": "company-login", "audience": "press"}
                contents = jwt.decode(token, public_key, algorithms=["ES256"], **expected)
                return contents["sub"]
        """,
    ),
}
