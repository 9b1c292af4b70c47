"""Naming and speed with no captions, on real transcripts spoken by synthetic voices.

    pip install piper-tts
    python benchmarks/transcription.py TRANSCRIPTS.jsonl.gz... --sounds FOLDER

Each line of a transcript file is a story: {"turns": [{"speaker", "role", "voice", "text"}]}.
Stories are abridged to the sentences around each change of speaker, and spoken into FOLDER, once.
The same sound is ingested with its true captions, with none, and with none but a list of names.
"""

import argparse
import gzip
import json
import random
import re
import tempfile
import time
import wave
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

from newsface import Archive
from newsface.captions.spelling import fold, same_person

RATE = 22_050
WORDS_A_MINUTE = 170
TURNS = 8  # of a story
JOHN, LINDA, CORI = (
    "en/en_US/john/medium/en_US-john-medium",
    "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    "en/en_GB/cori/high/en_GB-cori-high",
)
VOICES = {  # three voices, at several pitches
    "low": [(JOHN, 1.0), (JOHN, 1.2), (JOHN, 0.85), (LINDA, 0.7), (CORI, 0.7)],
    "high": [(LINDA, 1.0), (CORI, 1.0), (LINDA, 1.18), (LINDA, 0.86), (CORI, 1.15)],
}
SENTENCE_END = re.compile(r"(?<=[a-z]{2}[.?!])(?<!Mrs\.)(?<!Sen\.)(?<!Rep\.)(?<!Gov\.) (?=[A-Z])")


def abridged(story):
    """Each turn's first and last sentence, and the first to hold each speaker's surname."""
    turns = story["turns"][:TURNS]
    unsaid = {turn["speaker"].split()[-1] for turn in turns if turn["speaker"]}
    for turn in turns:
        sentences, kept = SENTENCE_END.split(turn["text"]), []
        for number, sentence in enumerate(sentences):
            said = unsaid & set(re.findall(r"[\w-]+", sentence))
            unsaid -= said
            if said or number in (0, len(sentences) - 1):
                kept.append(sentence)
        yield turn | {"sentences": kept}


def nameable(turns):
    words = set(re.findall(r"[\w-]+", " ".join(s for turn in turns for s in turn["sentences"])))
    subjects = {turn["speaker"] for turn in turns if turn["role"] == "subject" and turn["speaker"]}
    return {name for name in subjects if name.split()[-1] in words}


def chosen(stories, minutes):
    """At random, from the stories in which two or more subjects can be named."""
    fit = [turns for story in stories if len(nameable(turns := list(abridged(story)))) > 1]
    random.Random(0).shuffle(fit)
    words = np.cumsum([sum(len(s.split()) for t in turns for s in t["sentences"]) for turns in fit])
    return fit[: np.searchsorted(words, minutes * WORDS_A_MINUTE)]


@cache
def piper(name):
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice

    files = (hf_hub_download("rhasspy/piper-voices", name + end) for end in (".onnx", ".onnx.json"))
    return PiperVoice.load(*files)


def spoken(sentence, name, pitch):
    from piper import SynthesisConfig

    parts = piper(name).synthesize(sentence, SynthesisConfig(length_scale=pitch))
    said = np.concatenate([np.zeros(1), *(part.audio_float_array for part in parts)])
    said = np.interp(np.arange(0, len(said), pitch), np.arange(len(said)), said)
    return np.pad(said * 0.08 / (said.std() + 1e-6), (0, RATE // 4))


def record(turns, path):
    """Write the sound, its captions, and who speaks when."""
    voices, used, parts, cues, truth, now = {}, Counter(), [], ["WEBVTT"], [], 0.0
    for turn in turns:
        who, kind = turn["speaker"] or id(turn), "high" if turn["voice"] == "high" else "low"
        if who not in voices:
            voices[who] = VOICES[kind][used[kind] % len(VOICES[kind])]
            used[kind] += 1
        start = now
        for number, sentence in enumerate(turn["sentences"]):
            parts.append(spoken(sentence, *voices[who]))
            began, now = now, now + len(parts[-1]) / RATE
            times = " --> ".join(f"{int(t // 60):02}:{t % 60:06.3f}" for t in (began, now - 0.25))
            cues.append(f"{times}\n{'' if number else '>> '}{sentence}")
        truth.append(turn | {"start": start, "end": now})
    with wave.open(str(path), "wb") as out:
        out.setparams((1, 2, RATE, 0, "NONE", ""))
        out.writeframes((np.concatenate(parts).clip(-1, 1) * 32767).astype("<i2").tobytes())
    path.with_suffix(".vtt").write_text("\n\n".join(cues) + "\n", "utf-8")
    path.with_suffix(".json").write_text(json.dumps(truth))


def score(archive, path, tally):
    """Each person counts once, by their longest turn."""
    turns, rows = json.loads(path.with_suffix(".json").read_text()), archive.query(all=True)
    longest = {t["speaker"]: t for t in sorted(turns, key=lambda t: t["end"] - t["start"])}
    for name, turn in longest.items():
        if name is None:
            continue
        row = max(rows, key=lambda r: min(r["end"], turn["end"]) - max(r["start"], turn["start"]))
        right = bool(row["name"]) and same_person(row["name"], name)
        exact = right and set(fold(row["name"]).split()) <= set(fold(name).split())
        first = any(same_person(each["name"], name) for each in row["candidates"][:1])
        if name in nameable(turns):
            tally.update({"subjects": 1, "first candidate right": first, "subjects named": right})
        if row["name"]:
            tally.update({"names accepted": 1, "right": right, "spelt exactly": exact})
            if not right:
                print(f"  {path.stem}: {row['name']} for {name}")
    said = (fold(" ".join(texts)).split() for texts in _texts(turns, rows))
    truth, heard = said
    tally.update({"words": len(truth), "word errors": Levenshtein.distance(truth, heard)})


def _texts(turns, rows):
    return [s for turn in turns for s in turn["sentences"]], [row["text"] or "" for row in rows]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("transcripts", type=Path, nargs="+")
    parser.add_argument("--sounds", type=Path, required=True)
    parser.add_argument("--minutes", type=float, default=18)
    args = parser.parse_args()
    texts = (gzip.decompress(path.read_bytes()) for path in args.transcripts)
    stories = [json.loads(line) for text in texts for line in text.splitlines()]
    everyone = {turn["speaker"] for story in stories for turn in story["turns"] if turn["speaker"]}
    args.sounds.mkdir(parents=True, exist_ok=True)
    roster = args.sounds / "everyone.csv"
    roster.write_text("\n".join(["name", *sorted(everyone)]), "utf-8")
    tallies = {way: Counter() for way in ("true captions", "transcript", "transcript and --names")}
    for number, turns in enumerate(chosen(stories, args.minutes)):
        path = args.sounds / f"story{number:02}.wav"
        if not path.with_suffix(".json").exists():
            record(turns, path)
        with tempfile.TemporaryDirectory() as scratch:
            captioned, bare = Archive(f"{scratch}/a.db"), Archive(f"{scratch}/b.db")
            runs = [
                (captioned, {"captions": path.with_suffix(".vtt")}),
                (bare, {}),
                (bare, {"names": roster}),
            ]
            for tally, (archive, options) in zip(tallies.values(), runs, strict=True):
                began = time.process_time()
                [row] = archive.ingest(path, **options)
                tally.update({"CPU s": time.process_time() - began, "seconds": row["duration"]})
                score(archive, path, tally)
    print(f"{len(everyone)} names in the list")
    for way, tally in tallies.items():
        print(f"{way}: " + ", ".join(f"{what} {count:.0f}" for what, count in tally.items()))


if __name__ == "__main__":
    main()
