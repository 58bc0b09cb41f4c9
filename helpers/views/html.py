"""The course's one visual style, and the one way by which text gets into HTML.

Styles are inline, text keeps the page's colour and fills are translucent. So an output reads in
light and dark themes, and in an exported page. `Markup.format` escapes what it is given.
"""

from dataclasses import dataclass
from typing import Literal

import regex
from markupsafe import Markup

from helpers.language import current

BLUE, AMBER, GREEN, RED = "#3b82d6", "#d98a00", "#2e9e5b", "#dc4c4c"
RULE = "1px solid rgba(128,128,128,.4)"
TINT = "rgba(128,128,128,.1)"

Tone = Literal["info", "wait", "good", "bad"]
_COLOURS = {"info": BLUE, "wait": AMBER, "good": GREEN, "bad": RED}

# Control characters, and marks that hide or reorder text, could make a reviewer misread a request.
# Emoji and several scripts are spelt with some of them, so those uses are matched first, and kept.
_INVISIBLE = regex.compile(
    r"""(?P<ordinary>
        \r\n
      | \U0001F3F4\U000E0067\U000E0062[\U000E0061-\U000E007A]{3}\U000E007F  # flags of Britain
      | [0-9\#*]\uFE0F\u20E3
      | (?<=\p{Extended_Pictographic})[\uFE0E\uFE0F]
      | (?<=\p{Extended_Pictographic}[\uFE0F\p{Emoji_Modifier}]?)\u200D(?=\p{Extended_Pictographic})
      | (?<=\p{Han})[\uFE00-\uFE02\U000E0100-\U000E01EF]
      | (?<=[\p{Arabic}\p{Canonical_Combining_Class=Virama}])[\u200C\u200D]
      | (?<=[\p{Arabic}\p{Hebrew}])[\u200E\u200F\u061C]
      | (?<=[\p{Thai}\p{Khmer}\p{Lao}\p{Myanmar}])\u200B
    )
    | [\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cs}\u2028\u2029\u2800\uFFF9-\uFFFC--\t\n]""",
    regex.VERBOSE | regex.VERSION1,
)


@dataclass(frozen=True, repr=False)
class View:
    """An output in two forms: plain text, and HTML."""

    text: str
    html: Markup

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return page(self.html)


def page(body: Markup) -> str:
    """Wrap a whole output. The classes stop MathJax from reading "$5 or $9" as a formula."""
    return str(
        Markup(
            '<div class="mathjax_ignore tex2jax_ignore" style="line-height:1.45;max-width:56em;'
            'font-size:var(--jp-content-font-size1,14px);white-space:normal{}">{}</div>'
        ).format(f";{rule}" if (rule := line_breaking()) else "", body)
    )


def line_breaking() -> str:
    """The language's CSS, if it needs any. A browser would break a Korean word at any syllable."""
    return "word-break:keep-all" if current() == "ko" else ""


def visible(text: str) -> str:
    """Spell out each character that a reader could not see, as in [U+202E]."""
    return _INVISIBLE.sub(lambda found: found["ordinary"] or f"[U+{ord(found[0]):04X}]", text)


def hidden_characters(text: str) -> list[str]:
    """The characters of `text` that `visible` spells out."""
    return [found[0] for found in _INVISIBLE.finditer(text) if not found["ordinary"]]


def words(text: str) -> Markup:
    """Show `text` as it is, with its line breaks and spaces."""
    template = '<span style="white-space:pre-wrap;overflow-wrap:break-word">{}</span>'
    return Markup(template).format(visible(text))


def heading(text: str) -> Markup:
    """A small title above a table or a picture."""
    return Markup('<div style="font-weight:600;margin:.4em 0 .2em">{}</div>').format(words(text))


def callout(tone: Tone, title: str, body: str = "") -> Markup:
    """A box with a coloured edge. The title must say in words what the colour says."""
    return Markup(
        '<div style="border-left:4px solid {};background:{};padding:.45em .8em;margin:.3em 0">'
        "<b>{}</b> {}</div>"
    ).format(_COLOURS[tone], TINT, title, body if isinstance(body, Markup) else words(body))


def note(tone: Tone, title: str, message: str = "") -> View:
    """A callout of plain text, as an output of its own."""
    return View(f"{title} {message}".strip(), callout(tone, title, message))
