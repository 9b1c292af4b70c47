import json
import random
from pathlib import Path

import pytest

from newsface.captions import reading
from newsface.captions.language import is_english
from newsface.captions.reading import has_words, is_caption_file, read_cues
from newsface.errors import NewsfaceError
from newsface.records import Cue

CASES = Path(__file__).with_name("cases")
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))
TWO = "1\n00:00:01,000 --> 00:00:03,000\nTHE PIER\nIS SHUT.\n\n"
TWO += "2\n00:00:03,000 --> 00:00:05,000\nWHY?\n"
TWO_CUES = (Cue(1, 3, "THE PIER IS SHUT."), Cue(3, 5, "WHY?"))


@pytest.fixture
def read(tmp_path):
    def read(content, name="a.srt", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_cues(path, **options)

    return read


def srt(*texts, start=0):
    def clock(time):
        return f"{time // 3600:02}:{time // 60 % 60:02}:{time % 60:02},000"

    return "\n".join(
        f"{n + 1}\n{clock(start + 2 * n)} --> {clock(start + 2 * n + 2)}\n{text}\n"
        for n, text in enumerate(texts)
    )


def said(cues):
    return [(cue.speaker, cue.text) if cue.speaker else cue.text for cue in cues]


@pytest.mark.parametrize("name", EXPECTED)
def test_awkward_files(name):
    assert read_cues(CASES / name, 60) == tuple(Cue(**cue) for cue in EXPECTED[name])


@pytest.mark.parametrize("header", ["", "WEBVTT\n\n", "WEBVTT\n", "Evening news, 3 May\n\n"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "\r\r\n"),
        ("\n", "\n\n"),
        ("\n", "  \n"),
        ("\n\n", "\n"),
        ("\n\n2\n", "\n\n"),
        ("\n\n2\n", "\n\n\ufeff1\n"),
        (" --> ", "-->"),
        ("-->", "->"),
        ("-->", "–>"),
        ("00:00:", "0:00:"),
        ("00:00:", "00:"),
        (",000", ":00"),
        (",000\n", ",000 X1:40 X2:600 Y1:20 Y2:50\n"),
        ("THE PIER", '{\\an8}<font color="#ffff00"><i>THE</i>&nbsp;PIER</font>'),
        ("THE PIER", "\x1b[32mTHE\u200b PIER\x1b[0m"),
        ("PIER\n", "PIER<br/>"),
        ("PIER\n", "PIER\n\n"),
        ("WHY?\n", "WHY?"),
        ("WHY?\n", "WHY?\n\n3\n00:00:05,000 --> 00:"),
    ],
)
def test_loose_writing_reads_the_same(read, header, old, new):
    assert read(header + TWO.replace(old, new)) == TWO_CUES


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings(read, encoding):
    assert said(read(srt("RENÉE’S CAFÉ IS SHUT.").encode(encoding))) == ["RENÉE’S CAFÉ IS SHUT."]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le"])
@pytest.mark.parametrize("words", ["哆诫痉踞", "Раза Сулупо", "NGUYỄN THỊ", "♪ ♪ ♪ ♪"])
def test_a_few_words_in_another_script(read, encoding, words):
    texts = ["I USED TO DRIVE ELEVEN MILES AROUND THE BAY,", f"JUST TO GET TO {words}"]
    assert said(read(srt(*texts).encode(encoding))) == texts


@pytest.mark.parametrize("header", ["", "WEBVTT\n\n"])
def test_words_that_look_like_syntax_stay(read, header):
    texts = ["IT COST\n2", "1984", "3 < 5 <LAUGHTER>", "UP --> DOWN", "NOTE THE TIME, 10:30", "♪ ♪"]
    assert said(read(header + srt(*texts))) == [text.replace("\n", " ") for text in texts]


def test_webvtt_comments_and_names_are_not_words(read):
    text = (
        "WEBVTT\n\nSTYLE\n::cue { color: red }\n\nintro\n00:01.000 --> 00:03.000\nTHE PIER\n"
        "IS SHUT.\n\nNOTE checked\nby nobody\n\nsecond cue\n00:03.000 --> 00:05.000\nWHY?\n"
    )
    assert read(text, "misnamed.srt") == TWO_CUES


def test_joined_stream_segments(read):
    head = "WEBVTT\nX-TIMESTAMP-MAP=MPEGTS:{},LOCAL:00:00:00.000\n\n"
    first = head.format(900_000) + "00:01.000 --> 00:03.000\nTHE PIER IS SHUT.\n\n"
    second = head.format(1_170_000) + "00:00.000 --> 00:02.000\nWHY?\n"
    assert read(first + first + second, "a.vtt") == TWO_CUES


def test_cues_are_put_in_order(read):
    assert read("\n\n".join(reversed(TWO.split("\n\n")))) == TWO_CUES


@pytest.mark.parametrize("rows", [1, 2, 3, 4])
def test_roll_up_gives_each_line_once_and_keeps_real_repeats(read, rows):
    lines = [
        ">> THE VOTE WAS",
        "CLOSE TONIGHT.",
        "NO.",
        "NO.",
        "IT WAS NOT.",
        "WHO WON?",
        "NOBODY.",
    ]
    cards = ["\n".join(lines[max(0, n - rows + 1) : n + 1]) for n in range(len(lines))]
    assert said(read(srt(*cards))) == lines


def test_lines_painted_a_word_at_a_time(read):
    cues = read(srt("THE", "THE PIER", "THE PIER\nIS", "THE PIER\nIS SHUT.", "IS SHUT.\nWHY?"))
    assert cues == (Cue(0, 4, "THE PIER"), Cue(4, 8, "IS SHUT."), Cue(8, 10, "WHY?"))


def test_a_chant_is_not_roll_up(read):
    texts = ["THEY SANG.", "SAVE OUR PIER!", "SAVE OUR PIER!", "SAVE OUR PIER!", "THEN THEY LEFT."]
    assert said(read(srt(*texts))) == texts


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (">> Reporter: IT IS SHUT.", [("Reporter", ">> IT IS SHUT.")]),
        ("ILSA DRUMMEL: It is shut.", [("ILSA DRUMMEL", "It is shut.")]),
        ("JOHN SMITH: IT IS SHUT.", [("JOHN SMITH", "IT IS SHUT.")]),
        ("Ilsa Drummel: It is shut.", [("Ilsa Drummel", "It is shut.")]),
        ("MAYOR DRUMMEL: IT IS SHUT.", [("MAYOR DRUMMEL", "IT IS SHUT.")]),
        (">> DRUMMEL: IT IS SHUT.", [("DRUMMEL", ">> IT IS SHUT.")]),
        ("ILSA DRUMMEL, Mayor of Dunmore: No.", [("ILSA DRUMMEL, Mayor of Dunmore", "No.")]),
        ("SPEAKER_03: It is shut.", [("SPEAKER_03", "It is shut.")]),
        ("[SPEAKER_03]: It is shut.", [("SPEAKER_03", "It is shut.")]),
        ("[ Male Announcer ] It is shut.", [("Male Announcer", "It is shut.")]),
        ("IS IT? >> Reporter: IT IS.", ["IS IT?", ("Reporter", ">> IT IS.")]),
        ("<v Mara>Is it?</v> <v Tobin>It is.", [("Mara", "Is it?"), ("Tobin", "It is.")]),
    ],
)
def test_labels_become_speakers(read, text, expected):
    assert said(read(srt(text))) == expected


@pytest.mark.parametrize(
    "text",
    [
        "SHE SAID THIS: IT IS SHUT.",
        ">> BREAKING NEWS: IT IS SHUT.",
        ">> THE PROBLEM: MONEY.",
        "IT SHUTS AT 10:30.",
        "[APPLAUSE] THANK YOU.",
        "[Laughter] Thank you.",
        "Chicago: a city divided.",
    ],
)
def test_other_colons_and_brackets_stay(read, text):
    assert said(read(srt(text))) == [text]


def test_a_label_alone_goes_to_the_next_cue(read):
    assert said(read(srt(">> Reporter:", "IT IS SHUT."))) == [("Reporter", ">> IT IS SHUT.")]


@pytest.mark.parametrize(
    ("start", "options", "first"),
    [
        (3612, {"media_duration": 60}, 12),
        (18 * 3600 + 1805, {"media_duration": 60}, 5),
        (3612, {"media_duration": 200, "media_timecode": 3480}, 132),
        (3612, {"media_duration": 7200}, 3612),
        (12, {"media_duration": 60, "media_timecode": 3600}, 12),
        (3612, {}, 3612),
    ],
)
def test_tape_timecode(read, start, options, first):
    assert read(srt("THE PIER", "IS SHUT.", start=start), **options)[0].start == first


def test_time_of_day_runs_past_midnight(read):
    cues = read(srt("LATE.", start=86_398) + "\n" + srt("EARLY.", start=1))
    assert [cue.start for cue in cues] == [86_398, 86_401]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (" \n\n", "is empty"),
        (random.Random(0).randbytes(4000), "Give a caption file"),
        ("Dear Mara,\nsee you from 9:30-10:00.\n", "no timed cues"),
        (TWO.replace("00:00:05", "00:0O:05"), "line 7 is not a pair of times"),
        (srt("IT IS SHUT.", start=600), "video ends at 60 s"),
    ],
    ids=["empty", "blank", "binary", "letter", "damaged", "another video's"],
)
def test_bad_files_are_named_with_the_cause(read, content, cause):
    with pytest.raises(NewsfaceError, match=rf"a\.srt.*{cause}"):
        read(content, media_duration=60)


def test_missing_and_oversized_files(read, tmp_path, monkeypatch):
    with pytest.raises(NewsfaceError, match="does not exist"):
        read_cues(tmp_path / "none.srt")
    monkeypatch.setattr(reading, "LARGEST_FILE", 10)
    with pytest.raises(NewsfaceError, match="too large"):
        read(TWO)


def test_next_to_no_words(read):
    assert read("WEBVTT\n") == ()
    assert not has_words(
        read(srt("nel@@", "[ MUSIC PLAYING SOFTLY HERE ]", "Captions by Acme Ltd"))
    )
    assert has_words(TWO_CUES)


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("Mara Vellick, Dunmore. Good evening.", True),
        ("THE PIER IN LOS ANGELES IS SHUT. " * 9, True),
        ("La alcaldesa dice que el muelle está cerrado.", False),
        ("De burgemeester zegt dat de pier vanavond dicht is en blijft. " * 9, False),
        ("Мэр закрыла старый причал.", False),
    ],
)
def test_language(text, english):
    assert is_english([Cue(0, 1, text)]) == english


def test_caption_files_are_known_by_suffix():
    assert is_caption_file(Path("A.SRT")) and is_caption_file(Path("a.en.vtt"))
    assert not is_caption_file(Path("a.srt.mp4"))


def test_xml_is_captions_only_if_it_is_ttml(tmp_path):
    for name, root in (("a.xml", "tt"), ("b.xml", "pbcore")):
        (tmp_path / name).write_text(f'<{root} xmlns="urn:example"/>', encoding="utf-16")
    assert [is_caption_file(tmp_path / f"{name}.xml") for name in "abc"] == [True, False, False]


def test_real_broadcasts_lose_no_cue(shared_data):
    for path in sorted((shared_data / "captions").glob("*.srt"))[::3]:
        cues = read_cues(path)
        assert len(cues) >= 0.99 * path.read_text(encoding="utf-8").count(" --> ")
        assert has_words(cues) == (len(cues) > 1)
