import pytest
from scripts import at, interview, names, sql, write_vtt

from newsface import Archive, NewsfaceError


@pytest.fixture(scope="module")
def three(tmp_path_factory):
    folder = tmp_path_factory.mktemp("three")
    archive = Archive(folder / "three.db")
    archive.ingest(interview(folder / "a.vtt"), channel="Bay", show="Late", date="2001-03-04")
    archive.ingest(interview(folder / "b.vtt", "William Ashgrove", "the school"), date="1998")
    archive.ingest(interview(folder / "c.vtt", "Bill Ashgrove", "the library"), channel="Bay")
    return archive


def videos(rows):
    return sorted({row["video"] for row in rows})


@pytest.mark.parametrize("name", ["okonde", "RENÉE", "Okondé, Renee", "okon"])
def test_names_match_without_case_accents_or_order(three, name):
    assert names(three.query(name)) == {"Renée Okondé"}


@pytest.mark.parametrize("name", ["%", "_", "'; DROP TABLE people; --", "konde", ""])
def test_other_text_matches_nobody(three, name):
    assert three.query(name) == []


def test_near_spellings_are_suggested(three):
    assert three.suggest("okondie") == ["Renée Okondé"]
    assert three.suggest("zebra") == []


def test_one_persons_spellings_are_one_entry(three):
    [person] = three.people("ashgrove")
    assert (person["programmes"], person["speaking_off_camera"]) == (2, 40)
    assert videos(three.query("bill ashgrove")) == ["b.vtt", "c.vtt"]


def test_a_bare_surname_joins_nobody_across_programmes(empty, tmp_path):
    for name, guest in zip("abc", ["Tobin Ashgrove", "Ashgrove", "Ashgrove"], strict=True):
        empty.ingest(interview(tmp_path / f"{name}.vtt", guest, f"plan {name}"))
    assert [person["programmes"] for person in empty.people("ashgrove")] == [1, 1, 1]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"said": "run money bridges"}, ["a.vtt"]),
        ({"said": '"money for the school"'}, ["b.vtt"]),
        ({"said": '"school the for money"'}, []),
        ({"said": "school OR library"}, ["b.vtt", "c.vtt"]),
        ({"said": 'NEAR( "* -text: OR'}, []),
        ({"about": "library"}, ["c.vtt"]),
        ({"with_": "okonde"}, ["a.vtt"]),
        ({"video": "b"}, ["b.vtt"]),
        ({"channel": "bay"}, ["a.vtt", "c.vtt"]),
        ({"show": "Late"}, ["a.vtt"]),
        ({"since": "1998-06"}, ["a.vtt", "b.vtt"]),
        ({"since": "1999", "until": "2001-03"}, ["a.vtt"]),
        ({"until": "2001-03-03"}, ["b.vtt"]),
        ({"confirmed": True}, []),
    ],
)
def test_filters(three, filters, expected):
    assert videos(three.query(**filters)) == expected
    assert bool(three.people(**filters)) == bool(expected)


def test_said_is_the_speakers_own_words_and_with_is_someone_else(three):
    assert names(three.query(said="ferry", video="a.vtt")) == {"Renée Okondé"}
    assert names(three.query(with_="okonde")) == {"Mara Vellick"}
    assert three.people("okonde", said="ferry")[0]["speaking_off_camera"] == 10


@pytest.mark.parametrize("filters", [{"since": "01/02/2024"}, {"until": "2024-13"}, {"role": "x"}])
def test_an_unclear_filter_is_refused(three, filters):
    with pytest.raises(NewsfaceError):
        three.query(**filters)


def test_people_by_channel(three):
    rows = three.people("vellick", by="channel")
    assert [(row["channel"], row["speaking_off_camera"]) for row in rows] == [
        (None, 20),
        ("Bay", 40),
    ]
    assert rows[1]["hours_analysed"] == pytest.approx(80 / 3600, abs=1e-4)


def test_people_stand_beside_the_unnamed_seconds(archive):
    [mayor], passer_by = archive.people("drummel"), at(archive, 28)
    assert mayor["on_screen"] == pytest.approx(9.2, abs=0.5)
    assert mayor["unnamed_speaking"] == pytest.approx(
        passer_by["end"] - passer_by["start"], abs=0.2
    )
    assert archive.people("quillon")[0]["speaking_off_camera"] > 5


def test_a_soundbite_runs_across_a_cutaway(archive):
    [soundbite] = archive.query(said="volunteers", soundbites=True)
    assert len(soundbite["appearances"]) == 2
    assert soundbite["box"] is not None
    assert "PUFFINS" in soundbite["text"]
    assert len(archive.query(said="volunteers")) == 1
    assert len(archive.query(said='"forty years volunteers counted"')) == 2


def test_doubtful_appearances_are_counted_and_listed_on_request(archive):
    sql(archive, "UPDATE verdicts SET name = NULL, person_id = NULL WHERE name = 'Ilsa Drummel'")
    assert archive.query("drummel") == []
    maybe = archive.query("drummel", maybe=True)
    assert at(archive, 15) in maybe
    assert archive.doubtful("drummel") == len(maybe)


def test_the_view_agrees_with_query(archive):
    viewed = sql(archive, "SELECT face, name, rank, probability FROM face_names ORDER BY 1, 3")
    assert viewed == [
        (row["id"], candidate["name"], rank, candidate["probability"])
        for row in archive.query(all=True)
        for rank, candidate in enumerate(row["candidates"], 1)
    ]


def test_a_programme_with_no_words_is_listed_with_no_cues(empty, tmp_path):
    empty.ingest(write_vtt(tmp_path / "junk.vtt", ("x", "qq")))
    assert empty.programmes()[0]["cues"] == []
    assert empty.query(all=True) == empty.people() == []
