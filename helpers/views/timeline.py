"""A record of which code ran, in which call to the graph."""

from markupsafe import Markup

from helpers.language import tr
from helpers.views.html import AMBER, BLUE, RULE, page
from helpers.views.tables import cell, grid, header

_NEW_CALL = f"border-left:{RULE}"
_MARK = Markup('<span style="color:{}">{}</span>')


class Timeline:
    """Counts the marks that nodes make, and draws them in order.

    The marks are not in the graph's state, because a node that pauses saves no state update.
    """

    def __init__(self) -> None:
        self.start(tr("run"))

    def start(self, label: str) -> None:
        """Forget all marks and begin the first section."""
        self._sections: list[tuple[str, list[str]]] = [(label, [])]

    def then(self, label: str) -> None:
        """Begin the next section, such as a resume."""
        self._sections.append((label, []))

    def mark(self, step: str) -> None:
        """Note that `step` is running now."""
        self._sections[-1][1].append(step)

    def count(self, step: str) -> int:
        """Return how often `step` has run since `start`."""
        return self._marks().count(step)

    def _marks(self) -> list[str]:
        return [step for _, steps in self._sections for step in steps]

    def __repr__(self) -> str:
        nothing = tr("nothing")
        lines = (f"{label}: {', '.join(steps) or nothing}" for label, steps in self._sections)
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        titles = [header(label, len(steps) or 1, _NEW_CALL) for label, steps in self._sections]
        rows = [[header(tr("time →")), *titles, header(tr("runs"), style=_NEW_CALL)]]
        rows += map(self._row, dict.fromkeys(self._marks()))
        legend = Markup("<small>{} {} &nbsp; {} {}</small>").format(
            _MARK.format(BLUE, "●"), tr("first run"), _MARK.format(AMBER, "▲"), tr("ran again")
        )
        return page(grid(rows) + legend)

    def _row(self, step: str) -> list[Markup]:
        row, runs = [header(step)], 0
        for _, steps in self._sections:
            for n, marked in enumerate(steps or [None]):
                symbol = Markup()
                if marked == step:
                    symbol = _MARK.format(AMBER, "▲") if runs else _MARK.format(BLUE, "●")
                    runs += 1
                row.append(cell(symbol, "text-align:center;" + ("" if n else _NEW_CALL)))
        return [*row, cell(Markup("<b>{}</b>").format(runs), _NEW_CALL)]
