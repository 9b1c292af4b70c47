"""TTML, and DFXP as its drafts were called. ttconv works out the timing."""

from __future__ import annotations

import html
import logging
import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree

from ttconv import model
from ttconv.imsc.reader import to_model

from newsface.captions.cards import Card, UnreadableCaptions
from newsface.captions.markup import plain_lines

logging.getLogger("ttconv").addHandler(logging.NullHandler())  # it reports every unknown style

_TT = "{http://www.w3.org/ns/ttml}"
_METADATA = "{http://www.w3.org/ns/ttml#metadata}"
_TIME_BASE = "{http://www.w3.org/ns/ttml#parameter}timeBase"
_ID = "{http://www.w3.org/XML/1998/namespace}id"
_DRAFTS = re.compile(r"http://www\.w3\.org/2006/\d\d/ttaf1")
_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)")
_TIME = re.compile(r"\d{2,}:[0-5]\d:([0-5]\d|60)(\.\d+|:\d{2,})?|\d+(\.\d+)?(h|m|s|ms|f|t)")


class _Piece(NamedTuple):
    begin: float
    end: float | None
    text: str


def read_cards(text: str) -> list[Card]:
    root = _parsed(text)
    for element in root.iter():
        for name in {"begin", "end", "dur"} & element.attrib.keys():
            element.set(name, _strict_time(element.attrib[name]))
    if root.get(_TIME_BASE) == "clock":  # the time of day, which is dealt with as for any format
        del root.attrib[_TIME_BASE]
    _tag_voices(root)
    try:
        document = to_model(ElementTree.ElementTree(root))
    except (ArithmeticError, RecursionError, TypeError, ValueError) as error:
        raise UnreadableCaptions(f"it is faulty TTML ({error}). Export it again") from error
    body = document and document.get_body()
    return list(_cards(body, 0.0, None)) if body else []


def _parsed(text: str) -> ElementTree.Element:
    if "<!ENTITY" in text:
        raise UnreadableCaptions("it declares XML entities, which captions never need. Remove them")
    text = _DRAFTS.sub(_TT[1:-1], text.lstrip("\ufeff \t\r\n"))
    try:
        # A bare & or an &nbsp; is no XML, but is often met. `plain_lines` reads them.
        return ElementTree.fromstring(_AMPERSAND.sub("&amp;", text))
    except ElementTree.ParseError as error:
        raise UnreadableCaptions(f"its XML is damaged ({error}). Export it again") from error


def _strict_time(written: str) -> str:
    """ttconv would take a time that it cannot read for none, and show the cue from the start."""
    time = written.strip().replace(",", ".").replace(";", ":")
    time = re.sub(r"^(?=\d:)", "0", time)
    time = re.sub(r"^(?=\d\d:\d\d(\.\d+)?$)", "00:", time)
    time = re.sub(r"^[\d.]+$", r"\g<0>s", time)
    if not _TIME.fullmatch(time):
        raise UnreadableCaptions(f"{written[:40]!r} is not a time. Write it like 00:01:02.500")
    return time


def _tag_voices(root: ElementTree.Element) -> None:
    """ttconv drops the speakers, so they are carried through it as WebVTT's voice tags."""
    names = {
        agent.get(_ID): agent.findtext(f"{_METADATA}name") or agent.get(_ID, "")
        for agent in root.iter(f"{_METADATA}agent")
    }
    for element in root.iter():
        agents = element.get(f"{_METADATA}agent", "").split()
        if element.tag in (f"{_TT}p", f"{_TT}span") and len(agents) == 1:
            name = html.escape(" ".join(names.get(agents[0], agents[0]).split()))
            element.text = f"<v {name}>{element.text or ''}"


def _times(element: model.ContentElement, begin: float, end: float | None) -> _Piece:
    """An element's own times count from its parent's start, and stop at its parent's end."""
    own_end = element.get_end()
    ends = [each for each in (end, own_end and begin + float(own_end)) if each is not None]
    return _Piece(begin + float(element.get_begin() or 0), min(ends, default=None), "")


def _cards(element: model.ContentElement, begin: float, end: float | None) -> Iterator[Card]:
    if not isinstance(element, model.P):
        begin, end, _ = _times(element, begin, end)
        for child in element:
            yield from _cards(child, begin, end)
        return
    pieces = list(_pieces(element, begin, end))
    worded = [piece for piece in pieces if plain_lines(piece.text)]
    if any(piece.begin or piece.end for piece in worded):
        start, last = min(piece.begin for piece in worded), max(p.end or 0 for p in worded)
        payload = "".join(piece.text for piece in pieces)
        yield Card(round(start, 3), round(last, 3), plain_lines(payload))


def _pieces(element: model.ContentElement, begin: float, end: float | None) -> Iterator[_Piece]:
    if isinstance(element, model.Text):
        yield _Piece(begin, end, re.sub(r"\s+", " ", element.get_text()))
    elif isinstance(element, model.Br):
        yield _Piece(begin, end, "\n")
    elif not isinstance(element, model.Rt | model.Rp):
        begin, end, _ = _times(element, begin, end)
        for child in element:
            yield from _pieces(child, begin, end)
