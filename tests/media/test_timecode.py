from fractions import Fraction

import pytest

from newsface.media.timecode import Timecode

NTSC = "30000/1001"


@pytest.mark.parametrize(
    ("label", "rate", "following"),
    [
        ("00:00:59;29", NTSC, "00:01:00;02"),
        ("00:09:59;29", NTSC, "00:10:00;00"),
        ("00:00:59;59", "60000/1001", "00:01:00;04"),
        ("00:00:59:29", NTSC, "00:01:00:00"),
        ("00:00:59.29", "2997/100", "00:01:00;02"),
        ("00:00:59;24", "25", "00:01:00:00"),  # nothing is dropped at a whole rate
        ("23:59:59;29", NTSC, "00:00:00;00"),
        ("10:00:00:14", "15", "10:00:01:00"),
    ],
)
def test_the_next_frame(label, rate, following):
    timecode = Timecode.of(label, rate)
    assert timecode.at(1 / timecode.rate) == following


def test_seconds_are_real_time():
    assert Timecode.of("10:00:00:05", "25").seconds == 36_000.2
    assert Timecode.of("01:00:00;00", NTSC).seconds == pytest.approx(3599.9964)
    assert Timecode.of("01:00:00:00", NTSC).seconds == pytest.approx(3603.6)


@pytest.mark.parametrize(
    ("label", "rate", "counted"),
    [(None, None, 25), ("soon", "24", 24), ("", "1000", 25), (None, "2501/100", 25)],
)
def test_without_a_label_it_counts_from_zero_at_a_standard_rate(label, rate, counted):
    assert Timecode.of(label, rate) == Timecode(Fraction(counted))


@pytest.mark.parametrize("rate", [NTSC, "60000/1001"])
def test_drop_frame_agrees_with_opentimelineio(rate):
    opentime = pytest.importorskip("opentimelineio").opentime
    timecode = Timecode.of("00:00:00;00", rate)
    for frame in [*range(1790, 3610), *range(0, 2_500_000, 997)]:
        label = opentime.RationalTime(frame, float(timecode.rate)).to_timecode(
            float(timecode.rate), True
        )
        assert timecode.label(frame) == label
        assert Timecode.of(label, rate).first == frame
