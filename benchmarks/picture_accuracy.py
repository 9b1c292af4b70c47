"""How well shots, faces, looks and lips are seen, on real footage spliced with a known truth.

python benchmarks/picture_accuracy.py DATA [shots] [faces] [looks] [lips]

DATA holds heads/ (people talking, with heads.json), corel1000/ (photographs), clips/ and footage/.
"""

import itertools
import json
import random
import sys
import tempfile
from pathlib import Path

import av
import cv2
import numpy as np
from scipy.ndimage import uniform_filter1d

from newsface.media.opening import Recording
from newsface.pipeline import PictureSettings
from newsface.vision.watch import watch
from newsface.weights import Weights

FPS, SIZE = 25, (640, 360)
SETTINGS = PictureSettings(text_per_second=0, identity=False)


def watched(path):
    return watch(Recording.probe(path), SETTINGS, Weights())[0]


def filmed_and_watched(pictures):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "made.mp4"
        with av.open(path, "w") as out:
            stream = out.add_stream("libx264", FPS, {"preset": "superfast", "crf": "23"})
            stream.codec_context.width, stream.codec_context.height = SIZE
            for picture in pictures:
                out.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
            out.mux(stream.encode())
        return watched(path)


def excerpt(path, start, count, size=SIZE):
    with av.open(path) as container:
        container.seek(int(start * av.time_base))
        frames = (frame for frame in container.decode(video=0) if frame.time >= start)
        return [
            frame.to_ndarray(width=size[0], height=size[1], format="bgr24")
            for frame in itertools.islice(frames, count)
        ]


def shots(data):
    """Join stretches of real news by cuts and dissolves, with a flash in every third."""
    files = [*data.glob("clips/[!s]*.mp4"), *data.glob("footage/*.mp4")]
    stretches = [
        (f, s.start + 0.5) for f in sorted(files) for s in watched(f).shots if s.duration > 5
    ]
    dice, truth = random.Random(0), []

    def pictures():
        shown, tail, last = 0, [], None
        for number, joint in enumerate([0, 0, 6, 12, 25, 40] * 20):
            last = dice.choice([stretch for stretch in stretches if stretch != last])
            frames = excerpt(*last, 40 + len(tail) // 2 + joint)
            if number % 3 == 0:
                frames[len(tail) + 8] = cv2.add(frames[len(tail) + 8], (90,) * 3)
            for step, old in enumerate(tail):
                share = (step + 0.5) / len(tail)
                frames[step] = cv2.addWeighted(frames[step], share, old, 1 - share, 0)
            truth.append(((shown + len(tail) / 2) / FPS, len(tail) / FPS))
            yield from frames[: len(frames) - joint]
            shown, tail = shown + len(frames) - joint, frames[len(frames) - joint :]

    starts = np.array([shot.start for shot in filmed_and_watched(pictures()).shots[1:]])
    hits = [(length, abs(starts - time).min() <= length / 2 + 0.12) for time, length in truth[1:]]
    for length, group in itertools.groupby(sorted(hits), lambda hit: hit[0]):
        found = [hit for _, hit in group]
        print(f"changes of shot lasting {length:.2f} s: {sum(found)} of {len(found)} found")
    print(f"false changes: {len(starts) - sum(hit for _, hit in hits)} of {len(starts)}")


def photograph(data, number):
    return cv2.resize(cv2.imread(str(data / f"corel1000/{number}.jpg")), SIZE)


def people(data):
    listed = json.loads((data / "heads/heads.json").read_text())
    return [[data / "heads" / clip for clip in person["clips"]] for person in listed]


def faces(data):
    """Paste each head, small, on a photograph; then pan over photographs of no people."""
    dice = random.Random(0)
    heads = [clips[0] for clips in people(data)]
    heights = [watched(head).tracks[0].typical_box().height for head in heads]
    for share in (0.04, 0.05, 0.07, 0.1, 0.15):
        pictures, places = [], []
        for head, height in zip(heads, heights, strict=True):
            side = round(share * SIZE[1] / height)
            x, y = (dice.randrange(length - side) for length in SIZE)
            places.append(((x + side / 2) / SIZE[0], (y + side / 2) / SIZE[1]))
            backdrop = photograph(data, dice.randrange(200, 1000))
            for small in excerpt(head, 1, FPS, (side, side)):
                backdrop[y : y + side, x : x + side] = small
                pictures.append(backdrop.copy())
        tracks = filmed_and_watched(pictures).tracks
        found = sum(
            any(
                t.contains(at + 0.5) and np.allclose(t.typical_box().centre, place, atol=share)
                for t in tracks
            )
            for at, place in enumerate(places)
        )
        print(f"faces {share:.0%} of the height: {found} of {len(heads)} tracked")
    scenery = (photograph(data, number) for number in range(201, 1000, 4))
    pans = (np.roll(photo, 2 * step, 1) for photo in scenery for step in range(FPS))
    print(f"tracks on 200 photographs of scenery: {len(filmed_and_watched(pans).tracks)}")


def looks(data):
    """A second from the start of each clip, and one from five seconds on."""
    views = [
        (who, clip, at)
        for who, clips in enumerate(people(data))
        for clip in clips
        for at in (0.3, 5.3)
    ]
    grey = ((0, 0), (140, 140), (0, 0))
    pictures = (
        np.pad(picture, grey, constant_values=128)
        for _, clip, at in views
        for picture in [*excerpt(clip, at, FPS, (360, 360)), *[np.zeros((360, 360, 3), "u1")] * FPS]
    )
    tracks = filmed_and_watched(pictures).tracks
    seen = [(*views[int(track.middle // 2)], track.embeddings["look"].vector) for track in tracks]
    pairs = {"one clip": [], "one person, two clips": [], "two people": []}
    for a, b in itertools.combinations(seen, 2):
        pairs[list(pairs)[(a[1] != b[1]) + (a[0] != b[0])]].append(a[3] @ b[3])
    for name, scores in pairs.items():
        least, middle, most = np.percentile(scores, [0, 50, 100])
        print(f"look, {name} ({len(scores)} pairs): {least:.2f} to {most:.2f}, median {middle:.2f}")


def loudness(path):
    """Its logarithm, 100 times a second."""
    with av.open(path) as container:
        mono = av.AudioResampler("flt", "mono", 16_000, frame_size=160)
        parts = (part for frame in container.decode(audio=0) for part in mono.resample(frame))
        power = np.convolve([np.mean(part.to_ndarray() ** 2) for part in parts], np.ones(8), "same")
    return np.log(power + 0.01 * np.percentile(power, 90))


def quick_part(signal):
    signal = np.nan_to_num(signal - np.nanmean(signal))
    signal = signal - uniform_filter1d(signal, 9)
    return signal / (signal.std() + 1e-9)


def lips(data):
    """Each signal against loudness, at the clip's own lag, and against the sound of 2 s later."""
    scores = []
    for clip in itertools.chain(*people(data)):
        track, heard = max(watched(clip).tracks, key=lambda track: track.duration), loudness(clip)
        seen = {**track.lips, "opening": np.nancumsum(track.lips["opening"])}
        seen = {name: quick_part(signal) for name, signal in seen.items()}
        seen["together"] = quick_part(sum(seen[name] for name in ("gap", "jaw", "dark", "opening")))
        best = []
        for shift in (0, 2):
            moments = (
                np.round((track.times + shift) * 100).astype(int) + lag for lag in range(-20, 31, 2)
            )
            sounds = (quick_part(heard.take(at, mode="wrap")) for at in moments)
            sound = max(sounds, key=seen["together"].__matmul__)
            best.append([np.mean(signal * sound) for signal in seen.values()])
        scores.append(best)
    for name, true, shifted in zip(seen, *np.mean(scores, 0), strict=True):
        print(
            f"{name}: correlation {true:.2f} with its own sound, {shifted:.2f} with shifted sound"
        )


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (shots, faces, looks, lips)}
    for chosen in sys.argv[2:] or measures:
        measures[chosen](Path(sys.argv[1]))
