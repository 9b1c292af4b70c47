"""Follow the lines of text on screen through a programme, reading each as seldom as possible.

The networks cost a hundred times what a look at the edges does. So the detector sees only places
where new text-like edges have come to rest, and a line once read is followed by its edges alone.
"""

from __future__ import annotations

from collections import deque

import cv2
import numpy as np
from rapidfuzz.fuzz import ratio

from newsface.records import Overlay
from newsface.vision.text_edges import Edges, Imprint, Rect, bounds, new_still_text
from newsface.vision.text_lines import Line, join_repeats
from newsface.vision.text_models import LINE_HEIGHT, LineFinder, LineReader, Reading
from newsface.vision.text_motion import Slide, sliding_text
from newsface.weights import Weights

WORKING_HEIGHT = 360  # every Rect here is in a frame of this height
LINE_HEIGHTS = (7, 60)  # smaller type cannot be read, and larger names nobody
SMALLEST_PATCH = 36  # pixels wide
PADDING = (12, 7)
STILL_LINE = 0.6  # of its edges
SURELY_STILL = 0.85
SAME_WORDS = 50  # per cent
REREAD_AFTER = 0.45  # seconds
REMEMBERED_LINES = 24
REMEMBERED_FRAMES = 8
CLOCK_REST = 10.0  # seconds for which a clock or a score is not read again
MOTION_EVERY = 2.0  # seconds
MOTION_REST = 15.0  # seconds before sliding scenery is looked at again

# Work is counted in pixels given to the detector, never in time, so that results are repeatable.
READER_COST = 5  # for each of its pixels
WORK_PER_SECOND = 110_000
MOST_SAVED = 2_000_000
DEBT_A_RANK = 1_500_000  # the likelier a place is to hold a name, the further it may run into debt
BANNER_HEIGHT = 72  # pixels: up to three lines
LOWER_THIRD = (0.6, 0.92)  # of the height; tickers run below it


class OverlayReader:
    """Give it frames in order with `see`, then take the lines from `finish`."""

    def __init__(self, weights: Weights) -> None:
        self._finder, self._reader = LineFinder(weights), LineReader(weights)
        self._done: list[Overlay] = []
        self._standing: dict[Line, Imprint] = {}
        self._sliding: list[Line] = []
        self._gone: deque[tuple[Line, Imprint]] = deque(maxlen=REMEMBERED_LINES)
        self._frames: deque[Edges] = deque(maxlen=REMEMBERED_FRAMES)
        self._resting: list[tuple[Rect, float]] = []
        self._grey = self._earlier = self._examined = self._bgr = np.zeros((0, 0), np.uint8)
        self._credit = float(MOST_SAVED)
        self._step = 0.0
        self._motion_due = self._scenery_until = 0.0

    def see(self, time: float, bgr: np.ndarray) -> None:
        grey, earlier = _working_grey(bgr), self._grey
        if grey.shape != earlier.shape:
            self._start_afresh(time)
            self._examined = np.zeros_like(grey)
        self._bgr, self._grey, self._earlier = bgr, grey, earlier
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
        done, self._done = self._done, []
        return join_repeats(done)

    def _start_afresh(self, time: float) -> None:
        for line in [*self._standing, *self._sliding]:
            end = time if line.last_seen == self._frames[-1].time else line.last_seen
            self._record(line, end, moving=line not in self._standing)
        for memory in (self._standing, self._sliding, self._gone, self._frames, self._resting):
            memory.clear()

    def _record(self, line: Line, end: float, moving: bool = False) -> None:
        glimpse = moving and (end - line.start < MOTION_EVERY or line.is_number)
        if line.is_text and not glimpse:
            self._done.append(line.overlay(end, bounds(self._grey), moving))

    def _follow_standing(self) -> None:
        now = self._frames[-1]
        for line, imprint in list(self._standing.items()):
            if imprint.stands(now):
                line.last_seen = now.time
                due = line.start + REREAD_AFTER * len(line.readings) + self._step
                if now.time >= due and line.in_doubt and self._affords(line.rect):
                    line.readings.append(self._read(line.rect, line.next_stretch))
                continue
            del self._standing[line]
            self._record(line, (line.last_seen + now.time) / 2)
            line.rect.of(self._examined)[:] = 0
            # What is left of a line as it fades or is wiped away must not be read as a new one.
            rest = CLOCK_REST if line.is_number else self._step / 2
            self._resting += [(line.rect, now.time + rest)] * line.is_text
            if line.is_text and not line.is_number:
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
        top, bottom = (share * WORKING_HEIGHT for share in LOWER_THIRD)
        rank = (place.bottom > top and place.top < bottom) + (place.height <= BANNER_HEIGHT)
        return self._credit > -DEBT_A_RANK * rank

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

    def _rivals(self, rect: Rect) -> list[Line]:
        return [
            line
            for line in self._standing
            if line.rect.within(rect).area > min(line.rect.area, rect.area) / 2
        ]

    def _take(self, rect: Rect) -> None:
        rivals = self._rivals(rect)
        if rivals and rect.width < sum(line.rect.width for line in rivals) + rect.height:
            return
        resting = any(rect.within(rest).area > 0.7 * rect.area for rest, _ in self._resting)
        imprint = Imprint(rect, self._frames[-1], self._frames[-2])
        if resting or imprint.steadiness < STILL_LINE:
            rect.of(self._examined)[:] = 0  # it may be arriving, and come to rest
            return
        reading = self._read(rect)
        if imprint.steadiness < SURELY_STILL and not self._was_there(rect, reading):
            return
        line = self._stand(imprint, [reading])
        for part in rivals:  # it was caught while being written out, or has been added to
            del self._standing[part]
            if line.start - part.start > 2 * self._step:
                self._record(part, line.start)

    def _was_there(self, rect: Rect, reading: Reading) -> bool:
        """Credits rolling over a still and busy picture have steady edges too: the picture's."""
        before = cv2.cvtColor(rect.of(self._earlier), cv2.COLOR_GRAY2BGR)
        return ratio(self._read_crop(before).text, reading.text) >= SAME_WORDS

    def _stand(self, imprint: Imprint, readings: list[Reading]) -> Line:
        start = now = self._frames[-1].time
        for frame in reversed(self._frames):
            if not imprint.stands(frame):
                start = (start + frame.time) / 2
                break
            start = frame.time
        line = Line(imprint.rect, start, now, readings)
        self._standing[line] = imprint
        return line

    def _read(self, rect: Rect, stretch: float = 1.0) -> Reading:
        return self._read_crop(rect.scaled(len(self._bgr) / WORKING_HEIGHT).of(self._bgr), stretch)

    def _read_crop(self, crop: np.ndarray, stretch: float = 1.0) -> Reading:
        self._credit -= READER_COST * stretch * LINE_HEIGHT**2 * crop.shape[1] / crop.shape[0]
        return self._reader.read(crop, stretch)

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
                self._sliding.append(Line(rect, self._frames[-2].time, now, [self._read(rect)]))
            else:
                self._scenery_until = now + MOTION_REST
        for line in [line for line in self._sliding if now - line.last_seen > 3 * MOTION_EVERY]:
            self._sliding.remove(line)
            self._record(line, line.last_seen, moving=True)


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
