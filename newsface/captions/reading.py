"""A caption file as clean cues. Cheap to import: each format's reader loads when it is needed."""

from __future__ import annotations

import re
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from newsface.captions.cards import Card, UnreadableCaptions
from newsface.captions.language import has_words
from newsface.captions.tape import from_first_frame
from newsface.errors import NewsfaceError
from newsface.files import open_file, read_text
from newsface.records import Cue

__all__ = ["has_words", "is_caption_file", "read_cues"]

LARGEST_FILE = 32 << 20  # bytes; a whole day of word-timed captions is about 12 MB
XML_HEAD = 4096  # bytes


class Format(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    signature: str  # a pattern found in the text
    module: str  # has read_cards(text) -> list[Card]


_SCC = r"\A\W*Scenarist_SCC|(?m:^\d\d:\d\d:\d\d[:;.,]\d\d(\s+[0-9a-fA-F]{4}){2}\b)"
_TTML = r"<(\w+:)?tt\s[^>]*xmlns"
FORMATS = (
    Format("WebVTT", (".vtt", ".webvtt"), r"\A\W*WEBVTT", "newsface.captions.vtt"),
    Format("SCC", (".scc",), _SCC, "newsface.captions.scc"),
    Format("TTML", (".ttml", ".dfxp"), _TTML, "newsface.captions.ttml"),
    Format("SRT", (".srt",), r"\d:\d\d[\d,.:; ]{0,12}\s?[-–—→]", "newsface.captions.srt"),
)


def is_caption_file(path: Path) -> bool:
    """By its suffix; but most .xml files beside a recording are metadata, so those are opened."""
    if path.suffix.lower() == ".xml":
        with suppress(NewsfaceError), open_file(path) as file:
            return bool(re.search(_TTML, file.read(XML_HEAD).replace(b"\0", b"").decode("latin-1")))
    return any(path.suffix.lower() in each.suffixes for each in FORMATS)


def read_cues(
    path: Path, media_duration: float | None = None, media_timecode: float | None = None
) -> tuple[Cue, ...]:
    """Given the video's length, times that start at a tape's timecode are brought back to it."""
    from newsface.captions.cleaning import clean

    try:
        cards, tape_start = _read_cards(path)
        cues = clean(cards)
        starts = [start for start in (media_timecode, tape_start) if start]
        return from_first_frame(cues, media_duration, starts) if media_duration else cues
    except UnreadableCaptions as error:
        raise NewsfaceError(f"Cannot use {path} as captions: {error}.") from error


def _read_cards(path: Path) -> tuple[list[Card], float]:
    """With the time at which their tape starts, where the format tells."""
    remedy = f"Give a caption file ({', '.join(each.name for each in FORMATS)})"
    with open_file(path) as file:
        if (size := file.seek(0, 2)) > LARGEST_FILE:
            raise UnreadableCaptions(f"at {size >> 20} MB it is far too large. {remedy}")
    try:
        text = read_text(path)
    except NewsfaceError as error:
        raise UnreadableCaptions(
            f"it is not text in UTF-8, UTF-16 or Windows-1252. {remedy}"
        ) from error
    if not text.strip("\ufeff\x00 \t\r\n"):
        raise UnreadableCaptions("it is empty. Copy or save it again")
    for each in FORMATS:
        if signature := re.search(each.signature, text):
            reader = import_module(each.module)
            cards = reader.read_cards(text)
            # A header with no cues is a silent programme's captions.
            if cards or (signature.start() == 0 and len(text.split()) < 20):
                return cards, reader.tape_start(text) if each.name == "SCC" else 0.0
    raise UnreadableCaptions(f"it holds no timed cues. {remedy}")
