"""The places where a model's makers publish it. Each reads files out of one release."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

# Any one build will do, since only its model files are read; this one exists for every release.
WHEEL_BUILD = ("--platform", "manylinux_2_28_x86_64", "--python-version", "3.11")


class Source(Protocol):
    def read(self, members: Sequence[str]) -> list[bytes]:
        """Raise OSError where the release cannot be had."""


@dataclass(frozen=True)
class Wheel:
    """A release on the Python package index, got through pip so that mirror settings hold."""

    requirement: str

    def __str__(self) -> str:
        return f"the wheel {self.requirement}"

    def read(self, members: Sequence[str]) -> list[bytes]:
        download = [sys.executable, "-P", "-m", "pip", "download", "--no-deps", "--no-input"]
        with tempfile.TemporaryDirectory() as folder:
            options = ["--only-binary", ":all:", *WHEEL_BUILD, "--retries", "2", "--dest", folder]
            done = subprocess.run(
                [*download, *options, self.requirement], capture_output=True, text=True
            )
            if done.returncode:
                raise OSError(done.stderr.strip().rpartition("\n")[2])
            with zipfile.ZipFile(next(Path(folder).glob("*.whl"))) as wheel:
                return [wheel.read(member) for member in members]


@dataclass(frozen=True)
class Installed:
    """A package that newsface depends on."""

    distribution: str

    def __str__(self) -> str:
        return f"the installed package {self.distribution}"

    def read(self, members: Sequence[str]) -> list[bytes]:
        from importlib.metadata import distribution

        package = distribution(self.distribution)
        return [Path(str(package.locate_file(member))).read_bytes() for member in members]


@dataclass(frozen=True)
class Hub:
    repository: str
    revision: str

    def __str__(self) -> str:
        return f"huggingface.co/{self.repository}"

    def read(self, members: Sequence[str]) -> list[bytes]:
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        os.environ.setdefault("HF_HUB_VERBOSITY", "error")
        from huggingface_hub import hf_hub_download

        with tempfile.TemporaryDirectory() as folder:
            try:
                paths = [
                    hf_hub_download(
                        self.repository, member, revision=self.revision, local_dir=folder
                    )
                    for member in members
                ]
            except Exception as error:  # the client passes on those of its HTTP library
                raise OSError(str(error).strip().partition("\n")[0]) from error
            return [Path(path).read_bytes() for path in paths]
