"""A line of text while it is on screen, and the vote among its readings."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from newsface.records import Box, Overlay
from newsface.vision.text_edges import Rect
from newsface.vision.text_models import Reading

LEAST_CONFIDENCE = 0.6
SURE_LETTER = 0.9
CROWDED = 1.9  # steps a letter; with fewer, the reader drops letters and stays sure
ROOMY = 2.7
MOST_READINGS = 3
LONGEST_REREAD = 60  # characters
FLICKER = 0.6  # seconds


@dataclass(eq=False)
class Line:
    rect: Rect
    start: float
    last_seen: float
    readings: list[Reading] = field(default_factory=list)

    @property
    def best(self) -> Reading:
        votes: dict[str, float] = defaultdict(float)
        for reading in self.readings:
            room = min(1.0, reading.steps_a_letter / CROWDED)
            votes[reading.text] += room * (reading.confidence + reading.weakest)
        winner = max(votes, key=votes.__getitem__)
        return max(reading for reading in self.readings if reading.text == winner)

    @property
    def is_text(self) -> bool:
        return self.best.confidence >= LEAST_CONFIDENCE and len(self.best.text) > 1

    @property
    def is_number(self) -> bool:
        """A clock, a score or a temperature."""
        text = self.best.text
        return self.is_text and any(map(str.isdigit, text)) and sum(map(str.isalpha, text)) <= 4

    @property
    def in_doubt(self) -> bool:
        """Whether it could be a name, and another reading could change it."""
        best, texts = self.best, [reading.text for reading in self.readings]
        wordy = self.rect.width > 3 * self.rect.height and len(best.text) < LONGEST_REREAD
        if not wordy or self.is_number or len(texts) >= MOST_READINGS:
            return False
        if len(texts) > 1:
            return self.is_text and len(set(texts)) == len(texts)
        return best.weakest < SURE_LETTER or best.steps_a_letter < CROWDED

    @property
    def next_stretch(self) -> float:
        """Another width makes other mistakes, which is what a vote needs."""
        roomy = min(max(ROOMY / self.readings[0].steps_a_letter, 1.15), 1.8)
        return roomy if len(self.readings) == 1 else (1 + roomy) / 2

    def overlay(self, end: float, frame: Rect, moving: bool) -> Overlay:
        rect, best = self.rect, self.best
        x, y = 1 / frame.width, 1 / frame.height
        box = Box(rect.left * x, rect.top * y, rect.width * x, rect.height * y)
        # One doubtful letter is what spoils a name, and the mean alone would hide it.
        confidence = (3 * best.confidence + best.weakest) / 4
        return Overlay(self.start, end, best.text, box, confidence, moving)


def join_repeats(overlays: Iterable[Overlay]) -> tuple[Overlay, ...]:
    """One line for each run of the same words in the same place, through flickers and wipes."""
    joined: list[Overlay] = []
    latest: dict[str, int] = {}
    for line in sorted(overlays, key=lambda line: (line.start, line.box.y, line.box.x)):
        last = joined[latest[line.text]] if line.text in latest else None
        if last and last.gap(line) <= FLICKER and last.box.iou(line.box) > 0.5:
            joined[latest[line.text]] = replace(last, end=max(last.end, line.end))
        else:
            latest[line.text] = len(joined)
            joined.append(line)
    return tuple(joined)
