"""How the lines on screen stand to one another: which are stacked, and which come together."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import TypeVar

from newsface.captions.lexicon import look_up
from newsface.captions.spelling import fold
from newsface.naming.banners import phrases
from newsface.naming.banners.kinds import FAMILIAR, kind_of
from newsface.naming.banners.wording import Wording, tidy
from newsface.records import Box, Overlay, Span

S = TypeVar("S", bound=Span)

LOWER_THIRD = 0.6  # of the picture's height
TOGETHER = 1.1  # seconds within which the lines of one banner come or go
LARGER = 1.25  # boxes of one size of type differ by less, with their descenders
LEGIBLE = 0.8
NO_ROLE = re.compile(r"^\W*\w{0,2}\W*$|\w\.(com|org|net)/|^https?:|^www\.")
SURNAME_LENGTHS = range(6, 13)  # shorter unknown words are initials, longer ones run together
SUBTITLE = 0.35  # any short line that comes with a name is as good as this much of a role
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
            and not covers(other.box, line.box)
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


def covers(one: Box, other: Box) -> bool:
    return one.intersection(other) > min(one.area, other.area) / 2


def same_type(one: Overlay, other: Overlay) -> bool:
    same_size = 1 / LARGER < one.box.height / other.box.height < LARGER
    return same_size and one.text.isupper() == other.text.isupper()


def _apart(one: Box, other: Box) -> float:
    return max(one.x, other.x) - min(one.right, other.right)


def _stack(line: Overlay, others: Sequence[Overlay], direction: int) -> tuple[Overlay, ...]:
    stack = [line]
    # Where lines take turns in one row, the one that stands longest is taken.
    for other in sorted(
        others, key=lambda o: (round(direction * o.box.centre[1], 2), -o.overlap(line))
    ):
        last = stack[-1].box
        step = direction * (other.box.centre[1] - last.centre[1])
        size = (last.height + other.box.height) / 2
        in_column = _apart(last, other.box) < -min(last.width, other.box.width) / 3
        if 0.5 * size < step < 1.9 * size and in_column:
            stack.append(other)
    return tuple(stack[1:])


def joined_names(lines: Sequence[Overlay], during: During[Overlay], aspect: float) -> list[Overlay]:
    """Given names with the single word below or beside them, which may be the surname."""
    pairs = []
    for line in lines:
        words = line.text.split()
        if not _given_names(words):
            continue
        setting = Setting.of(line, during(line), aspect)
        right = [other for other in setting.beside if other.box.x > line.box.x]
        for other in (*setting.below[:1], *right):
            matched = len(words) == 1 or same_type(line, other)
            if matched and _surname(other.text) and setting.comes_with(other):
                one, two = line.box, other.box
                x, y = min(one.x, two.x), min(one.y, two.y)
                box = Box(x, y, max(one.right, two.right) - x, max(one.bottom, two.bottom) - y)
                pairs.append(replace(line, text=f"{line.text} {other.text}", box=box))
    return pairs


def _given_names(words: Sequence[str]) -> bool:
    """ "Ilsa", "Ilsa M." and "Mary Lynn", but not "Ilsa Drummel"."""
    if not 0 < len(words) <= 2 or not (
        look_up(words[0]).first_name or kind_of(words[0]).person > 0.5
    ):
        return False
    last = look_up(words[-1])
    return len(words) == 1 or len(words[1]) <= 2 or last.first_name > max(FAMILIAR, last.surname)


def _surname(text: str) -> bool:
    entry = look_up(text)
    unheard_of = not (entry.word or entry.capitalised) and len(text) in SURNAME_LENGTHS
    return " " not in text and (entry.surname > min(FAMILIAR, entry.word) or unheard_of)


def role_lines(setting: Setting) -> list[Overlay]:
    """The lines that say who the person is: those below the name, else beside or above it."""

    def describes(other: Overlay, expected: bool) -> bool:
        kind = kind_of(other.text)
        if other.box.height > LARGER * setting.line.box.height and kind.role < 0.5:
            return False
        if phrases.WHEN.fullmatch(fold(other.text)) or NO_ROLE.search(other.text):
            return False
        if not setting.comes_with(other):
            return expected and kind.role > 0.9
        return expected or kind.role + kind.body > 0.7

    below: list[Overlay] = []
    for other in setting.below[:3]:
        if not describes(other, expected=True) or (below and not setting.comes_with(other)):
            break
        below.append(other)
    right = [other for other in setting.beside if other.box.x > setting.line.box.x]
    return below or [other for other in (*right, *setting.above[:1]) if describes(other, False)][:1]


def described(setting: Setting, wording: Wording, roles: Sequence[Overlay]) -> float:
    """The probability that something beside the name says who the person is."""
    subtitled = any(setting.comes_with(role) and role.text.count(" ") < 4 for role in roles)
    shares = (kind_of(role.text).describes for role in roles[:2])
    return max(wording.described, SUBTITLE * subtitled, *shares)


def role_text(wording: Wording, lines: Sequence[Overlay]) -> str | None:
    text = wording.role or ""
    for line in takewhile(lambda line: line.confidence >= LEGIBLE, lines):
        runs_on = not text or re.search(r"(?i)([,:&-]|\b(of|for|the|and|on|to|in))$", text)
        text += (" " if runs_on else ", ") + tidy(line.text)
    return text.strip() or None
