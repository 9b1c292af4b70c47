import numpy as np
import pytest
from scripts import at

from newsface.conclusions import Guess, Verdict
from newsface.naming.regulars import Regulars
from newsface.records import Embedding

UNSURE = Verdict((), accepted=False)
MAYOR = 15


def speaker(**axes):
    return {kind: Embedding(kind, np.eye(4)[axis]) for kind, axis in axes.items()}


def linked(known, stranger, verdict=UNSURE):
    return bool(Regulars(known).links(2, {0: stranger}, {0: verdict}))


ILSA = {(1, 0, 7, "Ilsa Drummel"): speaker(voice=0, look=0, identity=0)}


@pytest.mark.parametrize(
    ("stranger", "expected"),
    [
        (speaker(voice=0, look=0), True),
        (speaker(voice=0, look=1, identity=0), True),
        (speaker(voice=0, look=0, identity=1), False),
        (speaker(voice=1, look=0, identity=0), False),
        (speaker(voice=0), False),
        (speaker(look=0, identity=0), False),
    ],
)
def test_voice_and_face_must_both_agree(stranger, expected):
    assert linked(ILSA, stranger) == expected


def test_no_link_where_two_people_match_or_the_words_say_otherwise():
    same = speaker(voice=0, look=0)
    assert not linked(ILSA | {(3, 0, 8, "Odo Farthing"): same}, same)
    assert not linked(ILSA, same, Verdict((Guess("Odo Farthing", 0.6),), accepted=False))


@pytest.fixture
def repeat(sample, tmp_path):
    """The same people on another day, with no captions to name the mayor."""
    path = tmp_path / "repeat.mp4"
    path.write_bytes(sample[0].read_bytes() + b"\0\0\0\x08free")
    return path


def test_a_regular_is_named_from_yesterday_and_follows_its_corrections(archive, repeat, unheard):
    archive.ingest(repeat, pipeline=unheard)
    [candidate] = at(archive, MAYOR, video="repeat")["candidates"]
    assert (candidate["name"], candidate["evidence"][0]["source"]) == ("Ilsa Drummel", "link")
    archive.correct("rename", at(archive, MAYOR, video="newscast")["id"], "Odo Farthing")
    assert at(archive, MAYOR, video="repeat")["name"] == "Odo Farthing"
    archive.label(rebuild=True)
    assert at(archive, MAYOR, video="repeat")["name"] == "Odo Farthing"
    archive.remove("newscast.mp4")
    assert at(archive, MAYOR)["name"] is None


def test_linking_can_be_switched_off(archive, repeat, unheard):
    archive.ingest(repeat, pipeline=unheard, link=False)
    archive.label()
    assert at(archive, MAYOR, video="repeat")["name"] is None
