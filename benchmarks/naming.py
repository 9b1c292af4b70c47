"""Score whole programmes with the default pipeline, the paper's and banners alone, in one run.

    python benchmarks/naming.py BENCH SET --work FOLDER [--labeler FOLDER]

SET holds recordings with truth files, which BENCH/score.py scores. Each is ingested once into an
archive of its own in the work folder. For a set made from the labeler's training transcripts, give
--labeler the output of `models/labeler_train.py --without SET`.
"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from words import rows_of

from newsface import Archive
from newsface.captions.names import find_names
from newsface.naming.analysis import analyse
from newsface.naming.labeler import decide
from newsface.naming.model import SHIPPED_FOR, Model
from newsface.naming.readers import Readers
from newsface.pipeline import Pipeline
from newsface.shipped import shipped
from newsface.store import observations

DEFAULT = Pipeline().naming
SYSTEMS = {
    "default": DEFAULT,
    "paper": Pipeline.load("paper").naming,
    "banners alone": replace(DEFAULT, candidates="banners"),
}


def perceived(truth, folder, archive, recipe):
    archive.ingest(
        *(folder / name for name in (truth.media, truth.captions) if name), pipeline=recipe
    )
    with archive.database.reading() as connection:
        programme = observations.load(connection, 1)
    # Found again, so that a work folder outlives a change to the name model.
    return replace(programme, captions=programme.captions and find_names(programme.captions.cues))


def people_failed(tally):
    """Those who could be named and were not named rightly, and the anonymous given a name."""
    rates = ("accepted_coverage", "anonymous_left_unnamed")
    return sum(tally.total.get(rate, 0) - tally.right.get(rate, 0) for rate in rates)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", type=Path)
    parser.add_argument("set", type=Path)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--labeler", type=Path, default=shipped("models"))
    args = parser.parse_args()
    sys.path.insert(0, str(args.bench))
    from score import Tally, Truth, score

    args.work.mkdir(parents=True, exist_ok=True)
    (recipe := args.work / "recipe.toml").write_text("[sound]\ntranscribe = false\n")
    readers = Readers.load(args.labeler / "labeler_readers.npz")
    tallies = {name: Tally() for name in SYSTEMS}
    for path in sorted(args.set.glob("*.truth.json")):
        truth = Truth.read(path)
        programme = perceived(truth, args.set, Archive(args.work / f"{path.stem}.db"), recipe)
        for name, settings in SYSTEMS.items():
            model = Model.load(args.labeler / f"{SHIPPED_FOR[settings.bags]}.json")
            analysis = analyse(programme, settings, readers)
            rows = list(rows_of(analysis, decide(analysis.bags, model)))
            stories = [vars(story) for story in analysis.stories if not story.advert]
            score(truth, rows, stories, tallies[name])
    reports = [tally.report() for tally in tallies.values()]
    print(f"| | {' | '.join(SYSTEMS)} | out of |\n|---|---|---|---|---|")
    for rate, first in reports[0].items():
        figures = (f"{each[rate]['rate']:.3f}" if rate in each else "" for each in reports)
        print(f"| `{rate}` | {' | '.join(figures)} | {first['of']:.0f} |")
    failed = " | ".join(f"{people_failed(tally):.1f}" for tally in tallies.values())
    print(f"| people named wrongly or not at all | {failed} | |")


if __name__ == "__main__":
    main()
