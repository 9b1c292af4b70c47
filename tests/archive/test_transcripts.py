import shutil
from dataclasses import replace

import pytest
from scripts import at, names

from newsface import Archive, perceive
from newsface.captions.reading import read_cues
from newsface.speech import transcription
from newsface.speech.transcription import Transcription
from newsface.verbs import ingest


@pytest.fixture(scope="module")
def transcribed_sample(sample, tmp_path_factory):
    path = tmp_path_factory.mktemp("heard") / "heard.db"
    Archive(path).ingest(sample[0])
    return path


@pytest.fixture
def heard(transcribed_sample, tmp_path):
    return Archive(shutil.copy(transcribed_sample, tmp_path / "heard.db"))


@pytest.fixture
def roster(tmp_path):
    (path := tmp_path / "roster.csv").write_text("name\nIlsa Drummel\nOdo Farthing\n")
    return path


def test_speech_is_searchable_and_goes_to_its_speaker(heard):
    assert "transcript" in heard.programmes()[0]["cues"]
    assert "five minutes" in at(heard, 28)["text"].replace("5", "five")
    assert [row["id"] for row in heard.query(all=True, said="customers")] == [at(heard, 16)["id"]]


def test_no_misheard_name_is_accepted_and_the_evidence_says_why(heard):
    named = names(heard.query())
    assert "Tobin Ashgrove" in named
    assert named <= {"Tobin Ashgrove", "Ilsa Drummel", "Maren Quillon"}
    assert "by ear" in at(heard, 16)["candidates"][0]["evidence"][0]["reason"]


def test_a_list_mends_a_name_and_adds_none(empty, sample, roster, monkeypatch):
    cues = tuple(
        replace(cue, text=cue.text.lstrip("> ").replace("DRUMMEL", "DRUMMUL"))
        for cue in read_cues(sample[1])
    )
    monkeypatch.setattr(transcription, "transcribe", lambda *_: Transcription(cues, True))
    empty.ingest(sample[0])
    mayor = at(empty, 16)
    assert (mayor["name"], mayor["candidates"][0]["name"]) == (None, "Ilsa Drummul")

    assert empty.ingest(sample[0], names=roster)[0]["status"] == "updated"
    empty.label(rebuild=True)
    assert (at(empty, 16)["name"], at(empty, 28)["name"]) == ("Ilsa Drummel", None)
    assert empty.query("farthing", maybe=True) == []
    assert empty.ingest(sample[0], names=roster)[0]["status"] == "unchanged"


def test_captions_take_the_place_of_the_transcript(heard, sample):
    [row] = heard.ingest(*sample)
    assert {"captions", "transcript"} & set(row["cues"]) == {"captions"}
    assert at(heard, 16)["name"] == "Ilsa Drummel"


def test_without_the_extra_banners_still_name_people(empty, sample, newsface, monkeypatch):
    for module in (perceive, ingest):
        monkeypatch.setattr(module, "can_transcribe", lambda: False)
    assert "`asr` extra" in newsface(empty, "ingest", sample[0]).err
    assert names(empty.query()) == {"Maren Quillon", "Tobin Ashgrove"}
