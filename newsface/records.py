"""What is observed in a recording, as frozen values.

Times are seconds from the first frame. Boxes are shares of the picture as a viewer sees it.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Floats: TypeAlias = "NDArray[np.floating]"
Progress: TypeAlias = Callable[[float], None]  # told the share of the work that is done


@dataclass(frozen=True)
class Span:
    start: float
    end: float

    @property
    def duration(self) -> float:
        return self.end - self.start

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2

    def contains(self, time: float) -> bool:
        return self.start <= time < self.end

    def overlap(self, other: Span) -> float:
        return max(0.0, min(self.end, other.end) - max(self.start, other.start))

    def gap(self, other: Span) -> float:
        return max(0.0, max(self.start, other.start) - min(self.end, other.end))


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def area(self) -> float:
        return self.width * self.height

    def intersection(self, other: Box) -> float:
        width = min(self.right, other.right) - max(self.x, other.x)
        height = min(self.bottom, other.bottom) - max(self.y, other.y)
        return max(0.0, width) * max(0.0, height)

    def iou(self, other: Box) -> float:
        shared = self.intersection(other)
        return shared / (self.area + other.area - shared) if shared else 0.0


@dataclass(frozen=True, eq=False)
class Embedding:
    """Only vectors from the same model can be compared."""

    model: str
    vector: Floats


@dataclass(frozen=True)
class Shot(Span):
    kind: str = "picture"  # or black, bars, snow
    transition: str = "cut"  # how it begins: cut or dissolve


@dataclass(frozen=True, eq=False)
class Track(Span):
    """One face followed through one shot."""

    times: Floats  # (n,)
    boxes: Floats  # (n, 4): x, y, width, height
    lips: Mapping[str, Floats]  # named signals, each (n,); NaN where it could not be measured
    thumbnail: bytes  # JPEG
    embeddings: Mapping[str, Embedding]  # "look", and "identity" where that model is present

    def typical_box(self, during: Span | None = None) -> Box:
        import numpy as np

        inside = (self.times >= (during or self).start) & (self.times <= (during or self).end)
        return Box(*np.median(self.boxes[inside] if inside.any() else self.boxes, 0).tolist())


@dataclass(frozen=True)
class Overlay(Span):
    """One line of text, for as long as it stood on screen."""

    text: str
    box: Box
    confidence: float
    moving: bool = False  # it crawls or rolls: a ticker, or credits


@dataclass(frozen=True)
class Picture:
    aspect: float  # width over height, as displayed
    shots: tuple[Shot, ...] = ()
    tracks: tuple[Track, ...] = ()
    overlays: tuple[Overlay, ...] = ()


@dataclass(frozen=True, eq=False)
class VoiceTurn(Span):
    """A stretch of speech in one voice."""

    voice: int  # the same number throughout the programme
    pitch: float | None  # median, in hertz
    embedding: Embedding | None


@dataclass(frozen=True, eq=False)
class Signal:
    """Evenly spaced measurements, the first at time zero."""

    rate: float  # per second
    values: Floats  # (n,) or (n, k)


@dataclass(frozen=True)
class Sound:
    turns: tuple[VoiceTurn, ...] = ()
    signals: Mapping[str, Signal] = field(default_factory=dict)  # "loudness", "speech" and others


@dataclass(frozen=True)
class Cue(Span):
    """One cleaned caption: a single line, with its `>>` marks kept."""

    text: str
    speaker: str | None = None  # a voice tag, or a label such as "Reporter:" lifted from the text


@dataclass(frozen=True)
class Mention:
    """A person's name, without titles, at `Captions.text[first:last]`."""

    first: int
    last: int
    confidence: float = 1.0
    listed: bool = False  # heard, and then found in a user's list of names


@dataclass(frozen=True)
class Captions:
    cues: tuple[Cue, ...]
    mentions: tuple[Mention, ...] = ()
    english: bool = True
    source: str = "file"  # or embedded, or transcribed

    @property
    def text(self) -> str:
        return " ".join(cue.text for cue in self.cues)


@dataclass(frozen=True)
class Programme:
    """Everything observed in one recording. A part that it lacks is None."""

    duration: float
    picture: Picture | None = None
    sound: Sound | None = None
    captions: Captions | None = None
    notes: tuple[str, ...] = ()  # for the user: a missing cue, a damaged stretch
    frame_rate: str | None = None  # a fraction, such as 30000/1001
    timecode: str | None = None  # of the first frame; a semicolon marks drop-frame

    @property
    def cues_present(self) -> list[str]:
        tracks = self.picture.tracks if self.picture else ()
        transcribed = self.captions is not None and self.captions.source == "transcribed"
        present = {
            "picture": self.picture,
            "sound": self.sound,
            "transcript" if transcribed else "captions": self.captions,
            "identity": any("identity" in track.embeddings for track in tracks),
        }
        return [cue for cue, part in present.items() if part]
