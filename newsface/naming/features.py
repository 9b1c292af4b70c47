"""The eight features of the 2005 paper's Table 1, for an appearance and the names of its story."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import lru_cache

from rapidfuzz import fuzz

from newsface.captions.spelling import fold
from newsface.conclusions import Appearance, Role
from newsface.naming.candidates import name_femininity
from newsface.naming.words.reading import STAFF, Reading
from newsface.naming.words.script import Spoken
from newsface.records import Overlay, Span

EVEN_PITCH = 158.0  # hertz: as likely a woman's voice as a man's
PITCH_OVERLAP = 0.15  # in log hertz; the two overlap widely, so the cue stays soft
FURTHEST = 120.0  # seconds; also the distance of a name that is never spoken
LEAST_OVERLAP = 0.3  # seconds that an overlay must share with a face


def gender_match(pitch: float | None, femininity: float) -> float:
    """From -1 to 1, how well a voice goes with a given name; 0 if either is unknown."""
    return math.tanh(math.log(pitch / EVEN_PITCH) / PITCH_OVERLAP) * femininity if pitch else 0.0


class TableOne:
    """Measures appearances against the mentions of one programme."""

    def __init__(self, reading: Reading, overlays: Sequence[Overlay]) -> None:
        self.script = reading.script
        self.staff: dict[int, float] = {}
        for mention, staff in zip(self.script.spoken, reading.meanings[:, STAFF], strict=True):
            self.staff[mention.person] = max(self.staff.get(mention.person, 0), float(staff))
        self.lines: dict[int, list[Overlay]] = {}  # by each minute that they are on screen
        for overlay in overlays:
            for minute in _minutes(overlay) if not overlay.moving else ():
                self.lines.setdefault(minute, []).append(overlay)

    def measure(
        self,
        appearance: Appearance,
        role: Role | None,
        pitch: float | None,
        names: Mapping[str, Sequence[Spoken]],
    ) -> dict[str, tuple[dict[str, float], Spoken | None]]:
        """For each name with its mentions: the eight features and the nearest mention."""
        nearest = {name: _nearest(mentions, appearance) for name, mentions in names.items()}
        distance = {name: _distance(mention, appearance) for name, mention in nearest.items()}
        lines = self._text_over(appearance)
        table = {}
        for rank, name in enumerate(sorted(names, key=distance.__getitem__), 1):
            mention = nearest[name]
            staff = self.staff[mention.person] if mention else 0.0
            order = 0
            if mention and not appearance.contains(mention.time):
                order = -1 if mention.time < appearance.start else 1
            voices = (self.script.turns[each.turn].speaker for each in names[name])
            surname_only = " " not in name and all(m.form == "surname" for m in names[name])
            features = {
                "type-match": 0.0 if role is None else 1 - staff if role == "subject" else staff,
                "face-name-dist": min(distance[name], FURTHEST),
                "name-rank": rank,
                "face-name-order": order,
                "vocr-similarity": max((_similarity(name, line) for line in lines), default=0),
                "vocr-present": bool(lines),
                "utter-name": appearance.speaker in voices,
                "gender-match": 0 if surname_only else gender_match(pitch, name_femininity(name)),
            }
            table[name] = {key: round(float(value), 3) for key, value in features.items()}, mention
        return table

    def _text_over(self, appearance: Appearance) -> set[str]:
        if appearance.track is None:
            return set()
        return {
            overlay.text
            for minute in _minutes(appearance)
            for overlay in self.lines.get(minute, ())
            if overlay.overlap(appearance) >= LEAST_OVERLAP
        }


def _minutes(span: Span) -> range:
    return range(int(span.start // 60), int(span.end // 60) + 1)


def _nearest(mentions: Sequence[Spoken], span: Span) -> Spoken | None:
    place = bisect_left(mentions, span.start, key=lambda mention: mention.time)
    near = mentions[max(0, place - 1) : place + 1]
    return min(near, key=lambda mention: _distance(mention, span), default=None)


def _distance(mention: Spoken | None, span: Span) -> float:
    return max(span.start - mention.time, mention.time - span.end, 0) if mention else math.inf


@lru_cache(maxsize=4096)
def _similarity(name: str, line: str) -> float:
    name, line = fold(name), fold(line)
    return (fuzz.partial_ratio if len(line) > len(name) else fuzz.ratio)(name, line) / 100
