import cv2
import numpy as np
import pytest

from newsface.records import Box, Overlay
from newsface.vision import overlays, text_models
from newsface.vision.text_edges import Rect
from newsface.vision.text_lines import Line, join_repeats
from newsface.vision.text_models import Reading, decode
from newsface.weights import Weights


@pytest.fixture
def reader():
    return overlays.OverlayReader(Weights())


@pytest.fixture
def readings(monkeypatch):
    """Every reading that the network makes."""
    made, read = [], text_models.LineReader.read

    def counted(*arguments):
        made.append(read(*arguments))
        return made[-1]

    monkeypatch.setattr(text_models.LineReader, "read", counted)
    return made


def frame(*lines, seed=0, size=(640, 360)):
    """Lines of (text, x, baseline) on a blotchy background."""
    blotches = np.random.default_rng(seed).integers(0, 150, (18, 32, 3), np.uint8)
    image = cv2.resize(blotches, (640, 360), interpolation=cv2.INTER_CUBIC)
    for text, x, y in lines:
        cv2.putText(image, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.75, (255,) * 3, 2, cv2.LINE_AA)
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)


def watch(reader, frames):
    for number, image in enumerate(frames):
        reader.see(number / 2, image)
    return reader.finish(len(frames) / 2)


@pytest.mark.parametrize("x, y", [(60, 300), (420, 40), (330, 170)])
@pytest.mark.parametrize("size", [(640, 360), (1280, 720), (426, 240)])
def test_a_line_is_found_with_its_span_and_box(reader, x, y, size):
    shown = [[("Ilsa Drummel", x, y)] * (2 <= n < 6) for n in range(8)]
    (line,) = watch(reader, [frame(*lines, seed=n, size=size) for n, lines in enumerate(shown)])
    assert (line.text, line.start, line.end, line.moving) == ("Ilsa Drummel", 0.75, 2.75, False)
    assert line.box.x == pytest.approx(x / 640, abs=0.02)
    assert line.box.y < (y - 8) / 360 < line.box.bottom


def test_a_line_that_stands_or_returns_is_not_read_again(reader, readings):
    banner = frame(("HARBOR VOTE DELAYED", 60, 300))
    lines = watch(reader, [banner] * 20 + [frame()] * 4 + [banner] * 20)
    assert [(line.text, line.start) for line in lines] == [
        ("HARBOR VOTE DELAYED", 0),
        ("HARBOR VOTE DELAYED", 11.75),
    ]
    assert len(readings) <= 2


def test_changing_one_word_makes_a_new_line(reader):
    frames = [frame((f"Senator Tobin {name}", 60, 300)) for name in ("Ashgrove", "Wexler")]
    lines = watch(reader, [frames[0]] * 4 + [frames[1]] * 4)
    assert [line.text for line in lines] == ["Senator Tobin Ashgrove", "Senator Tobin Wexler"]


def test_a_line_typed_out_is_given_whole(reader):
    texts = ["Ilsa Dru"] * 2 + ["Ilsa Drummel, Mayor"] * 4
    lines = watch(reader, [frame((text, 60, 300)) for text in texts])
    assert lines[-1].text == "Ilsa Drummel, Mayor"
    assert all(line.duration < 1.5 for line in lines[:-1])


def test_a_ticker_is_marked_moving_and_read_once(reader, readings):
    words = "FERRY FARES RISE IN MAY - TOBIN ASHGROVE RETIRES - RAIN BY NOON - " * 4
    (line,) = watch(reader, [frame((words, -37 * n, 345)) for n in range(24)])
    assert line.moving
    assert line.duration > 9
    assert len(readings) == 1


def test_rolling_credits_are_never_given_as_standing(reader):
    names = ["Camera Tobin Ashgrove", "Sound by Ilsa Drummel", "Editor Oren Vasquell"] * 4
    rolls = [
        [(name, 200, 200 + 60 * i - 21 * n) for i, name in enumerate(names)] for n in range(14)
    ]
    lines = watch(reader, [frame(*roll) for roll in rolls])
    assert lines
    assert all(line.moving for line in lines)


def test_snow_and_odd_sizes_give_nothing(reader):
    rng = np.random.default_rng(0)
    shapes = [(360, 640, 3)] * 3 + [(16, 16, 3)] * 3 + [(720, 2, 3)] * 3
    assert watch(reader, [rng.integers(0, 256, shape, np.uint8) for shape in shapes]) == ()


def test_no_frames_give_nothing(reader):
    assert reader.finish(0) == ()


def test_decoding_keeps_doubled_letters_and_faint_spaces():
    a, b, blank = [0, 1, 0, 0], [0.2, 0, 0.8, 0], [1, 0, 0, 0]
    steps = np.array([a, a, blank, a, [0.7, 0, 0, 0.3], b, *[blank] * 10, a])
    reading = decode(steps, ["", "a", "é", " "])
    assert (reading.text, reading.weakest) == ("aa é | a", 0.8)


def test_two_readings_outvote_a_surer_one():
    texts = [("Drumel", 0.99), ("Drummel", 0.9), ("Drummel", 0.8)]
    line = Line(Rect(0, 0, 90, 20), 0, 1, [Reading(text, p, p, 3) for text, p in texts])
    assert line.best.text == "Drummel"
    assert not line.in_doubt


def test_a_flicker_does_not_end_a_line():
    spans = [(0, 2), (2.5, 4), (9, 11)]
    lines = join_repeats(Overlay(*span, "LIVE", Box(0.1, 0.1, 0.1, 0.05), 1) for span in spans)
    assert [(line.start, line.end) for line in lines] == [(0, 4), (9, 11)]
