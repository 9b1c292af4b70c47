from itertools import combinations, pairwise

import numpy as np
import pytest
from scenes import Face, cast_of

from newsface.captions.transcript import Transcript
from newsface.conclusions import Cast
from newsface.naming.cast import find_cast
from newsface.records import Picture, Programme, Sound


def parts(cast, track):
    return [
        (round(a.start), round(a.end), a.speaking) for a in cast.appearances if a.track == track
    ]


def owners(cast):
    """The speaker of each track, numbered as they first occur."""
    found = sorted({(a.track, a.speaker) for a in cast.appearances if a.track is not None})
    assert [track for track, _ in found] == list(range(len(found)))
    order = list(dict.fromkeys(speaker for _, speaker in found))
    return [order.index(speaker) for _, speaker in found]


def words(cast, cues):
    text = " ".join(cue[2] for cue in cues)
    return [(turn.speaker, text[turn.first : turn.last]) for turn in cast.turns]


@pytest.mark.parametrize("empty", [Programme(5), Programme(5, Picture(1.0), Sound())])
def test_nothing_observed_gives_nobody(empty):
    assert find_cast(empty, Transcript.of(None), (), ()) == Cast((), (), ())


def test_captions_alone_keep_their_turns_and_speakers():
    cues = [
        (0, 4, "Hello.", "Ann"),
        (4, 4.3, "Hi.", "Bob"),
        (5, 9, "Well.", "Ann"),
        (9, 11, ">> No."),
    ]
    cast = cast_of(cues=cues)
    assert words(cast, cues) == [(0, "Hello."), (1, "Hi."), (0, "Well."), (2, ">> No.")]
    assert [(a.start, a.speaker, a.speaking, a.box) for a in cast.appearances] == [
        (turn.start, turn.speaker, True, None) for turn in cast.turns
    ]


def test_sound_alone_gives_faceless_appearances_linked_by_voice():
    cast = cast_of([("ann", 0, 10), ("bob", 10, 20), ("ann", 20, 30)])
    assert [(a.speaker, a.box) for a in cast.appearances] == [(0, None), (1, None), (0, None)]
    assert cast.speakers[0].pitch == 120
    assert np.linalg.norm(cast.speakers[0].embeddings["voice"].vector) == pytest.approx(1)


def test_a_face_that_talks_under_a_voice_over_is_silent_but_linked():
    faces = [Face("bob", 10, 15, "talk"), Face("bob", 15, 24)]
    cast = cast_of([("ann", 0, 15), ("bob", 15, 24)], faces)
    assert (parts(cast, 0), parts(cast, 1)) == ([(10, 15, False)], [(15, 24, True)])
    assert parts(cast, None) == [(0, 15, True)]
    assert owners(cast) == [0, 0]


@pytest.mark.parametrize("lips", ["talk", "still", "listen"])
def test_an_interpreted_face_a_photograph_and_a_listener_do_not_speak(lips):
    cast = cast_of([("ann", 0, 15)], [Face("bob", 0, 15, lips)])
    assert (parts(cast, 0), parts(cast, None)) == ([(0, 15, False)], [(0, 15, True)])
    assert len(cast.speakers) == 2


@pytest.mark.parametrize("late", [0, 0.12, -0.4])
def test_one_of_a_panel_speaks_even_with_the_sound_out_of_step(late):
    faces = [Face("a", 0, 15, "talk", 0.2), Face("b", 0, 15), Face("c", 0, 15, "listen", 0.8)]
    cast = cast_of([("b", 0, 15)], faces, late=late)
    assert [a.track for a in cast.appearances if a.speaking] == [1]


@pytest.mark.parametrize("second_voice", ["bob", "ann"])
def test_a_split_screen_is_divided_at_the_handover_even_between_like_voices(second_voice):
    faces = [Face("ann", 0, 20, x=0.25, until=10), Face("bob", 0, 20, x=0.75, since=10)]
    cast = cast_of([("ann", 0, 10), (second_voice, 10, 20)], faces)
    assert parts(cast, 0) == [(0, 10, True), (10, 20, False)]
    assert parts(cast, 1) == [(0, 10, False), (10, 20, True)]
    assert owners(cast) == [0, 1]


def test_a_breath_does_not_split_a_track():
    cast = cast_of([("ann", 2, 6), ("ann", 8.5, 13.5)], [Face("ann", 0, 15.5)])
    assert [(a.start, a.end, a.speaking) for a in cast.appearances] == [(0, 15.5, True)]


def test_a_speaker_goes_on_under_a_cutaway():
    cast = cast_of([("ann", 0, 20)], [Face("ann", 0, 8), Face("ann", 13, 20, look="wide shot")])
    assert [(a.track, a.speaker) for a in cast.appearances] == [(0, 0), (None, 0), (1, 0)]


@pytest.mark.parametrize("cues", [[], [(0, 8, ">> Good evening.")]])
@pytest.mark.parametrize(("lips", "speaking"), [("talk", True), ("still", False)])
def test_without_sound_the_lips_decide(cues, lips, speaking):
    cast = cast_of(faces=[Face("ann", 0, 8, lips)], cues=cues)
    assert parts(cast, 0) == [(0, 8, speaking)]
    assert parts(cast, None) == ([(0, 8, True)] if cues and not speaking else [])


def test_like_faces_with_other_voices_stay_apart():
    faces = [Face("ann", 0, 10, identity="x"), Face("bea", 10, 20, look="ann", identity="x")]
    assert owners(cast_of([("ann", 0, 10), ("bea", 10, 20)], faces)) == [0, 1]


def test_identity_alone_links_no_silent_face():
    faces = [Face("ann", 0, 10, identity="x"), Face("bea", 10, 20, "listen", identity="x")]
    assert owners(cast_of([("ann", 0, 10), ("cy", 10, 20)], faces)) == [0, 1]


def test_twins_on_one_screen_stay_two():
    faces = [Face("ann", 0, 10, x=0.25), Face("ann", 0, 10, "listen", 0.75)]
    assert owners(cast_of([("ann", 0, 10)], faces)) == [0, 1]


def test_different_banners_part_and_the_same_banner_joins():
    faces = [
        Face("ann", 0, 10, banner="Ilsa Drummel"),
        Face("ann", 10, 20, banner="Oda Pell"),
        Face("ann by phone", 20, 30, banner="Ilsa Drummel"),
    ]
    assert owners(cast_of([("ann", 0, 20), ("ann by phone", 20, 30)], faces)) == [0, 1, 0]


def test_marked_turns_take_their_voices():
    cues = [(0.4, 10.4, ">> Why?"), (10.4, 20.4, ">> Because. I said so."), (20.4, 30, ">> Oh.")]
    cast = cast_of([("ann", 0, 10), ("bob", 10, 20), ("ann", 20, 30)], cues=cues)
    assert words(cast, cues) == [(0, ">> Why?"), (1, ">> Because. I said so."), (0, ">> Oh.")]


def test_unmarked_captions_are_divided_at_the_sentence_nearest_the_change():
    cues = [(0, 8, "The bridge has shut and"), (8, 13, "will not open. We are"), (13, 20, "sorry.")]
    cast = cast_of([("ann", 0, 10), ("bob", 10, 20)], cues=cues)
    assert words(cast, cues) == [
        (0, "The bridge has shut and will not open."),
        (1, "We are sorry."),
    ]


def test_words_outlast_the_sound():
    cues = [(0, 10, ">> Heard."), (30, 35, ">> Only read.")]
    assert words(cast_of([("ann", 0, 10)], cues=cues), cues) == [(0, cues[0][2]), (1, cues[1][2])]


@pytest.mark.parametrize("seed", range(25))
def test_the_rules_hold_in_any_muddle(seed):
    rng = np.random.default_rng(seed)
    people, names = ["ann", "bob", "cy"], ["", "", "", "Ilsa Drummel", "Oda Pell"]

    def spans():
        edges = np.cumsum(rng.integers(1, 14, 12)) / 2
        return [span for span in pairwise(edges.tolist()) if rng.random() < 0.8]

    speech = [(rng.choice(people), *span) for span in spans() if seed % 4]
    cues = [(*span, rng.choice([">> Yes. No.", "and so", "Well."])) for span in spans() if seed % 3]
    lips = ["sync", "sync", "talk", "listen"]
    faces = [
        Face(rng.choice(people), *span, rng.choice(lips), x, banner=rng.choice(names))
        for x in (0.25, 0.75)
        for span in spans()
    ]
    cast = cast_of(speech, faces, cues)

    owner = owners(cast)
    for track, face in enumerate(faces):
        own = [seen for seen in cast.appearances if seen.track == track]
        assert [face.start, *(seen.end for seen in own)] == [*(s.start for s in own), face.end]
    for (ours, one), (theirs, other) in combinations(zip(owner, faces, strict=True), 2):
        together = min(one.end, other.end) - max(one.start, other.start) >= 1
        if together or len({one.banner, other.banner} - {""}) == 2:
            assert ours != theirs
    assert {seen.speaker for seen in cast.appearances} == set(range(len(cast.speakers)))
    assert " ".join(text for _, text in words(cast, cues)) == " ".join(cue[2] for cue in cues)
    assert {t.speaker for t in cast.turns} <= {a.speaker for a in cast.appearances if a.speaking}
