"""The browser's side of an explorer, and what stands in for it in a saved notebook."""

from pathlib import Path

import anywidget
import ipywidgets as widgets
import traitlets
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont

from minimaxlab.course.kit.style import INK, NOTICE

REVIVAL = "To bring it alive, run the cells down to this one: Shift+Enter, or Run > Run All Cells."
SAVED = f"A saved picture. {REVIVAL}"


class Screen(anywidget.AnyWidget):
    """An image with a few lines of text under it."""

    _esm = Path(__file__).with_name("screen.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("screen.css").read_text(encoding="utf-8")
    png = traitlets.Bytes().tag(sync=True)
    summary = traitlets.Unicode().tag(sync=True)
    alt = traitlets.Unicode().tag(sync=True)
    width = traitlets.Int().tag(sync=True)
    height = traitlets.Int().tag(sync=True)
    revival = traitlets.Unicode(REVIVAL).tag(sync=True)
    #: what can be dragged on: left, bottom, width and height, as shares of the image
    pads: traitlets.List = traitlets.List().tag(sync=True)


def with_notice(image: Image.Image) -> Image.Image:
    """The image under a strip that says why it has no controls."""
    noticed = Image.new("RGB", (image.width, image.height + 28), NOTICE)
    noticed.paste(image, (0, 28))
    font = ImageFont.truetype(str(findfont("DejaVu Sans")), 15)
    ImageDraw.Draw(noticed).text((10, 14), SAVED, INK, font, anchor="lm")
    return noticed


def close(widget: widgets.Widget) -> None:
    """Close a widget and all of its parts, which ipywidgets would keep for ever."""
    parts = [getattr(widget, name) for name in ("layout", "style") if widget.has_trait(name)]
    for part in [*getattr(widget, "children", []), *parts]:
        close(part)
    widget.close()
