from dataclasses import replace

import pytest

from newsface import NewsfaceError
from newsface.captions.names import find_names
from newsface.captions.roster import Roster
from newsface.records import Cue
from newsface.verbs.roster_sheet import read_roster

ROSTER = Roster(["Ilsa Drummel", "Tobin Ashgrove", "Robert Pellamy", "Helen Miller"])


def captions(*texts, source="file"):
    cues = tuple(Cue(3.0 * n, 3.0 * n + 3, text) for n, text in enumerate(texts))
    return replace(find_names(cues), source=source)


@pytest.mark.parametrize(
    ("source", "said", "mended"),
    [
        ("file", "MAYOR ILSA DRUMEL SPOKE TODAY.", "MAYOR ILSA DRUMMEL SPOKE TODAY."),
        ("file", "Senator Bob Pellamey spoke today.", "Senator Bob Pellamy spoke today."),
        ("transcribed", "Our Toben Ashgrow has the story.", "Our Tobin Ashgrove has the story."),
        ("transcribed", "Tobin Ash Grove has the story.", "Tobin Ashgrove has the story."),
    ],
)
def test_a_near_spelling_is_mended(source, said, mended):
    result = ROSTER.respell(captions(said, source=source))
    assert (result.text, result.source) == (mended, source)


@pytest.mark.parametrize("source", ["file", "transcribed"])
@pytest.mark.parametrize(
    "said",
    [
        "Senator Helen Mills spoke today.",
        "Senator Karen Miller spoke today.",
        "Mayor Drumel spoke today.",
        "The council met again today.",
    ],
)
def test_nobody_is_taken_for_the_nearest_on_the_list(source, said):
    before = captions(said, source=source)
    assert ROSTER.respell(before) is before


def test_a_surname_follows_the_full_name_and_stays_a_surname():
    result = ROSTER.respell(captions("Mayor Ilsa Drumel spoke.", "Mayor Drumel said no."))
    assert result.text == "Mayor Ilsa Drummel spoke. Mayor Drummel said no."


def test_a_name_across_two_cues_is_mended():
    result = ROSTER.respell(captions("We asked Mayor Ilsa", "Drumel. She said no."))
    assert [cue.text for cue in result.cues] == ["We asked Mayor Ilsa Drummel.", "She said no."]


def test_heard_names_on_the_list_are_marked_once():
    heard = captions("Mayor Ilsa Drummel met Senator Odo Farthing.", source="transcribed")
    marked = ROSTER.respell(heard)
    assert [mention.listed for mention in marked.mentions] == [True, False]
    assert ROSTER.respell(marked) is marked


@pytest.mark.parametrize(
    "text",
    [
        "Ilsa Drummel\nTobin Ashgrove\n",
        "Drummel, Ilsa\nAshgrove, Tobin\n",
        'Our people\n\nName,Role\n"Drummel, Ilsa M., 1961-",Mayor\n',
        "Last name;First name\r\nDRUMMEL;ILSA\r\n",
        "name\nMayor Ilsa Drummel (Dunmore)\n",
    ],
)
def test_lists_as_people_keep_them(tmp_path, text):
    (path := tmp_path / "roster.csv").write_text(text, "utf-8-sig")
    mended = read_roster(path).respell(captions("Mayor Ilsa Drumel spoke today."))
    assert mended.text == "Mayor Ilsa Drummel spoke today."


def test_a_list_with_no_full_names_is_refused(tmp_path):
    (path := tmp_path / "roster.csv").write_text("name\nDrummel\n")
    with pytest.raises(NewsfaceError, match="lists no full names"):
        read_roster(path)
