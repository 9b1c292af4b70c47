"""Dividing a programme into stories."""

from __future__ import annotations

from itertools import pairwise

from newsface.captions.transcript import Transcript
from newsface.conclusions import Cast, Story
from newsface.records import Programme


def find_stories(programme: Programme, transcript: Transcript, cast: Cast) -> tuple[Story, ...]:
    starts = {turn.start for turn in cast.turns[1:] if turn.marks_story}
    edges = [0.0, *sorted(start for start in starts if 0 < start < programme.duration)]
    return tuple(Story(start, end) for start, end in pairwise([*edges, programme.duration]))
