"""What a format's reader hands to the cleaning: the screen's lines, as they were shown."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from newsface.records import Span


class Line(NamedTuple):
    text: str  # no markup, single spaces, never empty
    speaker: str | None = None


@dataclass(frozen=True)
class Card(Span):
    lines: tuple[Line, ...]


class UnreadableCaptions(ValueError):
    """A reader's complaint, with its remedy. The caller adds the file's name."""
