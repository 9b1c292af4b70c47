"""Invented scenes in the manner of many stations' graphics, for benchmarks/banners.py."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont

WIDTH, HEIGHT, SECONDS, STEP = 960, 540, 5.0, 0.5
FONTS = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
FACES = ["DejaVuSans-Bold", "DejaVuSans", "DejaVuSerif-Bold", "STIXGeneralBol", "cmss10"]
COLOURS = [  # ink, paper; with no paper the letters are edged
    ("white", (14, 36, 104, 255)),
    ("black", (240, 240, 240, 255)),
    ("white", (170, 20, 24, 235)),
    ("white", (0, 0, 0, 130)),
    ("#20242c", (250, 205, 40, 255)),
    ("white", None),
    ("#ffe860", None),
]
# fmt: off
PLACES = ["Glen Burnie", "Ann Arbor", "Carol Stream", "Beverly Hills", "Santa Rosa", "Lake Charles",
          "Tyler County", "Sandy Springs", "Addis Ababa", "Hilton Head", "Pembroke Hollow",
          "Khan Younis", "Milton Keynes", "Alice Springs", "Lincoln Memorial", "Marlow Green"]
WORLD_NAMES = [
    "Ngozi Okonkwo-Adeyemi", "Siobhán Ní Bhriain", "Nguyễn Thị Hạnh", "Oleksandr Hrytsenko",
    "José María Echeverría", "Park Ji-won", "Xu Wenqing", "Abdullah al-Rashidi",
    "Thandeka Mkhize", "Pieter van den Heuvel", "Sigríður Jónsdóttir", "Venkat Raghunathan",
    "Małgorzata Wójcik", "Tuiasosopo Faleolo", "Mehmet Çağlayan", "Hiroko Takamatsu"]
# fmt: on


@dataclass(frozen=True)
class Text:
    words: str
    x: float
    y: float
    size: float = 0.05
    align: float = 0.0  # 0.5 centres it on x
    stays: bool = False  # for the whole scene, and not only while the banner stands
    speed: tuple[float, float] = (0.0, 0.0)  # pictures a second


@dataclass(frozen=True)
class Scene:
    texts: list[Text]
    names: dict[int, str] = field(default_factory=dict)  # by face
    faces: tuple[tuple[float, float, float], ...] = ((0.5, 0.35, 0.3),)  # centre and height
    talker: int | None = 0


@dataclass(frozen=True)
class Words:
    name: str
    shown: str
    role: str
    second_name: str
    headline: str
    place: str


TWO = ((0.27, 0.35, 0.25), (0.73, 0.35, 0.25))
FOUR = tuple((x, y, 0.17) for y in (0.2, 0.62) for x in (0.28, 0.72))


def _pair(top: str, under: str, x: float = 0.1, y: float = 0.76, align: float = 0) -> list[Text]:
    return [Text(top, x, y, 0.055, align), Text(under, x, y + 0.075, 0.038, align)]


def _rows(rows: list[str], x: float, y: float, size: float = 0.045, **more) -> list[Text]:
    return [Text(row, x, y + 1.4 * size * n, size, **more) for n, row in enumerate(rows)]


def _headline(w: Words, y: float) -> Text:
    return Text(w.headline, 0.08, y, 0.06, stays=True)


def _ticker(w: Words) -> Text:
    return Text(f"{w.second_name}  •  {w.headline}  •  " * 4, 0, 0.93, 0.036, 0, True, (-0.11, 0))


# fmt: off
NAMING: dict[str, Callable[[Words], Scene]] = {
    "name over role": lambda w: Scene(_pair(w.shown, w.role), {0: w.name}),
    "name alone": lambda w: Scene([Text(w.shown, 0.5, 0.8, 0.06, 0.5)], {0: w.name}),
    "role over name": lambda w: Scene(
        [Text(w.role, 0.1, 0.76, 0.034), Text(w.shown, 0.1, 0.815, 0.06)], {0: w.name}),
    "tab over a headline": lambda w: Scene(
        [Text(w.shown.upper(), 0.5, 0.76, 0.034, 0.5), _headline(w, 0.82), _ticker(w)],
        {0: w.name}),
    "bar under a headline": lambda w: Scene(
        [_headline(w, 0.74), Text(f"{w.shown} | {w.role}", 0.08, 0.83, 0.038)], {0: w.name}),
    "comma and role": lambda w: Scene(
        [Text(f"{w.name}, {w.role}", 0.08, 0.82, 0.045)], {0: w.name}),
    "role run on": lambda w: Scene(
        [Text(f"{w.name.upper()} {w.role.title()}", 0.08, 0.82, 0.045)], {0: w.name}),
    "programme above": lambda w: Scene(
        [Text("CAPITAL WEEK", 0.1, 0.7, 0.036), *_pair(w.shown, w.role)], {0: w.name}),
    "reporter and place": lambda w: Scene(_pair(w.name, w.place), {0: w.name}),
    "stacked name": lambda w: Scene(
        [*_rows(w.name.upper().rsplit(" ", 1), 0.08, 0.64, 0.06), Text(w.role, 0.08, 0.81, 0.035)],
        {0: w.name}),
    "beside the face": lambda w: Scene(
        _pair(w.name, w.role, 0.52, 0.4), {0: w.name}, ((0.33, 0.4, 0.32),)),
    "top corner": lambda w: Scene(_pair(w.name, w.role, 0.06, 0.07), {0: w.name}),
    "under two boxes": lambda w: Scene(
        [Text(w.name, 0.27, 0.66, 0.036, 0.5), Text(w.second_name, 0.73, 0.66, 0.036, 0.5),
         _headline(w, 0.82)], {0: w.name, 1: w.second_name}, TWO),
    "under a listener": lambda w: Scene(_pair(w.name, w.role, 0.73, 0.7, 0.5), {1: w.name}, TWO),
    "two faces, one talks": lambda w: Scene(_pair(w.shown, w.role, 0.08), {1: w.name}, TWO, 1),
    "grid of four": lambda w: Scene(
        [Text(w.name, 0.28, 0.38, 0.034, 0.5), Text(w.second_name, 0.72, 0.8, 0.034, 0.5)],
        {0: w.name, 3: w.second_name}, FOUR, 1),
}
TRAPS: dict[str, Callable[[Words], Scene]] = {
    "headline": lambda w: Scene([Text(w.headline, 0.08, 0.8)]),
    "headline with a name": lambda w: Scene([Text(f"{w.name} steps aside".upper(), 0.08, 0.8)]),
    "wrapped headline": lambda w: Scene(_rows([w.name.upper(), "FACES NEW CHARGES"], 0.1, 0.76)),
    "name and colon": lambda w: Scene([Text(f"{w.name}: We were never told", 0.08, 0.8)]),
    "place": lambda w: Scene(_pair(w.place, "Tuesday night")),
    "place alone": lambda w: Scene([Text(w.place.upper(), 0.1, 0.8)]),
    "courtesy": lambda w: Scene(_pair(f"Video: {w.name}", "Last month")),
    "corner credit": lambda w: Scene([Text(w.name, 0.95, 0.06, 0.034, 1)]),
    "voice of": lambda w: Scene([Text("VOICE OF", 0.1, 0.71, 0.034), *_pair(w.shown, w.role)]),
    "on the phone": lambda w: Scene(_pair(f"On the phone: {w.name}", w.role)),
    "reporting over pictures": lambda w: Scene(_pair(w.name, "Reporting"), talker=None),
    "programme title": lambda w: Scene(_rows(["THE EVENING HOUR WITH", w.name.upper()], 0.1, 0.76)),
    "quotation": lambda w: Scene(_rows(
        ['"We did all that we could', 'and we would do it again."', w.name, w.role], 0.45, 0.45),
        faces=((0.25, 0.35, 0.3),)),
    "post": lambda w: Scene(_rows(
        [w.name, "@" + w.name.split()[-1].lower(), "So proud of everyone who came",
         "out to help us this weekend"], 0.45, 0.25), faces=((0.25, 0.35, 0.3),)),
    "slate": lambda w: Scene(_rows(
        ["SLUG: HARBOR FIRE", w.name, "DATE: 4/12/88", "TRT: 1:45"], 0.3, 0.58)),
    "credit card": lambda w: Scene(_rows(["Executive Producer", w.name], 0.5, 0.5, align=0.5)),
    "rolling credits": lambda w: Scene(_rows(
        ["Camera", w.name, w.second_name, "Sound", w.name, w.second_name] * 2, 0.5, 0.6,
        align=0.5, stays=True, speed=(0, -0.12))),
    "ticker": lambda w: Scene([_ticker(w)]),
    "two faces, none talks": lambda w: Scene(
        _pair(w.name, w.role, 0.5, align=0.5), faces=TWO, talker=None),
}
# fmt: on


def _strip(text: Text, face: str, narrow: float, colours: tuple) -> Image.Image:
    ink, paper = colours
    size = round(text.size * HEIGHT)
    face = face if text.words.isascii() and "|" not in text.words else "DejaVuSans-Bold"
    font = ImageFont.truetype(FONTS / f"{face}.ttf", size)
    strip = Image.new("RGBA", (int(font.getlength(text.words)) + size, size * 7 // 5), paper or 0)
    edge = {"stroke_width": 0 if paper else 2, "stroke_fill": "black"}
    ImageDraw.Draw(strip).text((size // 2, size * 0.7), text.words, ink, font, "lm", **edge)
    room = (0.97 - text.x) / (1 - text.align) if text.align < 1 else 0.9
    room = min(room, 2 * text.x) if text.align == 0.5 else room
    width = strip.width * narrow if any(text.speed) else min(strip.width * narrow, room * WIDTH)
    return strip.resize((int(width), strip.height), Image.Resampling.LANCZOS)


def frames(scene: Scene, photo: np.ndarray, rng: random.Random) -> Iterator[np.ndarray]:
    """The banner stands for two or three seconds over a busy picture, on good video or bad."""
    face, narrow, colours = rng.choice(FACES), rng.choice([1, 0.85, 0.7]), rng.choice(COLOURS)
    strips = [_strip(text, face, narrow, colours) for text in scene.texts]
    start, seconds = rng.uniform(0.5, 1), rng.choice([2, 3])
    entry, pan = rng.choice(["cut", "fade", "wipe", "slide"]), rng.choice([0, 3, 25])
    height, wobble = rng.choice([(540, 0), (360, 0), (270, 0), (480, 0.7)])
    backdrop = cv2.resize(photo, (WIDTH + 150, HEIGHT), interpolation=cv2.INTER_CUBIC)
    for time in np.arange(0, SECONDS, STEP):
        image = Image.fromarray(backdrop[:, int(pan * time) :][:, :WIDTH, ::-1])
        arrived = np.clip(min(time - start + 0.4, start + seconds + 0.4 - time) / 0.4, 0, 1)
        for text, strip in zip(scene.texts, strips, strict=True):
            part = 1.0 if text.stays else float(arrived >= 1) if entry == "cut" else arrived
            x = (text.x + text.speed[0] * time) * WIDTH - text.align * strip.width
            y = (text.y + text.speed[1] * time) * HEIGHT
            alpha = np.array(strip.getchannel("A"), float)
            if entry == "wipe":
                alpha[:, int(part * strip.width) :] = 0
            elif entry == "slide":
                x -= (1 - part) * WIDTH
            else:
                alpha *= part
            image.paste(strip, (int(x), int(y)), Image.fromarray(alpha.astype(np.uint8)))
        shift = np.float32([[1, 0, rng.uniform(-wobble, wobble)], [0, 1, 0]])
        size = (height * 16 // 9, height)
        frame = cv2.resize(np.asarray(image)[..., ::-1], size, interpolation=cv2.INTER_AREA)
        if wobble:  # worn tape
            frame = cv2.GaussianBlur(cv2.warpAffine(frame, shift, size), (0, 0), 1.2, sigmaY=0.5)
        packed = cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(35, 70)])[1]
        yield cv2.imdecode(packed, cv2.IMREAD_COLOR)
