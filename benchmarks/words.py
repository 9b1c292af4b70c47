"""Naming from the words alone: cross-validated by programme, and across broadcasters.

    python benchmarks/words.py TRANSCRIPTS BENCH SET [SET ...] [--across] [--cache FOLDER]

TRANSCRIPTS is what the labeler is trained on. Each SET is a folder that BENCH/transcripts.py made
from those transcripts, and is scored by BENCH/score.py with models that never saw the programme.
"""

from __future__ import annotations

import argparse
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path

from newsface.shipped.models.labeler_corpus import Broadcast, read_broadcasts
from newsface.shipped.models.labeler_train import Trained, cached_names, train

from newsface.captions.reading import read_cues
from newsface.conclusions import Analysis, Verdict
from newsface.naming.analysis import analyse
from newsface.naming.labeler import decide
from newsface.naming.model import Model
from newsface.naming.readers import Readers
from newsface.pipeline import NamingSettings
from newsface.records import Programme

THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.9)
BANDS = (0.0, 0.2, 0.4, 0.6, 0.8, 0.95, 1.0)

LEARNED = "^read|opinion|best-claim|taken|-present|staff-name|type-match"  # what readers supply

Split = Callable[[str], tuple[Trained, int | None]]  # for a programme, a training and its fold
Labeler = Callable[[str], tuple[Readers, Model]]  # for a programme, models that have not seen it


def cross_validated(broadcasts: list[Broadcast]) -> Split:
    trained = train(broadcasts)
    return lambda programme: (trained, trained.teacher.folds[programme])


def across_broadcasters(broadcasts: list[Broadcast]) -> Split:
    """The first three letters of a programme's id are its broadcaster."""
    without = cache(lambda name: train([b for b in broadcasts if not b.id.startswith(name)]))
    return lambda programme: (without(programme[:3]), None)


def labeler_of(split: Split, hidden: str | None = None) -> Labeler:
    fitted = cache(lambda trained, fold: trained.labeler(fold, hidden))
    return lambda programme: fitted(*split(programme))


def rows_of(analysis: Analysis, verdicts: tuple[Verdict, ...]) -> Iterator[dict]:
    for bag, verdict in zip(analysis.bags, verdicts, strict=True):
        for appearance in (analysis.cast.appearances[index] for index in bag.appearances):
            yield {
                "start": appearance.start,
                "end": appearance.end,
                "box": appearance.box,
                "speaking": appearance.speaking,
                "role": analysis.roles[appearance.speaker],
                "name": verdict.guesses[0].name if verdict.accepted else None,
                "candidates": [vars(guess) for guess in verdict.guesses[:2]],
            }


def label_set(folder: Path, labeler: Labeler, find_names: Callable) -> dict[str, tuple]:
    from truth import Truth

    results, cpu, hours = {}, 0.0, 0.0
    for path in sorted(folder.glob("*.truth.json")):
        name, truth = path.name.removesuffix(".truth.json"), Truth.read(path)
        captions = find_names(read_cues(folder / truth.captions))
        programme = Programme(captions.cues[-1].end, captions=captions)
        readers, model = labeler(name)
        began = time.process_time()
        analysis = analyse(programme, NamingSettings(), readers)
        results[name] = truth, list(rows_of(analysis, decide(analysis.bags, model)))
        cpu, hours = cpu + time.process_time() - began, hours + programme.duration / 3600
    print(f"\n{folder.name}: {cpu / hours:.2f} CPU s for each of {hours:.0f} hours")
    return results


def rates(results: list[tuple], threshold: float | None = None) -> dict[str, dict[str, float]]:
    import score

    tally = score.Tally()
    for truth, rows in results:
        if threshold:
            best = [next(iter(row["candidates"]), {"probability": 0}) for row in rows]
            names = [guess["name"] if guess["probability"] >= threshold else None for guess in best]
            rows = [row | {"name": name} for row, name in zip(rows, names, strict=True)]
        score.score_names(truth, rows, tally)
        if not threshold:
            score.score_every_row(truth, rows, tally)
    return tally.report()


def calibration(results: list[tuple]) -> Iterator[str]:
    """In each band of probability, what first guesses claim and how many are right."""
    import score

    guesses = []
    for truth, rows in results:
        turns = [turn for turn in truth.turns if turn.name]
        for turn in turns:
            for best in (score.row_for(turn, rows) or {}).get("candidates", [])[:1]:
                if not score.given_name_only(best["name"], turn.name):
                    weight = 1 / sum(other.name == turn.name for other in turns)
                    right = score.same_person(best["name"], turn.name)
                    guesses.append((best["probability"], right, weight))
    for low, high in pairwise(BANDS):
        band = [guess for guess in guesses if low <= guess[0] < high]
        if total := sum(weight for *_, weight in band):
            claimed, right = (sum(g[part] * g[2] for g in band) / total for part in (0, 1))
            yield f"{claimed:.2f}: {right:.2f} of {total:.0f}"


def report(results: dict[str, tuple]) -> None:
    groups = {"all": list(results.values())}
    for name, result in results.items():
        groups.setdefault(name[:3], []).append(result)
    reports = {name: rates(group) for name, group in groups.items()}
    print(" " * 24 + "".join(f"{name:>8}" for name in groups))
    for metric, overall in reports["all"].items():
        each = "".join(f"{own.get(metric, {'rate': 0})['rate']:8.3f}" for own in reports.values())
        print(f"{metric:24}{each}   of {overall['of']:.0f}")
    for threshold in THRESHOLDS:
        at = rates(groups["all"], threshold)
        precision, coverage = (at[f"accepted_{rate}"]["rate"] for rate in ("precision", "coverage"))
        print(f"threshold {threshold}: precision {precision:.3f}, coverage {coverage:.3f}")
    print("claimed: right   " + "; ".join(calibration(groups["all"])))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("transcripts", type=Path)
    parser.add_argument("bench", type=Path)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--across", action="store_true", help="train on the other broadcaster")
    parser.add_argument("--cache", type=Path, help="a folder in which to keep the names found")
    args = parser.parse_args()
    sys.path.insert(0, str(args.bench))
    find_names = cached_names(args.cache)
    paths = sorted(args.transcripts.glob("*.jsonl.gz"))
    broadcasts = [each for path in paths for each in read_broadcasts(path, find_names)]
    split = (across_broadcasters if args.across else cross_validated)(broadcasts)
    labeler = labeler_of(split)
    for folder in args.sets:
        report(label_set(folder, labeler, find_names))
    print("\nWith cues alone, and no learned reading:", end="")
    report(label_set(args.sets[0], labeler_of(split, LEARNED), find_names))


if __name__ == "__main__":
    main()
