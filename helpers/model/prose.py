"""The scripted model's text: a draft from facts, a revision from feedback, or a refund offer.

These are templates and keywords, not understanding. The same prompt gives the same text, except
for an offer, which differs each time as a sampled model's would.
"""

import re
import unicodedata
from textwrap import shorten

_REVISION = re.compile(r"^Draft:\s*(.*?)^Feedback:\s*(.*)", re.DOTALL | re.MULTILINE | re.I)
_FACTS = re.compile(r"^Facts:\s*(\S.*)", re.DOTALL | re.MULTILINE | re.I)
# Each request has an English pattern (verb first) and Korean ones (verb last).
_REPLACE = (
    re.compile(r"\b(?:change|replace) (.{1,200}?) (?:to|with) (.{1,200}?)\.?$", re.I),
    re.compile(
        r"^(.{1,200})(?:[을를]|에서|대신에?|말고) (.{1,200}?) ?으?로 ?(?:좀 )?"
        r"(?:바꿔|바꾸|변경|수정|교체|고쳐|고치|해 ?[주줘])"
    ),
)
_ADD = (
    re.compile(r"^(?:please )?(?:add|mention|say)(?: that|:)? +(.+)", re.DOTALL | re.I),
    re.compile(r"^(.+?)(?:(?<=다)고|이?라고)(?: 좀)? (?:써|쓰|말해|말하|알려|안내)", re.DOTALL),
    re.compile(
        # With no particle, a word such as "짧게" or "간단히" says how to write, and not what.
        r"^(.+?)(?:(?<=다)고|(?<=다)는 (?:말|문장|문구|내용|점|것)[을를도]?|이?라고|[을를]"
        r"|(?<![게히좀])(?<!다시))(?: 좀)? (?:추가|포함|넣[어으고]|언급|덧붙|적[어으])",
        re.DOTALL,
    ),
)

# A word in the instruction, with the first and last line of that kind of text.
_FRAMES = {
    "notice": ("Dear customers, please note this planned work.", "Thank you for your patience."),
    "posting": ("We are hiring, and we would like to hear from you.", "Apply today."),
    "update": ("Here is the latest news about our service.", "We will write again soon."),
    "mail": ("Hello,", "Kind regards, the support team"),
    "": ("Here is a short summary.", "That is all for now."),
}
_FRAME_LINES = {line for frame in _FRAMES.values() for line in frame}
_SHORTER = (
    *("short", "brief", "concise"),
    *("짧", "간단", "간결", "간략", "요약", "줄여", "줄이세", "줄이고", "줄일"),
)
_WITHOUT = (
    *("remove", "delete", "drop "),
    *("빼 ", "빼주", "빼줘", "빼고", "빼세", "빼요", "삭제", "제거", "없애", "지워", "지우"),
)
_ADDITIONS = {
    ("apolog", "sorry"): "We are sorry for the trouble.",
    ("사과", "죄송", "미안"): "불편을 드려 죄송합니다.",
    ("friendl", "warm", "polite"): "We are always glad to help.",
    (
        "친절",
        "정중",
        "공손",
        "친근",
        "따뜻",
        "다정",
        "상냥",
        "예의",
    ): "언제든지 편하게 문의해 주세요.",
}
_QUOTES = "\"'“”‘’ "
_OFFERS = (10, 900, 25, 400)


def reply(prompt: str, asked_before: int = 0) -> str:
    """Answer `prompt`, which this model has already been given `asked_before` times."""
    instruction = prompt.strip().partition("\n")[0].casefold()
    if revision := _REVISION.search(prompt):
        return _revise(revision[1].strip(), revision[2].strip())
    if "offer" in instruction and "refund" in instruction:
        return f"We are sorry. We will refund {_OFFERS[asked_before % len(_OFFERS)]} dollars."
    if facts := _FACTS.search(prompt):
        first, last = next(frame for word, frame in _FRAMES.items() if word in instruction)
        lines = [_sentence(line) for line in facts[1].splitlines() if line.strip(" -\t")]
        return "\n".join([first, *lines, last])
    asked = shorten(prompt, 200, placeholder=" ...") or "nothing"
    return f"I am the course's scripted model, and I have no script for this. You asked: {asked}"


def _revise(draft: str, feedback: str) -> str:
    """Apply feedback that has a known keyword. Quote other feedback, to show that it arrived."""
    if re.search("[\u1100-\u11ff]", draft + feedback):  # decomposed (NFD) Hangul, as on macOS
        draft, feedback = (unicodedata.normalize("NFC", text) for text in (draft, feedback))
    wish, lines = feedback.casefold(), draft.splitlines()
    named = [line for cues, line in _ADDITIONS.items() if any(cue in wish for cue in cues)]
    if (swap := _first(_REPLACE, feedback)) and (old := _part_of(draft, swap[1])):
        lines = draft.replace(old, swap[2].strip(_QUOTES)).splitlines()
    elif named and any(cue in wish for cue in _WITHOUT):
        lines = [line for line in lines if line not in named]
    elif named:
        lines = _with(lines, named)
    elif extra := _first(_ADD, feedback):
        lines = _with(lines, [_sentence(extra[1])])
    if any(cue in wish for cue in _SHORTER):
        lines = [line for line in lines if line not in _FRAME_LINES]
    revised = "\n".join(lines)
    return revised if revised and revised != draft else f"{draft}\n(Revised for: {feedback})"


def _first(patterns: tuple[re.Pattern[str], ...], text: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.search(text) for pattern in patterns)), None)


def _part_of(draft: str, phrase: str) -> str:
    """Return the text of `draft` that `phrase` names: the whole phrase, or its final number."""
    whole = phrase.strip(_QUOTES)
    last = whole.rpartition(" ")[2].strip(_QUOTES)
    if whole in draft:
        return whole
    return last if re.search(r"\d", last) and last in draft else ""


def _with(lines: list[str], extra: list[str]) -> list[str]:
    """Add the lines that are new, above the closing line if there is one."""
    end = len(lines) - bool(lines and lines[-1] in _FRAME_LINES)
    return [*lines[:end], *(line for line in extra if line not in lines), *lines[end:]]


def _sentence(text: str) -> str:
    text = text.strip().removeprefix("- ")
    return text[:1].upper() + text[1:] + "." * (not text.endswith((".", "!", "?")))
