import numpy as np
import pytest
from filming import film, scene

from newsface.media import b_frames
from newsface.media.b_frames import needs_b_frames
from newsface.media.opening import Recording
from newsface.media.picture import Decoder


@pytest.fixture
def filmed(tmp_path, monkeypatch):
    monkeypatch.setattr(b_frames, "LEAST_SECONDS", 0)
    panning = [np.roll(picture, 3 * n, 1) for n, picture in enumerate(scene("mayor") * 3)]

    def recording(references, pictures=panning, name="a.mp4"):
        options = {"x264-params": f"ref={references}:bframes=2:b-adapt=0:keyint=50"}
        return Recording.probe(film(tmp_path / name, pictures, preset="medium", **options))

    return recording


def sampled(recording, rate, **options):
    return {f.time: f.bgr for f in Decoder(recording, rate, **options).frames() if f.sampled}


@pytest.mark.parametrize("references", [1, 4])
def test_the_pictures_are_the_same_however_they_were_encoded(filmed, references):
    recording = filmed(references)
    assert needs_b_frames(recording, 8) == (references > 1)
    every, some = sampled(recording, 60), sampled(recording, 8, b_frames=False)
    assert len(some) >= 7.5 * recording.duration
    assert all(np.array_equal(picture, every[time]) for time, picture in some.items())


def test_fewer_frames_are_decoded(filmed):
    recording = filmed(1)
    with_them, without = (len([*Decoder(recording, 8, b_frames=b).frames()]) for b in (True, False))
    assert without < 0.6 * with_them


def test_they_are_kept_where_too_few_others_would_be_left(filmed):
    assert needs_b_frames(filmed(1), 10)


def test_a_still_picture_proves_nothing(filmed):
    assert needs_b_frames(filmed(4, [np.zeros((64, 64, 3), np.uint8)] * 150), 8)


def test_a_stream_that_may_be_spliced_keeps_them(filmed):
    assert needs_b_frames(filmed(1, name="a.ts"), 8)
