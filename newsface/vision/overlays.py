"""Follow the lines of text on screen through a programme, reading each as seldom as possible.

The networks cost a hundred times what a look at the edges does. So the detector sees only places
where new text-like edges have come to rest, and a line once read is followed by its edges alone.
"""

from __future__ import annotations

from collections import Counter, deque
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from newsface.records import Box, Overlay
from newsface.vision.text_edges import Edges, Imprint, Rect, bounds, new_still_text
from newsface.vision.text_models import LINE_HEIGHT, LineFinder, LineReader, Reading
from newsface.vision.text_motion import Slide, sliding_text
from newsface.weights import Weights

WORKING_HEIGHT = 360  # every Rect here is in a frame of this height
LINE_HEIGHTS = (7, 60)  # smaller type cannot be read, and larger names nobody
SMALLEST_PATCH = 36  # pixels wide
PADDING = (12, 7)
STILL_LINE = 0.6  # of its edges
LEAST_CONFIDENCE = 0.6
SURE_LETTER = 0.9
LONGEST_REREAD = 60  # characters
REREAD_AFTER = 0.9  # seconds
REREAD_SQUEEZES = (1.0, 0.9)  # another width makes other mistakes, which is what a vote needs
REMEMBERED_LINES = 24
REMEMBERED_FRAMES = 8
FLICKER = 0.6  # seconds
CLOCK_REST = 10.0  # seconds for which a clock or a score is not read again
MOTION_EVERY = 2.0  # seconds
MOTION_REST = 15.0  # seconds before sliding scenery is looked at again

# Work is counted in pixels given to the detector, never in time, so that results are repeatable.
READER_COST = 5  # for each of its pixels
WORK_PER_SECOND = 60_000
MOST_SAVED = 1_500_000
LOWER_PART = 0.6  # banners mostly stand below this, so it may run into debt
MOST_OWED = 3_000_000


@dataclass(eq=False)
class _Line:
    rect: Rect
    start: float
    last_seen: float
    readings: list[Reading] = field(default_factory=list)

    @property
    def best(self) -> Reading:
        votes: Counter[str] = Counter()
        for reading in self.readings:
            votes[reading.text] += round(1000 * (reading.confidence + reading.weakest))
        winner = votes.most_common(1)[0][0]
        return max(reading for reading in self.readings if reading.text == winner)

    @property
    def is_text(self) -> bool:
        return self.best.confidence >= LEAST_CONFIDENCE and len(self.best.text) > 1

    @property
    def is_number(self) -> bool:
        text = self.best.text
        return sum(map(str.isdigit, text)) > 0 and sum(map(str.isalpha, text)) <= 4

    @property
    def in_doubt(self) -> bool:
        texts = [reading.text for reading in self.readings]
        if len(texts) > len(REREAD_SQUEEZES) or len(set(texts)) < len(texts):
            return False
        wordy = self.rect.width > 3 * self.rect.height and len(self.best.text) < LONGEST_REREAD
        if not self.is_text or self.is_number:
            return wordy and len(texts) == 1 and not self.is_text  # perhaps caught fading in
        return wordy and (len(texts) > 1 or self.best.weakest < SURE_LETTER)


class OverlayReader:
    """Give it frames in order with `see`, then take the lines from `finish`."""

    def __init__(self, weights: Weights) -> None:
        self._finder, self._reader = LineFinder(weights), LineReader(weights)
        self._done: list[Overlay] = []
        self._standing: dict[_Line, Imprint] = {}
        self._sliding: list[_Line] = []
        self._gone: deque[tuple[_Line, Imprint]] = deque(maxlen=REMEMBERED_LINES)
        self._frames: deque[Edges] = deque(maxlen=REMEMBERED_FRAMES)
        self._resting: list[tuple[Rect, float]] = []
        self._grey = self._examined = self._bgr = np.zeros((0, 0), np.uint8)
        self._credit = float(MOST_SAVED)
        self._step = 0.0
        self._motion_due = self._scenery_until = 0.0

    def see(self, time: float, bgr: np.ndarray) -> None:
        grey, earlier = _working_grey(bgr), self._grey
        if grey.shape != earlier.shape:
            self._start_afresh(time)
            self._examined = np.zeros_like(grey)
        self._bgr, self._grey = bgr, grey
        self._frames.append(Edges.of(time, grey))
        if len(self._frames) < 2:
            return
        self._step = time - self._frames[-2].time
        self._credit = min(MOST_SAVED, self._credit + WORK_PER_SECOND * self._step)
        self._follow_standing()
        self._find_new()
        if time >= self._motion_due:
            self._motion_due = time + MOTION_EVERY
            self._follow_sliding(sliding_text(self._frames[-1], self._frames[-2], grey, earlier))

    def finish(self, end: float) -> tuple[Overlay, ...]:
        self._start_afresh(end)
        return join_repeats(self._done)

    def _start_afresh(self, time: float) -> None:
        for line in [*self._standing, *self._sliding]:
            end = time if line.last_seen == self._frames[-1].time else line.last_seen
            self._record(line, end, moving=line not in self._standing)
        for memory in (self._standing, self._sliding, self._gone, self._frames, self._resting):
            memory.clear()

    def _record(self, line: _Line, end: float, moving: bool = False) -> None:
        glimpse = moving and (end - line.start < MOTION_EVERY or line.is_number)
        if line.is_text and not glimpse:
            height, width = self._grey.shape
            rect, best = line.rect, line.best
            box = Box(
                rect.left / width, rect.top / height, rect.width / width, rect.height / height
            )
            self._done.append(Overlay(line.start, end, best.text, box, best.confidence, moving))

    def _follow_standing(self) -> None:
        now = self._frames[-1]
        for line, imprint in list(self._standing.items()):
            if imprint.stands(now):
                line.last_seen = now.time
                due = line.start + REREAD_AFTER * len(line.readings) + self._step
                if now.time >= due and line.in_doubt and self._affords(line.rect):
                    squeeze = REREAD_SQUEEZES[len(line.readings) - 1]
                    line.readings.append(self._read(line.rect, squeeze))
                continue
            del self._standing[line]
            self._record(line, (line.last_seen + now.time) / 2)
            line.rect.of(self._examined)[:] = 0
            if line.is_number:
                self._resting.append((line.rect, now.time + CLOCK_REST))
            elif line.is_text:
                self._gone.append((line, imprint))

    def _find_new(self) -> None:
        now = self._frames[-1]
        self._resting = [(rect, until) for rect, until in self._resting if until > now.time]
        places = self._new_places()
        if places and self._recall(places):
            places = self._new_places()
        for place in sorted(_gather(places), key=lambda place: -place.bottom):
            if not self._affords(place):
                continue
            place.of(self._examined)[:] = place.of(now.strong) | place.of(self._frames[-2].strong)
            for rect in self._detect(place):
                self._take(rect)

    def _new_places(self) -> list[Rect]:
        known = self._examined.copy()
        for rect in [line.rect for line in self._standing] + [rect for rect, _ in self._resting]:
            rect.of(known)[:] = 255
        places = new_still_text(self._frames[-1], self._frames[-2], known)
        return [place for place in places if place.width >= SMALLEST_PATCH and place.height > 4]

    def _recall(self, places: list[Rect]) -> bool:
        """A logo or a headline that comes back is known by its edges, and need not be read."""
        count = len(self._standing)
        for line, imprint in reversed(list(self._gone)):
            near = any(line.rect.within(place).area for place in places)
            if near and imprint.stands(self._frames[-1]) and not self._rivals(line.rect):
                self._gone.remove((line, imprint))
                self._stand(imprint, line.readings)
        return len(self._standing) > count

    def _affords(self, place: Rect) -> bool:
        return self._credit > (-MOST_OWED if place.bottom > LOWER_PART * WORKING_HEIGHT else 0)

    def _detect(self, place: Rect) -> list[Rect]:
        """The lines at a place, looking again more widely if the view cut one short."""
        frame, scale = bounds(self._grey), len(self._bgr) / WORKING_HEIGHT
        view = place.grown(*PADDING).within(frame)
        for _ in range(3):
            self._credit -= view.area
            found = self._finder.find(view.scaled(scale).of(self._bgr), 1 / scale)
            lines = [r.scaled(1 / scale).moved(view.left, view.top).within(frame) for r in found]
            lines = [line for line in lines if line.within(place).height > line.height / 4]
            wider = view
            for line in lines:
                # A word's space from the edge, the line may go on beyond it.
                if line.left - line.height // 2 < view.left:
                    wider = wider._replace(left=view.left - frame.width // 5)
                if line.right + line.height // 2 > view.right:
                    wider = wider._replace(right=view.right + frame.width // 5)
                if line.top < view.top - 1 or line.bottom > view.bottom + 1:
                    wider = wider.joined(line.grown(0, line.height // 2))
            if wider.within(frame) == view:
                break
            view = wider.within(frame)
        return [line for line in lines if LINE_HEIGHTS[0] <= line.height <= LINE_HEIGHTS[1]]

    def _rivals(self, rect: Rect) -> list[_Line]:
        return [
            line
            for line in self._standing
            if line.rect.within(rect).area > min(line.rect.area, rect.area) / 2
        ]

    def _take(self, rect: Rect) -> None:
        rivals = self._rivals(rect)
        if rivals and rect.width < sum(line.rect.width for line in rivals) + rect.height:
            return
        if any(rect.within(rest).area > 0.7 * rect.area for rest, _ in self._resting):
            return
        imprint = Imprint(rect, self._frames[-1], self._frames[-2])
        if imprint.steadiness < STILL_LINE:
            rect.of(self._examined)[:] = 0  # it may be arriving, and come to rest
            return
        line = self._stand(imprint, [self._read(rect)])
        for part in rivals:  # it was caught while being written out, or has been added to
            del self._standing[part]
            if line.start - part.start > 2 * self._step:
                self._record(part, line.start)

    def _stand(self, imprint: Imprint, readings: list[Reading]) -> _Line:
        start = now = self._frames[-1].time
        for frame in reversed(self._frames):
            if not imprint.stands(frame):
                start = (start + frame.time) / 2
                break
            start = frame.time
        line = _Line(imprint.rect, start, now, readings)
        self._standing[line] = imprint
        return line

    def _read(self, rect: Rect, *squeeze: float) -> Reading:
        self._credit -= READER_COST * LINE_HEIGHT**2 * rect.width / rect.height
        crop = rect.scaled(len(self._bgr) / WORKING_HEIGHT).of(self._bgr)
        return self._reader.read(crop, *squeeze)

    def _follow_sliding(self, slides: list[Slide]) -> None:
        """A ticker or a roll is read once, as a sample, and then only seen to go on."""
        now, frame = self._frames[-1].time, bounds(self._grey)
        for slide in slides:
            lane = slide.lane(frame)
            same = [
                line for line in self._sliding if line.rect.within(lane).area > line.rect.area / 3
            ]
            for line in same:
                line.last_seen = now
            if same or now < self._scenery_until or self._credit < 0:
                continue
            rect = max(self._detect(slide.rect), key=lambda rect: rect.width, default=None)
            if rect:
                self._sliding.append(_Line(rect, self._frames[-2].time, now, [self._read(rect)]))
            else:
                self._scenery_until = now + MOTION_REST
        for line in [line for line in self._sliding if now - line.last_seen > 3 * MOTION_EVERY]:
            self._sliding.remove(line)
            self._record(line, line.last_seen, moving=True)


def join_repeats(overlays: list[Overlay]) -> tuple[Overlay, ...]:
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


def _working_grey(bgr: np.ndarray) -> np.ndarray:
    grey = cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)
    size = (max(8, round(grey.shape[1] * WORKING_HEIGHT / len(grey))), WORKING_HEIGHT)
    enlarging = len(grey) < WORKING_HEIGHT
    return cv2.resize(grey, size, interpolation=cv2.INTER_CUBIC if enlarging else cv2.INTER_LINEAR)


def _gather(places: list[Rect]) -> list[Rect]:
    """Join places wherever one look at both costs no more than a look at each."""
    gathered: list[Rect] = []
    for place in sorted(places, key=lambda place: -place.area):
        for index, other in enumerate(gathered):
            apart = place.grown(*PADDING).area + other.grown(*PADDING).area
            if place.joined(other).grown(*PADDING).area < 1.2 * apart:
                gathered[index] = place.joined(other)
                break
        else:
            gathered.append(place)
    return gathered
