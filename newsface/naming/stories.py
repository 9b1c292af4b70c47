"""Dividing a programme into stories, and the breaks between them."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from newsface.captions.transcript import Transcript
from newsface.conclusions import Cast, Story
from newsface.naming.boundaries.adverts import find_breaks
from newsface.naming.boundaries.model import StoryModel, shipped_model
from newsface.naming.boundaries.places import Places, sentence_starts, speech_starts
from newsface.naming.boundaries.sights import pause_odds, picture_odds, teaser_odds
from newsface.records import Floats, Programme, Span

LEAST_ODDS = -0.8  # log odds that a story begins, at which one is begun
SHORTEST_STORY = 6.0  # seconds
BRIEF_STORY = 30.0  # a start this near to another needs better odds,
BRIEF_ODDS = 2.0  # by up to this much


def find_stories(
    programme: Programme, transcript: Transcript, cast: Cast, model: StoryModel | None = None
) -> tuple[Story, ...]:
    """In order, covering the whole programme, and at least one."""
    model = model or shipped_model()
    end = programme.duration
    speech = [each for each in cast.appearances if each.speaking]
    breaks = find_breaks(programme, transcript, speech, model)
    breaks = _widened(breaks, [*cast.appearances, *cast.turns], end)
    edges = sorted({0.0, end, *(edge for span in breaks for edge in (span.start, span.end))})
    if places := find_places(programme, transcript, cast, breaks):
        odds = model.log_odds(places) + pause_odds(places) + teaser_odds(places, breaks)
        if programme.picture:
            odds += picture_odds(places, programme.picture, cast.appearances)
        for span in breaks:
            odds[(places.times >= span.start) & (places.times < span.end)] = -np.inf
        odds[0] = -np.inf  # the first words belong to the first story, however late they come
        edges = _with_starts(edges, places.times, odds)
    adverts = {span.start for span in breaks}
    spans = list(pairwise(edges)) or [(0.0, end)]
    return tuple(Story(start, stop, start in adverts) for start, stop in spans)


def _widened(breaks: Sequence[Span], people: Sequence[Span], end: float) -> list[Span]:
    """A moment before the first break, or after the last, with nobody in it is not a story."""
    first = min((each.start for each in people), default=end)
    last = max((each.end for each in people), default=0.0)
    spans = [Span(max(0.0, span.start), min(end, span.end)) for span in breaks if span.start < end]
    if spans and spans[0].start <= min(first + 1, SHORTEST_STORY):
        spans[0] = Span(0.0, spans[0].end)
    if spans and spans[-1].end >= max(last - 1, end - SHORTEST_STORY):
        spans[-1] = Span(spans[-1].start, end)
    return [] if spans == [Span(0.0, end)] else spans


def find_places(
    programme: Programme, transcript: Transcript, cast: Cast, breaks: Sequence[Span]
) -> Places | None:
    def in_news(span: Span) -> bool:
        return not any(each.contains(span.start) and span.end <= each.end + 1 for each in breaks)

    turns = [turn for turn in cast.turns if in_news(turn)]
    if turns and programme.captions and programme.captions.english:
        return sentence_starts(transcript, turns)
    spoken = [each for each in cast.appearances if each.speaking and in_news(each)]
    return speech_starts(spoken) if spoken else None


def _with_starts(edges: Sequence[float], times: Floats, odds: Floats) -> list[float]:
    """Add the likeliest starts first, each if it is far enough from those already made."""
    edges = list(edges)
    for index in np.argsort(-odds, kind="stable")[: int((odds > LEAST_ODDS).sum())]:
        time = float(times[index])
        after = bisect_left(edges, time)
        if 0 < after < len(edges):
            room = min(time - edges[after - 1], edges[after] - time)
            needed = LEAST_ODDS + BRIEF_ODDS * max(0.0, 1 - room / BRIEF_STORY)
            if room >= SHORTEST_STORY and odds[index] > needed:
                edges.insert(after, time)
    return edges
