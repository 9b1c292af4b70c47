"""Who is seen and heard in a programme, and when."""

from __future__ import annotations

from newsface.captions.transcript import Transcript
from newsface.conclusions import Appearance, Banner, Cast, Speaker, Turn
from newsface.records import Programme


def find_cast(
    programme: Programme,
    transcript: Transcript,
    turns: tuple[Turn, ...],
    banners: tuple[Banner, ...],
) -> Cast:
    count = max((turn.speaker for turn in turns), default=-1) + 1
    appearances = [Appearance(turn.start, turn.end, turn.speaker, True) for turn in turns]
    for index, track in enumerate(programme.picture.tracks if programme.picture else ()):
        appearances.append(
            Appearance(track.start, track.end, count, False, index, track.typical_box())
        )
        count += 1
    return Cast(tuple(Speaker() for _ in range(count)), tuple(appearances), turns)
