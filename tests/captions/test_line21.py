import pytest
from broadcasts import (
    BACKSPACE,
    CLEAR,
    ERASE,
    FLIP,
    LOAD,
    PAINT,
    RETURN,
    ROLL_UP,
    ROW_14,
    ROW_15,
    TEXT,
    pairs,
)

from newsface import Archive, NewsfaceError
from newsface.captions.line21 import decode_field
from newsface.captions.reading import read_cues


def decoded(*script):
    timed = ((n / 10, a & 0x7F, b & 0x7F) for n, (a, b) in enumerate(pairs(*script)))
    return [
        [" / ".join(line.text for line in card.lines) for card in cards]
        for cards in decode_field(timed)
    ]


@pytest.mark.parametrize(
    ("script", "lines"),
    [
        ([ROLL_UP, "ONE", RETURN, "ONE", RETURN, "TWO"], ["ONE", "ONE", "TWO"]),
        ([ROLL_UP, "DRUMMX", BACKSPACE, "EL"], ["DRUMMEL"]),
        ([ROLL_UP, "RENE", 0x1221, "E ", 0x1137, 0x112E, "LA"], ["RENÉE ♪ LA"]),
        ([ROLL_UP, "NO RETURN", ROW_15, "BETWEEN"], ["NO RETURN", "BETWEEN"]),
        ([LOAD, ROW_15, "BELOW", ROW_14, "ABOVE", FLIP, ERASE], ["ABOVE / BELOW"]),
        ([LOAD, ROW_15, "NEVER", CLEAR, ROW_15, "SHOWN", FLIP, ROW_15, "NOR THIS"], ["SHOWN"]),
        ([PAINT, ROW_14, "PAINTED", ROW_15, "ON", ERASE], ["PAINTED", "ON"]),
        (
            [ROLL_UP, "LIVE", LOAD, ROW_15, "ADVERT", FLIP, ROLL_UP, "BACK"],
            ["LIVE", "ADVERT", "BACK"],
        ),
        ([ROLL_UP, "WE", TEXT, "LISTINGS", RETURN, ROLL_UP, "ATHER"], ["WEATHER"]),
        ([ROLL_UP, "WE", "\x01\x03TITLE \x0f\x1d", ROLL_UP, "ATHER"], ["WEATHER"]),
    ],
)
def test_each_word_is_read_once(script, lines):
    assert decoded(*script) == [lines, []]


def test_the_two_channels_of_a_field_stay_apart():
    assert decoded(ROLL_UP, "GOOD", 0x1C25, "HOLA", ROLL_UP, " DAY") == [["GOOD DAY"], ["HOLA"]]


def scc(path, mark=";", hour="00", gap="\t", encoding="ascii"):
    words = (
        " ".join(pair.hex() for pair in pairs(*script))
        for script in (
            [LOAD, CLEAR, ROW_14, ">> MAYOR ILSA DRUMMEL", ROW_15, "SPOKE TO US TODAY."],
            [FLIP],
            [ERASE],
        )
    )
    lines = [
        f"{hour}:00:{second:02}{mark}00{gap}{each}"
        for second, each in zip((0, 2, 5), words, strict=True)
    ]
    path.write_bytes("\r\n\r\n".join(["Scenarist_SCC V1.0", *lines]).encode(encoding))
    return path


@pytest.mark.parametrize("habit", [{}, {"mark": ":"}, {"gap": "  "}, {"encoding": "utf-16"}])
def test_an_scc_file(tmp_path, habit):
    [row] = Archive.captions(scc(tmp_path / "a.scc", **habit))
    assert row["text"] == ">> MAYOR ILSA DRUMMEL SPOKE TO US TODAY."
    assert (row["start"], row["end"], row["names"]) == (2.002, 5.005, ["Ilsa Drummel"])


@pytest.mark.parametrize("mark", ":;")
@pytest.mark.parametrize("hour", ["01", "10"])
def test_an_scc_file_that_starts_at_the_hour_of_its_tape(tmp_path, mark, hour):
    [cue] = read_cues(scc(tmp_path / "a.scc", mark, hour), 60)
    assert cue.start == pytest.approx(2, abs=0.05)


def test_a_faulty_scc_line_is_named(tmp_path):
    path = scc(tmp_path / "a.scc")
    path.write_text(path.read_text().replace("942f 942f", "942f 94zf"))
    with pytest.raises(NewsfaceError, match=r"a\.scc.*line 5"):
        read_cues(path)
