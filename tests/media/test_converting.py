from io import BytesIO

import av
import numpy as np
import pytest
from tapes import RATE, number_of, tape

from newsface.media.converting import convert, native_type, piece_type
from newsface.media.opening import Recording
from newsface.media.seeking import reachable
from newsface.media.sound import sound_tracks


def piece(path, number):
    recording = Recording.probe(path)
    return convert(recording, sound_tracks(recording), number)


def numbers(data):
    with av.open(BytesIO(data)) as container:
        return [number_of(frame.to_ndarray(format="bgr24")) for frame in container.decode(video=0)]


def sound(*pieces):
    """Through one decoder, as a browser plays them."""
    decoder, blocks = av.CodecContext.create("aac", "r"), []
    for data in pieces:
        with av.open(BytesIO(data)) as container:
            decoder.extradata = container.streams.audio[0].codec_context.extradata
            packets = [packet for packet in container.demux(audio=0) if packet.size]
            blocks += [frame.to_ndarray()[0] for p in packets for frame in decoder.decode(p)]
    return np.hstack(blocks)


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.avi", {"video": "mpeg4", "audio": "pcm_s16le", "bf": "0"}), ("a.ts", {"clock": 700})],
)
def test_a_piece_holds_exactly_its_own_frames_and_sound(tmp_path, name, options):
    data = piece(tape(tmp_path / name, **options), 1)
    assert numbers(data) == list(range(80, 160))
    loud = np.flatnonzero(np.abs(sound(data)) > 0.15) / RATE
    assert loud[np.diff(loud, prepend=-1) > 0.3] == pytest.approx([0.8, 1.8, 2.8], abs=0.025)
    assert len(sound(data)) == 3.2 * RATE


def test_a_spliced_stream_is_read_only_as_far_as_is_needed(tmp_path):
    before = tape(tmp_path / "1.ts", 4, clock=900)
    after = tape(tmp_path / "2.ts", 6, clock=20, first=100)
    (spliced := tmp_path / "spliced.ts").write_bytes(before.read_bytes() + after.read_bytes())
    assert numbers(piece(spliced, 1)) == list(range(80, 160))
    assert 2 < reachable(Recording.probe(spliced)) < 4
    assert numbers(piece(spliced, 2)) == list(range(160, 240))


def test_sound_runs_on_across_a_join(tmp_path):
    tone = (0.5 * np.sin(np.arange(7 * RATE) / 20)).astype(np.float32)
    with av.open(str(path := tmp_path / "tone.aiff"), "w") as out:
        frame = av.AudioFrame.from_ndarray(np.stack([tone, tone]), "fltp", "stereo")
        frame.sample_rate = RATE
        out.mux(out.add_stream("pcm_s16be", RATE).encode(frame))
    # The codec strays by 0.05 anywhere; a gap, by 0.5.
    join = slice(int(3.1 * RATE), int(3.3 * RATE))
    assert np.abs(sound(piece(path, 0), piece(path, 1))[join] - tone[join]).max() < 0.06
    assert piece_type(Recording.probe(path)) == 'audio/mp4; codecs="mp4a.40.2"'


def test_the_last_piece_holds_the_last_frame(tmp_path):
    assert numbers(piece(tape(tmp_path / "a.mkv", 4), 1)) == [*range(80, 100), *[99] * 60]


@pytest.mark.parametrize(
    ("name", "options", "wanted"),
    [
        ("a.mp4", {}, "video/mp4"),
        ("a.webm", {"video": "libvpx", "audio": "libopus"}, "video/webm"),
        ("late.mp4", {"clock": 10}, None),
        ("ten-bit.mp4", {"pix_fmt": "yuv420p10le"}, None),
        ("surround.mp4", {"audio": "ac3"}, None),
        ("a.ts", {}, None),
    ],
)
def test_only_what_browsers_play_on_our_clock_is_sent_as_it_is(tmp_path, name, options, wanted):
    assert native_type(Recording.probe(tape(tmp_path / name, 1, **options))) == wanted
