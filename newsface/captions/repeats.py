"""Taking out the lines that rolling captions show again, while words said twice stay."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from newsface.captions.cards import Card, Line

NEIGHBOURS = 3  # cards either side that are asked whether the captions are rolling
FEWEST_WORDS = 3  # carried over to a card that adds to them; speakers do repeat one or two
FLASH = 0.1  # seconds; nobody was meant to read a card this brief


def without_repeats(cards: Sequence[Card]) -> list[Card]:
    carried = [0, *(_carried(before.lines, card.lines) for before, card in pairwise(cards))]
    rolls = [False] + [
        count > 0 and (card.lines != before.lines or card.duration < FLASH)
        for count, (before, card) in zip(carried[1:], pairwise(cards), strict=True)
    ]
    kept: list[Card] = []
    for index, card in enumerate(cards):
        count = carried[index]
        if count and _is_carried_over(cards, rolls, index, count):
            # The last line carried over may have grown, a word or a letter at a time.
            grown = card.lines[count - 1]
            alone = count == len(card.lines) and card.duration >= FLASH
            if grown != kept[-1].lines[-1] or alone:
                end = card.end if count == len(card.lines) else kept[-1].end
                kept[-1] = Card(kept[-1].start, end, (*kept[-1].lines[:-1], grown))
            card = replace(card, lines=card.lines[count:])
        if card.lines:
            kept.append(card)
    return kept


def _carried(before: tuple[Line, ...], lines: tuple[Line, ...]) -> int:
    """How many of the first lines were the last lines of the card before."""
    for count in range(min(len(before), len(lines)), 0, -1):
        old, new = before[-1], lines[count - 1]
        goes_on = old.speaker == new.speaker and new.text.startswith(old.text)
        if goes_on and before[-count:-1] == lines[: count - 1]:
            return count
    return 0


def _is_carried_over(cards: Sequence[Card], rolls: list[bool], index: int, count: int) -> bool:
    before, card = cards[index - 1], cards[index]
    if card.lines == before.lines and card.start < before.middle:
        return True  # one cue written twice, as at the joins of a stream
    nearby = rolls[max(1, index - NEIGHBOURS) : index + NEIGHBOURS + 1]
    rolling = sum(nearby) > len(nearby) / 2
    if not rolls[index]:
        return rolling and count > 1
    words = sum(len(line.text.split()) for line in before.lines[-count:])
    scrolled = count < len(card.lines) and words >= FEWEST_WORDS
    return (rolling and sum(nearby) > 1) or card.duration < FLASH or scrolled
