from fractions import Fraction

import av
import numpy as np
import pytest
from tapes import RED, beeps_of, frames_of, number_of, numbered, sound_of, tape

from newsface.errors import NewsfaceError
from newsface.media.encoding import Quality, encode
from newsface.media.opening import Recording
from newsface.media.seeking import decode_from
from newsface.records import Span

MPEG2 = {"video": "mpeg2video", "b": "800k"}
SOURCES = {
    "a.mp4": {},
    "open-gop.mkv": {"x264-params": "open-gop=1", "audio": "flac", "sound_rate": 44_100},
    "offset.ts": {"clock": 5000, "audio": "ac3", "layout": "5.1"},
    "wraps.ts": {"clock": 95_440},
    "a.mpg": {**MPEG2, "audio": "mp2"},
    "a.mxf": {**MPEG2, "audio": "pcm_s16le", "layout": "mono", "pix_fmt": "yuv422p"},
    "a.avi": {"video": "mpeg4", "audio": "pcm_s16le", "bf": "0"},
    "odd.mov": {"video": "png", "pix_fmt": "rgb24", "size": (161, 97), "audio": "pcm_s24le"},
    "full-range.avi": {"video": "mjpeg", "pix_fmt": "yuvj422p", "audio": "pcm_s16le", "bf": "0"},
    "ten-bit.mp4": {"pix_fmt": "yuv422p10le"},
}


def cut(source, *span, **options):
    target = source.with_name("clip.mp4")
    encode(Recording.probe(source), target, *([Span(*span)] if span else []), **options)
    return target


def numbers(path):
    return [number_of(frame) for frame in frames_of(path)]


@pytest.mark.parametrize("name", SOURCES)
def test_a_clip_has_exactly_its_frames_and_sound_in_step(tmp_path, name):
    clip = cut(tape(tmp_path / name, **SOURCES[name]), 5.32, 7.4)
    assert numbers(clip) == list(range(133, 185))
    assert beeps_of(clip) == pytest.approx([0.68, 1.68], abs=0.015)
    assert frames_of(clip)[0][-10, 10] == pytest.approx(RED, abs=8)
    with av.open(str(clip)) as container:
        video, audio = container.streams
        coder = video.codec_context
        assert (video.name, coder.pix_fmt, audio.name) == ("h264", "yuv420p", "aac")
        assert (coder.width, coder.height, video.start_time) == (160, 96, 0)
    assert clip.read_bytes().index(b"moov") < clip.read_bytes().index(b"mdat")


@pytest.mark.parametrize("name", ["a.mp4", "offset.ts", "a.mpg", "a.mxf", "open-gop.mkv"])
def test_decoding_starts_near_the_clip(tmp_path, name):
    def grainy(number, *size):  # real frames are larger than a programme stream's packets
        picture = numbered(number, *size)
        picture[50:] = np.random.default_rng(number).integers(0, 255, picture[50:].shape)
        return picture

    source = tape(tmp_path / name, paint=grainy, **SOURCES[name])
    for stream in (0, 1):
        assert 4 < next(decode_from(Recording.probe(source), stream, 7)).time <= 7
    assert numbers(cut(source, 7, 7.2)) == list(range(175, 180))


@pytest.mark.parametrize("clocks", [(900, 20), (20, 900), (20, 20)])
def test_times_carry_on_across_a_splice(tmp_path, clocks):
    before = tape(tmp_path / "1.ts", 4, clock=clocks[0], audio="mp2")
    after = tape(tmp_path / "2.ts", 5, clock=clocks[1], audio="mp2", first=100, bf="0")
    (spliced := tmp_path / "spliced.ts").write_bytes(before.read_bytes() + after.read_bytes())
    assert numbers(cut(spliced, 3.2, 4.8)) == list(range(80, 120))
    assert numbers(clip := cut(spliced, 7.6, 8.4)) == list(range(190, 210))
    assert beeps_of(clip) == pytest.approx([0.4], abs=0.04)


def test_a_change_of_shape_gets_borders_and_drawing_stays_within_them(tmp_path):
    parts = [tape(tmp_path / f"{w}.ts", 2, size=(w, 96), **MPEG2) for w in (192, 96)]
    (spliced := tmp_path / "both.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    frames = frames_of(cut(spliced, draw=lambda time, picture: picture.fill(255)))
    assert {frame.shape for frame in frames} == {(96, 192, 3)}
    assert (frames[10][50, :, 1] > 128).all()
    assert np.flatnonzero(frames[80][50, :, 1] > 128).tolist() == list(range(48, 144))


def test_reordered_frames_in_an_avi_do_not_judder(tmp_path):
    found = numbers(cut(tape(tmp_path / "a.avi", audio=None), 5.32, 7.4))
    assert found == list(range(132, 184))  # its first frame is stamped one late


def test_tracks_are_mixed(tmp_path):
    source = tape(tmp_path / "a.mkv", 2, audio="flac")
    once, twice = (sound_of(cut(source, tracks=tracks)).std() for tracks in ([1], [1, 1]))
    assert twice == pytest.approx(2 * once, rel=0.05)


def test_anamorphic_pixels_become_square(tmp_path):
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(3, 2)

    assert frames_of(cut(tape(tmp_path / "a.mp4", 1, prepare=widen)))[0].shape == (96, 240, 3)


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_turned_picture_comes_out_upright(tmp_path, turns):
    def lying(number, width, height):
        size = (height, width) if turns % 2 else (width, height)
        return np.ascontiguousarray(np.rot90(numbered(number, *size), -turns))

    source = tape(
        tmp_path / "a.mp4", 1, paint=lying, prepare=lambda s: s.set_display_rotation(90 * turns)
    )
    clip = cut(source)
    assert numbers(clip) == list(range(25))
    assert frames_of(clip)[0].shape[:2] == ((160, 96) if turns % 2 else (96, 160))
    with av.open(str(clip)) as container:
        assert next(container.decode(video=0)).rotation == 0


def test_interlaced_movement_is_not_combed(tmp_path):
    def moving(number, width, height):
        picture = np.zeros((height, width, 3), np.uint8)
        for field in (0, 1):
            picture[field::2, 12 * number + 6 * field :][:, :24] = 255
        return picture

    source = tape(tmp_path / "a.ts", 1, paint=moving, flags="+ildct+ilme", **MPEG2)
    combing = [np.abs(np.diff(frames_of(p)[4] / 255, axis=0)).mean() for p in (source, cut(source))]
    assert combing[1] < combing[0] / 5


@pytest.mark.parametrize("size", [(160, 96), (1280, 720)])
def test_drawing_keeps_the_colours_and_is_told_each_time(tmp_path, size):
    source, times = tape(tmp_path / "a.mp4", 1, size=size, preset="ultrafast"), []
    plain = frames_of(cut(source, 0.4, 0.52))[0]
    drawn = frames_of(cut(source, 0.4, 0.52, draw=lambda time, picture: times.append(time)))[0]
    assert times == pytest.approx([0.4, 0.44, 0.48])
    assert drawn[-10, 10] == pytest.approx(plain[-10, 10].tolist(), abs=5)


def test_a_whole_copy_may_be_smaller(tmp_path):
    source = tape(tmp_path / "a.mp4", 2, rate=Fraction(30000, 1001))
    clip = cut(source, quality=Quality(tallest=48))
    assert numbers(clip) == list(range(60))
    assert frames_of(clip)[0].shape == (48, 80, 3)


def test_sound_alone_and_picture_alone(tmp_path):
    clip = cut(tape(tmp_path / "a.wav", video=None, audio="pcm_s16le", sound_rate=8000), 2.6, 4.6)
    assert beeps_of(clip) == pytest.approx([0.4, 1.4], abs=0.005)
    assert len(sound_of(clip)) / 48_000 == pytest.approx(2, abs=0.03)
    assert numbers(cut(tape(tmp_path / "a.mp4", 2, audio=None), 1.8, 99)) == list(range(45, 50))


def test_a_damaged_stretch_is_bridged(tmp_path):
    data = bytearray((source := tape(tmp_path / "a.ts")).read_bytes())
    data[len(data) // 2 : len(data) // 2 + 9000] = bytes(9000)
    source.write_bytes(data)
    found = numbers(clip := cut(source, 1.2, 7.2))
    assert (len(found), found[0], found[-1]) == (150, 30, 179)
    assert beeps_of(clip)[-1] == pytest.approx(5.8, abs=0.04)


def test_giving_up_leaves_the_old_file_and_nothing_else(tmp_path):
    def interrupt(share):
        if share > 0.5:
            raise KeyboardInterrupt

    source = tape(tmp_path / "a.mp4", 2)
    (tmp_path / "clip.mp4").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        cut(source, progress=interrupt)
    with pytest.raises(NewsfaceError, match=r"Nothing in .*a\.mp4 can be decoded at 60"):
        cut(source, 60, 61)
    assert (tmp_path / "clip.mp4").read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.mp4", "clip.mp4"]
