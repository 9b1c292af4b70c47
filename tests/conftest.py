import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from newsface import Archive
from newsface.cli import main
from newsface.shipped import shipped


@pytest.fixture(scope="session")
def shared_data():
    if not (folder := os.environ.get("NEWSFACE_TEST_DATA")):
        pytest.skip("real test material is not ours to publish; set NEWSFACE_TEST_DATA to use it")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def sample():
    """The sample's video and captions."""
    return shipped("sample_data", "newscast.mp4"), shipped("sample_data", "newscast.srt")


@pytest.fixture(scope="session")
def ingested_sample(sample, tmp_path_factory):
    path = tmp_path_factory.mktemp("sample") / "sample.db"
    Archive(path).ingest(*sample)
    return path


@pytest.fixture
def archive(ingested_sample, tmp_path):
    """A fresh archive that holds the sample."""
    return Archive(shutil.copy(ingested_sample, tmp_path / "sample.db"))


@pytest.fixture
def unheard(tmp_path):
    """A pipeline that leaves a recording with no captions untranscribed."""
    (path := tmp_path / "unheard.toml").write_text("[sound]\ntranscribe = false\n")
    return path


@pytest.fixture
def empty(tmp_path):
    return Archive(tmp_path / "empty.db")


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def newsface(monkeypatch, capsys):
    """Run the command in this process, on the archive given first."""

    def run(archive, *words):
        monkeypatch.setenv("NEWSFACE_DB", str(archive.database.path))
        monkeypatch.setattr(sys, "argv", ["newsface", *map(str, words)])
        with pytest.raises(SystemExit) as ended:
            main()
        return Outcome(ended.value.code or 0, *capsys.readouterr())

    return run
