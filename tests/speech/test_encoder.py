import pickle
from collections import Counter

import numpy as np
import pytest
from scipy.special import expit

from newsface.errors import NewsfaceError
from newsface.speech.checkpoint import read_checkpoint
from newsface.speech.encoder import TRAINED_POWER, VoiceEncoder
from newsface.weights import Weights


def by_the_textbook(state, frames):
    for n in range(3):
        hidden, cell, outputs = np.zeros(256), np.zeros(256), []
        for frame in frames:
            gates = state[f"lstm.weight_ih_l{n}"] @ frame + state[f"lstm.bias_ih_l{n}"]
            gates += state[f"lstm.weight_hh_l{n}"] @ hidden + state[f"lstm.bias_hh_l{n}"]
            enter, forget, new, output = np.split(gates, 4)
            cell = expit(forget) * cell + expit(enter) * np.tanh(new)
            hidden = expit(output) * np.tanh(cell)
            outputs.append(hidden)
        frames = outputs
    vector = np.maximum(state["linear.weight"] @ hidden + state["linear.bias"], 0)
    return vector / np.linalg.norm(vector)


def test_the_graph_is_the_checkpoints_network_at_any_level():
    path = Weights().path("voice-encoder")
    mels = np.random.default_rng(0).exponential(0.01, (20, 40)).astype("f4")
    found = VoiceEncoder(path).embed(np.array([mels, mels * 9]), TRAINED_POWER * np.array([1, 9]))
    expected = by_the_textbook(read_checkpoint(path, "model_state"), mels)
    assert found == pytest.approx(np.array([expected, expected]), abs=1e-3)


def test_a_checkpoint_that_names_anything_else_is_refused(tmp_path):
    path = tmp_path / "pretrained.pt"
    path.write_bytes(pickle.dumps(Counter()))
    with pytest.raises(NewsfaceError, match=r"collections\.Counter"):
        VoiceEncoder(path)
