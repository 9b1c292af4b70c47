import json
import shutil
from pathlib import Path

import pytest

from newsface import Archive, NewsfaceError
from newsface.reporting import Reporter
from newsface.search import describing, index
from newsface.verbs.similar import METHODS
from newsface.weights import Weights


class Listener(Reporter):
    def __init__(self):
        self.told = []

    def tell(self, message):
        self.told.append(message)


def kinds(rows):
    return [Path(row["path"]).parent.name for row in rows]


@pytest.fixture
def described(monkeypatch):
    """The pictures whose regions get worked out."""
    seen, describe = [], describing.Regions.describe
    monkeypatch.setattr(
        describing.Regions, "describe", lambda self, p: seen.append(p) or describe(self, p)
    )
    return seen


@pytest.mark.parametrize("method", METHODS)
def test_every_method_ranks_the_liked_kind_first_and_leaves_examples_out(empty, photos, method):
    like, unlike = ([photos / f"{kind}/{n}.png" for n in (0, 1)] for kind in ("ball", "stripes"))
    rows = empty.similar(like, unlike, folder=photos, method=method)
    assert kinds(rows) == ["ball"] * 4 + ["stripes"] * 4
    assert [row["score"] for row in rows] == sorted((row["score"] for row in rows), reverse=True)
    assert all(row["regions"][0]["weight"] == 1 for row in rows)
    assert not empty.database.path.exists()


@pytest.mark.parametrize("method", METHODS)
def test_one_liked_picture_from_elsewhere_is_enough(empty, photos, scene, tmp_path, method):
    scene("stripes", 99).save(example := tmp_path / "me@1:30.jpg")
    rows = empty.similar(example, folder=photos, method=method)
    assert len(rows) == 12 and kinds(rows)[0] == "stripes"


def test_without_the_picture_model_the_default_uses_regions(empty, photos, monkeypatch, described):
    monkeypatch.setattr(Weights, "prepare", lambda *_: None)
    monkeypatch.setattr(Weights, "find", lambda *_: None)
    assert kinds(empty.similar(photos / "ball/0.png", folder=photos, top=3)) == ["ball"] * 3
    assert len(described) == 12


def test_the_index_follows_pictures_that_come_change_and_go(
    empty, photos, scene, described, monkeypatch, tmp_path
):
    monkeypatch.setattr(index, "SHARD", 5)

    def best():
        described.clear()
        rows = empty.similar(photos / "ball/0.png", folder=photos, method="contrast")
        return [Path(row["path"]).relative_to(photos).as_posix() for row in rows]

    assert best() == best() and described == []
    (photos / "ball/1.png").unlink()
    scene("ball", 50).save(photos / "stripes/0.png")
    scene("ball", 51).save(photos / "new.JPG")
    now = best()
    assert len(described) == 2 and len(now) == 11 and "ball/1.png" not in now
    assert {"stripes/0.png", "new.JPG"} < set(now[:6])
    shards = sorted((tmp_path / "cache").rglob("*.safetensors"))
    assert not any(b"ball/1.png" in shard.read_bytes() for shard in shards)
    shutil.copy(shards[0], shards[0].with_stem("from-a-rival-run"))
    shards[1].write_bytes(b"damaged")
    assert best() == now


def test_unreadable_pictures_are_reported_and_skipped(photos, tmp_path):
    (photos / "text.jpg").write_text("not a picture")
    (photos / "empty.png").touch()
    (photos / "notes.txt").write_text("passed over")
    (photos / "._0.png").write_text("what a Mac leaves behind")
    archive = Archive(tmp_path / "none.db", reporter=(listener := Listener()))
    assert len(archive.similar(photos / "ball/0.png", folder=photos, method="naive")) == 11
    assert len(listener.told) == 2 and all(told.startswith("Skipped") for told in listener.told)
    with pytest.raises(NewsfaceError, match=r"text\.jpg is damaged"):
        archive.similar(photos / "text.jpg", folder=photos, method="naive")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--like gone.jpg --in .", "gone.jpg does not exist"),
        ("--like ball/0.png --in nowhere", "not a folder"),
        ("--like ball/0.png --unlike ./ball/../ball/0.png --in .", "both liked and unliked"),
        ("--like ball/0.png --in . --method best", "no method best"),
        ("--like ball/0.png --in . --channel CNN", "Filters choose among programmes"),
        ("--like newscast.mp4", "Add a moment"),
        ("--like newscast.mp4@12:31", "no picture at 12:31"),
        ("--like other.mp4@3", "not in the archive"),
    ],
)
def test_a_mistake_gets_one_message(archive, photos, newsface, monkeypatch, words, message):
    monkeypatch.chdir(photos)
    outcome = newsface(archive, "similar", *words.split())
    assert outcome.status == 1 and message in outcome.err


def test_a_moment_finds_the_other_shots_of_that_scene(archive, newsface):
    first, *again = [row for row in archive.query(all=True, role="anchor") if row["box"]]
    moment = f"newscast.mp4@0:{first['start'] + 1:04.1f}"
    rows = json.loads(newsface(archive, "similar", "--like", moment, "--format", "json").out)
    assert any(row["start"] <= rows[0]["time"] <= row["end"] for row in again)
    assert not any(row["start"] <= first["start"] + 1 < row["end"] for row in rows)
    assert Path(rows[0]["path"]).name == rows[0]["video"] == "newscast.mp4"


def test_erasure_reaches_the_index_of_shots(archive):
    [mayor, *_] = [row for row in archive.query("drummel") if row["speaking"] and row["box"]]

    def finds_her():
        rows = archive.similar("newscast.mp4@1", method="naive")
        return any(mayor["start"] <= row["time"] <= mayor["end"] for row in rows)

    assert finds_her()
    archive.forget("Ilsa Drummel")
    assert not finds_her()
    archive.remove("newscast.mp4")
    assert list(archive.database.cache.rglob("*.safetensors")) == []
