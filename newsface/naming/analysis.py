"""The order of the naming stages, from a programme's observations to its bags."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator

from newsface.captions.transcript import Transcript
from newsface.conclusions import Analysis, Appearance, Cast
from newsface.naming.bags import make_bags
from newsface.naming.banners.finding import find_banners
from newsface.naming.by_ear import heard_only
from newsface.naming.cast import find_cast
from newsface.naming.lag import remove_lag
from newsface.naming.readers import Readers
from newsface.naming.roles import find_roles
from newsface.naming.stories import find_stories
from newsface.naming.turns import caption_turns
from newsface.pipeline import NamingSettings
from newsface.records import Programme

TURN_MARK = re.compile(r">{2,}\s*")
LONGEST_PAUSE = 3.0  # within a soundbite


def analyse(
    programme: Programme, settings: NamingSettings, readers: Readers | None = None
) -> Analysis:
    """`readers` take the place of the shipped ones, for cross-validation."""
    transcript = Transcript.of(programme.captions)
    by_ear = programme.captions is not None and programme.captions.source == "transcribed"
    if settings.caption_lag and not by_ear:
        transcript = remove_lag(
            programme, transcript, caption_turns(programme.captions, transcript)
        )
    banners = find_banners(programme.picture, transcript, programme.sound)
    cast = find_cast(programme, transcript, caption_turns(programme.captions, transcript), banners)
    stories = find_stories(programme, transcript, cast)
    roles = find_roles(transcript, cast, stories, banners, readers)
    table_1, bags = make_bags(
        programme, transcript, cast, stories, roles, banners, settings, readers
    )
    return Analysis(
        cast=cast,
        stories=stories,
        banners=banners,
        roles=roles,
        said=tuple(_said(transcript, cast)),
        soundbites=_soundbites(cast),
        story_words=tuple(TURN_MARK.sub("", transcript.between(s.start, s.end)) for s in stories),
        table_1=table_1,
        bags=heard_only(bags, transcript) if by_ear else bags,
    )


def _said(transcript: Transcript, cast: Cast) -> Iterator[str]:
    """Share each turn's words among its speaker's speaking appearances, so that none is lost."""
    heard: dict[int, list[int]] = {}
    for index, appearance in _speech(cast):
        heard.setdefault(appearance.speaker, []).append(index)
    starts = {
        speaker: [cast.appearances[index].start for index in indices]
        for speaker, indices in heard.items()
    }
    pieces: list[list[str]] = [[] for _ in cast.appearances]
    for turn in cast.turns:
        if turn.speaker not in heard:
            continue
        own, times = heard[turn.speaker], starts[turn.speaker]
        near = own[max(0, bisect_right(times, turn.start) - 1) : bisect_right(times, turn.end) + 1]
        during = [index for index in near if cast.appearances[index].overlap(turn) > 0]
        during = during or [min(near, key=lambda index: cast.appearances[index].gap(turn))]
        cuts = [transcript.offset_at(cast.appearances[index].start) for index in during[1:]]
        edges = [turn.first, *(min(max(cut, turn.first), turn.last) for cut in cuts), turn.last]
        for index, first, last in zip(during, edges, edges[1:], strict=False):
            pieces[index].append(transcript.text[first:last])
    return (" ".join(TURN_MARK.sub("", " ".join(piece)).split()) for piece in pieces)


def _soundbites(cast: Cast) -> tuple[tuple[int, ...], ...]:
    runs: list[list[int]] = []
    for index, appearance in _speech(cast):
        before = cast.appearances[runs[-1][-1]] if runs else None
        if (
            before
            and before.speaker == appearance.speaker
            and before.gap(appearance) < LONGEST_PAUSE
        ):
            runs[-1].append(index)
        else:
            runs.append([index])
    return tuple(map(tuple, runs))


def _speech(cast: Cast) -> list[tuple[int, Appearance]]:
    speaking = (pair for pair in enumerate(cast.appearances) if pair[1].speaking)
    return sorted(speaking, key=lambda pair: pair[1].start)
