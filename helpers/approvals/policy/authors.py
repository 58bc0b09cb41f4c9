"""Who wrote a request, when the policy finds that in the call that gave the thread its input."""

import json
from collections.abc import Mapping
from typing import Any

from langchain_core.runnables import RunnableConfig

from ..configs import AUTHORS
from ..errors import Refused
from ..outcome import Status
from ..reviewer import Reviewer
from .policy import Policy


def authors_in(policy: Policy, metadata: Mapping[str, Any]) -> list[Any]:
    """Return the authors, given the metadata of the checkpoint that holds the newest input."""
    if AUTHORS in metadata:
        return list(json.loads(metadata[AUTHORS]))
    is_saved = policy.author_in == "config" and policy.author_key in metadata
    return [metadata[str(policy.author_key)]] if is_saved else []


def with_author(
    policy: Policy, earlier: Mapping[str, Any], config: RunnableConfig, context: Any
) -> str:
    """Return the thread's authors with this call's own added, as text that a checkpoint keeps."""
    key = str(policy.author_key)
    source = config["configurable"] if policy.author_in == "config" else context
    found = source.get(key) if isinstance(source, Mapping) else getattr(source, key, None)
    author = found.subject if isinstance(found, Reviewer) else found
    if not (isinstance(author, str) and author.strip()):
        raise Refused(
            f"The policy takes the author from {key!r} in the call's {policy.author_in}, and this "
            "call names nobody there. Pass the signed-in user's subject.",
            Status.FORBIDDEN,
        )
    return json.dumps(list(dict.fromkeys([*authors_in(policy, earlier), author])))
