import json
import os
import shutil
from pathlib import Path

import av
import numpy as np
import pysrt
import pytest
import webvtt
from tapes import sound_of

from newsface.errors import NewsfaceError
from newsface.export import video, vtt
from newsface.export.formats import FORMATS
from newsface.files import stamp
from newsface.store import programmes
from newsface.verbs.export_places import slug

SPEAKERS = {"Maren Quillon", "Ilsa Drummel", "Tobin Ashgrove"}


def change(archive, **columns):
    with archive.database.writing() as connection:
        programmes.update(connection, 1, **columns)


@pytest.fixture
def source(archive, sample, tmp_path):
    """The archive's recording and captions, as copies that a test may harm."""
    media, captions = (Path(shutil.copy(path, tmp_path)).resolve() for path in sample)
    change(archive, media_path=str(media), media_stamp=stamp(media), captions_path=str(captions))
    return media, captions


@pytest.fixture
def two(archive, sample, tmp_path):
    """With a second programme of the same name, known by its captions alone."""
    (tmp_path / "more").mkdir()
    path = tmp_path / "more" / "newscast.srt"
    path.write_text(sample[1].read_text("utf-8").replace("PUFFINS", "TERNS"), "utf-8")
    archive.ingest(path)
    return archive


def test_captions_cover_the_whole_programme_at_its_own_times(newsface, archive, sample):
    outcome = newsface(archive, "export", "--format", "vtt")
    cues, own = webvtt.from_string(outcome.out).captions, pysrt.open(sample[1])
    assert (outcome.status, outcome.err) == (0, "")
    words = [word for cue in own for word in cue.text.split() if word.strip(">")]
    assert " ".join(cue.text for cue in cues).split() == words
    assert cues[0].start == str(own[0].start).replace(",", ".")
    (unnamed,) = {cue.voice for cue in cues} - SPEAKERS
    assert unnamed.startswith("Unnamed speaker") and len({cue.voice for cue in cues}) == 4


def test_a_name_and_filters_narrow_it(newsface, archive):
    def voices(*words):
        out = newsface(archive, "export", "--format", "vtt", *words).out
        return {cue.voice for cue in webvtt.from_string(out)}

    assert voices("drummel") == {"Ilsa Drummel"}
    assert voices("--role", "anchor") == {"Maren Quillon"}
    assert voices("--said", "rats") == {"Tobin Ashgrove"}


@pytest.mark.parametrize("options", [{}, {"all": True}, {"maybe": True}, {"about": "puffins"}])
def test_rows_are_those_of_query(archive, tmp_path, options):
    (path,) = archive.export(format="jsonl", output=tmp_path / "rows", **options)
    rows, listed = map(json.loads, path.read_text("utf-8").splitlines()), archive.query(**options)
    assert [{key: row[key] for key in listed[0]} for row in rows] == listed


def test_corrections_reach_the_exports(newsface, archive):
    archive.correct("rename", archive.query("Drummel")[0]["id"], "Ilse Drümmel")
    archive.correct("authority", "Ilse Drümmel", "Q42")
    assert "\nIlse Drümmel: " in newsface(archive, "export", "--format", "srt").out
    record = newsface(archive, "export", "--format", "pbcore", "--confirmed").out
    assert 'Q42" annotation="confirmed"' in record and "Quillon, Maren" not in record


def test_a_forgotten_name_is_in_no_format(newsface, archive):
    archive.forget("Ilsa Drummel")
    for form in set(FORMATS) - {"video"}:
        out = newsface(archive, "export", "--format", form, "--all").out
        assert "Quillon" in out and "drummel" not in out.lower()


def test_several_programmes(newsface, two, tmp_path):
    for output in ([], ["--output", tmp_path / "one.vtt"]):
        refusal = newsface(two, "export", "--format", "vtt", *output)
        assert (refusal.status, refusal.out) == (1, "")
        assert "2 programmes match" in refusal.err and "a folder" in refusal.err
    assert newsface(two, "export", "--format", "vtt", "--said", "terns").status == 0
    assert "<pbcoreCollection" in newsface(two, "export", "--format", "pbcore").out
    assert len(set(two.export(format="elan", output=tmp_path / "new"))) == 2
    for form in set(FORMATS) - {"video"}:
        paths = two.export(format=form, output=f"{tmp_path}/each/")
        assert len(set(paths)) == 2 and all("Quillon" in p.read_text("utf-8") for p in paths)


def test_when_nothing_matches(newsface, archive, tmp_path):
    empty = newsface(archive, "export", "Nobody", "--format", "csv")
    assert (empty.status, empty.out.count("\n"), empty.err) == (0, 1, "Nothing matches.\n")
    refusal = newsface(archive, "export", "Nobody", "--format", "vtt", "-o", tmp_path / "a.vtt")
    assert refusal.status == 1 and "Nothing matches" in refusal.err
    assert archive.clips("Nobody", output=tmp_path / "clips") == []
    assert not (tmp_path / "a.vtt").exists() and not (tmp_path / "clips").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["export", "--format", "doc"], "Give one of: vtt, srt"),
        (["export", "--format", "video"], "Give --output"),
        (["export", "--format", "csv", "-o", "absent/a.csv"], "Cannot write"),
        (["clips", "-o", "clips", "--handles", "-1"], "zero or more"),
        (["clips", "-o", "clips", "--handles", "nan"], "zero or more"),
        (["clips", "-o", "sample.db"], "belongs to an archive"),
    ],
)
def test_mistakes_get_one_message(newsface, archive, monkeypatch, tmp_path, words, message):
    monkeypatch.chdir(tmp_path)
    outcome = newsface(archive, *words)
    assert outcome.status == 1 and message in outcome.err


@pytest.mark.parametrize("form", ["srt", "video"])
def test_sources_and_archives_are_never_overwritten(archive, source, tmp_path, form):
    (link := tmp_path / "link.srt").symlink_to(source[1])
    moved = Path(shutil.copy(source[0], tmp_path / "renamed.mp4"))
    other = Path(shutil.copy(archive.database.path, tmp_path / "other.db"))
    for path in (*source, link, moved, archive.database.path, other):
        before = path.read_bytes()
        with pytest.raises(NewsfaceError, match="another path"):
            archive.export(format=form, output=path)
        assert path.read_bytes() == before
    with pytest.raises(NewsfaceError, match="belongs to an archive"):
        archive.export(format=form, output=f"{archive.database.path}-wal")


def test_a_file_is_replaced_whole_or_not_at_all(archive, source, tmp_path, monkeypatch):
    def disk_fills(extracts):
        yield "WEBVTT"
        raise OSError(28, "No space left on device")

    (path,) = archive.export(format="vtt", output=tmp_path)
    assert archive.export(format="vtt", output=tmp_path) == [tmp_path / "newscast.names.vtt"]
    before = path.read_bytes(), set(tmp_path.iterdir())
    monkeypatch.setattr(vtt, "write", disk_fills)
    with pytest.raises(NewsfaceError, match="No space left"):
        archive.export(format="vtt", output=path)
    assert (path.read_bytes(), set(tmp_path.iterdir())) == before


def test_a_clip_is_its_soundbite_with_handles(newsface, archive, tmp_path):
    change(archive, timecode="10:00:00:00")
    archive.correct("rename", archive.query("Drummel")[0]["id"], "../Zoë: O'Neil?")
    (soundbite,) = archive.query("Zoe", soundbites=True)
    words = "clips", "Zoe", "--output", tmp_path / "a" / "b", "--handles", 1, "--format", "json"
    (row,) = json.loads(newsface(archive, *words).out)
    (path,) = (tmp_path / "a" / "b").iterdir()
    assert (path.name, row["path"]) == ("newscast_00-00-11_Zoë-ONeil_confirmed.mp4", str(path))
    first, last = (round(time * 25) for time in (soundbite["start"] - 1, soundbite["end"] + 1))
    with av.open(str(path)) as clip:
        assert clip.streams.video[0].frames == last - first
        assert clip.streams.video[0].metadata["timecode"] == f"10:00:10:{first % 25:02}"
    assert sound_of(path).std() > 0.01


def test_a_missing_or_changed_recording_is_not_cut(archive, source, tmp_path):
    source[0].write_bytes(source[0].read_bytes() + b"more")
    with pytest.raises(NewsfaceError, match="has changed since it was ingested"):
        archive.clips(output=tmp_path / "clips")
    source[0].unlink()
    with pytest.raises(NewsfaceError, match=r"newscast\.mp4 is no longer there"):
        archive.export(format="video", output=tmp_path / "drawn.mp4")


def test_captions_alone_give_no_clips_and_hold_up_no_others(newsface, two, source, tmp_path):
    os.utime(source[0], (0, 0))  # touched, but the same
    with pytest.raises(NewsfaceError, match="captions alone"):
        two.clips(output=tmp_path / "clips", said="terns", all=True)
    outcome = newsface(
        two, "clips", "--said", '"good night"', "--all", "--output", tmp_path / "clips"
    )
    assert outcome.status == 0 and "Left out: newscast.srt" in outcome.err
    assert len(list((tmp_path / "clips").iterdir())) == 1


def test_video_has_boxes_on_the_named_and_sound(archive, tmp_path):
    (path,) = archive.export("Drummel", format="video", output=tmp_path / "drawn.mp4")
    x, y, width, height = archive.query("Drummel")[0]["box"]

    def boxed(time):
        with av.open(str(path)) as container:
            container.seek(time * av.time_base)
            frame = next(frame for frame in container.decode(video=0) if frame.time >= time)
        band = frame.to_ndarray(format="bgr24")[round((y + height / 2) * frame.height)]
        amber = np.abs(band - np.array(video.COLOURS["machine"])).max(axis=1) < 50
        return np.flatnonzero(amber) / frame.width

    assert (boxed(15).min(), boxed(15).max()) == pytest.approx((x, x + width), abs=0.03)
    assert not len(boxed(5))
    assert len(sound_of(path)) / 48_000 == pytest.approx(
        archive.programmes()[0]["duration"], abs=0.1
    )


@pytest.mark.parametrize(
    ("text", "safe"),
    [("../../a b", "a-b"), ("-rf *", "rf"), ("..", "_"), ("李" * 99, "李" * 30), ("e\u0308", "ë")],
)
def test_file_names(text, safe):
    assert slug(text) == safe
