"""Finding the part of a payload that an input of the form would replace."""

import re
from typing import Any

from helpers.views.review.forms.fields import BLANK, json_type
from helpers.views.review.forms.schemas import Schema

REPLACES = re.compile(r"^(edited|new|corrected|revised|updated)_")
_OWN_WORDS = re.compile(r"feedback|comment|reason|note|message|reviewer", re.I)
_TEXTS = ("text", "draft", "body", "content", "reply", "message", "notice", "post")
_ARGUMENTS = ("changes", "args", "arguments")


def proposed(payload: Any, name: str, schemas: list[Schema]) -> Any:
    """Return the value in the plain `payload` for the answer's field `name`, or BLANK.

    `amount` and `new_amount` start from the payload's `amount`, `edited_text` from its draft, and
    `changes` from its `args`. A field for the reviewer's own words, such as `reason`, starts blank.
    """
    if _OWN_WORDS.fullmatch(name):
        return BLANK
    kinds = {schema.get("type") for schema in schemas}
    kinds |= {"integer"} if "number" in kinds else set()
    bare = REPLACES.sub("", name)
    names = [name, bare]
    if bare in _TEXTS:
        names += _TEXTS
        payload = {"text": payload} if isinstance(payload, str) else payload
    elif bare in _ARGUMENTS:
        names += _ARGUMENTS
    level = [payload]
    while level := [part for part in level if isinstance(part, dict)]:
        for key in names:
            found = [part[key] for part in level if key in part and json_type(part[key]) in kinds]
            if found:
                return found[0] if len(found) == 1 else BLANK
        level = [value for part in level for value in part.values()]
    return BLANK
