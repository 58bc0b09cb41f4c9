"""Lays out a sequence diagram as SVG: its lanes, arrows and boxes."""

from dataclasses import dataclass
from itertools import accumulate
from unicodedata import east_asian_width

from markupsafe import Markup

from helpers.views.html import AMBER, BLUE
from helpers.views.image import GREY, INK, PALE_AMBER, PALE_BLUE, PALE_GREY, PAPER

_FONTS = "Helvetica,Arial,'Apple SD Gothic Neo','Malgun Gothic','Noto Sans CJK KR',sans-serif"
_SIZE, _ROW, _TOP, _PAD = 15, 29, 40, 12
_TEXT = Markup('<text x="{}" y="{}" text-anchor="{}" stroke="{}">{}</text>')
_BOX = Markup('<rect x="{}" y="{}" width="{}" height="23" rx="5" fill="{}" stroke="{}"/>')
_LANE = Markup('<path d="M{} 30V{}" stroke="#c3cad1"/>')
_ARROW = Markup(
    '<path d="M{0} {2}H{1}" stroke="{4}" stroke-width="1.6" stroke-dasharray="{5}"/>'
    '<path d="M{1} {2}l{3} -4.5v9z" fill="{4}"/>'
)
_PAGE = Markup(
    '<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" '
    'font-family="{2}" font-size="{3}" fill="{4}">'
    "<style>text{{paint-order:stroke;stroke-width:4px;stroke-linejoin:round}}</style>"
    '<rect width="{0}" height="{1}" fill="{5}"/>{6}</svg>'
)


@dataclass(frozen=True)
class Turn:
    """An arrow between two lanes, or a box on one lane when `source` is `target`."""

    source: str
    target: str
    label: str
    dashed: bool = False
    marked: bool = False


def text_width(text: str, size: int = _SIZE) -> int:
    """Estimate the width generously, in the unit of `size`. The reader's fonts are unknown."""
    return round(size * sum(map(_ems, text)))


def _ems(character: str) -> float:
    if character in "MWmw@%" or east_asian_width(character) in "WFA":
        return 1.0
    if character in " .,:;'\"{}[]()-fijlrt":
        return 0.37
    return 0.74 if character.isupper() or not character.isascii() else 0.59


def draw(lanes: list[str], turns: list[Turn]) -> str:
    """Return an SVG document with one row for each turn."""
    *centres, width = accumulate(_gaps(lanes, turns))
    x = dict(zip(lanes, centres, strict=True))
    height = _TOP + _ROW * len(turns) + 6
    shapes = []
    for lane in lanes:
        shapes += [_LANE.format(x[lane], height - 4), _box(x[lane], 7, lane, PALE_GREY, GREY)]
    for row, turn in enumerate(turns):
        top = _TOP + _ROW * row
        if turn.source != turn.target:
            shapes.append(_arrow(x[turn.source], x[turn.target], top, turn))
        else:
            colours = (PALE_AMBER, AMBER) if turn.marked else (PALE_BLUE, BLUE)
            shapes.append(_box(x[turn.source], top + 3, turn.label, *colours))
    return str(_PAGE.format(width, height, _FONTS, _SIZE, INK, PAPER, Markup().join(shapes)))


def _gaps(lanes: list[str], turns: list[Turn]) -> list[int]:
    """Return the space before each lane, and after the last, so that every label fits."""
    halves = [text_width(lane) // 2 + 2 * _PAD for lane in lanes]
    gaps = [left + right for left, right in zip([0, *halves], [*halves, 0], strict=True)]
    spans = [(sorted(map(lanes.index, (t.source, t.target))), text_width(t.label)) for t in turns]
    for (first, last), width in sorted(spans, key=lambda span: span[0][1] - span[0][0]):
        if first == last:
            for side in (first, first + 1):
                gaps[side] = max(gaps[side], width // 2 + 2 * _PAD)
        else:
            gaps[last] += max(0, width + 2 * _PAD - sum(gaps[first + 1 : last + 1]))
    return gaps


def _box(x: int, top: int, label: str, fill: str, edge: str) -> Markup:
    half = text_width(label) // 2 + _PAD
    box = _BOX.format(x - half, top, 2 * half, fill, edge)
    return box + _TEXT.format(x, top + 17, "middle", "none", label)


def _arrow(start: int, end: int, top: int, turn: Turn) -> Markup:
    way = 1 if end > start else -1
    colour, dashes = AMBER if turn.marked else GREY, "5 4" if turn.dashed else "none"
    line = _ARROW.format(start, end, top + 23, -9 * way, colour, dashes)
    anchor = "start" if way > 0 else "end"
    return _TEXT.format(start + _PAD * way, top + 17, anchor, PAPER, turn.label) + line
