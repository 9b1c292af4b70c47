"""Whisper's published weights, rewritten once in the form that CTranslate2 runs.

CTranslate2's own converter needs PyTorch and Transformers, so its model is filled in here.
"""

from __future__ import annotations

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np

from newsface.errors import NewsfaceError
from newsface.weights import Weights
from newsface.weights.loader import derived

FILES = ("transcriber", "transcriber-tokens", "transcriber-settings")
HEAD_WIDTH = 64  # in every size of Whisper
TIME_TOKEN_SECONDS = 0.02


def model_folder(weights: Weights) -> Path | None:
    """None where the model cannot be had."""
    paths = [path for name in FILES if (path := weights.optional(name))]
    if len(paths) < len(FILES):
        return None
    tensors, tokens, settings = paths

    def make(folder: Path) -> None:
        from safetensors import SafetensorError

        try:
            _convert(tensors, tokens, settings, folder)
        except (KeyError, ValueError, SafetensorError) as error:
            raise NewsfaceError(
                f"Cannot load {tensors} and the files beside it as a Whisper model: {error}. "
                "Delete them, and run `newsface models`."
            ) from error

    return derived("transcriber", paths, make)


def _convert(tensors: Path, tokens: Path, settings: Path, folder: Path) -> None:
    from ctranslate2.specs import WhisperSpec
    from safetensors import safe_open

    with safe_open(tensors, "numpy") as file:
        names = list(file.keys())
        layers = [
            sum(name.endswith("fc1.weight") and f".{half}." in name for name in names)
            for half in ("encoder", "decoder")
        ]
        size, width = file.get_slice("model.decoder.embed_tokens.weight").get_shape()
        spec = WhisperSpec(layers[0], width // HEAD_WIDTH, layers[1], width // HEAD_WIDTH)
        _Filler(file, set(names)).fill(spec)
    generation = json.loads(settings.read_text("utf-8"))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.register_vocabulary(_vocabulary(tokens, size))
    spec.validate()
    spec.optimize("int8")
    spec.save(str(folder))
    shutil.copyfile(tokens, folder / "tokenizer.json")  # without it, faster-whisper fetches one


def _vocabulary(tokens: Path, size: int) -> list[str]:
    from tokenizers import Tokenizer

    numbers = Tokenizer.from_str(tokens.read_text("utf-8")).get_vocab()
    known = sorted(numbers, key=numbers.__getitem__)[:size]
    return known + [f"<|{n * TIME_TOKEN_SECONDS:.2f}|>" for n in range(size - len(known))]


class _Filler:
    def __init__(self, file: Any, names: set[str]) -> None:
        self._file, self._names = file, names

    def fill(self, spec: Any) -> None:
        for half in ("encoder", "decoder"):
            part = getattr(spec, half)
            part.position_encodings.encodings = self._get(f"{half}.embed_positions.weight")
            self._norm(part.layer_norm, f"{half}.layer_norm")
            for number, layer in enumerate(part.layer):
                self._layer(layer, f"{half}.layers.{number}")
        self._linear(spec.encoder.conv1, "encoder.conv1")
        self._linear(spec.encoder.conv2, "encoder.conv2")
        embeddings = self._get("decoder.embed_tokens.weight")
        spec.decoder.embeddings.weight = spec.decoder.projection.weight = embeddings

    def _layer(self, layer: Any, name: str) -> None:
        self._attention(layer.self_attention, f"{name}.self_attn", ("qkv",))
        if name.startswith("decoder"):
            self._attention(layer.attention, f"{name}.encoder_attn", ("q", "kv"))
        self._norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
        self._linear(layer.ffn.linear_0, f"{name}.fc1")
        self._linear(layer.ffn.linear_1, f"{name}.fc2")

    def _attention(self, attention: Any, name: str, fused: tuple[str, ...]) -> None:
        self._norm(attention.layer_norm, f"{name}_layer_norm")
        for linear, parts in zip(attention.linear, (*fused, ["out"]), strict=True):
            self._linear(linear, *(f"{name}.{part}_proj" for part in parts))

    def _linear(self, linear: Any, *names: str) -> None:
        """Several are stacked into one. Whisper's keys have no bias."""
        matrices = [self._get(f"{name}.weight") for name in names]
        biases = [
            self._get(f"{name}.bias")
            if f"model.{name}.bias" in self._names
            else np.zeros(len(matrix), np.float32)
            for name, matrix in zip(names, matrices, strict=True)
        ]
        linear.weight, linear.bias = np.concatenate(matrices), np.concatenate(biases)

    def _norm(self, norm: Any, name: str) -> None:
        norm.gamma, norm.beta = self._get(f"{name}.weight"), self._get(f"{name}.bias")

    def _get(self, name: str) -> np.ndarray:
        return self._file.get_tensor(f"model.{name}").astype(np.float32, copy=False)
