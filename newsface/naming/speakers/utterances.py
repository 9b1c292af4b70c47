"""Cut a programme's speech into utterances: stretches so short that each has one speaker.

They come from the sound. Captioned turns in which nobody was heard are utterances too, without a
voice, and so are the shots of a recording that has neither sound nor captions.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy.ndimage import maximum_filter1d

from newsface.captions.transcript import Transcript
from newsface.conclusions import Turn
from newsface.naming.speakers.landmarks import cuts, marked, pair_in_order, snapped
from newsface.naming.speakers.mouths import starts_and_stops
from newsface.naming.timeline import Timeline
from newsface.records import Floats, Programme, Signal, Sound, Span, Track
from newsface.speech.signals import SIGNAL_RATE
from newsface.speech.turns import pause_depths

SHORTEST, SHORTEST_BY_LIPS = 0.7, 1.5  # seconds that may be split off
MARK_REACH = 1.5  # seconds between a mark in the captions and the boundary that it stands for
CLEAR = 0.55  # seconds from a boundary at which a voiceprint is free enough of the other side
PAUSE, PAUSE_REACH = 0.5, 9  # its depth, and the frames about a boundary in which to look
UNHEARD = 3.0  # seconds from any speech, beyond which a captioned turn was not heard
DEAD = -70.0  # decibels; a sound track that never gets louder is as good as none


@dataclass(frozen=True, eq=False)
class Utterance(Span):
    voice: int | None = None  # as grouped by ear alone
    voiceprint: Floats | None = None  # the mean of those that are clear of its neighbours
    heard: float = 0.0  # the seconds behind that mean
    continues: bool = False  # by ear, the same turn as the utterance before
    after_pause: bool = False
    marked: bool = False  # the captions start a new speaker here
    turn: Turn | None = None  # the captioned turn that overlaps it most, or that it was made from

    @property
    def only_read(self) -> bool:
        return self.voice is None and self.turn is not None


def find_utterances(
    programme: Programme, transcript: Transcript, turns: tuple[Turn, ...]
) -> list[Utterance]:
    tracks = programme.picture.tracks if programme.picture else ()
    edits = _cuts_by_faces(cuts(programme.picture), Timeline(tracks))
    sound = programme.sound
    handovers = starts_and_stops(tracks, sound)
    heard = list(_heard(sound, edits)) if sound else []
    if sound and heard:
        heard = _with_marks(heard, np.array([t.start for t in turns if marked(transcript, t)]))
        heard = _at_handovers(heard, handovers)
        captioned = Timeline(turns)
        paused = maximum_filter1d(pause_depths(sound.signals), PAUSE_REACH) >= PAUSE
        heard = [
            replace(
                _with_voiceprint(u, sound.signals["voiceprints"]),
                turn=captioned.most(u),
                after_pause=bool(paused[min(round(u.start * SIGNAL_RATE), len(paused) - 1)]),
            )
            for u in heard
        ]
    speech = Timeline(heard)
    read = [
        Utterance(start, end, continues=start > turn.start, marked=start == turn.start, turn=turn)
        for turn in turns
        if not speech.during(Span(turn.start - UNHEARD, turn.end + UNHEARD))
        for start, end in _divided(turn, edits)
    ]
    if programme.picture and not turns and is_mute(sound):
        read = [Utterance(shot.start, shot.end) for shot in programme.picture.shots]
    return sorted(heard + _at_handovers(read, handovers), key=lambda utterance: utterance.start)


def is_mute(sound: Sound | None) -> bool:
    return not sound or not sound.signals or bool(sound.signals["loudness"].values.max() < DEAD)


def _cuts_by_faces(edits: Floats, faces: Timeline[Track]) -> Floats:
    """A cut between two pictures without a face changes nothing about who is seen speaking."""
    return edits[[bool(faces.during(Span(cut - SHORTEST, cut + SHORTEST))) for cut in edits]]


def _heard(sound: Sound, edits: Floats) -> Iterator[Utterance]:
    exact = np.array([(turn.start, turn.end) for turn in sound.turns]).reshape(-1, 2)
    edges = np.column_stack([snapped(times, edits) for times in exact.T])
    edges = np.where(edges[:, 1:] > edges[:, :1], edges, exact)
    edges[:-1, 1] = np.minimum(edges[:-1, 1], edges[1:, 0])
    for turn, (first, last) in zip(sound.turns, edges.tolist(), strict=True):
        for start, end in _divided(Span(first, last), edits) if last > first else ():
            yield Utterance(start, end, turn.voice, continues=start > first)


def _divided(
    span: Span, times: Floats, shortest: float = SHORTEST
) -> Iterator[tuple[float, float]]:
    edges = [span.start]
    for time in times[slice(*np.searchsorted(times, (span.start, span.end - shortest)))].tolist():
        if time - edges[-1] >= shortest:
            edges.append(time)
    return pairwise([*edges, span.end])


def _at_handovers(utterances: list[Utterance], handovers: Floats) -> list[Utterance]:
    """In quick talk the lips show changes of speaker that the ear misses."""
    return [
        replace(whole, end=end)
        if start == whole.start
        else replace(whole, start=start, end=end, continues=True, marked=False)
        for whole in utterances
        for start, end in _divided(whole, handovers, SHORTEST_BY_LIPS)
    ]


def _with_marks(utterances: list[Utterance], marks: Floats) -> list[Utterance]:
    """Put each mark on a boundary; where none is near, the ear may have missed a change."""
    starts = np.array([utterance.start for utterance in utterances])
    # A change of voice has the better claim to a mark than a cut in the middle of a turn.
    handicaps = np.array([0.3 * utterance.continues for utterance in utterances])
    pairs = pair_in_order(marks, starts, MARK_REACH, handicaps)
    placed = {index for _, index in pairs}
    spare = np.delete(marks, [mark for mark, _ in pairs])
    return [
        replace(whole, end=end, marked=index in placed)
        if start == whole.start
        else replace(whole, start=start, end=end, continues=True, marked=True)
        for index, whole in enumerate(utterances)
        for start, end in _divided(whole, spare)
    ]


def _with_voiceprint(utterance: Utterance, prints: Signal) -> Utterance:
    first, last = (utterance.start + CLEAR) * prints.rate, (utterance.end - CLEAR) * prints.rate
    own = prints.values[int(np.ceil(first)) : max(0, int(last) + 1)].astype(np.float32)
    own = own[own.any(axis=1)]
    if not len(own):
        return utterance
    return replace(utterance, voiceprint=own.mean(axis=0), heard=len(own) / prints.rate)
