import numpy as np
import pytest
from sounds import tone, write_sound

from newsface.media.opening import Recording
from newsface.media.sound import RATE, Damage, excerpts, read_sound, sound_tracks


def read(recording, damage=None):
    blocks = list(read_sound(recording, sound_tracks(recording), RATE, damage or Damage()))
    assert all(len(block) == RATE for block in blocks[:-1])
    return np.concatenate(blocks)


def hertz(samples):
    return np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples)


@pytest.mark.parametrize("rate", [8000, 44_100, 48_000])
def test_any_rate_keeps_its_length_and_pitch(tmp_path, rate):
    samples = read(write_sound(tmp_path / "a.wav", [tone(440, 2.5, rate)], rate))
    assert len(samples) == pytest.approx(2.5 * RATE, abs=20)
    assert hertz(samples) == pytest.approx(440, abs=1)


@pytest.mark.parametrize(("layout", "count"), [("5.1", 6), ("hexadecagonal", 16)])
def test_one_channel_of_many_is_heard(tmp_path, layout, count):
    channels = np.zeros((count, RATE))
    channels[2] = tone(440, 1)
    assert hertz(read(write_sound(tmp_path / "a.wav", [channels], layout=layout))) == 440


def test_channels_out_of_phase_do_not_cancel(tmp_path):
    channels = np.array([tone(440, 1), -tone(440, 1)])
    assert read(write_sound(tmp_path / "a.wav", [channels], layout="stereo")).std() > 0.2


def test_a_gap_is_silence_and_what_follows_keeps_its_time(tmp_path):
    sound = np.concatenate([tone(300, 3), tone(600, 1)])
    samples = read(write_sound(tmp_path / "a.mkv", [sound], skip=range(5, 30)))
    assert not samples[RATE // 2 + 100 : 3 * RATE - 100].any()
    assert hertz(samples[3 * RATE :]) == pytest.approx(600, abs=2)


def test_a_splice_to_another_layout_and_clock_plays_on(tmp_path):
    write_sound(tmp_path / "a.ts", [np.tile(tone(300, 2, 48_000), (2, 1))], 48_000, "stereo", "ac3")
    write_sound(tmp_path / "b.ts", [np.tile(tone(600, 2, 48_000), (6, 1))], 48_000, "5.1", "ac3")
    both = tmp_path / "both.ts"
    both.write_bytes((tmp_path / "a.ts").read_bytes() + (tmp_path / "b.ts").read_bytes())
    samples = read(Recording.probe(both))
    assert len(samples) / RATE == pytest.approx(4, abs=0.15)
    assert [hertz(samples[n * RATE :][:RATE]) for n in (0, 3)] == pytest.approx([300, 600], abs=2)


def test_damaged_packets_are_counted_and_passed_over(tmp_path):
    path = tmp_path / "a.mp4"
    write_sound(path, [np.concatenate([tone(300, 3), tone(600, 1)])], codec="aac")
    data = bytearray(path.read_bytes())
    data[len(data) // 4 : len(data) // 4 + 1500] = b"\xff" * 1500
    path.write_bytes(data)
    damage = Damage()
    samples = read(Recording.probe(path), damage)
    assert damage.packets > 0
    assert hertz(samples[3 * RATE : 4 * RATE]) == pytest.approx(600, abs=2)


def test_excerpts_come_from_the_track_and_time_asked_for(tmp_path):
    tracks = [tone(200, 12), np.concatenate([tone(300, 5), tone(600, 7)])]
    rows = excerpts(write_sound(tmp_path / "a.mov", tracks), 1, [0, 10], RATE)
    assert [hertz(row) for row in rows] == [300, 600]
