"""Who may see a request, and who may answer it."""

from hitl_guard import Policy, Question, Reviewer


def sees_everything(user: Reviewer) -> bool:
    """Anyone else sees only the requests that they wrote."""
    return "manager" in user.roles


def people_needed(question: Question) -> int:
    return 1


POLICY = Policy(roles={"review": "manager"}, people=people_needed, author_key="author")
