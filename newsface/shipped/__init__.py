"""The repository's `models`, `pipelines` and `sample_data` folders, wherever they are installed."""

from importlib.resources import files
from pathlib import Path
from typing import Literal


def shipped(folder: Literal["models", "pipelines", "sample_data"], name: str = "") -> Path:
    return Path(str(files(f"{__name__}.{folder}"))) / name
