"""Which of a recording's caption tracks or channels to read."""

from __future__ import annotations

from collections.abc import Iterable

from newsface.captions.cards import Card
from newsface.captions.language import is_english
from newsface.records import Cue

FULL_ENOUGH = 0.25  # of the fullest track's letters; less is forced subtitles, or a few adverts


def best_track(tracks: Iterable[list[Card]]) -> list[Card]:
    """English, then the fullest."""
    texts = [
        (cards, " ".join(line.text for card in cards for line in card.lines)) for cards in tracks
    ]
    enough = FULL_ENOUGH * max((len(text) for _, text in texts), default=0)

    def merit(track: tuple[list[Card], str]) -> tuple[bool, int]:
        return len(track[1]) >= enough and is_english([Cue(0, 0, track[1])]), len(track[1])

    return max(texts, key=merit)[0] if texts else []
