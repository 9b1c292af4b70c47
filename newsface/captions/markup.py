"""A cue's payload as plain lines. SRT and WebVTT files borrow each other's markup freely."""

from __future__ import annotations

import html
import re
import unicodedata

from newsface.captions.cards import Line

_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>\n]*)>|</v>", re.I)
_BREAK = re.compile(r"<br\s*/?>|\\N", re.I)
# Only known tags: captioners also write <LAUGHTER>, and 3 < 5.
_TAG = re.compile(
    r"\x1b\[[\d;]*m|<rt>[^<]*</rt>|<[\d:.]{5,}>|\{\\[^{}]*\}|\{/?[biu]\}|"
    r"</?(?:[bciupsv]|em|strong|font|span|lang|ruby|rt)(?:[.\s][^<>]*)?>",
    re.I,
)
_ENTITY = re.compile(r"&(?:amp;)?(#?\w+;)")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")


def plain_lines(payload: str) -> tuple[Line, ...]:
    lines = []
    pieces = _VOICE.split(_BREAK.sub("\n", payload))
    for voice, piece in zip([None, *pieces[1::2]], pieces[::2], strict=True):
        speaker = plain(voice or "") or None
        lines += [Line(text, speaker) for row in piece.split("\n") if (text := plain(row))]
    return tuple(lines)


def plain(text: str) -> str:
    text = _ENTITY.sub(_character, _TAG.sub("", text))
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def _character(entity: re.Match[str]) -> str:
    return html.unescape(f"&{entity[1]}")
