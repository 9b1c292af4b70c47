"""SubRip, with the speaker's name before the first caption of each turn."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from newsface.export.extract import Extract, timestamp

LONGEST_PAUSE = 5.0  # seconds, after which the name is given again


def write(extracts: Iterable[Extract]) -> Iterator[str]:
    (extract,) = extracts
    before = None
    for number, caption in enumerate(extract.captions, 1):
        text, who = caption.text, caption.who
        goes_on = before and before.who == who and before.gap(caption) < LONGEST_PAUSE
        if who and not text:
            text = f"[{who.label}]"
        elif before and not goes_on and not who:
            text = f">> {text}"  # or it would pass for more of the last speaker's words
        elif who and not goes_on:
            text = f"{who.label}: {text}"
        yield f"{number}\n{timestamp(caption.start, ',')} --> {timestamp(caption.end, ',')}\n"
        yield f"{_inert(text)}\n\n"
        before = caption


def _inert(text: str) -> str:
    """SubRip has no escapes, so what a player would take for markup becomes a look-alike."""
    text = re.sub(r"<(?=[/A-Za-z])([^<>]*)(>?)", lambda tag: f"‹{tag[1]}{tag[2] and '›'}", text)
    return re.sub(r"\{([^{}]*)\}", r"(\1)", text).replace("-->", "--›")
