import numpy as np
import pytest
from scenes import Face, programme_of

from newsface.captions.transcript import Transcript
from newsface.naming.lag import remove_lag
from newsface.naming.speakers.landmarks import pair_in_order
from newsface.naming.turns import caption_turns

EDGES = np.cumsum([0, *np.random.default_rng(1).integers(5, 20, 30)]).astype(float)
SPEECH = [(f"voice {n % 5}", *EDGES[n : n + 2]) for n in range(30)]


def corrected(lags, mark=">> ", **observed):
    late = EDGES + lags
    cues = [(*late[n : n + 2], f"{mark}Some words that fill the turn.") for n in range(30)]
    programme = programme_of(cues=cues, **observed)
    before = Transcript.of(programme.captions)
    return before, remove_lag(programme, before, caption_turns(programme.captions, before))


@pytest.mark.parametrize("mark", [">> ", ""])
@pytest.mark.parametrize(
    "lags",
    [3, 14, np.linspace(2, 9, 31), np.where(np.arange(31) < 15, 0, 6)],
    ids=["short", "long", "drifting", "scripted, then live"],
)
def test_the_lag_is_taken_out(lags, mark):
    _, after = corrected(lags, mark, speech=SPEECH)
    assert np.percentile(np.abs(after.times[::2] - EDGES[:-1]), 90) < 0.7
    assert (np.diff(after.times) >= 0).all()


def test_cuts_serve_where_there_is_no_sound():
    _, after = corrected(5, faces=[Face(*turn) for turn in SPEECH])
    assert after.times[::2] == pytest.approx(EDGES[:-1], abs=0.3)


@pytest.mark.parametrize(
    ("lag", "speech"), [(0.2, SPEECH), (5, []), (5, [("one voice", 0, EDGES[-1] + 5)])]
)
def test_captions_are_left_alone_when_on_time_or_nothing_shows_otherwise(lag, speech):
    before, after = corrected(lag, speech=speech)
    assert after is before


def test_pairs_never_cross_or_share():
    ours, theirs = np.array([1.0, 1.8, 9.0]), np.array([1.5, 2.4, 20.0])
    assert pair_in_order(ours, theirs, 2.0) == [(0, 0), (1, 1)]
    assert pair_in_order(ours, theirs[:1], 2.0) == [(1, 0)]
