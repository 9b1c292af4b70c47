"""Voiceprints from Resemblyzer's speaker encoder, a three-layer LSTM run as an ONNX graph."""

from __future__ import annotations

import pickle
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from newsface.errors import NewsfaceError
from newsface.records import Floats
from newsface.speech.checkpoint import read_checkpoint
from newsface.weights.runtime import onnx_session

LAYERS = 3
WIDTH = 256
TRAINED_POWER = 1e-3  # the encoder reads linear power, and learned from speech at -30 dBFS
BATCH = 64


class VoiceEncoder:
    def __init__(self, path: Path) -> None:
        try:
            graph = _graph(read_checkpoint(path, "model_state"))
        except (pickle.UnpicklingError, EOFError, KeyError, ValueError, TypeError) as error:
            raise NewsfaceError(
                f"{path} is not Resemblyzer's voice encoder ({error}). "
                "Remove it and run `newsface models` to get it again."
            ) from error
        self._session = onnx_session(graph)

    def embed(self, mels: Floats, power: Floats) -> Floats:
        """Unit vectors for windows of shape (count, frames, bands), given each one's power."""
        gain = (TRAINED_POWER / np.maximum(power, 1e-10)).astype(np.float32)
        levelled = (mels * gain[:, None, None]).transpose(1, 0, 2)
        vectors = np.zeros((len(mels), WIDTH), np.float32)
        for first in range(0, len(mels), BATCH):
            batch = np.ascontiguousarray(levelled[:, first : first + BATCH])
            vectors[first : first + BATCH] = self._session.run(None, {"layer0": batch})[0][0]
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


def _graph(state: Mapping[str, Floats]) -> bytes:
    constants = {
        "direction": np.array([1]),
        "projection": state["linear.weight"].T,
        "shift": state["linear.bias"],
    }
    nodes = []
    for n in range(LAYERS):
        biases = [_gates(state[f"lstm.bias_{side}_l{n}"]) for side in ("ih", "hh")]
        constants[f"w{n}"] = _gates(state[f"lstm.weight_ih_l{n}"])
        constants[f"r{n}"] = _gates(state[f"lstm.weight_hh_l{n}"])
        constants[f"b{n}"] = np.concatenate(biases, axis=1)
        inputs = [f"layer{n}", f"w{n}", f"r{n}", f"b{n}"]
        nodes.append(helper.make_node("LSTM", inputs, [f"all{n}", f"last{n}"], hidden_size=WIDTH))
        nodes.append(helper.make_node("Squeeze", [f"all{n}", "direction"], [f"layer{n + 1}"]))
    nodes[-1:] = [
        helper.make_node("MatMul", [f"last{LAYERS - 1}", "projection"], ["projected"]),
        helper.make_node("Add", ["projected", "shift"], ["shifted"]),
        helper.make_node("Relu", ["shifted"], ["voice"]),
    ]
    graph = helper.make_graph(
        nodes,
        "voice-encoder",
        [helper.make_tensor_value_info("layer0", TensorProto.FLOAT, ["frames", "count", "bands"])],
        [helper.make_tensor_value_info("voice", TensorProto.FLOAT, [1, "count", WIDTH])],
        [numpy_helper.from_array(np.ascontiguousarray(v), name) for name, v in constants.items()],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    return model.SerializeToString()


def _gates(weights: Floats) -> Floats:
    """PyTorch stacks the gates as input, forget, cell, output; ONNX puts output second."""
    enter, forget, cell, output = np.split(weights, 4)
    return np.concatenate([enter, output, forget, cell])[None]
