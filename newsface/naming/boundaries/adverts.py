"""Breaks in the news: adverts, and a tape's bars, snow and black."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from newsface.captions.transcript import Transcript
from newsface.naming.boundaries.model import StoryModel
from newsface.naming.boundaries.phrases import BREAK_AHEAD, RESUMES, TEASER
from newsface.records import Cue, Programme, Shot, Span

SHORTEST_BREAK = 14.0  # seconds
SHORTEST_BLANK = 5.0  # of bars, snow or black
MOST_SPEECH = 0.3  # share of such a stretch
SPOT_LENGTHS = (10, 15, 20, 30, 45, 60, 90, 120)
SPOT_TOLERANCE = 0.6
FEWEST_SPOTS = 2

# Log odds, for an advert against the news.
SWITCH = 9.0  # the cost of entering or leaving a break with nothing to announce it
ANNOUNCED = 3.0
OTHER_CASE = 0.5  # a word; adverts come with captions of their own, seldom in capitals
TRADE_MARK = 3.0
TURN_MARK = -3.0
UNCAPTIONED = 0.12  # a second, once the captions have stopped
USUAL_PAUSE = 8.0
MOST_FOR_A_PAUSE = 8.0
LONGEST_BREAK = 420.0  # a longer pause is a programme with no captions

WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
_TRADE_MARK = re.compile(r"[®™]|\b1-8\d\d-")


class _Step(NamedTuple):
    span: Span
    odds: float
    entering: float  # the cost of a break's beginning here
    leaving: float  # and of the news resuming here


def find_breaks(
    programme: Programme, transcript: Transcript, speech: Sequence[Span], model: StoryModel
) -> list[Span]:
    """In order, and apart from one another."""
    shots = programme.picture.shots if programme.picture else ()
    # A voice over a black picture is still the programme.
    found = [
        blank
        for blank in _blanks(shots)
        if sum(map(blank.overlap, speech)) < MOST_SPEECH * blank.duration
    ]
    if programme.captions and programme.captions.english and programme.captions.cues:
        steps = list(_steps(programme, programme.captions.cues, transcript, model))
        found += (span for span in _best_path(steps) if span.duration >= SHORTEST_BREAK)
    else:
        found += _spots(shots)
    breaks: list[Span] = []
    for span in sorted(found, key=lambda span: span.start):
        if breaks and span.start - breaks[-1].end < 1:
            breaks[-1] = Span(breaks[-1].start, max(span.end, breaks[-1].end))
        else:
            breaks.append(span)
    return breaks


def has_small_letters(text: str) -> bool:
    return sum(map(str.islower, text)) > sum(map(str.isupper, text))


def _blanks(shots: Sequence[Shot]) -> Iterator[Span]:
    for blank, group in groupby(shots, lambda shot: shot.kind != "picture"):
        run = list(group)
        if blank and run[-1].end - run[0].start >= SHORTEST_BLANK:
            yield Span(run[0].start, run[-1].end)


def _spots(shots: Sequence[Shot]) -> Iterator[Span]:
    """Airtime is sold in fixed lengths, with a few black frames between one spot and the next."""

    def is_spot(pair: tuple[float, float]) -> bool:
        return any(abs(pair[1] - pair[0] - length) < SPOT_TOLERANCE for length in SPOT_LENGTHS)

    blacks = [shot.middle for shot in shots if shot.kind == "black"]
    for sold, group in groupby(pairwise(blacks), is_spot):
        spots = list(group)
        if sold and len(spots) >= FEWEST_SPOTS:
            yield Span(spots[0][0], spots[-1][1])


def _steps(
    programme: Programme, cues: Sequence[Cue], transcript: Transcript, model: StoryModel
) -> Iterator[_Step]:
    shots = programme.picture.shots if programme.picture else ()
    blacks = np.array([np.inf, *(shot.middle for shot in shots if shot.kind == "black")])
    in_capitals = sum(has_small_letters(cue.text) for cue in cues) < len(cues) / 2
    bounds = np.cumsum([0, *(len(cue.text) + 1 for cue in cues)])
    starts, ends = (
        np.interp(offsets, transcript.offsets, transcript.times).tolist()
        for offsets in (bounds[:-1], bounds[1:] - 1)
    )
    teased = -np.inf
    for index, cue in enumerate(cues):
        start, before = starts[index], ends[max(0, index - 1)]
        said = " ".join(each.text for each in cues[max(0, index - 2) : index]).lower()
        words = cue.text.lower().lstrip("> ")
        black = np.abs(blacks - start).min() < 2
        ended = said.endswith(tuple('.?!"♪'))
        announced = black or (ended and (BREAK_AHEAD.search(said[-50:]) or before - teased < 30))
        entering = ANNOUNCED if announced else SWITCH - ended
        leaving = SWITCH
        if black or cue.text.startswith(">>>") or RESUMES.match(words):
            leaving = ANNOUNCED
        if USUAL_PAUSE < start - before < LONGEST_BREAK:
            odds = min(MOST_FOR_A_PAUSE, UNCAPTIONED * (start - before - USUAL_PAUSE))
            yield _Step(Span(before, start), odds, entering, SWITCH)
        odds = sum(map(model.advert_odds, WORD.findall(words)))
        if in_capitals and has_small_letters(cue.text):
            odds += OTHER_CASE * len(words.split())
        odds += TRADE_MARK * bool(_TRADE_MARK.search(words)) + TURN_MARK * (">>" in cue.text)
        yield _Step(Span(start, ends[index]), odds, entering, leaving)
        teased = start if TEASER.match(words) else teased


def _best_path(steps: Sequence[_Step]) -> Iterator[Span]:
    """The likeliest division into news and breaks, by Viterbi's method."""
    news, advert = 0.0, -SWITCH
    switched = []
    for step in steps:
        resumed, entered = advert - step.leaving, news - step.entering
        switched.append((resumed > news, entered > advert))
        news, advert = max(news, resumed), max(advert, entered) + step.odds
    in_break = advert - ANNOUNCED > news
    path = []
    for step, switches in zip(reversed(steps), reversed(switched), strict=True):
        path.append((in_break, step.span))
        in_break ^= switches[in_break]
    runs = [(kind, [span for _, span in run]) for kind, run in groupby(path[::-1], lambda p: p[0])]
    for index, (kind, spans) in enumerate(runs):
        if kind:
            end = runs[index + 1][1][0].start if index + 1 < len(runs) else spans[-1].end
            yield Span(spans[0].start, end)
