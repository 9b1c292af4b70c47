"""Kill ingest, train and label at random moments, and check what each leaves behind.

    python benchmarks/durability.py FOLDER [--kills 50]

FOLDER holds a few recordings or caption files, at least one with banners and captions.
"""

import argparse
import random
import shutil
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path

from timing import NEWSFACE, cost_of

from newsface import Archive


def contents(path):
    """Each programme's rows, without the ids that a rebuild renews."""
    archive = Archive(path)
    if not archive.database.exists():
        return {}
    return {
        programme["content_hash"]: [
            row | {"id": 0} for row in archive.query(all=True, video=programme["id"])
        ]
        for programme in archive.programmes()
    }


def is_sound(path):
    with closing(sqlite3.connect(path)) as connection:
        checks = [
            connection.execute(f"PRAGMA {c}_check").fetchall() for c in ("integrity", "foreign_key")
        ]
    return checks == [[("ok",)], []]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--kills", type=int, default=50)
    args = parser.parse_args()
    rng, steps = random.Random(0), [["ingest", args.folder], ["train"], ["label", "--rebuild"]]
    with tempfile.TemporaryDirectory() as scratch:
        after, seconds = [Path(scratch, f"{number}.db") for number in range(4)], []
        for step, before, path in zip(steps, after, after[1:], strict=False):
            if before.exists():
                shutil.copy(before, path)
            seconds.append(cost_of(*NEWSFACE, "--db", path, *step).wall)
        states, killed, faults = list(map(contents, after)), 0, 0
        while killed < args.kills:
            number = killed % len(steps)
            path = Path(tempfile.mkdtemp(dir=scratch), "killed.db")
            if number:
                shutil.copy(after[number], path)
            command = [*NEWSFACE, "--db", path, *steps[number]]
            with subprocess.Popen(
                command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            ) as run:
                time.sleep(rng.uniform(0.2, 1) * seconds[number])
                if run.poll() is not None:
                    continue
                run.kill()
            killed += 1
            old, new = states[number], states[number + 1]
            left = contents(path)
            whole = old.keys() <= left.keys() and all(
                rows in (old.get(k), new[k]) for k, rows in left.items()
            )
            sound = is_sound(path)
            cost_of(*command)
            finished = contents(path) == new
            faults += not (sound and whole and finished)
            print(
                f"{steps[number][0]}: {len(left)} programmes, {sound=}, {whole=}, {finished=}",
                flush=True,
            )
    print(f"{killed} kills, {faults} faults")
    raise SystemExit(bool(faults))


if __name__ == "__main__":
    main()
