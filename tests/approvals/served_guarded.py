"""A guarded graph and a sign-in for the tests' LangGraph server. The header names the user."""

from datetime import UTC, datetime, timedelta

from langgraph_sdk import Auth
from served_graphs import two_gates

from helpers.approvals import Policy, Reviewer, guarded, open_store

auth = Auth()


@auth.authenticate
async def authenticate(authorization):
    return {"identity": authorization}


def reviewer(config):
    user = config["configurable"]["langgraph_auth_user"]
    return Reviewer(user.identity, (), "test", datetime.now(UTC) + timedelta(minutes=5))


policy = Policy(people=2, author_key="langgraph_auth_user_id", author_in="config")
with_store = guarded(two_gates, policy=policy, reviewer=reviewer, store=open_store("store.sqlite"))
without_store = guarded(two_gates, policy=policy, reviewer=reviewer)
