"""A picture of a graph, drawn on this machine by Graphviz."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape, unescape
from typing import Any

import pygraphviz
from langchain_core.runnables import RunnableConfig

from helpers.language import ENGLISH, current, tr
from helpers.views.html import AMBER, BLUE, View, visible
from helpers.views.image import GREY, INK, PALE_AMBER, PALE_BLUE, PALE_GREY, PAPER, svg_image
from helpers.views.sequence_svg import text_width

_ENDS = {"__start__": "START", "__end__": "END"}
_FONT, _POINTS = "Helvetica", 12


def draw_graph(graph: Any, config: RunnableConfig | None = None) -> View:
    """Draw a compiled graph. With `config`, mark the nodes at which that thread is paused."""
    if not hasattr(graph, "get_graph"):
        raise TypeError(tr("draw_graph() needs a compiled graph: call builder.compile() first."))
    shape = graph.get_graph()
    tasks = graph.get_state(config).tasks if config else ()
    paused = sorted({task.name for task in tasks if task.interrupts})

    dot = pygraphviz.AGraph(directed=True, strict=False, rankdir="LR", bgcolor=PAPER, pad=0.15)
    dot.graph_attr.update(nodesep=0.3, ranksep=0.4)
    dot.node_attr.update(fontname=_FONT, fontsize=_POINTS, fontcolor=INK, shape="box", height=0.4)
    dot.node_attr.update(style="rounded,filled", color=BLUE, fillcolor=PALE_BLUE)
    dot.edge_attr.update(fontname=_FONT, fontsize=10, fontcolor=INK, color=GREY)
    ids = {name: f"n{n}" for n, name in enumerate(shape.nodes)}
    for name, node_id in ids.items():
        if name in _ENDS:
            dot.add_node(node_id, label=_ENDS[name], color=GREY, fillcolor=PALE_GREY)
        elif name in paused:
            label = _literal(name) + "\\n" + tr("(paused here)")
            dot.add_node(node_id, label=label, color=AMBER, fillcolor=PALE_AMBER, penwidth=2.5)
        else:
            dot.add_node(node_id, label=_literal(name))
    if current() != ENGLISH:
        for node in dot.nodes():
            node.attr["width"] = _inches_for(node.attr["label"])

    arrows = []
    for edge in sorted(shape.edges, key=lambda edge: (ids[edge.source], ids[edge.target])):
        extra = {"label": _literal(str(edge.data))} if edge.data else {}
        style = "dashed" if edge.conditional else "solid"
        dot.add_edge(ids[edge.source], ids[edge.target], style=style, arrowsize=0.8, **extra)
        source, target = (_ENDS.get(name, name) for name in (edge.source, edge.target))
        arrows.append(
            tr("{source} may go to {target}", source=source, target=target)
            if edge.conditional
            else tr("{source} goes to {target}", source=source, target=target)
        )

    text = tr("Graph: {arrows}.", arrows="; ".join(arrows))
    if paused:
        text += " " + tr("Paused at {nodes}.", nodes=", ".join(paused))
    with _native_warnings_muted():
        svg = dot.draw(format="svg", prog="dot")
    return View(visible(text), svg_image(svg, visible(text)))


def _inches_for(label: str) -> float:
    """Return a node's width. Graphviz measures with local fonts, which may lack Hangul."""
    widest = max(text_width(line, _POINTS) for line in unescape(label).split("\\n"))
    return round(max(0.75, widest / 72 + 0.2), 2)


def _literal(text: str) -> str:
    """Escape text for a DOT label, where "<" could start HTML and a backslash an escape."""
    return escape(visible(text)).replace("\\", "\\\\")


@contextmanager
def _native_warnings_muted() -> Iterator[None]:
    """Hide the warnings that pygraphviz's bundled Fontconfig prints about system font settings."""
    stderr = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)
