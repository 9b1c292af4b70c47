import hashlib
from dataclasses import dataclass, field, replace

import pytest

from newsface import NewsfaceError
from newsface.weights import Weights
from newsface.weights.manifest import MANIFEST


@dataclass
class Shelf:
    content: bytes | None
    visits: list = field(default_factory=list)

    def read(self, members):
        self.visits.append(members)
        if self.content is None:
            raise OSError("no route")
        return [self.content for _ in members]


@pytest.fixture
def shelf(monkeypatch, tmp_path):
    monkeypatch.setenv("NEWSFACE_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("NEWSFACE_MODELS", raising=False)
    source, digest = Shelf(b"weights"), hashlib.sha256(b"weights").hexdigest()
    for name, model in MANIFEST.items():
        monkeypatch.setitem(MANIFEST, name, replace(model, source=source, sha256=digest))
    return source


def test_a_release_is_fetched_once_for_all_its_models(shelf):
    assert [Weights().path(name).read_bytes() for name in MANIFEST] == [b"weights"] * len(MANIFEST)
    assert len(shelf.visits) == 1


def test_a_changed_file_is_refused_and_not_cached(shelf):
    shelf.content = b"tampered"
    with pytest.raises(NewsfaceError, match="SHA-256"):
        Weights().path("face-detector")
    assert Weights().find("face-detector") is None


def test_a_missing_model_stops_ingest_before_anything_is_stored(shelf, empty, sample):
    shelf.content = None
    with pytest.raises(NewsfaceError, match="models --fetch DIR"):
        empty.ingest(*sample)
    assert not empty.database.path.exists()


def test_an_optional_model_is_asked_for_once_until_models_is_run(shelf, empty):
    shelf.content, told = None, []
    for _ in range(2):
        Weights().prepare(["face-identity"], told.append)
    assert Weights().optional("face-identity") is None
    assert (len(shelf.visits), sum("cannot be had" in line for line in told)) == (1, 1)
    shelf.content = b"weights"
    assert all(row["present"] for row in empty.models())


def test_a_fetched_folder_serves_offline_and_comes_first(shelf, empty, tmp_path, monkeypatch):
    empty.models(fetch=tmp_path / "offline")
    (tmp_path / "offline/face_identity.onnx").write_bytes(b"mine")
    assert Weights(tmp_path / "offline").path("face-identity").read_bytes() == b"mine"
    monkeypatch.setenv("NEWSFACE_CACHE", str(tmp_path / "another machine"))
    assert all(Weights(tmp_path / "offline").find(name) for name in MANIFEST)
    with pytest.raises(NewsfaceError, match="does not exist"):
        Weights(tmp_path / "typo").path("face-detector")
