import pytest
from scripts import at, interview, names

from newsface import NewsfaceError
from newsface.conclusions import Appearance, Bag, Guess, Verdict
from newsface.corrections import Correction, Place
from newsface.naming.settling import settle
from newsface.records import Box

ANCHOR, MAYOR, PASSER_BY, ANCHOR_AGAIN, WARDEN = 5, 15, 28, 36, 48


@pytest.mark.parametrize(
    ("kind", "time", "values", "name", "confirmed"),
    [
        ("confirm", MAYOR, [], "Ilsa Drummel", True),
        ("rename", PASSER_BY, ["Odo", "Farthing"], "Odo Farthing", True),
        ("reject", MAYOR, [], None, False),
        ("anonymous", WARDEN, [], None, False),
        ("named", MAYOR, [], "Ilsa Drummel", False),
    ],
)
def test_a_correction_takes_effect_and_can_be_undone(archive, kind, time, values, name, confirmed):
    before = archive.query(all=True)
    archive.correct(kind, at(archive, time)["id"], *values)
    archive.label()
    assert (at(archive, time)["name"], at(archive, time)["confirmed"]) == (name, confirmed)
    assert archive.undo()["undone"]
    assert archive.query(all=True) == before


def test_corrections_outlive_training_and_a_new_ingest(archive, sample):
    archive.correct("rename", at(archive, PASSER_BY)["id"], "Odo Farthing")
    archive.correct("split", at(archive, ANCHOR_AGAIN)["id"])
    archive.correct("authority", "drummel", "Q42")
    assert "user" in archive.train().counts
    archive.ingest(sample[0], force=True, pipeline="fast")
    [row] = archive.query(confirmed=True)
    assert (row["name"], row["candidates"][0]["evidence"][0]["source"]) == ("Odo Farthing", "user")
    assert row["start"] < PASSER_BY < row["end"]
    assert at(archive, ANCHOR_AGAIN)["name"] is None
    assert archive.people("drummel")[0]["authorities"] == ["http://www.wikidata.org/entity/Q42"]


def test_a_later_name_replaces_an_earlier_one_for_the_whole_speaker(archive):
    archive.correct("rename", at(archive, ANCHOR)["id"], "Ann First")
    archive.correct("rename", at(archive, ANCHOR_AGAIN)["id"], "Bea Second")
    assert at(archive, ANCHOR)["name"] == "Bea Second"
    archive.undo()
    assert at(archive, ANCHOR_AGAIN)["name"] == "Ann First"


def test_a_split_off_part_can_be_named_apart(archive):
    part = at(archive, ANCHOR_AGAIN)["id"]
    archive.correct("split", part)
    archive.correct("rename", part, "Odo Farthing")
    assert [at(archive, t)["name"] for t in (ANCHOR, ANCHOR_AGAIN)] == [
        "Maren Quillon",
        "Odo Farthing",
    ]


def test_a_name_confirmed_for_one_speaker_leaves_its_rival(archive):
    archive.correct("rename", at(archive, ANCHOR)["id"], "Ilsa Drummel")
    assert at(archive, MAYOR)["name"] is None


def test_merging_people_and_undoing_it(empty, tmp_path):
    empty.ingest(interview(tmp_path / "a.vtt", "Ilsa Drummel"))
    empty.ingest(interview(tmp_path / "b.vtt", "Ilsa Parkhurst"))
    before = empty.people()
    empty.correct("merge", "drummel", "parkhurst")
    empty.label(rebuild=True)
    [person] = empty.people("drummel")
    assert (person["name"], person["programmes"]) == ("Ilsa Parkhurst", 2)
    assert names(empty.query("drummel")) == {"Ilsa Parkhurst"}
    empty.undo()
    assert empty.people() == before


def test_namesakes_are_two_people_with_one_name(empty, tmp_path):
    for name in "abc":
        empty.ingest(interview(tmp_path / f"{name}.vtt", "Ilsa Drummel", f"plan {name}"))
    other = empty.correct("namesake", at(empty, 15, video="b")["id"])["person"]
    empty.correct("rename", at(empty, 15, video="c")["id"], other)
    empty.correct("confirm", at(empty, 15, video="c")["id"])
    assert [person["programmes"] for person in empty.people("drummel")] == [2, 1]
    assert {row["video"] for row in empty.query(person=other)} == {"b.vtt", "c.vtt"}
    with pytest.raises(NewsfaceError, match="2 people are called"):
        empty.correct("authority", "Ilsa Drummel", "n80076765")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("confirm", 9999), "no appearance 9999"),
        (("confirm", 10**30), "no appearance"),
        (("rename", 1), "needs a name"),
        (("adore", 1), "is no correction"),
        (("merge", "drummel", "ilsa"), "same person"),
        (("authority", "drummel", "javascript:alert(1)"), "no authority link"),
    ],
)
def test_a_faulty_correction_is_refused_and_not_kept(archive, words, message):
    with pytest.raises(NewsfaceError, match=message):
        archive.correct(*words)
    assert archive.corrections() == []


def test_a_place_tells_apart_two_faces_that_share_a_moment():
    left, right = (Appearance(0, 9, 0, False, 0, Box(x, 0.2, 0.2, 0.3)) for x in (0.1, 0.6))
    assert Place(1, 10, 0.72, 0.3).find([left, right]) == 1
    assert Place(1, 10, 0.45, 0.3).find([left, right]) is None
    assert Place(8, 20, 0.72, 0.3).find([left, right]) is None


def test_speakers_named_apart_stay_apart_when_a_new_ingest_joins_them():
    turns = [Appearance(start, start + 5, 0, True) for start in (0, 10)]
    given = [
        Correction("rename", (Place.of(t),), n)
        for t, n in zip(turns, ("Ann Ek", "Bo Li"), strict=True)
    ]
    verdict = Verdict((Guess("Cy Ode", 0.9),), accepted=True)
    namings = settle(turns, [], [Bag((0, 1), ())], [verdict], {}, given)
    assert [(each.appearances, each.name) for each in namings] == [
        ((0,), "Ann Ek"),
        ((1,), "Bo Li"),
    ]
