"""However a picture is stored, the same face is found in the same place."""

from fractions import Fraction

import cv2
import numpy as np
import pytest
from filming import MAYOR_FACE, film, scene, watched

from newsface.media.opening import Recording
from newsface.pipeline import PictureSettings
from newsface.shipped import shipped
from newsface.vision.watch import watch
from newsface.weights import Weights


def mayor(size=None, frames=25):
    return [cv2.resize(p, size) if size else p for p in scene("mayor")[:frames]]


def assert_shows_the_mayor(path):
    picture = watched(path)
    (shot,), (track,) = picture.shots, picture.tracks
    assert picture.aspect == pytest.approx(16 / 9, abs=0.02)
    assert (track.start, track.end) == (0, shot.end)
    assert track.typical_box().centre == pytest.approx(MAYOR_FACE, abs=0.03)
    assert track.typical_box().height == pytest.approx(0.32, abs=0.04)


@pytest.mark.parametrize(
    ("name", "codec", "pix_fmt"),
    [
        ("ten-bit.mp4", "libx264", "yuv420p10le"),
        ("master.mov", "prores_ks", "yuv422p10le"),
        ("rgb.mov", "qtrle", "rgb24"),
        ("grey.mkv", "ffv1", "gray"),
        ("paletted.gif", "gif", "rgb8"),
        ("full-range.avi", "mjpeg", "yuvj422p"),
        ("old.avi", "mpeg4", "yuv420p"),
        ("disc.mpg", "mpeg2video", "yuv420p"),
        ("no-timestamps.h264", "libx264", "yuv420p"),
    ],
)
def test_codecs_and_pixel_formats(tmp_path, name, codec, pix_fmt):
    assert_shows_the_mayor(film(tmp_path / name, mayor(), codec, pix_fmt))


@pytest.mark.parametrize("size", [(256, 144), (427, 241), (3840, 2160)])
def test_sizes(tmp_path, size):
    pix_fmt = "yuv444p" if size[0] % 2 else "yuv420p"
    path = film(tmp_path / "v.mp4", mayor(size, 14), pix_fmt=pix_fmt, preset="ultrafast")
    assert_shows_the_mayor(path)


def test_anamorphic(tmp_path):
    def stretch(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(16, 9)

    assert_shows_the_mayor(film(tmp_path / "v.mp4", mayor((288, 288)), prepare=stretch))


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_rotated(tmp_path, turns):
    def turn(stream):
        stream.set_display_rotation(90 * turns)

    lying = [np.rot90(picture, -turns) for picture in mayor()]
    assert_shows_the_mayor(film(tmp_path / "v.mp4", lying, prepare=turn))


def test_variable_frame_rate(tmp_path):
    times = np.cumsum([0] + [0.04, 0.2, 0.04, 0.6] * 6).tolist()
    assert_shows_the_mayor(film(tmp_path / "v.mp4", mayor(), times=times))


def test_a_letterbox_is_part_of_the_picture_but_hides_no_cut(tmp_path):
    boxed = [np.pad(p, ((135, 135), (120, 120), (0, 0))) for p in mayor() + scene("warden")[:25]]
    picture = watched(film(tmp_path / "v.mp4", boxed))
    assert len(picture.shots) == len(picture.tracks) == 2
    assert picture.tracks[0].typical_box().centre == pytest.approx((0.567, 0.455), abs=0.02)


def test_the_size_may_change_midway(tmp_path):
    parts = [film(tmp_path / "part.ts", mayor(size)).read_bytes() for size in (None, (960, 540))]
    (tmp_path / "v.ts").write_bytes(b"".join(parts))
    first, second = watched(tmp_path / "v.ts", text_per_second=2).tracks
    assert second.start == pytest.approx(1, abs=0.1)
    assert first.typical_box().iou(second.typical_box()) > 0.85


def test_the_sample_has_its_shots_faces_and_banners():
    done = []
    recording = Recording.probe(shipped("sample_data", "newscast.mp4"))
    picture, notes = watch(recording, PictureSettings(identity=False), Weights(), done.append)
    assert (len(picture.shots), len(picture.tracks), notes) == (8, 6, [])
    assert "Tobin Ashgrove" in [overlay.text for overlay in picture.overlays]
    assert done == sorted(done)
    assert done[-1] > 0.99
