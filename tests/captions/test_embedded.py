import av
import pytest
from broadcasts import (
    PADDING,
    a53,
    as_ancillary_data,
    captioned,
    dvd,
    joined,
    rolling,
    scte20,
    triples,
    with_tracks,
)
from tapes import tape

from newsface import Archive, NewsfaceError
from newsface.captions.embedded import survey_captions
from newsface.captions.embedded_608 import caption_data, in_ancillary_data
from newsface.media.opening import Recording

LINES = {
    0: ">> THE MAYOR OF DUNMORE SAID THAT",
    1: "THE BRIDGE WOULD OPEN THIS WEEK.",
    2: ">> WE HAVE WAITED FOR TWO YEARS,",
    3: "AND THAT IS QUITE LONG ENOUGH.",
}
SPANISH = {
    0: ">> EL ALCALDE DIJO QUE EL PUENTE DE",
    1: "LA CIUDAD ABRE POR LA TARDE, Y QUE",
    2: "LOS VECINOS ESPERAN CON PACIENCIA",
    3: "LAS OBRAS DEL PUERTO Y DE LA PLAZA.",
}


def cues_of(path):
    return survey_captions(Recording.probe(path))[1]


def assert_whole(cues, lines=LINES):
    """A line's first letter comes four frames after its codes."""
    assert [cue.text for cue in cues] == list(lines.values())
    assert [cue.start for cue in cues] == pytest.approx([s + 0.16 for s in lines], abs=0.13)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    options = {
        "libx264": {"x264-params": "b-adapt=0:bframes=3:b-pyramid=normal:scenecut=0"},
        "libx265": {"x265-params": "b-adapt=0:bframes=3:log-level=0", "preset": "ultrafast"},
        "mpeg2video": {},
    }
    return {
        codec: tape(folder / f"{codec}.ts", 4, codec, None, clock=10, **chosen)
        for codec, chosen in options.items()
    }


@pytest.mark.parametrize(
    ("codec", "suffix"),
    [("libx264", suffix) for suffix in ("ts", "mp4", "mkv", "mov", "avi", "mpg")]
    + [("mpeg2video", suffix) for suffix in ("ts", "mpg", "mxf", "mkv", "mov", "avi")]
    + [("libx265", "ts")],
)
def test_no_letter_is_lost_or_out_of_order_among_b_frames(plain, tmp_path, codec, suffix):
    path = captioned(plain[codec], tmp_path / f"a.{suffix}", rolling(LINES, 25))
    with av.open(path) as container:
        frames = list(container.decode(video=0))
    assert sum(frame.pict_type == av.video.frame.PictureType.B for frame in frames) > 50
    assert all(frame.side_data.get("A53_CC") for frame in frames)
    assert_whole(cues_of(path))


@pytest.mark.parametrize("form", [a53, scte20, dvd])
def test_each_form_in_mpeg2_is_read_as_ffmpeg_reads_it(plain, tmp_path, form):
    path = captioned(
        plain["mpeg2video"], tmp_path / "a.ts", rolling(LINES, 25), rolling(SPANISH, 25), form
    )
    with av.open(path) as container:
        first = next(container.demux(video=0))
        container.seek(0)
        theirs = bytes(next(container.decode(video=0)).side_data["A53_CC"])
    assert [byte & 0x7F for byte in caption_data(bytes(first), True)[1::3]] == [0x14, 0x14]
    assert caption_data(bytes(first), True)[2::3] == theirs[2::3]
    assert_whole(cues_of(path))


def test_english_is_chosen_from_either_field(plain, tmp_path):
    assert_whole(
        cues_of(
            captioned(plain["libx264"], tmp_path / "a.ts", rolling(SPANISH, 25), rolling(LINES, 25))
        )
    )


def test_a_few_words_of_english_do_not_displace_a_whole_track(plain, tmp_path):
    path = captioned(
        plain["libx264"],
        tmp_path / "a.ts",
        rolling(SPANISH, 25),
        rolling({1: "THIS IS THE TEST"}, 25),
    )
    assert_whole(cues_of(path), SPANISH)


def test_captions_keep_their_place_across_a_splice(plain, tmp_path):
    part = captioned(plain["libx264"], tmp_path / "a.ts", rolling(LINES, 25))
    twice = LINES | {second + 4: line for second, line in LINES.items()}
    assert_whole(cues_of(joined(tmp_path / "b.ts", part, part)), twice)


def test_a_quicktime_caption_track(plain, tmp_path):
    pieces = [(frame / 25, 0.04, b"\xfc" + pair) for frame, pair in rolling(LINES, 25).items()]
    source = captioned(plain["libx264"], tmp_path / "a.mov", {})
    assert_whole(cues_of(with_tracks(source, tmp_path / "b.mov", [("eia_608", pieces)])))


def test_the_ancillary_track_of_mxf(plain, tmp_path):
    assert in_ancillary_data(as_ancillary_data(triples(b"\xc1\xc2"))) == b"\xfc\xc1\xc2"
    frames = rolling(LINES, 25)
    pieces = [
        (n / 25, 0.04, as_ancillary_data(triples(frames.get(n, PADDING)))) for n in range(100)
    ]
    source = captioned(plain["mpeg2video"], tmp_path / "a.mxf", {})
    assert_whole(cues_of(with_tracks(source, tmp_path / "b.mxf", [("smpte_436m_anc", pieces)])))


@pytest.mark.parametrize(
    ("suffix", "codec", "wrap"),
    [
        ("mkv", "subrip", lambda text: f"<i>{text}</i>".encode()),
        ("mkv", "webvtt", str.encode),
        ("mkv", "ass", lambda text: f"0,0,Default,,0,0,0,,{{\\an8}}{text}".encode()),
        ("mp4", "mov_text", lambda text: len(text).to_bytes(2) + text.encode()),
    ],
)
def test_of_two_text_tracks_the_english_one_is_read(plain, tmp_path, suffix, codec, wrap):
    tracks = [
        (codec, [(second + 0.16, 0.8, wrap(line)) for second, line in lines.items()])
        for lines in (SPANISH, LINES)
    ]
    source = captioned(plain["libx264"], tmp_path / "a.mp4", {})
    cues = cues_of(with_tracks(source, tmp_path / f"b.{suffix}", tracks))
    assert_whole(cues)
    assert cues[0].duration == pytest.approx(0.8)


def test_too_many_captions_are_refused(plain, tmp_path, monkeypatch):
    monkeypatch.setattr("newsface.captions.embedded.LARGEST_FILE", 100)
    with pytest.raises(NewsfaceError, match="more captions than the limit"):
        cues_of(captioned(plain["libx264"], tmp_path / "a.ts", rolling(LINES, 25)))


def test_a_video_with_none_says_so(plain):
    with pytest.raises(NewsfaceError, match="holds no captions"):
        Archive.captions(plain["libx264"])


def test_a_real_broadcast(shared_data):
    rows = Archive.captions(shared_data / "footage/cpac_cea608_silent.ts")
    assert "PERIOD, FOLKS. WE'RE LOSING TIME FROM QUESTION" in " ".join(row["text"] for row in rows)
