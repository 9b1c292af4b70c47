import threading
from fractions import Fraction

import av
import numpy as np
import pytest
from filming import film, scene

from newsface.media.frame import Display, Framer
from newsface.media.opening import Recording
from newsface.media.picture import Decoder


def sampled(path, rate=10):
    decoder = Decoder(Recording.probe(path), rate)
    return [frame for frame in decoder.frames() if frame.sampled], decoder


@pytest.mark.parametrize(
    ("stored", "aspect", "size"),
    [
        ((640, 360, 1, 0), 16 / 9, (640, 360)),
        ((3840, 2160, 1, 0), 16 / 9, (1280, 720)),
        ((720, 576, 64 / 45, 0), 16 / 9, (1024, 576)),
        ((1920, 1080, 1, -90), 9 / 16, (720, 405)),
    ],
)
def test_pictures_are_worked_on_with_square_pixels_and_at_most_720_high(stored, aspect, size):
    display = Display.of(*stored)
    assert (display.aspect, display.size) == (pytest.approx(aspect), size)


@pytest.mark.parametrize("rate", [5, 10, 25])
def test_skipping_frames_leaves_one_in_every_slot(tmp_path, rate):
    long_runs = {"x264-params": "bframes=15:b-adapt=0:b-pyramid=none"}
    frames, decoder = sampled(film(tmp_path / "v.mp4", scene("mayor"), **long_runs), rate)
    assert [int(frame.time * rate + 0.001) for frame in frames] == list(range(2 * rate))
    assert decoder.end == pytest.approx(2)
    assert decoder.notes() == []


def test_frames_that_nothing_needs_are_not_decoded(tmp_path):
    path = film(tmp_path / "v.mp4", scene("mayor"), **{"x264-params": "bframes=3:b-adapt=0"})
    assert len(list(Decoder(Recording.probe(path), 5).frames())) < 35


def test_reordered_frames_in_an_avi_keep_their_order(tmp_path):
    path = film(tmp_path / "v.avi", scene("mayor"), **{"x264-params": "bframes=3:b-adapt=0"})
    frames, _ = sampled(path, 25)
    assert np.diff([frame.time for frame in frames])[5:-5] == pytest.approx(0.04)


def test_a_held_frame_is_repeated(tmp_path):
    frames, _ = sampled(film(tmp_path / "v.mkv", scene("mayor")[:3], times=[0, 5, 5.2]))
    assert np.diff([frame.time for frame in frames]).max() <= 1
    assert frames[-1].time == pytest.approx(5.2)


def test_the_fields_of_an_interlaced_frame_are_blended(tmp_path):
    combed = np.zeros((240, 320, 3), np.uint8)
    combed[::2] = 200
    options = {"flags": "+ildct+ilme", "b": "8M"}
    frames, _ = sampled(film(tmp_path / "v.ts", [combed] * 10, "mpeg2video", **options))
    assert frames[0].bgr[4:-4].std() < 5


def test_a_change_of_shape_in_a_broadcast_is_followed(tmp_path):
    def part(shape):
        def prepare(stream):
            stream.codec_context.sample_aspect_ratio = shape

        pictures = [picture[:240, :320] for picture in scene("mayor")]
        return film(tmp_path / "part.ts", pictures, prepare=prepare).read_bytes()

    path = tmp_path / "v.ts"
    path.write_bytes(part(Fraction(1)) + part(Fraction(4, 3)))
    frames, decoder = sampled(path)
    assert [frames[i].display.aspect for i in (0, -1)] == pytest.approx([4 / 3, 16 / 9], abs=0.01)
    assert decoder.end == pytest.approx(4, abs=0.1)


def test_damage_is_noted_and_what_follows_is_read(tmp_path):
    path = film(tmp_path / "v.mp4", scene("mayor") * 3, g="25")
    with av.open(path) as container:
        packet = list(container.demux(video=0))[60]
    data = bytearray(path.read_bytes())
    data[packet.pos : packet.pos + packet.size] = b"\xff" * packet.size
    path.write_bytes(data)
    frames, decoder = sampled(path)
    assert frames[-1].time > 5.8
    assert decoder.notes() == [
        "The picture is damaged at 0:02; what could not be decoded was skipped."
    ]


def test_a_file_cut_short_gives_what_it_has(tmp_path):
    path = film(tmp_path / "v.mkv", scene("mayor") * 6, g="25")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    _, decoder = sampled(path)
    assert 4 < decoder.end < 7


def test_an_error_on_the_decoding_thread_reaches_the_caller(tmp_path, monkeypatch):
    def fail(*_):
        raise MemoryError

    monkeypatch.setattr(Framer, "frame", fail)
    with pytest.raises(MemoryError):
        sampled(film(tmp_path / "v.mp4", scene("mayor")[:5]))


def test_stopping_early_ends_the_decoding_thread(tmp_path):
    frames = Decoder(Recording.probe(film(tmp_path / "v.mp4", scene("mayor"))), 25).frames()
    next(frames)
    frames.close()
    assert "newsface-decode" not in [thread.name for thread in threading.enumerate()]
