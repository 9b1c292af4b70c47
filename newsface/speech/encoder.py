"""Voiceprints from Resemblyzer's speaker encoder."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from newsface.records import Floats
from newsface.weights.runtime import built_session

WIDTH = 256
TRAINED_POWER = 1e-3  # the encoder reads linear power, and learned from speech at -30 dBFS
BATCH = 64


def _graph(path: Path) -> bytes:
    from newsface.speech.encoder_graph import encoder_graph

    return encoder_graph(path)


class VoiceEncoder:
    def __init__(self, path: Path) -> None:
        self._session = built_session("voice-encoder-1", path, _graph)

    def embed(self, mels: Floats, power: Floats) -> Floats:
        """Unit vectors for windows of shape (count, frames, bands), given each one's power."""
        gain = (TRAINED_POWER / np.maximum(power, 1e-10)).astype(np.float32)
        levelled = (mels * gain[:, None, None]).transpose(1, 0, 2)
        vectors = np.zeros((len(mels), WIDTH), np.float32)
        for first in range(0, len(mels), BATCH):
            batch = np.ascontiguousarray(levelled[:, first : first + BATCH])
            vectors[first : first + BATCH] = self._session.run(None, {"layer0": batch})[0][0]
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
