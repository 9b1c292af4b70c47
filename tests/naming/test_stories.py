from itertools import pairwise

import numpy as np
import pytest

from newsface.captions.names import find_names
from newsface.captions.transcript import Transcript
from newsface.conclusions import Appearance, Cast, Story
from newsface.naming.boundaries import sights
from newsface.naming.boundaries.places import speech_starts
from newsface.naming.stories import find_stories
from newsface.naming.turns import caption_turns
from newsface.records import Box, Cue, Overlay, Picture, Programme, Shot

PIER = [
    (
        "A",
        ">> Good evening. Dunmore's old pier closed today after divers found rotten timber.",
    ),
    (
        "A",
        "Engineers say the pier could collapse in a storm. Tobin Ashgrove reports from the harbor.",
    ),
    ("B", ">> Divers inspected the timber under the pier all week, and the engineers are worried."),
    ("C", ">> I have fished from this pier for years, and I never thought the timber was rotten."),
    ("B", ">> The harbor board meets the engineers and divers soon to plan repairs to the pier."),
    ("B", "Tobin Ashgrove, Channel 4 News, Dunmore."),
]
VACCINE = [
    (
        "A",
        ">> A new measles vaccine reached clinics today, and may end the outbreak.",
    ),
    ("A", "Nurses have vaccinated hundreds of children against measles. Ana Ruiz has the story."),
    ("D", ">> At this clinic, parents lined up for the vaccine as nurses prepared each dose."),
    ("E", ">> Measles is dangerous, and one dose of the vaccine protects most children."),
    ("D", ">> Doctors expect the outbreak to slow once more clinics have doses for children."),
    ("D", "Ana Ruiz, Channel 4 News."),
]
ADVERTS = [
    (None, "Ask your doctor if Zorvex is right for you. Side effects may include dry mouth."),
    (None, "Do not take Zorvex® if you are allergic. Tell your doctor about all your medicines."),
    (None, "Switch today and save on car insurance. Call now for your free quote."),
]
NOBODY = Cast((), (), ())


def stories(lines, case=str):
    cues = [
        Cue(6 * n, 6 * n + 6, case(text) if speaker else text, speaker)
        for n, (speaker, text) in enumerate(lines)
    ]
    captions = find_names(cues)
    transcript = Transcript.of(captions)
    cast = Cast((), (), caption_turns(captions, transcript))
    return find_stories(Programme(cues[-1].end, captions=captions), transcript, cast)


def seen(*shots, cast=NOBODY):
    programme = Programme(shots[-1].end, Picture(16 / 9, shots))
    return find_stories(programme, Transcript.of(None), cast)


def speaking(*turns):
    edges = np.cumsum([0, *(seconds for _, seconds in turns)]).tolist()
    return tuple(
        Appearance(start, end, speaker, True, 0)
        for (speaker, _), (start, end) in zip(turns, pairwise(edges), strict=True)
    )


@pytest.mark.parametrize("case", [str, str.upper])
def test_a_new_topic_needs_no_mark(case):
    assert stories(PIER + VACCINE, case) == (Story(0, 36), Story(36, 72))


def test_one_story_is_not_split():
    assert stories(PIER) == (Story(0, 36),)


@pytest.mark.parametrize("case", [str, str.upper])
def test_adverts_are_a_break_between_stories(case):
    out, back = ("A", ">> We'll be right back."), ("A", ">> Welcome back.")
    found = stories([*PIER, out, *ADVERTS, back, *VACCINE], case)
    assert [story for story in found if story.advert] == [Story(42, 60, advert=True)]
    assert all(one.end == other.start for one, other in pairwise(found))


def test_there_is_always_a_story():
    for duration in (0, 10):
        assert find_stories(Programme(duration), Transcript.of(None), NOBODY) == (
            Story(0, duration),
        )
    assert seen(Shot(0, 20, "black")) == (Story(0, 20),)


def test_bars_divide_a_tape():
    found = seen(Shot(0, 30, "bars"), Shot(30, 200), Shot(200, 210, "snow"), Shot(210, 400))
    assert found == (Story(0, 30, True), Story(30, 200), Story(200, 210, True), Story(210, 400))


def test_spots_between_black_frames_are_adverts_without_captions():
    shots = [Shot(0, 100)]
    for start, end in pairwise([100, 130, 145, 175, 400]):
        shots += [Shot(start, start + 0.2, "black"), Shot(start + 0.2, end)]
    (advert,) = (story for story in seen(*shots) if story.advert)
    assert (round(advert.start), round(advert.end)) == (100, 175)


def test_the_anchors_return_begins_a_story_without_captions():
    turns = [(0, 20)]
    for reporter in (1, 4, 7):
        turns += [(reporter, 25), (reporter + 1, 12), (reporter, 20), (reporter + 2, 13), (0, 20)]
    appearances = speaking(*turns[:-1])
    shots = [Shot(each.start, each.end) for each in appearances]
    found = seen(*shots, cast=Cast((), appearances, ()))
    assert [story.start for story in found] == [0, 90, 180]


def test_a_standing_headline_holds_a_story_together():
    def headline(start, end, text):
        return Overlay(start, end, text, Box(0.1, 0.8, 0.6, 0.06), 1.0)

    overlays = (
        headline(2, 25, "OLD PIER CLOSED FOR REPAIRS"),
        headline(35, 59, "OLD PIER CL0SED FOR REPAIRS"),
        headline(64, 118, "NEW VACCINE REACHES CLINICS"),
    )
    places = speech_starts(speaking((0, 30), (1, 30), (2, 30), (3, 30)))
    odds = sights.picture_odds(places, Picture(16 / 9, (Shot(0, 120),), (), overlays), ())
    assert odds[1:].tolist() == [
        sights.HEADLINE_STAYS,
        sights.HEADLINE_CHANGES,
        sights.HEADLINE_STAYS,
    ]
