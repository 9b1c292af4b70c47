"""The one place that imports onnxruntime, so that its telemetry is always off."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

from newsface.errors import NewsfaceError
from newsface.files import stamp
from newsface.weights.loader import derived


def onnx_session(model: Path) -> onnxruntime.InferenceSession:
    """Loaded once in a process. Threads may share it."""
    return _session(model, stamp(model))


def built_session(
    name: str, weights: Path, build: Callable[[Path], bytes]
) -> onnxruntime.InferenceSession:
    """For weights in another form. The graph is kept, as `onnx` alone takes a second to import."""

    def make(folder: Path) -> None:
        (folder / "model.onnx").write_bytes(build(weights))

    return onnx_session(derived(name, [weights], make) / "model.onnx")


@lru_cache(maxsize=8)
def _session(model: Path, _stamp: str | None) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # The stages already run side by side; more threads would only spin.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    try:
        return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no narrower base
        raise NewsfaceError(
            f"Cannot load the model {model}: {error}. Delete it, and run `newsface models`."
        ) from error
