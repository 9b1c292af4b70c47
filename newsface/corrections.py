"""What users enter. It points at a time and a spot in the picture, never at a row."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from newsface.conclusions import Appearance
from newsface.records import Span

Kind: TypeAlias = Literal[
    "confirm", "rename", "reject", "anonymous", "named", "split", "namesake", "merge", "authority"
]
GIVING_A_NAME = ("confirm", "rename", "namesake")
LEAST_OVERLAP = 0.5  # of the shorter of a place and an appearance


@dataclass(frozen=True)
class Place(Span):
    """A face's centre during a span or, with no centre, whoever speaks then."""

    x: float | None = None
    y: float | None = None

    @classmethod
    def of(cls, appearance: Appearance) -> Place:
        centre = appearance.box.centre if appearance.box else (None, None)
        return cls(appearance.start, appearance.end, *centre)

    def find(self, appearances: Sequence[Appearance]) -> int | None:
        """Which appearance is here now. A new ingest may have drawn them a little differently."""
        fits = [
            (shared / (self.duration + other.duration - shared or 1), -self._distance(other), index)
            for index, other in enumerate(appearances)
            if self.gap(other) == 0
            and self._same_spot(other)
            and (shared := self.overlap(other))
            >= LEAST_OVERLAP * min(self.duration, other.duration)
        ]
        return max(fits)[-1] if fits else None

    def _same_spot(self, appearance: Appearance) -> bool:
        box = appearance.box
        if self.x is None or self.y is None:
            return appearance.speaking
        return box is not None and box.x <= self.x <= box.right and box.y <= self.y <= box.bottom

    def _distance(self, appearance: Appearance) -> float:
        return abs(appearance.box.centre[0] - self.x) if appearance.box and self.x else 0.0


@dataclass(frozen=True)
class Correction:
    kind: Kind
    places: tuple[Place, ...] = ()
    value: str | None = None  # a name, or an authority's address
    person: int | None = None
    other: int | None = None  # whom `person` is merged into
    made: str = ""
