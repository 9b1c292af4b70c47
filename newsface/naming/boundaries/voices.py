"""What the order of speakers says: a story's people come and go together, and the anchor stays."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from newsface.records import Floats

WINDOWS = (40.0, 150.0)
LONG = 600.0


class Speech(NamedTuple):
    start: float
    end: float
    speaker: int


def voice_signs(speech: Sequence[Speech], times: Floats) -> dict[str, Floats]:
    """Running turns of one speaker count as one: a story may open anywhere in them."""
    runs = _joined(speech)
    starts, ends = np.array([run[:2] for run in runs]).T
    speakers = np.array([run.speaker for run in runs])
    since, until = _absences(runs)
    hosting = _hosting(runs)
    run = (np.searchsorted(starts, times + 0.05, "right") - 1).clip(0)
    changes = (times - starts[run] < 0.05) & (run > 0)
    last = np.where(changes, run - 1, run)
    following = np.minimum(run + 1, len(runs) - 1)
    signs = {
        "changes": changes,
        "linked": np.full(len(times), min(1.0, 2 * np.isfinite(since).mean())),
        "host": hosting[run],
        "last-host": hosting[last],
        "following-host": hosting[following] * (following > run),
        "opened-programme": speakers[run] == speakers[0],
        "absent": _scaled(since[run]),
        "new": np.isinf(since[run]),
        "leaves": _scaled(until[run]),
        "previous-leaves": _scaled(until[(run - 1).clip(0)]),
        "previous-length": _scaled((ends - starts)[(run - 1).clip(0)]),
        "following-absent": _scaled(since[following]),
        "has-spoken": _scaled(times - starts[run]),
        "will-speak": _scaled(ends[run] - times),
    }
    for window in WINDOWS:
        # A guest who speaks on both sides ties them together.
        ties = np.zeros(len(runs) + 1)
        for index in np.flatnonzero(until < 2 * window):
            back = np.searchsorted(starts, ends[index] + until[index] - 1e-6)
            ties[index + 1 : back] += 1 - hosting[index]
        signs[f"tied-{window:.0f}"] = np.minimum(ties[run], 2) / 2
    return {name: np.asarray(values, float) for name, values in signs.items()}


def _joined(speech: Sequence[Speech]) -> list[Speech]:
    runs: list[Speech] = []
    for part in sorted(speech):
        if runs and runs[-1].speaker == part.speaker:
            runs[-1] = runs[-1]._replace(end=max(part.end, runs[-1].end))
        else:
            runs.append(part)
    return runs


def _absences(runs: list[Speech]) -> tuple[Floats, Floats]:
    """Seconds since each run's speaker last spoke, and until they next do."""
    since, until = np.full((2, len(runs)), np.inf)
    latest: dict[int, int] = {}
    for index, run in enumerate(runs):
        if (before := latest.get(run.speaker)) is not None:
            since[index] = until[before] = max(0.0, run.start - runs[before].end)
        latest[run.speaker] = index
    return since, until


def _hosting(runs: list[Speech]) -> Floats:
    """From 0 to 1: how far each run's speaker reaches over the programme, or 20 minutes of it."""
    own = defaultdict(list)
    for run in runs:
        own[run.speaker].append(run.start)
    whole = min(2 * LONG, max(1.0, runs[-1].start - runs[0].start))
    return np.array([min(1.0, (own[r.speaker][-1] - own[r.speaker][0]) / whole) for r in runs])


def _scaled(seconds: Floats) -> Floats:
    return np.log1p(np.clip(seconds, 0, LONG) / 5) / np.log1p(LONG / 5)
