"""Tickers and rolling credits: text that slides at an even speed."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from newsface.vision.text_edges import DENSE, Edges, Rect, bounds, patches, stroke_density

NARROWEST = 0.15  # of the frame's width
TALLEST = 0.1  # of its height
FASTEST = 0.3  # frames a second, across or up
SLOWEST = 2  # pixels between two looks
SAME = 0.75  # correlation with the earlier frame, once shifted
MOST_TRIED = 3


@dataclass(frozen=True)
class Slide:
    rect: Rect
    rolls: bool  # upwards; otherwise it crawls sideways

    def lane(self, frame: Rect) -> Rect:
        """The strip that it passes along."""
        across, down = (0, frame.height) if self.rolls else (frame.width, 0)
        return self.rect.grown(across, down).within(frame)


def sliding_text(now: Edges, before: Edges, grey: np.ndarray, earlier: np.ndarray) -> list[Slide]:
    """Line-shaped patches of strokes that the earlier frame holds in another place."""
    frame = bounds(grey)
    moved = stroke_density(now.strong & ~before.faint) > DENSE * 0.7
    lines = [
        rect.within(frame)
        for rect in patches(moved)
        if rect.width > NARROWEST * frame.width and 4 < rect.height < TALLEST * frame.height
    ]
    reach = FASTEST * (now.time - before.time)
    slides = []
    for rect in sorted(lines, key=lambda rect: -rect.width)[:MOST_TRIED]:
        # The ends of a ticker are entering and leaving, so only its middle can be matched.
        middle = rect.grown(-max(0, rect.width - frame.width // 5) // 2, 0)
        across = middle.grown(round(reach * frame.width), 0)
        below = middle._replace(bottom=middle.bottom + round(reach * frame.height))
        for rolls, search in ((False, across.within(frame)), (True, below.within(frame))):
            fit = cv2.matchTemplate(search.of(earlier), middle.of(grey), cv2.TM_CCOEFF_NORMED)
            _, best, _, (x, y) = cv2.minMaxLoc(fit)
            shift = abs(search.left + x - middle.left) + abs(search.top + y - middle.top)
            if best > SAME and shift >= SLOWEST:
                slides.append(Slide(rect, rolls))
                break
    return slides
