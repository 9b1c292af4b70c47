"""The evidence that a line is a name banner, as named terms in log odds that add up.

`described` is the probability that a role line goes with the name. Headlines, credits and signs
have none, so most doubts count only as far as it is missing.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from newsface.captions.lexicon import look_up
from newsface.naming.banners import phrases
from newsface.naming.banners.kinds import kind_of
from newsface.naming.banners.layout import LOWER_THIRD, TOGETHER, Setting, same_type
from newsface.naming.banners.mending import SpokenNames
from newsface.naming.banners.wording import Wording
from newsface.records import Box, Overlay, Shot, Span, Track

SUREST_WORDING = 4.0  # even a certain name may be a topic or a sign
RULED_OUT = -10.0
CLEAR_READING = 0.88
CLEAR_AND_STRANGE = 0.95  # a misread sign looks much like an unfamiliar name

# Shares of the picture.
TOP_STRIP = 0.22
TICKER_STRIP = 0.93
CORNERS = (0.17, 0.78)
SMALL_PRINT = 0.028
NARROWEST_TICKER = 0.3

# Seconds.
GLIMPSE = 0.8
LONGEST_BRIEF = 12.0
WHOLE_SHOT = 1.5  # a line that overlaps a shot for less merely lingers
AT_THE_CUT = 0.3
INTRODUCTION = 2.0  # a name heard this soon after its banner comes up is still introducing it

SLATE_LINES = 6
QUOTED = re.compile(r"[\"“«].*|[^\"“«]*[\"”»]\W*")  # either mark may be lost in reading


def wording_terms(
    wording: Wording, line: Overlay, described: float, spoken: SpokenNames
) -> dict[str, float]:
    lone = " " not in wording.name
    clear = CLEAR_READING if look_up(wording.name.split()[0]).first_name else CLEAR_AND_STRANGE
    during = Span(line.start + INTRODUCTION, line.end + INTRODUCTION)
    return {
        "wording": min(wording.log_odds, SUREST_WORDING),
        "role line": 3.0 * described,
        "lone word": -(1.5 + 4.5 * (1 - described)) * lone,
        "hard to read": -20 * max(0.0, clear - line.confidence),
        "in the captions": (4.0 if lone else 1.0) * (wording.name in spoken),
        "talked about": -5.0 * (1 - described) * (spoken.count(wording.name, during) > 1),
    }


def place_terms(box: Box, described: float) -> dict[str, float]:
    bare, middle = 1 - described, box.centre[1]
    return {
        "at the top": -(1.0 + 6.0 * bare) * (middle < TOP_STRIP),
        "amid the picture": -(0.5 + 3.5 * bare) * (TOP_STRIP <= middle <= LOWER_THIRD),
        "at the foot": -4.0 * bare * (middle > TICKER_STRIP),
        "in a corner": -(2.0 + 3.5 * bare) * (box.right < CORNERS[0] or box.x > CORNERS[1]),
        "small print": -2.0 * bare * (box.height < SMALL_PRINT),
    }


def timing_terms(
    line: Overlay, described: float, shots: Sequence[Shot], tracks: Sequence[Track]
) -> dict[str, float]:
    """A banner comes and goes with its face. A topic or a logo stays while the pictures change."""
    whole = [shot for shot in shots if shot.overlap(line) > WHOLE_SHOT]
    faceless = sum(not any(track.overlap(shot) > 0 for track in tracks) for shot in whole)
    outlasted = (len(whole) > 1) + 2.5 * max(0, len(whole) - 2) + 2.0 * faceless
    inside = any(
        shot.start + AT_THE_CUT < line.start and line.end < shot.end + AT_THE_CUT for shot in shots
    )
    sign = line.start > 0 and any(
        abs(shot.start - line.start) <= AT_THE_CUT and abs(shot.end - line.end) <= AT_THE_CUT
        for shot in shots
    )
    return {
        "glimpsed": -2.5 * (line.duration < GLIMPSE),
        "comes and goes": 1.0 * (inside and line.duration < LONGEST_BRIEF),
        "part of the scene": -2.0 * (1 - described) * sign,
        "outlasts its face": max(RULED_OUT, -(1 - 0.6 * described) * outlasted),
    }


def neighbour_terms(setting: Setting, described: float) -> dict[str, float]:
    return {
        "dated": -3.0 * (1 - described) * _dated(setting),
        "part of a sentence": RULED_OUT * _runs_on(setting),
        "quotation": RULED_OUT * _quotation(setting),
        "credit": RULED_OUT * _credit(setting),
        "slate": RULED_OUT * _slate(setting),
        "ticker at rest": RULED_OUT * _in_a_ticker(setting),
        "not in the picture": 2 * RULED_OUT * _off_screen(setting),
    }


def _dated(setting: Setting) -> bool:
    """What stands with "Last night" is mostly a place."""
    return any(
        phrases.WHEN.fullmatch(phrases.plain(other.text)) and setting.comes_with(other)
        for other in setting.touching
    )


def _runs_on(setting: Setting) -> float:
    """A title or headline that wraps, leaving a name on a line of its own."""
    line = setting.line
    left = [other for other in setting.beside if other.box.x < line.box.x]
    for other in (*setting.above[:1], *left):
        if phrases.LEADS_ON.search(phrases.plain(other.text)) and setting.comes_with(other):
            return 1.0
    for other in setting.above[:1] + setting.below[:1]:
        together = setting.comes_with(other) and other.duration > line.duration - TOGETHER
        if together and same_type(line, other):
            if other.box.y > line.box.y and phrases.HEADLINE_VERB.match(phrases.plain(other.text)):
                return 1.0
            if kind_of(other.text).other > 0.9 and len(other.text.split()) > 2:
                return 0.2
    return 0.0


def _quotation(setting: Setting) -> bool:
    stack = [other for other in setting.above + setting.below if setting.comes_with(other)]
    prose = [
        other.text
        for other in stack
        if len(other.text.split()) > 3 and kind_of(other.text).other > 0.5
    ]
    above = " ".join(other.text for other in reversed(setting.above) if other in stack)
    # A headline in quotation marks may stand over a banner, but it is one line of capitals.
    quoted = bool(QUOTED.fullmatch(above)) and (len(prose) > 1 or not above.isupper())
    signed = bool(prose) and bool(re.match(r"[-–—~]", setting.line.text))
    posted = bool(prose) and any("@" in other.text for other in (setting.line, *setting.touching))
    many = len(prose) >= (3 if setting.in_lower_third else 2)
    return many or signed or (quoted and bool(prose)) or (posted and not setting.in_lower_third)


def _credit(setting: Setting) -> float:
    labels = [phrases.plain(other.text) for other in setting.above[:1] + setting.beside]
    after = [phrases.plain(other.text) for other in setting.below[:1] if setting.comes_with(other)]
    if any(phrases.SOURCE.fullmatch(label) for label in labels + after):
        return 1.0
    if any(phrases.CREW.fullmatch(label) for label in labels):
        return 0.4 if setting.in_lower_third else 1.0
    return 0.0


def _slate(setting: Setting) -> float:
    """A slate, a list or a table: a tall stack of lines, or the labels of a tape."""
    stack = [other for other in setting.above + setting.below if setting.comes_with(other)]
    labels = sum(bool(phrases.SLATE.match(other.text)) for other in setting.on_screen)
    return 1.0 if labels >= 2 or len(stack) + 1 >= SLATE_LINES else 0.0


def _in_a_ticker(setting: Setting) -> bool:
    box = setting.line.box
    return any(
        other.moving
        and other.box.width > NARROWEST_TICKER
        and abs(other.box.centre[1] - box.centre[1]) < box.height / 3
        for other in setting.on_screen
    )


def _off_screen(setting: Setting) -> bool:
    block = (setting.line, *setting.above[:2], *setting.below[:3], *setting.beside)
    tags = [other for other in setting.on_screen if len(other.text.split()) <= 3]
    return any(phrases.OFF_SCREEN.search(phrases.plain(other.text)) for other in (*block, *tags))
