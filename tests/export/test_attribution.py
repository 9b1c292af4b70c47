import pytest

from newsface.captions.transcript import Transcript
from newsface.export.attribution import LONGEST_CAPTION, attribute
from newsface.export.extract import Part, Who
from newsface.records import Captions, Cue


def captions(cues, *said):
    parts = [Part(0, 0, Who(name), text) for name, text in said]
    found = attribute(Transcript.of(Captions(tuple(Cue(*cue) for cue in cues))), parts)
    return [(round(c.start, 2), round(c.end, 2), c.who and c.who.called, c.text) for c in found]


def test_cues_keep_their_times_and_lose_their_marks():
    cues = [(1, 2, ">>> GOOD EVENING."), (2, 3, "3 > 2."), (4, 5, ">>THANK YOU.")]
    assert captions(cues, ("A", "GOOD"), ("A", "EVENING. 3 > 2."), ("B", "THANK YOU.")) == [
        (1, 2, "A", "GOOD EVENING."),
        (2, 3, "A", "3 > 2."),
        (4, 5, "B", "THANK YOU."),
    ]


def test_a_cue_is_split_where_the_speaker_changes():
    assert captions([(0, 10, "NO. >> NO.")], ("A", "NO."), ("B", "NO.")) == [
        (0, 3, "A", "NO."),
        (7, 10, "B", "NO."),
    ]


def test_words_that_nobody_claims_are_kept():
    cues = [(0, 1, "HELLO."), (1, 2, "BUY SOAP."), (2, 3, "GOODBYE.")]
    found = captions(cues, ("A", "HELLO."), ("A", "GOODBYE."))
    assert [caption[2] for caption in found] == ["A", None, "A"]


def test_a_paragraph_becomes_even_captions():
    text = " ".join(["WORD"] * 60)
    found = captions([(0, 20, text)], ("A", text))
    assert " ".join(caption[3] for caption in found) == text
    assert [len(caption[3]) for caption in found] == [74] * 4
    assert LONGEST_CAPTION >= 74 and found[2][0] == pytest.approx(10, abs=0.1)


def test_no_caption_lasts_no_time():
    found = captions([(1, 2, "ONE"), (1, 2, "TWO"), (3, 4, ">>")], ("A", "ONE TWO"))
    assert [caption[:2] for caption in found] == [(1, 1.5), (1, 2)]
