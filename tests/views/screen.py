"""Using a panel as a reviewer would, without a browser."""

import ipywidgets as widgets

from helpers.views.review.card import Card


def find(widget, kind):
    own = [widget] if isinstance(widget, kind) else []
    return own + [found for child in getattr(widget, "children", ()) for found in find(child, kind)]


def cards(panel):
    return find(panel, Card)


def buttons(widget):
    return {button.description: button for button in find(widget, widgets.Button)}


def click(widget, name):
    [button] = [button for button in find(widget, widgets.Button) if button.description == name]
    button.click()


def field(widget, name):
    [found] = [box for box in find(widget, widgets.ValueWidget) if box.description == name]
    return found


def fill(widget, name, text):
    """Type in a box, or pick a choice by its label."""
    box = field(widget, name)
    setattr(box, "label" if box.has_trait("label") else "value", text)
    return box


def html(widget):
    return "".join(part.value for part in find(widget, widgets.HTML))
