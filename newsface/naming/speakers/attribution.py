"""Give every word of the captions to a speaker."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from newsface.captions.transcript import Transcript
from newsface.conclusions import Turn
from newsface.naming.speakers.landmarks import marked, sentence_starts
from newsface.naming.speakers.utterances import UNHEARD, Utterance
from newsface.naming.timeline import Timeline
from newsface.records import Floats, Span
from newsface.speech.sequences import cheapest_path, runs

# Seconds of another voice that it takes to change the speaker where the captions show no change.
AT_SENTENCE, AT_LINE = 0.4, 2.0
DESPITE_MARKS = 3.0  # times as many, in captions that do mark their speakers
NEARBY = 0.02  # what a voice counts for that is heard only just before or after the words


def attribute_words(
    transcript: Transcript,
    turns: tuple[Turn, ...],
    utterances: Sequence[Utterance],
    speakers: Sequence[int],
) -> tuple[Turn, ...]:
    """The captions' turns with their speakers, divided where the voice changes unmarked."""
    unheard = {u.turn: who for u, who in zip(utterances, speakers, strict=True) if u.only_read}
    timeline = Timeline(utterances)
    marks = sum(marked(transcript, turn) for turn in turns)
    caution = DESPITE_MARKS if marks > len(turns) / 2 else 1.0
    offsets, costs = _openings(transcript)
    given: list[Turn] = []
    for turn in turns:
        if turn in unheard:
            given.append(replace(turn, speaker=unheard[turn]))
            continue
        inside = slice(*np.searchsorted(offsets, (turn.first + 1, turn.last)))
        edges = np.array([turn.first, *offsets[inside], turn.last])
        switches = np.append(0, costs[inside]) * caution
        for part in _divide(transcript, turn, edges, switches, timeline, speakers):
            if given and _runs_on(transcript, given[-1], part):
                given[-1] = replace(given[-1], end=part.end, last=part.last)
            else:
                given.append(part)
    return tuple(given)


def _openings(transcript: Transcript) -> tuple[NDArray[np.intp], Floats]:
    """Where a new speaker could start, and at what cost."""
    costs = dict.fromkeys(transcript.offsets[::2].astype(int).tolist(), AT_LINE)
    costs |= dict.fromkeys(sentence_starts(transcript), AT_SENTENCE)
    offsets = sorted(costs)
    return np.array(offsets), np.array([costs[offset] for offset in offsets])


def _divide(
    transcript: Transcript,
    turn: Turn,
    edges: NDArray[np.intp],
    switches: Floats,
    timeline: Timeline[Utterance],
    speakers: Sequence[int],
) -> Iterator[Turn]:
    near = timeline.during(Span(turn.start - UNHEARD, turn.end + UNHEARD))
    starts, ends = np.array([(timeline.spans[i].start, timeline.spans[i].end) for i in near]).T
    times = np.interp(edges, transcript.offsets, transcript.times)
    shared = np.minimum(times[1:, None], ends) - np.maximum(times[:-1, None], starts)
    heard = shared.clip(0) + NEARBY * np.exp(shared.clip(None, 0))
    present, columns = np.unique([speakers[index] for index in near], return_inverse=True)
    path = cheapest_path(-heard @ np.eye(len(present))[columns], switches)
    for begin, stop in runs(path):
        first = int(edges[begin])
        last = first + len(transcript.text[first : edges[stop]].rstrip())
        span = transcript.time_at(first), transcript.time_at(last)
        opening = (turn.label, turn.marks_story) if begin == 0 else (None, False)
        yield Turn(*span, first, last, int(present[path[begin]]), *opening)


def _runs_on(transcript: Transcript, before: Turn, turn: Turn) -> bool:
    guessed = not marked(transcript, turn) and not turn.marks_story
    return guessed and before.speaker == turn.speaker and before.gap(turn) < UNHEARD
