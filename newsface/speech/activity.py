"""Speech or not, by Silero's voice activity model."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from newsface.records import Floats
from newsface.weights.runtime import onnx_session

STEP = 512  # samples to one answer
CONTEXT = 64  # samples from before each step that the model also reads
USUAL_LEVEL = 0.05  # root mean square; the model misses speech that is far quieter
MOST_GAIN = 30.0


class SpeechDetector:
    def __init__(self, path: Path) -> None:
        self._session = onnx_session(path)

    def probabilities(self, samples: Floats) -> Floats:
        """One for each step. The model starts afresh, so give it a second's run-up."""
        gain = np.clip(USUAL_LEVEL / (samples.std() + 1e-9), 1, MOST_GAIN)
        padded = np.pad(samples * gain, (CONTEXT, -len(samples) % STEP)).astype(np.float32)
        steps = np.ascontiguousarray(sliding_window_view(padded, STEP + CONTEXT)[::STEP])
        state = np.zeros((1, 1, 128), np.float32)
        return self._session.run(None, {"input": steps, "h": state, "c": state})[0]
