import shutil

import av
import pytest
from scripts import at, dump, interview, names, sql

from newsface import NewsfaceError
from newsface.conclusions import TABLE_1

MAYOR, PASSER_BY, WARDEN = 15, 28, 48  # seconds into the sample


def remux(source, target, kind):
    with av.open(source) as whole, av.open(target, "w") as part:
        kept = getattr(whole.streams, kind)[0]
        stream = part.add_stream_from_template(kept)
        for packet in whole.demux(kept):
            if packet.dts is not None:
                packet.stream = stream
                part.mux(packet)
    return target


def test_the_sample_is_named_from_captions_and_banners(archive):
    mayor, passer_by, warden = (at(archive, time) for time in (MAYOR, PASSER_BY, WARDEN))
    assert (mayor["name"], mayor["role"]) == ("Ilsa Drummel", "subject")
    assert {piece["source"] for piece in mayor["candidates"][0]["evidence"]} == {"caption"}
    assert (warden["name"], warden["role_line"]) == ("Tobin Ashgrove", "Island Warden")
    assert warden["candidates"][0]["evidence"][0]["source"] == "banner"
    assert passer_by["name"] is None
    assert passer_by["box"] is not None
    assert [row["story"] for row in (mayor, warden)] == [1, 2]
    assert at(archive, 5)["role"] == "anchor"


def test_every_feature_of_table_1_is_stored_and_varies(archive):
    candidates = [each for row in archive.query(all=True) for each in archive.explain(row["id"])]
    for feature in TABLE_1:
        assert len({each["features"][feature] for each in candidates}) > 1, feature


def test_the_same_file_under_another_name_adds_nothing(archive, sample, tmp_path):
    before = dump(archive)
    [row] = archive.ingest(shutil.copy(sample[0], tmp_path / "copy: 1.mp4"))
    assert row["status"] == "unchanged"
    assert archive.ingest(*sample)[0]["status"] == "unchanged"
    assert archive.ingest(sample[1])[0]["status"] == "unchanged"
    assert dump(archive) == before


def test_a_moved_file_is_followed(archive, sample, tmp_path):
    sql(archive, "UPDATE programmes SET media_path = 'gone.mp4'")
    moved = shutil.copy(sample[0], tmp_path / "moved.mp4")
    assert archive.ingest(moved)[0]["path"] == str(moved)


def test_new_captions_update_the_programme_without_the_video_being_decoded(
    archive, sample, tmp_path, monkeypatch
):
    monkeypatch.delattr("newsface.vision.watch.watch")
    captions = tmp_path / "mended.srt"
    captions.write_text(sample[1].read_text().replace("ILSA DRUMMEL", "HELEN PARKHURST"))
    [row] = archive.ingest(sample[0], captions)
    assert (row["status"], len(archive.programmes())) == ("updated", 1)
    assert at(archive, MAYOR)["name"] == "Helen Parkhurst"
    assert at(archive, WARDEN)["name"] == "Tobin Ashgrove"


def test_wordless_captions_do_not_replace_good_ones(archive, sample, tmp_path):
    (junk := tmp_path / "junk.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nxq\n")
    [row] = archive.ingest(sample[0], junk)
    assert "next to no words" in row["notes"][0]
    assert row["captions_path"] == str(sample[1])
    assert at(archive, MAYOR)["name"] == "Ilsa Drummel"


def test_the_paper_pipeline_is_recorded_and_honoured_by_label(archive, sample):
    assert archive.ingest(sample[0], pipeline="paper")[0]["pipeline"] == "paper"
    before = archive.query(all=True)
    archive.label()
    assert archive.query(all=True) == before
    assert "Tobin Ashgrove" not in names(before)
    assert archive.explain(at(archive, MAYOR)["id"])[0]["cues"] == {}


def test_rebuilding_from_the_store_gives_the_same_answers(archive):
    before = archive.query(all=True)
    sql(archive, "UPDATE programmes SET analysis_version = 0, media_path = 'gone.mp4'")
    archive.label()
    after = archive.query(all=True)
    assert after[0]["id"] > before[-1]["id"]
    assert [row | {"id": 0} for row in after] == [row | {"id": 0} for row in before]


def test_picture_alone_is_named_by_banners(empty, sample, tmp_path):
    [row] = empty.ingest(remux(sample[0], tmp_path / "silent.mp4", "video"))
    assert row["cues"] == ["picture"]
    assert names(empty.query()) == {"Maren Quillon", "Tobin Ashgrove"}


def test_sound_with_captions_takes_the_place_of_the_captions_alone(empty, sample, tmp_path):
    empty.ingest(sample[1], channel="Bay One")
    empty.ingest(remux(sample[0], tmp_path / "radio.m4a", "audio"), sample[1])
    [programme] = empty.programmes()
    assert (programme["cues"], programme["channel"]) == (["sound", "captions"], "Bay One")
    assert (at(empty, MAYOR)["name"], at(empty, MAYOR)["box"]) == ("Ilsa Drummel", None)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (["missing.mp4"], "missing.mp4 does not exist"),
        (["empty.mp4"], "empty.mp4 is empty"),
        (["notes.mp4"], "notes.mp4 holds no video or sound"),
        (["list.mp4"], "list.mp4 holds no video or sound"),
        (["talk.vtt", "video.mp4"], "Swap them"),
        (["talk.vtt", "talk.vtt"], "both captions"),
        (["video.mp4", "missing.srt"], "missing.srt does not exist"),
        (["video.mp4", "video.mp4"], "video.mp4"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(
    archive, empty, sample, tmp_path, files, message
):
    shutil.copy(sample[0], tmp_path / "video.mp4")
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "notes.mp4").write_text("Remember to buy tapes.\n")
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile video.mp4\n")
    interview(tmp_path / "talk.vtt")
    before = dump(archive)
    for each in (archive, empty):
        with pytest.raises(NewsfaceError, match=message):
            each.ingest(*(tmp_path / name for name in files))
    assert dump(archive) == before
    assert not empty.database.path.exists()


def test_a_failure_while_storing_leaves_no_part_of_the_programme(archive, tmp_path, monkeypatch):
    before = dump(archive)
    monkeypatch.setattr("newsface.verbs.label.decide", lambda *given: 1 / 0)
    with pytest.raises(NewsfaceError, match="ZeroDivisionError"):
        archive.ingest(interview(tmp_path / "talk.vtt"))
    assert dump(archive) == before


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ("[picture]\nfaces = 2", "no setting faces"),
        ("[picture]\nfaces_per_second = 0", "a number from 0.5 to 30"),
        ("[naming]\nbags = 'voice'", "one of speaker, face"),
        ("[naming]\ncaption_lag = 'no'", "true or false"),
        ("speed = 2", "not a section"),
        ("[picture", "needs mending"),
    ],
)
def test_a_faulty_recipe_is_explained(empty, sample, tmp_path, recipe, message):
    (tmp_path / "mine.toml").write_text(recipe)
    with pytest.raises(NewsfaceError, match=message):
        empty.ingest(*sample, pipeline=tmp_path / "mine.toml")


def test_the_default_recipe_states_the_defaults():
    from newsface.pipeline import Pipeline

    assert Pipeline.load("default") == Pipeline()


def test_a_real_reporter_is_found_by_her_banner(empty, shared_data):
    empty.ingest(shared_data / "clips/kcbs_reporter.mp4")
    assert names(empty.query("fajardo")) == {"Cristy Fajardo"}
