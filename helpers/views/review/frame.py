"""A panel's outer box: its style sheet, and the notice that its kernel has ended."""

from functools import cache
from importlib.resources import files
from typing import Any

import ipywidgets as widgets
from IPython.display import publish_display_data

from helpers.language import tr
from helpers.views.html import line_breaking
from helpers.views.live import LiveBox

# After a restart and a reload, JupyterLab has no widget left to draw, and says "model not found".
# This second output stays hidden unless the output before it is such an error.
_FAILED = ".jp-OutputArea-child:has(>.jp-OutputArea-output.jupyter-widgets)"
_IF_LOST = (
    "<style>.jp-OutputArea-child:has(.hitl-lost){display:none}"
    f"{_FAILED}+.jp-OutputArea-child:has(.hitl-lost){{display:flex}}"
    f"{_FAILED}+* .hitl-lost{{display:block!important}}</style>"
)


class PanelOutput(LiveBox):
    """A displayed box that holds a panel, and says what to run if JupyterLab has lost it."""

    def _ipython_display_(self, **_: Any) -> None:
        publish_display_data(self._repr_mimebundle_())
        lost = f'{_IF_LOST}<div class="hitl-lost" style="display:none">{_gone()}</div>'
        publish_display_data({"text/plain": "", "text/html": lost})


class Frame(PanelOutput):
    """The outermost box of a panel."""

    def __init__(self, children: list[widgets.Widget]) -> None:
        breaking = f".hitl-frame {{ {rule} }}" if (rule := line_breaking()) else ""
        style = widgets.HTML(
            f"<style>{_style_sheet()}{breaking}</style>", layout={"display": "none"}
        )
        gone = widgets.HTML(_gone()).add_class("hitl-gone")
        super().__init__([style, gone, *children])
        self.add_class("hitl-frame").add_class("mathjax_ignore")


def _gone() -> str:
    title = tr("This panel no longer works, because its kernel has ended.")
    advice = tr("Run the cells above it, and then this cell again.")
    return f"<b>{title}</b> {advice}"


@cache
def _style_sheet() -> str:
    return (files("helpers.views.review") / "panel.css").read_text(encoding="utf-8")
