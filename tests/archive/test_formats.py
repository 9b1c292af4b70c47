"""The sample's first story, in each container, from the file to the names."""

import random
import re
import shutil
import textwrap
from fractions import Fraction

import av
import numpy as np
import pytest
from broadcasts import (
    PADDING,
    as_ancillary_data,
    captioned,
    damaged,
    joined,
    rolling,
    triples,
    with_tracks,
)
from scripts import at, sql

from newsface.captions.reading import read_cues

SECONDS, MAYOR = 24, 15
CODECS = {"mp4": "libx264", "mkv": "libx264", "mov": "libx264", "ts": "libx264"}
CODECS |= {"avi": "mpeg2video", "mpg": "mpeg2video", "mxf": "mpeg2video"}


def converted(source, target, codec, sound="mp2", tags=None):
    """With B-frames, and two sound tracks of which the first is silent."""
    with av.open(source) as whole, av.open(target, "w") as out:
        out.metadata.update(tags or {})
        options = {"bf": "2", "g": "12", "b": "900k"}
        options |= {"preset": "ultrafast"} if codec == "libx264" else {}
        picture = out.add_stream(codec, 25, options, width=480, height=270)
        tracks = [out.add_stream(sound, 48_000, layout="mono") for _ in range(2)]
        for frame in whole.decode(video=0, audio=0):
            if frame.time > SECONDS + 1:
                break
            if frame.time < SECONDS and isinstance(frame, av.VideoFrame):
                small = frame.reformat(480, 270)
                small.pts, small.time_base = round(frame.time * 25), Fraction(1, 25)
                small.pict_type = 0
                out.mux(picture.encode(small))
            elif frame.time < SECONDS:
                for gain, track in enumerate(tracks):
                    samples = frame.to_ndarray()[:1] * np.float32(gain)
                    block = av.AudioFrame.from_ndarray(samples, "fltp", "mono")
                    block.sample_rate, block.pts = frame.sample_rate, frame.pts
                    block.time_base = frame.time_base
                    out.mux(track.encode(block))
        for stream in (picture, *tracks):
            out.mux(stream.encode())
    return target


@pytest.fixture(scope="module")
def recordings(sample, tmp_path_factory):
    folder, lines = tmp_path_factory.mktemp("formats"), {}
    for cue in read_cues(sample[1]):
        wrapped = textwrap.wrap(cue.text, 32)
        lines |= {cue.start + cue.duration * n / len(wrapped): w for n, w in enumerate(wrapped)}
    frames = rolling({time: line for time, line in lines.items() if time < SECONDS - 1}, 25)
    plain = {c: converted(sample[0], folder / f"{c}.ts", c) for c in set(CODECS.values())}
    made = {}
    for suffix, codec in CODECS.items():
        path = folder / f"news.{suffix}"
        if suffix == "mxf":
            data = (as_ancillary_data(triples(frames.get(n, PADDING))) for n in range(25 * SECONDS))
            track = "smpte_436m_anc", [(n / 25, 0.04, each) for n, each in enumerate(data)]
            bare = converted(sample[0], folder / "bare.mxf", codec, "pcm_s16le")
            made[suffix] = with_tracks(bare, path, [track])
        else:
            options = {"movflags": "faststart"} if suffix in ("mp4", "mov") else {}
            made[suffix] = captioned(plain[codec], path, frames, options=options)
    return made


def assert_mayor(archive, offset=0):
    mayor = at(archive, MAYOR + offset)
    assert (mayor["name"], mayor["speaking"]) == ("Ilsa Drummel", True)
    assert mayor["start"] == pytest.approx(11.4 + offset, abs=0.25)
    assert mayor["text"].upper().startswith("THIS BRIDGE JOINS THE TWO HALVES")


@pytest.mark.parametrize("suffix", CODECS)
def test_damage_and_a_lost_end_are_reported_and_the_rest_is_used(
    empty, recordings, tmp_path, suffix
):
    path = damaged(
        shutil.copyfile(recordings[suffix], tmp_path / f"a.{suffix}"),
        0.12,
        0.2,
        random.Random(1).randbytes(9999),
    )
    if suffix not in ("avi", "mxf"):  # their index, by which times outlive damage, is at the end
        path.write_bytes(path.read_bytes()[: int(path.stat().st_size * 0.85)])
    [row] = empty.ingest(path, pipeline="fast")
    notes = " ".join(row["notes"])
    assert row["cues"] == ["picture", "sound", "captions"]
    assert re.search(r"damaged( or missing)? (from|at|between) 0:0[2-5]", notes)
    assert ("cut short" in notes) == (suffix in ("mp4", "mov", "mkv"))
    assert_mayor(empty)


@pytest.mark.parametrize("suffix", ["ts", "mpg"])
def test_picture_sound_and_captions_stay_together_across_a_splice(
    empty, recordings, tmp_path, suffix
):
    [row] = empty.ingest(
        joined(tmp_path / f"a.{suffix}", *[recordings[suffix]] * 2), pipeline="fast"
    )
    assert row["duration"] == pytest.approx(2 * SECONDS, abs=0.2)
    assert re.search("clock jumps at 0:2[34]", row["notes"][0])
    assert_mayor(empty)
    assert_mayor(empty, SECONDS)


def test_a_caption_file_overrules_those_inside_unless_it_is_wordless(
    empty, recordings, sample, tmp_path
):
    (junk := tmp_path / "junk.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nxq\n")
    (mine := tmp_path / "mine.srt").write_text(sample[1].read_text().replace("ILSA", "HELEN"))
    empty.ingest(recordings["mkv"], junk, pipeline="fast")
    assert sql(empty, "SELECT captions_source FROM programmes") == [("embedded",)]
    assert_mayor(empty)
    empty.ingest(recordings["mkv"], mine, pipeline="fast")
    empty.ingest(recordings["mkv"], pipeline="fast", force=True)
    assert at(empty, MAYOR)["name"] == "Helen Drummel"


@pytest.mark.parametrize("later", [False, True])
def test_captions_in_the_timecode_of_the_tape(empty, sample, tmp_path, later):
    video = converted(sample[0], tmp_path / "a.mov", "libx264", tags={"timecode": "10:00:20:00"})
    shifted = re.sub(
        r"00:00:(\d\d)",
        lambda m: "10:{:02}:{:02}".format(*divmod(int(m[1]) + 20, 60)),
        sample[1].read_text(),
    )
    (captions := tmp_path / "a.srt").write_text("\n\n".join(shifted.split("\n\n")[:8]))
    if later:
        empty.ingest(video, pipeline="fast")
    empty.ingest(video, captions, pipeline="fast")
    assert_mayor(empty)
