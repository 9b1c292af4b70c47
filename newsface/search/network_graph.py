"""DINOv2's published weights as an ONNX graph."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from safetensors import SafetensorError
from safetensors.numpy import load_file

from newsface.errors import NewsfaceError
from newsface.mil.packed import Floats
from newsface.search.network import PATCH, WIDTH

LAYERS, HEADS = 12, 6


def network_graph(path: Path) -> bytes:
    try:
        return _graph(load_file(path))
    except (SafetensorError, OSError, KeyError, ValueError) as error:
        raise NewsfaceError(
            f"{path} is not DINOv2 small ({error}). "
            "Remove it and run `newsface models` to get it again."
        ) from error


class _Builder:
    """Adds nodes to a graph. An input is the name of an earlier result, or an array."""

    def __init__(self, state: Mapping[str, Floats]) -> None:
        self.state = state
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operation: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        result = f"result{len(self.nodes)}"
        self.nodes.append(helper.make_node(operation, names, [result], **attributes))
        return result

    def _constant(self, values: np.ndarray) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(values), name))
        return name

    def linear(self, tokens: str, name: str, gain: Floats | float = 1.0) -> str:
        weight, bias = self.state[f"{name}.weight"], self.state[f"{name}.bias"]
        scaled = weight.reshape(len(bias), -1) * np.reshape(np.float32(gain), (-1, 1))
        return self.add("Gemm", tokens, scaled, bias * gain, transB=1)

    def normalised(self, tokens: str, name: str) -> str:
        weight, bias = self.state[f"{name}.weight"], self.state[f"{name}.bias"]
        return self.add("LayerNormalization", tokens, weight, bias, epsilon=1e-6)

    def attended(self, tokens: str, name: str) -> str:
        def heads(part: str, order: list[int], gain: float = 1.0) -> str:
            projected = self.linear(tokens, f"{name}.{part}", gain)
            split = self.add("Reshape", projected, np.array([0, HEADS, -1], np.int64))
            return self.add("Transpose", split, perm=order)

        query = heads("query", [1, 0, 2], (WIDTH / HEADS) ** -0.5)
        attention = self.add("Softmax", self.add("MatMul", query, heads("key", [1, 2, 0])))
        mixed = self.add("MatMul", attention, heads("value", [1, 0, 2]))
        joined = self.add("Transpose", mixed, perm=[1, 0, 2])
        return self.add("Reshape", joined, np.array([0, -1], np.int64))

    def layer(self, tokens: str, name: str) -> str:
        first, second = (self.state[f"{name}.layer_scale{n}.lambda1"] for n in (1, 2))
        step = self.normalised(tokens, f"{name}.norm1")
        step = self.attended(step, f"{name}.attention.attention")
        tokens = self.add("Add", tokens, self.linear(step, f"{name}.attention.output.dense", first))
        step = self.linear(self.normalised(tokens, f"{name}.norm2"), f"{name}.mlp.fc1")
        step = self.linear(self.add("Gelu", step), f"{name}.mlp.fc2", second)
        return self.add("Add", tokens, step)


def _graph(state: Mapping[str, Floats]) -> bytes:
    build = _Builder(state)
    opening = state["embeddings.cls_token"][0] + state["embeddings.position_embeddings"][0, :1]
    patches = build.linear("patches", "embeddings.patch_embeddings.projection")
    tokens = build.add("Concat", opening, build.add("Add", patches, "places"), axis=0)
    for number in range(LAYERS):
        tokens = build.layer(tokens, f"encoder.layer.{number}")
    tokens = build.normalised(tokens, "layernorm")
    inputs = [
        helper.make_tensor_value_info(name, TensorProto.FLOAT, ["count", width])
        for name, width in (("patches", 3 * PATCH**2), ("places", WIDTH))
    ]
    output = helper.make_tensor_value_info(tokens, TensorProto.FLOAT, ["tokens", WIDTH])
    graph = helper.make_graph(build.nodes, "picture-likeness", inputs, [output], build.constants)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
    return model.SerializeToString()
