import csv
import io
import shutil

import pytest
from scripts import at, interview, write_vtt

from newsface import Archive
from newsface.filters import Filters
from newsface.store import browsing_chart
from newsface.verbs.browse_chart import bars

GUEST = "Renée Okondé"
EDITIONS = [  # not in order of date, so that ids say nothing of it
    ("2001-03-04", "North", GUEST, "the harbor bridge"),
    ("2001-05-01", "South", "Piet Harrowgate", "the new school"),
    (None, "North", GUEST, "the old school"),
    ("2001-03-09", "South", GUEST, "the sea wall"),
]
SEARCHES = [
    {},
    {"name": "okonde"},
    {"name": "nobody"},
    {"said": "school"},
    {"said": 'bridges OR "sea wall"'},
    {"said": "school", "name": "Vellick"},
    {"said": "ferry", "about": "school"},
    {"said": '"cross were waiting"'},
    {"said": '"this spring" sixty puffins'},  # across a cut
    {"said": "?"},
    {"about": "wall"},
    {"with_": "Harrowgate"},
    {"with_": "Drummel", "said": "bridge"},
    {"channel": "south", "since": "2001-04"},
    {"channel": "nowhere", "said": "school"},
    {"role": "anchor"},
    {"confirmed": True},
    {"person": 1},
    {"video": "newscast"},
]


@pytest.fixture(scope="module")
def shelf(ingested_sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("shelf")
    archive = Archive(shutil.copy(ingested_sample, folder))
    for number, (date, channel, guest, topic) in enumerate(EDITIONS):
        archive.ingest(
            interview(folder / f"{number}.vtt", guest, topic), date=date, channel=channel
        )
    archive.correct("confirm", at(archive, 15, video="1.vtt")["id"])
    archive.correct("split", at(archive, 41, video="newscast")["id"])  # within a soundbite
    return archive


def every_page(archive, filters, certainty="named", soundbites=True):
    rows, after = [], None
    while True:
        page = archive.browse.search(Filters(**filters), certainty, soundbites, after, limit=3)
        rows += page["items"]
        if not (after := page["next"]):
            return rows


@pytest.mark.parametrize("filters", SEARCHES, ids=str)
@pytest.mark.parametrize("certainty", ["named", "maybe", "all"])
@pytest.mark.parametrize("soundbites", [True, False])
def test_the_pages_hold_the_rows_of_query(shelf, filters, certainty, soundbites):
    paged = every_page(shelf, filters, certainty, soundbites)
    wanted = shelf.query(
        maybe=certainty == "maybe", all=certainty == "all", soundbites=soundbites, **filters
    )
    wanted.sort(key=lambda row: (row["date"] or "", row["programme"]), reverse=True)
    assert [{key: row[key] for key in row if key != "face"} for row in paged] == wanted


@pytest.mark.parametrize("filters", SEARCHES, ids=str)
def test_the_chart_adds_up_the_soundbites(shelf, filters):
    lengths = [row["end"] - row["start"] for row in shelf.query(soundbites=True, **filters)]
    chart = shelf.browse.chart(Filters(**filters))
    assert chart["total"] == pytest.approx(sum(lengths), abs=0.2) and not chart["estimated"]


def test_the_chart_shows_gaps_and_what_has_no_date(shelf):
    chart = shelf.browse.chart(Filters("Okondé"))
    assert (chart["unit"], len(chart["bars"]), chart["undated"]) == ("day", 59, 20)
    assert chart["bars"][:2] == [
        {"period": "2001-03-04", "seconds": 20, "analysed": 40},
        {"period": "2001-03-05", "seconds": 0, "analysed": 0},
    ]


def test_many_matches_are_sampled_and_said_to_be(shelf, monkeypatch):
    monkeypatch.setitem(browsing_chart.MOST_HITS, "soundbites", 2)
    sampled, exact = (shelf.browse.chart(Filters(said="ferry"), exact=e) for e in (False, True))
    assert (sampled["estimated"], sampled["total"]) == (True, 40)
    assert (exact["estimated"], exact["total"]) == (False, 40)


@pytest.mark.parametrize(
    ("dates", "periods"),
    [
        (["1999-12-30", "2000-01-01"], ["1999-12-30", "1999-12-31", "2000-01-01"]),
        (["1999-11-01", "2000-01-31"], ["1999-11", "1999-12", "2000-01"]),
        (["1999-12", "1999-12-30"], ["1999-12"]),
        (["1999", "2000-01-01"], ["1999", "2000"]),
        ([None], []),
    ],
)
def test_bars_are_as_fine_as_fits_and_as_the_dates_allow(dates, periods):
    amounts = dict.fromkeys(dates, 1.0)
    assert [bar["period"] for bar in bars(amounts, amounts)["bars"]] == periods


def test_a_voice_over_is_shown_by_the_speakers_face(client):
    rows = client.get("/api/search", params={"name": "Quillon"}).json()["items"]
    [unseen] = [row for row in rows if row["box"] is None]
    assert unseen["face"] in {row["id"] for row in rows if row["box"]}


def test_the_download_is_the_commands_csv(client, archive, newsface):
    sent = client.get("/api/search.csv", params={"said": "bridge", "name": ""})
    printed = newsface(archive, "query", "--said", "bridge", "--soundbites", "--format", "csv").out
    assert sent.content.decode("utf-8-sig") == printed and "Ilsa Drummel" in printed


def test_the_download_holds_no_formula(client_of, empty, tmp_path):
    empty.ingest(
        write_vtt(
            tmp_path / "a.vtt",
            ("Mara Vellick", "=SUM(1) was what they wrote on the wall of the school today."),
        )
    )
    sent = client_of(empty).get("/api/search.csv", params={"certainty": "all"})
    [row] = csv.DictReader(io.StringIO(sent.text))
    assert row["text"].startswith("'=SUM")


def test_a_person_has_their_totals_and_company(shelf):
    [listed] = shelf.people("Okondé")
    person = shelf.browse.person(listed["id"])
    assert (person["programmes"], person["speaking_off_camera"], person["airtime"]) == (3, 60, 60)
    assert (person["first"], person["last"], person["spellings"]) == (
        "2001-03-04",
        "2001-03-09",
        [GUEST],
    )
    assert [(c["name"], c["stories"]) for c in person["companions"]] == [("Mara Vellick", 3)]


def test_people_and_programmes_are_paged_in_order(shelf):
    first = shelf.browse.people("", "airtime", 0, 2)
    assert [card["name"] for card in first["items"]] == ["Mara Vellick", GUEST]
    assert first["total"] == len(shelf.people())
    assert [card["name"] for card in shelf.browse.people("", "name", 1, 1)["items"]] == [
        "Mara Vellick"
    ]
    listed = shelf.browse.programmes(Filters(), "VTT south", 1, 5)
    assert (listed["total"], [row["video"] for row in listed["items"]]) == (2, ["3.vtt"])
    assert shelf.browse.programmes(Filters(), "%", 0, 5)["total"] == 0
