"""From the cards of any caption format to clean cues."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from newsface.captions.cards import Card
from newsface.captions.labels import lift_labels
from newsface.captions.repeats import without_repeats
from newsface.records import Cue

DAY = 86_400.0
CHARACTERS_PER_SECOND = 15  # of speech
LONGEST_GUESS = 5.0  # seconds that a cue with no usable end may last beyond its words


def clean(cards: Iterable[Card]) -> tuple[Cue, ...]:
    """In order of time, each word once, one speaker a cue."""
    ordered = sorted(_past_midnight(card for card in cards if card.lines), key=lambda c: c.start)
    cards = lift_labels(_with_ends(without_repeats(ordered)))
    cues = (cue for card in cards for cue in _by_speaker(card))
    return tuple(sorted(cues, key=lambda cue: cue.start))


def _past_midnight(cards: Iterable[Card]) -> Iterator[Card]:
    """Time-of-day captions start again from zero."""
    days, latest = 0, 0.0
    for card in cards:
        days += DAY * 0.9 < latest - card.start < DAY
        latest = card.start
        yield replace(card, start=card.start + days * DAY, end=card.end + days * DAY)


def _with_ends(cards: list[Card]) -> list[Card]:
    """A card that ends before it starts lasts until the next one, or as long as its words."""
    mended = []
    for card, following in pairwise([*cards, None]):
        assert card is not None
        if card.end <= card.start:
            end = card.start + sum(len(line.text) for line in card.lines) / CHARACTERS_PER_SECOND
            if following and following.start < end + LONGEST_GUESS:
                end = following.start
            card = replace(card, end=round(end, 3))
        mended.append(card)
    return mended


def _by_speaker(card: Card) -> Iterator[Cue]:
    parts = [
        (speaker, " ".join(line.text for line in lines))
        for speaker, lines in groupby(card.lines, key=lambda line: line.speaker)
    ]
    pace = card.duration / sum(len(text) for _, text in parts)
    start = card.start
    for speaker, text in parts:
        end = start + pace * len(text)
        yield Cue(round(start, 3), round(end, 3), text, speaker)
        start = end
