import csv
import io
import json
import subprocess
import sys

import pytest
from scripts import at, names

from newsface.conclusions import TABLE_1

LISTINGS = [
    ["query"],
    ["people"],
    ["stories"],
    ["programmes"],
    ["explain", 2],
    ["train", "--history"],
]


@pytest.mark.parametrize("words", LISTINGS, ids=lambda words: words[0])
def test_every_listing_has_three_formats(archive, newsface, words):
    table, as_json, as_csv = (
        newsface(archive, *words, "--format", f) for f in ("table", "json", "csv")
    )
    assert table.status == as_json.status == as_csv.status == 0
    rows = json.loads(as_json.out)
    assert 0 < len(rows) == len(list(csv.DictReader(io.StringIO(as_csv.out))))
    assert len(table.out.splitlines()) > len(rows)


def test_json_is_what_the_library_returns(archive, newsface):
    outcome = newsface(archive, "query", "--all", "--role", "subject", "--format", "json")
    assert json.loads(outcome.out) == archive.query(all=True, role="subject") != []


def test_explain_shows_the_eight_features_and_the_words(archive, newsface):
    shown = newsface(archive, "explain", at(archive, 15)["id"]).out
    assert all(feature in shown for feature in TABLE_1)
    assert "MAYOR ILSA DRUMMEL SAYS" in shown


def test_captions_lists_cues_and_names_without_an_archive(empty, newsface, sample):
    rows = json.loads(newsface(empty, "captions", sample[1], "--format", "json").out)
    assert rows[0]["text"].startswith(">>> GOOD EVENING")
    assert "Maren Quillon" in rows[0]["names"]
    assert "Ilsa Drummel" in [name for row in rows for name in row["names"]]
    assert not empty.database.path.exists()


def test_a_misspelt_name_gets_a_suggestion_and_an_empty_array(archive, newsface):
    outcome = newsface(archive, "query", "drumel", "--format", "json")
    assert (outcome.status, outcome.out.strip()) == (0, "[]")
    assert "Did you mean Ilsa Drummel?" in outcome.err


def test_names_stay_text_in_tables_and_spreadsheets(archive, newsface):
    name = "=[bold]Odo[/x] :smile:"
    newsface(archive, "correct", "rename", at(archive, 28)["id"], name)
    archive.describe(1, channel="\x1b[2JBay")
    assert name in newsface(archive, "query").out
    assert "\x1b" not in newsface(archive, "programmes").out
    rows = csv.DictReader(io.StringIO(newsface(archive, "query", "--format", "csv").out))
    assert f"'{name}" in names(rows)
    assert newsface(archive, "undo").status == 0
    assert newsface(archive, "undo").err.startswith("Error: There is nothing to undo")


@pytest.mark.parametrize("words", [["remove", "newscast.mp4"], ["forget", "Ilsa Drummel"]])
def test_erasing_asks_first(archive, newsface, monkeypatch, words):
    monkeypatch.setattr(sys, "stdin", io.StringIO("n\n"))
    assert newsface(archive, *words).status == 1
    assert archive.query("drummel")
    assert newsface(archive, *words, "--yes").status == 0
    assert not archive.query("drummel")


def test_the_archive_can_be_named_before_or_after_the_command(archive, empty, newsface):
    assert newsface(empty, "query").status == 1
    assert "Drummel" in newsface(empty, "--db", archive.database.path, "query").out
    assert "Drummel" in newsface(empty, "query", "--db", archive.database.path).out


def test_evaluate_prints_both_tables(archive, newsface, tmp_path):
    rows = [
        f"{bag},{bag % 2},{bag % 2 * (row == 0) + bag / 99},{row}"
        for bag in range(12)
        for row in range(3)
    ]
    (tmp_path / "bags.csv").write_text("\n".join(["bag,label,f0,f1", *rows]))
    words = ["evaluate", tmp_path / "bags.csv", "--folds", 2, "--starts", 2]
    assert {
        row["table"] for row in json.loads(newsface(archive, *words, "--format", "json").out)
    } == {2, 3}
    assert "IterED" in newsface(archive, *words, "--plot", tmp_path / "tables.png").out
    assert (tmp_path / "tables.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("--help", {"sqlalchemy", "numpy"}),
        ("query", {"alembic", "numpy"}),
        ("label", {"alembic", "sklearn", "spacy", "cv2", "av"}),
    ],
)
def test_a_command_loads_only_what_it_needs(archive, command, unwanted):
    words = [sys.executable, "-X", "importtime", "-m", "newsface", "--db", archive.database.path]
    done = subprocess.run([*words, command], capture_output=True, text=True, check=True)
    assert unwanted.isdisjoint(line.split()[-1] for line in done.stderr.splitlines())
