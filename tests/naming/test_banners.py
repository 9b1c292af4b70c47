from dataclasses import replace

import numpy as np
import pytest

from newsface.captions.transcript import Transcript
from newsface.naming.banners.finding import find_banners
from newsface.records import Box, Captions, Cue, Mention, Overlay, Picture, Shot, Track

SURE = 0.8
NAME = "Nora Whitlock"


def face(x=0.5, y=0.35, height=0.3, start=0.0, end=8.0, talks=True):
    times = np.arange(start, end, 0.1)
    boxes = np.tile([x - height / 4, y - height / 2, height / 2, height], (len(times), 1))
    motion = np.full(len(times), 0.03 if talks else 0.002)
    return Track(start, end, times, boxes, {"motion": motion, "head_motion": 0 * motion}, b"", {})


def line(text, x=0.1, y=0.76, height=0.06, start=1.0, end=5.0, centred=False, confidence=0.99):
    width = 0.25 * height * len(text)
    return Overlay(start, end, text, Box(x - centred * width / 2, y, width, height), confidence)


def stack(*texts, y=0.72, **more):
    return [line(text, y=y + 0.065 * row, **more) for row, text in enumerate(texts)]


def captions(text, name):
    starts = [at for at in range(len(text)) if text.startswith(name, at)]
    mentions = tuple(Mention(at, at + len(name)) for at in starts)
    return Transcript.of(Captions((Cue(3, 7, text),), mentions))


def banners(lines, faces=None, cuts=(0, 8), transcript=None):
    shots = tuple(map(Shot, cuts, cuts[1:]))
    picture = Picture(16 / 9, shots, tuple(faces or [face()]), tuple(lines))
    return find_banners(picture, transcript or Transcript.of(None))


def named(*arguments, **options):
    return {b.track: b.name for b in banners(*arguments, **options) if b.confidence >= SURE}


def test_a_banner_keeps_its_role_and_the_name_as_shown():
    (banner,) = banners(stack("SEN. NORA WHITLOCK (D)", "Chair, Committee on", "Public Works"))
    assert (banner.name, banner.shown) == (NAME, "SEN. NORA WHITLOCK (D)")
    assert banner.role_line == "Chair, Committee on Public Works"
    assert (banner.start, banner.end, banner.track) == (1, 5, 0)
    assert 0.95 < banner.confidence < 1


@pytest.mark.parametrize(
    "text, role",
    [
        ("NORA WHITLOCK", None),
        ("► Lt. Gov. Nora Whitlock (R-N.C.)", None),
        ("Nora Whitlock, M.D., Ph.D.", None),
        ('Nora "Bunny" Whitlock', None),
        ("Nora Whitlock @nwhitlock", None),
        ("N0RA WHlTLOCK", None),
        ("NORAWHITLOCK", None),
        ("NORA WHITLOCK I CITY MANAGER", "CITY MANAGER"),
        ("Nora Whitlock, Attorney", "Attorney"),
        ("Nora Whitlock (D) Vermont", "Vermont"),
        ("NORA WHITLOCK Harbor Pilot", "Harbor Pilot"),
        ("NORA WHITLOCK WHITE HOUSE REPORTER", "WHITE HOUSE REPORTER"),
        ("Attorney | Nora Whitlock", "Attorney"),
    ],
)
def test_the_name_is_parted_from_the_rest_of_its_line(text, role):
    (banner,) = banners([line(text)])
    assert (banner.name, banner.role_line) == (NAME, role)
    assert banner.confidence >= SURE


@pytest.mark.parametrize(
    "name",
    ["Adaeze Nwachukwu", "Choi Min-seo", "Inês de Albuquerque", "Ilsa Drummel", "Omar al-Najjar"],
)
def test_names_from_anywhere(name):
    assert named(stack(name, "Economist")) == {0: name}


@pytest.mark.parametrize(
    "texts",
    [
        ("HARBOR WEEK", NAME, "Economist"),
        (NAME, "Morgan Stanley"),
        (NAME, "Attorney for", "Peter Ashgrove"),
        (NAME, "Voice of America"),
        ("NORA", "WHITLOCK", "Economist"),
    ],
)
def test_one_name_is_picked_from_a_stack(texts):
    assert [banner.name for banner in banners(stack(*texts))] == [NAME]


@pytest.mark.parametrize(
    "texts",
    [
        ("NORA WHITLOCK RESIGNS",),
        ("Pressure grows on Mayor Nora Whitlock",),
        ("Nora Whitlock: we were never told",),
        ("SEN. NORA WHITLOCK (R) SLAMS PLAN",),
        ("NORA WHITLOCK SUPPORTER",),
        ("NORA WHITLOCK ELECTED MAYOR",),
        ("Nora Whitlock Becomes Police Chief",),
        ("POLICE ARREST TEACHER NORA WHITLOCK",),
        ("CITY NAMES NEW CHIEF NORA WHITLOCK",),
        ("Remembering Mayor Nora Whitlock",),
        ("Nora Whitlock's sister",),
        ("NORA WHITLOCK", "FACES NEW CHARGES"),
        ("THE EVENING HOUR WITH", "NORA WHITLOCK"),
        ("Glen Rose", "Last night"),
        ("Whitlock Heights",),
        ("Courtesy: Nora Whitlock",),
        ("Nora Whitlock/Getty Images",),
        ("Produced by", NAME),
        ("VOICE OF", NAME, "Economist"),
        (NAME, "On the phone"),
        ('"We did all that we could', 'and we would do it again."', NAME, "Mayor"),
        ("SLUG: HARBOR FIRE", NAME, "TRT: 1:45"),
        ("BREAKING NEWS",),
    ],
)
def test_other_text_names_nobody(texts):
    assert banners(stack(*texts, y=0.66)) == ()


def test_a_name_at_the_top_needs_a_role():
    assert banners([line(NAME, y=0.05)]) == ()
    assert named(stack(NAME, "Economist", y=0.06, x=0.2)) == {0: NAME}


def test_moving_text_names_nobody():
    assert banners([replace(line(NAME), moving=True)]) == ()


def test_a_headline_that_stays_is_no_role_line():
    headline = line("FERRY FARES TO RISE IN SPRING", y=0.82, height=0.08, start=0, end=8)
    (banner,) = banners([line("NORA WHITLOCK", height=0.045), headline])
    assert (banner.name, banner.role_line) == (NAME, None)


def test_a_name_that_stays_while_the_pictures_change_is_a_topic():
    faces = [face(end=5), face(start=15, end=20)]
    assert banners([line(NAME, end=20)], faces, cuts=(0, 5, 10, 15, 20)) == ()


def test_a_bare_name_that_the_speaker_talks_about_is_doubtful():
    said = captions("NORA WHITLOCK WON. NORA WHITLOCK NOW LEADS.", "NORA WHITLOCK")
    assert named([line(NAME)], transcript=said) == {}


def test_a_banner_that_lingers_stays_with_its_first_face():
    (banner,) = banners([line(NAME)], [face(end=4), face(0.3, start=4)], cuts=(0, 4, 8))
    assert (banner.track, banner.end) == (0, 4)


def test_of_two_faces_a_banner_names_the_one_who_talks():
    lines = stack(NAME, "Economist", x=0.05)
    assert named(lines, [face(0.3, talks=False), face(0.7)]) == {1: NAME}


@pytest.mark.parametrize("talks", [True, False])
def test_of_two_like_faces_it_names_neither(talks):
    assert (
        banners([line(NAME, 0.5, centred=True)], [face(x, talks=talks) for x in (0.3, 0.7)]) == ()
    )


def test_labels_under_boxes_go_by_position_whoever_talks():
    faces = [face(x, y, 0.17, talks=x > 0.5) for y in (0.2, 0.62) for x in (0.28, 0.72)]
    lines = [
        line(NAME, 0.28, 0.38, 0.04, centred=True),
        line("Peter Ashgrove", 0.72, 0.8, 0.04, centred=True),
    ]
    assert named(lines, faces) == {0: NAME, 3: "Peter Ashgrove"}


def test_a_small_face_behind_is_no_rival():
    assert named([line(NAME)], [face(0.2, height=0.1), face(0.6)]) == {1: NAME}


def test_reporting_needs_a_face_that_talks():
    assert named(stack(NAME, "Reporting")) == {0: NAME}
    assert named(stack(NAME, "Reporting"), [face(talks=False)]) == {}


@pytest.mark.parametrize(
    "read, confidence, heard, name",
    [
        ("Nora Whitiock", 0.99, "NORA WHITLOCK", NAME),
        ("Nora Whillock", 0.9, "NORA WHITLOCK", NAME),
        (NAME, 0.99, "NORA WITLOCK", NAME),
        (NAME, 0.9, "NORA WHITMAN", NAME),
    ],
)
def test_captions_mend_a_slip_but_not_a_clear_reading(read, confidence, heard, name):
    lines = stack(read, "Economist", confidence=confidence)
    assert named(lines, transcript=captions(f"{heard} SAID SO.", heard)) == {0: name}


def test_no_picture_and_no_face_give_no_banners():
    assert find_banners(None, Transcript.of(None)) == ()
    assert banners([line(NAME)], [face(start=6)]) == ()
