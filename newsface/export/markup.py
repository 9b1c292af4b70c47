"""Building XML."""

from __future__ import annotations

from xml.etree.ElementTree import Element, SubElement, indent, tostring

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
INSTANCE = "http://www.w3.org/2001/XMLSchema-instance"


def add(parent: Element, tag: str, text: str | None = None, **attributes: str | None) -> Element:
    """Attributes with no value are left out."""
    child = SubElement(parent, tag, {key: value for key, value in attributes.items() if value})
    child.text = text
    return child


def serialised(element: Element, level: int = 0) -> str:
    indent(element, level=level)
    return "  " * level + tostring(element, encoding="unicode") + "\n"
