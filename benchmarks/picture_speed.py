"""CPU seconds a minute of watching a video, beside plain single-thread decoding.

python benchmarks/picture_speed.py VIDEO... [--pipeline fast] [--no-text]
"""

import argparse
import resource
import time
from dataclasses import replace
from pathlib import Path

import av

from newsface.media.opening import Recording
from newsface.pipeline import Pipeline
from newsface.vision.watch import watch
from newsface.weights import Weights


def decode(path):
    with av.open(path) as container:
        container.streams.video[0].codec_context.thread_count = 1
        for _ in container.decode(video=0):
            pass


def cpu_seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("videos", type=Path, nargs="+")
    parser.add_argument("--pipeline", default="default")
    parser.add_argument("--no-text", action="store_true", help="leave out reading overlays")
    args = parser.parse_args()
    settings = Pipeline.load(args.pipeline).picture
    if args.no_text:
        settings = replace(settings, text_per_second=0)
    for path in args.videos:
        recording = Recording.probe(path)
        minutes = recording.duration / 60
        plain = cpu_seconds(decode, path) / minutes
        ours = cpu_seconds(watch, recording, settings, Weights()) / minutes
        print(f"{path.name}: decoding {plain:.2f}, watching {ours:.2f}, ratio {ours / plain:.2f}")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
