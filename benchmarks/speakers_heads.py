"""Lip sync on people it was not trained on, and voices in talk with no pauses or repeats.

    python benchmarks/speakers_heads.py HEADS

HEADS is the folder that models/lip_sync_train.py takes.
"""

from __future__ import annotations

import argparse
import json
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from newsface.shipped.models.lip_sync_train import Clip, read_clips, train
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import roc_auc_score

from newsface.media.opening import Recording
from newsface.media.sound import RATE, Damage, read_sound, sound_tracks
from newsface.naming.speakers.lipsync import LipSync
from newsface.records import Floats, Signal, Span
from newsface.speech.activity import SpeechDetector
from newsface.speech.encoder import VoiceEncoder
from newsface.speech.listen import BLOCK, measure
from newsface.speech.turns import voice_turns
from newsface.weights import Weights

FOLDS = 4
SHIFTS = (0, 40, 67, -53, -90)  # frames by which the sound is moved
SHORTEST, LONGEST = 1.5, 12.0  # seconds in a turn
DIALOGUES = 3


def lip_sync(clips: list[Clip]) -> None:
    models = [train([c for c in clips if c.person % FOLDS != fold]) for fold in range(FOLDS)]
    for seconds in (1, 2, 4, 8):
        true, odds = [], []
        for clip, shift in ((clip, shift) for clip in clips for shift in SHIFTS):
            signals = {
                name: Signal(signal.rate, np.roll(signal.values, shift, axis=0))
                for name, signal in clip.sound.signals.items()
            }
            for index, track in enumerate(clip.tracks):
                for start in np.arange(track.start, track.end - seconds, seconds):
                    pair = [(index, Span(start, start + seconds))]
                    sync = LipSync(signals, clip.tracks, pair, models[clip.person % FOLDS])
                    odds.append(sync.odds([[0]])[0])
                    true.append(shift == 0)
        print(f"lip sync, {sum(true)} windows of {seconds} s: AUC {roc_auc_score(true, odds):.3f}")


def pieces(folder: Path, rng: np.random.Generator) -> Iterator[tuple[int, Floats]]:
    for person, head in enumerate(json.loads((folder / "heads.json").read_text("utf-8"))):
        for name in head["clips"]:
            recording = Recording.probe(folder / name)
            rest = np.hstack(list(read_sound(recording, sound_tracks(recording), BLOCK, Damage())))
            rest *= 0.06 / rest.std()
            while len(rest) > SHORTEST * RATE:
                size = round(RATE * np.exp(rng.uniform(np.log(SHORTEST), np.log(LONGEST))))
                yield person, rest[:size]
                rest = rest[size:]


def dialogue(folder: Path, seed: int) -> None:
    rng, weights = np.random.default_rng(seed), Weights()
    people, parts = zip(*sorted(pieces(folder, rng), key=lambda _: rng.random()), strict=True)
    edges = np.cumsum([0, *map(len, parts)]) / RATE
    talk = np.concatenate(parts)
    models = (
        SpeechDetector(weights.path("speech-activity")),
        VoiceEncoder(weights.path("voice-encoder")),
    )
    began = time.process_time()
    turns = voice_turns(measure(np.split(talk, range(BLOCK, len(talk), BLOCK)), *models, 2.0))
    cost = (time.process_time() - began) / edges[-1] * 60

    heard = np.zeros((max(people) + 1, max(turn.voice for turn in turns) + 1))
    for turn in turns:
        np.add.at(
            heard[:, turn.voice], list(people), list(map(turn.overlap, map(Span, edges, edges[1:])))
        )
    right = heard[linear_sum_assignment(-heard)].sum() / heard.sum()
    print(
        f"{len(parts)} turns of {len(heard)} people: {heard.shape[1]} voices, {right:.3f} of "
        f"speech to the right one, {cost:.2f} CPU s a minute without decoding"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("heads", type=Path)
    folder = parser.parse_args().heads
    lip_sync(read_clips(folder))
    for seed in range(DIALOGUES):
        dialogue(folder, seed)


if __name__ == "__main__":
    main()
