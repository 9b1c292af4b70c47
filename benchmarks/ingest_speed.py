"""Time `newsface ingest` beside plain decoding and the script that a user would write.

    python benchmarks/ingest_speed.py VIDEO [CAPTIONS] [--peers] [--hours 3]

--peers needs scenedetect. --hours joins the video to itself, to see how the cost grows.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import av
from timing import NEWSFACE, cost_of

DECODE = """
import av, sys
with av.open(sys.argv[1]) as video:
    video.streams.video[0].thread_count = 1
    for frame in video.decode(video=0):
        pass
"""
SHOTS = """
import sys
from scenedetect import ContentDetector, detect
detect(sys.argv[1], ContentDetector())
"""
SCRIPT = f"""{SHOTS}
import os
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import cv2, numpy as np
from ai_edge_litert.interpreter import Interpreter
from newsface.weights import Weights
from rapidocr import RapidOCR

faces, ocr = Interpreter(str(Weights().path("face-detector"))), RapidOCR()
faces.allocate_tensors()
video, number = cv2.VideoCapture(sys.argv[1]), 0
rate = round(video.get(cv2.CAP_PROP_FPS))
while (frame := video.read()[1]) is not None:
    if number % (rate // 5) == 0:
        small = cv2.resize(frame, (192, 192))[None, ..., ::-1].astype(np.float32) / 127.5 - 1
        faces.set_tensor(faces.get_input_details()[0]["index"], small)
        faces.invoke()
    if number % rate == 0:
        ocr(frame)
    number += 1
"""


def seconds_of(video):
    with av.open(video) as container:
        return container.duration / av.time_base


def lengthen(video, captions, seconds, folder):
    """The video and its captions, played over and over for this long."""
    import pysrt

    once, target = seconds_of(video), folder / f"{seconds:.0f}.mp4"
    offsets = [once * lap for lap in range(int(seconds // once) + 1)]
    with av.open(video) as source, av.open(target, "w") as out:
        streams = {stream: out.add_stream_from_template(stream) for stream in source.streams}
        for offset in offsets:
            source.seek(0)
            for packet in source.demux():
                if packet.dts is not None and 0 <= packet.pts * packet.time_base < seconds - offset:
                    shift = round(offset / packet.time_base)
                    packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                    packet.stream = streams[packet.stream]
                    out.mux(packet)
    if not captions:
        return [target]
    cues = pysrt.SubRipFile()
    for offset in offsets:
        lap = pysrt.open(captions)
        lap.shift(seconds=offset)
        cues.extend(cue for cue in lap if cue.end.ordinal < 1000 * min(seconds, offset + once))
    cues.save(target.with_suffix(".srt"))
    return [target, target.with_suffix(".srt")]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path)
    parser.add_argument("captions", type=Path, nargs="?")
    parser.add_argument("--peers", action="store_true")
    parser.add_argument("--hours", type=float)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:

        def ingest(name, *words):
            return [*NEWSFACE, "ingest", "--db", Path(scratch, f"{name}.db"), *filter(None, words)]

        files = [args.video, args.captions]
        runs = {
            "plain decoding": (args.video, [sys.executable, "-c", DECODE, args.video]),
            "ingest": (args.video, ingest("default", *files)),
            "ingest --pipeline fast": (args.video, ingest("fast", *files, "--pipeline", "fast")),
        }
        if args.peers:
            runs["PySceneDetect"] = args.video, [sys.executable, "-c", SHOTS, args.video]
            runs["a user's script"] = args.video, [sys.executable, "-c", SCRIPT, args.video]
        for hours in (args.hours / 10, args.hours) if args.hours else ():
            long = lengthen(*files, hours * 3600, Path(scratch))
            runs[f"ingest, {hours * 60:.0f} minutes"] = long[0], ingest(hours, *long)
        print("| | wall s | CPU s a minute | times real time | peak MB |\n|---|---|---|---|---|")
        for name, (video, command) in runs.items():
            cost, seconds = cost_of(*command), seconds_of(video)
            figures = f"{cost.wall:.1f} | {cost.cpu / seconds * 60:.2f} | {seconds / cost.wall:.1f}"
            print(f"| {name} | {figures} | {cost.megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
