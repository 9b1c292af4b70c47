"""Train lip_sync.json: the filter that turns sound into the lip movement it calls for.

    python models/lip_sync_train.py HEADS

HEADS is a folder of clips, each of one person talking with their own sound, and a heads.json that
lists each person's clips: [{"clips": ["a.mp4", "b.mp4"]}, ...].
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from newsface.media.opening import Recording
from newsface.naming.speakers import lipsync
from newsface.pipeline import PictureSettings, SoundSettings
from newsface.records import Floats, Sound, Track
from newsface.speech.listen import listen
from newsface.speech.signals import SIGNAL_RATE
from newsface.vision.watch import watch
from newsface.weights import Weights

RIDGE = 0.1
ROUNDS = 4


@dataclass(frozen=True)
class Clip:
    person: int
    tracks: tuple[Track, ...]
    sound: Sound


def read_clips(folder: Path) -> list[Clip]:
    clips, weights = [], Weights()
    settings = PictureSettings(text_per_second=0, identity=False)
    for person, head in enumerate(json.loads((folder / "heads.json").read_text("utf-8"))):
        for name in head["clips"]:
            recording = Recording.probe(folder / name)
            picture, _ = watch(recording, settings, weights)
            clips.append(
                Clip(person, picture.tracks, listen(recording, SoundSettings(), weights)[0])
            )
    return clips


def train(clips: Sequence[Clip]) -> Floats:
    """Clips are a little out of step, so fitting alternates with finding each one's offset."""
    sounds = [lipsync.sound_features(clip.sound.signals) for clip in clips]
    mouths = [
        [
            np.concatenate(parts)
            for parts in zip(*map(lipsync.lip_features, clip.tracks), strict=True)
        ]
        for clip in clips
    ]
    offsets = np.zeros(len(clips))
    for _ in range(ROUNDS):
        heard = [
            _taps(sound, times * SIGNAL_RATE + offset)
            for sound, (times, _), offset in zip(sounds, mouths, offsets, strict=True)
        ]
        weights = _fit(np.vstack(heard), np.vstack([lips for _, lips in mouths]))
        for index, (sound, (times, lips)) in enumerate(zip(sounds, mouths, strict=True)):
            expected = lipsync.expected_lips(sound, weights)
            offsets[index] = _peak(lipsync.agreements(times, lips, expected).sum(axis=0))
        offsets -= np.median(offsets)
    return weights


def _taps(sound: Floats, places: Floats) -> Floats:
    frames = np.arange(len(sound))
    columns = [np.interp(places + tap, frames, row) for tap in lipsync.TAPS for row in sound.T]
    return np.column_stack(columns)


def _fit(heard: Floats, lips: Floats) -> Floats:
    """The best test of true against shifted sound, were both Gaussian: ridge, then whitening."""
    spread = heard.T @ heard / len(heard) + RIDGE * np.eye(heard.shape[1])
    weights = np.linalg.solve(spread, heard.T @ lips / len(heard))
    errors = np.cov((lips - heard @ weights).T) + RIDGE * np.eye(lips.shape[1])
    return (weights @ np.linalg.inv(errors)).reshape(len(lipsync.TAPS), -1, lips.shape[1])


def _peak(scores: Floats) -> float:
    best = 1 + int(scores[1:-1].argmax())
    before, here, after = scores[best - 1 : best + 2]
    return lipsync.OFFSETS[best] + (before - after) / (2 * (before - 2 * here + after))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("heads", type=Path)
    parser.add_argument("--output", type=Path, default=Path(__file__).with_name("lip_sync.json"))
    args = parser.parse_args()
    clips = read_clips(args.heads)
    seconds = sum(track.duration for clip in clips for track in clip.tracks)
    model = {
        "format": 1,
        "trained_on": f"{seconds:.0f} s of {len({clip.person for clip in clips})} people talking",
        "lip_signals": lipsync.LIP_SIGNALS,
        "weights": train(clips).round(4).tolist(),
    }
    args.output.write_text(json.dumps(model) + "\n", "utf-8")


if __name__ == "__main__":
    main()
