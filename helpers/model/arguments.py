"""Values for a JSON Schema, picked out of a sentence."""

import math
import re
from typing import Any

from helpers.approvals.json_schema import referenced
from helpers.model.intent import ADDRESS, QUOTED, words

Schema = dict[str, Any]

_PATH = re.compile(r"(?<![\w./\\-])(?=[\w./\\-]*(?:[/\\]|\.[A-Za-z]))[\w./\\-]*\w", re.UNICODE)
_CODE = re.compile(r"(?<![A-Za-z0-9_-])[A-Za-z]+[-_]?\d[A-Za-z0-9_-]*")
_NUMBER = re.compile(r"(?<![A-Za-z0-9.,-])-?\d{1,15}(?:,\d{3})*(?:\.\d+)?")
_MONEY = re.compile(r"[$₩]\s?(-?[\d.,]*\d)|(-?\d[\d.,]*)\s?(?:dollar|won\b|달러|원)", re.I)
_NAME = re.compile(r"(?<=\w )[A-Z][a-z]+(?: [A-Z][a-z]+)*")

# A word in a string parameter's name, and the kinds of clue to try for it, best first.
_HINTS = {
    **dict.fromkeys(["to", "recipient", "recipients", "email", "address"], ("address", "name")),
    **dict.fromkeys(["path", "file", "filename"], ("path", "quoted")),
    **dict.fromkeys(["id", "order", "invoice", "ticket"], ("code", "number", "quoted")),
}
_ANY_STRING = ("quoted", "code", "name")
_DEEPEST = 8


def fill(schema: Schema, sentence: str, otherwise: str) -> Any:
    """Build a value of the schema's shape. A string with no clue in `sentence` is `otherwise`."""
    return _Filler(schema, sentence, otherwise).value(schema, "", 0)


class _Filler:
    """Hands out the sentence's clues from left to right, each at most once."""

    def __init__(self, root: Schema, sentence: str, otherwise: str) -> None:
        self._root = root
        self._sentence = sentence.casefold()
        self._otherwise = otherwise
        self._clues = {"quoted": ["".join(groups) for groups in QUOTED.findall(sentence)]}
        rest = QUOTED.sub(" ", sentence)
        kinds = {"address": ADDRESS, "path": _PATH, "code": _CODE, "number": _NUMBER, "name": _NAME}
        for kind, pattern in kinds.items():
            self._clues[kind] = pattern.findall(rest)
            rest = pattern.sub(" ", rest)
        self._money = {before or after for before, after in _MONEY.findall(sentence)}

    def value(self, schema: Schema | bool, name: str, depth: int) -> Any:
        if not isinstance(schema, dict):
            return self._string({}, name)
        if depth > _DEEPEST and ("$ref" in schema or schema.get("type") == "array"):
            return [] if schema.get("type") == "array" else None  # the schema contains itself
        if "$ref" in schema:
            return self.value(referenced(self._root, schema["$ref"]), name, depth + 1)
        if "const" in schema:
            return schema["const"]
        if options := schema.get("enum"):
            return next((o for o in options if str(o).casefold() in self._sentence), options[0])
        if branches := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
            return self.value(branches[0], name, depth + 1)
        return self._typed(schema, name, depth + 1)

    def _typed(self, schema: Schema, name: str, depth: int) -> Any:
        kind = schema.get("type", "object" if "properties" in schema else "string")
        match kind[0] if isinstance(kind, list) else kind:
            case "object":
                return {
                    key: self.value(part, key, depth)
                    for key, part in schema.get("properties", {}).items()
                    if key in schema.get("required", ()) or key.casefold() in self._sentence
                }
            case "array":
                # Items of unknown shape, as in a recursive schema cut short, are left out.
                shape = schema.get("items", {})
                items = [shape] * schema.get("minItems", 1 if shape else 0)
                return [self.value(item, name, depth) for item in schema.get("prefixItems", items)]
            case "integer":
                return int(self._number(schema, name))
            case "number":
                return self._number(schema, name)
            case "boolean":
                return name.replace("_", " ").casefold() in self._sentence
            case "null":
                return None
            case _:
                return self._string(schema, name)

    def _take(self, name: str, *kinds: str, money: bool = True) -> str | None:
        """The clue that follows the parameter's own name, as in "order 17", or else the first."""
        found = [(kind, clue) for kind in kinds for clue in self._clues[kind]]
        labels = [f"{word}{gap}" for word in words(name) for gap in (" ", " #", ' "', ": ")]
        best = [f for f in found if any(at + f[1].casefold() in self._sentence for at in labels)]
        best += [f for f in found if money or f[0] != "number" or f[1] not in self._money]
        if not best:
            return None
        kind, clue = best[0]
        self._clues[kind].remove(clue)
        return clue

    def _number(self, schema: Schema, name: str) -> float:
        # A number that was said is passed on as it is, so that a tool's limits can be tried.
        if said := self._take(name, "number"):
            said = said.replace(",", "")
            return float(said) if "." in said else int(said)
        low = schema.get("minimum", schema.get("exclusiveMinimum", -math.inf) + 1)
        high = schema.get("maximum", schema.get("exclusiveMaximum", math.inf) - 1)
        return min(max(1, low), high)

    def _string(self, schema: Schema, name: str) -> str:
        kinds = next((_HINTS[word] for word in reversed(words(name)) if word in _HINTS), ())
        # A sum of money is no id. An empty quotation is passed on, like a number out of bounds.
        said = self._take(name, *kinds or _ANY_STRING, money=False)
        return self._otherwise[: schema.get("maxLength")] if said is None else said
