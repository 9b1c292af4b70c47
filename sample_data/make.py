"""Make newscast.mp4 and newscast.srt. Every person, place and event in them is invented.

    pip install piper-tts pillow av huggingface-hub
    python sample_data/make.py

The speech is by Piper, in voices from huggingface.co/rhasspy/piper-voices. Piper varies its
delivery, so no two runs are quite alike.
"""

from __future__ import annotations

import math
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import art
import av
import numpy as np
from huggingface_hub import hf_hub_download
from PIL import Image
from piper import PiperVoice, SynthesisConfig

HERE = Path(__file__).parent
FPS, RATE = 25, 22_050
PAUSE = 0.3  # seconds before and after each line
WIDEST_MOUTH = 17
BANNER_SECONDS = (0.6, 5.5)
DISSOLVE_SECONDS = 0.5


@dataclass(frozen=True)
class Person:
    looks: art.Looks
    voice: str
    pitch: float = 1.0  # there are three voices for four people


@dataclass(frozen=True)
class Line:
    person: Person
    words: str
    place: Image.Image
    x: float | None  # where the speaker stands; None for a voice-over
    banner: tuple[str, ...] = ()
    new_story: bool = False


ANCHOR = Person(
    art.Looks("#b57a55", "#24160f", "long", "#9c3d45", coat="#c8452f", shirt="#f6efe6"),
    "en/en_GB/cori/high/en_GB-cori-high",
)
MAYOR = Person(
    art.Looks("#f1c9ab", "#b9b4b0", "bob", "#c2626a", "#1f6f68", "#fdf6e3", glasses=True),
    "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
)
COMMUTER = Person(
    art.Looks("#8a573a", "#1a1412", "short", "#6e3a32", coat="#33456b", shirt="#cfe0f2"),
    "en/en_US/john/medium/en_US-john-medium",
    pitch=1.24,
)
WARDEN = Person(
    art.Looks("#e9b691", "#7a3b2e", "cap", "#b9705f", coat="#e6b02e", shirt="#37474f"),
    "en/en_US/john/medium/en_US-john-medium",
    pitch=0.94,
)


def script() -> list[Line]:
    """The mayor is named only in the captions, the warden only by a banner, the commuter never."""
    studio = art.studio()
    return [
        Line(
            ANCHOR,
            "Good evening, I'm Maren Quillon. The old bridge in Dunmore opened again today, two "
            "years after a storm tore it down. Mayor Ilsa Drummel says the town has waited long "
            "enough.",
            studio,
            0.5,
            ("Maren Quillon", "Bay News Anchor"),
            new_story=True,
        ),
        Line(
            MAYOR,
            "This bridge joins the two halves of our town. From this morning, children can walk "
            "to school again, and the shops have their customers back.",
            art.bridge(blur=4),
            0.6,
        ),
        Line(
            ANCHOR,
            "The first people to cross were waiting before dawn.",
            art.bridge(),
            None,
            ("BRIDGE REOPENS",),
        ),
        Line(
            COMMUTER,
            "I used to drive eleven miles around the bay, just to get to work. Today it took me "
            "five minutes. I can hardly believe it.",
            art.quay(),
            0.42,
        ),
        Line(
            ANCHOR,
            "In other news tonight, puffins are nesting on Skerrow Island for the first time in "
            "forty years.",
            studio,
            0.5,
            new_story=True,
        ),
        Line(
            ANCHOR,
            "Volunteers counted sixty pairs on the cliffs this spring.",
            art.island(),
            None,
            ("PUFFINS RETURN",),
        ),
        Line(
            WARDEN,
            "We spent six winters clearing the rats off this island. When the first bird landed, "
            "nobody dared to move. Now we are hoping for chicks by the summer.",
            art.island(blur=4),
            0.4,
            ("Tobin Ashgrove", "Island Warden"),
        ),
        Line(ANCHOR, "And that is the news from around the bay. Good night.", studio, 0.5),
    ]


@cache
def _voice(name: str) -> PiperVoice:
    model, settings = (
        hf_hub_download("rhasspy/piper-voices", name + ending) for ending in (".onnx", ".onnx.json")
    )
    return PiperVoice.load(model, settings)


def speak(line: Line) -> np.ndarray:
    """The line's sound, a whole number of frames long."""
    pitch = line.person.pitch
    sentences = _voice(line.person.voice).synthesize(
        line.words, SynthesisConfig(length_scale=pitch)
    )
    breath = np.zeros(round(0.2 * RATE))
    said = np.concatenate([part for s in sentences for part in (breath, s.audio_float_array)][1:])
    said = np.interp(np.arange(0, len(said), pitch), np.arange(len(said)), said)
    sound = np.pad((said * 0.09 / said.std()).clip(-1, 1), round(PAUSE * RATE))
    return sound[: len(sound) - len(sound) % (RATE // FPS)].astype(np.float32)


def pictures(line: Line, sound: np.ndarray) -> Iterator[Image.Image]:
    loudness = np.convolve(sound.reshape(-1, RATE // FPS).std(1), [0.3, 0.6, 0.1], "same")
    openings = (loudness / np.percentile(loudness, 92)).clip(0, 1) * WIDEST_MOUTH
    banner = art.lower_third(*line.banner) if line.banner else None
    logo, looks = art.logo(), line.person.looks
    for number, opening in enumerate(openings):
        time = number / FPS
        if line.x is None:
            zoom = 1 - time * 0.012
            shift = (1 - zoom) / 2
            view = (zoom, 0, shift * art.WIDTH, 0, zoom, shift * art.HEIGHT)
            picture = line.place.transform(line.place.size, Image.AFFINE, view, Image.BICUBIC)
        else:
            picture, x = line.place.copy(), round(line.x * art.WIDTH)
            picture.alpha_composite(art.body(looks), (x - 240, 248))
            head = art.head(looks, round(opening), blinking=time % 3.1 > 2.98).rotate(
                1.6 * math.sin(time * 1.3),
                Image.BICUBIC,
                center=(art.HEAD_SIZE[0] / 2, 300),
                translate=(2 * math.sin(time * 0.9), 1.5 * math.sin(time * 2.3)),
            )
            picture.alpha_composite(head, (x - art.HEAD_SIZE[0] // 2, 4))
        if banner and BANNER_SECONDS[0] <= time < BANNER_SECONDS[1]:
            picture.alpha_composite(banner)
        picture.alpha_composite(logo)
        yield picture.convert("RGB")


def write_video(lines: list[Line], sounds: list[np.ndarray], path: Path) -> None:
    with av.open(path, "w", options={"movflags": "faststart"}) as out:
        video = out.add_stream("libx264", FPS, {"crf": "24", "preset": "medium"})
        video.codec_context.width, video.codec_context.height = art.WIDTH, art.HEIGHT
        audio = out.add_stream("aac", RATE, layout="mono", bit_rate=56_000)
        held, heard = None, 0
        for line, sound in zip(lines, sounds, strict=True):
            for number, picture in enumerate(pictures(line, sound)):
                share = number / FPS / DISSOLVE_SECONDS
                fading = held and line.new_story and share < 1
                shown = Image.blend(held, picture, share) if fading else picture
                out.mux(video.encode(av.VideoFrame.from_image(shown)))
            held = picture
            samples = av.AudioFrame.from_ndarray(sound[None], "fltp", "mono")
            samples.sample_rate, samples.pts = RATE, heard
            heard += len(sound)
            out.mux(audio.encode(samples))
        out.mux(video.encode())
        out.mux(audio.encode())


def captions(lines: list[Line], sounds: list[np.ndarray]) -> str:
    """As broadcast: in capitals, with >> for a new speaker and >>> for a new story."""
    cues: list[str] = []
    now, speaker = 0.0, None
    for line, sound in zip(lines, sounds, strict=True):
        mark = ">>> " if line.new_story else "" if line.person is speaker else ">> "
        rows = textwrap.wrap(mark + line.words.upper(), 32)
        texts = ["\n".join(rows[first : first + 2]) for first in range(0, len(rows), 2)]
        shares = np.cumsum([0, *map(len, texts)]) / sum(map(len, texts))
        times = now + PAUSE + shares * (len(sound) / RATE - 2 * PAUSE)
        for text, start, end in zip(texts, times, times[1:], strict=False):
            cues.append(f"{len(cues) + 1}\n{_clock(start)} --> {_clock(end)}\n{text}\n")
        now, speaker = now + len(sound) / RATE, line.person
    return "\n".join(cues)


def _clock(time: float) -> str:
    return f"00:{int(time // 60):02}:{time % 60:06.3f}".replace(".", ",")


def main() -> None:
    lines = script()
    sounds = [speak(line) for line in lines]
    write_video(lines, sounds, HERE / "newscast.mp4")
    (HERE / "newscast.srt").write_text(captions(lines, sounds), "utf-8")


if __name__ == "__main__":
    main()
