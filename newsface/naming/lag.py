"""Live captions run late, by an amount that drifts. Estimate it, and take it out.

New speakers in the captions should fall on changes of voice or on cuts, sentences should end in
pauses, and words should fall on speech. The lag is the slowly changing curve that best makes it so.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d, uniform_filter1d

from newsface.captions.transcript import Transcript
from newsface.conclusions import Turn
from newsface.naming.speakers.landmarks import (
    cuts,
    marked,
    pair_in_order,
    pauses,
    sentence_starts,
    snapped,
    voice_changes,
)
from newsface.records import Floats, Programme
from newsface.speech.signals import SIGNAL_RATE

GRID = 0.2
LAGS = np.arange(-15, 91) * GRID
STEP = 5.0  # seconds of captions that share one estimate
JITTER = 0.55  # seconds by which one caption strays from the curve
CROWD = 60.0  # seconds over which events are counted, to tell how easily one is hit by chance

# The share of each kind of caption landmark that falls on each kind of event.
MARK_ON_CHANGE, MARK_ON_CUT = 0.8, 0.4
SENTENCE_ON_CHANGE, SENTENCE_ON_PAUSE = 0.2, 0.25
WORDS_ON_SILENCE = 0.3  # log odds against each second of them

# Costs, in the same log odds.
DRIFT_COST, JUMP_COST = 2.0, 7.0  # for each second of change; at most, as when a script runs out
LATE_COST = 2.5  # once, for believing that the captions are late at all
STAYING_ON_TIME = 0.05  # gained each step, so that noise does not move good captions
ON_TIME = 0.6  # seconds; a smaller lag is left alone
SNAP = 2.0  # seconds within which a mark is then moved on to its change of voice


def remove_lag(programme: Programme, transcript: Transcript, turns: tuple[Turn, ...]) -> Transcript:
    if not turns or not (programme.sound or programme.picture):
        return transcript
    marks = np.array([turn.start for turn in turns if marked(transcript, turn)])
    changes = voice_changes(programme.sound)
    evidence = _evidence(programme, transcript, marks, changes)
    curve = _best_curve(evidence + STAYING_ON_TIME * (LAGS == 0))
    curve[np.abs(curve) < ON_TIME] = 0
    if not curve.any():
        return transcript
    steps = (np.arange(len(curve)) + 0.5) * STEP
    lags = np.interp(transcript.times, steps, curve)

    mark_lags = np.interp(marks, steps, curve)
    slips = np.zeros(len(marks))
    edits = cuts(programme.picture)
    changes = snapped(changes, edits) if len(changes) else edits
    for mark, change in pair_in_order(marks - mark_lags, changes, SNAP):
        slips[mark] = marks[mark] - mark_lags[mark] - changes[change]
    if len(marks):
        lags += np.interp(transcript.times, marks, slips) * (lags != 0)
    return replace(transcript, times=np.maximum.accumulate((transcript.times - lags).clip(0)))


def _evidence(
    programme: Programme, transcript: Transcript, marks: Floats, changes: Floats
) -> Floats:
    """Log odds for each step of the captions (rows) and each lag (columns)."""
    table = np.zeros((int(transcript.times[-1] / STEP) + 1, len(LAGS)))
    grid = np.arange(-LAGS[-1], transcript.times[-1] + CROWD, GRID)

    def weigh(times: Floats, odds: Floats) -> None:
        np.add.at(table, (times / STEP).astype(int), np.interp(times[:, None] - LAGS, grid, odds))

    sentences = np.interp(sentence_starts(transcript), transcript.offsets, transcript.times)
    sentences = sentences[~np.isin(sentences, marks)]
    on_cut = _coincidence(grid, cuts(programme.picture), MARK_ON_CUT)
    on_change = _coincidence(grid, changes, MARK_ON_CHANGE)
    # Cuts tend to fall on changes of voice, so beside those they say less.
    weigh(marks, on_change + on_cut * (0.5 if len(changes) else 1))
    if len(marks) < len(changes) / 4:
        weigh(sentences, _coincidence(grid, changes, SENTENCE_ON_CHANGE))
    if programme.sound and programme.sound.turns:
        weigh(sentences, _coincidence(grid, pauses(programme.sound), SENTENCE_ON_PAUSE))
        speech = programme.sound.signals["speech"].values.astype(float)
        speech = np.interp(grid, np.arange(len(speech)) / SIGNAL_RATE, speech, left=0, right=np.nan)
        silence = np.clip(1 - 2 * uniform_filter1d(np.nan_to_num(speech, nan=0.5), 10), 0, 1)
        each_second = np.arange(0, len(transcript.text), 15)  # characters, at a usual pace
        weigh(
            np.interp(each_second, transcript.offsets, transcript.times),
            -WORDS_ON_SILENCE * silence,
        )
    return table


def _coincidence(grid: Floats, events: Floats, share: float) -> Floats:
    """Log odds against chance for a landmark at each time, if this share fall on the events."""
    if not len(events):
        return np.zeros(len(grid))
    counts = np.histogram(events, np.append(grid, grid[-1] + GRID) - GRID / 2)[0].astype(float)
    near = 0.8 * gaussian_filter1d(counts, JITTER / GRID) + 0.2 * gaussian_filter1d(
        counts, 3 * JITTER / GRID
    )
    chance = (uniform_filter1d(counts, round(CROWD / GRID)) + counts.mean()) / 2
    return np.log(1 - share + share * near / np.maximum(chance, GRID / CROWD))


def _best_curve(evidence: Floats) -> Floats:
    moves = np.minimum(DRIFT_COST * np.abs(LAGS[:, None] - LAGS), JUMP_COST)
    totals = (
        -LATE_COST * (np.abs(LAGS) >= ON_TIME)
        - LATE_COST * (LAGS <= -ON_TIME)
        - 0.01 * np.abs(LAGS)
    )
    came_from = np.zeros(evidence.shape, np.intp)
    for step, row in enumerate(evidence):
        options = totals - moves
        came_from[step] = options.argmax(axis=1)
        totals = options.max(axis=1) + row
    path = [totals.argmax()]
    for origins in came_from[:0:-1]:
        path.append(origins[path[-1]])
    return LAGS[path[::-1]]
