"""Each format, written from a record small enough to check by hand, and read by its own library."""

import csv
import io
import json
import re
from dataclasses import replace
from html import unescape
from pathlib import Path
from xml.etree import ElementTree

import pysrt
import pytest
import webvtt

from newsface.errors import NewsfaceError
from newsface.export.extract import Chapter, Extract, Part, parts_of
from newsface.export.formats import FORMATS
from newsface.export.pbcore import NAMESPACE, filed

AWKWARD = '=Zoë <b>"O\'Neil"</b>\n\n& --> Sons\x00'
TIDIED = '=Zoë <b>"O\'Neil"</b> & --> Sons'
WORDS = "A <i>B</i> & C\r\n\r\n00:00:01.000 --> 00:00:02.000\u2028{\\an8}D\x0b"
TIDY_WORDS = "A <i>B</i> & C 00:00:01.000 --> 00:00:02.000 {\\an8}D"
WIKIDATA = "https://www.wikidata.org/wiki/Q0"
NTSC = 30000 / 1001


def row(number, start, end, name, text, probability=0.9, **changes):
    return {
        "id": number,
        "video": "evening news.mxf",
        "story": 1 if start < 60 else 2,
        "start": start,
        "end": end,
        "speaking": True,
        "role": "subject",
        "box": [0.4, 0.1, 0.2, 0.3],
        "text": text,
        "name": name,
        "role_line": None,
        "confirmed": False,
        "candidates": [{"name": name or "Doubtful Name", "probability": probability}],
        "person": name and number,
        "speaker": number,
    } | changes


ROWS = (
    row(1, 1.0, 5.0, "Maren Quillon", "GOOD EVENING.", 0.999, role="anchor"),
    row(2, 5.0, 9.5, "Ilsa van der Meer", "IT IS OPEN.", confirmed=True, role_line="Mayor"),
    row(3, 10.0, 12.0, None, "AT LAST.", 0.4, box=None),
    row(4, 60.06, 64.0, AWKWARD, WORDS),
)
PARTS = parts_of(ROWS, set(), {2: [WIKIDATA]})
EXTRACT = Extract(
    "evening-news",
    "evening news.mxf",
    "ab12",
    "2020-01-02T03:04:05+00:00",
    duration=120.0,
    media=Path("/tapes/evening news.mxf").absolute(),
    has_picture=True,
    has_sound=True,
    frame_rate="30000/1001",
    first_timecode="01:00:00;00",
    description={"identifier": "T-17", "date": "1998", "channel": "Bay & Co", "show": "Tonight"},
    stories=(Chapter(0, 60, 1, "GOOD EVENING. IT IS OPEN."), Chapter(60, 120, 2, "")),
    appearances=PARTS,
    soundbites=PARTS,
    captions=(*PARTS, Part(70, 71, None, "[APPLAUSE]")),
    rows=ROWS,
)
EMPTY = Extract("words", "words.srt", "cd34", EXTRACT.ingested, 10.0)
TEXT_FORMATS = [name for name, kind in FORMATS.items() if kind.writer]


def written(form, *extracts):
    return "".join(FORMATS[form].write(extracts or [EXTRACT]))


@pytest.fixture
def saved(tmp_path):
    def save(form, *extracts):
        path = tmp_path / f"out{FORMATS[form].suffix}"
        path.write_bytes(written(form, *extracts).encode())
        return str(path)

    return save


@pytest.fixture
def otio():
    return pytest.importorskip("opentimelineio")


@pytest.mark.parametrize("form", sorted(set(TEXT_FORMATS) - {"csv", "jsonl"}))
def test_a_doubtful_name_is_never_printed(form):
    assert "Doubtful" not in written(form)


def test_vtt(saved):
    cues = webvtt.read(saved("vtt")).captions
    assert [(cue.start, cue.end) for cue in cues[2:4]] == [
        ("00:00:10.000", "00:00:12.000"),
        ("00:01:00.060", "00:01:04.000"),
    ]
    assert [cue.voice and unescape(cue.voice) for cue in cues] == [
        *("Maren Quillon", "Ilsa van der Meer", "Unnamed speaker 3", TIDIED, None)
    ]
    assert [unescape(cue.text) for cue in cues[3:]] == [TIDY_WORDS, "[APPLAUSE]"]
    classes = [re.findall(r"<c\.(\w+)>", cue.raw_text) for cue in cues]
    assert classes == [["machine"], ["confirmed"], ["unnamed"], ["machine"], []]


def test_srt():
    more = replace(PARTS[1], start=9.5, end=10, text="TO ALL.")
    text = written("srt", replace(EXTRACT, captions=(*PARTS[:2], more, *EXTRACT.captions[2:])))
    cues = pysrt.from_string(text, error_handling=pysrt.ERROR_RAISE)
    assert [cue.text for cue in cues[:4]] == [
        "Maren Quillon (machine guess): GOOD EVENING.",
        "Ilsa van der Meer: IT IS OPEN.",
        "TO ALL.",
        "Unnamed speaker 3: AT LAST.",
    ]
    assert (cues[4].start.ordinal, cues[4].end.ordinal) == (60_060, 64_000)
    assert cues[4].text_without_tags == cues[4].text and "{" not in text
    assert cues[5].text == ">> [APPLAUSE]"
    assert text.count("-->") == len(cues) == 6


@pytest.mark.parametrize("form", ["vtt", "srt"])
def test_speech_with_no_words_shows_who_speaks(form):
    silent = replace(EXTRACT, captions=(replace(PARTS[0], text=""),))
    assert "[Maren Quillon (machine guess)]" in written(form, silent)


def test_csv_has_one_header_and_no_formulas():
    rows = list(csv.DictReader(io.StringIO(written("csv", EMPTY, EXTRACT, EXTRACT), newline="")))
    assert [row["status"] for row in rows] == ["machine", "confirmed", "unnamed", "machine"] * 2
    assert (rows[2]["name"], rows[2]["candidate_1"]) == ("", "Doubtful Name")
    assert (rows[3]["name"], rows[3]["text"]) == ("'" + AWKWARD, WORDS)
    assert (rows[3]["timecode_in"], rows[1]["authorities"]) == ("01:01:00;02", WIKIDATA)
    assert written("csv", EMPTY).startswith("id,video,")


def test_jsonl_is_the_rows_of_query():
    rows = [json.loads(line) for line in written("jsonl").splitlines()]
    assert [{key: row[key] for key in ROWS[0]} for row in rows] == list(ROWS)
    assert rows[1]["identifier"] == "T-17"


def test_rttm(saved):
    load_rttm = pytest.importorskip("pyannote.database.util").load_rttm
    extra = [row(5, 9.5, 9.9, None, "", speaking=False), ROWS[3] | {"start": 64.0, "end": 66.0}]
    more = replace(EXTRACT, appearances=PARTS + parts_of(extra, set(), {}))
    found = load_rttm(saved("rttm", more, replace(EXTRACT, stem="late")))
    assert set(found) == {"evening-news", "late"}
    turns = found["evening-news"].itertracks(yield_label=True)
    assert [(turn.start, turn.end, label) for turn, _, label in turns] == [
        (1, 5, "Maren_Quillon"),
        (5, 9.5, "Ilsa_van_der_Meer"),
        (10, 12, "Unnamed_speaker_3"),
        (60.06, 66, "=Zoë_<b>_O'Neil_</b>_&_-->_Sons"),
    ]
    lines = [line.split() for line in written("rttm").splitlines()]
    assert [(len(line), line[8]) for line in lines[:3]] == [
        (10, "0.99"),
        (10, "1.00"),
        (10, "<NA>"),
    ]


def test_namesakes_stay_two_speakers():
    twins = parts_of([row(1, 0, 1, "Ann Lee", ""), row(2, 1, 2, "Ann Lee", "")], {"Ann Lee"}, {})
    extract = replace(EXTRACT, appearances=twins)
    assert re.findall(r"Ann\S+", written("rttm", extract)) == ["Ann_Lee_#1", "Ann_Lee_#2"]
    assert written("pbcore", extract).count(">Lee, Ann<") == 4


def test_elan(saved):
    overlapping = replace(PARTS[0], start=4.0, end=4.5, text="HELLO.")
    extract = replace(EXTRACT, captions=(*EXTRACT.captions, overlapping))
    eaf = pytest.importorskip("pympi").Elan.Eaf(saved("elan", extract))
    notes = eaf.get_annotation_data_for_tier
    assert notes("Ilsa van der Meer") == [(5000, 9500, "IT IS OPEN.")]
    assert notes("Ilsa van der Meer [on screen]") == [(5000, 9500, "Mayor")]
    assert [note[:2] for note in notes("Maren Quillon (machine guess)")] == [
        (1000, 5000),
        (5000, 5001),
    ]
    assert notes(f"{TIDIED} (machine guess)") == [(60_060, 64_000, TIDY_WORDS)]
    assert notes("[stories]")[1] == (60_000, 120_000, "Story 2")
    assert "Unnamed speaker 3 [on screen]" not in eaf.get_tier_names()
    assert eaf.get_parameters_for_tier("Ilsa van der Meer")["ANNOTATOR"] == "confirmed"
    assert eaf.get_linked_files()[0]["MEDIA_URL"].endswith("/tapes/evening%20news.mxf")
    assert list(eaf.timeslots.values()) == sorted(eaf.timeslots.values())


def test_mmif():
    mmif = pytest.importorskip("mmif")
    whole = mmif.Mmif(written("mmif"), validate=True)
    (video,) = whole.get_documents_by_type(mmif.DocumentTypes.VideoDocument)
    assert video.location_path().endswith("evening news.mxf")
    view = whole.get_view_contains(mmif.AnnotationTypes.TimeFrame)
    speech = list(view.get_annotations(mmif.AnnotationTypes.TimeFrame, label="speech"))
    assert [frame.get("status") for frame in speech] == [
        *("machine", "confirmed", "unnamed", "machine")
    ]
    last = speech[3]
    assert (whole.get_start(last), whole.get_end(last), last.get("name")) == (60060, 64000, TIDIED)
    assert (last.get("document"), last.get("timeUnit")) == (video.id, "milliseconds")
    aligned = [each for each in last.get_all_aligned() if each.is_document()]
    assert [each.text_value for each in aligned] == [TIDY_WORDS]
    assert len(list(view.get_annotations(label="face"))) == 3
    assert len(mmif.Mmif(written("mmif", EMPTY), validate=True).documents) == 1


def test_otio(otio):
    radio = replace(EXTRACT, has_picture=False, frame_rate=None, first_timecode=None)
    timeline = otio.adapters.read_from_string(written("otio", EXTRACT, radio), "otio_json")
    picture, sound = timeline.tracks
    assert (len(picture.find_clips()), len(sound.find_clips())) == (4, 8)
    assert picture.duration() == sound.duration()
    assert [clip.name for clip in picture[:2]] == [
        *("Maren Quillon (machine guess)", "Ilsa van der Meer")
    ]
    last = picture[3]
    assert last.source_range.start_time.to_timecode(NTSC, True) == "01:01:00;02"
    assert last.available_range().start_time.to_timecode(NTSC, True) == "01:00:00;00"
    assert last.duration().value == 118
    assert last.media_reference.target_url == EXTRACT.media.as_uri()
    assert (last.metadata["newsface"]["name"], last.markers[0].comment) == (TIDIED, TIDY_WORDS)


def test_edl(otio):
    text = written("edl", EXTRACT, replace(EXTRACT, first_timecode="10:00:00:00"))
    assert re.findall("FCM: (.*)\r", text) == ["DROP FRAME", "NON-DROP FRAME"]
    assert "004  AX       AA/V  C        01:01:00;02 01:01:04;00 01:00:10;15 01:00:14;13" in text
    (clips,) = otio.adapters.read_from_string(text, "cmx_3600", rate=NTSC).video_tracks()
    assert [clip.duration().value for clip in clips] == [120, 135, 60, 118] * 2
    assert clips[7].source_range.start_time.to_timecode(NTSC, False) == "10:01:00:00"
    assert clips[3].name == "evening news.mxf"
    comments = list(clips[7].metadata["cmx_3600"]["comments"])
    assert comments == [f"COMMENT: {TIDIED} (machine guess)", f"COMMENT: {TIDY_WORDS}"]


def test_an_edl_refuses_two_frame_rates():
    with pytest.raises(NewsfaceError, match=r"has 29\.97 and .* has 25\. Give --output a folder"):
        written("edl", EXTRACT, replace(EXTRACT, frame_rate="25"))


# What PBCore 2.1 allows of the elements that we write: children in order, then attributes.
RECORD = (
    "(pbcoreAssetType )*(pbcoreAssetDate )*(pbcoreIdentifier )+(pbcoreTitle )+"
    "(pbcoreDescription )+(pbcoreContributor )*(pbcorePublisher )*(pbcoreInstantiation )*"
    "(pbcorePart )*"
)
CHILDREN = {
    "pbcoreCollection": "(pbcoreDescriptionDocument )+",
    "pbcoreDescriptionDocument": RECORD,
    "pbcorePart": RECORD,
    "pbcoreContributor": "contributor (contributorRole )*",
    "pbcorePublisher": "publisher (publisherRole )*",
    "pbcoreInstantiation": "(instantiationIdentifier )+(instantiationDigital )?"
    "instantiationLocation (instantiationMediaType )?(instantiationTimeStart )?"
    "(instantiationDuration )?",
}
TIMES = {"startTime", "endTime", "timeAnnotation"}
ATTRIBUTES = {
    "pbcoreAssetDate": {"dateType"},
    "pbcoreTitle": {"titleType"},
    "pbcoreDescription": {"descriptionType"},
    "pbcorePart": TIMES,
    "contributor": TIMES,
}


def valid_pbcore(*extracts):
    root = ElementTree.fromstring(written("pbcore", *extracts))
    for element in root.iter():
        namespace, element.tag = element.tag[1:].split("}")
        assert namespace == NAMESPACE
    for element in root.iter():
        children = "".join(f"{child.tag} " for child in element)
        assert re.fullmatch(CHILDREN.get(element.tag, ""), children)
        assert set(element.attrib) <= {
            "source",
            "ref",
            "annotation",
            *ATTRIBUTES.get(element.tag, ()),
        }
        assert element.text and ("source" in element.attrib or "Identifier" not in element.tag)
    return root


def test_pbcore():
    record = valid_pbcore()
    assert (record.findtext("pbcoreIdentifier"), record.findtext("pbcoreAssetDate")) == (
        *("T-17", "1998"),
    )
    assert record.findtext("pbcorePublisher/publisher") == "Bay & Co"
    assert len(record.findall("pbcoreContributor")) == 3
    first, second = record.findall("pbcorePart")
    assert second.attrib == {"startTime": "01:00:59;28", "endTime": "01:01:59;28"}
    anchor, mayor = first.findall("pbcoreContributor")
    assert [each.text for each in anchor] == ["Quillon, Maren", "Anchor"]
    assert anchor[0].get("annotation") == "machine guess, probability 0.99"
    assert [each.text for each in mayor] == ["van der Meer, Ilsa", "Speaker", "Mayor"]
    assert mayor[0].attrib == {
        "source": "newsface",
        "ref": WIKIDATA,
        "annotation": "confirmed",
        "startTime": "01:00:05;00",
        "endTime": "01:00:09;15",
    }


def test_pbcore_collects_several_records_however_little_is_known():
    plain, bare = valid_pbcore(replace(EXTRACT, first_timecode=None), EMPTY)
    assert plain.find("pbcorePart").get("endTime") == "00:01:00.000"
    assert bare.findtext("pbcoreTitle") == "words.srt"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Ilsa K. Drummel", "Drummel, Ilsa K."),
        ("Tobin Ashgrove Jr.", "Ashgrove, Tobin, Jr."),
        ("Tobin Ashgrove, III", "Ashgrove, Tobin, III"),
        ("Ana de la Peña", "de la Peña, Ana"),
        ("Ana Ruiz y Ortega", "Ruiz y Ortega, Ana"),
        ("Ana Y. Ortega", "Ortega, Ana Y."),
        ("Maren St. Clair", "St. Clair, Maren"),
        ("Maren Quillon-Hart", "Quillon-Hart, Maren"),
        ("Al Drummel", "Drummel, Al"),
        ("de Vries", "de Vries"),
        ("Drummel", "Drummel"),
        ("Drummel Jr.", "Drummel Jr."),
        ("Drummel, Ilsa", "Drummel, Ilsa"),
    ],
)
def test_filing_names(name, expected):
    assert filed(name) == expected
