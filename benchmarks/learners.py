"""Measure the learners: accuracy from bag labels alone, and speed.

    python benchmarks/learners.py synthetic         bags shaped like the paper's
    python benchmarks/learners.py classic FOLDER    musk1, musk2, elephant, fox and tiger.csv.gz
    python benchmarks/learners.py real FOLDER       recordings, each with NAME.truth.json
    python benchmarks/learners.py training FOLDER   the same: what `train` does to the shipped model
    python benchmarks/learners.py speed [WEKA_JAR]  time for a start, and growth with the bags

Times are CPU seconds. Set OMP_NUM_THREADS=1.
"""

from __future__ import annotations

import argparse
import re
import resource
import subprocess
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from learners_bags import analysed, face_examples, speaker_examples

from newsface.mil import EMDD, DiverseDensity, ExclusiveDensity, ExclusiveLogit, IterativeED
from newsface.mil.evaluation import LDA, OURS, LabelledBags, Trial, assign_folds, evaluate
from newsface.mil.logit import softmax
from newsface.mil.packed import PackedBags
from newsface.mil.synthetic import make_face_bags
from newsface.naming.evaluation import as_labelled_bags, read_bags
from newsface.naming.examples import Example, TrainingSet, usable
from newsface.naming.model import Model
from newsface.naming.training import train

PUBLISHED_EMDD = {"musk1": 84.9, "musk2": 86.9, "elephant": 77.1, "fox": 60.9, "tiger": 73.0}
TABLE_1_SIGNS = {
    "type-match": 1,
    "face-name-dist": -1,
    "name-rank": -1,
    "face-name-order": -1,
    "vocr-similarity": 1,
    "utter-name": -1,
    "gender-match": 1,
}
BAGS_IN_1000_HOURS = 60_000
LARGEST_WEKA_BAG = 10


def synthetic() -> None:
    def labelled(count: int, seed: int) -> LabelledBags:
        bags, labels, truth = make_face_bags(count, seed)
        return LabelledBags(PackedBags.of(bags), labels == 1, truth)

    print("Table 2 on one draw of 476 bags")
    result = evaluate(labelled(476, 0))
    for row in result.table_2 + result.table_3:
        print(*(f"{v:.3g}" if isinstance(v, float) else v or "-" for v in row.values()), sep="\t")
    print("Trained on each of 10 other draws, tested on 10,000 bags")
    trial, test = Trial(starts=50, by_instance=True), labelled(10_000, 1000)
    for method in (LDA, OURS, "ED", "IterED", "DD", "EM-DD"):
        runs = [trial.run(method, labelled(476, seed), test) for seed in range(100, 110)]
        scores = [100 * next(iter(run.values())).mean() for run in runs]
        print(f"{method:18}{np.mean(scores):.1f}, from {min(scores):.1f} to {max(scores):.1f}")


def classic(folder: Path) -> None:
    print("Bag labels right, 10 folds, 50 starts")
    for name, published in PUBLISHED_EMDD.items():
        data, _ = read_bags(folder / f"{name}.csv.gz")
        trial = Trial(starts=50, by_instance=False)
        print(f"{name:9} published EM-DD {published};", _scores(trial, ("EM-DD", "DD"), data))


def real(folder: Path) -> None:
    programmes = list(analysed(folder))
    for kind in (face_examples, speaker_examples):
        examples = usable(each for programme in programmes for each in kind(*programme))
        for signs in ({}, TABLE_1_SIGNS) if kind is face_examples else ({},):
            data = as_labelled_bags(examples, signs)
            print(
                f"{kind.__name__}{' with signs' if signs else ''}: {len(data.bags)} bags, "
                f"{data.positive.sum()} positive, {data.bags.sizes.mean():.1f} names, "
                f"{data.bags.width} features\n ",
                _scores(Trial(starts=10, by_instance=True), (LDA, OURS, "ED", "IterED"), data),
            )


def _scores(trial: Trial, methods: tuple[str, ...], data: LabelledBags) -> str:
    folds = assign_folds(data, 10)
    hits = {k: v for name in methods for k, v in trial.cross_validate(name, data, folds).items()}
    return "; ".join(f"{' '.join(k).strip()} {100 * v.mean():.1f}" for k, v in sorted(hits.items()))


def training(folder: Path) -> None:
    shipped = Model.shipped("labeler")
    programmes = [usable(speaker_examples(*each)) for each in analysed(folder)]
    everything = [example for programme in programmes for example in programme]
    print("Top-1, precision and coverage on all programmes, after training on one: mean; worst")
    print("shipped", _quality(shipped, everything).round(3))
    for method in ("auto", "ed", "itered", "dd", "emdd"):
        for reverse in (False, True):
            labels = [
                [replace(each, name=None, named=each.is_named() != reverse) for each in programme]
                for programme in programmes[::3]
            ]
            found = [_quality(train(own, shipped, method).model, everything) for own in labels]
            title = f"{method}, labels {'reversed' if reverse else 'right'}"
            print(title, np.mean(found, axis=0).round(3), np.min(found, axis=0).round(3))
    copies = range(BAGS_IN_1000_HOURS // len(everything) + 1)
    many = [replace(each, programme=f"{each.programme}{n}") for n in copies for each in everything]
    print(f"auto on {len(many):,} labelled bags: {_seconds(lambda: train(many, shipped)):.1f} s")


def _quality(model: Model, examples: list[Example]) -> np.ndarray:
    data = TrainingSet.of(examples, list(model.terms))
    log_odds = model.score(data.bags.instances)
    best = data.bags.starts + data.bags.argmax(log_odds)
    right, named = data.outcomes.instances[best], ~data.outcomes.none
    accepted = softmax(data.bags, log_odds)[0][best] >= model.threshold
    return np.array([right[named].mean(), right[accepted].mean(), (right & accepted)[named].mean()])


def speed(weka: Path | None = None) -> None:
    bags, labels, _ = make_face_bags()
    many = make_face_bags(100 * len(bags))[:2]
    ExclusiveDensity(n_starts=1).fit(bags, labels)  # loads the optimiser
    for learner in (ExclusiveDensity(), IterativeED(), DiverseDensity(), EMDD(), ExclusiveLogit()):
        best = min(_seconds(partial(learner.fit, bags, labels)) for _ in range(3))
        print(f"{type(learner).__name__}, with its defaults, on {len(bags)} bags: {best:.3f} s")
    for learner in (ExclusiveDensity(n_starts=10), ExclusiveLogit()):
        small, large = partial(learner.fit, bags, labels), partial(learner.fit, *many)
        print(
            f"{type(learner).__name__}, 100 times the bags: "
            f"{_seconds(large) / min(_seconds(small) for _ in range(3)):.0f} times the time, "
            f"{_peak_bytes(large) / _peak_bytes(small):.0f} times the memory"
        )
    if weka:
        # Weka starts from every instance of the largest positive bags. Trimming makes those many.
        bags = [bag[:LARGEST_WEKA_BAG] for bag in bags]
        starts = sum(
            len(b) for b, y in zip(bags, labels, strict=True) if y and len(b) == LARGEST_WEKA_BAG
        )
        theirs = _weka_seconds(weka, bags, labels) / starts
        print(f"Weka's MIDD, {starts} starts: {1000 * theirs:.1f} ms a start")
        for regularise in (True, False):
            learner = DiverseDensity(n_starts=starts, regularise=regularise)
            ours = _seconds(partial(learner.fit, bags, labels)) / starts
            print(f"DD, {regularise=}: {1000 * ours:.1f} ms, {theirs / ours:.1f} times as fast")


def _weka_seconds(jar: Path, bags: list[np.ndarray], labels: np.ndarray) -> float:
    """The lesser of Weka's own figure, which is wall time, and its process's CPU time."""
    lines = ["@relation bags", f"@attribute id {{{','.join(map(str, range(len(bags))))}}}"]
    lines += ["@attribute bag relational"]
    lines += [f"@attribute f{feature} numeric" for feature in range(bags[0].shape[1])]
    lines += ["@end bag", "@attribute class {0,1}", "@data"]
    for index, (bag, label) in enumerate(zip(bags, labels, strict=True)):
        rows = "\\n".join(",".join(map(str, row)) for row in bag.tolist())
        lines.append(f'{index},"{rows}",{label}')
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "bags.arff"
        path.write_text("\n".join(lines))
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        command = ["java", "-cp", jar, "weka.classifiers.mi.MIDD", "-t", path, "-no-cv"]
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    cpu = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
    return min(cpu, float(re.findall(r"Time taken to build model: ([\d.]+)", output)[0]))


def _seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def _peak_bytes(work: Callable[[], object]) -> int:
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


if __name__ == "__main__":
    parts = {part.__name__: part for part in (synthetic, classic, real, training, speed)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", choices=parts)
    parser.add_argument("path", type=Path, nargs="*")
    arguments = parser.parse_args()
    parts[arguments.part](*arguments.path)
