"""SubRip. The only module that imports pysrt, which is under the GPL."""

from __future__ import annotations

from pysrt import SubRipItem

from newsface.captions.blocks import find_blocks
from newsface.captions.cards import Card
from newsface.captions.markup import plain_lines


def read_cards(text: str) -> list[Card]:
    blocks = find_blocks(text, webvtt=False)
    items = (SubRipItem.from_lines([*block.strict(","), ""]) for block in blocks)
    return [
        Card(item.start.ordinal / 1000, item.end.ordinal / 1000, plain_lines(item.text))
        for item in items
    ]
