from newsface.captions.transcript import Transcript
from newsface.naming.turns import caption_turns
from newsface.records import Captions, Cue


def turns_of(*cues):
    captions = Captions(tuple(Cue(*cue) for cue in cues))
    transcript = Transcript.of(captions)
    turns = caption_turns(captions, transcript)
    return turns, [transcript.text[turn.first : turn.last] for turn in turns]


def speakers_of(*cues):
    return [turn.speaker for turn in turns_of(*cues)[0]]


def test_no_captions_have_no_turns():
    assert caption_turns(None, Transcript.of(None)) == ()


def test_chevrons_open_turns_wherever_they_stand():
    turns, texts = turns_of((0, 2, ">>> GOOD EVENING. >> THANK"), (2, 4, "YOU."))
    assert texts == [">>> GOOD EVENING.", ">> THANK YOU."]
    assert [turn.marks_story for turn in turns] == [True, False]
    assert [turn.speaker for turn in turns] == [0, 1]
    assert (turns[0].start, turns[1].end) == (0, 4)


def test_a_mark_with_no_words_passes_its_story_on():
    turns, texts = turns_of((0, 2, ">> BYE."), (2, 3, ">>>"), (3, 5, ">> THE PIER IS SHUT."))
    assert texts == [">> BYE.", ">> THE PIER IS SHUT."]
    assert turns[1].marks_story


def test_a_tag_links_turns_and_carries_on_over_untagged_cues():
    cues = (0, 2, "Why", "MARA"), (2, 4, "now?"), (4, 6, ">> Cost."), (6, 8, "Thanks.", "Mara")
    assert turns_of(*cues)[1] == ["Why now?", ">> Cost.", "Thanks."]
    assert speakers_of(*cues) == [0, 1, 0]


def test_reporter_is_one_person_only_within_one_report():
    assert speakers_of(
        (0, 2, ">> THE PIER.", "Reporter"),
        (2, 4, ">> IT SHOOK."),
        (4, 6, ">> IT WILL BE MENDED.", "Reporter"),
        (6, 8, ">>> NOW THE FERRY."),
        (8, 9, ">> IT IS LATE.", "Reporter"),
    ) == [0, 1, 0, 2, 3]


def test_a_tag_that_anyone_may_carry_links_nothing():
    assert speakers_of((0, 2, "No.", "MAN"), (2, 4, "Yes.", "WOMAN"), (4, 6, "Oh.", "MAN")) == [
        0,
        1,
        2,
    ]


def test_dashes_open_turns_only_where_nothing_else_does():
    assert turns_of((0, 2, "- Why? - Cost."))[1] == ["- Why?", "- Cost."]
    assert len(turns_of((0, 2, ">> THE PIER"), (2, 4, "- THE OLD ONE - FELL."))[0]) == 1


def test_an_advert_in_small_letters_is_not_the_anchor_speaking():
    cues = (0, 2, ">> BACK SOON."), (2, 4, "Try our soap."), (4, 6, "THE PIER"), (6, 8, "IS SHUT.")
    assert turns_of(*cues)[1] == [">> BACK SOON.", "Try our soap.", "THE PIER IS SHUT."]


def test_unmarked_captions_turn_at_a_pause_after_a_sentence():
    cues = (0, 2, "The pier"), (4, 6, "is shut."), (6, 8, "It shook."), (10, 12, "I ran.")
    assert turns_of(*cues)[1] == ["The pier is shut. It shook.", "I ran."]


def test_captions_with_no_marks_or_full_stops_are_still_divided():
    turns, _ = turns_of(*((2 * n, 2 * n + 2, "and so it went on") for n in range(90)))
    assert [turn.start for turn in turns] == [0, 60, 120]
