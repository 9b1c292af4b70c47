"""Resemblyzer's checkpoint, a three-layer LSTM, as an ONNX graph."""

from __future__ import annotations

import pickle
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from newsface.errors import NewsfaceError
from newsface.records import Floats
from newsface.speech.checkpoint import read_checkpoint
from newsface.speech.encoder import WIDTH

LAYERS = 3


def encoder_graph(path: Path) -> bytes:
    try:
        return _graph(read_checkpoint(path, "model_state"))
    except (pickle.UnpicklingError, EOFError, KeyError, ValueError, TypeError) as error:
        raise NewsfaceError(
            f"{path} is not Resemblyzer's voice encoder ({error}). "
            "Remove it and run `newsface models` to get it again."
        ) from error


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
