"""The one place that imports onnxruntime, so that its telemetry is always off."""

from __future__ import annotations

import os
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

from newsface.errors import NewsfaceError


def onnx_session(model: Path | bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # The stages already run side by side; more threads would only spin.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    try:
        return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no narrower base
        if isinstance(model, bytes):
            raise
        raise NewsfaceError(
            f"Cannot load the model {model}: {error}. Delete it, and run `newsface models`."
        ) from error
