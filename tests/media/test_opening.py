import struct

import av
import pytest
from broadcasts import joined
from tapes import tape

from newsface import NewsfaceError
from newsface.media import opening
from newsface.media.opening import Recording
from newsface.media.picture import Decoder

DASH = (
    '<MPD xmlns="urn:mpeg:dash:schema:mpd:2011" type="static" mediaPresentationDuration="PT1S" '
    'profiles="urn:mpeg:dash:profile:isoff-on-demand:2011"><Period><AdaptationSet '
    'mimeType="video/mp2t"><Representation id="1" bandwidth="1"><BaseURL>{}</BaseURL>'
    "</Representation></AdaptationSet></Period></MPD>"
)
LISTS = {
    "ffconcat": "ffconcat version 1.0\nfile {}\n",
    "txt": "file '{}'\n",
    "m3u8": "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n",
    "m3u": "#EXTM3U\n#EXTINF:1,News\n{}\n",
    "mpd": DASH,
    "pls": "[playlist]\nFile1={}\nNumberOfEntries=1\n",
    "asx": '<asx version="3.0"><entry><ref href="{}"/></entry></asx>',
    "xspf": "<playlist><trackList><track><location>{}</location></track></trackList></playlist>",
    "avs": 'DirectShowSource("{}")\n',
}


@pytest.mark.parametrize("kind", LISTS)
def test_a_list_of_other_files_is_refused_under_any_name(tmp_path, monkeypatch, kind):
    monkeypatch.chdir(tmp_path)
    real = tape(tmp_path / "real.ts", 1)
    for suffix in (kind, "mp4", "ts"):
        for target in (real.name, real):
            (path := tmp_path / f"list.{suffix}").write_text(LISTS[kind].format(target))
            with pytest.raises(NewsfaceError, match="a playlist"):
                Recording.probe(path)


def test_ffmpeg_by_itself_would_follow_such_a_list(tmp_path):
    tape(tmp_path / "real.ts", 1)
    (path := tmp_path / "list.mp4").write_text(LISTS["ffconcat"].format("real.ts"))
    with av.open(path) as container:
        assert next(container.decode(video=0)).width == 160


@pytest.mark.parametrize("header_lies", [False, True])
@pytest.mark.parametrize("suffix", ["mp4", "mkv", "avi"])
def test_too_large_a_picture_is_refused(tmp_path, suffix, header_lies):
    path = tape(tmp_path / f"a.{suffix}", 0.2, audio=None, size=(8320, 16), preset="ultrafast")
    if header_lies:
        data = path.read_bytes()
        for form in (">H", "<H"):
            data = data.replace(struct.pack(form, 8320), struct.pack(form, 320))
        assert data != path.read_bytes()
        path.write_bytes(data)
    with pytest.raises(NewsfaceError, match="8320 by 16 pixels"):
        Recording.probe(path)


def test_a_picture_that_outgrows_the_limit_midway_is_not_decoded(tmp_path, monkeypatch):
    monkeypatch.setitem(opening._DECODER_OPTIONS, "max_pixels", str(256 * 256))
    small = tape(tmp_path / "a.ts", 1, audio=None)
    large = tape(tmp_path / "b.ts", 1, audio=None, size=(640, 480), clock=8)
    decoder = Decoder(Recording.probe(joined(tmp_path / "c.ts", small, large)), 25)
    assert {frame.bgr.shape[1] for frame in decoder.frames() if frame.sampled} == {160}
    assert "damaged" in decoder.notes()[0]


def slides(path, hours):
    """Frames nine seconds apart."""
    with av.open(path, "w") as out:
        stream = out.add_stream("mpeg2video", 25, width=16, height=16)
        frame = av.VideoFrame(16, 16, "yuv420p")
        for frame.pts in range(0, hours * 3600 * 25, 9 * 25):
            out.mux(stream.encode(frame))
        out.mux(stream.encode())
    return path


def test_too_long_a_recording_is_refused_by_its_header(tmp_path):
    with pytest.raises(NewsfaceError, match="limit of 26 hours"):
        Recording.probe(slides(tmp_path / "a.mkv", 27))


@pytest.mark.parametrize("suffix", ["mkv", "ts"])
def test_and_before_any_decoding_where_the_header_hides_it(empty, tmp_path, monkeypatch, suffix):
    monkeypatch.delattr("newsface.vision.watch.watch")
    path = slides(tmp_path / f"a.{suffix}", 27)
    if suffix == "mkv":
        head, duration, rest = path.read_bytes().partition(b"\x44\x89\x88")
        path.write_bytes(head + duration + struct.pack(">d", 60_000) + rest[8:])
        assert Recording.probe(path).duration == 60
    with pytest.raises(NewsfaceError, match="limit of 26 hours"):
        empty.ingest(path, pipeline="fast")


def test_a_jump_in_the_clock_is_not_length(tmp_path):
    parts = (tape(tmp_path / f"{clock}.ts", 1, clock=clock) for clock in (100, 95_000))
    assert Recording.probe(joined(tmp_path / "a.ts", *parts)).surveyed().duration == pytest.approx(
        2, abs=0.1
    )


def test_too_large_a_caption_file_is_refused(empty, tmp_path):
    with (path := tmp_path / "a.scc").open("wb") as file:
        file.truncate(1 << 30)
    with pytest.raises(NewsfaceError, match="far too large"):
        empty.captions(path)


def test_an_mp4_without_its_index_is_explained(tmp_path):
    path = tape(tmp_path / "a.mp4", 2)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(NewsfaceError, match="index is missing"):
        Recording.probe(path)
