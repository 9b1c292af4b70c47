"""Time `label`, `train` and the listings on a large archive, made by repeating a small one.

    python benchmarks/large.py SMALL.db [--hours 1000]

Each copy has its own id and hash, and all that `label` and `train` read. Their names are the same.
"""

import argparse
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from timing import NEWSFACE, cost_of

COPIED = ("stories", "soundbites", "appearances", "banners", "bags", "rankings", "embeddings")
PUBLISHED = ("verdicts", "guesses")
SHIFTED = ("id", "programme_id", "story_id", "soundbite_id")


def repeat(path, hours):
    with closing(sqlite3.connect(path)) as archive, archive:
        [(seconds, last, step)] = archive.execute(
            "SELECT total(duration), max(id), (SELECT max(id) FROM appearances) FROM programmes"
        )
        for table in ("programmes", *COPIED, *PUBLISHED):
            columns = [row[1] for row in archive.execute(f"PRAGMA table_info({table})")]
            values = [f"{name} + :shift" if name in SHIFTED else f'"{name}"' for name in columns]
            own = f"{'id' if table == 'programmes' else 'programme_id'} <= {last}"
            own += " AND owner = 'bags'" * (table == "embeddings")
            statement = f"INSERT INTO {table} SELECT {', '.join(values)} FROM {table} WHERE {own}"
            statement = statement.replace('"content_hash"', "content_hash || :shift")
            for copy in range(1, round(hours * 3600 / seconds)):
                archive.execute(statement, {"shift": copy * max(step, last)})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("small", type=Path)
    parser.add_argument("--hours", type=float, default=1000)
    parser.add_argument("--keep", type=Path, help="where to make the large archive")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        path = shutil.copy(args.small, args.keep or Path(scratch, "large.db"))
        repeat(path, args.hours)
        for command in ("train", "label", "people", "programmes"):
            cost = cost_of(*NEWSFACE, command, "--db", path)
            print(f"{command}: {cost.wall:.1f} s, {cost.cpu:.1f} CPU s, {cost.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
