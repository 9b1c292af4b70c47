"""Weigh a name by what stands around it: its place on screen, its neighbours and its timing.

Each piece of evidence is a named term in log odds, added to those of the wording.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import TypeVar

from newsface.captions.spelling import fold
from newsface.naming import banners_phrases as phrases
from newsface.naming.banners_kinds import kind_of
from newsface.naming.banners_wording import Wording, tidy
from newsface.records import Box, Overlay, Span

S = TypeVar("S", bound=Span)

LOWER_THIRD = 0.6  # of the picture's height
TOP_STRIP = 0.22
TICKER_STRIP = 0.93
SMALL_PRINT = 0.028
TOGETHER = 1.1  # seconds within which the lines of one banner come or go
LARGER = 1.25  # boxes of one size of type differ by less, with their descenders
GLIMPSE = 0.8  # seconds
LEGIBLE = 0.85
SLATE_LINES = 6
BUCKET = 10.0  # seconds


class During(dict[int, list[S]]):
    """Finds the spans that overlap a given one without going through them all."""

    def __init__(self, spans: Iterable[S]) -> None:
        for span in spans:
            for bucket in _buckets(span):
                self.setdefault(bucket, []).append(span)

    def __call__(self, span: Span) -> list[S]:
        near = {id(each): each for bucket in _buckets(span) for each in self.get(bucket, ())}
        return [each for each in near.values() if each.overlap(span) > 0]


def _buckets(span: Span) -> range:
    return range(int(span.start // BUCKET), int(span.end // BUCKET) + 1)


@dataclass(frozen=True)
class Setting:
    """A line and the others on screen with it. Both stacks run outwards from the line."""

    line: Overlay
    above: tuple[Overlay, ...]
    below: tuple[Overlay, ...]
    beside: tuple[Overlay, ...]
    on_screen: tuple[Overlay, ...]

    @classmethod
    def of(cls, line: Overlay, during: Sequence[Overlay], aspect: float) -> Setting:
        others = [
            other
            for other in during
            if other.overlap(line) >= min(1.0, other.duration / 2, line.duration / 2)
            and other.box.intersection(line.box) < min(other.box.area, line.box.area) / 2
        ]
        still = [other for other in others if not other.moving]
        beside = [
            other
            for other in still
            if abs(other.box.centre[1] - line.box.centre[1]) < line.box.height / 2
            and _apart(other.box, line.box) * aspect < 2.5 * line.box.height
        ]
        return cls(line, _stack(line, still, -1), _stack(line, still, 1), (*beside,), (*others,))

    @property
    def in_lower_third(self) -> bool:
        return self.line.box.centre[1] > LOWER_THIRD

    @property
    def touching(self) -> tuple[Overlay, ...]:
        return self.above[:1] + self.below[:1] + self.beside

    def comes_with(self, other: Overlay) -> bool:
        """It belongs to this banner, and is not a headline or logo that stays."""
        line = self.line
        return other.start > line.start - TOGETHER and other.end < line.end + TOGETHER


def _apart(one: Box, other: Box) -> float:
    return max(one.x, other.x) - min(one.right, other.right)


def _stack(line: Overlay, others: Sequence[Overlay], direction: int) -> tuple[Overlay, ...]:
    stack = [line]
    for other in sorted(others, key=lambda o: (round(direction * o.box.centre[1], 2), o.start)):
        last = stack[-1].box
        step = direction * (other.box.centre[1] - last.centre[1])
        size = (last.height + other.box.height) / 2
        in_column = _apart(last, other.box) < -min(last.width, other.box.width) / 3
        if 0.5 * size < step < 1.9 * size and in_column:
            stack.append(other)
    return tuple(stack[1:])


def joined_names(lines: Sequence[Overlay], during: During[Overlay], aspect: float) -> list[Overlay]:
    """Pairs of single words, one above or beside the other, that may be one name."""
    pairs = []
    for line in lines:
        if not re.fullmatch(r"[^\W\d][\w'’.-]+", line.text):
            continue
        setting = Setting.of(line, during(line), aspect)
        right = [other for other in setting.beside if other.box.x > line.box.x]
        for other in (*setting.below[:1], *right):
            if " " not in other.text and setting.comes_with(other):
                one, two = line.box, other.box
                x, y = min(one.x, two.x), min(one.y, two.y)
                box = Box(x, y, max(one.right, two.right) - x, max(one.bottom, two.bottom) - y)
                pairs.append(replace(line, text=f"{line.text} {other.text}", box=box))
    return pairs


def role_lines(setting: Setting) -> list[Overlay]:
    """The lines that say who the person is: those below the name, else beside or above it."""

    def describes(other: Overlay, expected: bool) -> bool:
        kind = kind_of(other.text)
        if other.box.height > LARGER * setting.line.box.height and kind.role < 0.5:
            return False
        if phrases.WHEN.fullmatch(fold(other.text)) or sum(map(str.isalnum, other.text)) < 3:
            return False
        if not setting.comes_with(other):
            return expected and kind.role > 0.9
        return expected or kind.role + kind.body > 0.7

    below = []
    for other in setting.below[:3]:
        if not describes(other, expected=True) or (below and not setting.comes_with(other)):
            break
        below.append(other)
    right = [other for other in setting.beside if other.box.x > setting.line.box.x]
    return below or [other for other in (*right, *setting.above[:1]) if describes(other, False)][:1]


def role_text(wording: Wording, lines: Sequence[Overlay]) -> str | None:
    text = wording.role or ""
    for line in takewhile(lambda line: line.confidence >= LEGIBLE, lines):
        runs_on = not text or re.search(r"(?i)([,:&-]|\b(of|for|the|and|on|to|in))$", text)
        text += (" " if runs_on else ", ") + tidy(line.text)
    return text.strip() or None


def layout_terms(setting: Setting, wording: Wording, roles: Sequence[Overlay]) -> dict[str, float]:
    line = setting.line
    kinds = [kind_of(other.text) for other in roles[:2]]
    described = max([wording.described, *(k.role + 0.7 * k.body + 0.2 * k.place for k in kinds)])
    bare = 1 - described
    middle = line.box.centre[1]
    return {
        "role line": 3.0 * described,
        "lone word": -5.0 * bare * (" " not in wording.name),
        "at the top": -(1.0 + 6.5 * bare) * (middle < TOP_STRIP),
        "amid the picture": -(0.5 + 3.5 * bare) * (TOP_STRIP <= middle <= LOWER_THIRD),
        "at the foot": -4.0 * bare * (middle > TICKER_STRIP),
        "in a corner": -3.0 * bare * (line.box.x > 0.78 or line.box.right < 0.17),
        "small print": -2.0 * bare * (line.box.height < SMALL_PRINT),
        "glimpsed": -2.5 * (line.duration < GLIMPSE),
        "hard to read": -15 * max(0.0, 0.95 - line.confidence),
        "dated": -2.0 * bare * _dated(setting),
        "part of a sentence": -9.0 * _runs_on(setting),
        "quotation": -9.0 * _quotation(setting),
        "credit": -9.0 * _credit(setting),
        "slate": -9.0 * _slate(setting),
        "not in the picture": -12.0 * _off_screen(setting),
    }


def _dated(setting: Setting) -> bool:
    """What stands with "Last night" is mostly a place."""
    return any(
        phrases.WHEN.fullmatch(fold(other.text)) and setting.comes_with(other)
        for other in setting.touching
    )


def _runs_on(setting: Setting) -> float:
    """A title or headline that wraps, leaving a name on a line of its own."""
    line = setting.line
    left = [other for other in setting.beside if other.box.x < line.box.x]
    for other in (*setting.above[:1], *left):
        if phrases.LEADS_ON.search(fold(other.text)) and setting.comes_with(other):
            return 1.0
    for other in setting.above[:1] + setting.below[:1]:
        same_type = 1 / 1.15 < other.box.height / line.box.height < 1.15 and (
            other.text.isupper() == line.text.isupper()
        )
        if same_type and setting.comes_with(other) and other.duration > line.duration - TOGETHER:
            if other.box.y > line.box.y and phrases.HEADLINE_VERB.match(fold(other.text)):
                return 1.0
            if kind_of(other.text).other > 0.9 and len(other.text.split()) > 2:
                return 0.3
    return 0.0


def _quotation(setting: Setting) -> bool:
    stack = [other for other in setting.above + setting.below if setting.comes_with(other)]
    prose = [
        other.text
        for other in stack
        if len(other.text.split()) > 3 and kind_of(other.text).other > 0.5
    ]
    above = " ".join(other.text for other in reversed(setting.above) if other in stack)
    quoted = bool(re.search(r"[\"”»]\W*$", above)) and bool(re.match(r"[\"“«]|[^\"“]*.$", above))
    signed = bool(prose) and bool(re.match(r"[-–—~]", setting.line.text))
    posted = bool(prose) and any("@" in other.text for other in (setting.line, *setting.touching))
    many = len(prose) >= (3 if setting.in_lower_third else 2)
    return many or signed or (quoted and bool(prose)) or (posted and not setting.in_lower_third)


def _credit(setting: Setting) -> float:
    labels = [fold(other.text) for other in setting.above[:1] + setting.beside]
    after = [fold(other.text) for other in setting.below[:1] if setting.comes_with(other)]
    if any(phrases.SOURCE.fullmatch(label) for label in labels + after):
        return 1.0
    if any(phrases.CREW.fullmatch(label) for label in labels):
        return 0.6 if setting.in_lower_third else 1.0
    return 0.0


def _slate(setting: Setting) -> float:
    """A slate, a list or a table: a tall stack of lines, or the labels of a tape."""
    stack = [other for other in setting.above + setting.below if setting.comes_with(other)]
    labels = sum(bool(phrases.SLATE.match(other.text)) for other in setting.on_screen)
    return 1.0 if labels >= 2 or len(stack) + 1 >= SLATE_LINES else 0.0


def _off_screen(setting: Setting) -> bool:
    block = (setting.line, *setting.above[:2], *setting.below[:3], *setting.beside)
    return any(phrases.OFF_SCREEN.search(fold(other.text)) for other in block)
