import numpy as np

from newsface.naming.speakers import lipsync
from newsface.records import Signal
from newsface.speech.signals import SIGNAL_RATE


def test_blocks_leave_no_seams(monkeypatch):
    random, frames = np.random.default_rng(0), 70 * SIGNAL_RATE
    swell = 10 * np.sin(np.arange(frames) / 40)
    values = {
        "bands": random.normal(-40, 8, (frames, 20)) + swell[:, None],
        "loudness": random.normal(-30, 5, frames) + swell,
        "pitch": random.choice([np.nan, 120], frames),
        "speech": random.random(frames),
    }
    signals = {name: Signal(SIGNAL_RATE, each.astype(np.float16)) for name, each in values.items()}
    whole = lipsync.sound_features(signals)
    monkeypatch.setattr(lipsync, "BLOCK", 20 * SIGNAL_RATE)
    np.testing.assert_allclose(lipsync.sound_features(signals), whole, atol=1e-4)
