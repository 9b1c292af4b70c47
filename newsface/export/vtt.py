"""WebVTT, with each speaker in a voice tag."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from html import escape

from newsface.export.extract import Extract, Part, timestamp

HEADER = """WEBVTT

NOTE
Speakers named by newsface. Words of class "machine" are under a name that is a machine's guess,
and those of class "confirmed" under one that a person has confirmed.
"""


def write(extracts: Iterable[Extract]) -> Iterator[str]:
    (extract,) = extracts
    yield HEADER
    for number, caption in enumerate(extract.captions, 1):
        yield f"\n{number}\n{timestamp(caption.start)} --> {timestamp(caption.end)}\n"
        yield f"{_payload(caption)}\n"


def _payload(caption: Part) -> str:
    who = caption.who
    if who is None:
        return escape(caption.text, quote=False)
    words = escape(caption.text or f"[{who.label}]", quote=False)  # players hide voice tags
    return f"<v {escape(who.called, quote=False)}><c.{who.status}>{words}</c></v>"
