"""Embeds an SVG in an <img> tag, which Jupyter shows even in an untrusted notebook."""

from base64 import b64encode

from markupsafe import Markup

# A picture brings its own light background, since an image cannot follow the page's theme.
INK, PAPER, GREY = "#1f2933", "#fafbfc", "#66727f"
PALE_BLUE, PALE_AMBER, PALE_GREY = "#e8f1fb", "#fff1d6", "#eceff2"

_IMAGE = Markup(
    '<img alt="{}" style="max-width:100%;height:auto" src="data:image/svg+xml;base64,{}">'
)


def svg_image(svg: bytes, alt: str) -> Markup:
    """Return the <img> tag. `alt` must describe all that the picture shows."""
    return _IMAGE.format(alt, b64encode(svg).decode("ascii"))
