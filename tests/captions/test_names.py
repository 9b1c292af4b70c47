import textwrap

import pytest

from newsface.captions import names
from newsface.captions.names import find_names
from newsface.records import Cue

STORY = (
    ">> The bridge in Dunmore shut before dawn on Monday. Mayor Ilsa Drummel says it may open "
    "in May. Tobin Ashgrove has the story. >> Thanks, Carol. Drummel's office blamed the rain. "
    "Engineer Ana de la Cruz and Senator Kevin O'Neil disagree. Tobin Ashgrove, NBC News, Chicago."
)
NAMES = [
    *("Ilsa Drummel", "Tobin Ashgrove", "Carol", "Drummel"),
    *("Ana de la Cruz", "Kevin O'Neil", "Tobin Ashgrove"),
]


def found(text):
    lines = textwrap.wrap(text, 32, break_on_hyphens=False)
    captions = find_names([Cue(n, n + 1, line) for n, line in enumerate(lines)])
    return [captions.text[mention.first : mention.last] for mention in captions.mentions]


@pytest.mark.parametrize("case", [str, str.upper, str.lower])
def test_names_without_titles_in_any_case_and_across_cues(case):
    assert found(case(STORY)) == [case(name) for name in NAMES]


def test_a_name_given_in_full_vouches_for_its_surname():
    later = "THE TEAM WENT WITH RICE AND NOBODY COMPLAINED. THEY ATE RICE AND BEANS."
    assert found(f"COACH HELEN RICE SPOKE TODAY. RICE WAS HIRED IN JUNE. {later}")[:2] == [
        "HELEN RICE",
        "RICE",
    ]
    assert found("THEY ATE RICE AND BEANS.") == []


def test_hyphens_stay_inside_names():
    text = "MARA VELLICK-ASHGROVE SPOKE TO OMAR AL-MASRI ABOUT PRESIDENT-ELECT DRUMMEL."
    assert found(text) == ["MARA VELLICK-ASHGROVE", "OMAR AL-MASRI", "DRUMMEL"]


def test_a_name_does_not_run_from_one_speaker_to_the_next():
    captions = find_names(
        [Cue(0, 1, "THANK YOU, CAROL", "A"), Cue(1, 2, "JOHN SMITH IS HERE.", "B")]
    )
    assert [captions.text[m.first : m.last] for m in captions.mentions] == ["CAROL", "JOHN SMITH"]


def test_passages_join_without_a_seam(monkeypatch):
    whole = found(STORY.upper())
    monkeypatch.setattr(names, "PASSAGE", 7)
    assert found(STORY.upper()) == whole


def test_another_language_has_no_mentions():
    captions = find_names([Cue(0, 1, "La alcaldesa Ana Ruiz dice que el muelle está cerrado.")])
    assert not captions.english and captions.mentions == ()


def test_no_words():
    assert find_names([]).mentions == () and found("♪ ♪") == []
