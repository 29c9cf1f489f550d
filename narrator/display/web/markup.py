"""Elements as plain lists, `[tag, attributes, *children]`, in which a string is always text.

The live page gets them as JSON and builds nodes from them, and an exported game gets them through
ElementTree. No HTML is ever pasted together, so a name cannot become markup.
"""

from pathlib import Path
from typing import Any
from xml.etree import ElementTree

Node = list[Any]
STATIC = Path(__file__).parent / "static"


def el(selector: str, *children: Node | str | None, **attributes: object) -> Node:
    """`el("p.note", "Hello", aria_live="polite")`. Empty children, and None or False attributes, drop out."""
    tag, *classes = selector.split(".")
    given = {
        name.replace("_", "-"): "" if value is True else str(value)
        for name, value in attributes.items()
        if value is not None and value is not False
    }
    if named := " ".join(filter(None, classes)):
        given["class"] = named
    return [tag, given, *filter(None, children)]


def spoken(text: str) -> Node:
    """Text for screen readers alone."""
    return el("span.spoken", f" {text} ")


def icon(name: str, text: str = "") -> Node:
    return el(f"span.icon.{name}", spoken(text) if text else None, title=text or None)


def html(node: Node) -> str:
    return ElementTree.tostring(_element(node), encoding="unicode", method="html")


def _element(node: Node) -> ElementTree.Element:
    tag, attributes, *children = node
    element = ElementTree.Element(tag, attributes)
    for child in children:
        if not isinstance(child, str):
            element.append(_element(child))
        elif len(element):
            element[-1].tail = (element[-1].tail or "") + child
        else:
            element.text = (element.text or "") + child
    return element
