import numpy as np
import pytest

from newsface.export.extract import Part, Who
from newsface.export.video import COLOURS, PLATE, Overlay
from newsface.records import Track

MOVING = np.array([[0.1, 0.2, 0.2, 0.4], [0.5, 0.2, 0.2, 0.4]])
GUESS = Who("Ilsa Drummel", "machine", "Ilsa Drummel", 0.9)


def drawn(time=1.0, *people, boxes=MOVING):
    parts = [Part(0, 2, who, id=number) for number, who in enumerate(people or [GUESS])]
    tracks = {part.id: Track(0, 2, np.array([0.0, 2.0]), boxes, {}, b"", {}) for part in parts}
    picture = np.zeros((360, 640, 3), np.uint8)
    Overlay(parts, {} if boxes is None else tracks)(time, picture)
    return picture


def where(picture, colour):
    return (picture == colour).all(axis=-1)


@pytest.mark.parametrize(("time", "left"), [(0.5, 128), (1.0, 192), (1.5, 256)])
def test_the_box_follows_the_face_between_samples(time, left):
    sides = np.flatnonzero(where(drawn(time), COLOURS["machine"])[140])
    assert sides.tolist() == [left, left + 127]


def test_nothing_is_drawn_once_the_appearance_is_over():
    assert drawn(1.96).any() and not drawn(2.0).any()


def test_a_confirmed_name_has_its_own_colour():
    picture = drawn(1.0, Who("Ilsa Drummel", "confirmed", "Ilsa Drummel"))
    assert where(picture, COLOURS["confirmed"]).any()
    assert not where(picture, COLOURS["machine"]).any()


def test_the_unnamed_get_a_box_alone():
    picture = drawn(1.0, Who("Unnamed speaker 1"))
    assert where(picture, COLOURS["unnamed"]).any() and not where(picture, PLATE).any()


def test_a_voice_is_named_in_the_corner():
    rows, columns = np.nonzero(drawn(boxes=None).any(axis=-1))
    assert rows.max() < 90 and columns.max() < 240


def test_accents_are_drawn_as_far_as_the_font_has_them():
    def name(text):
        return drawn(1.0, Who(text, "confirmed", text)).tobytes()

    assert len({name("Zoë Dvořák"), name("Zoe Dvorak"), name("Zo? Dvo??k")}) == 3
    assert name("Zoe\u0308") == name("Zoë")
    assert name("Nguyễn") != name("Nguy?n")


def test_names_stay_in_the_picture_and_off_each_other():
    corner = np.array([[0.85, 0.7, 0.15, 0.3]] * 2)
    one = where(drawn(1.0, GUESS, boxes=corner), PLATE).sum()
    assert one == pytest.approx(where(drawn(), PLATE).sum(), rel=0.02)
    assert where(drawn(1.0, GUESS, GUESS, boxes=corner), PLATE).sum() > 1.9 * one
    assert not drawn(1.0, Who("Ilsa", "confirmed", "Ilsa " * 20))[:, -1].max() > max(PLATE)
