"""The drawings in the sample newscast: four invented people, and the places they stand in."""

from __future__ import annotations

import math
import random
from dataclasses import dataclass
from functools import cache

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFilter, ImageFont

WIDTH, HEIGHT = 960, 540
FINE = 3  # drawn this many times too large and then shrunk, for smooth edges
HEAD_SIZE = (320, 400)
NAVY, GOLD = "#12294b", "#f2b233"

Point = tuple[float, float]


class Pen:
    """Draws smooth shapes, measuring from `origin`."""

    def __init__(self, size: tuple[int, int] = (WIDTH, HEIGHT), origin: Point = (0, 0)) -> None:
        self._image = Image.new("RGBA", (size[0] * FINE, size[1] * FINE))
        self._draw = ImageDraw.Draw(self._image)
        self._origin = origin

    def _at(self, *points: Point) -> list[Point]:
        return [((x + self._origin[0]) * FINE, (y + self._origin[1]) * FINE) for x, y in points]

    def oval(self, x: float, y: float, across: float, down: float, colour: str) -> None:
        self._draw.ellipse(self._at((x - across, y - down), (x + across, y + down)), colour)

    def block(self, corner: Point, opposite: Point, colour: str, radius: float = 0) -> None:
        self._draw.rounded_rectangle(self._at(corner, opposite), radius * FINE, colour)

    def shape(self, colour: str, *points: Point) -> None:
        self._draw.polygon(self._at(*points), colour)

    def blob(self, colour: str, *points: Point) -> None:
        """A shape with its corners rounded away."""
        ring = np.array(points, float)
        for _ in range(4):
            step = np.roll(ring, -1, 0) - ring
            ring = np.stack([ring + step / 4, ring + 3 * step / 4], 1).reshape(-1, 2)
        self.shape(colour, *map(tuple, ring))

    def line(self, colour: str, width: float, *points: Point) -> None:
        self._draw.line(self._at(*points), colour, round(width * FINE), "curve")

    def arc(self, colour: str, width: float, x: float, y: float, half: float, rise: float) -> None:
        steps = np.linspace(-1, 1, 25)
        self.line(colour, width, *((x + half * s, y - rise * (1 - s * s)) for s in steps))

    def text(self, at: Point, words: str, size: int, colour: str) -> None:
        font = ImageFont.load_default(size * FINE)
        self._draw.text(self._at(at)[0], words, colour, font, "lm", stroke_width=1)

    def sky(self, top: str, bottom: str) -> None:
        for y in range(HEIGHT):
            self.block((0, y), (WIDTH, y + 1), mix(top, bottom, y / HEIGHT))

    def done(self, blur: float = 0) -> Image.Image:
        return self._image.reduce(FINE).filter(ImageFilter.GaussianBlur(blur))


def mix(first: str, second: str, share: float) -> str:
    pairs = zip(ImageColor.getrgb(first), ImageColor.getrgb(second), strict=True)
    return "#" + "".join(f"{round(a + (b - a) * share):02x}" for a, b in pairs)


@dataclass(frozen=True)
class Looks:
    skin: str
    hair: str
    style: str  # long, bob, short or cap
    lips: str
    coat: str
    shirt: str
    glasses: bool = False


@cache
def body(looks: Looks) -> Image.Image:
    """The neck is at (240, 60)."""
    pen = Pen((480, 340), (240, 60))
    if looks.style == "long":
        pen.blob(looks.hair, (-98, -110), (98, -110), (120, 90), (-120, 90))
    pen.blob(looks.coat, (-50, 25), (50, 25), (185, 62), (215, 420), (-215, 420), (-185, 62))
    pen.shape(looks.shirt, (-44, 24), (44, 24), (22, 280), (-22, 280))
    pen.blob(mix(looks.skin, "#5a2a1a", 0.18), (-33, -90), (33, -90), (38, 48), (0, 82), (-38, 48))
    for side in (-1, 1):
        lapel = (42, 24), (84, 70), (68, 92), (78, 108), (14, 260)
        pen.shape(mix(looks.coat, "black", 0.2), *((side * x, y) for x, y in lapel))
    return pen.done()


@cache
def head(looks: Looks, opening: int, blinking: bool) -> Image.Image:
    """Centred between the eyes. The mouth is open by `opening` pixels."""
    pen = Pen(HEAD_SIZE, (HEAD_SIZE[0] / 2, HEAD_SIZE[1] / 2))
    shade, chin = mix(looks.skin, "#5a2a1a", 0.2), 108 + opening / 2
    if looks.style in ("long", "bob"):
        low = 150 if looks.style == "long" else 100
        pen.blob(looks.hair, (0, -132), (96, -105), (108, low), (0, 60), (-108, low), (-96, -105))
    for side in (-1, 1):
        pen.oval(side * 71, 14, 10, 19, shade)
    outline = (0, -105), (76, -88), (74, 20), (62, 76), (22, chin + 3)
    pen.blob(looks.skin, *outline, *((-x, y) for x, y in outline[:0:-1]))
    for side in (-1, 1):
        pen.oval(side * 43, 36, 16, 11, mix(looks.skin, "#e0605a", 0.16))
        _eye(pen, looks, side * 31, blinking)
    pen.blob(mix(looks.skin, shade, 0.6), (2, -4), (8, 16), (17, 39), (0, 43), (-12, 39), (1, 26))
    pen.arc(mix(shade, "black", 0.25), 2.2, 0, 37, 11, -4)
    _mouth(pen, looks, opening)
    _hair(pen, looks)
    return pen.done()


def _eye(pen: Pen, looks: Looks, x: float, blinking: bool) -> None:
    pen.arc(mix(looks.hair, "black", 0.3), 4.2, x * 1.04, -17, 17, 5)
    if not blinking:
        pen.oval(x, 0, 14, 7.5, "#fbf7f2")
        pen.oval(x, 0, 7, 7.2, "#4a3222")
        pen.oval(x, 0, 3.6, 3.6, "#120c0a")
        pen.oval(x + 2.5, -2.5, 1.6, 1.6, "white")
    pen.arc("#2a1a16", 2.4, x, 0, 15, -3 if blinking else 7.5)
    if looks.glasses:
        turn = np.linspace(0, 2 * math.pi, 40)
        pen.line("#6b3a2a", 2.4, *zip(x + 24 * np.cos(turn), 1 + 18 * np.sin(turn), strict=True))
        pen.arc("#6b3a2a", 2.4, 0, -2, 8, 3)


def _mouth(pen: Pen, looks: Looks, opening: int) -> None:
    half, y = 30 - opening / 4, 64

    def lens(colour: str, width: float, top: float, bottom: float) -> None:
        steps = np.linspace(-1, 1, 21)
        edges = [(s, top) for s in steps] + [(s, bottom) for s in steps[::-1]]
        pen.shape(colour, *((width * s, y - 3 + (3 + to) * (1 - s * s) ** 0.8) for s, to in edges))

    lens(looks.lips, half, -7 - opening / 6, 9 + opening)
    lens("#38121a", half - 3, -0.8 - opening / 6, 0.8 + opening)
    if opening > 3:
        lens("#f6f1ea", half - 9, -opening / 6, 2)


def _hair(pen: Pen, looks: Looks) -> None:
    if looks.style == "cap":
        pen.blob(looks.hair, (-84, -40), (-80, -128), (80, -128), (84, -40))
        pen.block((-80, -70), (80, -42), mix(looks.hair, "black", 0.2), 11)
        return
    low = 0 if looks.style == "short" else 40
    pen.blob(looks.hair, (-34, -126), (78, -112), (84, -30), (72, low), (60, -52), (-30, -70))
    pen.blob(looks.hair, (0, -122), (-78, -108), (-84, -30), (-72, low), (-62, -48), (-16, -76))


def studio() -> Image.Image:
    pen, dice = Pen(), random.Random(1)
    pen.sky("#10254a", "#3f74b5")
    for x in range(-20, WIDTH, 52):
        top = dice.randrange(230, 380)
        pen.block((x, top), (x + 46, HEIGHT), "#17305a")
        for y in range(top + 14, HEIGHT, 24):
            pen.oval(x + dice.choice((10, 23, 36)), y, 3, 4, dice.choice((GOLD, "#7fa8dc")))
    return pen.done(blur=2.5)


def _seaside(top: str, bottom: str, sea: str) -> Pen:
    pen, dice = Pen(), random.Random(2)
    pen.sky(top, bottom)
    for x, y in ((130, 120), (520, 70), (800, 150)):
        for across, down, size in ((-45, 8, 18), (0, 0, 28), (48, 9, 17)):
            pen.oval(x + across, y + down, size * 2, size, mix(bottom, "white", 0.7))
    pen.block((0, 340), (WIDTH, HEIGHT), sea)
    for _ in range(60):
        x, y = dice.randrange(WIDTH), dice.randrange(352, HEIGHT)
        pen.arc(mix(sea, "white", 0.3), 2, x, y, dice.randrange(10, 30), 2)
    return pen


def bridge(blur: float = 0) -> Image.Image:
    pen = _seaside("#f2a97e", "#ffe9bd", "#4f86a0")
    for x in (40, 920):
        pen.oval(x, 372, 190, 84, "#5f8a62")
    for x in (250, 480, 710):
        pen.block((x - 18, 300), (x + 18, 400), "#8b7d72", 4)
    for x in range(180, 781, 50):
        pen.line("#b8402f", 4, (x, 300), (x, 300 - 130 * (1 - ((x - 480) / 350) ** 2)))
    pen.arc("#b8402f", 11, 480, 300, 350, 130)
    pen.block((70, 294), (890, 310), "#5b4640", 3)
    return pen.done(blur)


def quay() -> Image.Image:
    pen = _seaside("#8cc4ec", "#e3f2fb", "#b9ada0")
    walls = ("#e8907a", "#f4d58a", "#8fc1b5", "#f3e9dc", "#a7b4dd", "#e9b1a3")
    for number, wall in enumerate(walls):
        x, top = number * 160, 170 + number * 37 % 60
        pen.block((x, top), (x + 160, 420), wall)
        pen.shape("#6d5b5b", (x - 4, top), (x + 80, top - 62), (x + 164, top))
        for across, down in ((26, 30), (96, 30), (26, 112), (96, 112)):
            pen.block((x + across, top + down), (x + across + 38, top + down + 54), "#f9fbfd", 3)
    return pen.done(blur=4)


def island(blur: float = 0) -> Image.Image:
    pen = _seaside("#5fb0dd", "#d8f1f4", "#1f7f96")
    pen.blob("#7b7770", (330, 400), (420, 230), (900, 200), (1100, 420), (700, 420))
    pen.blob("#6fae5c", (385, 290), (450, 220), (900, 185), (1040, 310), (700, 280))
    pen.shape("#fbfbf7", (742, 230), (752, 110), (778, 110), (788, 230))
    pen.shape("#d2493a", (746, 182), (749, 150), (781, 150), (784, 182))
    pen.block((753, 90), (777, 110), GOLD)
    pen.shape("#d2493a", (746, 91), (765, 70), (784, 91))
    for x, y in ((180, 200), (250, 170), (310, 215), (610, 130)):
        for wing in (-11, 11):
            pen.arc("#22303c", 3, x + wing, y, 11, 6)
    return pen.done(blur)


def lower_third(first: str, second: str = "") -> Image.Image:
    pen = Pen()
    pen.block((56, 424), (64, 504 if second else 472), GOLD)
    pen.block((64, 424), (110 + 18 * len(first), 472), "white")
    pen.text((82, 448), first, 30, NAVY)
    if second:
        pen.block((64, 472), (104 + 10 * len(second), 504), NAVY)
        pen.text((82, 488), second, 20, "white")
    return pen.done()


def logo() -> Image.Image:
    pen = Pen()
    pen.block((776, 28), (924, 60), NAVY, 16)
    pen.oval(796, 44, 7, 7, GOLD)
    pen.text((812, 44), "BAY NEWS", 19, "white")
    return pen.done()
