"""Each frame shows its number and each second has a beep, so any slip between them is seen."""

import re
from itertools import pairwise

import numpy as np
import pytest
from broadcasts import joined, without
from tapes import number_of, numbered, tape

from newsface.media.clock import Clock
from newsface.media.faults import stretches_in_words, survey_notes
from newsface.media.opening import Recording
from newsface.media.picture import Decoder
from newsface.media.sound import RATE, Damage, read_sound, sound_tracks
from newsface.media.splices import SpliceFinder
from newsface.records import Span


def seconds_seen(recording):
    frames = Decoder(recording, 25).frames()
    numbers = [(frame.time, number_of(frame.bgr) % 25) for frame in frames if frame.sampled]
    firsts = [now for before, now in pairwise([(0, 25), *numbers]) if now[1] < before[1]]
    return [time - number / 25 for time, number in firsts]


def seconds_heard(recording, damage=None):
    samples = np.concatenate(
        list(read_sound(recording, sound_tracks(recording), RATE, damage or Damage()))
    )
    loud = np.flatnonzero(np.abs(samples) > 0.15) / RATE
    return loud[np.diff(loud, prepend=-1) > 0.3].tolist()


def part(folder, suffix, clock, seconds=3):
    def paint(number, *size):
        return numbered(number % 25, *size)

    return tape(
        folder / f"{clock}.{suffix}", seconds, "mpeg2video", "mp2", clock=clock, paint=paint
    )


@pytest.mark.parametrize("suffix", ["ts", "mpg"])
@pytest.mark.parametrize("clocks", [(10, 10, 10, 10), (500, 20, 9000, 30)])
def test_sound_that_ends_early_at_each_splice_does_not_drift(tmp_path, suffix, clocks):
    parts = [
        without(
            part(tmp_path, suffix, clock),
            tmp_path / f"cut{clock}.{suffix}",
            lambda kind, time: kind == "audio" and time > 2.4,
        )
        for clock in clocks
    ]
    probed = Recording.probe(joined(tmp_path / f"all.{suffix}", *parts))
    for recording in (probed, probed.surveyed()):
        damage = Damage()
        seen = seconds_seen(recording)
        assert seen == pytest.approx(list(range(12)), abs=0.13)
        assert seconds_heard(recording, damage) == pytest.approx(seen, abs=0.03)
        assert damage.stretches == []
    assert recording.duration == pytest.approx(12, abs=0.13)
    assert re.search(
        "jumps at 0:0[23], at 0:0[56] and at 0:0[89]", *survey_notes(probed, recording)
    )


@pytest.mark.parametrize("lost", ["audio", "video"])
def test_a_long_gap_in_one_stream_stays_a_gap(tmp_path, lost):
    whole, damage = part(tmp_path, "ts", 10, 17), Damage()
    path = without(
        whole, tmp_path / "gap.ts", lambda kind, time: kind == lost and 1.9 < time < 14.38
    )
    recording = Recording.probe(path)
    assert seconds_seen(recording)[-2:] == pytest.approx([15, 16], abs=0.05)
    assert seconds_heard(recording, damage)[-2:] == pytest.approx([15, 16], abs=0.05)
    if lost == "audio":
        assert stretches_in_words(damage.stretches) == "from 0:01 to 0:14"


def test_the_clock_may_wrap(tmp_path):
    recording = Recording.probe(part(tmp_path, "ts", 2**33 // 90_000 - 2, 5)).surveyed()
    assert seconds_seen(recording) == pytest.approx(list(range(5)), abs=0.05)
    assert seconds_heard(recording) == pytest.approx(list(range(5)), abs=0.05)


def test_sound_whose_clock_jumps_alone_stays_with_the_picture():
    finder = SpliceFinder(0, 0.0, trusted=False)
    for n in range(200):
        for stream, stamp in enumerate((n / 10, n / 10 + 700 * (n >= 100))):
            finder.see(2 * n + stream, stream, stamp, stamp, 0.1)
    timeline = finder.finish()
    assert (timeline.origin_near(710, 10), timeline.duration) == pytest.approx((700, 20))


@pytest.mark.parametrize("error", [-3000, -4, 4, 3000])
def test_one_wrong_timestamp_moves_nothing(error):
    stamps = [n / 10 + error * (n == 50) for n in range(100)]
    finder = SpliceFinder(0, 0.0, trusted=False)
    for n, stamp in enumerate(stamps):
        finder.see(n, 0, stamp, stamp, 0.1)
    clock = Clock(0.0, timeline=finder.finish)
    assert [clock.seconds(stamp) for stamp in stamps] == pytest.approx(np.arange(100) / 10)


def test_streams_may_be_renumbered_at_a_splice(tmp_path):
    first = part(tmp_path, "ts", 10)
    second = without(
        first, tmp_path / "other.ts", lambda *where: False, options={"mpegts_start_pid": "900"}
    )
    recording = Recording.probe(joined(tmp_path / "all.ts", part(tmp_path, "ts", 50, 9), second))
    assert seconds_seen(recording) == pytest.approx(list(range(12)), abs=0.05)
    assert seconds_heard(recording) == pytest.approx(list(range(12)), abs=0.05)


def test_many_faults_are_told_briefly():
    faults = [Span(start, start + 1) for start in (1, 3, *range(60, 600, 60))]
    assert stretches_in_words(faults).startswith("from 0:01 to 0:04, from 1:00 to 1:01,")
    assert stretches_in_words(faults).endswith("and in 5 more places up to 9:01")
