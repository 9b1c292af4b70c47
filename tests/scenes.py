"""Invent the observations of a programme: who is heard when, and whose lips do what."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from newsface.captions.transcript import Transcript
from newsface.conclusions import Banner
from newsface.naming.cast import find_cast
from newsface.naming.turns import caption_turns
from newsface.records import (
    Captions,
    Cue,
    Embedding,
    Picture,
    Programme,
    Shot,
    Signal,
    Sound,
    Track,
)
from newsface.speech.turns import voice_turns

RATE = 25


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def trait(name):
    return unit(np.random.default_rng(list(name.encode())).normal(size=256))


def syllables(seconds, seed):
    noise = gaussian_filter1d(np.random.default_rng(seed).normal(size=round(seconds * RATE)), 1.5)
    return noise / noise.std()


@dataclass
class Face:
    who: str
    start: float
    end: float
    lips: str = "sync"  # or talk (but not to this sound), listen, still
    x: float = 0.5
    until: float = np.inf  # when it turns to listening
    since: float = 0.0
    look: str = ""  # another's, if not its own
    identity: str = ""
    banner: str = ""


def sound_of(speech, seconds):
    """`speech` lists (who, start, end)."""
    rng = np.random.default_rng(0)
    beat = syllables(seconds, 0)
    spoken, prints = np.zeros(len(beat)), np.zeros((round(seconds * 2), 256))
    timbre = rng.normal(size=(len(beat), 20))
    for who, start, end in speech:
        timbre[round(start * RATE) : round(end * RATE)] += 20 * trait(who)[:20]
        spoken[round(start * RATE) : round(end * RATE)] = 1
        own = prints[round(start * 2) : round(end * 2)]
        noise = unit(rng.normal(size=own.shape))
        own[:] = unit(0.7 * trait("any voice") + 0.47 * trait(f"{who}'s voice") + 0.5 * noise)
    loudness = np.where(spoken, -25 + 6 * beat, -60)
    formants = 6 * beat[:, None] * np.exp(-(((np.arange(20) - 7) / 4) ** 2))
    bands = loudness[:, None] + formants * spoken[:, None] + timbre
    values = {"speech": spoken, "loudness": loudness, "bands": bands}
    values["pitch"] = np.where(spoken, 120.0, np.nan)
    signals = {name: Signal(RATE, found.astype("f2")) for name, found in values.items()}
    signals["voiceprints"] = Signal(2, prints.astype("f2"))
    return Sound(voice_turns(signals), signals)


def track_of(face, seconds, seed, late=0.0):
    rng = np.random.default_rng(seed)
    times = np.arange(face.start, face.end, 0.1)
    beat = syllables(seconds, 0 if face.lips == "sync" else seed)
    moving = (face.lips in ("sync", "talk")) & (times >= face.since) & (times < face.until)
    opening = np.interp((times - late) * RATE, np.arange(len(beat)), beat) * moving
    lips = {
        name: 0.03 * opening * (name in ("gap", "jaw", "dark")) + rng.normal(0, 0.01, len(times))
        for name in ("gap", "jaw", "dark", "width", "bright", "opening")
    }
    lips["head_motion"] = np.full(len(times), 0.0 if face.lips == "still" else 0.01)
    lips["motion"] = lips["head_motion"] * np.where(moving, 4, 1.3)
    look = unit(trait(face.look or face.who) + 0.15 * unit(rng.normal(size=256)))
    embeddings = {"look": Embedding("look", look)}
    if face.identity:
        embeddings["identity"] = Embedding("identity", trait(face.identity))
    boxes = np.tile([face.x - 0.08, 0.2, 0.16, 0.3], (len(times), 1))
    return Track(face.start, face.end, times, boxes, lips, b"", embeddings)


def programme_of(speech=(), faces=(), cues=(), late=0.0):
    """`cues` lists (start, end, text) or (start, end, text, tag)."""
    seconds = max([*(s[2] for s in speech), *(f.end for f in faces), *(c[1] for c in cues)])
    edges = sorted({0, seconds, *(f.start for f in faces), *(f.end for f in faces)})
    shots = tuple(map(Shot, edges, edges[1:]))
    tracks = tuple(track_of(face, seconds, n + 1, late) for n, face in enumerate(faces))
    return Programme(
        seconds,
        Picture(16 / 9, shots, tracks) if faces else None,
        sound_of(speech, seconds) if speech else None,
        Captions(tuple(Cue(*cue) for cue in cues)) if cues else None,
    )


def cast_of(speech=(), faces=(), cues=(), late=0.0):
    programme = programme_of(speech, faces, cues, late)
    transcript = Transcript.of(programme.captions)
    banners = tuple(
        Banner(face.start, face.end, n, face.banner, face.banner, None, 0.95)
        for n, face in enumerate(faces)
        if face.banner
    )
    return find_cast(programme, transcript, caption_turns(programme.captions, transcript), banners)
