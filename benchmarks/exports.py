"""What each export costs, start-up included, and how many caption words get a speaker.

python benchmarks/exports.py VIDEO_OR_CAPTIONS [CAPTIONS]
"""

import sys
import tempfile
from pathlib import Path

import webvtt
from timing import NEWSFACE, cost_of

from newsface import Archive
from newsface.export.formats import FORMATS


def main(sources):
    with tempfile.TemporaryDirectory() as scratch:
        archive = Archive(Path(scratch, "archive.db"))
        # In a process of its own: a child's peak memory starts from its parent's.
        cost_of(*NEWSFACE, "ingest", *sources, "--db", archive.database.path)
        (programme,) = archive.programmes()
        print(f"{programme['video']}: {programme['duration']:.0f} s")
        jobs = {name: ["export", "--format", name] for name in FORMATS} | {"clips": ["clips"]}
        if "picture" not in programme["cues"]:
            del jobs["video"], jobs["clips"]
        for name, words in jobs.items():
            where = ["--db", archive.database.path, "--output", Path(scratch, name)]
            cost = cost_of(*NEWSFACE, *words, "--all", *where)
            print(f"{name:8}{cost.cpu:6.1f} CPU s{cost.megabytes:6.0f} MB")
        cues = webvtt.read(str(Path(scratch, "vtt")))
        words = [cue.voice for cue in cues for _ in cue.text.split()]
        print(f"{len(words):,} words, {words.count(None):,} of them with no speaker")


if __name__ == "__main__":
    main(sys.argv[1:])
