"""What the picture and the pauses add to the odds that a story begins at a place.

These weights are set by judgement, not learned: staged video would teach only its own habits.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
from rapidfuzz.fuzz import token_set_ratio

from newsface.captions.folding import fold
from newsface.conclusions import Appearance
from newsface.naming.boundaries.places import Places
from newsface.records import Floats, Overlay, Picture, Span

TEASER = 4.0
BLACK = 3.0
AT_A_CUT = 0.5
WITHIN_A_SHOT = -1.0
ANCHOR_RETURNS = 1.0
HEADLINE_CHANGES = 1.5
HEADLINE_STAYS = -2.5
LONG_PAUSE = 3.0  # the most that a pause adds

NEAR = 2.0  # seconds
LONGEST_TEASER = 45.0
USUAL_PAUSE, FULL_PAUSE = 2.5, 30.0
HEADLINE_SECONDS, HEADLINE_WORDS = 7.0, 3
HEADLINE_DELAY = 12.0  # seconds from a story's start to its headline
HEADLINE_LAPSE = 90.0  # how long a headline may be off the screen and still stand
FURNITURE = 0.7  # text that spans this share of a programme is its title or a logo
SAME_TEXT = 80


def pause_odds(places: Places) -> Floats:
    excess = np.log(np.clip(places.pauses, USUAL_PAUSE, FULL_PAUSE) / USUAL_PAUSE)
    return LONG_PAUSE * excess / np.log(FULL_PAUSE / USUAL_PAUSE)


def teaser_odds(places: Places, breaks: Sequence[Span]) -> Floats:
    """`Still to come` before a break opens a list of other stories, with other people's names."""
    starts = np.array([*(span.start for span in breaks), np.inf])
    wait = starts[np.searchsorted(starts, places.times)] - places.times
    return np.where(wait < LONGEST_TEASER, TEASER, -TEASER / 2) * places.signs.get("next-teases", 0)


def picture_odds(places: Places, picture: Picture, appearances: Sequence[Appearance]) -> Floats:
    times = places.times
    blanks = [shot.end for shot in picture.shots if shot.kind != "picture"]
    cuts = [shot.start for shot in picture.shots[1:]]
    odds = BLACK * _near(times, blanks)
    if cuts:
        odds += np.where(_near(times, cuts), AT_A_CUT, WITHIN_A_SHOT)
    on_camera = [each.start for each in appearances if each.speaking and each.track is not None]
    returns = places.signs["changes"] * places.signs["host"] * places.signs["absent"]
    odds += ANCHOR_RETURNS * returns * _near(times, on_camera)
    return odds + _headline_odds(times, picture)


def _near(times: Floats, events: Sequence[float]) -> Floats:
    ordered = np.sort(events)
    return 1.0 * (np.searchsorted(ordered, times + NEAR) > np.searchsorted(ordered, times - NEAR))


def _headline_odds(times: Floats, picture: Picture) -> Floats:
    stays, changes = np.zeros((2, len(times)))
    duration = max((shot.end for shot in picture.shots), default=0.0)
    for start, end in _headlines(picture.overlays):
        if end - start < FURNITURE * duration:
            stays[(times > start + NEAR) & (times < end - NEAR)] = 1
            changes[(times > start - HEADLINE_DELAY) & (times <= start + NEAR)] = 1
            changes[np.abs(times - end) <= NEAR] = 1
    return np.where(changes, HEADLINE_CHANGES, HEADLINE_STAYS * stays)


def _headlines(overlays: Sequence[Overlay]) -> Iterator[tuple[float, float]]:
    """When each headline stood, across the banners and pictures that interrupt it."""
    standing: list[tuple[str, float, float]] = []
    for line in sorted(overlays, key=lambda line: line.start):
        text = fold(line.text)
        if line.moving or len(text.split()) < HEADLINE_WORDS or line.duration < HEADLINE_SECONDS:
            continue
        start, end, kept = line.start, line.end, []
        for earlier in standing:
            if line.start - earlier[2] > HEADLINE_LAPSE:
                yield earlier[1:]
            elif token_set_ratio(text, earlier[0]) >= SAME_TEXT:
                start, end = min(start, earlier[1]), max(end, earlier[2])
            else:
                kept.append(earlier)
        standing = [*kept, (text, start, end)]
    yield from (headline[1:] for headline in standing)
